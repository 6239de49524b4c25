"""Completes the compiled stand-in, and tells it which of NumPy's functions are recorded."""

from __future__ import annotations

import operator
from collections.abc import Callable
from types import MethodType
from typing import Any

import numpy as np
from tblob import _tblob
from tblob._fuse import _functions, _loops, _reductions  # noqa: F401
from tblob._tblob import StandIn, Tensor

# These give a way to the memory that tblob cannot follow, or change the array's own fields.
_DETACHING = "base flags ctypes address setflags __setstate__ __array_interface__ __array_struct__"
# Python looks for these on the type. None of them writes.
_CONVERSIONS = {
    "__bool__": bool,
    "__int__": int,
    "__float__": float,
    "__complex__": complex,
    "__repr__": repr,
    "__str__": str,
    "__format__": format,
    "__contains__": operator.contains,
    "__dir__": dir,
    "__sizeof__": operator.methodcaller("__sizeof__"),
}


def _array(self: StandIn, /, *args: Any, **kwargs: Any) -> Any:
    return _tblob.plain_array(self).__array__(*args, **kwargs)


def _resize(self: StandIn, /, *shape: Any, refcheck: bool = True) -> None:
    """NumPy would count the stand-in's own reference against it."""
    is_shared = not _tblob.is_sole_user(self)
    _tblob.plain_array(self).resize(*shape, refcheck=refcheck and is_shared)


def _array_function(_self: StandIn, function: Any, _types: Any, args: Any, kwargs: Any) -> Any:
    """If no stand-in can be replaced, asking NumPy again would lead back here."""
    return _tblob.dispatch_or(
        function, getattr(function, "_implementation", function), *args, **kwargs
    )


def _forwarder(name: str) -> Callable[..., Any]:
    return lambda self, /, *args, **kwargs: getattr(self, name)(*args, **kwargs)


def _converter(convert: Any) -> Callable[..., Any]:
    return lambda self, /, *args: _tblob.call_reading(convert, self, *args)


def _attributes(kind: type) -> dict[str, object]:
    """For each name a method; or False if it detaches the stand-in, and True for other data."""
    found: dict[str, object] = {}
    for name in dir(kind):
        member = getattr(kind, name)
        is_method = callable(member) and hasattr(member, "__get__")
        found[name] = MethodType(_tblob.dispatch, member) if is_method else True
    return (
        found
        | {name: False for name in _DETACHING.split() if name in found}
        | {"__array__": _array}
    )


def _complete() -> None:
    core: Any = np._core  # type: ignore[attr-defined]
    _tblob.load_numpy(core._multiarray_umath._ARRAY_API, core.umath._extobj_contextvar)
    for number, name in enumerate(_loops.NAMES):
        if (ufunc := _loops.ufunc_of(name)) is not None:
            _tblob.add_operation(ufunc, number, ufunc.nin, True)
    _tblob.add_operation(np.where, _loops.NAMES.index("where"), 3, False)
    for function in (np.clip, np.ndarray.clip):
        _tblob.add_operation(function, _loops.NAMES.index("clip"), 3, True)

    _tblob.set_methods(_attributes(np.ndarray) | {"resize": _resize}, _attributes(Tensor))
    members = {name: _converter(convert) for name, convert in _CONVERSIONS.items()}
    members |= {
        name: _forwarder(name)
        for name in ("__copy__", "__dlpack__", "__dlpack_device__", "__array_namespace__")
    }
    for name, member in (
        members | {"__array__": _array, "__array_function__": _array_function}
    ).items():
        setattr(StandIn, name, member)


_complete()
