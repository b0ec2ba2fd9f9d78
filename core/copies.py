"""Exact *copies* of a patch in an index: the landmarks say where to look, and the pixels there confirm them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

import numpy as np

from .arrays import Array
from .catalogue import Catalogue
from .errors import LookalikeError
from .imagery.grid import Grid
from .imagery.reader import Reader
from .imagery.shapes import Window
from .index.reading import Index
from .landmarks import likely_copies
from .patch import Patch
from .places import overlapping

#: How much is read to confirm the copies of one example.
_PIXELS_TO_CONFIRM = 1 << 18


def copies_of(patch: Patch, index: Index, own: tuple[int | None, int, int]) -> Iterator[tuple[int, Window]]:
    """The source and window of each place with the very same pixels, other than the patch's own source, x and y."""
    height, width = patch.valid.shape
    reader = cache(lambda source: Reader(index.sources.scene(source)))
    places = [place for place in map(tuple, likely_copies(patch, index.landmarks).tolist()) if place != own]
    for source, x, y in places[: max(_PIXELS_TO_CONFIRM // patch.valid.size, 2)]:
        grid = index.sources.record(source).scene.grid if source in index.sources.entries else Grid(0, 0)
        if 0 <= x <= grid.width - width and 0 <= y <= grid.height - height:
            with suppress(LookalikeError):  # Imagery that is out of reach cannot confirm it.
                there = reader(source).read(x, y, width, height).keeping(patch.valid)
                if np.array_equal(there.pixels.astype("f4", copy=False), patch.pixels.astype("f4", copy=False)):
                    yield source, (x, y, width, height)


def rows_at(catalogue: Catalogue, places: Sequence[tuple[int, Window]], shunned: Array) -> Array:
    """For each source and window, the row that lies most squarely on it, if one lies on it at all.

    A `shunned` row gives way to any other that lies about a third on it.
    """
    # One quick pass by row leaves little for each place to look through.
    tops, found = catalogue.boxes[:, 1], []
    is_near = np.zeros(tops.max() + 1, bool)
    for _, (_, y, _, height) in places:
        is_near[max(y + height // 2 - catalogue.size, 0) : y + height // 2 + 1] = True
    near = np.flatnonzero(is_near[tops])
    boxes, sources = catalogue.boxes[near], catalogue.source_ids[near]
    for source, window in places:
        rows = near[overlapping(boxes, np.array(window)) & (sources == source)]
        offsets = (2 * catalogue.boxes[rows, :2] + catalogue.boxes[rows, 2:]) - (2 * np.array(window[:2]) + window[2:])
        costs = np.square(offsets).sum(axis=1) + 2 * catalogue.size**2 * np.isin(rows, shunned)
        found += rows[np.argsort(costs, kind="stable")[:1]].tolist()
    return np.array(found, int)
