"""Strided copies, casts and fused elementwise kernels on any DLPack tensor."""

from tblob._tblob import *  # noqa: F403
from tblob._tblob import __version__ as __version__
