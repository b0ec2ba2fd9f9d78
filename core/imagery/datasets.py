"""Calls into GDAL that fail with a sentence for the user, whether or not the host turned GDAL's exceptions on."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from osgeo import gdal

from ..errors import LookalikeError
from ..files import does_not_exist
from ..i18n import tr
from .addresses import holder, is_remote, without_secrets

# That choice is the host's: it is process-wide, and other plugins depend on it.
warnings.filterwarnings("ignore", r"Neither \w+\.UseExceptions", FutureWarning, r"osgeo\.")

_READ_OPTIONS = {
    # libjpeg only warns about a truncated file, and returns grey pixels.
    "GDAL_ERROR_ON_LIBJPEG_WARNING": "TRUE",
    "GDAL_VRT_ENABLE_PYTHON": "NO",
    # Reading a .tar.gz would otherwise leave a file beside it.
    "CPL_VSIL_GZIP_WRITE_PROPERTIES": "NO",
}


@contextmanager
def quietly(**options: str) -> Iterator[None]:
    """Keep GDAL's messages, which may hold a URL's secrets, out of the log, and set options for this thread alone."""
    before = {name: gdal.GetThreadLocalConfigOption(name, None) for name in options}
    for name, value in options.items():
        gdal.SetThreadLocalConfigOption(name, value)
    gdal.PushErrorHandler("CPLQuietErrorHandler")
    gdal.ErrorReset()
    try:
        yield
    finally:
        gdal.PopErrorHandler()
        for name, value in before.items():
            gdal.SetThreadLocalConfigOption(name, value)


def attempt(call: Callable[[], Any]) -> Any:
    """What a GDAL call returns, or None if it fails."""
    with quietly():
        try:
            return call()
        except RuntimeError:
            return None


def unreadable(address: str, reason: str) -> LookalikeError:
    text = tr("“{path}” cannot be read as a raster ({reason}): check that it is a whole image file, or replace it.")
    return LookalikeError(without_secrets(text.format(path=address, reason=" ".join(reason.split()).rstrip("."))))


def reading(address: str, call: Callable[[], Any], **options: str) -> Any:
    """What a GDAL call that reads `address` returns."""
    with quietly(**_READ_OPTIONS, **options):
        try:
            result, reason = call(), gdal.GetLastErrorMsg()
        except RuntimeError as error:
            result, reason = None, str(error)
    if result is None:
        raise unreadable(address, reason)
    return result


def open_dataset(address: str) -> gdal.Dataset:
    if not is_remote(address) and not address.startswith("/vsimem/") and not os.path.exists(holder(address)):  # noqa: PTH110
        raise does_not_exist(holder(address))
    # Side-car files are looked for by name: listing a folder of thousands of chips for each one is quadratic. On a
    # server, each name tried would be a request.
    options = {"GDAL_DISABLE_READDIR_ON_OPEN": "EMPTY_DIR" if is_remote(address) else "TRUE"}
    # Uncompressed pixels on a disk are read several times faster past the block cache.
    options["GTIFF_DIRECT_IO"] = "NO" if address.startswith("/vsi") else "YES"
    return reading(address, lambda: gdal.OpenEx(address, gdal.OF_RASTER | gdal.OF_VERBOSE_ERROR), **options)


def is_jpeg_2000(dataset: gdal.Dataset) -> bool:
    return bool(dataset.GetDriver().ShortName.startswith("JP2"))
