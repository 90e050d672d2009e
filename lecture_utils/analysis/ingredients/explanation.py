"""What drives a network: the tests, their sizes, and the verdict in words."""

import math
import textwrap
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from lecture_utils.analysis.ingredients import wording
from lecture_utils.analysis.ingredients.exposure import Exposure
from lecture_utils.analysis.ingredients.fits import N_STAGES, Fits, fit_all
from lecture_utils.analysis.ingredients.frailty import SMALLEST_VARIANCE
from lecture_utils.analysis.ingredients.model import EXPONENT, HEAD_START, LOG_OFFSET
from lecture_utils.analysis.ingredients.profile import Z_95, profile_interval
from lecture_utils.analysis.ingredients.search import Fit
from lecture_utils.analysis.ingredients.wording import Estimate
from lecture_utils.arguments import Floats, Seed, generator
from lecture_utils.network import GrowingNetwork, require_network
from lecture_utils.progress import progress

LEVEL = 0.05 / 3  # three tests share one chance in twenty of a false alarm
FEWEST_LINKS = 50
SMALLEST_P = 1e-12
# An ingredient is called absent only if its interval lies within these sizes.
SLIGHT = {"attachment": (0, 1.5), "aging": (1 / 1.5, 1.5), "fitness": (0, 0.3)}


@dataclass(frozen=True)
class Ingredient:
    """The test of one ingredient, given the other two. See chapter 15.

    Attributes
    ----------
    found : bool
        Whether ``p_value`` is below 0.05 / 3.
    p_value : float
        From the likelihood ratio. Smaller ones are given as 1e-12.
    verdict : {"found", "absent", "cannot tell"}
        It is absent if it is not found, and its interval leaves room only for a slight effect.
    size, interval : float, (float, float)
        The effect that ``sentence`` describes, with its 95% interval. For fitness it is the
        standard deviation among the network's nodes, over their mean.
    """

    found: bool
    p_value: float
    verdict: str
    size: float
    interval: tuple[float, float]
    sentence: str

    def __repr__(self) -> str:
        return self.sentence


@dataclass(frozen=True, eq=False, repr=False)
class GrowthExplanation:
    """The result of :func:`explain_growth`. Printing it gives the verdict in words.

    Attributes
    ----------
    attachment, aging, fitness : Ingredient
        The three tests.
    exponent, offset : float
        The kernel is ``(k + offset) ** exponent``.
    exponent_interval : (float, float)
        A 95% interval, by profile likelihood.
    aging_curve : Series
        The factor D against age, relative to its peak.
    node_fitness, node_fitness_low, node_fitness_high : array
        Each node's posterior mean, where the mean of all is 1, and its 95% interval, which takes
        the fitted model as given. A node that was never on offer has 1, and an interval that
        reflects the spread among the others.
    links, left_out : int
        The links explained, and those to a node that was not there before their time.
    notes : list of str
        What else a reader of the verdict must know.
    """

    attachment: Ingredient
    aging: Ingredient
    fitness: Ingredient
    exponent: float
    exponent_interval: tuple[float, float]
    offset: float
    aging_curve: pd.Series
    node_fitness: Floats
    node_fitness_low: Floats
    node_fitness_high: Floats
    links: int
    left_out: int
    notes: list[str]

    def __repr__(self) -> str:
        sentences = [each.sentence for each in (self.attachment, self.aging, self.fitness)]
        paragraphs = sentences + self.notes
        return "\n".join(textwrap.fill(each, 84, subsequent_indent="    ") for each in paragraphs)


