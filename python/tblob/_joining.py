"""concat and stack."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, overload

from tblob import _tblob
from tblob._arguments import position
from tblob._expressions import has_variable, record
from tblob._tblob import Tensor, Variable
from tblob._typing import Axis, Operand, Output

__all__ = ["concat", "concatenate", "stack"]


_MOST_INPUTS = 64


def _record_join(items: Sequence[object], axis: int, function: str, *options: object) -> Any:
    if len(items) <= _MOST_INPUTS:
        names = ", ".join(f"x{i}" for i in range(len(items)))
        return record(f"{function}([{names}], {axis})", items, *options)
    starts = range(0, len(items), _MOST_INPUTS)
    groups = [_record_join(items[i : i + _MOST_INPUTS], axis, function) for i in starts]
    return _record_join(groups, axis, "concat", *options)


def _join(items: tuple[object, ...], axis: Any, adds_axis: bool, *options: Any) -> Any:
    if not items:
        raise ValueError("there must be at least one tensor to join")
    if type(axis) is not int:
        axis = position(_tblob.array(items[0]), axis)
    if has_variable(items):
        return _record_join(items, axis, "stack" if adds_axis else "concat", *options)
    return _tblob.join(items, axis, adds_axis, *options)


@overload
def concat(  # type: ignore[overload-overlap]  # any Variable among them gives one
    tensors: Iterable[Operand],
    axis: Axis | None = 0,
    *,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Tensor: ...
@overload
def concat(tensors: Iterable[Operand | Variable], axis: Axis | None = 0) -> Variable: ...
def concat(
    tensors: Iterable[Operand | Variable],
    axis: Axis | None = 0,
    *,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Any:
    """The tensors one after another along an axis, or flattened if that is None."""
    if axis is None:
        items = (item if isinstance(item, Variable) else _tblob.array(item) for item in tensors)
        tensors, axis = [item.reshape(-1) for item in items], 0
    return _join(tuple(tensors), axis, False, out, saturate, threads)


@overload
def stack(  # type: ignore[overload-overlap]
    tensors: Iterable[Operand],
    axis: Axis = 0,
    *,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Tensor: ...
@overload
def stack(tensors: Iterable[Operand | Variable], axis: Axis = 0) -> Variable: ...
def stack(
    tensors: Iterable[Operand | Variable],
    axis: Axis = 0,
    *,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Any:
    """Tensors of one shape, as the entries along a new axis at this position."""
    return _join(tuple(tensors), axis, True, out, saturate, threads)


concatenate = concat
