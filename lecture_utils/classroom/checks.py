"""Checks that answer a student at once, name the likely mistake, and keep the answer back."""

import copy
import inspect
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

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
        print(verdict_line(self.exercise, verdict))
        return verdict

    def rejects(self, answer: Answer, saying: str) -> None:
        """Show the verdict on a typical wrong answer, and insist that it names the mistake."""
        verdict = self.report(answer)
        if verdict.status != "failed" or saying not in verdict.message:
            raise AssertionError(f"the check should have rejected this, saying {saying!r}")


def verdict_line(exercise: str, verdict: Verdict) -> str:
    """Word a verdict as the student sees it."""
    return f"{MARKS[verdict.status]} Exercise {exercise}: {verdict.message}"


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
    Any other wrong result gets the ``hint``, which must be true of every such result, or else a
    word on how it differs.
    """
    result = call(answer, *arguments)
    if _matches(result, equals, rtol, atol):
        return
    hint = _wrong_form(result, equals) or hint or _how_far(result, equals, rtol, atol)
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


def _wrong_form(result: Any, wanted: Any) -> str:
    """Complain about the form. A list of another length may be well formed, and just wrong."""
    have, want = _shape(result), _shape(wanted)
    if isinstance(wanted, str) or have == want:
        return ""
    if len(have) == len(want) == 1:
        return f"It has too {'many' if have > want else 'few'} entries."
    return f"It should return {'one number' if want == () else f'values of shape {want}'}."


def _how_far(result: Any, wanted: Any, rtol: float, atol: float) -> str:
    """Say something true about a wrong result, without giving the right one away."""
    if isinstance(wanted, str):
        return "That is not the right answer for these inputs."
    try:
        have, want = np.asarray(result, dtype=float), np.asarray(wanted, dtype=float)
    except (TypeError, ValueError):
        return "It should hold only numbers."
    if np.isnan(have).any() or np.isinf(have).any() > np.isinf(want).any():
        return "Look for a division by zero, or a logarithm or root of something negative."
    if have.ndim and np.allclose(np.sort(have.ravel()), np.sort(want.ravel())):
        return "The values are right, but not their order."
    if np.allclose(have, -want):
        return "The sign is wrong."
    if have.ndim:
        place = np.argwhere(~np.isclose(have, want, rtol, atol))[:1].ravel().tolist()
        return f"The first entry that is off is {place}. Work that one out by hand."
    return f"That is too {'high' if have > want else 'low'}. Work this case out by hand."


def _matches(result: Any, wanted: Any, rtol: float, atol: float) -> bool:
    if isinstance(wanted, str):
        return isinstance(result, str) and result.strip().lower() == wanted.lower()
    try:
        numbers = np.asarray(result, dtype=float)
    except (TypeError, ValueError):
        return False
    return numbers.shape == _shape(wanted) and np.allclose(numbers, wanted, rtol, atol, True)


def _brief(value: Any) -> str:
    # Tables are known by their attributes, since pandas cannot be imported in a web page.
    if hasattr(value, "columns"):
        return f"a table of {len(value)} rows"
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        items = [_brief(item) for item in value[:8]] + ["…"] * (len(value) > 8)
        return ("[{}]" if isinstance(value, list) else "({})").format(", ".join(items))
    if isinstance(value, float | np.number):
        return f"{value:.5g}"
    if type(value).__repr__ is object.__repr__:  # that would show only an address
        return str(value)
    return getattr(value, "__name__", None) or repr(value)
