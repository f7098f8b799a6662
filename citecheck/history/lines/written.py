"""When each citation of a document was written, by history, the reflog and the journal together."""

from collections.abc import Mapping
from typing import NamedTuple

from citecheck.history.history import history_of
from citecheck.history.lines.journal import entries_before_a_rename, entries_of, recall
from citecheck.history.lines.originals import Originals
from citecheck.history.lines.origins import Origins
from citecheck.history.lines.versions import DocumentVersions, Tracking
from citecheck.history.past import UNCOMMITTED, Origin, Past
from citecheck.project import Project
from citecheck.repo.inputs import Ask


class Written(NamedTuple):
    origin: Origin
    noted: Origin | None  # What the journal of `--fix` says, or else the commit that it was copied from.


def when_written(project: Project, past: Past, tracked: Mapping[str, Tracking]) -> dict[tuple[str, int, int], Written]:
    """By document, line and column."""
    if not tracked:
        return {}
    history = history_of(project)
    for path in tracked:
        with project.about(path):
            project.inputs.note(Ask.JOURNAL, path)
            if history:
                history.note_origins_in(path)
    with project.inputs.replaced_by():
        versions, journal = DocumentVersions(project, past), entries_of(project)
        introduced = Origins(versions).of_documents(tracked)
        originals = Originals(versions).corrections(tracked, introduced) if history else {}
        found = {}
        for path, origins in introduced.items():
            version = versions.current(path, tracked[path])
            document, noted = versions.document(version), originals.get(path, {})
            if history and (entries := journal.get(path) or entries_before_a_rename(versions, version, journal)):
                recalled = recall(project, past, document, entries, origins)
                for index in recalled.retyped:
                    origins[index] = origins[index]._replace(rival=origins[index].rival or UNCOMMITTED)
                    noted.pop(index, None)
                for index in recalled.origins.keys() & noted.keys():  # The reflog's own doubt must not be lost.
                    if origins[index].rival is None and recalled.origins[index].rival is not None:
                        origins[index] = origins[index]._replace(rival=noted[index].rival)
                noted |= {index: _combined(one, noted.get(index)) for index, one in recalled.origins.items()}
            for index, occurrence in enumerate(document.occurrences):
                found[path, occurrence.line, occurrence.column] = Written(origins[index], noted.get(index))
    return found


def _combined(recalled: Origin, original: Origin | None) -> Origin:
    """Where the journal has to guess which citation is which, it does not overrule the reflog. Both must agree."""
    if original is None or recalled.rival is None:
        return recalled
    return recalled._replace(rival=original.commit)
