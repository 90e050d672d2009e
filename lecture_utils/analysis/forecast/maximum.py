"""Plain maximum likelihood, one paper at a time. Chapter 8 shows why it is not the default."""

import math

import numba
import numpy as np

from lecture_utils.analysis.forecast.histories import Citations
from lecture_utils.analysis.forecast.posterior import Draws
from lecture_utils.arguments import Floats, Integers
from lecture_utils.progress import progress

PAPERS_AT_A_TIME = 2000
# Often the likelihood has no maximum. The search then ends at one of these limits.
MAX_Z, LOG_SIGMA_RANGE = 6.0, 3.0


def most_likely(data: Citations, offset: float) -> Draws:
    """Return each paper's most likely parameters, as its only draw."""
    # Ages relative to the end of the watch; z is where that end lies in the normal distribution.
    with np.errstate(divide="ignore"):
        low, high = (np.log((data.age + shift) / data.end[data.paper]) for shift in (0, data.step))
    starts = np.append(0, np.cumsum(data.counts))
    found = np.zeros((len(data.counts), 3))
    with progress(len(found), "paper") as report:
        for first in range(0, len(found), PAPERS_AT_A_TIME):
            _fit(low, high, starts[first:], offset, found[first : first + PAPERS_AT_A_TIME])
            report(first)
    fitness, z, sigma = found[:, :1], found[:, 1], np.exp(found[:, 2])
    mu = np.log(data.end.clip(min=1e-300)) - z * sigma
    return Draws(fitness, np.arange(len(found))[:, None], mu, sigma)


@numba.njit(cache=True, error_model="numpy")
def _profile(
    low: Floats, high: Floats, offset: float, z: float, log_sigma: float
) -> tuple[float, float]:
    """Return the log-likelihood at the best fitness, up to a constant, and that fitness."""
    scale, value = math.exp(-log_sigma), 0.0
    exposure = (offset + len(low)) * _normal_cdf(z)
    for citation in range(len(low)):
        left, right = z + low[citation] * scale, z + high[citation] * scale
        if high[citation] - low[citation] < 1e-4:
            value -= left**2 / 2 + log_sigma
            exposure -= _normal_cdf(left)
        else:
            before, after = _normal_cdf(left), _normal_cdf(right)
            mass = after - before if left < 4 else _normal_cdf(-left) - _normal_cdf(-right)
            value += math.log(max(mass, 1e-300))
            exposure -= (before + after) / 2
    return value - len(low) * math.log(exposure), len(low) / exposure


@numba.njit(cache=True, inline="always")
def _normal_cdf(x: float) -> float:
    return math.erfc(-x * math.sqrt(0.5)) / 2


@numba.njit(cache=True, error_model="numpy")
def _fit(lows: Floats, highs: Floats, starts: Integers, offset: float, found: Floats) -> None:
    """Climb by Newton's method, with derivatives from differences, damped where it overshoots."""
    h = 1e-4
    for paper in range(len(found)):
        low, high = (
            lows[starts[paper] : starts[paper + 1]],
            highs[starts[paper] : starts[paper + 1]],
        )
        if len(low) == 0:
            continue
        z, s, damping = 0.3, 0.0, 0.01 * len(low)
        value, fitness = _profile(low, high, offset, z, s)
        for _ in range(100):
            z_up, z_down = (
                _profile(low, high, offset, z + h, s)[0],
                _profile(low, high, offset, z - h, s)[0],
            )
            s_up, s_down = (
                _profile(low, high, offset, z, s + h)[0],
                _profile(low, high, offset, z, s - h)[0],
            )
            by_z, by_s = (z_up - z_down) / (2 * h), (s_up - s_down) / (2 * h)
            zz, ss = (2 * value - z_up - z_down) / h**2, (2 * value - s_up - s_down) / h**2
            zs = (z_up + s_up - value - _profile(low, high, offset, z + h, s + h)[0]) / h**2
            # At a limit, move only along it.
            if abs(z) == MAX_Z and by_z * z > 0:
                by_z = zs = 0.0
            if abs(s) == LOG_SIGMA_RANGE and by_s * s > 0:
                by_s = zs = 0.0
            gain = 0.0
            while gain <= 0 and damping < 1e9:
                determinant = (zz + damping) * (ss + damping) - zs**2
                if determinant > 0 and zz + damping > 0:
                    new_z = z + ((ss + damping) * by_z - zs * by_s) / determinant
                    new_s = s + ((zz + damping) * by_s - zs * by_z) / determinant
                    new_z = min(max(new_z, -MAX_Z), MAX_Z)
                    new_s = min(max(new_s, -LOG_SIGMA_RANGE), LOG_SIGMA_RANGE)
                    new_value, new_fitness = _profile(low, high, offset, new_z, new_s)
                    if new_value > value:
                        gain, z, s, value, fitness = (
                            new_value - value,
                            new_z,
                            new_s,
                            new_value,
                            new_fitness,
                        )
                damping *= 0.1 if gain > 0 else 8
            if gain < 1e-5:
                break
        found[paper] = fitness, z, s
