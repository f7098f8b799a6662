"""What all of history has had, kept from run to run so that a new commit costs only itself.

It holds every path, and every word of the source if that is small or the project is mostly documents. What was never
there needs no further look.
"""

import json
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from citecheck.cache.store import encode, key_of
from citecheck.code.imports.manifests import is_manifest, names_in, packages_around
from citecheck.code.index.search import Search, is_home, keys_of, probe_of, words_in
from citecheck.core.errors import UnreadableError
from citecheck.core.mention import Form, Mention
from citecheck.core.paths import folder_of, folders_above, grouped_by_name
from citecheck.core.text import decode
from citecheck.core.workers import on_every_core
from citecheck.history.documents import text_of
from citecheck.history.history import History, history_of
from citecheck.history.mentions.distinct_lines import distinct_lines
from citecheck.project import Project
from citecheck.repo.git import GitError
from citecheck.repo.languages import is_program, is_source
from citecheck.repo.log import Commit
from citecheck.repo.short_paths import files_mentioned

_KEY = key_of("index")
_MOST_BLOBS = 400
_MOSTLY_DOCUMENTS = 10  # Versions of other files, for each of a source file.
_FOUND = -1
_WORTH_SHARING = 100  # Mentions. A search for a few is over before a process has started.


def index_for(project: Project, documents: Iterable[str]) -> "HistoryIndex | None":
    """None before the first commit.

    A mention counts by what there was when it was written. So what the index rules out in a document stays ruled out
    until a commit touches that document.
    """
    if history := history_of(project):
        for document in documents:
            with project.about(document):
                history.note_commits_of(document)
    if index := project.once(_open):
        project.caches.defer(index.save)
    return index


def _open(project: Project) -> "HistoryIndex | None":
    if not (history := history_of(project)):
        return None
    with history.resting_on():
        return HistoryIndex(project, history) if history.tips else None


