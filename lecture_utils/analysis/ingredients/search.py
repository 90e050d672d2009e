"""Maximise the likelihood over some parameters."""

import math
from typing import NamedTuple

import numpy as np
import scipy

from lecture_utils.analysis.ingredients.frailty import Frailty
from lecture_utils.analysis.ingredients.model import Model, Point
from lecture_utils.arguments import Floats, Integers

TOLERANCE = 0.02  # in log-likelihood
STEPS_PER_RUN, MAX_RUNS = 25, 12
FAR_BEHIND = 100  # in log-likelihood: a fit that trails by so much is beyond doubt worse
NUDGE = 1e-4  # the step of numerical derivatives


class Search:
    """Coordinates around one point, in which a step of 1 any way costs about the same.

    Snowball and talent can stand in for each other, so the likelihood has long narrow ridges. In
    plain coordinates L-BFGS would creep along them for thousands of steps.
    """

    def __init__(self, model: Model, origin: Point, free: Integers) -> None:
        self.model, self.free = model, free
        self.has_fitness = bool(origin.parameters[model.spread_place] or model.spread_place in free)
        slopes, hessian = _with_fitness_fixed(model, origin, free)
        information = _information(origin.frailty, slopes, hessian, free - model.n_shared)
        sizes, directions = scipy.linalg.eigh(information)
        self.steps = directions / np.sqrt(np.abs(sizes) + 1e-4)
        self.drift = slopes / origin.exposure.clip(min=1e-9)[:, None]  # of each ln(exposure)

    def run(self, origin: Point, steps: Floats) -> tuple[Point, bool]:
        """Run L-BFGS along the columns of ``steps`` and, with fitness, in each guessed exposure.

        Return the best point that it saw, and whether it converged.
        """
        n_steps = steps.shape[1]
        n_guesses = len(origin.guess) if self.has_fitness else 0
        if n_steps + n_guesses == 0:
            return origin, True
        guess_steps = 1 / np.sqrt(origin.frailty.variance * origin.guess**2 + 1)
        best = origin
        logliks = [origin.loglik]

        def cost(x: Floats) -> tuple[float, Floats]:
            nonlocal best
            own_change = guess_steps * x[n_steps:] if self.has_fitness else 0
            point = self.move(origin, steps @ x[:n_steps], own_change)
            if not np.isfinite(point.loglik + point.gradient.sum()):
                return 1e6, x  # a wall, which sends the search back
            if point.loglik > best.loglik:
                best = point
            by_step = (point.gradient[self.free] + point.by_log_guess @ self.drift) @ steps
            by_guess = (guess_steps * point.by_log_guess)[:n_guesses]
            return origin.loglik - point.loglik, -np.append(by_step, by_guess)

        def stop_after_three_idle_steps(_: Floats) -> None:
            logliks.append(best.loglik)
            if len(logliks) > 3 and logliks[-1] - logliks[-4] < TOLERANCE:
                raise StopIteration

        scipy.optimize.minimize(
            cost,
            np.zeros(n_steps + n_guesses),
            jac=True,
            method="L-BFGS-B",
            callback=stop_after_three_idle_steps,
            options={"maxiter": STEPS_PER_RUN, "ftol": 0, "gtol": 0.003},
        )
        return best, len(logliks) <= STEPS_PER_RUN

    def move(self, origin: Point, change: Floats, own_change: Floats | float = 0) -> Point:
        """Change the free parameters, and let the guessed exposures drift along."""
        parameters = origin.parameters.copy()
        parameters[self.free] += change
        with np.errstate(all="ignore"):  # a wild step gives NaN, and is taken back
            if not self.has_fitness:
                return self.model.at(parameters, origin.guess, origin.frailty)
            return self.model.at(
                parameters, origin.guess * np.exp(self.drift @ change + own_change)
            )


def _with_fitness_fixed(model: Model, origin: Point, free: Integers) -> tuple[Floats, Floats]:
    """Nudge each shared parameter, and return how it moves the exposures and the gradient."""
    shared = free[free < model.n_shared]
    slopes = np.zeros((len(origin.exposure), len(free)))
    hessian = np.zeros((len(free), len(free)))
    for column, place in enumerate(shared):
        nudged = origin.parameters.copy()
        nudged[place] += NUDGE
        point = model.at(nudged, origin.guess, origin.frailty)
        slopes[:, column] = (point.exposure - origin.exposure) / NUDGE
        hessian[: len(shared), column] = (point.gradient - origin.gradient)[shared] / NUDGE
    return np.nan_to_num(slopes), np.nan_to_num(hessian)


def _information(frailty: Frailty, slopes: Floats, hessian: Floats, places: Integers) -> Floats:
    """Return minus the Hessian. ``places`` count from the first parameter of fitness."""
    own, n_shared = places[places >= 0], np.sum(places < 0)
    # Fitness follows the exposures, and takes back part of the curvature.
    information = -hessian - slopes.T @ (frailty.variance[:, None] * slopes)
    cross = frailty.mean_slopes[:, own].T @ slopes
    information[n_shared:] += cross
    information[:, n_shared:] += cross.T
    # Among the parameters of fitness, the products of the nodes' gradients stand in for it.
    scores = frailty.evidence_slopes[:, own]
    information[n_shared:, n_shared:] = scores.T @ scores + np.eye(len(own))
    return (information + information.T) / 2


class Fit(NamedTuple):
    """An optimum, and the coordinates around it."""

    optimum: Point
    search: Search

    @property
    def model(self) -> Model:
        return self.search.model

    @property
    def parameters(self) -> Floats:
        return self.optimum.parameters


def maximise(
    model: Model, parameters: Floats, guess: Floats, free: Integers, to_beat: float = -math.inf
) -> Fit:
    """Vary the ``free`` parameters. Stop early if the likelihood ``to_beat`` is out of reach."""
    point = model.at(parameters, guess.clip(min=1e-12))
    if not np.isfinite(point.loglik):  # with equal weights nothing can overflow
        neutral = np.append(model.prior_mean[: model.n_shared], parameters[model.n_shared :])
        point = model.at(neutral, np.ones(len(guess)))
    for _ in range(2):  # bring the guess near the exposures
        better = model.at(point.parameters, point.exposure.clip(min=1e-12))
        point = better if better.loglik > point.loglik else point
    for _ in range(MAX_RUNS):  # the coordinates suit only their neighbourhood, so we renew them
        search = Search(model, point, free)
        before = point.loglik
        point, converged = search.run(point, search.steps)
        if converged or to_beat - point.loglik > FAR_BEHIND + (point.loglik - before):
            break
    return Fit(point, search)
