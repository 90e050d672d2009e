from functools import partial

import numpy as np

import lecture_utils as lu
from tests.benchmarks.measure import race, scaling, seconds, warm_seconds, whole_process, within

AGINGS = {"exponential": lambda age: np.exp(-age / 100), "power-law": lambda age: age**-1.5}


def numpy_loop(fitness, aging):
    """Reweight every node at each step. The aging factors are looked up, not computed again."""
    rng, n = np.random.default_rng(1), len(fitness)
    factors, degree = aging(np.arange(n, 0.0, -1)), np.ones(n)
    for t in range(2, n):
        sums = np.cumsum(degree[:t] * fitness[:t] * factors[-t:])
        degree[np.searchsorted(sums, rng.random() * sums[-1])] += 1


def fit_seconds(n):
    fitness = np.random.default_rng(2).lognormal(0, 0.4, n)
    net = lu.relevance_model(n, 25, fitness, lambda age: np.exp(-age / 50), offset=20, seed=2)
    return warm_seconds(partial(lu.compare_growth_models, net))


def rows():
    fitness = np.random.default_rng(1).random(10**6)
    for name, aging in AGINGS.items():
        usual, tenfold = (
            warm_seconds(partial(lu.relevance_model, n, 1, fitness[:n], aging, seed=1))
            for n in (10**5, 10**6)
        )
        peer = seconds(partial(numpy_loop, fitness[: 10**5], aging))
        yield race(f"100,000 nodes, {name} aging", usual, "NumPy loop", peer, 200)
        yield scaling("The same with ten times the nodes", usual, tenfold)
    usual = fit_seconds(1000)
    yield within("Six models, 1,000 nodes and 25,000 links", usual, 2)
    yield scaling("The same with ten times the nodes and links", usual, fit_seconds(10_000))
    code = "lu.compare_growth_models(lu.datasets.load('hepth'))"
    yield whole_process("Six models, all of hep-th, whole process", code, gigabytes=2)
