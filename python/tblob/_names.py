"""Lines up named axes, for the calls that then go by position."""

from __future__ import annotations

import string
from collections.abc import Iterable, Sequence
from typing import Any

from tblob._tblob import Tensor


def names_of(value: Any) -> list[str]:
    """Empty for anything but a named tensor."""
    text = value.names if isinstance(value, Tensor) else ""
    if set(text) <= set(string.ascii_uppercase):
        return list(text)
    return text.removesuffix(",").split(",")


def as_text(names: Sequence[str]) -> str:
    return "".join(f"{name}," for name in names)


def common_names(values: Iterable[Any]) -> list[str]:
    """Those of an elementwise result: as first seen, from the operand of highest rank down."""
    lists = sorted(map(names_of, values), key=len, reverse=True)
    return list(dict.fromkeys(name for names in lists for name in names))


def in_order(tensor: Tensor, order: Sequence[str]) -> Tensor:
    """Its axes, all of which `order` has, in that order."""
    return tensor.permute(sorted(names_of(tensor), key=order.index))


def aligned(tensor: Tensor, order: Sequence[str]) -> Tensor:
    """A view without names, which has an axis for each name of `order`."""
    own = names_of(tensor)
    if not set(own) <= set(order):
        raise ValueError(f"the axes {', '.join(own)} are not all among {', '.join(order)}")
    key = tuple(slice(None) if name in own else None for name in order)
    return in_order(tensor, order).with_names("")[key]
