"""The files in which `--fix` notes what it did. They are private to one clone, and are never committed."""

import json
import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

from citecheck.cache.store import encode, key_of, user_cache_folder
from citecheck.core import limits
from citecheck.core.errors import UnreadableError
from citecheck.core.paths import name_of
from citecheck.project import Project
from citecheck.repo.files import read_file, write_atomically
from citecheck.repo.inputs import Ask
from citecheck.repo.snapshot import Snapshot

_INDEX = "index.v1.json"


def journal_of(project: Project) -> "JournalFiles":
    return project.once(_open)


def _open(project: Project) -> "JournalFiles":
    return JournalFiles(project.snapshot)


class JournalFiles:
    """An index, and texts that it names. A damaged file counts as absent: the verdict is then that of any clone."""

    def __init__(self, snapshot: Snapshot, subject: str = "") -> None:
        place = snapshot.git.directory if snapshot.git else os.path.dirname(user_cache_folder())
        owner = snapshot.frame.prefix if snapshot.git else snapshot.frame.root
        self._folder = os.path.join(place, "citecheck-journal", key_of(owner)[:12] + subject)
        self._inputs, self._entries = snapshot.inputs, snapshot.entries
        self._index = b"" if snapshot.commit else self.read(_INDEX)

    def answer(self, subject: str) -> str:
        """To an `Ask.JOURNAL`. A document may have been any that is gone."""
        if subject.startswith("/"):
            return key_of(*sorted(self._cited.get(subject[1:], ())))
        return key_of(encode(self._documents.get(subject) if subject else self.index()), self._of_the_gone)

    def index(self) -> dict[str, Any]:
        self._inputs.note(Ask.JOURNAL)
        with suppress(ValueError):
            if isinstance(index := json.loads(self._index), dict):
                return index
        return {}

    def cited_paths(self, name: str) -> Collection[str]:
        """The files of that name that `--fix` has seen cited."""
        self._inputs.note(Ask.JOURNAL, f"/{name}")
        return self._cited.get(name, ())

    @cached_property
    def _documents(self) -> dict[str, Any]:
        with self._inputs.replaced_by():
            return dict(self.index().get("documents", {}))

    @cached_property
    def _of_the_gone(self) -> str:
        return key_of(encode([each for each in self._documents.items() if each[0] not in self._entries]))

    @cached_property
    def _cited(self) -> dict[str, set[str]]:
        cited: dict[str, set[str]] = {}
        for row in (row for each in self._documents.values() for entry in each for row in entry["rows"] if row[3:]):
            cited.setdefault(name_of(row[3]), set()).add(row[3])
        return cited

    def read(self, name: str) -> bytes:
        try:
            return read_file(os.path.join(self._folder, name), limits.STORE_BYTES)
        except UnreadableError:
            return b""

    def write(self, index: Mapping[str, Any], texts: Mapping[str, bytes]) -> None:
        """Texts that the index no longer names are removed."""
        for name, data in texts.items():
            if not os.path.exists(path := os.path.join(self._folder, name)):
                write_atomically(path, data)
        self._index = encode(index).encode()
        write_atomically(os.path.join(self._folder, _INDEX), self._index)
        named = {_INDEX, *self._index.decode().split('"')}
        with suppress(OSError):
            for name in set(os.listdir(self._folder)) - named:
                os.unlink(os.path.join(self._folder, name))
