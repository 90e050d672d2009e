"""Simulators, plots, questions, exercise checks, and the findings of a report."""

# Environment variables that the book build sets
STATIC_SWITCH = "LECTURE_UTILS_STATIC"  # a web page has no kernel, so sliders are drawn in advance
STRICT_SWITCH = "LECTURE_UTILS_STRICT"  # a claim that fails is an error; the tests set it too
