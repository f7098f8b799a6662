"""Which of the mentioned names and snippets the source has now. Between runs, only changed files are searched."""

import json
import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from citecheck.cache.store import encode, key_of
from citecheck.core import limits
from citecheck.core.errors import UnreadableError
from citecheck.core.mention import DEFINED, Form, Mention
from citecheck.core.workers import on_every_core
from citecheck.project import Project
from citecheck.repo.inputs import Ask
from citecheck.repo.roles import is_vendored

if TYPE_CHECKING:
    from citecheck.code.index.matches import Matches

_KEY = key_of("present")
_WORTH_SHARING = 100
_MANY_FILES = 400


class Present:
    """It answers for a name of one word, a snippet, and the questions of `handled.py`, with a level or with zero."""

    def __init__(self, project: Project) -> None:
        self._snapshot, self._cache = project.snapshot, project.caches.named("names")
        files, found, absent, birth = json.loads(self._cache.get(_KEY) or '[{},{},"",""]')
        self._found: dict[str, tuple[int, str]] = found  # By key: the level, and a file that shows it.
        self._absent = set(absent.split("\n")) - {""}
        self._birth: str = birth or os.urandom(8).hex()
        self._files = self._snapshot.source_marks
        if files != self._files:
            self._catch_up(files)

    def levels(self, mentions: Collection[Mention]) -> dict[Mention, int]:
        """They are noted as one question, since a document may have hundreds."""
        keys = {mention: mention.key for mention in mentions}
        if keys:
            self._snapshot.inputs.note(Ask.MENTIONS, "\n".join(sorted(keys.values())))
        self._learn(keys.values())
        return {mention: self._level(key) for mention, key in keys.items()}

    def has(self, mention: Mention) -> bool:
        return bool(self.levels([mention])[mention])

    def prepare(self, mentions: Iterable[Mention]) -> None:
        """Search for many at once, which is far quicker than for each as it is asked about."""
        self._learn(mention.key for mention in mentions)

    def stamp(self) -> str:
        """It stays the same while all answers do."""
        levels = (f"{level}{key}" for key, (level, _) in sorted(self._found.items()))
        return key_of(self._birth, str(len(self._absent)), *levels)

    def answer(self, question: str) -> str:
        """To what `levels` noted."""
        self._learn(keys := question.split("\n"))
        return key_of(*(f"{level}{key}" for key in keys if (level := self._level(key))))

    def _level(self, key: str) -> int:
        return self._found[key][0] if key in self._found else 0

    def _learn(self, keys: Iterable[str]) -> None:
        if new := {key for key in keys if key not in self._found and key not in self._absent}:
            self._search(new, self._files)
            self._save()

    def _catch_up(self, before: Mapping[str, str]) -> None:
        changed = {path for path, mark in self._files.items() if before.get(path) != mark}
        unchanged = self._files.keys() - changed
        doubted = {key: level for key, (level, path) in self._found.items() if path not in unchanged}
        for key in doubted:
            del self._found[key]
        only_used = (key for key, (level, _) in self._found.items() if level < DEFINED)
        self._search({*doubted, *self._absent, *only_used}, changed)
        self._search({key for key, level in doubted.items() if self._level(key) < level}, unchanged)
        self._save()

    def _search(self, keys: set[str], paths: Collection[str]) -> None:
        # Vendored files are often most of the source. They define no name, and few are left for them to use.
        vendored = set(filter(is_vendored, paths)) if keys else set()
        self._search_in(keys, {*paths} - vendored)
        self._search_in({key for key in keys if not self._level(key)}, vendored)
        self._absent = (self._absent | keys) - self._found.keys()

    def _search_in(self, keys: set[str], paths: Collection[str]) -> None:
        if keys and paths:
            from citecheck.code.index.matches import confirmed, glance
            from citecheck.code.index.search import search_for

            search = search_for(frozenset(keys))
            # A search for a few names in a small project is over before a process has started.
            is_shared = len(keys) > _WORTH_SHARING or len(paths) > _MANY_FILES
            unsure = self._look(sorted(paths), lambda path, data: glance(path, data, search, self._known), is_shared)
            # Few names are still in doubt once every file has had a glance, so this spares most of the parsing.
            doubts = {path: levels for path, levels in unsure.items() if self._news_among(levels)}
            self._look(
                list(doubts), lambda path, data: confirmed(path, data, self._news_among(doubts[path])), is_shared
            )

    def _known(self, mention: Mention) -> int:
        return self._level(mention.key)

    def _news_among(self, levels: Mapping[str, int]) -> dict[str, int]:
        return {key: level for key, level in levels.items() if level > self._level(key)}

    def _look(
        self, files: Sequence[str], examine: Callable[[str, bytes], "Matches"], is_shared: bool
    ) -> dict[str, dict[str, int]]:
        """Notes what is sure, and returns the rest by file."""

        def note(path: str, sure: Mapping[str, int]) -> None:
            self._found |= {key: (level, path) for key, level in self._news_among(sure).items()}

        def look(job: int) -> tuple[dict[str, int], dict[str, int]]:
            with suppress(UnreadableError):
                matches = examine(files[job], self._snapshot.read(files[job], limits.SOURCE_BYTES))
                note(files[job], matches.sure)  # So that this process stops looking for them.
                return matches
            return {}, {}

        with self._snapshot.inputs.replaced_by():
            jobs = len(files)
            found = on_every_core(look, jobs, self._snapshot.close, _WORTH_SHARING if is_shared else jobs + 1)
        for path, (sure, _) in zip(files, found, strict=True):
            note(path, sure)
        return {path: unsure for path, (_, unsure) in zip(files, found, strict=True)}

    def _save(self) -> None:
        objects = self._snapshot.objects
        if not (objects and objects.has_gaps):
            self._cache.put(_KEY, encode((self._files, self._found, "\n".join(self._absent), self._birth)))


def present_in(project: Project) -> Present:
    return project.once(Present)


def source_has(project: Project, name: str) -> bool:
    """Whether any source file has the word, outside its comments."""
    return present_in(project).has(Mention(Form.NAME, name))
