"""One view of the repository's files, whether they come from the work tree, the index or a commit.

Paths use `/` and are relative to the project's root. Where the root is below the top of the repository,
the files around it start with `../`. Only listed files exist, so letter case matters on every system.
"""

import hashlib
import os
import posixpath
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from functools import cached_property
from typing import Literal, NamedTuple

from citecheck.core import limits
from citecheck.core.errors import FileChangedError, UnreadableError
from citecheck.core.paths import extension, grouped_by_name
from citecheck.core.text import composed
from citecheck.repo.digests import DigestMemo
from citecheck.repo.files import check_size, read_file
from citecheck.repo.git import Git, ObjectReader
from citecheck.repo.inputs import Ask, Inputs, WatchedMapping, WatchedPaths
from citecheck.repo.languages import is_source

Kind = Literal["file", "folder", "absent", "opaque", "outside", "loop"]
View = Literal["work tree", "tracked", "staged"]
Absence = Literal["ignored", "untracked"] | None

_MAX_LINK_HOPS = 40
_BYTES_HELD = 32 * limits.MEGABYTE  # Past this, a file that is needed twice is read twice, and compared.


class Entry(NamedTuple):
    kind: Literal["file", "link", "opaque"]  # Opaque: a submodule, or another folder that is not looked into.
    object_id: str = ""  # Set when the content comes from git and not from the disk.
    index_id: str = ""  # Set when git holds the file on the disk to be this blob.


class Found(NamedTuple):
    kind: Kind
    path: str  # After symbolic links.


class Frame(NamedTuple):
    """Where the root lies in the repository."""

    top: str
    prefix: str  # Empty, or the root's path from the top with a final slash.

    @property
    def root(self) -> str:
        return os.path.normpath(os.path.join(self.top, self.prefix))

    def from_top(self, path: str) -> str:
        if not self.prefix:
            return path
        if f"{path}/".startswith(self.prefix):
            return path[len(self.prefix) :]
        return posixpath.relpath(f"/{path}", f"/{self.prefix}")

    def to_top(self, path: str) -> str:
        return posixpath.normpath(f"/{self.prefix}{path}")[1:] if self.prefix else path

    def join(self, folder: str, relative: str) -> str | None:
        """The path that `relative` names from `folder`, or None if that leaves the repository."""
        path = posixpath.normpath(f"./{self.prefix}{folder}/{relative}")
        if path == ".." or path.startswith("../"):
            return None
        return self.from_top("" if path == "." else path)


