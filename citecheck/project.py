"""One run's files and settings. What is made of them, such as the documents and the history, is asked for by `once`."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from typing import Any, Final, TypeVar

from citecheck.cache.store import Caches, open_caches
from citecheck.config.load import load_settings
from citecheck.config.settings import Settings
from citecheck.core.lazy import imported
from citecheck.core.lines import Lines
from citecheck.core.text import decode, source_lines
from citecheck.repo.inputs import Part
from citecheck.repo.listing import take_snapshot
from citecheck.repo.root import find_root, listed_path, locate
from citecheck.repo.snapshot import Snapshot, View

T = TypeVar("T")


class Project:
    def __init__(self, snapshot: Snapshot, settings: Settings, caches: Caches, scope: Sequence[str] = ()) -> None:
        self.snapshot: Final = snapshot
        self.settings: Final = settings
        self.scope: Final = scope  # The files and folders that were asked for. Empty for the whole root.
        self.root: Final = snapshot.frame.root
        self.inputs: Final = snapshot.inputs
        self.caches: Final = caches
        self.cache: Final = caches.named("main")
        self.stores: Final = caches.named("stores")  # What every run needs, so that some need not load the other.
        self._made: dict[object, Any] = {}
        self._lines: dict[str, Lines] = {}
        self._tables: dict[tuple[str, str], Any] = {}

    def close(self) -> None:
        """End its git processes. Any that is needed later starts again."""
        self.snapshot.close()
        if self.snapshot.git:
            self.snapshot.git.close()

    def whole(self) -> "Project":
        return Project(self.snapshot, self.settings, self.caches)

    def with_settings(self, settings: Settings) -> "Project":
        return Project(self.snapshot, settings, self.caches, self.scope)

    def once(self, make: Callable[["Project"], T]) -> T:
        """What `make` gives for this project, made on first use."""
        if make not in self._made:
            self._made[make] = make(self)
        value: T = self._made[make]
        return value

    def about(self, document: str) -> AbstractContextManager[None]:
        """Count what is read inside the block as an input of this document alone. Do not reuse it for another."""
        return self.inputs.about(document)

    def relative(self, location: str) -> str:
        """An absolute path on disk, as a path from the root."""
        return listed_path(location, self.root, self.snapshot.entries)

    def text(self, path: str) -> str:
        """Raises `UnreadableError`, as do `lines` and `picked`."""
        return decode(self.snapshot.read(path))

    def lines(self, path: str) -> Lines:
        digest = self.snapshot.digest(path)
        if digest not in self._lines:
            self._lines[digest] = source_lines(self.snapshot.read(path))
        return self._lines[digest]

    def picked(self, path: str, pick: str, key: str | None = None) -> Any:
        """The plain JSON that a function, named by import path, takes from a file, or else that one entry of it.

        Other edits keep the cached verdict.
        """
        with self.inputs.reading_part(Part.PICKED, path, pick if key is None else f"{pick} {key}"):
            return self.picked_from(self.snapshot.digest(path), lambda: self.text(path), pick, key)

    def picked_from(self, version: str, read: Callable[[], str], pick: str, key: str | None) -> Any:
        """As `picked`, of any version of a file."""
        if (table := self._tables.get((pick, version))) is None:
            table = self.cache.memo(("picked", pick, version), lambda: imported(pick)(read()))
        return table if key is None else self._tables.setdefault((pick, version), table).get(key)


@contextmanager
def open_project(
    paths: Sequence[str] = (),
    *,
    view: View = "work tree",
    config: str | None = None,
    use_cache: bool = True,
    unsaved: Mapping[str, bytes] | None = None,
    must_exist: bool = True,
) -> Iterator[Project]:
    """The project that holds `paths` (as typed), or else the working directory.

    `unsaved` has contents, by absolute path or by path from the root, that stand in for what is on disk.
    """
    located = [locate(path, must_exist=must_exist) for path in paths]
    root, top = find_root(located)
    saved = take_snapshot(root, top, view)
    unsaved = {
        listed_path(path, root, saved.entries) if os.path.isabs(path) else path: data
        for path, data in (unsaved or {}).items()
    }
    with closing(saved.overlaid(unsaved) if unsaved else saved) as snapshot, ExitStack() as stack:
        if snapshot.git:
            stack.callback(snapshot.git.close)
        caches = open_caches(snapshot, use_cache=use_cache)
        scope = [listed_path(path, root, snapshot.entries) for path in located]
        settings = load_settings(snapshot, caches.named("stores"), config)
        yield Project(snapshot, settings, caches, () if "." in scope else scope)
        caches.save(snapshot)
