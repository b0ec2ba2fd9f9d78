"""The BLAS library that numpy multiplies matrices with, which QGIS's process can get wrong in two ways."""

from __future__ import annotations

import ctypes
import itertools
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np

_ROUTINES = [f"cblas_{kind}{name}" for kind in "sd" for name in ("axpy", "dot", "gemm", "gemv", "syrk")]


def thread_controls() -> tuple[Callable[[], int], Callable[[int], object]]:
    """What reads and sets OpenBLAS's thread count. In QGIS, an environment variable would come too late."""
    # Windows does not look for a name among a library's dependencies, so the DLL that wheels bundle is opened too.
    site = Path(np.__file__).parent.parent
    bundled = [path for folder in ("numpy.libs", "numpy/.libs") for path in (site / folder).glob("*openblas*.dll")]
    libraries = [ctypes.CDLL(str(path)) for path in (_numpy_library(), *bundled)]
    for library, prefix, suffix in itertools.product(libraries, ("", "scipy_"), ("", "64_")):
        name = f"{prefix}openblas_%s_num_threads{suffix}"
        if hasattr(library, name % "set"):
            return getattr(library, name % "get"), getattr(library, name % "set")
    return int, int


@cache
def restore_numpys_own() -> int:
    """Give numpy back the BLAS that it was built with. Returns how many routines needed it.

    Debian's QGIS loads GSL, whose plain loops have the same names, and Linux binds numpy to whichever came first. That
    makes every product about twenty times slower. Here the pointers to those loops in numpy's writable data are
    set to the routines of the same names among numpy's own dependencies.
    """
    if sys.platform != "linux":
        return 0
    path = str(Path(_numpy_library()).resolve())
    first, own = ctypes.CDLL(None), ctypes.CDLL(path)
    pairs = [
        [ctypes.cast(getattr(library, name), ctypes.c_void_p).value or 0 for library in (first, own)]
        for name in _ROUTINES
        if hasattr(first, name) and hasattr(own, name)
    ]
    restored = 0
    for mapping in Path("/proc/self/maps").read_text(errors="replace").splitlines():
        if mapping.endswith(" " + path) and mapping.split()[1] == "rw-p":
            start, end = (int(address, 16) for address in mapping.split()[0].split("-"))
            pointers = np.frombuffer(memoryview((ctypes.c_char * (end - start)).from_address(start)), np.uintp)
            for wrong, right in pairs:
                places = np.flatnonzero((pointers == np.uintp(wrong)) & (wrong != right))
                pointers[places] = right
                restored += len(places)
    return restored


def _numpy_library() -> str:
    module = sys.modules.get("numpy._core._multiarray_umath") or sys.modules["numpy.core._multiarray_umath"]
    return str(module.__file__)