class Snapshot:
    """Every question that it answers is noted in `inputs`, so a check must look at the repository in no other way."""

    def __init__(
        self, frame: Frame, entries: dict[str, Entry], git: Git | None, view: View | None = None, commit: str = ""
    ) -> None:
        self.frame = frame
        self.inputs = git.inputs if git and not commit else Inputs()
        self.entries: Mapping[str, Entry] = WatchedMapping(self.inputs, Ask.PATH, entries)
        self.git = git
        self.view = view  # None for a commit.
        self.commit = commit  # Set if it is the snapshot of one.
        self.objects = ObjectReader(git) if git else None
        self.memo = DigestMemo()
        self._entries = entries
        self._contents: dict[str, bytes] = {}
        self._room = _BYTES_HELD
        self._digests: dict[str, str] = {}
        self._absences: dict[str, Absence] = {}
        self._real_folders: set[str] = set()
        self.unsaved: Set[str] = frozenset()  # The paths whose content is not what is on the disk.

    @property
    def source(self) -> str:
        """Where the files come from, in words for the report's header."""
        if self.view is None:
            return f"commit {self.commit[:10]}"
        if self.git is None:
            return "folder without git"
        return self.view if self.view == "work tree" else f"{self.view} files"

    def overlaid(self, texts: Mapping[str, bytes]) -> "Snapshot":
        """The same files, with these contents in place of what is saved. A path may be new."""
        snapshot = Snapshot(self.frame, self._entries | dict.fromkeys(texts, Entry("file")), self.git, self.view)
        snapshot.unsaved = frozenset(texts)
        snapshot._contents = dict(texts)
        snapshot._digests = {path: blob_id(data) for path, data in texts.items()}
        return snapshot

    def close(self) -> None:
        if self.objects:
            self.objects.close()

    def spelling(self, path: str) -> str:
        """The path with its accents composed or not, as they are in the listing."""
        return path if path.isascii() or path in self.entries else self._twin(path) or path

    def is_file(self, path: str) -> bool:
        return self.find(path).kind == "file"

    def exists(self, path: str) -> bool:
        return self.find(path).kind != "absent"

    def find(self, path: str) -> Found:
        """What is at a path, following symbolic links as far as they stay inside the repository."""
        for _ in range(_MAX_LINK_HOPS):
            self.inputs.note(Ask.PATH, path)
            entry = self._entries.get(path)
            if entry and entry.kind == "file":
                return Found("file", path)
            if path in self._folders:
                return Found("folder", path)
            head = path if entry else self._special_ancestor(path)
            if head is None:
                twin = None if path.isascii() else self._twin(path)
                if twin is None or twin == path:
                    return Found("absent", path)
                path = twin
            elif self._entries[head].kind == "opaque":
                return Found("folder" if head == path else "opaque", path)
            else:
                target = self._link_target(head) + path[len(head) :]
                inside = None if os.path.isabs(target) else self.frame.join(posixpath.dirname(head), target)
                if inside is None:
                    return Found("outside", path)
                path = inside
        return Found("loop", path)

    def describe(self, path: str) -> str:
        """All that the listing says of one path."""
        entry = self._entries.get(path)
        if entry is None:
            return "folder" if path in self._folders else ""
        return f"link {blob_id(os.fsencode(self._link_target(path)))}" if entry.kind == "link" else entry.kind

    def read(self, path: str, limit: int = limits.DOCUMENT_BYTES) -> bytes:
        """The content of a file, which always agrees with its `digest`. Both raise `UnreadableError`."""
        kind, path = self.find(path)
        if kind != "file":
            raise UnreadableError("is not a file in the repository")
        self.inputs.note(Ask.CONTENT, path)
        data = self._contents.get(path)
        if data is None:
            data = self._fetch(path, limit)
        check_size(len(data), limit)
        return data

    def digest(self, path: str, limit: int = limits.DOCUMENT_BYTES) -> str:
        """Names a file's content: its git blob id."""
        entry = self._entries.get(path)
        if not (entry and entry.kind == "file"):
            kind, path = self.find(path)
            if kind != "file":
                raise UnreadableError("is not a file in the repository")
            entry = self._entries[path]
        self.inputs.note(Ask.CONTENT, path)
        if path not in self._digests:
            self._digests[path] = entry.object_id or self.memo.digest(
                self.disk_path(path), lambda: self._digest_by_reading(path, limit)
            )
        return self._digests[path]

    def untouched_digests(self, paths: Iterable[str]) -> dict[str, str]:
        """The digests of those files that need not be read for it. This is not noted, and is quicker than `digest`."""
        found, folders = {}, dict[str, str]()
        for path in paths:
            if not ((entry := self._entries.get(path)) and entry.kind == "file"):
                continue
            if not (digest := self._digests.get(path) or entry.object_id):
                folder, _, name = path.rpartition("/")
                if folder not in folders:
                    try:
                        folders[folder] = self.disk_path(path).removesuffix(name)
                    except UnreadableError:
                        continue
                digest = self.memo.recall(folders[folder] + name)
            if digest:
                found[path] = digest
        self._digests |= found
        return found

    def _digest_by_reading(self, path: str, limit: int) -> str:
        self._fetch(path, limit)
        return self._digests[path]

    def _fetch(self, path: str, limit: int) -> bytes:
        if object_id := self._entries[path].object_id:
            assert self.objects
            data = self.objects.read(object_id)
        else:
            data = read_file(self.disk_path(path), limit)
            digest = blob_id(data)
            # Its digest may have been remembered from an earlier run, or the content let go for want of room.
            if self._digests.setdefault(path, digest) != digest:
                self._digests[path], self._contents[path] = digest, data
                raise FileChangedError(f"{path} changed while citecheck was reading it. Run the command again.")
        if len(data) <= self._room:
            self._contents[path] = data
            self._room -= len(data)
        return data

    def remembered_digests(self) -> dict[str, str]:
        """What is worth keeping for the next run: not the files that are gone."""
        start = len(self.frame.top) + 1
        return {at: known for at, known in self.memo.known.items() if self.frame.from_top(at[start:]) in self._entries}

    def disk_path(self, path: str) -> str:
        """Where a listed file is on disk. Refuses if a folder on the way has become a symbolic link."""
        folder, _, name = f"{self.frame.top}/{self.frame.to_top(path)}".rpartition("/")
        unseen = [folder]
        while unseen[-1] not in self._real_folders and len(unseen[-1]) > len(self.frame.top):
            with suppress(OSError, ValueError):
                os.readlink(unseen[-1])  # Unlike `islink`, it knows a junction on Windows.
                raise UnreadableError("is in a folder that has become a symbolic link")
            unseen.append(unseen[-1].rpartition("/")[0])
        self._real_folders.update(unseen)
        return f"{folder}/{name}"

    def ignoring_file(self, path: str) -> str:
        """The `.gitignore` that would have git ignore a file or a folder at this path. Empty if there is none."""
        from citecheck.repo.ignores import ignoring_file

        def read(file: str) -> bytes:
            file = self.frame.from_top(file)
            return self.read(file) if self.is_file(file) else b""

        inside = self.frame.to_top(path)
        file = ignoring_file(inside, read) or ignoring_file(f"{inside}/", read)
        return file and self.frame.from_top(file)

    def why_absent(self, path: str) -> Absence:
        """Explains a path that is on this disk but not in the snapshot."""
        with self.inputs.replaced_by((Ask.ABSENCE, path)):
            if path not in self._absences:
                self._absences[path] = self._why_absent(path)
        return self._absences[path]

    def _why_absent(self, path: str) -> Absence:
        try:
            folder, name = os.path.split(location := self.disk_path(path))
            # The listing has the exact case, even where the disk ignores it.
            if not os.path.lexists(location) or name not in os.listdir(folder):
                return None
        except (UnreadableError, OSError, ValueError):
            return None
        if self.git is None:
            return "ignored"
        inside = self.frame.to_top(path)
        if os.path.isdir(os.path.join(folder, name)):
            inside += "/"
        if any(inside == name or (name.endswith("/") and inside.startswith(name)) for name in self._ignored):
            return "ignored"
        return None if inside.endswith("/") and not os.listdir(os.path.join(folder, name)) else "untracked"

    @cached_property
    def folders(self) -> Set[str]:
        return WatchedPaths(self.inputs, self._folders)

    @cached_property
    def by_name(self) -> Mapping[str, Sequence[str]]:
        """The paths of the files that have each name."""
        return WatchedMapping(self.inputs, Ask.NAME, grouped_by_name(self._entries))

    def folders_named(self, name: str) -> Sequence[str]:
        self.inputs.note(Ask.NAME, name)
        return self._folders_by_name.get(name, ())

    def files_in(self, folder: str = "", endings: Iterable[str] = ()) -> list[str]:
        """At any depth and in order, and if endings are given, in lower case, only those with one.

        A verdict that asks this, and does not go through `entries`, outlasts a new file elsewhere.
        """
        wanted = tuple(endings)
        self.inputs.note(Ask.FILES, "\0".join((folder, *wanted)))
        paths = self._in_order
        if folder:
            paths = paths[bisect_left(paths, f"{folder}/") : bisect_left(paths, f"{folder}0")]  # `0` follows `/`.
        return [path for path in paths if not wanted or path.lower().endswith(wanted)]

    def mounts(self) -> list[str]:
        """The symbolic links and the submodules."""
        self.inputs.note(Ask.MOUNTS)
        return sorted(path for path, entry in self._entries.items() if entry.kind != "file")

    @cached_property
    def _in_order(self) -> list[str]:
        return sorted(self._entries)

    def names_among(self, names: Collection[str]) -> set[str]:
        """Those that a file or a folder has. Most are ordinary words, so they are noted as one question."""
        if names:
            self.inputs.note(Ask.FILE_NAMES, "\n".join(sorted(names)))
        return self._names.intersection(names)

    @cached_property
    def source_marks(self) -> dict[str, str]:
        return self.marks(is_source)

    def marks(self, is_wanted: Callable[[str], bool]) -> dict[str, str]:
        """For each such file, a mark that changes whenever its content does. Few have to be read for it."""
        sources = {path: entry for path, entry in self._entries.items() if entry.kind == "file" and is_wanted(path)}
        marks = {path: (entry.object_id or entry.index_id)[:16] for path, entry in sources.items()}
        for path in [path for path, mark in marks.items() if not mark]:
            del marks[path]
            with suppress(UnreadableError), self.inputs.replaced_by():
                marks[path] = self.digest(path)[:16]
        return marks

    @cached_property
    def _names(self) -> set[str]:
        return {path.rpartition("/")[2] for path in (*self._entries, *self._folders)}

    def has_extension(self, wanted: str) -> bool:
        self.inputs.note(Ask.EXTENSION, wanted)
        return wanted in self._extensions

    def _twin(self, path: str) -> str | None:
        self.inputs.note(Ask.LISTING)
        return self._by_composed_name.get(composed(path))

    @cached_property
    def _folders(self) -> set[str]:
        folders = {"", self.frame.from_top("")}
        for path in self._entries:
            while (path := path.rpartition("/")[0]) not in folders:
                folders.add(path)
        return folders

    @cached_property
    def _folders_by_name(self) -> dict[str, list[str]]:
        return grouped_by_name(self._folders)

    @cached_property
    def _extensions(self) -> set[str]:
        return set(map(extension, self._entries)) - {""}

    @cached_property
    def _by_composed_name(self) -> dict[str, str]:
        return {composed(path): path for path in (*self._entries, *self._folders) if not path.isascii()}

    @cached_property
    def _ignored(self) -> list[str]:
        assert self.git
        return self.git.names("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")

    def _special_ancestor(self, path: str) -> str | None:
        """The symbolic link or opaque folder that the path goes through."""
        end = 0
        while (end := path.find("/", end + 1)) > 0:
            head = path[:end]
            if head not in self.folders:
                return head if head in self.entries and self.entries[head].kind != "file" else None
        return None

    def _link_target(self, path: str) -> str:
        if object_id := self._entries[path].object_id:
            return os.fsdecode(self.objects.read(object_id)) if self.objects else ""
        location = self.disk_path(path)
        # Where the system has no symbolic links, git writes the target into a plain file.
        if not os.path.islink(location):
            return os.fsdecode(read_file(location))
        return os.readlink(location).replace(os.sep, "/")


def blob_id(data: bytes, digits: int = 40) -> str:
    """The id that git would give the content. In a SHA-256 repository ids have 64 digits."""
    digest = (hashlib.sha1 if digits == 40 else hashlib.sha256)(b"blob %d\0" % len(data), usedforsecurity=False)
    digest.update(data)
    return digest.hexdigest()
