"""Draw many samples like the data, and fit each, on all cores."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from lecture_utils.analysis.power_law.scan import Sample, scaled_zeta
from lecture_utils.arguments import Floats, Seed, generator, whole_number
from lecture_utils.progress import each

MAX_RESAMPLES = 1_000_000
Sampler = Callable[[int, np.random.Generator], Sample]


def repeat(
    experiment: Callable[[np.random.Generator], tuple[float, ...]],
    resamples: int,
    cost: int,
    seed: Seed,
    workers: int | None,
) -> Floats:
    """Return one row of results for each run of ``experiment``, which handles ``cost`` values.

    Each batch of runs has a generator of its own, so the number of workers changes no result.
    """
    resamples = whole_number("resamples", resamples, least=1, most=MAX_RESAMPLES)
    if workers is None:  # on a small sample, threads would only queue for the interpreter
        workers = (os.process_cpu_count() or 1) if cost >= 5000 else 1
    threads = whole_number("workers", workers, least=1)
    batch = min(25, 1 + 500_000 // cost)  # short enough for Ctrl-C to act at once
    sizes = [min(batch, resamples - done) for done in range(0, resamples, batch)]

    def run_batch(size: int, rng: np.random.Generator) -> list[tuple[float, ...]]:
        return [experiment(rng) for _ in range(size)]

    # Seeded by a draw, not by spawning alone, so that the state of a given generator counts.
    streams = np.random.default_rng(generator(seed).integers(2**63, size=2)).spawn(len(sizes))
    rows: list[tuple[float, ...]] = []
    pool = ThreadPoolExecutor(threads)
    try:
        batches = [pool.submit(run_batch, *job) for job in zip(sizes, streams, strict=True)]
        for future in each(batches, unit="batch"):
            rows += future.result()
    finally:
        pool.shutdown(cancel_futures=True)
    return np.array(rows)


def data_sampler(sample: Sample) -> Sampler:
    """Return a function that draws from ``sample`` with replacement."""
    total = int(sample.counts.sum())
    # A multinomial draw costs as much per distinct value as five plain draws.
    few_values = 5 * len(sample.counts) < total
    owner = np.repeat(np.arange(len(sample.counts)), 0 if few_values else sample.counts)

    def draw(size: int, rng: np.random.Generator) -> Sample:
        if few_values:
            counts = rng.multinomial(size, sample.counts / total)
        else:
            counts = np.bincount(owner[rng.integers(total, size=size)], minlength=len(sample.logs))
        return _without_unseen(Sample(sample.logs, counts))

    return draw


def continuous_sampler(alpha: float, xmin: float) -> Sampler:
    """Return a function that draws from a continuous power law."""

    def draw(size: int, rng: np.random.Generator) -> Sample:
        # ln x is exponential, and the gaps between sorted exponentials are exponential too.
        gaps = rng.standard_exponential(size) / np.arange(size, 0, -1)
        return Sample(np.log(xmin) + np.cumsum(gaps) / (alpha - 1), np.ones(size, np.int64))

    return draw


def discrete_sampler(alpha: float, xmin: float) -> Sampler:
    """Return a function that draws exactly from a power law on the whole numbers."""
    # One multinomial draw counts the smallest values, and a last cell counts all the rare ones.
    n_common = 256
    common = np.log(xmin + np.arange(n_common))
    chances = np.exp(-alpha * (common - common[0])) / (xmin * scaled_zeta(alpha, xmin)[0])
    chances = np.append(chances, max(0, 1 - chances.sum()))
    chances /= chances.sum()

    def draw(size: int, rng: np.random.Generator) -> Sample:
        counts = rng.multinomial(size, chances)
        rare = _draw_by_rejection(alpha, xmin + n_common, counts[-1], rng)
        return join(
            _without_unseen(Sample(common, counts[:-1])),
            Sample(*np.unique(rare, return_counts=True)),
        )

    return draw


def _draw_by_rejection(alpha: float, start: float, size: int, rng: np.random.Generator) -> Floats:
    """Round continuous draws down, and thin out those that this makes too frequent."""

    def excess(x: Floats | float) -> Floats:
        return -x * np.expm1((1 - alpha) * np.log1p(1 / x))

    accepted = np.empty(0)
    while missing := size - len(accepted):
        logs = np.log(start) + rng.standard_exponential(missing) / (alpha - 1)
        # Beyond exp(600), x could overflow, and rounding it down would change nothing.
        x = np.floor(np.exp(np.minimum(logs, 600)))
        logs = np.where(logs < 600, np.log(x), logs)
        accepted = np.append(accepted, logs[rng.random(missing) * excess(x) <= excess(start)])
    return accepted


def join(lower: Sample, upper: Sample) -> Sample:
    """Put together two samples, of which the second lies wholly above the first."""
    return Sample(
        np.concatenate((lower.logs, upper.logs)), np.concatenate((lower.counts, upper.counts))
    )


def _without_unseen(sample: Sample) -> Sample:
    seen = np.flatnonzero(sample.counts > 0)
    return Sample(sample.logs[seen], sample.counts[seen])
