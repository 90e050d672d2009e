"""Sliders that redraw a figure: live in JupyterLab, and drawn in advance for the web book."""

import base64
import inspect
import io
import math
import os
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from IPython.display import HTML, display
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from lecture_utils.classroom import STATIC_SWITCH
from lecture_utils.classroom.plots import ONE_PANEL, TWO_PANELS
from lecture_utils.classroom.sliders import Frame, Slider, live_view, static_view

MAX_FRAMES = 120  # each takes a tenth of a second to draw
DOTS_PER_INCH = 150
REOPENED = "<small>No sliders? They last only while Python runs. Choose Run, Run All Cells.</small>"


def simulator(draw: Callable[..., object], alt: str, panels: int = 1, **sliders: Slider) -> None:
    """Show a figure with sliders, in JupyterLab and in the book alike.

    Parameters
    ----------
    draw : function
        Called as ``draw(ax, name=value, ...)``, with one value for each slider. It must give the
        same picture for the same values, so seed it. If it has a parameter ``run=0`` that it adds
        to its seed, JupyterLab offers a new random run.
    alt : str
        What the figure shows, for a reader who cannot see it.
    panels : {1, 2}
        With two panels, the call is ``draw(left, right, name=value, ...)``.
    sliders : Slider
        The parameters, by keyword. The book holds a picture for each combination of their values,
        so there can be at most 120 combinations.
    """
    if panels not in (1, 2):
        raise ValueError(f"panels must be 1 or 2, not {panels!r}")
    n_frames = math.prod(len(slider.values) for slider in sliders.values())
    if not 1 < n_frames <= MAX_FRAMES:
        raise ValueError(f"the sliders must give 2 to {MAX_FRAMES} pictures, not {n_frames}")
    frame = _frame_maker(draw, panels)
    if os.environ.get(STATIC_SWITCH):
        display(HTML(static_view(frame, sliders, alt)))
    else:
        is_random = "run" in inspect.signature(draw).parameters and "run" not in sliders
        display(live_view(frame, sliders, alt, is_random))
        display(HTML(REOPENED))


def _frame_maker(draw: Callable[..., object], panels: int) -> Frame:
    size = ONE_PANEL if panels == 1 else TWO_PANELS
    boxes: list[Any] = []

    @lru_cache(maxsize=MAX_FRAMES)
    def frame(**values: Any) -> str:
        # The first picture fixes the layout. The others are then quicker, and do not jump about.
        figure = Figure(size, dpi=DOTS_PER_INCH)
        figure.set_layout_engine("none" if boxes else "constrained")
        axes = [figure.add_axes(box) for box in boxes]
        axes = axes or list(figure.subplots(1, panels, squeeze=False)[0])
        draw(*axes, **values)
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
        boxes[:] = [ax.get_position(original=True).bounds for ax in axes]
        picture = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        encoded = io.BytesIO()
        picture.save(encoded, "webp", lossless=True, method=1, quality=20)  # quick, and sharp
        return "data:image/webp;base64," + base64.b64encode(encoded.getvalue()).decode()

    return frame