def explain_growth(net: GrowingNetwork, seed: Seed = None) -> GrowthExplanation:
    """Test a history for attachment, aging and fitness, each given the other two.

    A node of in-degree k wins links in proportion to ``(k + C)^nu * D(age) * f``. The aging D
    is a smooth curve of any shape. The fitness f is a random effect: it is drawn once for each
    node, from a gamma distribution or a mixture of two, and integrated out. Each ingredient is
    tested by the likelihood ratio against the model without it. See Vaupel et al. (1979) for the
    random effect. Chapter 15 derives the method.

    It allows for coarse dates, and for sources that never take a target twice. It assumes that
    all generations draw their fitness from one distribution.

    Parameters
    ----------
    net : GrowingNetwork
        With at least 50 links to nodes that were born before them.
    seed : int or numpy.random.Generator, optional
        Has no effect: links are spread evenly over a coarse date, so nothing is drawn at random.

    Returns
    -------
    GrowthExplanation
        The three tests, the kernel, the aging curve and each node's fitness.

    Raises
    ------
    ValueError
        If the links are too few.

    Examples
    --------
    >>> import lecture_utils as lu
    >>> growth = explain_growth(lu.relevance_model(500, m=10, aging=lambda age: 1 / age, seed=1))
    >>> growth.attachment.found, growth.aging.found, growth.fitness.found
    (True, True, False)
    """
    generator(seed)
    data = Exposure.of(require_network(net))
    if len(data.link_ages) < FEWEST_LINKS:
        raise ValueError(
            f"it takes {FEWEST_LINKS} links to older nodes to explain growth, and {net} has "
            f"{len(data.link_ages)}"
        )
    with progress(N_STAGES + 4, "fit") as report:
        fits = fit_all(data, report)
        return _explain(net, fits, lambda done: report(N_STAGES + done))


def find_ingredients(net: GrowingNetwork) -> set[str]:
    """Return which ingredients :func:`explain_growth` finds, without the work of the intervals."""
    data = Exposure.of(net)
    if len(data.link_ages) < FEWEST_LINKS:
        return set()
    with progress(N_STAGES, "fit") as report:
        return {name for name, p in _p_values(fit_all(data, report)).items() if p < LEVEL}


def _p_values(fits: Fits) -> dict[str, float]:
    def tail(degrees_of_freedom: int, without: Fit) -> float:
        return scipy.special.chdtrc(max(degrees_of_freedom, 1), fits.deviance(without))

    # Attachment adds two parameters, the exponent and the offset, and fitness adds its spread.
    # Only a rising kernel counts, and no spread lies below zero: each halves its tail.
    is_rising = fits.full.parameters[EXPONENT] > 0
    p_values = {
        "attachment": tail(2, fits.no_attachment) / 2 if is_rising else 1,
        "aging": tail(len(fits.full.model.aging_places), fits.no_aging),
        "fitness": tail(1, fits.no_fitness) / 2,
    }
    return {name: max(float(p), SMALLEST_P) for name, p in p_values.items()}


def _explain(net: GrowingNetwork, fits: Fits, report: Callable[[int], None]) -> GrowthExplanation:
    data, p_values = fits.full.model.data, _p_values(fits)
    offset = math.exp(fits.full.parameters[LOG_OFFSET])
    exponent = _estimate(fits, lambda parameters: parameters[EXPONENT])
    report(1)
    attachment = _attachment(fits, p_values["attachment"], wording.kernel(offset, exponent))
    report(2)
    aging = _aging(net, fits, p_values["aging"])
    report(3)
    fitness = _fitness(fits, p_values["fitness"])
    report(4)

    # Attachment and fitness together, with their three parameters
    unequal = scipy.special.chdtrc(3, fits.deviance(fits.only_aging)) < LEVEL
    confounded = unequal and not (attachment.found or fitness.found)
    mean, low, high = _node_fitness(net, fits.full)
    return GrowthExplanation(
        attachment=attachment,
        aging=aging,
        fitness=fitness,
        exponent=exponent.best,
        exponent_interval=(exponent.low, exponent.high),
        offset=offset,
        aging_curve=_aging_curve(fits.full),
        node_fitness=mean,
        node_fitness_low=low,
        node_fitness_high=high,
        links=len(data.link_ages),
        left_out=data.left_out,
        notes=wording.notes(data, confounded, aging.size if aging.found else None, fits.blur),
    )


def _estimate(fits: Fits, quantity: Callable[[Floats], float]) -> Estimate:
    """Estimate a function of the parameters."""
    ends = list(profile_interval(fits.full, quantity))
    # Another peak, or a simpler model, belongs in the interval if it fits nearly as well.
    ends += [quantity(fit.parameters) for fit in fits.tested if fits.deviance(fit) < Z_95**2]
    return Estimate(float(quantity(fits.full.parameters)), float(min(ends)), float(max(ends)))


def _ratio(fits: Fits, log_ratio: Callable[[Floats], float]) -> Estimate:
    """Estimate a ratio of two weights by its logarithm, which is nearer to linear."""
    return Estimate(*(math.exp(min(value, 700)) for value in _estimate(fits, log_ratio)))


