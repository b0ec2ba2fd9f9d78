"""An evaluation in words, and as an HTML report."""

from __future__ import annotations

from pathlib import Path

from ..descriptors import descriptor_titles
from ..i18n import tr
from ..index.reading import Index
from ..report import COLOURS, element, line_plot, table, write_page
from .evaluation import RECALLS, Evaluation, Figures


def summary(evaluation: Evaluation) -> str:
    overall = evaluation.overall
    return tr(
        "Precision at {k} is {precision}, mAP {map} and normalised rank {rank}, "
        "over {queries} queries among {tiles} tiles."
    ).format(
        k=evaluation.k,
        precision=f"{overall.precision:.3f}",
        map=f"{overall.average_precision:.3f}",
        rank=f"{overall.normalised_rank:.3f}",
        queries=overall.queries,
        tiles=evaluation.tiles,
    )


def write_report(path: str, index: Index, evaluation: Evaluation, same_place: bool) -> None:
    groups = [(str(name), figures) for name, figures in evaluation.groups.items()]
    header = [
        tr("Query's source") if same_place else tr("Class"),
        tr("Queries"),
        tr("First result right"),
        tr("Precision at {k}").format(k=evaluation.k),
        tr("mAP"),
        tr("Normalised rank"),
    ]
    # One line to a colour: the weakest groups are the ones to look into.
    weakest = sorted(groups, key=lambda group: group[1].average_precision)[: len(COLOURS) - 1]
    lines = {tr("All queries"): evaluation.overall.curve, **{name: figures.curve for name, figures in weakest}}
    truth = (
        tr("A result is right if it shows the query's ground in another source.")
        if same_place
        else tr("A result is right if it has the query's label. Tiles without a label are left out of the search.")
    )
    measures = tr(
        "Precision is the share of the first results that are right. mAP is the mean precision at every right result "
        "of the whole ranking; 1 is perfect. Normalised rank is 0 if all right results come first, and about 0.5 by "
        "chance."
    )
    write_page(
        path,
        tr("Match quality of {name}").format(name=Path(index.path).name),
        element("p", summary(evaluation)),
        element("p", tr("Descriptor: {title}.").format(title=descriptor_titles()[index.settings.descriptor])),
        element("p", truth),
        table(header, [_row(*group) for group in [(tr("All queries"), evaluation.overall), *groups]]),
        element("p", measures),
        element("h2", tr("Precision and recall")),
        element("p", tr("For all queries, and for the {count} rows with the lowest mAP.").format(count=len(weakest))),
        line_plot(RECALLS, lines, tr("Recall"), tr("Precision")),
    )


def _row(name: str, figures: Figures) -> list[object]:
    return [name, figures.queries, figures.first, figures.precision, figures.average_precision, figures.normalised_rank]
