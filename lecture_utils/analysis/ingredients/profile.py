"""How far a quantity can move before the likelihood objects: its interval."""

import math
from collections.abc import Callable

import numpy as np
import scipy

from lecture_utils.analysis.ingredients.search import NUDGE, Fit
from lecture_utils.arguments import Floats

Z_95 = 1.96


def profile_interval(fit: Fit, quantity: Callable[[Floats], float]) -> tuple[float, float]:
    """Return the 95% interval of a function of the parameters, by profile likelihood.

    We step ``along`` the direction that changes the quantity, and maximise ``across`` it. The
    z-score of the loss in likelihood says how far to stretch the step to reach 1.96.
    """
    optimum, search = fit
    nudges = NUDGE * np.eye(len(optimum.parameters))[search.free]
    centre = quantity(optimum.parameters)
    slope = np.array([quantity(optimum.parameters + each) - centre for each in nudges])
    by_step = slope @ search.steps
    across = search.steps @ scipy.linalg.null_space([by_step])
    along = search.steps @ by_step / (np.linalg.norm(by_step) + 1e-300)
    ends = []
    for sign in (-1, 1):
        point, stretch = optimum, 0.0
        change = sign * 1.5 * along
        for _ in range(5):
            trial = search.move(point, change)
            if not np.isfinite(trial.loglik):
                change = change / 2
                continue
            point, _ = search.run(trial, across)
            z = math.sqrt(2 * max(optimum.loglik - point.loglik, 1e-9))
            stretch = float(np.clip(Z_95 / z - 1, -0.7, 1.5))
            if abs(stretch) < 0.2:
                break
            change = stretch * (point.parameters - optimum.parameters)[search.free]
        ends.append(centre + (1 + stretch) * (quantity(point.parameters) - centre))
    return float(min(ends)), float(max(ends))
