"""The repository's history, read through a fixed number of git processes and only as far as it is needed.

Each answer notes what it rests on, so a verdict that uses it cannot outlast it. What a commit holds never changes, and
needs no note. An answer about one file rests on the commits that touch that file. Any other, such as which commit is
HEAD, is asked again on every run, unless a function of this package vouches for less.
"""

import subprocess
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from functools import cached_property
from textwrap import shorten

from citecheck.core.errors import NotFetchedError, UnreadableError
from citecheck.core.progress import advance
from citecheck.history.trees import TreeEntry, Trees
from citecheck.project import Project
from citecheck.repo.git import PLAIN_DIFF, GitError, failure, merge_heads, stop
from citecheck.repo.inputs import Ask, Question
from citecheck.repo.listing import commit_snapshot
from citecheck.repo.log import LOG, NEXT_COMMIT, Commit, between, parse_log
from citecheck.repo.snapshot import Snapshot
from citecheck.web.redact import redact_text


def history_of(project: Project) -> "History | None":
    """None without git."""
    return project.once(_open)


def _open(project: Project) -> "History | None":
    return History(project.snapshot) if project.snapshot.git else None


class History:
    def __init__(self, snapshot: Snapshot, tips: Sequence[str] = ()) -> None:
        """Without `tips`, it starts from the snapshot's commit, or else from HEAD and what is being merged into it."""
        assert snapshot.git and snapshot.objects
        self.git, self._objects, self._frame = snapshot.git, snapshot.objects, snapshot.frame
        self._snapshot, self._inputs, self._trees = snapshot, snapshot.inputs, Trees(snapshot.objects)
        with self.resting_on():
            self._tips = list(tips) or ([snapshot.commit] if snapshot.commit else self._current_tips())
        self._commits: list[Commit] = []
        self._touching: dict[str, list[Commit]] = {}  # Of the commits read so far, newest first.
        self._modified: dict[str, frozenset[str]] = {}
        self._by_id: dict[str, Commit] = {}
        self._commit_objects: dict[str, bytes] = {}
        self._process: subprocess.Popen[bytes] | None = None

    def close(self) -> None:
        if self._process:
            stop(self._process)

    def resting_on(self, *paths: str) -> AbstractContextManager[None]:
        """For this package: what is read inside can change only by a commit that touches these files or folders."""
        return self._inputs.replaced_by(*map(self._commits_of, paths))

    # What never changes.

    def commit(self, commit_id: str) -> Commit:
        while commit_id not in self._by_id:
            if not self._read_next():
                raise NotFetchedError("is not in this clone's history")
        return self._by_id[commit_id]

    def blob(self, blob_id: str) -> bytes:
        return self._objects.read(blob_id)

    def blobs(self, blob_ids: Sequence[str]) -> Iterator[bytes]:
        return self._objects.read_many(blob_ids)

    def label(self, commit_id: str) -> str:
        """For a message. It does not read the log as far as that commit."""
        subject = self._object(commit_id).decode("utf-8", "replace").partition("\n\n")[2].partition("\n\n")[0]
        return f"{commit_id[:8]} ({shorten(redact_text(' '.join(subject.split())), 45, placeholder='...')})"

    def deleter(self, commit_id: str, path: str) -> str:
        """For a message: the commit that deleted a file or folder, where the given one only merged that in."""
        parents = [line.split()[1].decode() for line in self.header(commit_id) if line.startswith(b"parent ")]
        if len(parents) < 2:
            return commit_id
        query = ("log", "-z", "-1", "-s", "--no-merges", "--no-show-signature", "--diff-filter=D", "--format=%H")
        with self.resting_on(path), suppress(GitError):  # The clone may lack that branch.
            merged_in = (*parents[1:], f"^{parents[0]}")
            return [*self.git.once(*query, *PLAIN_DIFF, *merged_in, "--", self._frame.to_top(path)), commit_id][0]
        return commit_id

    def is_ancestor(self, commit_id: str, of: str) -> bool:
        with self.resting_on():
            return not self.git.run("rev-list", "-1", commit_id, f"^{of}")

    def header(self, commit_id: str) -> list[bytes]:
        """The lines of the commit object's header, which tell the truth even in a shallow clone."""
        return self._object(commit_id).partition(b"\n\n")[0].split(b"\n")

    def _object(self, commit_id: str) -> bytes:
        """Many findings ask about one commit."""
        if commit_id not in self._commit_objects:
            self._commit_objects[commit_id] = self.blob(commit_id)
        return self._commit_objects[commit_id]

    def time_of(self, commit_id: str) -> int:
        return next(int(line.split()[-2]) for line in self.header(commit_id) if line.startswith(b"committer "))

    def latest(self, commit_ids: Collection[str]) -> str:
        if len(commit_ids) == 1:
            return next(iter(commit_ids))
        times = {commit_id: self.time_of(commit_id) for commit_id in commit_ids}
        newest = [commit_id for commit_id, time in times.items() if time == max(times.values())]
        return min(newest, key=lambda commit_id: self.commit(commit_id).rank) if newest[1:] else newest[0]

    def entry_at(self, commit_id: str, path: str) -> TreeEntry | None:
        return self._trees.entry(commit_id, self._frame.to_top(path))

    def listing_at(self, commit_id: str, folder: str) -> dict[str, TreeEntry]:
        return self._trees.listing(commit_id, self._frame.to_top(folder))

    def read_ahead(self, folders: Iterable[TreeEntry]) -> None:
        self._trees.read_ahead([folder.object_id for folder in folders])

    def differing(self, folder: TreeEntry, other: TreeEntry | None) -> Iterator[tuple[str, TreeEntry]]:
        return self._trees.differing(folder.object_id, other.object_id if other and other.is_folder else "")

    def blob_at(self, commit_id: str, path: str) -> str:
        """The file's blob id. Empty if there was no such file."""
        entry = self.entry_at(commit_id, path)
        return entry.object_id if entry and entry.is_file else ""

    def is_cut_off(self, commit: Commit) -> bool:
        """Whether a shallow clone ends here."""
        if commit.parents or not self.git.is_shallow:
            return False
        return any(line.startswith(b"parent ") for line in self.header(commit.id))

    @property
    def is_whole(self) -> bool:
        """False if fetching more could change what has been read, which must then not be cached."""
        return not (self.git.is_shallow or self._objects.has_gaps)

    def can_be_shared(self) -> bool:
        """Whether forked processes can use it. It reads the whole log first, which two of them could not do."""
        if not self.is_whole or self.git.is_partial():
            return False
        while self._read_next():
            pass
        return self.is_whole

    # What rests on the commits of one file.

    def committed_blob(self, path: str) -> str:
        """At HEAD. Empty if it has no such file."""
        with self.resting_on(path):
            return self.blob_at(self._tips[0], path) if self._tips else ""

    def is_as_committed(self, path: str) -> bool:
        """Whether the snapshot has the file as HEAD does. Raises `UnreadableError`."""
        if path not in self._snapshot.entries or not self.committed_blob(path):
            return False
        self._snapshot.digest(path)  # Its content is an input too.
        with self.resting_on(path):
            return self.holds(self._tips[0], path)

    def commits_touching(self, path: str, since: str = "") -> Iterator[Commit]:
        """Newest first. With `since`, only those that stand above that commit in the log."""
        self.note_commits_of(path)
        if not since:
            return self._read_touching(path)
        limit = self.commit(since).rank
        return iter([commit for commit in self._touching.get(path, ()) if commit.rank < limit])

    def note_commits_of(self, *paths: str) -> None:
        for path in paths:
            self._inputs.note(*self._commits_of(path))

    def note_origins_in(self, document: str) -> None:
        """Once a document is committed, only a commit that touches it can change where its citations came from."""
        with suppress(UnreadableError):
            if len(self._tips) == 1 and self.is_as_committed(document):
                return
        self._inputs.note(Ask.UNTRACKED)

    @property
    def has_commits(self) -> bool:
        self._inputs.note(Ask.COMMITS)  # No file has that name, so it lapses only if HEAD comes, goes or jumps.
        return bool(self._tips)

    # What is asked again on every run.

    @property
    def tips(self) -> list[str]:
        """HEAD, and what is being merged into it."""
        self._inputs.note(Ask.UNTRACKED)
        return self._tips

    @property
    def trees(self) -> list[Snapshot]:
        """The files at each tip."""
        return [self._tip_trees[tip] for tip in self.tips]

    def since(self, tips: Sequence[str]) -> tuple[list[Commit], list[Commit]]:
        """The commits that this history has and those commits' lacks, and the reverse. Their ranks mean nothing."""
        return between(self.git, self._frame, tips, self.tips)

    def commits(self) -> Iterator[Commit]:
        """Newest first."""
        self._inputs.note(Ask.UNTRACKED)
        rank = 0
        while rank < len(self._commits) or self._read_next():
            yield self._commits[rank]
            rank += 1

    def holds(self, tip: str, path: str) -> bool:
        """Whether the snapshot has the file as that commit does. Raises `UnreadableError`."""
        blob = self.blob_at(tip, path)
        if not blob or path not in self._snapshot.entries:
            return False
        # Unequal digests prove nothing: git may convert line ends, run a filter, or use another hash.
        return blob == self._snapshot.digest(path) or not (path in self._snapshot.unsaved or path in self.modified(tip))

    def modified(self, tip: str) -> frozenset[str]:
        """The paths at which the snapshot differs from a commit, leaving out untracked files."""
        self._inputs.note(Ask.UNTRACKED)
        if tip not in self._modified:
            snapshot = self._snapshot
            side = ["--cached", tip] if snapshot.view == "staged" else [tip, *filter(None, [snapshot.commit])]
            names = self.git.names("diff", "--name-only", "-z", "--ignore-submodules", *PLAIN_DIFF, *side, "--")
            self._modified[tip] = frozenset(map(self._frame.from_top, names)).union(snapshot.unsaved)
        return self._modified[tip]

    def _commits_of(self, path: str) -> Question:
        return Ask.COMMITS, f"/{self._frame.to_top(path)}"

    def _current_tips(self) -> list[str]:
        head = self.git.head()
        return [head, *merge_heads(self.git)] if head else []

    @cached_property
    def _tip_trees(self) -> dict[str, Snapshot]:
        return {tip: commit_snapshot(self.git, self._frame, tip) for tip in self._tips}

    def _read_touching(self, path: str) -> Iterator[Commit]:
        count = 0
        while count < len(self._touching.get(path, ())) or self._read_next():
            if count < len(self._touching.get(path, ())):
                yield self._touching[path][count]
                count += 1

    @cached_property
    def _log(self) -> Iterator[Commit]:
        return parse_log(self._pieces(), self._frame) if self._tips else iter(())

    def _read_next(self) -> bool:
        try:
            commit = next(self._log, None)
        except NotFetchedError:  # A clone without old trees ends here, as a shallow one would.
            return False
        if commit:
            advance("reading commit", commit.rank)
            self._commits.append(commit)
            self._by_id[commit.id] = commit
            for path in commit.changes:
                self._touching.setdefault(path, []).append(commit)
        return commit is not None

    def _pieces(self) -> Iterator[str]:
        process = self._process = self.git.stream(*LOG, *self._tips, "--")
        assert process.stdout and process.stderr
        pending = b""
        while chunk := process.stdout.read(max(1 << 14, len(pending))):
            whole, _, pending = (pending + chunk).rpartition(NEXT_COMMIT.encode())
            yield whole.decode("utf-8", "surrogateescape")
        complaint = process.stderr.read()
        if process.wait() and b"diff-merges" in complaint:
            raise GitError("reading history needs git 2.31 or later. Upgrade git, or set `track = []`.")
        if process.returncode:
            self._objects.has_gaps = True
            if not self.git.is_partial():
                raise failure(self.git.top, process.returncode, complaint)
            raise NotFetchedError("is not in this partial clone")
        yield pending.decode("utf-8", "surrogateescape")
