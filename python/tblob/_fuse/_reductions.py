"""NumPy's reductions, scans and counts on stand-ins."""

from __future__ import annotations

import functools
import math
from typing import Any

import numpy as np
from tblob import _counting, _expressions, _tblob
from tblob._fuse._handlers import (
    LEAST_REDUCED,
    Unusual,
    axes_of,
    handles,
    integer,
    is_row_major,
    is_stand_in,
    order_of,
    require,
)
from tblob._tblob import Tensor

_NAMES = "sum prod mean var std min max any all argmin argmax"
_NAN_NAMES = "count_nonzero nansum nanmean nanvar nanstd nanmin nanmax"
_OF_SELECTIONS = ("sum", "mean", "var", "std", "min", "max", "any", "all")
_OF_UFUNCS = {np.add: "sum", np.multiply: "prod", np.minimum: "min", np.maximum: "max"}


@functools.cache
def _result_dtype(name: str, dtype: np.dtype[Any], wanted: np.dtype[Any] | None) -> np.dtype[Any]:
    require(dtype.kind != "c" or name in ("sum", "mean"))
    # NumPy's narrow sums overflow, or lose what tblob's keep.
    require(dtype != np.float16 or name in ("min", "max", "argmin", "argmax"))
    require(wanted is None or (wanted.itemsize >= 4 and np.can_cast(dtype, wanted)))
    require(wanted is None or wanted.kind == "f" or name in ("sum", "prod", "cumsum"))
    result: np.dtype[Any] = getattr(np, name)(
        np.ones((2, 1), dtype), 0, **({} if wanted is None else {"dtype": wanted})
    ).dtype
    return result


def _options(name: str, x: Any, dtype: Any) -> tuple[np.dtype[Any], str]:
    """The result's dtype, and the text that asks for it."""
    wanted = None if dtype is None else np.dtype(dtype)
    return _result_dtype(
        name, np.dtype(x.dtype), wanted
    ), "" if wanted is None else f", dtype={wanted}"


def _reduce_selection(name: str, values: Any, mask: Any, options: str, dtype: np.dtype[Any]) -> Any:
    """`x[mask].sum()` and the like, without picking out the elements."""
    none: Any = math.nan
    if name in ("min", "max"):
        require(dtype.kind in "iuf")
        ends = (
            (math.inf, -math.inf)
            if dtype.kind == "f"
            else (np.iinfo(dtype).max, np.iinfo(dtype).min)
        )
        none = ends[name == "max"]
        options += f", initial={none}"
    result = _tblob.record_text(
        f"{name}({{0}}, where={{1}}{options})", (values, mask), (), dtype.name, (), False
    )
    # If nothing is selected, NumPy warns or raises.
    require(result is not NotImplemented and result == result and result != none)
    return result


def _reduce(
    name: str,
    is_tensor: bool,
    x: Any,
    axis: Any = None,
    *,
    dtype: Any = None,
    out: None = None,
    keepdims: bool = False,
    ddof: int = 0,
) -> Any:
    require(is_stand_in(x) and out is None and type(keepdims) is bool)
    require(ddof == 0 or name.endswith(("var", "std")))
    result, options = _options(name, x, dtype)
    is_whole = axis is None and not (keepdims or ddof or is_tensor)
    if is_whole and name in _OF_SELECTIONS:
        parts = _tblob.spread_selection(x, name in ("mean", "var", "std"))
        if parts is not None:
            return _reduce_selection(name, *parts, options, result)
    shape, order = x.shape, order_of(x)
    require(_tblob.work_of(x) >= LEAST_REDUCED)  # a selection has its length only now
    axes = axes_of(axis, len(shape))
    require(axes and math.prod(shape[i] for i in axes) > integer(ddof))
    require(
        name in ("sum", "prod", "mean", "min", "max", "any", "all")
        or axis is None
        or is_row_major(x)
    )
    if name.startswith("arg"):
        require(type(axis) is not tuple)
    options += "" if axis is None else f", axis={axes[0] if len(axes) == 1 else axes}"
    options += f", correction={ddof}" if ddof else ""
    kept = [i for i in range(len(shape)) if keepdims or i not in axes]
    return _tblob.record_text(
        f"{name}({{0}}, keepdims={keepdims}{options})",
        (x,),
        [1 if i in axes else shape[i] for i in kept],
        result.name,
        () if is_tensor else [kept.index(i) for i in order if i in kept],
        is_tensor,
    )


