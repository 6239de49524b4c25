"""Strided copies, casts, fused formulas and reductions on any DLPack tensor."""

from tblob import _numpy  # noqa: F401
from tblob._tblob import *  # noqa: F403
from tblob._tblob import __version__ as __version__

# `from tblob import *` leaves Python's own functions of these names alone.
_BUILTINS = ("all", "any", "max", "min", "sum")
globals()["__all__"] = [name for name in dir() if name[0] != "_" and name not in _BUILTINS]
