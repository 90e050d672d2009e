import pytest

from lecture_utils.classroom import STRICT_SWITCH
from lecture_utils.classroom.claims import claims


def test_a_failed_claim_stops_the_tests_but_not_a_student(monkeypatch, capsys):
    with pytest.raises(AssertionError), claims():
        raise AssertionError
    monkeypatch.delenv(STRICT_SWITCH)
    with claims():
        raise AssertionError
    assert "results differ" in capsys.readouterr().out
