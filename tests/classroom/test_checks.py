import re

import numpy as np
import pytest

from lecture_utils.classroom.checks import Check, WrongAnswer, expect


def doubling(answer):
    expect(answer, np.array([1.0, 2]), equals=[1234, 2468], mistakes={"Halved.": [0.5, 1]})


def unfinished(x):
    raise NotImplementedError


def crashing(x):
    return x[9]


@pytest.mark.parametrize(
    "answer, status, message",
    [
        (lambda x: list(1234 * x), "passed", "correct"),
        (unfinished, "not attempted", "not attempted"),
        (lambda x: x / 2, "failed", "Halved."),
        (lambda x: None, "failed", "returned nothing"),
        (lambda x: 3, "failed", "shape (2,)"),
        (lambda x: x * np.nan, "failed", "nan"),
        (lambda x: ["a", [1]], "failed", "gave ['a', [1]]"),
        (crashing, "failed", "IndexError in the line `return x[9]`"),
        (None, "failed", "TypeError"),
    ],
)
def test_verdicts(answer, status, message):
    verdict = Check("0.1", doubling).judge(answer)
    assert verdict.status == status and message in verdict.message
    assert "1234" not in verdict.message


def test_rejects_insists_on_the_diagnosis():
    Check("0.1", doubling).rejects(lambda x: x / 2, saying="Halved")
    for answer in (lambda x: x, lambda x: 1234 * x):
        with pytest.raises(AssertionError):
            Check("0.1", doubling).rejects(answer, saying="Halved")


@pytest.mark.parametrize(
    "result, wanted, saying",
    [
        (5, 3, "too high"),
        (-3, 3, "sign"),
        (float("nan"), 3, "division by zero"),
        ([2, 1], [1, 2], "not their order"),
        ([1, 5], [1, 2], "off is [1]"),
        ([1, 2, 3], [1, 2], "too many entries"),
    ],
)
def test_an_unforeseen_mistake_still_gets_a_true_remark(result, wanted, saying):
    with pytest.raises(WrongAnswer, match=re.escape(saying)):
        expect(lambda: result, equals=wanted)


def test_the_entry_that_is_named_is_off_by_the_checks_own_tolerance():
    with pytest.raises(WrongAnswer, match=re.escape("first entry that is off is [1]")):
        expect(lambda: [1.005, 3], equals=[1, 2], rtol=0.01)
