"""Writes a figure's numbers and settings as text that is the same on every machine."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import Colormap
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.transforms import BboxBase, TransformNode

from asrun.display.precision import SIGNIFICANT_DIGITS

_MOST_NUMBERS = 100
_MOST_DIGITS = 13
# Data often lies exactly on a half or a power of ten, where its last bit would decide which way
# it is rounded. So the thresholds lie a little to one side.
_NUDGE = 0.00137


@dataclass(frozen=True)
class Ruler:
    """Bounds on the step to which a number is rounded, whatever its significant digits."""

    finest: float = 0.0
    coarsest: float = np.inf

    @classmethod
    def across(cls, low: float, high: float, scale: Any = None) -> "Ruler":
        """For a view from `low` to `high`: well below a pixel, and well above the noise."""
        span = abs(float(high) - float(low))
        if not 0 < span < np.inf:
            return cls()
        if getattr(scale, "name", "") in ("log", "logit", "functionlog"):
            return cls(0, span * 1e-3)
        linear_part = getattr(scale, "linthresh", getattr(scale, "linear_width", span))
        return cls(min(span, linear_part) * 1e-9, span * 1e-3)


UNIT = Ruler(finest=1e-9)


def floats(values: Any) -> Any:
    """An array in which whatever is masked is NaN."""
    return np.ma.filled(np.ma.asarray(values, dtype=float), np.nan)


def numbers(values: Any, rulers: Sequence[Ruler] = ()) -> str:
    """Rows of numbers, or a hash of many. Give a ruler for each column, one for all, or none."""
    array = np.atleast_1d(floats(values))
    if not array.size:
        return ""
    rulers = rulers or [Ruler(np.abs(array[np.isfinite(array)]).max(initial=0) * 1e-9)]
    digits, powers = _rounded(array, rulers)
    if array.size > _MOST_NUMBERS:
        content = str(array.shape).encode() + digits.tobytes() + powers.tobytes()
        return f"{array.size} numbers, hash {hashlib.sha256(content).hexdigest()[:16]}"
    words = np.reshape(list(map(_spelled, digits.flat, powers.flat)), (len(array), -1))
    return " ".join(map(",".join, words))


def _rounded(array: Any, rulers: Sequence[Ruler]) -> tuple[Any, Any]:
    """Each number as whole digits and a power of ten."""
    finite = np.isfinite(array)
    size = np.where(finite, np.abs(array), 0)
    decade = _decade(size)
    power = np.minimum(decade + 1 - SIGNIFICANT_DIGITS, _decade([r.coarsest for r in rulers]))
    power = np.maximum(power, decade + 1 - _MOST_DIGITS)
    power = np.maximum(power, _decade([r.finest for r in rulers]))
    digits = np.copysign(np.floor(size / 10.0**power + 0.5 + _NUDGE), array) + 0.0
    power = np.where(digits == 0, 0, power).astype("<i2")
    # Processors disagree on the sign bit of a NaN.
    return np.where(finite, digits, np.where(np.isnan(array), np.nan, array)).astype("<f8"), power


def _decade(sizes: Any) -> Any:
    return np.floor(np.log10(np.maximum(sizes, 1e-300)) + _NUDGE * 1e-4)


def _spelled(digits: float, power: int) -> str:
    return f"{digits * 10.0 ** int(power):.{_MOST_DIGITS}g}"


def digest(*values: Any) -> str:
    """A short hash of any settings."""
    return hashlib.sha256(ascii(_plain(values)).encode()).hexdigest()[:10]


def settings(holder: Any, names: str) -> dict[str, Any]:
    """Those of the named getters and attributes that `holder` has."""
    found = {name: getattr(holder, name, None) for name in names.split()}
    return {k: v() if k.startswith("get_") else v for k, v in found.items() if v is not None}


def _plain(value: Any, depth: int = 8) -> Any:
    """Nested lists of strings, free of addresses and pixels."""
    match value:
        case None | str() | bool() | np.bool_():
            return str(value)
        case Real():
            return f"{round(float(value), 9) * (1 + _NUDGE * 1e-6) + 0.0:.{SIGNIFICANT_DIGITS}g}"
        case np.ndarray() if value.dtype.kind in "biuf":
            return numbers(value)
        case Path():
            return _plain([value.vertices, value.codes])
        case Colormap():
            return numbers(value(np.ma.masked_equal(np.arange(-2, value.N + 1), -2)))
        case FontProperties():
            return _plain(settings(value, "get_family get_style get_weight get_size"))
        case BboxBase():  # The box as it was given, before it was turned into pixels.
            return numbers(getattr(value, "_bbox", value).get_points())
        case dict():
            return sorted([str(key), _plain(item, depth - 1)] for key, item in value.items())
        case list() | tuple() | np.ndarray():
            return [_plain(item, depth - 1) for item in value]
    opaque = isinstance(value, Artist | TransformNode) or depth <= 0
    return [type(value).__name__, _plain({} if opaque else getattr(value, "__dict__", {}), depth)]
