"""Find the maximum of a growth model's likelihood, with one fitness for each node.

SciPy's L-BFGS does the work. It is fast only if a step of 1 matters about equally in every
direction. The right scales change on the way, so we restart it every few dozen steps.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import scipy

from lecture_utils.analysis.growth.likelihood import RATE, Likelihood, Point, Shared
from lecture_utils.arguments import Floats

TOLERANCE = 0.01  # in log-likelihood, on which a difference of 1 is barely worth a mention
STEPS_PER_RUN, MAX_RUNS = 40, 400


class Form(NamedTuple):
    """Which parameters a model has: ``shared`` lists places in :class:`Shared`."""

    shared: list[int]
    has_fitness: bool = False
    additive: bool = False

    @property
    def has_aging(self) -> bool:
        return RATE in self.shared


class Optimiser:
    """Maximises the likelihood of one history under one form of model."""

    def __init__(self, likelihood: Likelihood, form: Form) -> None:
        self.likelihood, self.form = likelihood, form
        owner, age, degree, gained = likelihood.wins
        self.received = np.bincount(owner, gained, len(likelihood.history.nodes))
        self.typical_age = float(np.exp(np.average(np.log(age), weights=gained)))
        self.trend_steps = _trend_steps(likelihood) * form.has_fitness
        # Each shared parameter is searched as ln(1 + value / unit), which can reach zero exactly.
        # A unit is a value too small to matter much, and beyond the largest, little changes.
        units = Shared(0.1 / (1 + degree.mean()), rate=0.01 / age.max(), rise=0.3, floor=1e-12)
        largest = Shared(1e9, rate=30 / age.min(), rise=1e4, floor=1e4)
        self.units = np.array(units)
        self.upper_bounds = np.log1p(largest / self.units)

    def at(self, log_fitness: Floats, shared: Shared) -> Point:
        """Evaluate the likelihood under this form."""
        return self.likelihood.at(log_fitness, shared, self.form.additive)

    def start(self, simpler: Point) -> Point:
        """Try a few starts, improve each a little, and return the best."""
        inverse_offset = 1 / (1 + self.likelihood.wins.degree.mean())
        log_fitness = np.zeros(len(self.received))
        if self.form.has_fitness:
            log_fitness[self.received == 0] = -np.inf
        if not self.form.has_aging:
            return self._run(self._guess(log_fitness, Shared(inverse_offset)))

        fresh = _best(
            self._guess(log_fitness, Shared(inverse_offset, speed / self.typical_age, floor=0.02))
            for speed in (0.3, 1, 3)
        )
        # Without aging, a trend in fitness may stand in for a slow decay that a fresh start would
        # miss. So we also keep the simpler model's fitness, and add a burst of early relevance.
        burst = _best(
            self._guess(
                simpler.log_fitness,
                simpler.shared._replace(rate=speed / self.typical_age, floor=floor),
            )
            for speed in (1, 4, 16, 64)
            for floor in (0.2, 2)
        )
        return _best([self._run(fresh), self._run(burst)])

    def maximise(self, point: Point) -> Point | None:
        """Restart until a whole run gains nothing. Return None if that leads to no optimum."""
        for _ in range(MAX_RUNS):
            last, point = point, self._run(point)
            if point.loglik - last.loglik < TOLERANCE:
                # At an optimum, Newton's step in any one fitness would gain less than 1 in ln L.
                gains = (self._node_steps(point) * point.gradient.log_fitness) ** 2 / 2
                return point if gains.max() < 1 else None
        return None

    def _guess(self, log_fitness: Floats, shared: Shared) -> Point:
        """Adapt each fitness roughly: scale it by the links received over the links expected."""
        point = self.at(log_fitness, shared)
        if self.form.has_fitness:
            for _ in range(3):
                expected = np.maximum(self.received - point.gradient.log_fitness, 1e-9)
                change = np.log(np.maximum(self.received, 1e-9) / expected)
                point = self.at(point.log_fitness + change, shared)
        return point

    def _node_steps(self, point: Point) -> Floats:
        """Return steps in ln f that change the likelihood about equally for all nodes."""
        curvature = point.gradient.information + np.abs(point.gradient.log_fitness) + 1e-4
        is_free = self.form.has_fitness & (self.received > 0)
        return is_free / np.sqrt(curvature)

    def _run(self, origin: Point) -> Point:
        """Run L-BFGS once, in steps from ``origin``, and return the best point that it saw."""
        free, n_nodes = self.form.shared, len(self.received)
        node_steps = self._node_steps(origin)
        shared_step = 3 / np.sqrt(self.received.sum())
        coordinates = np.log1p(origin.shared / self.units)
        best = origin

        def cost(x: Floats) -> tuple[float, Floats]:
            nonlocal best
            x_node, x_trend, x_shared = x[:n_nodes], x[n_nodes : 2 * n_nodes], x[2 * n_nodes :]
            moved = coordinates.copy()
            moved[free] += shared_step * x_shared
            shared = self.units * np.expm1(moved.clip(min=0))
            change = node_steps * x_node + np.cumsum(self.trend_steps * x_trend)
            point = self.at(origin.log_fitness + change, Shared(*shared))
            best = _best([best, point])

            by_node = node_steps * point.gradient.log_fitness
            by_trend = self.trend_steps * np.cumsum(point.gradient.log_fitness[::-1])[::-1]
            by_shared = shared_step * point.gradient.shared * (shared + self.units)
            gradient = np.concatenate((by_node, by_trend, by_shared[free]))
            return origin.loglik - point.loglik, -gradient

        unbounded = np.full(2 * n_nodes, np.inf)
        lower = np.append(-unbounded, -coordinates[free] / shared_step)
        upper = np.append(unbounded, (self.upper_bounds - coordinates)[free] / shared_step)
        scipy.optimize.minimize(
            cost,
            np.zeros(len(lower)),
            jac=True,
            method="L-BFGS-B",
            bounds=scipy.optimize.Bounds(lower, upper),
            options={"maxiter": STEPS_PER_RUN, "ftol": 1e-9, "gtol": 1e-4},
        )
        return best


def _best(points: Iterable[Point]) -> Point:
    return max(points, key=lambda point: point.loglik)


def _trend_steps(likelihood: Likelihood) -> Floats:
    """Return, for each node, the size of a step that raises its fitness and all later ones.

    Fitness that drifts slowly with birth hardly changes the likelihood, and node-by-node steps
    would take ages to find it. A step is smaller where more links reach back across the node.
    """
    birth, wins = likelihood.history.birth, likelihood.wins
    n_born = np.searchsorted(birth, birth[wins.owner] + wins.age)
    reach = wins.gained * (n_born - wins.owner)
    begins = np.bincount(wins.owner + 1, reach, len(birth) + 2)
    ends = np.bincount(n_born, reach, len(birth) + 2)
    crossing = np.cumsum(begins - ends)[: len(birth)]
    return 1 / np.sqrt(1 + crossing.clip(min=0))
