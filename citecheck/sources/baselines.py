"""What each citation is compared with: its pin, or else the commit that introduced it."""

from collections.abc import Iterable
from typing import NamedTuple

from citecheck.project import Project
from citecheck.sources.cited import Cited, Position
from citecheck.sources.origins import UNCOMMITTED, Origins
from citecheck.sources.pinning import PinFinder
from citecheck.sources.tracking import is_frozen, is_tracked
from citecheck.stores.jsonl import Row


class Baseline(NamedTuple):
    pin: Row | None
    origin: str = UNCOMMITTED  # A commit id, UNCOMMITTED or CUT_OFF. Not looked up when there is a pin.


def find_baselines(project: Project, citations: Iterable[Cited], pins: Iterable[Row]) -> dict[Position, Baseline]:
    """Citations that are neither pinned nor tracked get none."""
    finder, origins = PinFinder(project, pins), Origins(project)
    by_document: dict[str, list[Cited]] = {}
    for cited in citations:
        if is_tracked(project.settings, cited) or finder.may_have(cited.document):
            by_document.setdefault(cited.document, []).append(cited)

    baselines: dict[Position, Baseline] = {}
    unpinned: dict[str, dict[Position, int]] = {}  # The index of each one's mark.
    for document, group in by_document.items():
        if is_frozen(project.settings, document):
            continue
        marks = origins.current_marks(document, group[0].dialect)
        index_at = {(document, mark.line, mark.column): index for index, mark in enumerate(marks)}
        group = [cited for cited in group if cited.position in index_at]
        if group and finder.may_have(document):
            found = finder.pins_of(group, [marks[index_at[cited.position]] for cited in group])
            baselines |= {position: Baseline(pin) for position, pin in found.items()}
        for cited in group:
            if cited.position not in baselines and is_tracked(project.settings, cited):
                unpinned.setdefault(document, {})[cited.position] = index_at[cited.position]

    if unpinned:
        introduced = origins.of_documents({document: by_document[document][0].dialect for document in unpinned})
        for document, indexes in unpinned.items():
            baselines |= {position: Baseline(None, introduced[document][at]) for position, at in indexes.items()}
    return baselines
