"""The model with all three ingredients, and its likelihood with fitness integrated out.

A node of in-degree k has the weight ``(1 + k / C)^nu * D(age) * f``, where ln D is a spline.
Links that came with a node's birth say something about f too, and enter through ``head_start``.
"""

from typing import NamedTuple

import numpy as np
import scipy

from lecture_utils.analysis.ingredients.choices import Factors, choice_loglik
from lecture_utils.analysis.ingredients.exposure import Exposure
from lecture_utils.analysis.ingredients.frailty import SPREAD, Frailty, integrate_out, pooled_spread
from lecture_utils.arguments import Floats

# The first parameters. The coefficients of ln D follow, and then the components of fitness.
EXPONENT, LOG_OFFSET, HEAD_START = range(3)


class Point(NamedTuple):
    """Parameters, with their log-likelihood.

    Each node's fitness depends on its exposure, and exposures on everybody's fitness. So a point
    holds a ``guess`` of the exposures. Any guess gives a lower bound on the likelihood, and the
    bound is exact when the guess equals the ``exposure`` that it leads to.
    """

    parameters: Floats
    guess: Floats
    loglik: float
    gradient: Floats
    by_log_guess: Floats
    exposure: Floats
    frailty: Frailty
    expected_by_age: Floats


class Model:
    """The likelihood of one history. Unless aging is ``smooth``, each bin of age has its own D."""

    def __init__(self, data: Exposure, smooth: bool = True) -> None:
        self.data = data
        self.degrees = np.arange(data.segments.degree.max() + 1.0)
        self.basis = _aging_basis(data, smooth)
        self.n_shared = HEAD_START + 1 + self.basis.shape[1]
        self.aging_places = np.arange(HEAD_START + 1, self.n_shared)
        self.spread_place = self.n_shared + SPREAD  # of the first component
        self.won = Factors(
            np.bincount(data.links.degree, minlength=len(self.degrees)).astype(float),
            np.bincount(data.links.age_bin, minlength=len(self.basis)).astype(float),
            data.won.astype(float),
        )
        # Very wide normal priors keep a parameter finite where the data say nothing about it.
        n_parameters = self.n_shared + 6  # with two components
        self.prior_mean = np.zeros(n_parameters)
        self.prior_mean[LOG_OFFSET] = 1
        self.prior_deviation = np.full(n_parameters, 3.0)
        self.prior_deviation[LOG_OFFSET] = 2
        self.prior_deviation[self.aging_places] = 100

    def neutral(self) -> Floats:
        """Return parameters under which all nodes have the same weight."""
        return self.prior_mean[: self.spread_place + 1].copy()

    def components(self, parameters: Floats) -> Floats:
        """Return the parameters of fitness, with a row for each gamma distribution."""
        return parameters[self.n_shared :].reshape(-1, 3)

    def log_aging(self, parameters: Floats) -> Floats:
        """Return ln D for each bin of age."""
        return self.basis @ parameters[self.aging_places]

    def on_entry(self, parameters: Floats) -> Frailty:
        """Return what is known of each node's fitness before its first explained link."""
        return integrate_out(self.components(parameters), self.data.early, self.data.early_exposure)

    def fitness_spread(self, parameters: Floats) -> float:
        """Return the standard deviation of fitness among the network's nodes, over its mean.

        The likelihood takes the early links as given. So the components describe all nodes that
        might have been, and if it takes links to get into the data, most of those are unfit and
        unseen. Ours are the ones that entered. Without early links there is no difference.
        """
        return pooled_spread(self.on_entry(parameters))

    def frailty(self, parameters: Floats, exposure: Floats) -> Frailty:
        """Integrate fitness out, given what each node's early links have shown of it."""
        components, data = self.components(parameters), self.data
        after = integrate_out(components, data.early + data.won, data.early_exposure + exposure)
        if not data.early.any():
            return after
        before = self.on_entry(parameters)
        return after._replace(
            log_evidence=after.log_evidence - before.log_evidence,
            evidence_slopes=after.evidence_slopes - before.evidence_slopes,
        )

    def at(self, parameters: Floats, guess: Floats, frailty: Frailty | None = None) -> Point:
        """Score the parameters. A known ``frailty`` spares computing it again."""
        data, won = self.data, self.won
        if frailty is None:
            frailty = self.frailty(parameters, guess)
        exponent = parameters[EXPONENT]
        offset = np.exp(parameters[LOG_OFFSET])
        log_degree = np.log1p(self.degrees / offset)
        log_aging = self.log_aging(parameters)
        log_head_start = parameters[HEAD_START] * data.head_start
        own = frailty.mean * np.exp(log_head_start)
        weights = Factors(np.exp(exponent * log_degree), np.exp(log_aging), own)
        expected = Factors(*map(np.zeros_like, weights))
        loglik = choice_loglik(data.segments, data.links, data.first_link, weights, expected)
        loglik += exponent * won.degree @ log_degree + won.age_bin @ log_aging
        loglik += won.node @ log_head_start + frailty.log_evidence.sum() + frailty.mean @ guess

        exposure = expected.node / frailty.mean
        by_degree = won.degree - expected.degree
        gradient = np.empty(len(parameters))
        gradient[EXPONENT] = by_degree @ log_degree
        gradient[LOG_OFFSET] = -exponent * by_degree @ (self.degrees / (self.degrees + offset))
        gradient[HEAD_START] = (won.node - expected.node) @ data.head_start
        gradient[self.aging_places] = (won.age_bin - expected.age_bin) @ self.basis
        gradient[self.n_shared :] = (
            np.ones(len(guess)) @ frailty.evidence_slopes + (guess - exposure) @ frailty.mean_slopes
        )
        deviation = self.prior_deviation[: len(parameters)]
        z = (parameters - self.prior_mean[: len(parameters)]) / deviation
        loglik -= z @ z / 2
        gradient -= z / deviation
        by_log_guess = (exposure - guess) * guess * frailty.variance
        return Point(
            parameters, guess, loglik, gradient, by_log_guess, exposure, frailty, expected.age_bin
        )


def _aging_basis(data: Exposure, smooth: bool) -> Floats:
    """Return the shapes that ln D is made of, by bin: a spline in ln(age), finer for more links."""
    log_age, n_bins = np.log(data.bin_ages), len(data.bin_ages)
    in_use = np.bincount(data.segments.age_bin, minlength=n_bins) > 0
    if in_use.sum() < 2:
        return np.zeros((n_bins, 0))
    n_knots = int(np.clip(len(data.link_ages) ** 0.25 - 2, 1, 12))
    # The knots stand at quantiles of the links' ages, and closer together among the old.
    levels = np.sin(np.linspace(0, np.pi / 2, n_knots + 2)[1:-1]) ** 1.5
    inner = np.log(np.quantile(data.link_ages, [*levels, 1]))
    first, last = log_age[in_use][[0, -1]]
    inner = np.unique(inner[(inner > first + 0.01) & (inner < last - 0.2)])
    knots = np.concatenate(([first] * 3, inner, [last] * 3))
    spline = scipy.interpolate.BSpline.design_matrix(log_age.clip(first, last), knots, 2).toarray()
    shapes = spline if smooth else np.eye(n_bins)
    # A factor common to all ages changes nothing, and nor does a shape that no bin can see.
    shapes = (shapes - shapes[in_use].mean(axis=0)) * in_use[:, None]
    basis, sizes, _ = np.linalg.svd(shapes, full_matrices=False)
    return basis[:, sizes > 0.03]
