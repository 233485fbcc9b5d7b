"""The one JSON writer. What it writes is ASCII, and never holds `NaN` or `Infinity`."""

import json
import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

SCHEMA = 1


def to_json(value: Any) -> str:
    """A Fraction is a number. An infinity, and anything else that JSON lacks, is its text."""
    try:
        return _encode(value)
    except (ValueError, TypeError):  # rare, so only now is the whole value gone through
        return _encode(_made_legal(value))


def _nearest(other: Any) -> Any:
    if isinstance(other, Fraction):
        return float(other) if abs(other) < 1e308 else round(other)
    if isinstance(other, np.ndarray | np.number | np.bool_):
        return other.tolist()
    return dict(other) if isinstance(other, Mapping) else str(other)


def _made_legal(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.number):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _made_legal(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_made_legal, value))
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


_encode = json.JSONEncoder(allow_nan=False, default=_nearest).encode
