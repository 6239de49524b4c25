"""Strided copies, casts, fused formulas and reductions on any DLPack tensor.

The package is a namespace of the Python array API standard, and its functions take the arrays of
NumPy, PyTorch and JAX as they are. Start with asarray(), evaluate() and copy().

It also has sum(), min(), max(), any(), all() and the dtype bool, which `from tblob import *` and
the list below leave out.
"""

import math as _math
from typing import TYPE_CHECKING

from tblob import _einops, _standard, _tblob  # noqa: F401
from tblob._along_axis import *
from tblob._arranging import *
from tblob._compositions import *
from tblob._conversion import *
from tblob._counting import *
from tblob._creation import *
from tblob._dtype_rules import *
from tblob._dtypes import DType as DType
from tblob._elementwise import *
from tblob._expressions import *
from tblob._fuse._decorator import fuse as fuse
from tblob._fuse._report import FuseReport as FuseReport
from tblob._graph import Graph as Graph
from tblob._graph import Variable as Variable
from tblob._indexing import *
from tblob._joining import *
from tblob._nan_reductions import *
from tblob._parametric import *
from tblob._pickling import _restore as _restore
from tblob._ranges import *
from tblob._reductions import *
from tblob._resampling import *
from tblob._selecting import *
from tblob._settings import *
from tblob._softmax import *
from tblob._standard import __array_namespace_info__ as __array_namespace_info__
from tblob._tensor import Tensor as Tensor
from tblob._views import *

__version__ = _tblob.version()
__array_api_version__ = _standard.VERSIONS[-1]

e, inf, nan, pi = _math.e, _math.inf, _math.nan, _math.pi
newaxis = None

bool = DType("bool")
int8, int16, int32, int64 = map(DType, ("int8", "int16", "int32", "int64"))
uint8, uint16, uint32, uint64 = map(DType, ("uint8", "uint16", "uint32", "uint64"))
float16, bfloat16, float32, float64 = map(DType, ("float16", "bfloat16", "float32", "float64"))
float8_e4m3fn, float8_e5m2 = map(DType, ("float8_e4m3fn", "float8_e5m2"))
complex64, complex128 = map(DType, ("complex64", "complex128"))

if not TYPE_CHECKING:
    del TYPE_CHECKING
    _public = [name for name in dir() if not name.startswith("_")]
    # A star import leaves Python's own functions of these names alone.
    __all__ = [name for name in _public if name not in ("all", "any", "bool", "max", "min", "sum")]
    # Pickles then name functions by their public place, which does not change.
    for _name in _public:
        if callable(globals()[_name]):
            globals()[_name].__module__ = __name__

    def __getattr__(name: str) -> object:
        if name in _standard.LEFT_OUT:
            raise AttributeError(_standard.why_left_out(name))
        raise AttributeError(f"module 'tblob' has no attribute {name!r}")