class HistoryIndex:
    def __init__(self, project: Project, history: History) -> None:
        self._history, self._cache = history, project.caches.named("history")
        self._before_forking, self._frame, self._tips = project.snapshot.close, project.snapshot.frame, history.tips
        stored = json.loads(self._cache.get(_KEY) or '[[], "", [], [], [], {}, {}, {}]')
        tips, line, paths, sources, words, searched, documents, manifests = stored
        self.line: str = line  # It stays the same for as long as history only grows.
        self.paths: set[str] = set(paths)
        self._in_order: list[str] = paths
        # The path and the blob of every version of a source file, or None if they are too many.
        self._sources: list[list[str]] | None = sources
        self._searched: dict[str, int] = searched  # How many of those are known not to define a name or hold a snippet.
        # Those of programs are there twice, once with a plus sign. None if they would cost more than they save.
        self._words: set[str] | None = None if words is None else set(words)
        # For each document: a version, the origins of some texts in it, and the versions that were committed since.
        self.documents: dict[str, dict[str, Any]] = documents
        self.manifests: dict[str, list[str]] = manifests  # By each package and program that one has ever declared.
        self.has_news = tips != history.tips
        if self.has_news:
            self._catch_up(tips)

    def save(self) -> None:
        if self.has_news and self._history.is_whole:
            source = (self._sources, None if self._words is None else list(self._words), self._searched)
            stored = (self._tips, self.line, self._in_order, *source, self.documents, self.manifests)
            self._cache.put(_KEY, encode(stored))
            self.has_news = False

    @cached_property
    def by_name(self) -> Mapping[str, Sequence[str]]:
        """Files and folders."""
        return grouped_by_name([*self._in_order, *_folders_of(self._in_order) - self.paths])

    def may_have_had(self, mention: Mention, *, in_a_program: bool = False) -> bool:
        """Of a name of one word, or a snippet."""
        if self._words is None:
            return True
        if mention.form is Form.SNIPPET:
            return self._has_all(words_in(probe_of(mention)))
        if (word := mention.text.replace("_", "").lower()).isascii() and word.isalnum():
            return "+" * in_a_program + word in self._words
        return self._has_all(words_in(mention.text.encode("utf-8", "replace"))) or self._has_all(keys_of([mention]))

    def never_had(self, mentions: Iterable[Mention]) -> set[Mention]:
        """Of names of one word and snippets, some that no version of the source defined or held.

        It is slower than `may_have_had`, but far quicker than finding when each was written.
        """
        if self._sources is None:
            return set()
        searched = {one: self._searched.get(one.key, 0) for one in mentions}
        never = {one for one, count in searched.items() if count != _FOUND}
        if unsure := {one for one in never if searched[one] < len(self._sources)}:
            never -= self._with_a_home(unsure, self._sources[min(map(searched.__getitem__, unsure)) :])
            self._searched |= {one.key: len(self._sources) if one in never else _FOUND for one in unsure}
            self.has_news = True
        return never

    def may_fit(self, mention: Mention, document: str) -> bool:
        """Of a path."""
        namesakes = self.by_name.get(mention.file_name, ())
        return bool(namesakes and files_mentioned(mention, document, self._frame, namesakes, namesakes.__contains__))

    def may_have_had_package(self, language: str, module: str) -> bool:
        if language != "python":
            return any(name in self.manifests for name in packages_around(module))
        name = module.partition(".")[0]
        return f"{name}.py" in self.by_name or any(
            f"{folder}/__init__.py" in self.paths for folder in self.by_name.get(name, ())
        )

    def last_to_touch(self, path: str) -> str | None:
        """The commit, of a file or a folder."""
        paths = self._in_order
        inside = {path, *paths[bisect_left(paths, f"{path}/") : bisect_left(paths, f"{path}0")]}  # `0` follows `/`.
        with self._history.resting_on(path):
            return next((one.id for one in self._history.commits() if not one.changes.keys().isdisjoint(inside)), None)

    def source_folders(self) -> set[str]:
        folders: set[str] = set()
        for path in self.paths:
            if folder_of(path) not in folders and is_source(path):
                folders.add(folder_of(path))
        return _folders_of(f"{folder}/" for folder in folders)

    def _with_a_home(self, mentions: set[Mention], sources: Sequence[Sequence[str]]) -> set[Mention]:
        search, left = Search(mentions), set(mentions)

        def look(job: int) -> list[str]:
            path, blob = sources[job]
            with suppress(UnreadableError):
                text = decode(self._history.blob(blob))
                candidates = search.candidates(text.encode("utf-8", "replace")) & left
                found = [one for one in candidates if is_home(path, text, one)]
                left.difference_update(found)
                return [one.key for one in found]
            return []

        fewest = 2 if len(mentions) > _WORTH_SHARING else len(sources) + 1
        found = on_every_core(look, len(sources), self._before_forking, fewest)
        return {Mention.from_key(key) for keys in found for key in keys}

    def _has_all(self, words: Iterable[bytes]) -> bool:
        return all(word.decode("latin-1") in (self._words or ()) for word in words)

    def _catch_up(self, old_tips: Sequence[str]) -> None:
        history = self._history
        try:
            gained, lost = history.since(old_tips) if old_tips else (history.commits(), [])
        except GitError:  # The old commit may have been pruned. The whole log fails too if git is broken.
            gained, lost, self.documents, self.line = history.commits(), [], {}, ""
        if lost or not self.line:
            self.line = key_of(self.line, *old_tips, *history.tips)
        for commit in lost:
            for path in commit.changes:
                self.documents.pop(path, None)
        self._add(gained)

    def _add(self, commits: Iterable[Commit]) -> None:
        commits = list(commits)
        changes = [commit.changes for commit in commits]
        edits = sum(len(commit.changes) for commit in commits if len(commit.parents) < 2)
        paths = set[str]().union(*changes)
        self.paths |= paths
        self._in_order = sorted([*self._in_order, *paths.difference(self._in_order)])
        wanted = {path for path in paths if is_source(path) or is_manifest(path) or path in self.documents}
        versions: dict[str, dict[str, None]] = {}  # Newest first, as git unpacks them quickest.
        for each in changes:
            for path in wanted.intersection(each):
                versions.setdefault(path, {})[each[path].new] = None
                if path in self.documents:
                    self.documents[path]["since"].append(each[path].new)
        self._add_manifests(
            [(path, blob) for path in sorted(filter(is_manifest, versions)) for blob in versions[path] if blob]
        )
        if self._words is None:
            return
        sources = {path: list(filter(None, versions[path])) for path in sorted(versions) if is_source(path)}
        new = [[path, blob] for path, blobs in sources.items() for blob in blobs]
        if self._sources is not None and len(self._sources) + len(new) <= _MOST_BLOBS:
            self._sources += new
        else:
            self._sources, self._searched = None, {}
        if len(new) > max(_MOST_BLOBS, edits // _MOSTLY_DOCUMENTS):
            self._words = None
            return
        for path, blobs in sources.items():
            with suppress(UnreadableError):
                data = b"\n".join(distinct_lines(map(_as_utf8, self._history.blobs(blobs))))
                words = [word.decode("latin-1") for word in set(words_in(data))]
                self._words.update(words, [f"+{word}" for word in words] if is_program(path) else ())

    def _add_manifests(self, versions: Sequence[tuple[str, str]]) -> None:
        with suppress(UnreadableError):
            for (path, _), data in zip(versions, self._history.blobs([blob for _, blob in versions]), strict=True):
                for name in names_in(path, data.decode("utf-8-sig", "replace")):
                    if path not in self.manifests.setdefault(name, []):
                        self.manifests[name].append(path)


def _as_utf8(data: bytes) -> bytes:
    return data if data.isascii() else text_of(data).encode("utf-8", "replace")


def _folders_of(paths: Iterable[str]) -> set[str]:
    direct = {path.rpartition("/")[0] for path in paths}
    return direct.union([""], *map(folders_above, direct))
