"""The seven growth models of chapter 6, fitted to a history and ranked."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike

from lecture_utils.analysis.growth.fitting import Form, Optimiser
from lecture_utils.analysis.growth.history import History
from lecture_utils.analysis.growth.likelihood import (
    FLOOR,
    INVERSE_OFFSET,
    RATE,
    RISE,
    Likelihood,
    Point,
    Shared,
)
from lecture_utils.analysis.ingredients.explanation import find_ingredients
from lecture_utils.arguments import Floats, floats, number_array, one_of
from lecture_utils.network import GrowingNetwork
from lecture_utils.progress import each

MODELS = {
    "RAND": Form([]),
    "PA": Form([INVERSE_OFFSET]),
    "PA-H": Form([INVERSE_OFFSET], has_fitness=True, additive=True),
    "PA-HD": Form([INVERSE_OFFSET, RATE, FLOOR], has_fitness=True, additive=True),
    "PA-R": Form([INVERSE_OFFSET], has_fitness=True),
    "PA-RD": Form([INVERSE_OFFSET, RATE, RISE, FLOOR], has_fitness=True),
    "PA-D": Form([INVERSE_OFFSET, RATE, RISE, FLOOR]),
}
# The largest simpler model that each contains
SIMPLER = {"PA": "RAND", "PA-H": "PA", "PA-HD": "PA-H", "PA-R": "PA", "PA-RD": "PA-R", "PA-D": "PA"}


@dataclass(frozen=True, eq=False)
class GrowthModel:
    """A growth model at the maximum of its likelihood.

    A node of in-degree ``k`` has the weight ``(k + offset) * fitness * aging(age)``, or in PA-H and
    PA-HD, ``k + offset * fitness * aging(age)``. See Medo (2014), and chapter 6.

    Attributes
    ----------
    parameters : int
        The count that enters AICc. Following Medo, PA-R and PA-RD count all N fitnesses.
    loglik : float
        The log-likelihood of the ``links`` explained. ``left_out`` counts the others.
    offset : float
        The constant C. It is infinite if degree explains nothing.
    theta, rise, floor : float
        The shape of :meth:`aging`.
    log_fitness : array
        The logarithm of :attr:`fitness`, which can span more than a float does.
    """

    name: str
    parameters: int
    loglik: float
    links: int
    left_out: int
    offset: float
    theta: float
    rise: float
    floor: float
    log_fitness: Floats = field(repr=False)
    _net: GrowingNetwork = field(repr=False)

    @property
    def fitness(self) -> Floats:
        """Each node's fitness, with mean 1. NaN where no link could have chosen the node.

        Compare it only among nodes of similar birth: a trend in fitness can stand in for aging.
        """
        return np.exp(self.log_fitness)

    def aging(self, age: ArrayLike) -> Floats:
        """Return ``(1 + rise * x) * exp(-x) + floor``, where ``x = age / theta``."""
        x = floats("age", age).clip(min=0) / self.theta
        return (1 + self.rise * x) * np.exp(-x) + self.floor

    def chances(self, in_degree: ArrayLike, age: ArrayLike) -> Floats:
        """Return each node's chance of the next link, from its in-degree and its age."""
        degree, age = number_array("in_degree", in_degree), number_array("age", age)
        if not len(degree) == len(age) == len(self.log_fitness):
            raise ValueError(f"in_degree and age must have {len(self.log_fitness)} entries each")
        with np.errstate(divide="ignore"):
            # A node whose fitness is NaN gets no chance.
            own = np.fmax(self.log_fitness, -np.inf) + np.log(self.aging(age))
            popularity = np.log(degree / self.offset)
        if MODELS[self.name].additive:
            return scipy.special.softmax(np.logaddexp(popularity, own))
        return scipy.special.softmax(np.logaddexp(popularity, 0) + own)

    @property
    def aicc(self) -> float:
        """Akaike's criterion for small samples, ``-2 ln L + 2 p + 2 p (p + 1) / (n - p - 1)``.

        It is infinite if the n links are too few for the p parameters.
        """
        count = self.parameters
        spare = self.links - count - 1
        if count and spare <= 0:
            return np.inf
        return -2 * self.loglik + 2 * count + 2 * count * (count + 1) / max(spare, 1)


