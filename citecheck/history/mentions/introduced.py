"""Find the commit that introduced a text to a document. It stays the same mention while the document has that text."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from citecheck.cache.store import key_of
from citecheck.core.errors import NotFetchedError
from citecheck.core.lazy import regex
from citecheck.core.workers import on_every_core
from citecheck.history.documents import DocumentTexts, Donors
from citecheck.history.history import History
from citecheck.history.mentions.index import HistoryIndex
from citecheck.history.mentions.text_search import Sightings, find_whole, held
from citecheck.history.past import UNCOMMITTED, Origin
from citecheck.project import Project
from citecheck.repo.log import Commit

_MOST_DONORS = 30  # Documents that one change may have taken a paragraph from.
_WORTH_SHARING = 12  # Documents.
_WORD = regex(r"\w+")
_WORDS_AROUND = 60  # Characters on each side that must have come along with a text that was moved.


class _Visit(NamedTuple):
    """A version of a document, and how the walk came to it."""

    path: str
    blob: str
    after: int = -1  # The commit that made it is further down the log than this, if the clocks were right.
    skewed: tuple[str, ...] = ()  # The commits on the way here that were not.


class Introductions:
    """A text is a word or a path as it is written, or the significant lines of a snippet."""

    def __init__(self, project: Project, history: History, index: HistoryIndex) -> None:
        self._project, self._history, self._index = project, history, index
        self._texts = DocumentTexts(project.snapshot, history)
        self._donors = lru_cache(256)(lambda commit_id: Donors(history.commit(commit_id).changes))
        self._makers: dict[str, tuple[Iterator[Commit], dict[str, list[Commit]]]] = {}

    def of(self, document: str, texts: Collection[str]) -> dict[str, Origin]:
        """The commit for each text, or UNCOMMITTED, with the document that had it then. Raises `NotFetchedError`."""
        with self._history.resting_on(document):
            committed = self._texts.text(self._history.committed_blob(document))
            are_committed = len(self._history.tips) == 1 and len(held(texts, committed)) == len(texts)
            found = self._find(document, texts)
        if not are_committed:  # Otherwise they stay as they are, whatever else is edited.
            self._history.note_origins_in(document)
        return found

    def _find(self, document: str, texts: Collection[str]) -> dict[str, Origin]:
        history, now = self._history, _Visit(document, self._texts.present(document))
        found = dict.fromkeys(texts, Origin(UNCOMMITTED))
        for tip in reversed(history.tips):
            blob = history.blob_at(tip, document)
            kept = held(texts, self._texts.text(blob))
            origins = self._trace(_Visit(document, blob), kept)
            if kept and len(history.tips) == 1:
                self._remember(document, blob, origins)
            found |= origins
            if new := set(texts) - kept:
                edits = self._texts.uncommitted_edits(tip, document)
                for donor, moved in self._given_up(now, new, Donors(edits), is_new=not blob):
                    found |= self._trace(donor, moved)
        return found

    def prepare(self, wanted: Mapping[str, Collection[str]]) -> None:
        """Given the texts of many documents that are new to us, share the cores, so that `of` finds them known."""
        history = self._history
        new = [document for document in wanted if document not in self._index.documents]
        with history.resting_on():
            if len(new) >= _WORTH_SHARING and len(history.tips) == 1 and history.can_be_shared():
                self._trace_all(new, wanted)

    def _trace_all(self, new: list[str], wanted: Mapping[str, Collection[str]]) -> None:
        versions = [_Visit(document, self._history.committed_blob(document)) for document in new]

        def trace(job: int) -> dict[str, Origin]:
            with suppress(NotFetchedError):
                return self._trace(versions[job], held(wanted[new[job]], self._texts.text(versions[job].blob)))
            return {}

        traced = on_every_core(trace, len(new), self._project.snapshot.close, _WORTH_SHARING)
        for version, origins in zip(versions, traced, strict=True):
            if origins:
                self._remember(version.path, version.blob, {text: Origin(*row[:2]) for text, row in origins.items()})

    def _trace(self, start: _Visit, texts: set[str]) -> dict[str, Origin]:
        found: dict[str, Origin] = {}
        known = self._index.documents.get(start.path) if start.after < 0 else None
        since = list(known["since"]) if known else []
        pending, sightings = [(start, texts)], Sightings()
        while pending:
            version, texts = pending.pop()
            if known and version[:2] == (start.path, known["blob"]) and version.blob not in since:
                found |= {text: Origin(*origin) for text in texts if (origin := known["origins"].get(_label(text)))}
                texts = texts - found.keys()
            if not texts:
                continue
            commit = self._maker(version)
            skewed = (*version.skewed, commit.id) if commit.rank <= version.after else version.skewed
            if version.blob in since:
                since.remove(version.blob)
            merged_in = [self._history.blob_at(parent, version.path) for parent in commit.parents[1:]]
            olds = [commit.changes[version.path].old, *merged_in]
            for old in sorted(filter(None, olds), key=lambda old: old != version.blob):
                kept = texts if old == version.blob else sightings.held(texts, self._history.blob(old))
                pending.append((_Visit(version.path, old, commit.rank, skewed), kept))
                texts = texts - kept
            found |= dict.fromkeys(texts, Origin(commit.id, version.path))
            if texts:
                for donor, moved in self._given_up(version, texts, self._donors(commit.id), is_new=not any(olds)):
                    pending.append((donor._replace(after=commit.rank, skewed=skewed), moved))
        return found

    def _maker(self, version: _Visit) -> Commit:
        """The log is in order of time, so a commit with a wrong time can stand above those that were built on it."""
        above = None
        for commit in self._commits_making(version.path, version.blob):
            if commit.rank > version.after:
                return commit
            above = above if commit.id in version.skewed else commit
        if above is None:
            raise NotFetchedError("is not in this clone's history")
        return above

    def _commits_making(self, path: str, blob: str) -> Iterator[Commit]:
        """Newest first. Each of a document's commits is looked at once, however many of its versions are asked for."""
        if path not in self._makers:
            self._makers[path] = self._history.commits_touching(path), {}
        unread, by_blob = self._makers[path]
        yield from by_blob.get(blob, ())
        for commit in unread:
            by_blob.setdefault(new := commit.changes[path].new, []).append(commit)
            if new == blob:
                yield commit

    def _given_up(
        self, version: _Visit, texts: set[str], donors: Donors, *, is_new: bool
    ) -> Iterator[tuple[_Visit, set[str]]]:
        """The documents that gave these up in the same change: renamed, split, or relieved of a paragraph."""
        changes = donors.changes
        for path in islice(donors.of(version.path), _MOST_DONORS):
            old = self._texts.text(changes[path].old)
            if not (had := held(texts, old)):
                continue
            new, text = self._texts.text(changes[path].new), self._texts.text(version.blob)
            is_renamed = is_new and not new and _are_alike(old, text)
            thinned = {one for one in had if old.count(one) > new.count(one)}
            moved = had if is_renamed else {one for one in thinned if _came_along(one, old, text)}
            lost_snippets = {one for one in had - held(had, new) if "\n" in one}
            if moved := moved | lost_snippets:
                yield _Visit(path, changes[path].old), moved
                if not (texts := texts - moved):
                    return

    def _remember(self, document: str, blob: str, origins: dict[str, Origin]) -> None:
        known = self._index.documents.get(document)
        labelled = {_label(text): [origin.commit, origin.path] for text, origin in origins.items()}
        if known and known["blob"] == blob and not known["since"]:
            labelled = known["origins"] | labelled
        entry: dict[str, object] = {"blob": blob, "origins": labelled, "since": []}
        if entry != known:
            self._index.documents[document], self._index.has_news = entry, True


def _label(text: str) -> str:
    """The lines of a snippet are long, and may hold a secret."""
    return key_of(text) if "\n" in text else text


def _came_along(text: str, old: str, new: str) -> bool:
    """Whether most of the words around it are the same in the two documents."""

    def around(document: str) -> Iterator[set[str]]:
        at = -1
        for _ in range(5):
            if (at := find_whole(text, document, at + 1)) < 0:
                return
            before, after = document[max(at - _WORDS_AROUND, 0) : at], document[at : at + len(text) + _WORDS_AROUND]
            yield set(_WORD.findall(before.rpartition("\n\n")[2] + after.partition("\n\n")[0]))

    return any(2 * len(one & other) > len(one | other) for one in around(old) for other in around(new))


def _are_alike(old: str, new: str) -> bool:
    first, second = set(old.split("\n")), set(new.split("\n"))
    return 2 * len(first & second) >= max(len(first), len(second))
