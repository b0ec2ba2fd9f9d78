"""A *question* is one thing that the user held up, as a plain value. The questions together get an *answer*."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from qgis.core import QgsGeometry

from ..core.errors import LookalikeError
from ..core.examples import Example
from ..core.filters import Filters
from ..core.imagery.shapes import Shape, Window
from ..core.index.reading import Index
from ..core.search import NO_FILTERS, Match, Query

NOWHERE = Shape(b"")


@dataclass(frozen=True)
class Question:
    positive: bool = True
    #: A region, and the ids of the raster layers that were visible under it, topmost first.
    shape: Shape = NOWHERE
    layers: tuple[str, ...] = ()
    #: Or a tile of one build of the index, and perhaps the detail of it that was marked.
    build_id: str = ""
    tile_id: int = 0
    window: Window = (0, 0, 0, 0)
    size: int = 0
    #: Or the path of an image, or of a saved query, and the file's time: a newer file is another question.
    image: str = ""
    saved: str = ""
    stamp: int = 0
    #: The places, among its examples, of those that the user took out.
    without: tuple[int, ...] = ()


@dataclass(frozen=True)
class Limits:
    #: 0 for more and more as the user scrolls.
    count: int = 0
    filters: Filters = NO_FILTERS
    #: Gives the polygons to search within, on any thread.
    within: Callable[[], Sequence[Shape]] | None = None


@dataclass(frozen=True, eq=False)
class Given:
    """An example, with its place among those of its question, and its ground in the index's CRS."""

    question: Question
    place: int
    example: Example
    ground: QgsGeometry


@dataclass(frozen=True, eq=False)
class Answer:
    index: Index
    given: Sequence[Given] = ()
    #: The questions that could not be read, and why.
    refused: Sequence[tuple[Question, LookalikeError]] = ()
    #: None without a positive example.
    query: Query | None = None
    filters: Filters = NO_FILTERS
    count: int = 0
    matches: Sequence[Match] = ()
    grounds: Sequence[QgsGeometry] = ()
    labels: Sequence[str] = ()
