"""Variables, which record what is done with them, and the graphs that they compile to."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NoReturn

from tblob import _tblob
from tblob._arguments import integers
from tblob._array import Array, completes
from tblob._dtypes import DType
from tblob._expressions import record
from tblob._typing import Operand, Output, Shape


@completes(_tblob.Variable)
class Variable(Array):
    """Stands for a tensor whose values come later. Operations on it give further variables, which
    a Graph compiles."""

    def __new__(
        cls, shape: Shape, dtype: object = "float32", *, names: str = "", name: str = ""
    ) -> Variable:
        """An input. `names` are those of its axes, and `name` is its own, for listings."""
        return _tblob.variable(integers(shape), names, DType(dtype), name)

    @property
    def name(self) -> str:
        """Its name in listings."""
        return _tblob.name(self)

    @property
    def device(self) -> str:
        """Where a graph runs."""
        return "cpu"

    def copy(self) -> Variable:
        """The same values, which an operator in place may then change."""
        return self.astype(self.dtype)

    def view(self, dtype: object) -> Variable:
        """The same bits as another real dtype of the same size."""
        result: Variable = record(f"bitcast(x0, {DType(dtype)})", [self])
        return result

    # With this, an array on the left of an operator leaves it to the variable.
    __array_ufunc__ = None

    # Hidden from type checkers, which would take a variable for an array.
    if not TYPE_CHECKING:

        def __array__(self, *_args: object, **_kwargs: object) -> NoReturn:
            raise TypeError("a Variable has no values for NumPy: use tblob's functions on it")

    def __bool__(self) -> bool:
        raise TypeError("a Variable has no values to branch on: use tblob.where()")

    def __repr__(self) -> str:
        names = f", names={self.names!r}" if self.names else ""
        return f"Variable({self.shape}, '{self.dtype}'{names}, name={self.name!r})"


class Graph:
    """The fused computation of some variables from others. Call it with a tensor for each input,
    which has that one's shape and dtype. Any number of threads may do so at once."""

    def __init__(
        self, inputs: Variable | Sequence[Variable], outputs: Variable | Sequence[Variable]
    ) -> None:
        """Tensors that went into the outputs are constants, whose memory the graph shares."""
        either = (Variable, _tblob.Tensor)
        sources, results = ([x] if isinstance(x, either) else list(x) for x in (inputs, outputs))
        if not all(isinstance(source, Variable) for source in sources):
            raise TypeError("the inputs of a Graph are Variables; tensors are given to its call")
        self._compiled = _tblob.compile(sources, results)
        self._elements = max(_tblob.array(result).size for result in results)
        self._gives_tuple = not isinstance(outputs, either)

    def __call__(
        self,
        *inputs: Operand,
        out: Output | tuple[Output, ...] | None = None,
        saturate: bool = False,
        threads: int = 0,
    ) -> Any:
        """Returns `out`, or a Tensor, or a tuple of them if the outputs were a sequence."""
        result = _tblob.run(self._compiled, inputs, self._elements, out, saturate, threads)
        lacks_tuple = self._gives_tuple and out is None and not isinstance(result, tuple)
        return (result,) if lacks_tuple else result

    def __str__(self) -> str:
        """The operators, and the plan by which they run."""
        return _tblob.list_graph(self._compiled, False)

    def to_dot(self) -> str:
        """The graph in Graphviz's language."""
        return _tblob.list_graph(self._compiled, True)
