"""Tell the journal what each citation of lines means, so that it stays watched until history knows."""

from collections.abc import Container, Iterable, Mapping, Sequence
from contextlib import suppress

from citecheck.actions.edits import is_as_checked
from citecheck.actions.saving import Rewrite
from citecheck.citations.lines.baselines import tracking_of
from citecheck.citations.lines.followed import Followed
from citecheck.citations.links.cited import Position
from citecheck.core.errors import CitecheckError, UnreadableError
from citecheck.history.documents import text_of
from citecheck.history.journal_files import journal_of
from citecheck.history.lines.journal import Meant, Noted, note
from citecheck.history.lines.versions import occurrences_in
from citecheck.history.past import JOURNAL, UNCOMMITTED, Past
from citecheck.project import Project


def watch(project: Project, citations: Sequence[Followed]) -> None:
    """Note the documents that have new citations, though nothing in them needs a repair."""
    with suppress(CitecheckError):  # Without a journal, the verdicts are those of a fresh clone.
        documents = {one.cited.document for one in citations if one.is_new and _meant(project, Past(project), one)}
        unchanged = {path: Rewrite(project.snapshot.read(path), project.snapshot.read(path)) for path in documents}
        if noted_versions := versions_to_note(project, unchanged, citations, fixed=()):
            note(project, noted_versions, journal_of(project).index().get("unfinished"))


def versions_to_note(
    project: Project, rewrites: Mapping[str, Rewrite], citations: Iterable[Followed], fixed: Container[Position]
) -> dict[str, list[Noted]]:
    """Each document before and after its rewrite."""
    if not project.snapshot.git:
        return {}
    watched: dict[str, list[Followed]] = {}
    for followed in citations:
        if followed.cited.document in rewrites and followed.drift:
            watched.setdefault(followed.cited.document, []).append(followed)
    past = Past(project)
    return {path: _before_and_after(project, past, rewrites[path], group, fixed) for path, group in watched.items()}


def _before_and_after(
    project: Project, past: Past, rewrite: Rewrite, citations: Sequence[Followed], fixed: Container[Position]
) -> list[Noted]:
    of_lines = {one.cited.position[1:]: one for one in citations if one.cited.selector.kind == "lines"}
    meant = {place: _meant(project, past, one) for place, one in of_lines.items()}
    repaired = {
        place: _read(past, UNCOMMITTED, one.destination.path) if one.destination else None
        for place, one in of_lines.items()
        if one.cited.position in fixed
    }
    tracking = tracking_of(project.settings, citations[0].cited.dialect)
    before, after = (occurrences_in(text_of(data), tracking) for data in rewrite)
    noted_versions = [Noted(before, [meant.get(one[:2]) for one in before])]
    if len(after) == len(before):
        noted_versions.append(Noted(after, [repaired.get(one[:2], meant.get(one[:2])) for one in before]))
    return noted_versions


def _meant(project: Project, past: Past, followed: Followed) -> Meant | None:
    cited, baseline, drift, _ = followed
    if not (baseline and drift) or baseline.pin:
        return None
    if followed.is_new:
        # If only a part of the file's edits is staged, the number may have been typed for either version.
        is_clear = project.snapshot.is_file(cited.path) and is_as_checked(project, cited.path)
        meant = _read(past, UNCOMMITTED, cited.path) if is_clear else None
        # A number that shows nothing yet may have been typed for code that is still to be written.
        return meant if meant and any(meant.lines[cited.selector.first - 1 : cited.selector.last]) else None
    noted = baseline.noted
    if noted and (noted.commit.startswith(JOURNAL) or noted.rival is None):
        meant = _read(past, noted.commit, noted.path or (drift.then.path if drift.then else cited.path))
        return meant and meant._replace(is_doubted=noted.rival is not None)
    if drift.rivals is not None and baseline.origin.rival == UNCOMMITTED:  # The doubt must outlast this run.
        meant = _read(past, UNCOMMITTED, cited.path)
        return meant and meant._replace(is_doubted=True)
    return _read(past, drift.then.commit, drift.then.path) if drift.then and drift.rivals is None else None


def _read(past: Past, commit: str, path: str) -> Meant | None:
    with suppress(UnreadableError):
        if lines := past.lines(commit, path):
            return Meant(path, lines)
    return None
