import json
import re

import pytest

from lecture_utils.classroom import simulators
from lecture_utils.classroom.simulators import Slider, simulator


def draw(ax, slope, name):
    ax.set(ylim=(0, 9), title=name).append(ax.plot([0, 1 / slope]))


@pytest.fixture
def show(monkeypatch):
    def show(slopes=(1, 2, 3), static=False):
        shown = []
        monkeypatch.setattr(simulators, "display", shown.append)
        monkeypatch.setenv(simulators.STATIC_SWITCH, "1" * static)
        sliders = {"slope": Slider("<b>", slopes, start=2), "name": Slider("name", ["a", '"<b>'])}
        simulator(draw, alt='"<b>', **sliders)
        return shown[0]

    return show


def test_both_editions_show_the_same_pictures(show):
    frames = json.loads(re.search(r'json">(.*?)</script>', show(static=True).data)[1])
    slope, name, picture = show().children
    assert len(set(frames)) == 6 and frames[2] in picture.value
    slope.index, name.index = 2, 1
    assert frames[5] in picture.value


def test_text_stays_text(show):
    assert "<b>" not in show(static=True).data + show().children[-1].value


def test_a_failure_replaces_the_picture(show):
    slope, _, picture = show(slopes=(0, 2)).children
    with pytest.raises(ZeroDivisionError):
        slope.index = 0
    assert "ZeroDivisionError" in picture.value


def test_bad_sliders_are_refused(show):
    with pytest.raises(ValueError, match="not 2000"):
        show(slopes=range(1000))
    with pytest.raises(ValueError, match="start must"):
        show(slopes=(5, 6))
