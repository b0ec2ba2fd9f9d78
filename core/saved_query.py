"""A query as a file. It holds its examples' pixels, so that it runs on any index of the same bands."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from . import records
from .arrays import Array
from .errors import LookalikeError
from .examples import Example, image_example, tile_examples, with_pixels
from .files import scratch_folder
from .i18n import tr
from .imagery.grid import Grid
from .imagery.rasters import open_raster
from .imagery.shapes import Outline, Window
from .imagery.writer import as_floats, create, metadata_of, with_nan, writing
from .index.reading import Index

FORMAT = "lookalike-query"
VERSION = 1
_MOST_PIXELS = 1 << 22
_TIFF_SIGNATURES = (b"II*\0", b"MM\0*")


@dataclass(frozen=True)
class _SavedExample:
    positive: bool
    #: Its pixels as a GeoTIFF; empty for a tile whose imagery was out of reach.
    geotiff: bytes
    #: The name and grid of its source, by which another index knows the same scene, and its window there.
    source_name: str
    grid: tuple[Grid, ...]
    window: Window
    #: For a window of the index.
    tile_id: int
    size: int
    #: For a region, the rings of each of its polygons, in the pixels of its source.
    outline: tuple[tuple[Array, ...], ...] = ()


@dataclass(frozen=True)
class _SavedQuery:
    #: The build id of the index whose tile ids it uses.
    build_id: str
    examples: tuple[_SavedExample, ...]


def save_query(path: str, index: Index, examples: Sequence[Example]) -> None:
    saved = []
    for example in examples:
        source = () if example.source is None else (index.sources.record(example.source).scene,)
        name, grid = "".join(scene.name for scene in source), tuple(scene.grid for scene in source)
        pixels = _geotiff(with_pixels(index, example))
        place = (example.window, example.tile_id, example.size)
        outline = tuple(map(tuple, example.outline.polygons)) if example.outline else ()
        saved.append(_SavedExample(example.positive, pixels, name, grid, *place, outline))
    records.save_file(_SavedQuery(index.build_id, tuple(saved)), path, FORMAT, VERSION)


def load_query(path: str, index: Index) -> list[Example]:
    refusal = tr("“{path}” is not a saved query: choose a file that the Lookalike panel saved.").format(path=path)
    query = records.load_file(_SavedQuery, path, FORMAT, VERSION, refusal)
    examples = []
    for saved in query.examples:
        has_rings = all(
            rings and all(ring.shape[1:] == (2,) and len(ring) for ring in rings) for rings in saved.outline
        )
        if min(saved.window) < 0 or max(saved.window) >= 2**31 or not has_rings:
            raise LookalikeError(refusal)
        if (
            query.build_id == index.build_id
            and saved.size in index.settings.sizes
            and index.values([], [saved.tile_id % 2**63])
        ):
            (tile,) = tile_examples(index, [saved.tile_id], saved.positive)
            examples.append(replace(tile, window=saved.window, size=saved.size))
        elif not saved.geotiff:
            raise LookalikeError(
                tr(
                    "“{path}” was saved without its imagery, so it runs only on its own index: save it again there."
                ).format(path=path)
            )
        else:
            example = _from_geotiff(index, saved, Path(path).stem, refusal)
            source = _source_of(index, saved)
            outline = Outline(saved.outline) if saved.outline else None
            placed = replace(example, source=source, window=saved.window, outline=outline)
            examples.append(example if source is None else placed)
    return examples


def _geotiff(example: Example) -> bytes:
    if example.patch is None or example.scene is None:
        return b""
    pixels = with_nan(example.patch.pixels.copy(), example.patch.valid)
    grid = example.scene.grid.window(*example.window[:2], pixels.shape[2], pixels.shape[1])
    with scratch_folder(tempfile.gettempdir()) as folder:
        path = folder / "example.tif"
        with writing(path):
            bands, metadata = as_floats(example.scene.bands), metadata_of(example.scene)
            dataset = create(str(path), grid, bands, pixels.dtype, metadata, ["COMPRESS=DEFLATE", "INTERLEAVE=BAND"])
            dataset.WriteArray(pixels)
            del dataset
        return path.read_bytes()


def _from_geotiff(index: Index, saved: _SavedExample, name: str, refusal: str) -> Example:
    # Anything but a TIFF could name other files for GDAL to fetch.
    if not saved.geotiff.startswith(_TIFF_SIGNATURES):
        raise LookalikeError(refusal)
    with scratch_folder(tempfile.gettempdir()) as folder:
        path = folder / "example.tif"
        path.write_bytes(saved.geotiff)
        scene = replace(open_raster(str(path)), title=name)
        if scene.grid.width * scene.grid.height > _MOST_PIXELS:
            raise LookalikeError(refusal)
        return image_example(index, scene, saved.positive)


def _source_of(index: Index, saved: _SavedExample) -> int | None:
    named = (source for source, entry in index.sources.entries.items() if entry.name == saved.source_name)
    return next((source for source in named if (index.sources.record(source).scene.grid,) == saved.grid), None)
