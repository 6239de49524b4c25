"""Strided copies, casts, fused formulas and reductions on any DLPack tensor."""

from tblob import _numpy, _operands, _protocols, _tblob, _text  # noqa: F401
from tblob._arranging import pad as pad
from tblob._arranging import repeat as repeat
from tblob._arranging import roll as roll
from tblob._arranging import sliding_window_view as sliding_window_view
from tblob._arranging import tile as tile
from tblob._indexing import nonzero as nonzero
from tblob._indexing import put as put
from tblob._indexing import put_along_axis as put_along_axis
from tblob._indexing import take as take
from tblob._indexing import take_along_axis as take_along_axis
from tblob._ranges import arange as arange
from tblob._tblob import *  # noqa: F403
from tblob._tblob import __version__ as __version__

# `from tblob import *` leaves Python's own functions of these names alone.
_BUILTINS = ("all", "any", "max", "min", "sum")
globals()["__all__"] = [name for name in dir() if name[0] != "_" and name not in _BUILTINS]

# NumPy's spellings.
absolute = _tblob.abs
arccos = _tblob.acos
arccosh = _tblob.acosh
arcsin = _tblob.asin
arcsinh = _tblob.asinh
arctan = _tblob.atan
arctan2 = _tblob.atan2
arctanh = _tblob.atanh
conjugate = _tblob.conj
invert = _tblob.bitwise_invert
left_shift = _tblob.bitwise_left_shift
mod = _tblob.remainder
power = _tblob.pow
right_shift = _tblob.bitwise_right_shift
rint = _tblob.round
true_divide = _tblob.divide
