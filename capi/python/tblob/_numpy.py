"""How NumPy sees a Tensor. Nothing here imports NumPy before NumPy has called it."""

import importlib
import sys
import warnings
from collections.abc import Collection
from typing import Any

from tblob import _tblob
from tblob._tblob import Tensor

_NUMPY_DTYPES = frozenset(
    "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 "
    "float16 float32 float64 complex64 complex128".split()
)
_OPERATIONS = {
    "arctan2": "atan2",
    "left_shift": "bitwise_left_shift",
    "power": "pow",
    "right_shift": "bitwise_right_shift",
}
_REDUCTIONS = frozenset("all amax amin any argmax argmin max mean min prod std sum var".split())


def _as_array(value: Any) -> Any:
    return sys.modules["numpy"].asarray(value) if isinstance(value, Tensor) else value


def array(self: Tensor, dtype: Any = None, copy: bool | None = None) -> Any:
    """NumPy asks for this where the buffer protocol fails, and would else make an object array."""
    numpy = importlib.import_module("numpy")
    if self.dtype in _NUMPY_DTYPES:
        return numpy.asarray(memoryview(self), dtype, copy=copy)
    try:
        own = getattr(importlib.import_module("ml_dtypes"), self.dtype)
    except (ImportError, AttributeError):
        raise TypeError(
            f"NumPy has no {self.dtype}: install ml_dtypes if that has it, "
            "or first use astype('float32') or view()"
        ) from None
    bits = self.view(f"u{numpy.dtype(own).itemsize}")
    return numpy.asarray(numpy.asarray(memoryview(bits)).view(own), dtype, copy=copy)


def array_ufunc(_self: Tensor, ufunc: Any, method: str, *inputs: Any, **kwargs: Any) -> Any:
    """Runs a ufunc on arrays, unless it combines operands whose names or dtypes NumPy lacks. Those
    get what the Tensor's own operator gives, so that its side does not matter."""
    numpy = sys.modules["numpy"]
    if not kwargs and not any(map(_is_beyond_numpy, inputs)):
        return getattr(ufunc, method)(*map(_as_array, inputs))
    tensors = [value for value in inputs if isinstance(value, Tensor)]
    combines = method == "__call__" and ufunc.signature is None and len(inputs) > 1
    orders = {tensor.names for tensor in tensors if tensor.names and combines}
    is_narrow = combines and any(tensor.dtype not in _NUMPY_DTYPES for tensor in tensors)
    has_bare_axes = any(numpy.ndim(x) > 0 and not _is_named(x) for x in inputs if orders)
    operation = getattr(_tblob, _OPERATIONS.get(ufunc.__name__, ufunc.__name__), None)
    if "out" in kwargs:
        kwargs["out"] = tuple(map(_as_array, kwargs["out"]))
    if "where" in kwargs:
        kwargs["where"] = _as_array(kwargs["where"])

    if (orders or is_narrow) and not has_bare_axes and operation and kwargs.keys() <= {"out"}:
        result = operation(*inputs)
        if "out" in kwargs:
            numpy.copyto(kwargs["out"][0], result)
            return kwargs["out"][0]
        return result if orders or result.dtype not in _NUMPY_DTYPES else _as_array(result)
    if len(orders) > 1:
        raise ValueError(f"NumPy cannot line up the axes {' and '.join(sorted(orders))} by name")
    result = getattr(ufunc, method)(*map(_as_array, inputs), **kwargs)
    if not orders or "out" in kwargs:
        return result
    if has_bare_axes:
        warnings.warn("an array was lined up with a named tensor by position", stacklevel=2)
    names = orders.pop()
    named = [
        _tblob.from_dlpack(x).with_names(names) for x in (result if ufunc.nout > 1 else [result])
    ]
    return tuple(named) if ufunc.nout > 1 else named[0]


def _is_beyond_numpy(value: Any) -> bool:
    return isinstance(value, Tensor) and (value.names != "" or value.dtype not in _NUMPY_DTYPES)


def _is_named(value: Any) -> bool:
    return isinstance(value, Tensor) and bool(value.names)


def array_function(
    _self: Tensor, function: Any, types: Collection[Any], args: Any, kwargs: dict[str, Any]
) -> Any:
    """Runs any NumPy function as if Tensor had neither this hook nor reductions.

    Left alone, `numpy.sum(t)` would find the method `t.sum`, return a Tensor, and refuse the
    keywords that the method lacks.
    """
    numpy = sys.modules["numpy"]
    plain = (array_function, numpy.ndarray.__array_function__)
    implementation = getattr(function, "_implementation", None)
    if implementation is None or any(kind.__array_function__ not in plain for kind in types):
        return NotImplemented
    if function.__name__ not in _REDUCTIONS:
        return implementation(*args, **kwargs)
    return implementation(*map(_as_array, args), **{k: _as_array(v) for k, v in kwargs.items()})


Tensor.__array__ = array  # type: ignore[method-assign]
Tensor.__array_ufunc__ = array_ufunc  # type: ignore[attr-defined]
Tensor.__array_function__ = array_function  # type: ignore[attr-defined]
