"""Which commits are copies that a rebase, an amend or a cherry-pick made, and what they were copied from.

Git keeps no link from a copy to its original. But the reflog says which commits this clone made by copying, and a copy
keeps its author and the time at which it was first written.

A squash drops the steps between two versions of a file, and those steps may be all that tells a copy from a move, or
one citation from another. So whatever reasons from the steps of history has to read the dropped ones too.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import NamedTuple

from citecheck.cache.store import key_of
from citecheck.core.errors import UnreadableError
from citecheck.core.lazy import regex
from citecheck.history.history import History, history_of
from citecheck.project import Project
from citecheck.repo.git import Git
from citecheck.repo.inputs import Ask

_LOG = ("log", "-z", "--no-show-signature", "--no-notes", "--ignore-missing")
_BRANCHES_AND_WORK_TREES = ("--exclude=refs/tags/*", "--exclude=refs/remotes/*", "--all")
REFLOG = (*_LOG, "--walk-reflogs", "--format=%H%x00%at %ct%x00%gD%x00%gs", *_BRANCHES_AND_WORK_TREES)
_COPIES = regex(r"cherry-pick: |am: |(?!commit: ).*?\((?:pick|reword|edit|squash|fixup|continue|amend|cherry-pick)\): ")
_REBASE_STEP = regex(r"(?!commit: ).*?\((start|finish|abort)\): (?:\S+ onto (\w+)$)?")
_COMMIT_ID = regex(r"(?m)^(?:commit )?([0-9a-f]{40,64})$")
_REVERTS = regex(r"This reverts commit ([0-9a-f]{40,64})")
_SECONDS_KEPT = 90 * 24 * 3600  # As long as git keeps a reflog.
_MOST_SOURCES = 200


class CopySource(NamedTuple):
    """A commit from which another may have taken its text."""

    commit: str
    tip: str  # The last commit of the branch that it was on.


class _RecentCommit(NamedTuple):
    id: str
    parents: list[str]
    time: int
    authorship: str  # Who wrote it, and when.
    subject: str


def rewrites_of(project: Project) -> "Rewrites":
    with project.inputs.replaced_by():  # `note_reflog` says what the answers rest on.
        return project.once(Rewrites)


class Rewrites:
    def __init__(self, project: Project) -> None:
        history = history_of(project)
        self._cache, self._inputs, self._tips = project.cache, project.inputs, history.tips if history else []
        self._copies: dict[str, int] = {}  # With the earliest time at which each one's original may have been made.
        self._redated: set[str] = set()  # Copies that lost their date, as with `git commit` after a conflict.
        self._order: dict[str, int] = {}  # In which this clone saw the commits.
        self.sources_of = cache(self._find_sources)
        if history and self._tips and not project.snapshot.commit:  # One commit is checked as in a fresh clone.
            self._git = history.git
            self._read_reflogs()

    def dropped_by(self, commit_id: str) -> list[CopySource]:
        """Its sources, and theirs in turn, as when a squash takes in an earlier squash."""
        found = {source.commit: source for source in self.sources_of(commit_id)}
        pending = list(found)
        while pending and len(found) < _MOST_SOURCES:
            further = {one.commit: one for one in self.sources_of(pending.pop()) if one.commit not in found}
            found |= further
            pending += further
        return list(found.values())

    @property
    def stamp(self) -> str:
        """It changes whenever any commit's sources may. Empty if none has any."""
        self.note_reflog()
        return self._stamp

    def note_reflog(self) -> None:
        """An answer that used it is worked out again on every run, since it may expire at any time."""
        if self._stamp:
            self._inputs.note(Ask.UNTRACKED)

    @cached_property
    def _stamp(self) -> str:
        if not (self._copies and self._left_behind):
            return ""
        return key_of(*sorted(self._copies), *(commit.id for commit in self._left_behind))

    def _read_reflogs(self) -> None:
        logs: dict[str, list[tuple[str, str, str]]] = {}
        for commit, times, selector, message in reversed(list(_rows(self._git.once(*REFLOG), 4))):
            logs.setdefault(selector.rpartition("@")[0], []).append((commit, times, message))
        # A branch's log has only the end of each rebase, so the logs of the work trees come first.
        for name in sorted(logs, key=lambda name: not name.endswith("HEAD")):
            is_rebasing = False
            for commit, times, message in logs[name]:
                if step := _REBASE_STEP.match(message):
                    is_rebasing = step[1] == "start"
                    if step[2] and commit not in self._copies:  # The work tree that rebased may be gone.
                        self._add_rebased(commit, onto=step[2])
                elif _COPIES.match(message) or (is_rebasing and message.startswith("commit: ")):
                    self._add_copy(commit, times)
                self._order.setdefault(commit, len(self._order))

    def _add_copy(self, commit: str, times: str) -> None:
        written_at, _, committed_at = times.partition(" ")
        self._copies[commit] = int(written_at or 0)
        if written_at == committed_at:
            self._copies[commit] -= _SECONDS_KEPT
            self._redated.add(commit)

    def _add_rebased(self, tip: str, onto: str) -> None:
        arguments = (*_LOG, "--format=%H%x00%at %ct", tip, "--not", onto, "--")
        fields = self._cache.memo(("rebased", tip, onto), lambda: self._git.names(*arguments))
        for commit, times in _rows(fields, 2):
            self._add_copy(commit, times)

    @cached_property
    def _described(self) -> dict[str, _RecentCommit]:
        """The commits that this clone has, back to when the oldest copy was first written. Parents come first."""
        since = f"--max-age={max(min(self._copies.values()), 0)}"
        fields = "--format=%H%x00%P%x00%ct%x00%at %ae%x00%s"
        rows = self._git.once(*_LOG, fields, since, "--topo-order", "--reverse", "--reflog", "--branches", "--remotes")
        return {
            commit: _RecentCommit(commit, parents.split(), int(time or 0), authorship, subject)
            for commit, parents, time, authorship, subject in _rows(rows, 5)
        }

    @cached_property
    def _left_behind(self) -> list[_RecentCommit]:
        """Those that the present history lacks."""
        ours = set(self._tips)
        for commit in reversed(self._described.values()):
            if commit.id in ours:
                ours.update(commit.parents)
        return [commit for commit in self._described.values() if commit.id not in ours]

    def _find_sources(self, commit_id: str) -> list[CopySource]:
        """Its earlier versions and the commits that followed those, which a squash may have taken in. Oldest first."""
        if commit_id not in self._copies or not (copy := self._described.get(commit_id)):
            return []
        earlier = [commit for commit in self._left_behind if self._age(commit) < self._age(copy)]
        versions = [commit for commit in earlier if commit.authorship == copy.authorship]
        # A copy that lost its date still has its subject.
        subjects = {commit.subject for commit in (copy, *versions) if commit.id in self._redated}
        authorships = {copy.authorship, *(commit.authorship for commit in earlier if commit.subject in subjects)}
        found: dict[str, _RecentCommit] = {}
        for commit in earlier:
            if commit.authorship in authorships or any(parent in found for parent in commit.parents):
                found[commit.id] = commit
        tips = {commit_id: commit_id for commit_id in found}
        for commit in reversed(found.values()):
            for parent in commit.parents:
                if tips.get(parent) == parent:
                    tips[parent] = tips[commit.id]
        return [CopySource(one.id, tips[one.id]) for one in sorted(found.values(), key=self._age)[:_MOST_SOURCES]]

    def _age(self, commit: _RecentCommit) -> tuple[int, int]:
        """A rebase makes many commits in one second."""
        return commit.time, self._order.get(commit.id, -1 if commit.id not in self._copies else len(self._order))


def reverted_by(history: History, commit_id: str) -> str:
    """The commit that this one says it undoes. Empty if there is none, or this is no commit of the clone."""
    with suppress(UnreadableError):
        named = commit_id.isalnum() and _REVERTS.search(history.blob(commit_id).decode("utf-8", "replace"))
        return named[1] if named else ""
    return ""


def being_applied(git: Git) -> list[CopySource]:
    """What the work tree has taken text from, while a rebase, a cherry-pick, a revert or a squash awaits its commit."""
    names = ["CHERRY_PICK_HEAD", "REVERT_HEAD", "SQUASH_MSG"]
    # Git may leave REBASE_HEAD behind when the rebase is over.
    if any(os.path.isdir(os.path.join(git.directory, folder)) for folder in ("rebase-merge", "rebase-apply")):
        names.append("REBASE_HEAD")
    for name in names:
        with suppress(OSError), open(os.path.join(git.directory, name), errors="replace") as file:
            named = _COMMIT_ID.search(file.read())
            if named and (commit := git.commit_id(f"{named[1]}^" if name == "REVERT_HEAD" else named[1])):
                return [CopySource(commit, commit)]
    return []


def _rows(fields: Sequence[str], width: int) -> Iterator[Sequence[str]]:
    return (fields[start : start + width] for start in range(0, len(fields), width))
