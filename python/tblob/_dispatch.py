"""NumPy's ufuncs and functions on a Tensor, and its operators with other libraries' arrays.

Nothing here imports NumPy before an object that is built on NumPy has come along.
"""

from __future__ import annotations

import functools
import importlib
import operator
from collections.abc import Callable, Collection, Iterator
from typing import Any

from tblob import _elementwise, _parametric, _tblob
from tblob._dtypes import OF_NUMPY
from tblob._names import aligned, as_text, common_names, in_order, names_of
from tblob._tblob import Tensor

_OPERATORS = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "floor_divide": operator.floordiv,
    "remainder": operator.mod,
    "pow": operator.pow,
    "bitwise_and": operator.and_,
    "bitwise_or": operator.or_,
    "bitwise_xor": operator.xor,
    "bitwise_left_shift": operator.lshift,
    "bitwise_right_shift": operator.rshift,
    "less": operator.lt,
    "less_equal": operator.le,
    "equal": operator.eq,
    "not_equal": operator.ne,
    "greater": operator.gt,
    "greater_equal": operator.ge,
}
# NumPy's functions that need no memory, that broadcast their arguments, and that pair axes by
# position by their nature.
_QUERIES = frozenset({"shape", "ndim", "size"})
_BROADCASTING = frozenset(
    "allclose array_equiv broadcast_arrays choose clip copyto isclose putmask select where".split()
)
_PRODUCTS = frozenset("cross dot einsum inner kron outer tensordot".split())
_UNNAMED = "operands with and without axis names do not mix: use with_names() on one of them"


@functools.cache
def _numpy() -> Any:
    return importlib.import_module("numpy")


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, list | tuple):
        for item in value:
            yield from _leaves(item)
    else:
        yield value


def _mapped(convert: Callable[[Tensor], Any], value: Any) -> Any:
    """The value with each Tensor converted, in lists and tuples too."""
    if isinstance(value, Tensor):
        return convert(value)
    if isinstance(value, list | tuple) and any(isinstance(x, Tensor) for x in _leaves(value)):
        items = [_mapped(convert, item) for item in value]
        return items if isinstance(value, list) else tuple(items)
    return value


def _has_override(value: Any) -> bool:
    """Whether it is an array that gives NumPy's ufuncs a meaning of its own, as Dask's does."""
    hook = getattr(type(value), "__array_ufunc__", array_ufunc)
    return hook is not array_ufunc and (
        hook is None or hook is not _numpy().ndarray.__array_ufunc__
    )


def by_other_library(name: str, left: Any, right: Any) -> Any:
    """What an operator gives with an array in the Tensor's place, if the other operand's library
    is to work it out. Else None."""
    own, other = (left, right) if isinstance(left, Tensor) else (right, left)
    if not _has_override(other):
        is_plain = hasattr(other, "__dlpack__") or hasattr(other, "__array_struct__")
        return NotImplemented if hasattr(other, "__array_priority__") and not is_plain else None
    if type(other).__array_ufunc__ is None:
        return NotImplemented
    if own.names and getattr(other, "ndim", 1) > 0:
        raise ValueError(_UNNAMED)
    return _OPERATORS[name](*_mapped(_numpy().asarray, (left, right)))


def _call(
    function: Any, convert: Callable[[Tensor], Any], args: Any, kwargs: dict[str, Any]
) -> Any:
    """Calls NumPy with an array for each Tensor. An output that it returns is the Tensor again."""
    outputs: dict[int, Tensor] = {}

    def as_array(tensor: Tensor) -> Any:
        return _numpy().asarray(convert(tensor))

    def as_output(tensor: Tensor) -> Any:
        outputs[id(array := as_array(tensor))] = tensor
        return array

    given = {k: _mapped(as_output if k == "out" else as_array, v) for k, v in kwargs.items()}
    result = function(*_mapped(as_array, args), **given)
    if type(result) is tuple:
        return tuple(outputs.get(id(item), item) for item in result)
    return outputs.get(id(result), result)


def _call_in_one_order(function: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    """For calls such as reductions and joins. Tensors that have some or all of the first one's
    axes get them in its order."""
    order = next(filter(None, map(names_of, _leaves([*args, *kwargs.values()]))), [])
    if order and names_of(kwargs.get("where")):
        kwargs["where"] = aligned(kwargs["where"], order)

    def convert(x: Tensor) -> Tensor:
        return in_order(x, order) if x.names and set(names_of(x)) <= set(order) else x

    return _call(function, convert, args, kwargs)


def _is_beyond_numpy(value: Any) -> bool:
    return isinstance(value, Tensor) and (value.names != "" or value.dtype not in OF_NUMPY)


def array_ufunc(_self: Tensor, ufunc: Any, method: str, *inputs: Any, **kwargs: Any) -> Any:
    """Runs a ufunc on arrays, unless it combines operands whose names or dtypes NumPy lacks. Those
    get what the Tensor's own operator gives, so that its side does not matter."""
    numpy, function = _numpy(), getattr(ufunc, method)
    if not kwargs and not any(map(_is_beyond_numpy, inputs)):
        return function(*[numpy.asarray(x) if isinstance(x, Tensor) else x for x in inputs])
    if method == "outer" or ufunc.signature is not None:
        return _call(function, lambda x: x, inputs, kwargs)
    if method != "__call__":
        return _call_in_one_order(function, inputs, kwargs)

    operands, outputs = (*inputs, kwargs.get("where", True)), kwargs.get("out", ())
    order = common_names(operands)
    if order and any(numpy.ndim(x) > 0 and not names_of(x) for x in operands):
        raise ValueError(_UNNAMED)
    order = common_names(outputs) or order if order else []
    operation = getattr(
        _parametric if ufunc.__name__ == "clip" else _elementwise, ufunc.__name__, None
    )
    if (
        operation is not None
        and len(inputs) > 1
        and kwargs.keys() <= {"out"}
        and any(map(_is_beyond_numpy, inputs))
        and not any(map(_has_override, (*inputs, *outputs)))
    ):
        if outputs:
            operation(*inputs, out=outputs[0])
            return outputs[0]
        result = operation(*inputs)
        return result if order or result.dtype not in OF_NUMPY else numpy.asarray(result)
    result = _call(
        function, lambda x: aligned(x, order) if x.names and order else x, inputs, kwargs
    )
    if not order or outputs or len(inputs) == 1:
        return result
    results = result if ufunc.nout > 1 else [result]
    named = [_tblob.tensor(x).with_names(as_text(order)) for x in results]
    return tuple(named) if ufunc.nout > 1 else named[0]


def array_function(
    _self: Tensor, function: Any, types: Collection[Any], args: Any, kwargs: dict[str, Any]
) -> Any:
    """Runs any NumPy function with arrays in place of the tensors. NumPy then asks the remaining
    arguments again, so that another library's arrays get their turn."""
    name, values = function.__name__, list(_leaves([*args, *kwargs.values()]))
    if name in _QUERIES or not any(isinstance(value, Tensor) for value in values):
        # That leaves like=, for which NumPy has no inner function, and other kinds of container.
        if len(types) > 1 + (_numpy().ndarray in types):
            return NotImplemented
        return getattr(function, "_implementation", function)(*args, **kwargs)
    if name in _PRODUCTS or "linalg" in function.__module__:
        return _call(function, lambda x: x, args, kwargs)
    if name not in _BROADCASTING:
        return _call_in_one_order(function, args, kwargs)
    written = values[0] if name in ("copyto", "putmask") else kwargs.get("out")
    order = names_of(written) or common_names(values)
    return _call(function, lambda x: aligned(x, order) if x.names else x, args, kwargs)
