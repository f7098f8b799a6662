"""Text that already stood elsewhere is never where a passage moved to.

Two versions of a file cannot show that, since the copy may have been made between them. So a passage that is found away
from its surroundings is looked up in the last commit that still had it at home. If a rebase rewrote the commit
in which it left, the move must also hold on the branch as it was written.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from itertools import islice
from typing import NamedTuple

from citecheck.citations.lines.measure import Then
from citecheck.code.passages.compare import compare
from citecheck.code.passages.hidden import reveal
from citecheck.code.passages.passage import MOST_TWINS, Passage, redacted_lines, redacted_passage
from citecheck.code.passages.scopes import scope_at
from citecheck.code.passages.twins import is_a_copy
from citecheck.core.errors import UnreadableError
from citecheck.core.lines import Lines, occurrences
from citecheck.core.paths import extension, folder_of, joined
from citecheck.history.history import History
from citecheck.history.past import UNCOMMITTED, Past
from citecheck.history.rewrites import rewrites_of
from citecheck.project import Project

_MOST_VERSIONS = 40
_MOST_BRANCHES = 8
_MOST_FILES = 200
_MOST_SIBLINGS = 30
_ENOUGH_LINES = 4  # So many do not turn up together by chance.


class _LastSeen(NamedTuple):
    commit: str
    passage: Passage
    next_commit: str  # The one in which it left, or UNCOMMITTED.
    later: Sequence[str] = ()  # The commits that changed its file since then, oldest first.


class Moves:
    def __init__(self, project: Project, past: Past) -> None:
        self._project, self._past = project, past

    def on_each_branch(self, then: Then, passage: Passage) -> Iterator["Moves"]:
        """In this history, and then on the branches from which the commit that took the passage away was copied."""
        yield self
        rewrites = rewrites_of(self._project)
        if not (rewrites.stamp and (seen := self._last_seen(then, passage))):
            return
        tips = dict.fromkeys(source.tip for source in rewrites.dropped_by(seen.next_commit))
        for tip in islice(tips, _MOST_BRANCHES):
            with closing(History(self._project.snapshot, [tip])) as history:
                yield Moves(self._project, self._past.along(history))

    def led_to_a_copy(self, then: Then, passage: Passage, path: str, places: Sequence[Sequence[int]]) -> bool:
        """`places` are in the passage's own file, which is now at `path`."""
        now = self._lines(UNCOMMITTED, path)
        seen = self._last_seen(then, passage)
        if seen and now[slice(*places[0])] == seen.passage.text:
            passage = seen.passage
            steps = list(self._step_by_step(seen, then.path))
            followed = list(filter(None, steps))
            for earlier in [passage, *followed[:1], *followed[1:][-1:]]:
                if compare(earlier, now).starts != [start for start, _ in places]:
                    return True
            if len(followed) < len(steps) and len(_carried_along(passage, now, places[0][0])) < _ENOUGH_LINES:
                return True  # It was gone for a while, and so few lines may have been written anew.
        if seen and (own := passage.scope()) and scope_at(now, places[0][0]) != own and self._has_left(seen, path):
            return True
        run = _carried_along(passage, now, places[0][0])
        if len(run) > 1 and places[0][0] == passage.file_start:  # Only the name of its function has changed.
            return False
        return self._is_commonplace(run, seen, then.path)

    def _step_by_step(self, seen: _LastSeen, home: str) -> Iterator[Passage | None]:
        """The passage in each later version, and None if it is lost. That tells it from copies made after a rename."""
        if not seen.later:
            return
        with suppress(UnreadableError):
            passage, version = seen.passage, self._past.version(seen.commit, home)
            for commit in map(self._past.history.commit, seen.later):
                if commit.changes[home].old == version:  # The others are of other branches.
                    version, found = commit.changes[home].new, compare(passage, lines := self._lines(commit.id, home))
                    if len(found.starts) != 1:
                        yield None
                        return
                    yield (passage := Passage(lines, found.places[0][0], found.places[0][1]))

    def _has_left(self, seen: _LastSeen, home: str) -> bool:
        """Whether the passage went to another file with its own function, so that what stayed behind is a copy."""
        text, own = redacted_passage(seen.passage), seen.passage.scope()

        def has_it(commit: str, path: str) -> bool:
            lines = self._lines(commit, path)
            return any(scope_at(lines, at) == own for at in occurrences(text, lines, MOST_TWINS))

        with suppress(UnreadableError):
            others = self._changed_with(seen, home)
            return any(has_it(seen.next_commit, other) and not has_it(seen.commit, other) for other in others)
        return False

    def _is_commonplace(self, run: Sequence[str], seen: _LastSeen | None, home: str) -> bool:
        """Whether these few lines were in other files too, and so may have come from there or been written anew."""
        if len(run) >= _ENOUGH_LINES or not seen:
            return False
        with suppress(UnreadableError):
            folder = folder_of(home)
            siblings = [joined(folder, name) for name in self._past.history.listing_at(seen.commit, folder)]
            others = [path for path in siblings if path != home and extension(path) == extension(home)][:_MOST_SIBLINGS]
            return any(self._has(seen.commit, other, run) for other in {*others, *self._changed_with(seen, home)})
        return True

    def destinations(
        self, then: Then, passage: Passage, probe: Sequence[str], home: str | None, places: Sequence[tuple[str, int]]
    ) -> list[tuple[str, int]]:
        """Of the places in other files that have the passage's text, those to which it may have moved."""
        seen = self._last_seen(then, passage) if places else None
        passage = seen.passage if seen else passage
        own, twins = passage.scope(), passage.twins()
        try:
            if seen and any(self._has(seen.commit, path, probe) for path in self._changed_with(seen, then.path)):
                return []  # Another file had it too, and either of the two may have moved.
            fresh = [place for place in places if not (seen and self._has(seen.commit, place[0], probe))]
        except UnreadableError:
            return []
        left = self._lines(UNCOMMITTED, home) if home else Lines()
        fresh = [(path, at) for path, at in fresh if not is_a_copy(passage, left, self._lines(UNCOMMITTED, path), at)]
        alike = [(path, at) for path, at in fresh if scope_at(self._lines(UNCOMMITTED, path), at) == own]
        if twins or not passage.is_unique:
            return alike if own and own not in twins else []
        if not alike and occurrences(redacted_passage(passage), left, 1):
            return []  # Its own file has a copy of it, from which these may have been made.
        return alike or [
            (path, at)
            for path, at in fresh
            if (not seen or self._arrived(seen, passage, path, at))
            and not self._is_commonplace(_carried_along(passage, self._lines(UNCOMMITTED, path), at), seen, then.path)
        ]

    def _arrived(self, seen: _LastSeen, passage: Passage, path: str, start: int) -> bool:
        """Whether it came to this place as it left home, and is no copy that was made of it afterwards."""
        with suppress(UnreadableError):
            then = self._lines(seen.next_commit, path)
            for at in occurrences(redacted_passage(passage), then, 2):
                found = compare(Passage(then, at, at + len(passage.text)), self._lines(UNCOMMITTED, path))
                if found.starts[:1] == [start]:
                    return True
        return False

    def _last_seen(self, then: Then, passage: Passage) -> _LastSeen | None:
        plain = passage._replace(lines=redacted_lines(passage.lines))
        with suppress(UnreadableError):
            later: list[str] = []
            for commit, next_commit in islice(self._versions(then), _MOST_VERSIONS):
                later = [next_commit, *later] if next_commit else later
                found = compare(plain, lines := self._lines(commit, then.path))
                if found.is_anchored and len(found.starts) == 1:
                    return _LastSeen(commit, Passage(lines, found.places[0][0], found.places[0][1]), next_commit, later)
        return None if then.is_redacted else _LastSeen(then.commit, plain, UNCOMMITTED)

    def _versions(self, then: Then) -> Iterator[tuple[str, str]]:
        """The last commit that had each version of the file, and the one after it. Newest first."""
        if self._project.snapshot.git and (history := self._past.history).tips:
            yield history.tips[0], UNCOMMITTED
            for commit in history.commits():
                if commit.id == then.commit:
                    return
                if then.path in commit.changes and commit.parents:
                    yield commit.parents[0], commit.id

    def _changed_with(self, seen: _LastSeen, home: str) -> list[str]:
        history = self._past.history
        changed = history.commit(seen.next_commit).changes if seen.next_commit else history.modified(history.tips[0])
        return sorted(path for path in changed if path != home and extension(path) == extension(home))[:_MOST_FILES]

    def _has(self, commit: str, path: str, probe: Sequence[str]) -> bool:
        lines = self._lines(commit, path)
        return bool(occurrences(reveal(probe, lines), lines, 1))

    def _lines(self, commit: str, path: str) -> Lines:
        return redacted_lines(self._past.lines(commit, path) or Lines())


def _carried_along(passage: Passage, now: Lines, start: int) -> list[str]:
    """The text at `start`, with the lines of its paragraph that the passage had around it too."""
    old, shift = redacted_lines(passage.revealed_by(now).lines), start - passage.start
    first, last = passage.start, passage.end

    def is_kept(index: int) -> bool:
        is_there = 0 <= index < len(old) and 0 <= index + shift < len(now)
        return is_there and last - first < _ENOUGH_LINES and old[index] == now[index + shift] != ""

    while is_kept(first - 1):
        first -= 1
    while is_kept(last):
        last += 1
    return now[first + shift : last + shift]
