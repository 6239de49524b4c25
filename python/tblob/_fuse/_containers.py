"""Arguments that are lists, tuples or dicts of arrays.

Other threads may be reading such a container. So the function gets a copy that holds stand-ins, and
what it changes there is done to the original afterwards.
"""

from __future__ import annotations

import collections
import copy
import operator
from collections.abc import Callable, Iterable
from typing import Any

from tblob import _tblob

KINDS = (list, tuple, dict)
_COPIED = (list, tuple, dict, collections.OrderedDict, collections.defaultdict)
_MOST_NESTING = 16
_NUMBERS = {int, float, complex, bool, str, type(None)}


def _is_container(value: object) -> bool:
    kind = type(value)
    return kind in _COPIED or (kind.__base__ is tuple and hasattr(kind, "_make"))


def _values(container: Any) -> Iterable[Any]:
    return container.values() if isinstance(container, dict) else container


def _fill(container: Any, values: list[Any]) -> None:
    if isinstance(container, dict):
        container.update(zip(list(container), values, strict=True))
    else:
        container[:] = values


def _tuple_like(model: Any, values: list[Any]) -> Any:
    return tuple.__new__(type(model), values)


def _write_back(original: Any, before: Any, after: Any) -> None:
    """Sets only what has changed, so as not to undo what another thread has set."""
    keys = list(before) if isinstance(before, dict) else range(len(before))
    if keys == (list(after) if isinstance(after, dict) else range(len(after))):
        for key in keys:
            if after[key] is not before[key]:
                original[key] = after[key]
    elif isinstance(original, dict):
        for key in list(original):
            if key not in after:
                del original[key]
        in_order = list(after)[: len(original)] == list(original)
        if not in_order:
            original.clear()
        original.update(after)
    else:
        original[:] = after


class _Substitution:
    def __init__(self) -> None:
        self.arrays: dict[int, Any] = {}
        self._holders: dict[int, bool] = {}  # whether each container leads to an array
        self._substitutes: dict[int, Any] = {}
        self._originals: dict[int, Any] = {}  # by the id of their substitute
        self._copied: list[tuple[Any, Any, Any]] = []

    def find(self, value: Any, depth: int = 0) -> bool:
        if not _is_container(value):
            if is_array := _tblob.is_array(value):
                self.arrays[id(value)] = value
            return is_array
        if id(value) not in self._holders:
            self._holders[id(value)] = False
            if depth < _MOST_NESTING and not _NUMBERS.issuperset(map(type, _values(value))):
                found = [self.find(item, depth + 1) for item in list(_values(value))]
                self._holders[id(value)] = any(found)
        return self._holders[id(value)]

    def add(self, original: Any, substitute: Any) -> Any:
        self._substitutes[id(original)] = substitute
        self._originals[id(substitute)] = original
        return substitute

    def forth(self, value: Any) -> Any:
        if id(value) in self._substitutes or not self._holders.get(id(value)):
            return self._substitutes.get(id(value), value)
        if isinstance(value, tuple):
            return self.add(value, _tuple_like(value, [*map(self.forth, value)]))
        before = copy.copy(value)
        substitute = self.add(value, copy.copy(before))
        _fill(substitute, [*map(self.forth, _values(before))])
        self._copied.append((value, before, substitute))
        return substitute

    def back(self, value: Any, depth: int = 0) -> Any:
        """The value with originals for substitutes. A new list or dict is changed in place."""
        if id(value) in self._originals:
            return self._originals[id(value)]
        if not _is_container(value) or id(value) in self._holders or depth == _MOST_NESTING:
            return value
        self._holders[id(value)] = False
        values = [self.back(item, depth + 1) for item in _values(value)]
        if all(map(operator.is_, values, _values(value))):
            return value
        if isinstance(value, tuple):
            self._substitutes[id(value)] = value  # so that its id is not used again
            self._originals[id(value)] = _tuple_like(value, values)
            return self._originals[id(value)]
        _fill(value, values)
        return value

    def write_back(self) -> None:
        for original, before, after in self._copied:
            _fill(after, [*map(self.back, _values(after))])
            _write_back(original, before, after)


def run(body: Callable[..., Any], reporter: object, args: Any, kwargs: dict[str, Any]) -> Any:
    substitution = _Substitution()
    for value in (*args, *kwargs.values()):
        substitution.find(value)
    arrays = [*substitution.arrays.values()]
    if _tblob.StandIn in map(type, arrays):  # it is part of another fused function
        return body(*args, **kwargs)

    def call(*stand_ins: Any) -> Any:
        for array, stand_in in zip(arrays, stand_ins, strict=True):
            substitution.add(array, stand_in)
        forth = substitution.forth
        return body(*map(forth, args), **{key: forth(value) for key, value in kwargs.items()})

    try:
        return substitution.back(_tblob.run_fused(call, reporter, *arrays))
    finally:
        substitution.write_back()