def _add_reduction(name: str, is_tensor: bool, *functions: object) -> None:
    @handles(*functions, least=LEAST_REDUCED)
    def reduce(_function: object, x: Any, /, *args: Any, **kwargs: Any) -> Any:
        require(not is_tensor or isinstance(x, Tensor))
        result = _reduce(name, is_tensor, x, *args, **kwargs)
        if name == "count_nonzero" and type(result) is np.intp and not args and not kwargs:
            return type(np.count_nonzero(0))(result)  # Python's int before NumPy 2.3
        return result


for _name in _NAMES.split():
    _add_reduction(_name, False, getattr(np, _name), getattr(np.ndarray, _name))
    _add_reduction(_name, True, getattr(Tensor, _name))
for _name in _NAN_NAMES.split():
    _add_reduction(_name, False, getattr(np, _name))
_add_reduction("min", False, np.amin)
_add_reduction("max", False, np.amax)


@handles("reduce", least=LEAST_REDUCED)
def _ufunc_reduce(ufunc: Any, x: Any, /, axis: Any = 0, **kwargs: Any) -> Any:
    require(ufunc in _OF_UFUNCS)
    return _reduce(_OF_UFUNCS[ufunc], False, x, axis, **kwargs)


@handles(np.cumsum, np.ndarray.cumsum, least=LEAST_REDUCED)
def _cumsum(_function: object, x: Any, /, axis: Any = None, dtype: Any = None) -> Any:
    require(is_row_major(x))
    result, options = _options("cumsum", x, dtype)
    if axis is None:
        text, shape = f"cumulative_sum(reshape({{0}}, -1){options})", (x.size,)
    else:
        text, shape = (
            f"cumulative_sum({{0}}, axis={axes_of(integer(axis), x.ndim)[0]}{options})",
            x.shape,
        )
    return _tblob.record_text(text, (x,), shape, result.name, (), False)


@handles(np.linalg.norm, least=LEAST_REDUCED)
def _norm(
    _function: object, x: Any, /, ord: Any = None, axis: Any = None, keepdims: bool = False
) -> Any:
    is_vector = axis is not None or x.ndim == 1
    require(x.dtype in (np.float32, np.float64) and (ord is None or (ord == 2 and is_vector)))
    squares = _reduce(
        "sum", False, np.square(x), None if axis is None else integer(axis), keepdims=keepdims
    )
    return squares if squares is NotImplemented else np.sqrt(squares)


def _is_plain(x: Any) -> bool:
    return type(x) is np.ndarray and x.dtype.isnative


@handles(np.histogram, least=LEAST_REDUCED)
def _histogram(
    _function: object, a: Any, /, bins: Any = 10, range: Any = None, *, weights: Any = None
) -> Any:
    @functools.wraps(np.histogram)  # for the report
    def histogram(x: Any, weights: Any) -> Any:
        require(_is_plain(x) and (x.dtype.kind in "iu" or x.dtype in (np.float32, np.float64)))
        require(
            weights is None
            or (_is_plain(weights) and (weights.dtype, weights.shape) == (np.float64, x.shape))
        )
        ends = np.array(
            _expressions.evaluate("min(x), max(x)", x=x) if range is None else (0, 1), x.dtype
        )
        edges = np.histogram_bin_edges(ends, count, range)
        counts, own = _counting.histogram(x, count, edges[[0, -1]].tolist(), weights=weights)
        if not np.array_equal(own, edges):
            raise Unusual
        return np.array(counts), edges

    count = integer(bins)
    return _tblob.call_reading(histogram, a, weights)


@handles(np.bincount, least=LEAST_REDUCED)
def _bincount(_function: object, x: Any, /, weights: Any = None, minlength: int = 0) -> Any:
    @functools.wraps(np.bincount)
    def bincount(x: Any, weights: Any) -> Any:
        require(
            _is_plain(x) and x.ndim == 1 and np.can_cast(x.dtype, np.intp) and x.dtype.kind != "b"
        )
        require(
            weights is None
            or (_is_plain(weights) and (weights.dtype, weights.shape) == (np.float64, x.shape))
        )
        return np.array(_counting.bincount(x, weights, minlength=integer(minlength)))

    return _tblob.call_reading(bincount, x, weights)
