_tblob.__prefix__:
    \from typing import Any, Protocol, TypeAlias
    class _Producer(Protocol):
        @property
        def __dlpack__(self) -> Any: ...

    _Operand: TypeAlias = _Producer | complex
    _Axis: TypeAlias = int | str | tuple[int | str, ...] | list[int] | list[str] | None
    __version__: str

_tblob.Tensor.__(eq|ne)__:
    def __\1__(self, other: _Operand) -> Tensor: ...  # type: ignore[override]

_tblob.Tensor.__hash__:
    __hash__: None  # type: ignore[assignment]

_tblob.Tensor.__(release_)?buffer__:

_tblob.Tensor.__suffix__:
    def __buffer__(self, flags: int, /) -> memoryview: ...
