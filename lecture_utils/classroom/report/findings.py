"""The questions of the course. Each function takes a network, and returns a ``Finding``.

None depends on how time is spelt, and each first asks whether it has enough data. If it has
not, it raises nothing: the finding gives the reason, and its ``answered`` is false.
"""

from functools import partial

import numpy as np
import pandas as pd

import lecture_utils as lu
from lecture_utils.analysis.forecast.past import Past
from lecture_utils.analysis.ingredients.wording import chance
from lecture_utils.arguments import Seed, generator
from lecture_utils.classroom.report import figures, inspection
from lecture_utils.classroom.report.finding import (
    CannotAnswer,
    Finding,
    answers,
    need,
    unless_too_small,
)
from lecture_utils.clock import Span

ALTERNATIVES = {"exponential": "An exponential", "lognormal": "A log-normal", "cutoff": "A cutoff"}


def share_of_history(net: lu.GrowingNetwork, share: float) -> float:
    """Return about that share of the time that the links span, in whole ticks of the clock."""
    line = net.timeline
    n_ticks = np.rint(np.ptp(line.time) / line.tick) + 1
    length = float(line.tick * max(1, np.floor(n_ticks * share + 0.5)))
    return float(np.rint(length)) if net.clock.step == "finer" and length > 3 else length


@answers("Can the data be trusted?")
def check_data(net: lu.GrowingNetwork) -> Finding:
    """Count what tends to be wrong with data (chapter 13). The ``result`` holds the counts."""
    need(net.n_links, 1, "link")
    facts = inspection.count_facts(net)
    kinds = "Sources and targets are " + (
        "one kind of node." if net.is_item is None else "two kinds of node."
    )
    said = [f"{repr(net).removeprefix('GrowingNetwork(')[:-1]}. {kinds}"]
    if not net.clock.dated and net.time.min() > 1e8:
        said.append("The times look like Unix times. Give their unit, s or ms, to see dates.")
    shown = {
        name: f"{v:.1%}" if "share" in name else f"{round(v, 1):,g}" for name, v in facts.items()
    }
    return Finding(
        said + inspection.cautions(net, facts),
        result=facts,
        table=pd.DataFrame({"value": shown}),
        draw=partial(figures.pulse, net, share_of_history(net, 1 / 50)),
        caption="The pulse of the data. Look for gaps, spikes and an unfinished last period.",
    )


@answers("Is the tail a power law?")
def examine_tail(net: lu.GrowingNetwork, seed: Seed = None) -> Finding:
    """Fit the in-degrees, test the fit, and compare it with three alternatives (chapter 3).

    The method is that of Clauset, Shalizi and Newman (2009). The ``result`` is the fit.
    """
    degree = net.in_degree()[net.candidates]
    rng = generator(seed)
    need(np.count_nonzero(degree), 200, "nodes with a link")
    need(len(np.unique(degree)), 10, "distinct degrees")
    fit = lu.fit_power_law(degree)
    low, high = fit.bootstrap(500, rng)["alpha"].quantile([0.025, 0.975])
    p_value = fit.p_value(1000, rng)
    comparisons = {name: fit.compare(name) for name in ALTERNATIVES}
    better = [name for name, each in comparisons.items() if each.p < 0.1 and each.ratio < 0]
    worse = [name for name, each in comparisons.items() if each.p < 0.1 and each.ratio > 0]
    reach = degree.max() / fit.xmin
    open_points = []
    if p_value <= 0.1 or better:
        verdict = "The tail is no pure power law."
    elif fit.n_tail < 50 or reach < 10 or "exponential" not in worse:
        verdict = "The tail is too short to tell a power law from its rivals."
        open_points.append(verdict)
    else:
        verdict = "The tail is heavy, and a power law is one plausible description."
    said = [
        verdict,
        f"The best power law covers {fit.n_tail:,} nodes, from {fit.xmin:g} links to "
        f"{degree.max():,}. Its exponent is {fit.alpha:.2f} "
        f"(95% interval {low:.2f} to {high:.2f}).",
        f"Its goodness of fit is p = {p_value:.2f}, where 0.1 or less rules it out.",
    ]
    for name, comparison in comparisons.items():
        if name in better:
            outcome = "fits better"
        elif name in worse:
            outcome = "fits worse"
        else:
            outcome = "cannot be told from it"
        said.append(f"{ALTERNATIVES[name]} {outcome} ({chance(comparison.p)}).")
    return Finding(
        said,
        open_points=open_points,
        result=fit,
        draw=partial(figures.tail, degree, fit),
        caption="The in-degrees, and the fitted power law from where it starts.",
    )


