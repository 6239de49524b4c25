"""concat and stack."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from tblob import _tblob
from tblob._arguments import position
from tblob._tblob import Tensor
from tblob._typing import Axis, Operand, Output

__all__ = ["concat", "stack"]


def _join(items: tuple[object, ...], axis: Any, adds_axis: bool, *options: Any) -> Tensor:
    if not items:
        raise ValueError("there must be at least one tensor to join")
    if type(axis) is not int:
        axis = position(_tblob.tensor(items[0]), axis)
    return _tblob.join(items, axis, adds_axis, *options)


def concat(
    tensors: Iterable[Operand],
    axis: Axis | None = 0,
    *,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Tensor:
    """The tensors one after another along an axis, or flattened if that is None."""
    if axis is None:
        tensors, axis = [_tblob.tensor(tensor).ravel() for tensor in tensors], 0
    return _join(tuple(tensors), axis, False, out, saturate, threads)


def stack(
    tensors: Iterable[Operand],
    axis: Axis = 0,
    *,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Tensor:
    """Tensors of one shape, as the entries along a new axis at this position."""
    return _join(tuple(tensors), axis, True, out, saturate, threads)
