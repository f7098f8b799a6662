"""Ask git for commits and what they changed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from sys import intern
from typing import NamedTuple

from citecheck.repo.git import PLAIN_DIFF, Git
from citecheck.repo.snapshot import Frame

# Spelt out in full, so that nobody's git settings change the output.
LOG = (
    *"log -z --raw --root --no-abbrev --no-notes --no-show-signature".split(),
    *("--diff-merges=first-parent", "--encoding=UTF-8", "--format=/%H%x00%P%x00%ct%x00 %s", *PLAIN_DIFF),
)
NEXT_COMMIT = "\0/"  # No path starts with a slash, and the format puts a space before the subject.
FEW_COMMITS = 500
_ROWS_HELD = 1 << 16


class Change(NamedTuple):
    old: str  # Blob ids. Empty where the file was absent.
    new: str


class Commit(NamedTuple):
    id: str
    parents: list[str]
    time: int
    subject: str
    changes: dict[str, Change]  # Against the first parent.
    rank: int  # Its place in the log, newest first.


def between(git: Git, frame: Frame, old: Sequence[str], new: Sequence[str]) -> tuple[list[Commit], list[Commit]]:
    """The commits that are gained and those that are lost by moving from the old tips to the new."""
    gained = _only_in(git, frame, new, old)
    if len(gained) >= FEW_COMMITS:
        gained = _only_in(git, frame, new, old, most=-1)
    return gained, [] if _is_forward(gained, old, new) else _only_in(git, frame, old, new, most=-1)


def begin_move(git: Git, frame: Frame, old: str) -> Callable[[], tuple[list[Commit], list[Commit]]]:
    """As `between`, from a commit to HEAD, but no more than FEW_COMMITS each way. Git starts on it at once."""
    new = git.head() or ""
    if old != new:
        git.begin(*_arguments([new], [old], FEW_COMMITS))

    def finish() -> tuple[list[Commit], list[Commit]]:
        gained = _only_in(git, frame, [new], [old]) if old != new else []
        return gained, [] if _is_forward(gained, [old], [new]) else _only_in(git, frame, [old], [new])

    return finish


def parse_log(pieces: Iterable[str], frame: Frame) -> Iterator[Commit]:
    """Each piece is some whole commits."""
    # A long log has millions of rows. Each path comes up many times, and a merge repeats the rows of its branch.
    path_of, change_of = cache(frame.from_top), lru_cache(_ROWS_HELD)(_change)
    for rank, record in enumerate(record for piece in pieces if piece for record in piece.split(NEXT_COMMIT)):
        commit_id, parents, time, subject, *rows = record.split("\0")
        changes = dict(zip(map(path_of, rows[1::2]), map(change_of, rows[::2]), strict=False))
        yield Commit._make((commit_id.lstrip("/"), parents.split(), int(time or 0), subject[1:], changes, rank))


def _change(row: str) -> Change:
    _, _, old, new, _ = row.split()
    return Change(intern(old) if old.strip("0") else "", intern(new) if new.strip("0") else "")


def _only_in(
    git: Git, frame: Frame, ours: Sequence[str], theirs: Sequence[str], most: int = FEW_COMMITS
) -> list[Commit]:
    return list(parse_log(["\0".join(git.once(*_arguments(ours, theirs, most)))], frame))


def _arguments(ours: Sequence[str], theirs: Sequence[str], most: int) -> tuple[str, ...]:
    return (*LOG, f"--max-count={most}", *ours, "--not", *theirs, "--")


def _is_forward(gained: Sequence[Commit], old: Sequence[str], new: Sequence[str]) -> bool:
    return {parent for commit in gained for parent in commit.parents}.union(new).issuperset(old)
