"""What `--fix` knew when it last saw a document, for as long as history may not know it.

To history, an uncommitted number means the file as it will be committed. That is wrong if the code is edited again
after `--fix`. So the journal keeps the citations before and after each fix, with the version of the file that each one
meant. It can only add findings to those of a fresh clone.
"""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Any, NamedTuple

from citecheck.code.passages.passage import digest, redacted_lines
from citecheck.core.errors import UnreadableError
from citecheck.core.lines import Lines
from citecheck.history.history import History, history_of
from citecheck.history.journal_files import journal_of
from citecheck.history.lines.identity import Occurrence, match_occurrences
from citecheck.history.lines.lineage import CitingDocument, carry_origins
from citecheck.history.lines.versions import DocumentVersions, Version
from citecheck.history.past import CUT_OFF, JOURNAL, UNCOMMITTED, Origin, Past
from citecheck.history.rewrites import reverted_by, rewrites_of
from citecheck.project import Project

_ENTRIES_KEPT = 8  # Of each document. An earlier one may be staged, or come back with an undo.
_SECONDS_KEPT = 30 * 24 * 3600
_DOUBTED = "doubted"

# Its "rows" have each citation's path, selector and wording, and then the path and name of the text that it meant.
Entry = Mapping[str, Any]


class Meant(NamedTuple):
    """The file that a citation cites, as it was."""

    path: str
    lines: Lines
    is_doubted: bool = False  # The citation may be a new one that took the number of the one that meant this.


class Noted(NamedTuple):
    """One version of a document."""

    occurrences: Sequence[Occurrence]
    meanings: Sequence[Meant | None]  # One for each. None if it is not known.


class Recalled(NamedTuple):
    """By index of a document's present occurrences."""

    origins: dict[int, Origin]
    retyped: set[int]  # History takes them for old, but `--fix` has since left the document without them.


def recall(
    project: Project, past: Past, document: CitingDocument, entries: Sequence[Entry], introduced: Sequence[Origin]
) -> Recalled:
    """What the journal's entries for a document add to the origins that history gives."""
    targets = [occurrence.target for occurrence in document.occurrences]

    def distance(entry: Entry) -> tuple[int, bool]:
        theirs = [occurrence.target for occurrence in _occurrences(entry)]
        return len(set(targets) ^ set(theirs)), targets != theirs

    ours = [one for one in reversed(entries) if _is_of_this_history(project, past.history, document.path, one)]
    entry = min(ours, key=distance, default=None)
    # After a squash by hand, the document comes from a later fix, by steps that nothing records.
    if not entry or any(one["time"] >= entry["time"] and distance(one)[0] < distance(entry)[0] for one in entries):
        return Recalled({}, set())
    old = CitingDocument(document.path, _occurrences(entry))
    origins = [_origin_in(project, row) for row in entry["rows"]]
    match = match_occurrences(document.occurrences, old.occurrences)
    found = {index: origins[old_index] for index, old_index in match.same.items()}
    if match.open_new and match.open_old:
        carried = carry_origins(past, UNCOMMITTED, document, old, match, {j: origins[j] for j in match.open_old})
        # A citation of another file is more likely new than a correction that kept the number.
        noted_targets = {old.occurrences[j].target for j in match.open_old}
        carried = {index: origin for index, origin in carried.items() if targets[index] in noted_targets}
        # These were edited since the fix, so the journal knows no better than history which is which.
        found |= {index: origin._replace(rival=UNCOMMITTED) for index, origin in carried.items()}
    rows = (pair for other in reversed(ours) for pair in zip(_occurrences(other), other["rows"], strict=True))
    kept = {one.target for one in old.occurrences}
    given_up = {one.target: row for one, row in rows if one.target not in kept}
    for index in match.open_new:  # A revert may bring back one that only an earlier entry has.
        if targets[index] in given_up and reverted_by(past.history, introduced[index].commit):
            found[index] = _origin_in(project, given_up[targets[index]])._replace(rival=UNCOMMITTED)
    retyped = {
        index
        for index in match.open_new
        if targets[index] in given_up and _is_older(past.history, introduced[index].commit, entry)
    }
    return Recalled({index: origin for index, origin in found.items() if origin.commit.startswith(JOURNAL)}, retyped)


