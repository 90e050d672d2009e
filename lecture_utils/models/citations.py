"""The citation model of chapter 8: the relevance model with log-normal aging."""

import numpy as np
import scipy
from numpy.typing import ArrayLike

from lecture_utils.arguments import (
    Floats,
    Seed,
    as_array,
    generator,
    number_array,
    real_number,
    require_size,
)

MAX_CITATIONS = 50_000_000


def simulate_citations(
    fitness: ArrayLike,
    immediacy: ArrayLike,
    longevity: ArrayLike,
    offset: float = 30.0,
    seed: Seed = None,
) -> list[Floats]:
    """Return, for each paper, the sorted ages of all the citations that it will ever get.

    ``fitness``, ``immediacy`` and ``longevity`` are lambda, mu and sigma: one number each, or one
    per paper. With Phi the normal distribution function, the mean count at age t is::

        offset * (exp(lambda * Phi((ln t - mu) / sigma)) - 1)

    The draws are exact. The model is that of Wang, Song and Barabási (2013). See chapter 8.

    Returns
    -------
    list of arrays
        One array of ages for each paper.

    Raises
    ------
    ValueError
        If a parameter is out of range, or more than 50 million citations are expected.

    Examples
    --------
    >>> lives = simulate_citations(np.ones(5000), immediacy=1.6, longevity=1, seed=1)
    >>> round(np.mean([len(ages) for ages in lives]) / (30 * (np.e - 1)), 1).item()
    1.0
    """
    lam, mu, sigma = np.broadcast_arrays(
        _by_paper("fitness", fitness),
        _by_paper("immediacy", immediacy),
        _by_paper("longevity", longevity),
    )
    offset, rng = real_number("offset", offset, above=0), generator(seed)
    if np.any((lam < 0) | (np.abs(mu) > 100) | (sigma <= 0) | (sigma > 10)):
        raise ValueError(
            "fitness must be zero or more, immediacy within ±100, and longevity from 0 to 10"
        )
    growth = np.expm1(lam.clip(max=100))
    require_size(offset * growth.sum(), "citations", MAX_CITATIONS)
    # Given their number, the citations fall independently, in proportion to the mean curve.
    count = rng.negative_binomial(offset, 1 / (1 + growth))
    paper = np.repeat(np.arange(len(count)), count)
    share = np.log1p(rng.random(len(paper)) * growth[paper]) / lam[paper]
    age = np.exp(mu[paper] + sigma[paper] * scipy.special.ndtri(share))
    return [np.sort(ages) for ages in np.split(age, np.cumsum(count))[:-1]]


def _by_paper(name: str, values: ArrayLike) -> Floats:
    return number_array(name, np.atleast_1d(as_array(name, values)))
