"""The files that imports are resolved against, and how far a resolution got."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from citecheck.core.paths import folder_of
from citecheck.project import Project


class Reach(NamedTuple):
    """How much of a module and the names after it is there."""

    files: Sequence[str]  # For each step that was found, the file or folder that has it. The module is the first.
    is_gap: bool = False  # The next step is surely not there. Otherwise there is none, or only a compiler could tell.


class Files(Protocol):
    def is_file(self, path: str) -> bool: ...

    def is_folder(self, path: str) -> bool: ...

    def named(self, name: str) -> Sequence[str]: ...

    def folders_named(self, name: str) -> Sequence[str]: ...

    def inside(self, folder: str, ending: str) -> Sequence[str]:
        """The paths of the files with that ending that are directly in it."""

    def picked(self, path: str, pick: str, key: str | None = None) -> Any:
        """As `Project.picked`. Raises `UnreadableError`."""


class CurrentFiles:
    def __init__(self, project: Project) -> None:
        self._project, self._snapshot = project, project.snapshot

    def is_file(self, path: str) -> bool:
        return self._snapshot.is_file(path)

    def is_folder(self, path: str) -> bool:
        return path in self._snapshot.folders

    def named(self, name: str) -> Sequence[str]:
        return self._snapshot.by_name.get(name, ())

    def folders_named(self, name: str) -> Sequence[str]:
        return self._snapshot.folders_named(name)

    def inside(self, folder: str, ending: str) -> Sequence[str]:
        return [path for path in self._snapshot.files_in(folder, [ending]) if folder_of(path) == folder]

    def picked(self, path: str, pick: str, key: str | None = None) -> Any:
        return self._project.picked(path, pick, key)
