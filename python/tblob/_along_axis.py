"""Differences and dot products along an axis."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING

from tblob import _tblob
from tblob._arguments import position, resolved
from tblob._dtype_rules import result_type
from tblob._elementwise import conj
from tblob._expressions import evaluate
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
    prepend: Operand | None = None,
    append: Operand | None = None,
) -> Array:
    """Each entry along an axis less the one before it, `n` times over. `prepend` and `append` are
    joined to `x` first."""
    array = _tblob.array(x)
    (along,) = resolved([position(array, axis)], array.ndim)
    if operator.index(n) < 0:
        raise ValueError(f"diff() cannot be taken {n} times")
    if prepend is not None or append is not None:
        edge = (*array.shape[:along], 1, *array.shape[along + 1 :])
        parts = [_tblob.tensor(part) for part in (prepend, array, append) if part is not None]
        parts = [
            part if part.ndim else part.broadcast_to(edge).with_names(array.names) for part in parts
        ]
        array = concat(parts, along)
    others = (slice(None),) * along
    for _ in range(min(n, array.shape[along])):
        later, earlier = array[(*others, slice(1, None))], array[(*others, slice(-1))]
        array = later != earlier if array.dtype == "bool" else later - earlier
    return array


@traceable
def vecdot(x1: Operand | Variable, x2: Operand | Variable, /, *, axis: Axis = -1) -> Array:
    """The sum of `conj(x1) * x2` along an axis, which has the same extent in both."""
    a, b = (moveaxis(x, axis, -1) for x in (x1, x2))
    if a.shape[-1] != b.shape[-1]:
        raise ValueError(f"vecdot() has vectors of {a.shape[-1]} and of {b.shape[-1]} elements")
    along = axis if isinstance(axis, str) else -1
    dtype = result_type(a, b)
    # The product of narrow floats would be rounded, and could overflow, before it is added.
    wide = "float32" if dtype.kind == "f" and dtype.itemsize < 4 else dtype
    if isinstance(a, Variable) or isinstance(b, Variable):
        total = (conj(a).astype(wide, copy=False) * b).sum(along)
    else:
        total = evaluate(f"sum({wide}(conj(a)) * b, axis={along!r})", a=a, b=b)
    return total.astype(dtype, copy=False)
