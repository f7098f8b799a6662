"""Look into any commit's files, without starting a process for each commit."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple

from citecheck.core import limits
from citecheck.repo.git import ObjectReader

_BYTES_HELD = 32 * limits.MEGABYTE  # Commits share most of their folders, so few are ever read twice.
_MODES = (b"100644", b"40000", b"100755", b"120000", b"160000", b"100664")


class TreeEntry(NamedTuple):
    object_id: str
    is_folder: bool
    is_file: bool  # Neither is true of a symbolic link or a submodule.


class Trees:
    """Paths are from the top of the repository. Every method may raise `NotFetchedError`."""

    def __init__(self, objects: ObjectReader) -> None:
        self._objects = objects
        self._roots: dict[str, TreeEntry] = {}
        self._held: dict[str, bytes] = {}
        self._room = _BYTES_HELD
        self._child = lru_cache(1 << 16)(self._find_child)
        self._rows = lru_cache(4)(self._find_rows)

    def entry(self, commit_id: str, path: str) -> TreeEntry | None:
        if commit_id not in self._roots:
            self._roots[commit_id] = TreeEntry(self._objects.read(commit_id).split(None, 2)[1].decode(), True, False)
        entry = self._roots[commit_id]
        for name in path.split("/") if path else ():
            if not (entry.is_folder and (child := self._child(entry.object_id, name))):
                return None
            entry = child
        return entry

    def listing(self, commit_id: str, folder: str) -> dict[str, TreeEntry]:
        entry = self.entry(commit_id, folder)
        return dict(map(_named_entry, self._rows(entry.object_id))) if entry and entry.is_folder else {}

    def read_ahead(self, tree_ids: Sequence[str]) -> None:
        """Of trees that are about to be needed. Asking for each in turn would mean waiting for git each time."""
        wanted = [tree_id for tree_id in tree_ids if tree_id not in self._held]
        self._hold(dict(zip(wanted, self._objects.read_many(wanted), strict=True)))

    def differing(self, tree_id: str, other_id: str) -> Iterator[tuple[str, TreeEntry]]:
        """The entries of a folder that another lacks, or has with other content. `other_id` may be empty."""
        others = set(self._rows(other_id) if other_id else ())
        return map(_named_entry, filterfalse(others.__contains__, self._rows(tree_id)))

    def _find_child(self, tree_id: str, name: str) -> TreeEntry | None:
        """Searching a large folder is far quicker than cutting it into rows."""
        data, wanted, at = self._data(tree_id), b" %s\0" % name.encode("utf-8", "surrogateescape"), 0
        while (at := data.find(wanted, at + 1)) > 0:
            for mode in _MODES:
                if data.endswith(mode, 0, at):
                    return _named_entry(data[at - len(mode) : at + len(wanted) + len(tree_id) // 2])[1]
        return None

    def _find_rows(self, tree_id: str) -> list[bytes]:
        return re.findall(rb"(?s)[^\0]++\0.{%d}" % (len(tree_id) // 2), self._data(tree_id))

    def _data(self, tree_id: str) -> bytes:
        if tree_id not in self._held:
            self._hold({tree_id: self._objects.read(tree_id)})
        return self._held[tree_id]

    def _hold(self, trees: dict[str, bytes]) -> None:
        if self._room < 0:
            self._held, self._room = {}, _BYTES_HELD
        self._held |= trees
        self._room -= sum(map(len, trees.values()))


def _named_entry(row: bytes) -> tuple[str, TreeEntry]:
    mode, _, rest = row.partition(b" ")
    name, _, raw_id = rest.partition(b"\0")
    entry = TreeEntry(raw_id.hex(), mode.lstrip(b"0") == b"40000", mode.startswith(b"100"))
    return name.decode("utf-8", "surrogateescape"), entry