def _occurrences(entry: Entry) -> list[Occurrence]:
    return [Occurrence(0, 0, *row[:3]) for row in entry["rows"]]


def _origin_in(project: Project, row: Sequence[str]) -> Origin:
    if not (row[3:] and journal_of(project).read(row[4])):
        return Origin(CUT_OFF)
    return Origin(row[4], row[3], rival=UNCOMMITTED if _DOUBTED in row[5:] else None)


def _is_older(history: History, commit_id: str, entry: Entry) -> bool:
    since = takewhile(lambda one: one.id != entry.get("head") and one.time >= entry["time"], history.commits())
    return commit_id not in (UNCOMMITTED, CUT_OFF) and all(commit.id != commit_id for commit in since)


def _is_of_this_history(project: Project, history: History, document: str, entry: Entry) -> bool:
    """Whether the document comes from the one that was fixed. It does not on an older commit or another branch."""
    if not history.tips:
        return not entry.get("head") and not entry.get("base")
    if entry["time"] < history.time_of(history.tips[0]) - _SECONDS_KEPT:
        return False
    document, base = entry.get("document", document), entry.get("base")
    if base == history.blob_at(history.tips[0], document):
        return True
    since = list(takewhile(lambda commit: commit.time >= entry["time"], history.commits()))
    edits = [commit for commit in since if document in commit.changes][:_ENTRIES_KEPT]
    if any(commit.changes[document].old == base for commit in edits):
        return True
    dropped = (source for commit in edits for source in rewrites_of(project).dropped_by(commit.id))
    return any(source.commit == entry.get("head") for source in dropped)


def entries_before_a_rename(
    versions: DocumentVersions, version: Version, journal: Mapping[str, Sequence[Entry]]
) -> list[Entry]:
    """Those of a document that is gone, if history says that it became this one, or it had most of its citations."""
    gone = {path: entries for path, entries in journal.items() if path not in versions.project.snapshot.entries}
    if not any(gone.values()):
        return []
    names: list[str] = []
    with suppress(UnreadableError):
        names += versions.earlier_paths(version, since=min(one["time"] for each in gone.values() for one in each))
    ours = {(one.target, one.wording) for one in versions.occurrences(version)}
    for path, entries in gone.items():
        theirs = {(one.target, one.wording) for entry in entries for one in _occurrences(entry)}
        if 2 * len(ours & theirs) > len(ours):
            names.append(path)
    return next(([{**entry, "document": path} for entry in gone[path]] for path in names if path in gone), [])


def entries_of(project: Project) -> dict[str, list[Entry]]:
    """By document, oldest first."""
    entries: dict[str, list[Entry]] = journal_of(project).index().get("documents", {})
    return entries


def note(project: Project, noted: Mapping[str, Sequence[Noted]], unfinished: object) -> None:
    """`unfinished` is whatever the next run needs in order to finish this one, should it be cut short."""
    now, history = int(time.time()), history_of(project)
    head = history.tips[0] if history and history.tips else ""
    texts: dict[str, bytes] = {}
    documents = {
        path: kept
        for path, old in entries_of(project).items()
        if (kept := [e for e in old if e["time"] > now - _SECONDS_KEPT])
    }
    for path, versions in noted.items():
        base = history.committed_blob(path) if history else ""
        for occurrences, meanings in versions:
            rows = []
            for occurrence, meaning in zip(occurrences, meanings, strict=True):
                row = [occurrence.path, occurrence.selector, occurrence.wording]
                if meaning:
                    name, data = meaning.lines.derived(_as_stored)
                    texts[name] = data
                    row += [meaning.path, name, _DOUBTED] if meaning.is_doubted else [meaning.path, name]
                rows.append(row)
            older = [entry for entry in documents.get(path, ()) if entry["rows"] != rows]
            documents[path] = [*older, {"time": now, "head": head, "base": base, "rows": rows}][-_ENTRIES_KEPT:]
    journal_of(project).write({"documents": documents, "unfinished": unfinished}, texts)


def _as_stored(lines: Lines) -> tuple[str, bytes]:
    kept = redacted_lines(lines)
    return JOURNAL + digest(kept)[-32:], "".join(f"{line}\n" for line in kept).encode("utf-8", "replace")