@answers("What do the kernel and relevance look like?")
def measure_kernel_and_aging(
    net: lu.GrowingNetwork, window: Span | None = None, offset: float = 1.0
) -> Finding:
    """Make chapter 4's two measurements. The ``result`` is mean relevance against age."""
    _need_history(net)
    window = share_of_history(net, 1 / 50) if window is None else net.clock.span("window", window)
    with unless_too_small():
        kernel = lu.attachment_kernel(net).query("links >= 20")
        curve = lu.empirical_relevance(net, window, offset, float(net.time.min())).by_age
    # Only the very first nodes have reached the greatest ages.
    curve = curve[curve.index <= max(0.7 * np.ptp(net.timeline.time), curve.index[0])]
    said = [
        f"Relevance is measured in windows of {net.clock.length(window)}, against k + {offset:g}. "
        f"It peaks at an age of {net.clock.length(curve.index[int(curve.argmax())])}.",
        "These are raw measurements. Each ingredient leaks into the other's curve, so take the "
        "verdict from the joint fit.",
    ]
    return Finding(
        said,
        result=curve,
        draw=partial(figures.kernel_and_relevance, net, kernel, curve),
        caption="The attachment kernel (left), and mean relevance against age (right).",
    )


@answers("What drives the growth?")
def weigh_ingredients(net: lu.GrowingNetwork) -> Finding:
    """Test for attachment, aging and fitness (chapter 15). The ``result`` explains the growth."""
    _need_history(net)
    with unless_too_small():
        growth = lu.explain_growth(net)
    tests = {"attachment": growth.attachment, "aging": growth.aging, "fitness": growth.fitness}
    columns = {
        "fitness": growth.node_fitness,
        "fitness_low": growth.node_fitness_low,
        "fitness_high": growth.node_fitness_high,
    }
    return Finding(
        [test.sentence for test in tests.values()] + growth.notes,
        open_points=[
            f"Whether there is {name}." for name, t in tests.items() if t.verdict == "cannot tell"
        ],
        result=growth,
        by_node=pd.DataFrame(columns)[net.candidates],
        draw=partial(figures.ingredients, net, growth),
        caption="The fitted aging (left), and the fitness of the 20 best-linked nodes, with 95% "
        "intervals (right). The mean of all nodes is 1.",
    )


