"""Simulators, plots, exercise checks and the ``course`` command."""
