"""Notice what has changed on the disk. Not every editor says, and none speaks of commits."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from citecheck.history.journal_files import JournalFiles
from citecheck.repo.git import merge_heads
from citecheck.repo.listing import take_snapshot
from citecheck.repo.snapshot import Snapshot

Stamp = tuple[int, ...]


class Disk(NamedTuple):
    """One look at a project."""

    snapshot: Snapshot
    stamps: dict[str, Stamp]  # Of each listed file. Any write changes it.
    shape: object  # All else that a verdict may rest on: which files there are, the commit and git's settings.

    def edited_since(self, earlier: "Disk") -> set[str] | None:
        """The files that were written. None if more than their content has changed."""
        if self.shape != earlier.shape:
            return None
        edited = {path for path, stamp in self.stamps.items() if stamp != earlier.stamps[path]}
        return edited if all(self.snapshot.entries[path].kind == "file" for path in edited) else None


def look_at(root: str, top: str | None) -> Disk:
    snapshot = take_snapshot(root, top, "work tree")
    entries, git = snapshot.entries, snapshot.git
    stamps = {path: _stamp(f"{root}/{path}") for path, entry in entries.items() if entry.kind != "opaque"}
    kinds = {path: (entry.kind, entry.object_id) for path, entry in entries.items()}
    # A deeper fetch changes `shallow`, and a new remote changes `config`.
    history = git and (
        git.head(),
        merge_heads(git),
        [_stamp(f"{git.directory}/{one}") for one in ("shallow", "config")],
    )
    return Disk(snapshot, stamps, (kinds, history, JournalFiles(snapshot).answer("")))


def unlisted(root: str, paths: Iterable[str]) -> dict[str, bool]:
    """Whether each is on the disk. An ignored file comes and goes with no change to the listing."""
    return {path: os.path.lexists(f"{root}/{path}") for path in paths}


def _stamp(location: str) -> Stamp:
    try:
        status = os.lstat(location)
    except OSError:
        return ()
    return status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns
