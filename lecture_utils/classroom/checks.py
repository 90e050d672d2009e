"""Checks that answer a student at once, name the likely mistake, and keep the answer back."""

import copy
import inspect
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

Answer = Callable[..., Any]
Status = Literal["passed", "failed", "not attempted"]
MARKS = {"passed": "✓", "failed": "✗", "not attempted": "○"}


class WrongAnswer(Exception):
    """An answer is wrong; the message says how."""


@dataclass(frozen=True)
class Verdict:
    """What a check made of an answer."""

    status: Status
    message: str


verdicts: dict[str, Verdict] = {}  # the latest for each exercise of the running notebook


@dataclass(frozen=True)
class Check:
    """The test of one exercise."""

    exercise: str
    test: Callable[[Answer], None]

    def judge(self, answer: Answer) -> Verdict:
        """Try ``answer``. Whatever it raises becomes a verdict, so that the notebook runs on."""
        try:
            self.test(answer)
        except NotImplementedError:
            return Verdict("not attempted", "not attempted yet.")
        except WrongAnswer as wrong:
            return Verdict("failed", f"not yet. {wrong}")
        except Exception as error:
            filename = getattr(getattr(answer, "__code__", None), "co_filename", None)
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.line for frame in frames if frame.filename == filename and frame.line]
            place = f" in the line `{lines[-1]}`" if lines else ""
            return Verdict("failed", f"not yet. {type(error).__name__}{place}: {error}")
        return Verdict("passed", "correct.")

    def report(self, answer: Answer) -> Verdict:
        """Judge ``answer``, and print the verdict."""
        verdict = self.judge(answer)
        print(f"{MARKS[verdict.status]} Exercise {self.exercise}: {verdict.message}")
        return verdict

    def rejects(self, answer: Answer, saying: str) -> None:
        """Show the verdict on a typical wrong answer, and insist that it names the mistake."""
        verdict = self.report(answer)
        if verdict.status != "failed" or saying not in verdict.message:
            raise AssertionError(f"the check should have rejected this, saying {saying!r}")


def check(exercise: str, answer: Answer) -> Callable[[Callable[[Answer], None]], Check]:
    """Decorate the test of an exercise, and run it on ``answer`` straight away.

    Examples
    --------
    >>> def square(x):
    ...     return 2 * x
    >>> @check("0.1", square)
    ... def check_square(answer):
    ...     expect(answer, 3, equals=9, mistakes={"That is twice x.": 6})
    ✗ Exercise 0.1: not yet. square(x=3) gave 6. That is twice x.
    """

    def run(test: Callable[[Answer], None]) -> Check:
        exercise_check = Check(exercise, test)
        verdicts[exercise] = exercise_check.report(answer)
        return exercise_check

    return run


def require(condition: object, otherwise: str) -> None:
    """Reject the answer, with the message ``otherwise``, unless ``condition`` holds."""
    if not condition:
        raise WrongAnswer(otherwise)


def call(answer: Answer, *arguments: Any) -> Any:
    """Call an answer on copies of the arguments, so that it cannot spoil the check's inputs."""
    result = answer(*copy.deepcopy(arguments))
    require(result is not None, "Your function returned nothing. Does it end with `return`?")
    return result


def expect(
    answer: Answer,
    *arguments: Any,
    equals: Any,
    rtol: float = 1e-4,
    atol: float = 1e-12,
    mistakes: Mapping[str, Any] | None = None,
    hint: str = "",
) -> None:
    """Require that ``answer(*arguments)`` is close to ``equals``, which is never shown.

    ``mistakes`` maps the message for a typical mistake to the result that the mistake gives.
    Any other wrong result gets the ``hint``.
    """
    result = call(answer, *arguments)
    if _matches(result, equals, rtol, atol):
        return
    if not isinstance(equals, str) and _shape(result) != _shape(equals):
        shape = _shape(equals)
        hint = f"It should return {'one number' if shape == () else f'values of shape {shape}'}."
    named = (
        text for text, value in (mistakes or {}).items() if _matches(result, value, rtol, atol)
    )
    given = zip(inspect.signature(answer).parameters, arguments, strict=False)
    shown = ", ".join(f"{name}={_brief(value)}" for name, value in given)
    name = getattr(answer, "__name__", "Your function")
    raise WrongAnswer(f"{name}({shown}) gave {_brief(result)}. {next(named, hint)}".strip())


def summary() -> None:
    """Print which exercises of this notebook are solved, and which remain."""
    for status, mark in MARKS.items():
        exercises = [name for name, verdict in verdicts.items() if verdict.status == status]
        if exercises:
            print(f"{mark} {status}: {', '.join(exercises)}")


def _shape(value: Any) -> tuple[int, ...]:
    return np.asarray(value, dtype=object).shape


def _matches(result: Any, wanted: Any, rtol: float, atol: float) -> bool:
    if isinstance(wanted, str):
        return isinstance(result, str) and result.strip().lower() == wanted.lower()
    try:
        numbers = np.asarray(result, dtype=float)
    except (TypeError, ValueError):
        return False
    return numbers.shape == _shape(wanted) and np.allclose(numbers, wanted, rtol, atol, True)


def _brief(value: Any) -> str:
    if isinstance(value, pd.DataFrame):
        return f"a table of {len(value)} rows"
    if isinstance(value, np.ndarray | pd.Series):
        value = value.tolist()
    if isinstance(value, list | tuple):
        items = [_brief(item) for item in value[:8]] + ["…"] * (len(value) > 8)
        return ("[{}]" if isinstance(value, list) else "({})").format(", ".join(items))
    if isinstance(value, float | np.number):
        return f"{value:.5g}"
    if type(value).__repr__ is object.__repr__:  # that would show only an address
        return str(value)
    return getattr(value, "__name__", None) or repr(value)
