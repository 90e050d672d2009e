"""A sound method for each assignment. It sees only what the student's first cells define."""

import contextlib
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import optimize, sparse, stats

import lecture_utils as lu
from course_tools.assigning.handouts import SETUP, data_files


def as_a_student(task, world):
    """Write the files of a hand-out, run its first cells, and return what they define."""
    namespace = {}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name, text in data_files({task.name: world}).items():
            Path(name).write_text(text, encoding="utf-8")
        exec(f"{SETUP}\n{task.start}", namespace)
    return namespace


def offset(given):
    """Invert the share of leaves, (2 + C) / (3 + 2C)."""
    degree = given["net"].degree()
    leaves = np.mean(degree == 1)
    c = (2 - 3 * leaves) / (2 * leaves - 1)
    return {"C": c, "hub": (degree.max() + c) * 10 ** (1 / (2 + c)) - c}


def tail(given):
    """Test the power law against the cutoff, and take the exponent of the winner."""
    fit = lu.fit_power_law(given["reach"], discrete=False, xmin=10)
    rival = fit.compare("cutoff")
    if rival.p < 1e-4:
        return {"alpha": rival.parameters["alpha"], "law": "cutoff"}
    return {"alpha": fit.alpha, "law": "power law"}


def aging(given):
    """Fit each shape to the empirical relevance, until that has fallen to a twentieth."""
    curve = lu.empirical_relevance(given["net"], window=10, offset=4).by_age
    curve = curve.iloc[: np.argmax(curve.to_numpy() < curve.iloc[0] / 20)]
    age, relevance = curve.index.to_numpy(float), curve.to_numpy()
    shapes = {
        "exponential": lambda a, top, h: top * 0.5 ** (a / h),
        "bell": lambda a, top, h: top * 0.5 ** ((a / h) ** 2),
        "heavy tail": lambda a, top, h: top / (1 + (a / h) ** 2),
    }
    fits, error = [], np.sqrt(relevance)
    for name, shape in shapes.items():
        best, _ = optimize.curve_fit(shape, age, relevance, (relevance[0], age[-1] / 3), error)
        fits.append((np.sum(((shape(age, *best) - relevance) / error) ** 2), best[1], name))
    _, half_life, name = min(fits)
    return {"half_life": half_life, "shape": name}


def model(given):
    """Maximise the likelihood of each story over q."""
    net, score = given["net"], given["score"]
    order = net.time.argsort()
    target, time = net.target[order], net.time[order]
    browsing = (pd.Series(target).groupby(target).cumcount().to_numpy() + 1) / (2 * time - 1)
    buttons = {
        "chance": 1 / time,
        "novelty": 1 / (time - net.birth[target]) / np.cumsum(1 / time),
        "quality": score[target] / np.cumsum(score[net.birth.argsort()])[:-1],
    }

    def cost(q, button):
        return -np.log(q * button + (1 - q) * browsing).sum()

    fits = {
        story: optimize.minimize_scalar(cost, bounds=(0, 1), args=(button,))
        for story, button in buttons.items()
    }
    story = min(fits, key=lambda story: fits[story].fun)
    return {"q": fits[story].x, "story": story}


def contacts(net):
    links = sparse.csr_array((np.ones(net.n_links), (net.source, net.target)), (net.n_nodes,) * 2)
    return (links + links.T).sign()


def clustering(net):
    friends = contacts(net)
    k = friends.sum(axis=1)
    return (friends @ friends * friends).sum() / np.sum(k * (k - 1))


@cache
def clustering_curve(n):
    closing = np.linspace(0, 1, 11)
    return [clustering(lu.social_model(n, 5, each, seed=0)) for each in closing], closing


def triangles(given):
    """Match the clustering with that of simulated clubs, and count the replies."""
    net = given["net"]
    return {
        "closing": np.interp(clustering(net), *clustering_curve(net.n_nodes)),
        "reciprocation": net.n_links / (contacts(net).sum() / 2) - 1,
    }


def forecast(given):
    """Maximise the likelihood of one aging curve, with each paper's fitness at its best."""
    counts = np.array([len(history) for history in given["histories"]])
    paper = np.repeat(np.arange(len(counts)), counts)
    age = np.concatenate(given["histories"])

    def life(mu, log_sigma):
        curve = stats.lognorm(np.exp(log_sigma), scale=np.exp(mu))
        exposure = (30 + counts) * curve.cdf(8) - np.bincount(paper, curve.cdf(age), len(counts))
        return curve, exposure

    def cost(parameters):
        curve, exposure = life(*parameters)
        return (counts @ np.log(exposure) - curve.logpdf(age).sum()) / len(age)

    best = optimize.minimize(cost, (np.log(age).mean(), 0), bounds=[(-2, 3), (-1, 1)]).x
    curve, exposure = life(*best)
    gain = (30 + counts) @ np.expm1(counts / exposure * (curve.cdf(16) - curve.cdf(8)))
    return {"midlife": np.exp(best[0]), "gain": gain}


def underrated(given):
    """Rescale the citation counts, and take the best papers of the days in question."""
    net = given["net"]
    score = lu.rescale(net.in_degree(), net.birth)
    best = np.where((net.birth >= 500) & (net.birth <= 8500), score, -np.inf).argsort()[-20:]
    rank = lu.pagerank(net, c=0.5)
    return {"papers": list(net.labels[best]), "place": np.median(stats.rankdata(-rank)[best])}


def discoverers(given):
    """Take the most surprising users. The records that many of them bought are the gems."""
    net = given["net"]
    scouts = lu.discoveries(net, top=0.03)["surprisal"].nlargest(15).index
    links = net.to_pandas()
    buyers = links["target"][links["source"].isin(scouts)].value_counts()
    return {"scouts": list(scouts), "gems": np.sum(buyers >= 7)}


def kernel(given):
    """Fit a line to the measured kernel on logarithmic axes, against the whole degree."""
    net = given["net"]
    bins = lu.attachment_kernel(net).query("links >= 10")
    x, y = np.log(bins["degree"] + 1), np.log(bins["rate"])
    nu = np.polyfit(x, y, 1, w=np.sqrt(bins["links"]))[0]
    weight = net.degree() ** nu
    return {"nu": nu, "next": weight.max() / weight.sum()}


METHODS = offset, tail, aging, model, triangles, forecast, underrated, discoverers, kernel
SOUND = {method.__name__: method for method in METHODS}
