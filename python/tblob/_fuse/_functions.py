"""NumPy's copies, views, joins and other functions on stand-ins."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from tblob import _tblob
from tblob._dtypes import DType
from tblob._fuse._handlers import (
    LEAST_MOVED,
    axes_of,
    handles,
    integer,
    is_row_major,
    is_stand_in,
    require,
)
from tblob._tblob import Tensor

# NumPy copies fewer elements than this in less time than a handler takes.
_LEAST_COPIED = 1 << 11
_MOST_JOINED = 32


def _copy(x: Any, dtype: Any, order: str) -> Any:
    require(order in ("C", "K") and not isinstance(x, Tensor))
    wanted = np.dtype(x.dtype if dtype is None else dtype)
    require(wanted.isbuiltin == 1 and wanted.char not in "gG" and wanted.kind in "biufc")
    return _tblob.record_copy(x, wanted.str, order == "K")


@handles(np.ndarray.copy, least=_LEAST_COPIED)
def _copy_method(_function: object, x: Any, /, order: str = "C") -> Any:
    return _copy(x, None, order)


@handles(np.copy, least=_LEAST_COPIED)
def _copy_function(_function: object, x: Any, /, order: str = "K") -> Any:
    return _copy(x, None, order)


@handles(np.ndarray.flatten, least=LEAST_MOVED)
def _flatten(_function: object, x: Any, /) -> Any:
    copy = _copy(x, None, "C")
    return copy if copy is NotImplemented else copy.ravel()


@handles(np.ndarray.fill, least=LEAST_MOVED)
def _fill(_function: object, x: Any, value: Any, /) -> None:
    require(type(value) in (bool, int, float))
    x[...] = value


@handles(np.ndarray.astype, np.array, least=_LEAST_COPIED)
def _astype(
    _function: object, x: Any, /, dtype: Any = None, *, order: str = "K", copy: bool = True
) -> Any:
    require(is_stand_in(x) and (dtype is not None or _function is np.array))
    require(copy is True or (_function is not np.array and copy is False))
    return _copy(x, dtype, order) if copy else _asarray(None, x, dtype, order=order)


@handles(np.asarray, np.asanyarray)
def _asarray(_function: object, x: Any, /, dtype: Any = None, *, order: str = "K") -> Any:
    require(is_stand_in(x) and not isinstance(x, Tensor) and order == "K")
    return x if dtype is None or x.dtype == np.dtype(dtype) else _copy(x, dtype, order)


@handles(Tensor.astype, Tensor.copy, least=_LEAST_COPIED)
def _copy_tensor(function: object, x: Any, /, *dtype: Any) -> Any:
    require(isinstance(x, Tensor) and len(dtype) == (function is Tensor.astype))
    wanted = np.dtype(str(DType(*dtype)) if dtype else x.dtype)
    require(wanted.isbuiltin == 1)
    return _tblob.record_copy(x, wanted.name, False)


@handles(np.zeros_like, np.ones_like, np.empty_like, np.full_like, least=_LEAST_COPIED)
@handles(np.shape, np.ndim, np.size, np.result_type, np.iscomplexobj, np.isrealobj)
def _of_layout(function: Any, x: Any, /, *args: Any, **kwargs: Any) -> Any:
    require(is_stand_in(x))
    return _tblob.call_on_layout(function, x, *args, **kwargs)


_VIEWS: list[object] = [np.transpose, np.swapaxes, np.moveaxis, np.expand_dims, np.squeeze, np.flip]
_VIEWS += [np.flipud, np.fliplr, np.broadcast_to, np.lib.stride_tricks.sliding_window_view]


@handles(*_VIEWS, np.ndarray.transpose, np.ndarray.swapaxes, np.ndarray.squeeze, least=LEAST_MOVED)
def _view(function: Any, x: Any, /, *args: Any, **kwargs: Any) -> Any:
    require(is_stand_in(x))
    view = _tblob.call_on_layout(function, x, *args, **kwargs)
    require(is_stand_in(view))  # a plain one, of rank 0 or a high rank, would show blank memory
    return view


@handles(np.reshape, np.ravel, np.ndarray.reshape, np.ndarray.ravel, least=LEAST_MOVED)
def _reshape(function: Any, x: Any, /, *shape: Any) -> Any:
    order = _tblob.memory_order(x)
    require(order is not None and order[1] and not any(isinstance(item, str) for item in shape))
    return _view(function, x, *shape)


@handles("__getitem__", least=LEAST_MOVED)
def _take(_function: object, x: Any, indices: Any, /) -> Any:
    require(is_row_major(x) and is_row_major(indices) and indices.dtype.kind in "iu")
    shape = (*indices.shape, *x.shape[1:])
    require(indices.ndim and math.prod(shape) >= LEAST_MOVED and not isinstance(x, Tensor))
    # An IndexError must come now, and not when the value is computed.
    require(-len(x) <= int(indices.min()) and int(indices.max()) < len(x))
    return _tblob.record_text(
        "take({0}, {1}, axis=0)", (x, indices), shape, x.dtype.name, (), False
    )


@handles("outer")
def _ufunc_outer(ufunc: Any, a: Any, b: Any, /) -> Any:
    require(_tblob.memory_order(a) and _tblob.memory_order(b) and a.ndim and b.ndim)
    return ufunc(a[(..., *[None] * b.ndim)], b)


@handles(np.outer)
def _outer(_function: object, a: Any, b: Any, /) -> Any:
    require(np.ndim(a) == np.ndim(b) == 1)
    return _ufunc_outer(np.multiply, a, b)


@handles(np.clip, np.ndarray.clip)
def _clip(function: Any, x: Any, /, *bounds: Any, **named: Any) -> Any:
    """The usual call, with both bounds by position, is recorded as an operation."""
    names = (
        ("a_min", "a_max")
        if function is np.clip and named.keys() & {"a_min", "a_max"}
        else ("min", "max")
    )
    given = dict(zip(names, bounds, strict=False)) | named
    require(is_stand_in(x) and len(given) == len(bounds) + len(named) and given.keys() <= {*names})
    require(function is not np.clip or len(given) == 2 or (not bounds and names[0] == "min"))
    require(function is not np.clip or not bounds or not named or names[0] == "a_min")
    low: Any = given.get(names[0])
    high: Any = given.get(names[1])
    if low is not None and high is not None:
        require(named)
        return np.clip(x, low, high)
    require(low is not None or high is not None)
    return np.maximum(x, low) if high is None else np.minimum(x, high)


@handles(np.round, np.around, np.ndarray.round)
def _round(_function: object, x: Any, /, decimals: int = 0) -> Any:
    require(is_stand_in(x) and x.dtype.kind == "f" and integer(decimals) == 0 and is_row_major(x))
    return np.rint(x)


@handles(np.diff)
def _diff(_function: object, x: Any, /, n: int = 1, axis: int = -1) -> Any:
    require(is_stand_in(x) and integer(n) > 0)
    before = (slice(None),) * axes_of(integer(axis), x.ndim)[0]
    difference = np.not_equal if x.dtype.kind == "b" else np.subtract
    for _ in range(n):
        x = difference(x[(*before, slice(1, None))], x[(*before, slice(None, -1))])
    return x


@handles(np.roll, least=LEAST_MOVED)
def _roll(_function: object, x: Any, /, shift: Any, axis: Any = None) -> Any:
    require(is_stand_in(x) and is_row_major(x))
    shifts = tuple(integer(one) for one in (shift if type(shift) is tuple else (shift,)))
    axes = None if axis is None else axes_of(axis, x.ndim)
    require(len(shifts) == len(axes or "1") and axes != () and max(map(abs, shifts)) < 2**62)
    return _tblob.record_text(
        f"roll({{0}}, {shifts}, axis={axes})", (x,), x.shape, str(x.dtype), (), False
    )


@handles(np.pad, least=LEAST_MOVED)
def _pad(_function: object, x: Any, /, pad_width: Any, mode: str = "constant") -> Any:
    require(
        is_stand_in(x)
        and is_row_major(x)
        and mode in ("constant", "edge", "reflect", "symmetric", "wrap")
    )
    widths = np.broadcast_to(np.asarray(pad_width), (x.ndim, 2))
    require(widths.dtype.kind == "i" and widths.min() >= 0 and (widths.max(1) < x.shape).all())
    shape = (widths.sum(1) + x.shape).tolist()
    require(
        x.ndim == 1 or sum(extent > 1 for extent in x.shape) > 1
    )  # else NumPy may take it for column-major
    return _tblob.record_text(
        f"pad({{0}}, {widths.tolist()}, mode='{mode}')", (x,), shape, str(x.dtype), (), False
    )


@handles(np.concatenate, np.stack, least=LEAST_MOVED)
def _join(function: Any, arrays: Any, /, axis: int = 0) -> Any:
    require(
        type(arrays) in (list, tuple)
        and len(arrays) <= _MOST_JOINED
        and all(map(is_row_major, arrays))
    )
    adds_axis, shape = function is np.stack, list(arrays[0].shape)
    (axis,) = axes_of(integer(axis), len(shape) + adds_axis)
    if adds_axis:
        require(all(list(x.shape) == shape for x in arrays))
        shape.insert(axis, len(arrays))
    else:
        require(len({(x.ndim, *x.shape[:axis], *x.shape[axis + 1 :]) for x in arrays}) == 1)
        shape[axis] = sum(x.shape[axis] for x in arrays)
    dtype = np.result_type(*[x.dtype for x in arrays])
    pieces = "".join(f"{dtype}({{{i}}}), " for i in range(len(arrays)))
    text = f"{'stack' if adds_axis else 'concat'}(({pieces}), axis={axis})"
    return _tblob.record_text(text, tuple(arrays), shape, dtype.name, (), False)
