"""Fit the model with all three ingredients, and again without each of them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import scipy

from lecture_utils.analysis.ingredients.exposure import Exposure
from lecture_utils.analysis.ingredients.frailty import LOG_MEAN, LOG_WEIGHT, SPREAD
from lecture_utils.analysis.ingredients.model import EXPONENT, HEAD_START, LOG_OFFSET, Model
from lecture_utils.analysis.ingredients.search import FAR_BEHIND, Fit, maximise

MIXTURE_PRICE = 3.0  # in log-likelihood, for a second gamma distribution of fitness
N_STAGES = 5


class Fits(NamedTuple):
    """The best fit of each kind. ``peaks`` are all the local optima found for the full model.

    Even without fitness, coarse dates spread the nodes' rates by ``blur``.
    """

    full: Fit
    no_attachment: Fit
    no_aging: Fit
    no_fitness: Fit
    only_aging: Fit
    peaks: list[Fit]
    blur: float

    @property
    def tested(self) -> list[Fit]:
        """The fits that the three tests compare."""
        return [*self.peaks, self.no_attachment, self.no_aging, self.no_fitness]

    def deviance(self, fit: Fit) -> float:
        """Return twice the score by which ``fit`` trails the best."""
        return 2 * max(max(map(score, self.tested)) - score(fit), 0)


def score(fit: Fit) -> float:
    """Return the log-likelihood, less the price of a second gamma distribution."""
    n_components = len(fit.model.components(fit.parameters))
    return fit.optimum.loglik - MIXTURE_PRICE * (n_components - 1)


def fit_all(data: Exposure, report: Callable[[int], None]) -> Fits:
    """Fit the simpler models first, and let the larger ones start from them."""
    only_aging, no_fitness = _without_fitness(Model(data))
    if _misses_the_ages(no_fitness):  # the misfit would be made up for with fitness
        only_aging, no_fitness = _without_fitness(Model(data, smooth=False))
    report(1)
    kernel = [EXPONENT, LOG_OFFSET]
    aging = only_aging.model.aging_places.tolist()
    spread = only_aging.model.spread_place

    # The likelihood can have two peaks, snowball and talent, so we start from both sides.
    snowball = _refit(no_fitness, {spread: 0.3}, free=[*kernel, HEAD_START, *aging, spread])
    peaks = [_try_mixture(snowball)]
    report(2)
    talent = _refit(only_aging, {spread: 0.7}, free=[HEAD_START, *aging, spread])
    no_attachment = _try_mixture(talent)
    report(3)
    if score(no_attachment) > score(peaks[0]) - FAR_BEHIND:
        free = [*kernel, *no_attachment.search.free]
        peaks.append(_refit(no_attachment, {EXPONENT: 0.1}, free))
    full = max(peaks, key=score)
    blur = _blur(full)
    if blur > 0.02:
        blurred = _refit(no_fitness, {spread: blur}, free=[*kernel, HEAD_START, *aging])
        no_fitness = max(no_fitness, blurred, key=score)
    report(4)

    ageless = [place for place in full.search.free if place not in aging]
    no_aging = _refit(full, dict.fromkeys(aging, 0), ageless, to_beat=full.optimum.loglik)
    report(5)
    return Fits(full, no_attachment, no_aging, no_fitness, only_aging, peaks, blur)


def _refit(start: Fit, changes: dict[int, float], free: list[int], to_beat: float = -np.inf) -> Fit:
    """Set some parameters of a fit anew, and then maximise over the ``free`` ones."""
    parameters = start.parameters.copy()
    for place, value in changes.items():
        parameters[place] = value
    return maximise(start.model, parameters, start.optimum.exposure, np.array(free), to_beat)


def _try_mixture(single: Fit) -> Fit:
    """Add a second component if it pays. Fitness that is not gamma would pass for attachment."""
    model = single.model
    spread = single.parameters[model.spread_place]
    if abs(spread) < 0.1:
        return single
    first = single.parameters.copy()
    first[model.spread_place] = 0.8 * spread
    second = np.empty(3)  # rarer and fitter
    second[LOG_WEIGHT] = -1
    second[LOG_MEAN] = 0.9 * min(abs(spread), 1.5)
    second[SPREAD] = spread
    # The first component's weight and mean stay fixed, since only ratios matter.
    free = np.append(single.search.free, len(first) + np.arange(3))
    mixed = maximise(model, np.append(first, second), single.optimum.exposure, free)
    return max(single, mixed, key=score)


def _blur(fit: Fit) -> float:
    """Return the spread of fitness that coarse dates fake.

    Of two nodes with one date of birth, the one that really came first has faded further, and
    stays behind for as long as aging lasts. A uniform error has the deviation step / sqrt(12).
    """
    model = fit.model
    seen = model.won.age_bin > 0
    if seen.sum() < 2:
        return 0.0
    slope = np.gradient(model.log_aging(fit.parameters)[seen], model.data.bin_ages[seen])
    typical = np.sqrt(np.average(slope**2, weights=model.won.age_bin[seen]))
    return float(min(typical * model.data.birth_step / np.sqrt(12), 1))


def _without_fitness(model: Model) -> tuple[Fit, Fit]:
    """Fit aging alone, and then aging with attachment."""
    guess = np.ones(len(model.data.won))
    only_aging = maximise(model, model.neutral(), guess, np.append(HEAD_START, model.aging_places))
    start = only_aging.parameters.copy()
    start[EXPONENT] = 0.7
    return only_aging, maximise(model, start, guess, np.arange(model.n_shared))


def _misses_the_ages(fit: Fit) -> bool:
    """Tell by Pearson's test whether the links' ages stray from what the fit expects."""
    won, expected = fit.model.won.age_bin, fit.optimum.expected_by_age
    spare = np.sum(expected > 0) - len(fit.model.aging_places) - 1
    misfit = np.sum((won - expected) ** 2 / (expected + 1))
    return bool(spare > 0 and scipy.special.chdtrc(spare, misfit) < 0.01)
