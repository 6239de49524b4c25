"""How PyArrow, Polars and other readers of Arrow's PyCapsule interface see a Tensor."""

from typing import Any

from tblob import _tblob
from tblob._tblob import Tensor

_FORMATS = {
    "int8": "c",
    "int16": "s",
    "int32": "i",
    "int64": "l",
    "uint8": "C",
    "uint16": "S",
    "uint32": "I",
    "uint64": "L",
    "float16": "e",
    "float32": "f",
    "float64": "g",
}


def _bits(truths: Tensor) -> Tensor:
    """Eight to a byte, the first in the lowest bit."""
    padded = _tblob.zeros((-(-truths.size // 8), 8), "uint8", "C")
    padded.reshape(padded.size)[: truths.size] = truths.ravel().view("uint8") != 0
    return (padded << _tblob.arange_of_integers(0, 8, 1, "uint8")).sum(1, dtype="uint8")


def c_array(self: Tensor, requested_schema: object = None) -> Any:
    """A column, in which further axes are lists of fixed size. A contiguous tensor is not copied.
    Floats that Arrow lacks become float32. The reader casts to the type that it has asked for."""
    dtype = self.dtype
    if self.ndim == 0 or dtype.kind not in "biuf":
        raise TypeError(f"Arrow has no column for a tensor of {dtype} with shape {self.shape}")
    if not _tblob.is_on_host(self):
        raise BufferError(f"Arrow cannot read memory on {self.device}")
    if dtype.kind == "b":
        return _tblob.to_arrow(_bits(self), self.shape, "b")
    name = dtype.name if dtype.name in _FORMATS else "float32"
    values = self.require(dtype=name, order="C", alignment=dtype.itemsize)
    return _tblob.to_arrow(values, self.shape, _FORMATS[name])
