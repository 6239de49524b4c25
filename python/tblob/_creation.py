"""New tensors of a shape."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING

from tblob import _tblob
from tblob._arguments import check_device, integers
from tblob._dtypes import dtype_or
from tblob._elementwise import where
from tblob._tblob import Tensor, Variable
from tblob._typing import Operand, Shape, traceable

if TYPE_CHECKING:
    from tblob._array import Array

__all__ = ["empty", "eye", "full", "ones", "tril", "triu", "zeros"]
__all__ += ["empty_like", "full_like", "ones_like", "zeros_like"]


def empty(shape: Shape, dtype: object = None, order: str = "C", *, device: object = None) -> Tensor:
    """A new tensor whose elements are not set, of float64 by default. Its order is "C" or "F"."""
    check_device(device)
    return _tblob.empty(integers(shape), dtype_or(dtype, "float64"), order)


def zeros(shape: Shape, dtype: object = None, order: str = "C", *, device: object = None) -> Tensor:
    """A new tensor filled with zeros, of float64 by default."""
    check_device(device)
    return _tblob.zeros(integers(shape), dtype_or(dtype, "float64"), order)


def ones(shape: Shape, dtype: object = None, order: str = "C", *, device: object = None) -> Tensor:
    """A new tensor filled with ones, of float64 by default."""
    return full(shape, 1, dtype_or(dtype, "float64"), order, device=device)


def full(
    shape: Shape,
    fill_value: Operand,
    dtype: object = None,
    order: str = "C",
    *,
    device: object = None,
) -> Tensor:
    """A new tensor filled with `fill_value`, whose dtype it has by default."""
    if dtype is None:
        fill_value = _tblob.tensor(fill_value)
        dtype = fill_value.dtype
    return _filled(empty(shape, dtype, order, device=device), fill_value)


def _filled(tensor: Tensor, value: Operand) -> Tensor:
    _tblob.copy(tensor, _tblob.value_for(value, tensor.dtype, False), False, 0)
    return tensor


def empty_like(
    x: Operand | Variable, /, dtype: object = None, order: str = "K", *, device: object = None
) -> Tensor:
    """A new tensor whose elements are not set, with the shape and axis names of `x`, and by default
    its dtype and memory order."""
    check_device(device)
    model = _tblob.array(x)
    if isinstance(model, Tensor):
        return _tblob.empty_like(model, dtype_or(dtype, model.dtype), order)
    tensor = empty(model.shape, dtype_or(dtype, model.dtype), "C" if order in ("K", "A") else order)
    return tensor.with_names(model.names)


def zeros_like(
    x: Operand | Variable, /, dtype: object = None, order: str = "K", *, device: object = None
) -> Tensor:
    """As `empty_like`, filled with zeros."""
    return full_like(x, 0, dtype, order, device=device)


def ones_like(
    x: Operand | Variable, /, dtype: object = None, order: str = "K", *, device: object = None
) -> Tensor:
    """As `empty_like`, filled with ones."""
    return full_like(x, 1, dtype, order, device=device)


def full_like(
    x: Operand | Variable,
    /,
    fill_value: Operand,
    dtype: object = None,
    order: str = "K",
    *,
    device: object = None,
) -> Tensor:
    """As `empty_like`, filled with `fill_value`."""
    return _filled(empty_like(x, dtype, order, device=device), fill_value)


def eye(
    n_rows: int,
    n_cols: int | None = None,
    /,
    k: int = 0,
    dtype: object = None,
    *,
    device: object = None,
) -> Tensor:
    """A matrix of zeros, with ones on the diagonal that is `k` above the main one."""
    shape = (n_rows, n_rows if n_cols is None else n_cols)
    matrix = zeros(shape, dtype_or(dtype, "float64"), device=device)
    rows, columns = matrix.shape
    row, column = max(-k, 0), max(k, 0)
    count = max(min(rows - row, columns - column), 0)
    matrix.reshape(matrix.size)[row * columns + column :: columns + 1][:count] = 1
    return matrix


def _triangle(x: Array, k: int, is_upper: bool) -> Array:
    if x.ndim < 2:
        raise ValueError(f"a triangle needs two axes or more, and the shape is {x.shape}")
    rows, columns = x.shape[-2:]
    k = min(max(operator.index(k), -rows), columns)
    diagonal = _tblob.arange_of_integers(k, k + rows, 1, "int64")[:, None]
    column = _tblob.arange_of_integers(0, columns, 1, "int64")
    is_kept = column >= diagonal if is_upper else column <= diagonal
    return where(is_kept, x.with_names(""), False).with_names(x.names)  # type: ignore[call-overload,no-any-return]


@traceable
def tril(x: Operand | Variable, /, k: int = 0) -> Array:
    """The matrices in the last two axes, with zeros above diagonal `k`."""
    return _triangle(_tblob.array(x), k, is_upper=False)


@traceable
def triu(x: Operand | Variable, /, k: int = 0) -> Array:
    """The matrices in the last two axes, with zeros below diagonal `k`."""
    return _triangle(_tblob.array(x), k, is_upper=True)
