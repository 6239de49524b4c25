"""Shapes, axes and devices, in the ways that NumPy's users give them."""

from __future__ import annotations

import functools
import operator
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from tblob import _tblob

if TYPE_CHECKING:
    from tblob._array import Array

MOST_AXES = _tblob.constants["TB_MAX_NDIM"]


@functools.cache
def constant(family: str, word: str) -> int:
    """The number that the C header has for a word, such as TB_PAD_EDGE for "edge"."""
    return _tblob.constants[f"TB_{family}_{word.upper()}"]


def is_one(value: Any) -> bool:
    """An array of rank 0 has __iter__ and cannot be iterated."""
    return not isinstance(value, Iterable) or getattr(value, "ndim", None) == 0


def integers(value: Any) -> tuple[int, ...]:
    """One integer, or several."""
    if type(value) is int:
        return (value,)
    try:
        is_many = type(value) is tuple or not is_one(value)
        return tuple(map(operator.index, value if is_many else (value,)))
    except TypeError:
        raise TypeError(f"expected an integer or a tuple of them, not {value!r:.80}") from None


def position(x: Array, axis: Any) -> int:
    """One axis. A negative position stays so."""
    if isinstance(axis, str):
        return _tblob.find_axis(x, axis)
    if not hasattr(axis, "__index__"):
        raise TypeError(f"an axis is an integer or a name, not {type(axis).__name__}")
    index = operator.index(axis)
    if abs(index) > MOST_AXES:
        raise IndexError(f"axis {index} is out of range for rank {x.ndim}")
    return index


def positions(x: Array, axes: Any) -> tuple[int, ...]:
    """One axis, a list of names such as "HW", or a sequence of positions and names."""
    if isinstance(axes, str):
        return _tblob.find_axes(x, axes)
    if type(axes) is int or is_one(axes):
        return (position(x, axes),)
    return tuple([position(x, axis) for axis in axes])


def resolved(axes: Iterable[int], rank: int) -> list[int]:
    """Counted from the front, and each only once."""
    found: list[int] = []
    for axis in axes:
        if not -rank <= axis < rank:
            raise IndexError(f"axis {axis} is out of range for rank {rank}")
        if axis % rank in found:
            raise IndexError(f"axis {axis} is repeated")
        found.append(axis % rank)
    return found


def one_of(keyword: str, given: str, *choices: str) -> str:
    if given not in choices:
        raise ValueError(f"the {keyword} is {given!r} and not one of {', '.join(choices)}")
    return given


def check_device(device: object, own: str = "cpu") -> None:
    if device is not None and str(device) != own:
        raise ValueError(
            f"tblob cannot put a tensor on {str(device)!r}: it only makes them on the CPU"
        )
