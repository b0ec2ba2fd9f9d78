"""Layers out: where they go, and how they look when they load."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, ClassVar

from qgis.core import (
    QgsDataSourceUri,
    QgsFeatureSink,
    QgsMapLayer,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingLayerPostProcessorInterface,
    QgsProcessingOutputLayerDefinition,
    QgsProcessingUtils,
    QgsProject,
    QgsProperty,
    QgsVectorLayer,
)

from ..core.files import cannot_write, refuse_overwriting
from ..core.index.geopackage import LAYER, layer_names
from .call import Call
from .chosen_files import without_options
from .fields import make_fields
from .geometry import crs_of
from .tables import Table

Style = Callable[[Any], None]


def write_table(call: Call, table: Table, style: Style) -> str:
    """Call it once all is computed, so that a failure or a cancel leaves no output."""
    return write_tables(call, [table], len(table.rows), style)


def write_tables(call: Call, tables: Iterable[Table], count: int, style: Style) -> str:
    """The same for one or more parts of a table of `count` rows. The progress bar runs on from where it is."""
    remaining = iter(tables)
    table = next(remaining)
    call.progress.check()
    values = {**call.values, "OUTPUT": _sparing_other_layers(call)}
    fields, crs = make_fields(table.fields), crs_of(table.crs)
    sink, layer = call.algorithm.parameterAsSink(values, "OUTPUT", call.context, fields, table.geometry_type, crs)
    if sink is None:
        raise QgsProcessingException(call.algorithm.invalidSinkError(values, "OUTPUT"))
    step = (100 - call.feedback.progress()) / max(count, 1)
    for part in itertools.chain([table], remaining):
        # Half a file must not be left behind, but half a layer in memory goes with the context.
        if call.context.temporaryLayerStore().mapLayer(layer):
            call.progress.check()
        for feature in part.features():
            if not sink.addFeature(feature, QgsFeatureSink.Flag.FastInsert):
                raise cannot_write(layer, sink.lastError())
        call.feedback.setProgress(min(call.feedback.progress() + step * len(part.rows), 100))
    sink.flushBuffer()
    style_on_load(call, layer, style)
    return str(layer)


def raster_output(call: Call, style: Style) -> str:
    path = str(call.get("OutputLayer", "OUTPUT"))
    refuse_overwriting([path], call.input_paths())
    style_on_load(call, path, style)
    return path


def index_output(call: Call, style: Style) -> str:
    """The path of a new index. It is the layer of tiles that loads, whatever else the file holds."""
    asked = str(call.get("OutputLayer", "OUTPUT"))
    path = str(QgsProcessingUtils.generateTempFilename("index.gpkg")) if asked.startswith("memory:") else asked
    loading = call.context.layersToLoadOnCompletion()
    if asked in loading:
        loading[f"{path}|layername={LAYER}"] = loading.pop(asked)
        call.context.setLayersToLoadOnCompletion(loading)
        style_on_load(call, f"{path}|layername={LAYER}", style)
    return path


def style_on_load(call: Call, layer: str, style: Style) -> None:
    if call.context.willLoadLayerOnCompletion(layer):
        call.context.layerToLoadOnCompletionDetails(layer).setPostProcessor(_Styler.of(style))


class _Styler(QgsProcessingLayerPostProcessorInterface):
    #: QGIS holds only the C++ half, and calls it after the algorithm is gone.
    _waiting: ClassVar[list[_Styler]] = []

    @classmethod
    def of(cls, style: Style) -> _Styler:
        styler = cls()
        styler.style = style
        cls._waiting = [*cls._waiting[-999:], styler]
        return styler

    def postProcessLayer(
        self, layer: QgsMapLayer, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> None:
        self.style(layer)
        layer.triggerRepaint()


def _sparing_other_layers(call: Call) -> Any:
    """The destination, changed to one layer if it is a GeoPackage with others: QGIS would replace the whole file."""
    value, path = call.values.get("OUTPUT"), call.destination()
    refuse_overwriting([path], call.input_paths())
    others = layer_names(path) - {Path(path).stem} if path.lower().endswith(".gpkg") else set()
    if not others:
        return value
    uri = QgsDataSourceUri()
    uri.setDatabase(path)
    uri.setDataSource("", Path(path).stem, "geom")
    if not isinstance(value, QgsProcessingOutputLayerDefinition):
        return f"ogr:{uri.uri()}"
    changed = QgsProcessingOutputLayerDefinition(value)
    changed.sink = QgsProperty.fromValue(f"ogr:{uri.uri()}")
    return changed


def reload_layers(project: QgsProject | None, path: str) -> None:
    """Show the new content of a GeoPackage in the layers that have it open."""
    for layer in project.mapLayers().values() if project else ():
        if isinstance(layer, QgsVectorLayer) and Path(without_options(layer.source())) == Path(path):
            layer.reload()
            layer.updateFields()
            layer.updateExtents(True)
            layer.triggerRepaint()