def _ingredient(
    name: str, p_value: float, size: Estimate, effect: str, may_be_hidden: bool = False
) -> Ingredient:
    found = p_value < LEVEL
    least, most = SLIGHT[name]
    if found:
        verdict = "found"
    elif least <= size.low < size.high <= most and not may_be_hidden:
        verdict = "absent"
    else:
        verdict = "cannot tell"
    sentence = wording.verdict(name, verdict, p_value, effect)
    return Ingredient(found, p_value, verdict, size.best, (size.low, size.high), sentence)


def _attachment(fits: Fits, p_value: float, kernel: str) -> Ingredient:
    """Compare the lowest degree that won a link with the upper quartile of those degrees."""
    degrees = fits.full.model.data.links.degree
    few = int(degrees.min())
    many = max(few + 1, int(np.quantile(degrees, 0.75)))

    def log_advantage(parameters: Floats) -> float:
        offset = np.exp(parameters[LOG_OFFSET])
        return parameters[EXPONENT] * np.log1p((many - few) / (few + offset))

    advantage = _ratio(fits, log_advantage)
    effect = wording.attachment(few, many, advantage)
    if p_value < LEVEL:
        effect += kernel
    return _ingredient("attachment", p_value, advantage, effect)


def _aging(net: GrowingNetwork, fits: Fits, p_value: float) -> Ingredient:
    """Compare a bin of age where nodes are young, or at their peak, with one where they are old."""
    model = fits.full.model
    young, old = map(int, np.quantile(model.data.links.age_bin, [0.1, 0.95], method="lower"))
    if young == old:
        return _ingredient("aging", p_value, Estimate(1.0, 1.0, 1.0), wording.ONE_AGE)
    if p_value < LEVEL:
        curve = np.where(model.won.age_bin > 0, model.log_aging(fits.full.parameters), -np.inf)
        young += int(np.argmax(curve[young : (young + old) // 2 + 1]))

    def log_decay(parameters: Floats) -> float:
        log_aging = model.log_aging(parameters)
        return log_aging[old] - log_aging[young]

    decay = _ratio(fits, log_decay)
    ages = model.data.bin_ages
    effect = wording.decay(net.clock.length(ages[young]), net.clock.length(ages[old]), decay)
    return _ingredient("aging", p_value, decay, effect)


def _fitness(fits: Fits, p_value: float) -> Ingredient:
    """Give the spread of fitness, less the part that coarse dates fake."""
    blurred = np.clip(_estimate(fits, fits.full.model.fitness_spread), fits.blur, None)
    spread = Estimate(*np.sqrt((blurred - fits.blur) * (blurred + fits.blur)).tolist())
    is_filtered = bool(fits.full.model.data.links_to_get_in)  # the unfit nodes are missing
    return _ingredient("fitness", p_value, spread, wording.fitness(spread), is_filtered)


def _aging_curve(fit: Fit) -> pd.Series:
    seen = fit.model.won.age_bin > 0
    log_aging = fit.model.log_aging(fit.parameters)[seen]
    ages = pd.Index(fit.model.data.bin_ages[seen], name="age")
    return pd.Series(np.exp(log_aging - log_aging.max()), ages)


def _node_fitness(net: GrowingNetwork, fit: Fit) -> tuple[Floats, Floats, Floats]:
    """Return the posterior means, and the interval of a gamma distribution with their variances."""
    data = fit.model.data
    posterior = fit.model.frailty(fit.parameters, fit.optimum.exposure.clip(min=0))
    fitness = posterior.mean * np.exp(fit.parameters[HEAD_START] * data.head_start)
    mean = np.ones(net.n_nodes)
    mean[data.nodes] = fitness / fitness.mean()
    spread = fit.model.fitness_spread(fit.parameters)
    shape = np.full(net.n_nodes, 1 / (spread**2 + SMALLEST_VARIANCE))
    shape[data.nodes] = posterior.mean**2 / posterior.variance
    low = mean * scipy.special.gammaincinv(shape, 0.025) / shape
    high = mean * scipy.special.gammaincinv(shape, 0.975) / shape
    return mean, low.clip(min=1e-300), high.clip(min=1e-300)
