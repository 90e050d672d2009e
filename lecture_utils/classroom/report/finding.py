"""One question about a network, with its answer, its evidence, or the reason why there is none."""

import functools
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import display


@dataclass(frozen=True, eq=False)
class Finding:
    """What one method has to say.

    Attributes
    ----------
    sentences : list of str
        The answer, with its uncertainty. Without one, the reason.
    open_points : list of str
        Any parts of the question that these data cannot answer.
    result : object
        What the method itself returned, for a closer look.
    by_node : DataFrame
        Columns for the table of nodes, indexed by node number.
    draw : function
        Makes a new figure.
    """

    sentences: list[str]
    question: str = ""
    answered: bool = True
    open_points: list[str] = field(default_factory=list)
    result: Any = None
    table: pd.DataFrame | None = None
    by_node: pd.DataFrame | None = None
    draw: Callable[[], object] | None = None
    caption: str = ""

    def __repr__(self) -> str:
        return "\n".join(
            textwrap.fill(each, 84, subsequent_indent="    ") for each in self.sentences
        )

    def show(self) -> None:
        """Print the answer in a notebook, with its table if it has one."""
        print(self)
        if self.table is not None:
            display(self.table)

    def plot(self) -> None:
        """Draw the figure, if there is one."""
        if self.draw is not None:
            self.draw()


class CannotAnswer(Exception):
    """The data are too small, or of the wrong kind. The message says how."""


def need(have: int | np.integer, least: int, what: str) -> None:
    """Give up below a rule of thumb, under which the result would be mostly noise."""
    if have < least:
        raise CannotAnswer(f"Too small: this takes {least:,} {what}, and there are {have:,}.")


@contextmanager
def unless_too_small() -> Iterator[None]:
    """Give up if a method refuses the data, and pass on its reason."""
    try:
        yield
    except ValueError as reason:
        raise CannotAnswer(f"Too small: {reason}.") from None


def answers[**Arguments](
    question: str,
) -> Callable[[Callable[Arguments, Finding]], Callable[Arguments, Finding]]:
    """Give a function's finding its question, and make a finding of ``CannotAnswer`` too."""

    def decorate(find: Callable[Arguments, Finding]) -> Callable[Arguments, Finding]:
        @functools.wraps(find)
        def asked(*arguments: Arguments.args, **options: Arguments.kwargs) -> Finding:
            try:
                return replace(find(*arguments, **options), question=question)
            except CannotAnswer as reason:
                return Finding([str(reason)], question, answered=False)

        return asked

    return decorate
