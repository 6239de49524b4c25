"""Strided copies, casts and fused elementwise kernels on any DLPack tensor."""

from tblob._tblob import *  # noqa: F403
from tblob._tblob import version as _version

__version__ = _version()
