import sys
from ctypes.util import find_library

import pytest
from command_line import printed_by

from lookalike.core.blas import thread_controls
from lookalike.core.parallel import one_blas_thread

#: GSL's BLAS is loaded first, as by Debian's QGIS.
AS_IN_QGIS = """
import ctypes, sys
ctypes.CDLL(sys.argv[1], ctypes.RTLD_GLOBAL)
import numpy
from lookalike.core.blas import restore_numpys_own
print(restore_numpys_own(), restore_numpys_own.__wrapped__(), (numpy.full((64, 64), 2.0) @ numpy.ones((64, 64))).mean())
"""


def test_numpy_gets_its_own_blas_back(tmp_path):
    if not find_library("gslcblas"):
        pytest.skip("needs GSL's BLAS")
    printed = printed_by(AS_IN_QGIS, tmp_path, find_library("gslcblas"))
    restored, left, product = map(float, printed.split())
    assert (left, product) == (0, 128)
    # Other builds of numpy may name their routines differently, or keep their pointers read-only.
    assert restored >= 6 or sys.base_prefix != "/usr"


def test_the_thread_count_is_restored_after_overlapping_jobs():
    count, _ = thread_controls()
    before = count()
    with one_blas_thread():
        with one_blas_thread():
            assert count() == 1
        assert count() == 1
    assert count() == before
