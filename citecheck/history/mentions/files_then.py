"""The files of an earlier commit, and the commit in which something stopped being true of them."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import Any

from citecheck.core.paths import joined
from citecheck.core.text import decode
from citecheck.history.history import History
from citecheck.history.mentions.index import HistoryIndex
from citecheck.history.past import UNCOMMITTED
from citecheck.project import Project
from citecheck.repo.inputs import Ask

_MOST_MOVES = 6


class FilesThen:
    """As `CurrentFiles`. Every method may raise `NotFetchedError`."""

    def __init__(self, project: Project, history: History, index: HistoryIndex, commit: str) -> None:
        self._project, self._history, self._index, self._commit = project, history, index, commit
        self._found: set[str] = set()  # The files that an answer rests on.

    def is_file(self, path: str) -> bool:
        return bool(self._blob(path))

    def is_folder(self, path: str) -> bool:
        entry = self._history.entry_at(self._commit, path)
        return bool(entry and entry.is_folder)

    def named(self, name: str) -> Sequence[str]:
        return list(filter(self.is_file, self._index.by_name.get(name, ())))

    def folders_named(self, name: str) -> Sequence[str]:
        return list(filter(self.is_folder, self._index.by_name.get(name, ())))

    def inside(self, folder: str, ending: str) -> Sequence[str]:
        listing = self._history.listing_at(self._commit, folder)
        paths = sorted(
            joined(folder, name) for name, entry in listing.items() if entry.is_file and name.endswith(ending)
        )
        self._found.update(paths)
        return paths

    def picked(self, path: str, pick: str, key: str | None = None) -> Any:
        blob = self._blob(path)
        return self._project.picked_from(blob, lambda: decode(self._history.blob(blob)), pick, key)

    def end_of(self, holds: "Callable[[FilesThen], bool]") -> str | None:
        """The commit that ended something which holds of these files and not of the present ones, or UNCOMMITTED.

        None if branches make that unclear. It bisects, since each try may parse several files.
        """
        history, start = self._history, self._commit
        with history.resting_on():
            is_committed = not holds(self._at(history.tips[0]))
        if not is_committed:
            self._project.inputs.note(Ask.UNTRACKED)
            return UNCOMMITTED
        for _ in range(_MOST_MOVES):  # It may have come to rest on other files first.
            holds(files := self._at(start))
            touching = {one.rank: one for path in files._found for one in history.commits_touching(path, start)}
            commits = [touching[rank] for rank in sorted(touching, reverse=True) if touching[rank].parents]
            at = bisect_left(commits, True, key=lambda commit: not holds(self._at(commit.id)))
            if at < len(commits):
                return commits[at].id if holds(self._at(commits[at].parents[0])) else None
            if not commits:
                break
            start = commits[-1].id
        return None

    def _at(self, commit: str) -> "FilesThen":
        return FilesThen(self._project, self._history, self._index, commit)

    def _blob(self, path: str) -> str:
        if blob := self._history.blob_at(self._commit, path):
            self._found.add(path)
        return blob
