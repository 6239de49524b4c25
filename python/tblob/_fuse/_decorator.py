"""The decorator."""

from __future__ import annotations

import functools
import importlib
import inspect
import os
import sys
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from tblob import _tblob
from tblob._fuse import _containers, _rewriting
from tblob._fuse._report import REPORTER

_P = ParamSpec("_P")
_R = TypeVar("_R")


@functools.cache
def _obstacle() -> str | None:
    """Gets NumPy and the stand-ins ready, or says why nothing can be fused."""
    if os.environ.get("TBLOB_FUSE") == "0":
        return "TBLOB_FUSE is 0"
    try:
        numpy = importlib.import_module("numpy")
    except ImportError:
        return "NumPy is not installed"
    if not numpy.__version__.startswith("2."):
        return f"it needs NumPy 2, and not {numpy.__version__}"
    importlib.import_module("tblob._fuse._stand_in")
    return None


def fuse(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Runs a function of NumPy arrays or Tensors in as few passes over memory as it can.

    The function returns, raises and leaves in its arguments what it would without this. Its body
    runs on every call, and nothing is compiled. FuseReport shows what was fused, and the
    environment variable TBLOB_FUSE=0 turns fusing off.
    """
    if not callable(function):
        raise TypeError(f"fuse() takes a function, not {type(function).__name__}")
    if isinstance(function, staticmethod):
        return staticmethod(fuse(function.__func__))
    runs_later = (
        inspect.isgeneratorfunction,
        inspect.iscoroutinefunction,
        inspect.isasyncgenfunction,
    )
    if any(test(function) for test in runs_later):
        raise TypeError(
            "a generator or coroutine cannot be fused: fuse the functions that it calls"
        )
    is_python = inspect.isfunction(function) or inspect.ismethod(function)
    if is_python:
        _rewriting.count_as_own(function.__module__)
    if "numpy" in sys.modules:
        _obstacle()

    @functools.wraps(function)
    def fused(*args: Any, **kwargs: Any) -> Any:
        reporter = REPORTER.get()
        if (obstacle := _obstacle()) is not None:
            if reporter is not None:
                reporter("stop", f"fusing is off: {obstacle}")
            return function(*args, **kwargs)
        body = _tblob.callee(function) if is_python else function
        for value in (*args, *kwargs.values()) if kwargs else args:
            if isinstance(value, _containers.KINDS):
                return _containers.run(body, reporter, args, kwargs)
        return _tblob.run_fused(body, reporter, *args, **kwargs)

    return fused
