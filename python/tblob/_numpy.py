"""How NumPy reads a Tensor's memory. Nothing here imports NumPy before NumPy has called it."""

import importlib
from typing import Any

from tblob import _tblob
from tblob._dtypes import OF_NUMPY
from tblob._tblob import Tensor


def array(self: Tensor, dtype: Any = None, copy: bool | None = None) -> Any:
    """NumPy asks for this where the buffer protocol fails, and would else make an object array."""
    numpy = importlib.import_module("numpy")
    if self.dtype in OF_NUMPY:
        return numpy.asarray(memoryview(self), dtype, copy=copy)
    own = self.dtype.dtype
    bits = self.view(f"u{own.itemsize}")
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
