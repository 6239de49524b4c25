"""How NumPy sees a Tensor. Nothing here imports NumPy before NumPy has called it."""

import contextlib
import importlib
import sys
import warnings
from collections.abc import Collection
from typing import Any

import tblob
from tblob import _tblob
from tblob._dtypes import OF_NUMPY
from tblob._tblob import Tensor

# NumPy's functions that would call a method of the same name, or `transpose`.
_CALL_METHODS = frozenset(
    "all amax amin any argmax argmin max mean min prod std sum var "
    "moveaxis rollaxis transpose".split()
)


def _as_array(value: Any) -> Any:
    return sys.modules["numpy"].asarray(value) if isinstance(value, Tensor) else value


def array(self: Tensor, dtype: Any = None, copy: bool | None = None) -> Any:
    """NumPy asks for this where the buffer protocol fails, and would else make an object array."""
    numpy = importlib.import_module("numpy")
    if self.dtype in OF_NUMPY:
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


def array_interface(self: Tensor) -> dict[str, Any]:
    """NumPy's description of the memory, which Pillow and others read."""
    dtype = self.dtype
    if dtype not in OF_NUMPY or not _tblob.is_on_host(self):
        raise AttributeError(f"the array interface cannot describe {dtype} on {self.device}")
    return {
        "version": 3,
        "shape": self.shape,
        "typestr": f"{'|' if dtype.itemsize == 1 else '<'}{dtype.kind}{dtype.itemsize}",
        "data": (self.address, self.read_only),
        "strides": None if self.contiguous else self.byte_strides,
    }


def array_ufunc(_self: Tensor, ufunc: Any, method: str, *inputs: Any, **kwargs: Any) -> Any:
    """Runs a ufunc on arrays, unless it combines operands whose names or dtypes NumPy lacks. Those
    get what the Tensor's own operator gives, so that its side does not matter."""
    numpy = sys.modules["numpy"]
    if not kwargs and not any(map(_is_beyond_numpy, inputs)):
        return getattr(ufunc, method)(*map(_as_array, inputs))
    tensors = [value for value in inputs if isinstance(value, Tensor)]
    combines = method == "__call__" and ufunc.signature is None and len(inputs) > 1
    orders = {tensor.names for tensor in tensors if tensor.names and combines}
    is_narrow = combines and any(tensor.dtype not in OF_NUMPY for tensor in tensors)
    has_bare_axes = any(numpy.ndim(x) > 0 and not _is_named(x) for x in inputs if orders)
    operation = getattr(tblob, ufunc.__name__, None)
    if "out" in kwargs:
        kwargs["out"] = tuple(map(_as_array, kwargs["out"]))
    if "where" in kwargs:
        kwargs["where"] = _as_array(kwargs["where"])

    if (orders or is_narrow) and not has_bare_axes and operation and kwargs.keys() <= {"out"}:
        result = operation(*inputs)
        if "out" in kwargs:
            numpy.copyto(kwargs["out"][0], result)
            return kwargs["out"][0]
        return result if orders or result.dtype not in OF_NUMPY else _as_array(result)
    if len(orders) > 1:
        raise ValueError(f"NumPy cannot line up the axes {' and '.join(sorted(orders))} by name")
    result = getattr(ufunc, method)(*map(_as_array, inputs), **kwargs)
    if not orders or "out" in kwargs:
        return result
    if has_bare_axes:
        warnings.warn("an array was lined up with a named tensor by position", stacklevel=2)
    names = orders.pop()
    named = [_tblob.tensor(x).with_names(names) for x in (result if ufunc.nout > 1 else [result])]
    return tuple(named) if ufunc.nout > 1 else named[0]


def _is_beyond_numpy(value: Any) -> bool:
    return isinstance(value, Tensor) and (value.names != "" or value.dtype not in OF_NUMPY)


def _is_named(value: Any) -> bool:
    return isinstance(value, Tensor) and bool(value.names)


def array_function(
    _self: Tensor, function: Any, types: Collection[Any], args: Any, kwargs: dict[str, Any]
) -> Any:
    """Runs any NumPy function as if Tensor had neither this hook nor methods like NumPy's.

    Left alone, `numpy.sum(t)` would find the method `t.sum`, return a Tensor, and refuse the
    keywords that the method lacks.
    """
    numpy = sys.modules["numpy"]
    plain = (array_function, numpy.ndarray.__array_function__)
    implementation = getattr(function, "_implementation", None)
    if implementation is None or any(kind.__array_function__ not in plain for kind in types):
        return NotImplemented
    if function.__name__ == "reshape":
        with contextlib.suppress(ValueError):  # the method will not copy, where NumPy's would
            return implementation(*args, **kwargs)
    elif function.__name__ not in _CALL_METHODS:
        return implementation(*args, **kwargs)
    return implementation(*map(_as_array, args), **{k: _as_array(v) for k, v in kwargs.items()})
