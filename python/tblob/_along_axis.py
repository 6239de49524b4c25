"""Differences and dot products along an axis."""

from __future__ import annotations

import functools
import operator
from typing import TYPE_CHECKING

from tblob import _tblob
from tblob._arguments import position, resolved
from tblob._dtype_rules import result_type
from tblob._dtypes import DType
from tblob._joining import concat
from tblob._tblob import Variable
from tblob._typing import Axis, Operand, traceable
from tblob._views import moveaxis

if TYPE_CHECKING:
    from tblob._array import Array

__all__ = ["diff", "vecdot"]


@traceable
def diff(
    x: Operand | Variable,
    /,
    n: int = 1,
    axis: Axis = -1,
    *,
    prepend: Operand | Variable | None = None,
    append: Operand | Variable | None = None,
) -> Array:
    """Each entry along an axis less the one before it, `n` times over. `prepend` and `append` are
    joined to `x` first."""
    array = _tblob.array(x)
    (along,) = resolved([position(array, axis)], array.ndim)
    if operator.index(n) < 0:
        raise ValueError(f"diff() cannot be taken {n} times")
    if prepend is not None or append is not None:
        edge = (*array.shape[:along], 1, *array.shape[along + 1 :])
        parts = [_tblob.array(part) for part in (prepend, array, append) if part is not None]
        parts = [
            part if part.ndim else part.broadcast_to(edge).with_names(array.names) for part in parts
        ]
        array = concat(parts, along)
    others = (slice(None),) * along
    for _ in range(min(n, array.shape[along])):
        later, earlier = array[(*others, slice(1, None))], array[(*others, slice(-1))]
        array = later != earlier if array.dtype == "bool" else later - earlier
    return array


@functools.lru_cache(64)
def _dot_product(first: DType, second: DType, axis: Axis) -> _tblob.Expr:
    dtype = result_type(first, second)
    if dtype.kind == "b":
        return _tblob.parse(f"any(a & b, axis={axis!r})", "ab")
    # The product of narrow floats would be rounded, and could overflow, before it is added.
    wide = "float32" if dtype.kind == "f" and dtype.itemsize < 4 else dtype
    return _tblob.parse(f"{dtype}(sum({wide}(conj(a)) * b, axis={axis!r}))", "ab")


@traceable
def vecdot(x1: Operand | Variable, x2: Operand | Variable, /, *, axis: Axis = -1) -> Array:
    """The sum of `conj(x1) * x2` along an axis, which has the same extent in both."""
    a, b = _tblob.array(x1), _tblob.array(x2)
    if axis != -1 or not (a.ndim and b.ndim):
        a, b = moveaxis(a, axis, -1), moveaxis(b, axis, -1)
    if a.shape[-1] != b.shape[-1]:
        raise ValueError(f"vecdot() has vectors of {a.shape[-1]} and of {b.shape[-1]} elements")
    formula = _dot_product(a.dtype, b.dtype, axis if isinstance(axis, str) else -1)
    if isinstance(a, Variable) or isinstance(b, Variable):
        return _tblob.record(formula, (a, b))[0]
    total: Array = _tblob.run(formula, (a, b), 0, None, False, 0)
    return total