@answers("Who stands out for their age?")
def rank_fairly(net: lu.GrowingNetwork) -> Finding:
    """Rank nodes among their contemporaries (chapter 10). The ``result`` holds the balances.

    The rescaling is that of Mariani, Medo and Zhang (2016).
    """
    nodes = np.flatnonzero(net.candidates)
    degree, birth = net.in_degree()[nodes], net.birth[nodes]
    need(len(nodes), 500, "candidates")
    need(len(np.unique(birth)), 10, "distinct birth times")
    need(len(np.unique(degree)), 5, "distinct degrees")
    scores = {"links": degree.astype(float)}
    if net.is_item is None:  # from a user to an item, no walk lasts longer than one step
        scores["PageRank"] = lu.pagerank(net, c=0.5)
    peers = min(1000, len(nodes) // 10)
    scores |= {
        f"rescaled {name}": lu.rescale(score, birth, peers) for name, score in scores.items()
    }
    balances = {name: lu.time_balance(s, birth, top=0.05, groups=10) for name, s in scores.items()}
    plain, fair = balances["links"].imbalance, balances["rescaled links"].imbalance
    said = [
        f"Counting links has an imbalance across ages of {plain:.1f}. A ranking that is blind to "
        "age gives about 1, and over 1.5 only once in sixty times.",
        f"Compared with its {peers:,} nearest contemporaries, each node gets a rescaled score, "
        f"whose imbalance is {fair:.1f}. "
        + ("That is fair." if fair <= 1.5 else "Some bias remains."),
        "A count of k links is uncertain by at least √k through luck, so close ranks are ties.",
    ]
    leaders = {
        name: [
            f"{net.labels[node]} ({net.clock.label(net.birth[node]).split()[0]})"
            for node in nodes[np.argsort(-score, kind="stable")[:5]]
        ]
        for name, score in scores.items()
    }
    columns = {name.lower().replace(" ", "_"): s for name, s in scores.items() if name != "links"}
    return Finding(
        said,
        result=balances,
        table=pd.DataFrame(leaders, index=pd.RangeIndex(1, 6, name="rank (born)")),
        by_node=pd.DataFrame(columns, index=nodes),
        draw=partial(figures.balance, balances),
        caption="Where in the history each ranking finds its top 5%. A fair one follows the level "
        "line. The numbers are the imbalances.",
    )


@answers("Can popularity be forecast?")
def forecast_gains(net: lu.GrowingNetwork, horizon: Span | None = None) -> Finding:
    """Backtest a forecast, and then make it (chapter 8). The ``result`` holds the scores.

    The model is that of Wang, Song and Barabási (2013). The ``horizon`` is by default an eighth
    of the history.
    """
    _need_history(net)
    clock, line = net.clock, net.timeline
    horizon = share_of_history(net, 1 / 8) if horizon is None else clock.span("horizon", horizon)
    now = float(clock.first_day(Past(net).last_finished_time(line.time.max()) - horizon))
    with unless_too_small():
        ages = horizon, 2 * (line.time.max() - line.birth.min() + horizon)
        test = lu.backtest(net, now, horizon, ages, least=3)
        outlook = lu.forecast(net, horizon)
    scores = lu.score_backtest(test)
    baseline = str(scores["log_error"].iloc[:3].idxmin())
    errors = np.abs(np.log(test[[baseline, "regularised"]].to_numpy() / test[["truth"]].to_numpy()))
    theirs, ours = scores["log_error"][[baseline, "regularised"]]
    leads = errors[:, 0] - errors[:, 1]
    lead = leads.mean()
    margin = 1.96 * leads.std(ddof=1) / np.sqrt(len(leads))
    outcome = "beat" if lead > margin else "lost to" if lead < -margin else "tied with"
    day = clock.label(now).split()[0]
    ahead = clock.length(horizon) + ("" if clock.dated else " units of time")
    coverage = scores["coverage"]["regularised"]
    said = [
        f"In a backtest from {day}, {ahead} ahead, the model {outcome} the best simple rule, "
        f'"{baseline}". On {len(test):,} nodes with three links or more, its mean error '
        f"in the logarithm was {ours:.3f} against {theirs:.3f} "
        f"(a lead of {lead:.3f} ± {margin:.3f}).",
        f"Its 90% intervals held the truth for {coverage:.0%} of them."
        + (" That is too few: distrust the intervals below." if coverage < 0.85 else ""),
        f"The table lists the nodes that are expected to gain the most in the next {ahead}, with "
        "90% intervals.",
    ]
    leaders = np.argsort((outlook["now"] - outlook["forecast"]).to_numpy(), kind="stable")[:5]
    columns = outlook.drop(columns="now").set_axis(
        ["forecast", "forecast_low", "forecast_high"], axis=1
    )
    return Finding(
        said,
        result=scores,
        table=outlook.iloc[leaders].map("{:,.0f}".format),
        by_node=columns.set_axis(
            np.flatnonzero(net.candidates & net.born_by(float(net.time.max())))
        ),
        draw=partial(figures.backtest_errors, scores),
        caption="The errors of five forecasts in the backtest. The grey ones need no theory, and "
        "the regularised model is the one that we use.",
    )


@answers("Are some users ahead of the crowd?")
def find_discoverers(net: lu.GrowingNetwork, seed: Seed = None) -> Finding:
    """Test for discoverers (chapter 11). The ``result`` holds the test under each null.

    Discoverers are those of Medo et al. (2016).
    """
    if net.is_item is None:
        raise CannotAnswer("This needs users and items, and these data have one kind of node.")
    need(np.count_nonzero(net.in_degree()), 1000, "items with a link")
    tests = {
        null: lu.discoverer_test(net, null=null, seed=seed) for null in ("binomial", "time-aware")
    }
    naive, aware = tests.values()
    n_found = len(aware.discoverers)
    said = [
        f"Of {len(aware.users):,} users, {n_found or 'none'} reached future hits early more often "
        f"than luck and timing allow. The highest surprisal is {aware.highest:.1f}, and luck alone "
        f"exceeds {aware.threshold:.1f} one time in twenty ({chance(aware.p_value)}).",
        f"A test that ignores when users were active would flag {len(naive.discoverers)}.",
        "A discovery is one of the first 5 links to an item that ends in the top 1%. The test "
        "finds only strong discoverers, so a negative result does not show that there are none.",
    ]
    users = aware.users[["discoveries", "surprisal", "p_value"]]
    leaders = aware.discoverers[["links", "discoveries", "surprisal"]].head().round(1)
    return Finding(
        said,
        result=tests,
        table=leaders if n_found else None,
        by_node=users.rename(columns={"p_value": "discoverer_p_value"}).set_axis(
            np.flatnonzero(net.out_degree())
        ),
        draw=partial(figures.surprisals, tests),
        caption="The users' surprisals in falling order. Believe the right panel, where only "
        "points above the line are more than luck.",
    )


def _need_history(net: lu.GrowingNetwork) -> None:
    need(len(np.unique(net.time)), 10, "distinct times")
    need(int(np.sum(net.birth[net.target] < net.time)), 1000, "links to older nodes")
