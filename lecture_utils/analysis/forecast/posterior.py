"""The regularised fit: learn a prior from all papers, and then weigh each paper's parameters.

Immediacy and longevity take their values on a grid. For each cell, fitness has a gamma prior and
is integrated out exactly. All papers share the grid, so their likelihoods are one matrix product.
"""

from typing import NamedTuple

import numpy as np
import scipy

from lecture_utils.analysis.forecast.histories import Citations
from lecture_utils.arguments import Floats, Integers
from lecture_utils.progress import in_chunks

N_DRAWS = 128
N_KNOTS = 96  # the most ages at which the likelihood is tabulated
SAMPLE_SIZE = 2000  # the most papers from which the prior is learned
CELL, FITNESS, GAMMA_LUCK, POISSON_LUCK = range(4)  # the dimensions of a draw


class Prior(NamedTuple):
    """Normal distributions of mu and of ln sigma, and a gamma distribution of fitness.

    What must be positive is kept as a logarithm, so that the optimiser can move freely.
    """

    mu_mean: float  # counted from the mean logarithm of the citations' ages
    mu_log_spread: float
    log_sigma_mean: float
    log_sigma_log_spread: float
    fitness_log_shape: float
    fitness_log_mean: float

    @property
    def shape(self) -> float:
        return np.exp(self.fitness_log_shape)

    @property
    def rate(self) -> float:
        return np.exp(self.fitness_log_shape - self.fitness_log_mean)


# The learned prior is drawn towards this guess, which matters only if there are few papers.
GUESS = Prior(
    mu_mean=0.7,
    mu_log_spread=np.log(0.5),
    log_sigma_mean=0.0,
    log_sigma_log_spread=np.log(0.25),
    fitness_log_shape=0.0,
    fitness_log_mean=0.0,
)
GUESS_SPREAD = 0.7


class Likelihood(NamedTuple):
    """A paper's likelihood is fitness^n exp(log_density - fitness * exposure).

    There is a row for each paper, and a column for each cell of the grid.
    """

    n: Integers  # one count for each paper
    log_density: Floats
    exposure: Floats


class Draws(NamedTuple):
    """Equally likely parameters, one row a paper. ``cell`` indexes ``mu`` and ``sigma``."""

    fitness: Floats
    cell: Integers
    mu: Floats
    sigma: Floats


def even_quantiles(dimension: int) -> Floats:
    """Stand in for uniform random numbers, so that a forecast needs no seed.

    Each dimension has the same evenly spaced values, in an order unrelated to the others'. The
    first has them sorted, and the others follow the fractions of the multiples of a root.
    """
    fractions = np.arange(1, N_DRAWS + 1) * np.sqrt([1, 2, 3, 7][dimension]) % 1
    ranks = np.argsort(np.argsort(fractions, stable=True))
    return (ranks + 0.5) / N_DRAWS


class Grid:
    """The parts of the likelihood that depend on mu and sigma alone, at some ages: the knots."""

    def __init__(self, data: Citations, offset: float) -> None:
        self.offset = offset
        log_age = np.log(data.age + data.step / 2)
        self.centre = log_age.mean() if len(log_age) else 0.0
        mu, log_sigma = np.meshgrid(
            np.linspace(-2.5, 4, 40), np.linspace(-1.2, 1.2, 17), indexing="ij"
        )
        self.mu = self.centre + mu.ravel()
        self.sigma = np.exp(log_sigma.ravel())

        # Few distinct ages are used as they are. Between many, we interpolate.
        self.knots = np.unique(np.append(log_age, self.centre).round(9))
        if len(self.knots) > N_KNOTS:
            self.knots = np.linspace(self.knots[0], self.knots[-1], N_KNOTS)
        ages = np.exp(self.knots)
        half_step = max(data.step / 2, 1e-7 * ages[0])
        low, high = self.z_score(ages - half_step), self.z_score(ages + half_step)
        if data.step:
            # Take the mass of each step from the nearer tail, where a float can resolve it.
            flip = np.where(low > 0, -1, 1)
            mass = flip * (scipy.special.ndtr(flip * high) - scipy.special.ndtr(flip * low))
            self.log_mass = np.log(mass.clip(min=1e-300))
        else:
            self.log_mass = -(high**2) / 2 - np.log(self.sigma)
        self.cdf = (scipy.special.ndtr(low) + scipy.special.ndtr(high)) / 2

    def z_score(self, age: Floats) -> Floats:
        """Return (ln age - mu) / sigma, with a row for each age and a column for each cell."""
        return (np.log(age.clip(min=1e-300))[:, None] - self.mu) / self.sigma

    def likelihood(self, data: Citations) -> Likelihood:
        """Share each citation between the two nearest knots, and add up the knots' terms."""
        n_knots = len(self.knots)
        place = np.interp(np.log(data.age + data.step / 2), self.knots, np.arange(n_knots))
        below, above = np.floor(place).astype(int), np.ceil(place).astype(int)
        weights = np.zeros((len(data.counts), n_knots))
        np.add.at(weights, (data.paper, below), 1 + below - place)
        np.add.at(weights, (data.paper, above), place - below)

        ends, which = np.unique(data.end, return_inverse=True)
        cdf_at_end = scipy.special.ndtr(self.z_score(ends))[which]
        exposure = (self.offset + data.counts[:, None]) * cdf_at_end - weights @ self.cdf
        return Likelihood(data.counts, weights @ self.log_mass, exposure.clip(min=0))


