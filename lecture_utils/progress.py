"""The one progress bar of the package."""

import math
import os
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager

PATIENCE = 2.0  # seconds


@contextmanager
def progress(total: int, unit: str) -> Iterator[Callable[[int], None]]:
    """Yield a function that is told how much is done, and draws a bar once the work drags on."""
    # The book sets this variable of tqdm's, which its notebook bar would not heed.
    patience = math.inf if os.environ.get("TQDM_DISABLE") else PATIENCE
    started, bar = time.monotonic(), None

    def report(done: int) -> None:
        nonlocal bar
        if bar is not None:
            bar.update(done - bar.n)
        elif time.monotonic() - started > patience:  # a bar costs more than many a whole job
            from tqdm.auto import tqdm  # in a notebook a widget, which leaves no trace

            bar = cleanup.enter_context(tqdm(total=total, initial=done, unit=unit, leave=False))

    with ExitStack() as cleanup:
        yield report
        if bar is not None:
            report(total)  # a widget that stops short would stay, to show a failure


def in_chunks(total: int, size: int, unit: str) -> Iterator[slice]:
    """Cut a job into slices. Compiled code cannot see Ctrl-C, so it must come up for air."""
    with progress(total, unit) as report:
        for start in range(0, total, size):
            report(start)
            yield slice(start, min(start + size, total))


def each[Item](items: Collection[Item], unit: str) -> Iterator[Item]:
    """Go through the items, and show the progress."""
    with progress(len(items), unit) as report:
        for done, item in enumerate(items):
            report(done)
            yield item
