"""Checks of arguments, so that every function words its complaints alike."""

import math
from collections.abc import Collection
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Seed = int | np.random.Generator | None
Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Numbers = NDArray[Any]


def real_number(name: str, value: float, above: float = -math.inf) -> float:
    """Return ``value`` if it is a finite number greater than ``above``."""
    if not (isinstance(value, Real) and above < value < math.inf):
        bound = f" above {above:g}" if above > -math.inf else ""
        raise ValueError(f"{name} must be a finite number{bound}, not {value!r}")
    return float(value)


def between(name: str, value: float, low: float, high: float) -> float:
    """Return ``value`` if it lies from ``low`` to ``high``, both included."""
    if not (isinstance(value, Real) and low <= value <= high):
        raise ValueError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}")
    return float(value)


def whole_number(name: str, value: float, least: int, most: float = math.inf) -> int:
    """Return ``value`` as an int if it is whole (``1e6`` is), and from ``least`` to ``most``."""
    if not (isinstance(value, Real) and least <= value < most + 1 and value == int(value)):
        limit = f" and at most {most:,}" if most < math.inf else ""
        raise ValueError(f"{name} must be a whole number, at least {least}{limit}, not {value!r}")
    return int(value)


def one_of(name: str, value: str, options: Collection[str]) -> str:
    """Return ``value`` if it is one of the ``options``."""
    if not (isinstance(value, str) and value in options):
        raise ValueError(f"{name} must be one of {list(options)}, not {value!r:.80}")
    return value


def flag(name: str, value: bool) -> bool:
    """Return ``value`` if it is true or false. The text "no" would count as true."""
    if not (isinstance(value, int | np.bool_ | np.integer) and value in (0, 1)):
        raise ValueError(f"{name} must be True or False, not {value!r:.80}")
    return bool(value)


def require_size(amount: float, what: str, limit: int) -> None:
    """Refuse a job that would be too large, before it takes any memory."""
    if amount > limit:
        shown = f"{amount:,}" if isinstance(amount, int) else f"{amount:,.12g}"
        raise ValueError(f"that makes {shown} {what}; the limit is {limit:,}")


def as_array(name: str, values: ArrayLike) -> Numbers:
    """Return ``values`` as an array, which lists of unequal lengths cannot be."""
    try:
        return np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} has rows of unequal lengths: {values!r:.80}") from None


def number_array(name: str, values: ArrayLike) -> Numbers:
    """Return ``values`` as a one-dimensional array of finite int64 or float64."""
    array = as_array(name, values)
    if array.dtype.kind not in "iuf":
        raise ValueError(f"{name} must hold numbers, not {array.ravel()[:3].tolist()!r:.80}")
    if array.ndim != 1:
        raise ValueError(f"{name} must be one-dimensional, not of shape {array.shape}")
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked values; pass {name}.compressed() to leave them out")
    if np.can_cast(array.dtype, np.int64):
        return array.astype(np.int64, copy=False)
    finite = np.isfinite(array)
    if not finite.all():
        place = finite.argmin()
        found = "NaN" if np.isnan(array[place]) else "infinite"
        raise ValueError(f"{name} must hold finite numbers, but {name}[{place}] is {found}")
    return array.astype(np.float64, copy=False)


def floats(name: str, values: ArrayLike) -> Floats:
    """Return one finite number, or an array of them in any shape, as floats."""
    shape = as_array(name, values).shape
    return number_array(name, np.ravel(values)).astype(float).reshape(shape)


def generator(seed: Seed) -> np.random.Generator:
    """Return the random generator that ``seed`` stands for."""
    if seed is None or isinstance(seed, np.random.Generator):
        return np.random.default_rng(seed)
    return np.random.default_rng(whole_number("seed", seed, least=0))
