"""What the array API standard lets a program ask of a namespace, and what this one leaves out."""

from __future__ import annotations

from typing import Any

from tblob._arguments import MOST_AXES, check_device
from tblob._dtype_rules import isdtype
from tblob._dtypes import STANDARD, DType

VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")

LEFT_OUT = frozenset(
    "matmul tensordot sort argsort isin unique_all unique_counts unique_inverse "
    "unique_values linalg fft".split()
)


def why_left_out(name: str) -> str:
    return (
        f"tblob leaves out {name}, with the rest of linear algebra, FFTs, sorting and sets: "
        "use NumPy's, which takes a Tensor without a copy"
    )


class __array_namespace_info__:
    """The capabilities, devices and dtypes of tblob, as the array API standard asks for them."""

    def capabilities(self) -> dict[str, Any]:
        """Data-dependent shapes count as missing, since the set functions are."""
        return {
            "boolean indexing": True,
            "data-dependent shapes": False,
            "max dimensions": MOST_AXES,
        }

    def default_device(self) -> str:
        """The device of new tensors."""
        return "cpu"

    def devices(self) -> tuple[str, ...]:
        """The devices on which tensors can be made."""
        return ("cpu",)

    def default_dtypes(self, *, device: object = None) -> dict[str, DType]:
        """The dtypes that Python's numbers and indices get."""
        check_device(device)
        return {
            "real floating": DType(float),
            "complex floating": DType(complex),
            "integral": DType(int),
            "indexing": DType(int),
        }

    def dtypes(self, *, device: object = None, kind: object = None) -> dict[str, DType]:
        """The standard's dtypes by name: all, or those of a kind as in `isdtype`."""
        check_device(device)
        return {dtype.name: dtype for dtype in STANDARD if kind is None or isdtype(dtype, kind)}
