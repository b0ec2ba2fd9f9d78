"""A value for each window of a catalogue, as a raster over the whole index. Where sources overlap, the highest wins."""

from __future__ import annotations

import math

import numpy as np

from .arrays import Array, rows_by_value
from .catalogue import Catalogue
from .ground import tile_shapes
from .imagery.grid import Grid
from .imagery.scene import Band
from .imagery.shapes import Outline, Shape
from .imagery.writer import write_floats
from .index.reading import Index
from .index.settings import GRID
from .progress import QUIET, Progress
from .tiling import borders

#: Sources far apart would otherwise ask for a raster of mostly nothing.
_MOST_CELLS = 1 << 25
_STRIP_CELLS = 1 << 18


def write_heat_map(path: str, index: Index, catalogue: Catalogue, values: Array, progress: Progress = QUIET) -> None:
    by_source = rows_by_value(catalogue.source_ids)
    settings = index.settings
    step = dict(settings.details).get(catalogue.size, settings.tiling.step)
    # Half a step: the ground nearest to a window's centre is then a whole number of cells.
    grid = _map_grid(index, list(by_source), max(step / 2 if settings.kind == GRID else step / 16, 1))
    cells = np.full((grid.height, grid.width), np.nan, np.float32)
    for source, rows in progress.track(by_source.items(), len(by_source)):
        own = index.sources.record(source).scene.grid
        if settings.kind == GRID:
            _paint_lattice(cells, grid, own, catalogue.boxes[rows], values[rows])
        else:
            for row, shape in zip(rows, tile_shapes(index, rows)):
                _paint_outline(cells, grid, shape.outline(grid), values[row])
    write_floats(path, grid, [Band(0, 0, "similarity")], {}, [((0, 0, grid.width, grid.height), cells[None])])


def _map_grid(index: Index, sources: list[int], cell: float) -> Grid:
    """North up, with its cells on the first source's pixels if they are north up too."""
    grids = [index.sources.record(source).scene.grid for source in sources]
    corners = np.concatenate([grid.footprints(grid.whole, index.settings.crs)[0] for grid in grids])
    (west, south), (east, north) = np.nanmin(corners, axis=0), np.nanmax(corners, axis=0)
    middle = np.array([[grids[0].width // 2, grids[0].height // 2, 1, 1]])
    size = np.ptp(grids[0].footprints(middle, index.settings.crs)[0], axis=0) * cell
    size *= math.ceil(math.sqrt(((east - west) / size[0] + 2) * ((north - south) / size[1] + 2) / _MOST_CELLS))
    anchor = corners[0]
    west = anchor[0] - math.ceil(round((anchor[0] - west) / size[0], 4)) * size[0]
    north = anchor[1] + math.ceil(round((north - anchor[1]) / size[1], 4)) * size[1]
    width, height = (max(math.ceil(round(span, 4)), 1) for span in np.array([east - west, north - south]) / size)
    return Grid(
        width, height, (float(west), float(size[0]), 0.0, float(north), 0.0, -float(size[1])), index.settings.crs
    )


def _paint_lattice(cells: Array, grid: Grid, own: Grid, boxes: Array, values: Array) -> None:
    """Each cell takes the value of the source's window whose centre is nearest, if that window holds it."""
    window = Shape.of_window(own).outline(grid).window(grid)
    if window is None:
        return
    (columns, column_of), (rows, row_of) = (np.unique(boxes[:, axis], return_inverse=True) for axis in (0, 1))
    # The extra row and column are for cells that no window holds.
    table = np.full((len(rows) + 1, len(columns) + 1), np.nan, np.float32)
    table[row_of, column_of] = values
    x, y, width, height = window
    for strip in np.array_split(np.arange(y, y + height), min(width * height // _STRIP_CELLS + 1, height)):
        centres = np.stack(np.meshgrid(x + 0.5 + np.arange(width), strip + 0.5), axis=-1)
        across, down = own.to_pixels(grid.to_map(centres.reshape(-1, 2)), grid.crs).T
        found = table[_nearest(down, rows, boxes[0, 3]), _nearest(across, columns, boxes[0, 2])]
        part = cells[strip[0] : strip[-1] + 1, x : x + width]
        np.fmax(part, found.reshape(part.shape), out=part)


def _nearest(positions: Array, starts: Array, side: int) -> Array:
    """Along one axis, the window with the nearest centre; -1 if it does not hold the position."""
    near = np.searchsorted(borders(starts, side), positions)
    return np.where((positions >= starts[near]) & (positions <= starts[near] + side), near, -1)


def _paint_outline(cells: Array, grid: Grid, outline: Outline, value: float) -> None:
    if window := outline.window(grid):
        x, y, width, height = window
        part = cells[y : y + height, x : x + width]
        np.fmax(part, value, out=part, where=outline.pixels(window))