def fit_growth_models(net: GrowingNetwork) -> dict[str, GrowthModel]:
    """Fit RAND, PA, PA-H, PA-HD, PA-R, PA-RD and PA-D by maximum likelihood.

    The models explain which node, or which item, each link chose. With the weights of
    :class:`GrowthModel`, they maximise::

        ln L = sum over links of ln(the target's weight / the sum of all weights)

    Links that share a time see the network as it stood before that time. A link to a node that was
    not there yet is left out, and counted. No model scores below one that it contains. See
    Medo (2014), and chapter 6.

    Returns
    -------
    dict
        A :class:`GrowthModel` for each name.

    Raises
    ------
    ValueError
        If no link goes to a node that was born before it.
    RuntimeError
        If a fit does not converge.

    Examples
    --------
    >>> import lecture_utils as lu
    >>> net = lu.relevance_model(2000, m=5, offset=4, seed=1)
    >>> round(fit_growth_models(net)["PA"].offset)
    4
    """
    history = History.of(net)
    likelihood = Likelihood(history)
    optimisers = {name: Optimiser(likelihood, form) for name, form in MODELS.items()}
    optima = {"RAND": optimisers["RAND"].at(np.zeros(len(history.nodes)), Shared(inverse_offset=0))}

    def maximise(name: str, start: Point) -> None:
        """Search from ``start``, unless an optimum as good is known."""
        if name in optima and optima[name].loglik >= start.loglik:
            return
        if (optimum := optimisers[name].maximise(start)) is not None:
            optima[name] = optimum

    for name in each(SIMPLER, "model"):
        optimiser, simpler = optimisers[name], optima[SIMPLER[name]]
        maximise(name, optimiser.start(simpler))
        maximise(name, optimiser.at(simpler.log_fitness, simpler.shared))
        if name not in optima:
            raise RuntimeError(f"the fit of {name} to {net} did not converge")

    # PA-RD contains PA-D too. And without the degree and the rise, PA-RD and PA-HD are one model.
    for name, other in each([("PA-RD", "PA-D"), ("PA-RD", "PA-HD"), ("PA-HD", "PA-RD")], "check"):
        shared = optima[other].shared
        if other != "PA-D":
            shared = shared._replace(inverse_offset=0, rise=0)
        maximise(name, optimisers[name].at(optima[other].log_fitness, shared))
    return {name: _describe(name, optima[name], history, net) for name in MODELS}


def _describe(name: str, optimum: Point, history: History, net: GrowingNetwork) -> GrowthModel:
    form, shared = MODELS[name], optimum.shared
    log_mean = scipy.special.logsumexp(optimum.log_fitness) - np.log(len(history.nodes))
    log_fitness = np.full(net.n_nodes, np.nan)
    log_fitness[history.nodes] = optimum.log_fitness - log_mean
    parameters = len(form.shared) + (len(history.nodes) if form.has_fitness else 0)
    with np.errstate(divide="ignore", over="ignore"):  # either may be infinite
        theta = np.divide(1, shared.rate)
        offset = np.divide(1, shared.inverse_offset)
        if form.additive:  # the offset is the mean of the nodes' own, not a further parameter
            offset = np.exp(log_mean - np.log(shared.inverse_offset))
            parameters -= 1
    return GrowthModel(
        name=name,
        parameters=parameters,
        loglik=float(optimum.loglik),
        links=int(history.links.sum()),
        left_out=history.left_out,
        offset=float(offset),
        theta=float(theta),
        rise=shared.rise,
        floor=shared.floor,
        log_fitness=log_fitness,
        _net=net,
    )


def compare_growth_models(
    net: GrowingNetwork | Mapping[str, GrowthModel], weights: str = "tested"
) -> pd.DataFrame:
    """Rank the seven models on a network, or on what :func:`fit_growth_models` made of it.

    A model's Akaike weight is proportional to ``exp(-aicc / 2)``. See Burnham and Anderson (2002),
    and chapter 6.

    Parameters
    ----------
    weights : {"tested", "aicc"}
        ``"aicc"`` gives plain Akaike weights, as Medo (2014) does. But a fitness for each node can
        win by absorbing luck, and aging by imitating a bent kernel. So by default the weight is
        shared only among models whose fitness and aging :func:`explain_growth` finds, and plain
        PA needs attachment to be found.

    Returns
    -------
    DataFrame
        One row a model: ``parameters``, ``loglik_per_link``, ``aicc`` and the Akaike ``weight``.
        Its ``attrs`` count the ``links`` explained and those ``left_out``.

    Raises
    ------
    ValueError, RuntimeError
        As :func:`fit_growth_models` does.

    Examples
    --------
    >>> import lecture_utils as lu
    >>> compare_growth_models(lu.relevance_model(500, m=5, offset=5, seed=1))["weight"].idxmax()
    'PA'
    """
    one_of("weights", weights, ["tested", "aicc"])
    models = net if isinstance(net, Mapping) else fit_growth_models(net)
    if {type(model) for model in models.values()} != {GrowthModel}:
        raise ValueError(f"net must be a GrowingNetwork or its fitted models, not {net!r:.80}")
    table = pd.DataFrame(
        [(model.parameters, model.loglik / model.links, model.aicc) for model in models.values()],
        index=list(models),
        columns=["parameters", "loglik_per_link", "aicc"],
    )
    first = next(iter(models.values()))
    aicc = table["aicc"].to_numpy()
    if weights == "tested":
        found = find_ingredients(first._net)
        aicc = np.where([_ingredients(name) <= found for name in models], aicc, np.inf)
    table["weight"] = scipy.special.softmax(-aicc / 2) if np.isfinite(aicc).any() else 0.0
    table.attrs = {"links": first.links, "left_out": first.left_out}
    return table


def _ingredients(name: str) -> set[str]:
    """Return what a model stands for. Beside fitness or aging, it can switch attachment off."""
    form = MODELS[name]
    has = {"attachment": name == "PA", "aging": form.has_aging, "fitness": form.has_fitness}
    return {ingredient for ingredient in has if has[ingredient]}