class Posterior:
    """Bayes' rule for some papers. In each cell, fitness has a gamma distribution again."""

    def __init__(self, grid: Grid, prior: Prior, likelihood: Likelihood) -> None:
        self.prior = prior
        log_prior, self.prior_gradient = cell_prior(grid, prior)
        self.shape = prior.shape + likelihood.n
        self.rate = prior.rate + likelihood.exposure
        self.log_rate = np.log(self.rate)

        # Integrating over fitness leaves rate^-shape, times a constant that all cells share.
        log_joint = likelihood.log_density + log_prior
        log_joint -= self.shape[:, None] * self.log_rate
        constant = scipy.special.gammaln(self.shape) - scipy.special.gammaln(prior.shape)
        constant += prior.shape * np.log(prior.rate)

        peak = log_joint.max(axis=1)
        log_joint -= peak[:, None]
        self.probability = np.exp(log_joint.clip(min=-60))  # exp is slow where it underflows
        total = self.probability.sum(axis=1)
        self.probability /= total[:, None]
        self.log_evidence = constant + peak + np.log(total)

    def gradient(self) -> Floats:
        """Return the gradient of each paper's log evidence by the fields of the prior."""
        prior = self.prior
        mean_fitness = self.shape * np.vecdot(self.probability, 1 / self.rate)
        mean_log_rate = np.vecdot(self.probability, self.log_rate)
        mean_log_fitness = scipy.special.digamma(self.shape) - mean_log_rate
        prior_mean_log_fitness = scipy.special.digamma(prior.shape) - np.log(prior.rate)
        by_log_mean = prior.rate * mean_fitness - prior.shape
        by_log_shape = prior.shape * (mean_log_fitness - prior_mean_log_fitness) - by_log_mean
        return np.column_stack((self.probability @ self.prior_gradient, by_log_shape, by_log_mean))


def cell_prior(grid: Grid, prior: Prior) -> tuple[Floats, Floats]:
    """Return each cell's log prior, and its gradient by the first four fields of the prior."""
    mu_spread = np.exp(prior.mu_log_spread)
    log_sigma_spread = np.exp(prior.log_sigma_log_spread)
    x = (grid.mu - grid.centre - prior.mu_mean) / mu_spread
    y = (np.log(grid.sigma) - prior.log_sigma_mean) / log_sigma_spread
    log_prior = -(x**2 + y**2) / 2
    log_prior -= np.logaddexp.reduce(log_prior)
    gradient = np.column_stack((x / mu_spread, x**2, y / log_sigma_spread, y**2))
    return log_prior, gradient - np.exp(log_prior) @ gradient


def learn_prior(grid: Grid, sample: Citations) -> Prior:
    """Find the prior under which the sample is most likely. This is called empirical Bayes."""
    distinct, which = sample.distinct()
    copies = np.bincount(which)
    likelihood = grid.likelihood(distinct)
    guess = np.array(GUESS)

    def cost(fields: Floats) -> tuple[float, Floats]:
        posterior = Posterior(grid, Prior(*fields), likelihood)
        deviation = (fields - guess) / GUESS_SPREAD
        value = deviation @ deviation / 2 - copies @ posterior.log_evidence
        gradient = deviation / GUESS_SPREAD - copies @ posterior.gradient()
        return value / len(which), gradient / len(which)

    bounds = scipy.optimize.Bounds(guess - 9, guess + 9)
    options = {"ftol": 0, "gtol": 2e-4}
    return Prior(*scipy.optimize.minimize(cost, guess, jac=True, bounds=bounds, options=options).x)


def even_sample(data: Citations, papers: Integers) -> Citations:
    """Sort the papers by their histories, and pick at even steps, so that no seed is needed."""
    total_age = np.bincount(data.paper, data.age, len(data.counts)).round(7)
    order = np.lexsort((total_age[papers], data.end[papers], data.counts[papers]))
    size = min(len(papers), SAMPLE_SIZE)
    places = ((np.arange(size) + 0.5) * len(papers) / size).astype(int)
    return data.select(papers[order[places]])


def posterior_draws(data: Citations, offset: float, examples: Integers | None = None) -> Draws:
    """Return ``N_DRAWS`` sets of parameters for each paper. The prior comes from ``examples``."""
    if examples is None:
        examples = np.arange(len(data.counts))
    grid = Grid(data, offset)
    prior = learn_prior(grid, even_sample(data, examples))

    distinct, which = data.distinct()
    counts, which_count = np.unique(distinct.counts, return_inverse=True)
    gammas = scipy.special.gammaincinv(prior.shape + counts[:, None], even_quantiles(FITNESS))
    quantiles = even_quantiles(CELL)
    cell = np.empty((len(distinct.counts), N_DRAWS), np.int16)  # small types, to save memory
    fitness = np.empty(cell.shape, np.float32)
    for papers in in_chunks(len(cell), size=200, unit="paper"):
        likelihood = grid.likelihood(distinct.select(np.arange(papers.start, papers.stop)))
        posterior = Posterior(grid, prior, likelihood)
        cell[papers] = [cdf.searchsorted(quantiles) for cdf in posterior.probability.cumsum(axis=1)]
        rate = np.take_along_axis(posterior.rate, cell[papers], axis=1)
        fitness[papers] = gammas[which_count[papers]] / rate
    return Draws(fitness[which], cell[which], grid.mu, grid.sigma)  # type: ignore[arg-type]
