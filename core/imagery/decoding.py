"""Decoding JPEG 2000 once, for work that reads a scene twice. It takes many times longer than all the rest."""

from __future__ import annotations

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from osgeo import gdal

from ..files import draft_beside
from ..parallel import BLOCK_CACHE
from ..progress import Progress
from .datasets import attempt, is_jpeg_2000, open_dataset
from .scene import Band, Scene
from .writer import confirm_room

_CACHE_BYTES = 128 << 20


@contextmanager
def decoded(scene: Scene, bands: Sequence[Band], beside: str, progress: Progress) -> Iterator[Scene]:
    """The scene with plain copies in place of those bands' JPEG 2000 files, for as long as the context lasts.

    The copies lie beside a path. A file stays as it is if its copy would take much of the room there, or fails.
    """
    files = list(scene.files)
    with draft_beside(beside) as draft:
        # The output will need room too: up to a float32 for each band.
        spare = shutil.disk_usage(draft.parent).free / 2 - 4 * len(bands) * scene.grid.width * scene.grid.height
        numbers = sorted({band.file for band in bands})
        for done, number in enumerate(numbers):
            dataset, path = open_dataset(files[number].address), draft.with_name(f"{number}.tif")
            size = dataset.RasterXSize * dataset.RasterYSize * dataset.RasterCount * _bits(dataset) / 8
            if is_jpeg_2000(dataset) and size < spare:
                spare -= size
                if _copy(dataset, path, progress.part(done / len(numbers), (done + 1) / len(numbers))):
                    files[number] = replace(files[number], address=str(path))
                progress.check()
        yield replace(scene, files=tuple(files), dependencies=tuple(scene.addresses))


def _bits(dataset: gdal.Dataset) -> int:
    return int(gdal.GetDataTypeSize(dataset.GetRasterBand(1).DataType))


def _copy(dataset: gdal.Dataset, path: Path, progress: Progress) -> bool:
    def go_on(share: float, *_: object) -> bool:
        progress.report(share)
        return not progress.is_cancelled()

    # Left alone, GDAL would pack Sentinel-2's values into their 15 bits, which is slow to read.
    options = ["TILED=YES", "BIGTIFF=IF_SAFER", f"NBITS={_bits(dataset)}"]
    with BLOCK_CACHE.at_most(_CACHE_BYTES):
        made = attempt(lambda: gdal.Translate(str(path), dataset, creationOptions=options, callback=go_on) is not None)
    if made:
        confirm_room(path)
    return bool(made)
