"""The settings of the process."""

from tblob import _tblob

__all__ = ["get_num_threads", "isa", "set_num_threads", "set_reuse_limit"]


def set_num_threads(count: int) -> None:
    """Sets the most threads that a call uses. 0 restores the default."""
    _tblob.set_num_threads(count)


def get_num_threads() -> int:
    """The most threads that a call uses."""
    return _tblob.get_num_threads()


def set_reuse_limit(bytes: int) -> None:
    """Sets how many bytes of freed tensors are kept for new ones. It starts at 128 MiB, and 0 turns
    reuse off."""
    _tblob.set_reuse_limit(bytes)


def isa() -> str:
    """The instruction set in use, such as "avx2"."""
    return _tblob.isa()
