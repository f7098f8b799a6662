"""The versions of a document in history, and the citations in each."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import accumulate, islice, takewhile
from typing import NamedTuple

from citecheck.core.dialect import Dialect
from citecheck.core.errors import UnreadableError
from citecheck.core.paths import name_of
from citecheck.formats import extract
from citecheck.formats.documents import read_document
from citecheck.formats.surroundings import words_of
from citecheck.formats.table import same_format
from citecheck.history.documents import DocumentTexts, Donors
from citecheck.history.history import history_of
from citecheck.history.lines.identity import Match, Occurrence, match_moved, match_occurrences, occurrences_of
from citecheck.history.lines.lineage import CitingDocument
from citecheck.history.past import Past
from citecheck.project import Project
from citecheck.repo.listing import commit_snapshot
from citecheck.repo.log import Change, Commit

_WORTH_COMPARING = 4000  # Characters.
_MOST_CANDIDATES = 50  # Documents that one may have been renamed from, or taken a paragraph from.


class Tracking(NamedTuple):
    """Which citations of a document are followed."""

    dialect: Dialect
    with_plain_links: bool = False  # Besides those of lines and `§` sections.


class Version(NamedTuple):
    path: str
    blob: str
    tracking: Tracking

    @property
    def key(self) -> str:
        return f"{self.path}\0{self.blob}\0{self.tracking.dialect.key}\0{self.tracking.with_plain_links}"


class DocumentVersions:
    def __init__(self, project: Project, past: Past) -> None:
        self.project, self.past = project, past
        self.texts = DocumentTexts(project.snapshot, history_of(project))
        self._occurrences: dict[tuple[str, Tracking], list[Occurrence]] = {}
        self._matches: dict[tuple[str, str, Tracking], Match] = {}
        self._removed_words = cache(self._find_removed_words)
        self._gone_since = cache(self._find_gone_since)

    def current(self, path: str, tracking: Tracking) -> Version:
        version = Version(path, self.texts.present(path), tracking)

        def read() -> list[Occurrence]:
            document = read_document(self.project, path, tracking.dialect)
            return occurrences_of(document, self.project.text(path), tracking.with_plain_links)

        self._remembered(version, read)
        return version

    def occurrences(self, version: Version) -> list[Occurrence]:
        return self._remembered(version, lambda: occurrences_in(self.texts.text(version.blob), version.tracking))

    def _remembered(self, version: Version, read: Callable[[], list[Occurrence]]) -> list[Occurrence]:
        if (key := (version.blob, version.tracking)) not in self._occurrences:
            rows = self.project.cache.memo(("occurrences", version._replace(path="").key), read)
            self._occurrences[key] = list(map(Occurrence._make, rows))
        return self._occurrences[key]

    def document(self, version: Version) -> CitingDocument:
        return CitingDocument(version.path, self.occurrences(version))

    def match(self, version: Version, before: Version) -> Match:
        new = self.occurrences(version)
        if version.blob == before.blob:
            return Match({index: index for index in range(len(new))}, [], [], {})

        def read() -> list[Occurrence]:
            text = self.texts.text(before.blob)
            unchanged = _if_untouched(new, self.texts.text(version.blob), text, before.tracking)
            return occurrences_in(text, before.tracking) if unchanged is None else unchanged

        if (key := (version.blob, before.blob, version.tracking)) not in self._matches:
            self._matches[key] = match_occurrences(new, self._remembered(before, read))
        return self._matches[key]

    def strangers(
        self, version: Version, indexes: Iterable[int], sources: Iterable[tuple[Version, Match]]
    ) -> list[int]:
        """The occurrences for which these earlier versions have nothing with the same target or the same words."""
        new, left = self.occurrences(version), list(indexes)
        for before, match in sources:
            targets = {self.occurrences(before)[j].target for j in match.open_old}
            left = [i for i in left if not (i in match.same or i in match.rewritten or new[i].target in targets)]
        return left

    def committed(self, commit_id: str, version: Version) -> Version | None:
        """The document in another commit, perhaps under an earlier name."""
        history = self.past.history
        if not (blob := history.blob_at(commit_id, version.path)):
            return self._renamed_from(version, self._gone_since(commit_id))
        if version.blob != blob and self.texts.is_present(version.blob) and history.holds(commit_id, version.path):
            self._occurrences.setdefault((blob, version.tracking), self.occurrences(version))  # Git only converts it.
        return version._replace(blob=blob)

    def before(self, commit: Commit, parent: str, version: Version) -> Version | None:
        if parent != commit.parents[0]:
            blob = self.past.history.blob_at(parent, version.path)
            return version._replace(blob=blob) if blob else None
        if old := commit.changes[version.path].old:
            return version._replace(blob=old)
        return self._renamed_from(version, {path: old for path, (old, new) in commit.changes.items() if not new})

    def earlier_paths(self, version: Version, since: int) -> Iterator[str]:
        """The names that the document has had in commits since that time, newest first."""
        history = self.past.history
        known = self.committed(history.tips[0], version) if history.tips else None
        for commit in takewhile(lambda commit: commit.time >= since, history.commits()):
            if known is None:
                return
            old, new = commit.changes.get(known.path, ("", ""))
            if new and not old and commit.parents:
                yield known.path
                known = self.before(commit, commit.parents[0], known._replace(blob=new))
        if known:
            yield known.path

    def moved_from(
        self, version: Version, indexes: Sequence[int], changes: Mapping[str, Change]
    ) -> Iterator[tuple[Version, Match]]:
        """The other documents that lost these citations in the same change, as when one is split in two."""
        new = {index: self.occurrences(version)[index] for index in indexes}
        if not new:
            return
        needs = [occurrence.words.union(words_of(name_of(occurrence.path))) for occurrence in new.values()]
        others = Donors(changes).of(version.path)
        likely = (path for path in others if any(words <= self._removed_words(changes[path]) for words in needs))
        for path in islice(likely, _MOST_CANDIDATES):
            before, after = (Version(path, blob, version.tracking) for blob in changes[path])
            match = match_moved(new, self.occurrences(before), self.occurrences(after))
            if match.same:
                new = {index: occurrence for index, occurrence in new.items() if index not in match.same}
                yield before, match

    def _renamed_from(self, version: Version, gone: Mapping[str, str]) -> Version | None:
        """Of the files that vanished as this one appeared, the one with most of its citations, in the same words."""
        name = name_of(version.path)
        kin = [Version(path, blob, version.tracking) for path, blob in gone.items() if same_format(path, name)]
        kin.sort(key=lambda other: (other.blob != version.blob, name_of(other.path) != name, other.path))
        if kin and kin[0].blob == version.blob:
            return kin[0]
        ours = {(occurrence.target, occurrence.wording) for occurrence in self.occurrences(version)}

        def shared(other: Version) -> int:
            return sum((occurrence.target, occurrence.wording) in ours for occurrence in self.occurrences(other))

        best = max(kin[:_MOST_CANDIDATES], key=shared, default=None)
        return best if best and shared(best) else None

    def _find_gone_since(self, commit_id: str) -> dict[str, str]:
        snapshot = self.project.snapshot
        then = commit_snapshot(self.past.history.git, snapshot.frame, commit_id).entries
        gone = then.keys() - snapshot.entries.keys()
        return {path: then[path].object_id for path in gone if then[path].kind == "file"}

    def _find_removed_words(self, change: Change) -> set[str]:
        """Far quicker than extracting both versions."""
        old, new = (set(self.texts.text(blob).split("\n")) for blob in change)
        return set(words_of(" ".join(old - new)))


def _if_untouched(known: Sequence[Occurrence], text: str, other: str, tracking: Tracking) -> list[Occurrence] | None:
    """The occurrences of another version, if no block that differs has any. Most edits are so, and need no parse."""
    if len(text) < _WORTH_COMPARING or tracking.dialect.format != "markdown":
        return None
    ours, theirs = _blocks(text), _blocks(other)
    common = set(ours.values()) & set(theirs.values())
    kept, moved = ([start for start, block in each.items() if block in common] for each in (ours, theirs))
    if [ours[start] for start in kept] != [theirs[start] for start in moved]:
        return None
    differing = [block for block in (*ours.values(), *theirs.values()) if block not in common]
    # Such a block may turn others into code or a comment, or back.
    if any(one.count("```") % 2 or one.count("~~~") % 2 or one.count("<!--") != one.count("-->") for one in differing):
        return None
    shifts, starts = {old: new - old for old, new in zip(kept, moved, strict=True)}, list(ours)
    homes = [starts[bisect_right(starts, one.line) - 1] for one in known]
    if not shifts.keys() >= set(homes) or occurrences_in("\n\n".join(map(str.lstrip, differing)), tracking):
        return None
    return [one._replace(line=one.line + shifts[home]) for one, home in zip(known, homes, strict=True)]


def _blocks(text: str) -> dict[int, str]:
    """By the number of the first line."""
    blocks = text.split("\n\n")
    return dict(zip(accumulate((block.count("\n") + 2 for block in blocks), initial=1), blocks, strict=False))


def occurrences_in(text: str, tracking: Tracking) -> list[Occurrence]:
    with suppress(UnreadableError):
        return occurrences_of(extract(text, tracking.dialect, "links and lines"), text, tracking.with_plain_links)
    return []
