"""One place in each of an index's sources."""

from __future__ import annotations

import numpy as np

from .examples import Example
from .ground import sources_under
from .imagery.shapes import Shape
from .index.reading import Index

#: A source that holds less than this share of a place's width or height does not show it.
_LEAST_SHARE = 0.5


def same_place(index: Index, ground: Shape) -> list[Example]:
    """The window that holds this ground in every source that has it, oldest first. No imagery is opened."""
    found = []
    for source in reversed(sources_under(index, ground)):
        grid = index.sources.record(source).scene.grid
        outline = ground.outline(grid)
        if window := outline.window(grid):
            spans = np.ptp(np.concatenate([rings[0] for rings in outline.polygons]), axis=0)
            if (window[2:] >= _LEAST_SHARE * spans).all():
                found.append(Example(source=source, window=window, outline=outline))
    return found
