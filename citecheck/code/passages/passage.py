"""Cited lines as they were, among their surroundings."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from citecheck.code.passages.hidden import reveal
from citecheck.code.passages.scopes import Scope, scope_at
from citecheck.core.lazy import regex
from citecheck.core.lines import Lines, indexed, occurrences
from citecheck.web.redact import redact_text
from citecheck.web.wrapped import hide_wrapped_secrets

_DISTINCTIVE = 20  # Letters and digits. Shorter text turns up again by chance.
_SURROUNDINGS = 4
_MOST_SURROUNDINGS = 32
MOST_TWINS = 40
WORD = regex(r"\w+")


class Passage(NamedTuple):
    lines: Sequence[str]  # The whole file, or an extract from it. They have no trailing white space.
    start: int
    end: int
    offset: int | None = None  # Where an extract began in its file. None for a whole file.
    is_unique: bool = True  # False if the text was also somewhere outside `lines`.
    # What an extract cannot show: the passage's own scope, and then that of each twin. Empty in an old pin.
    scopes: Sequence[Scope] = ()

    @property
    def text(self) -> list[str]:
        return list(self.lines[self.start : self.end])

    @property
    def span(self) -> range:
        return range(self.start, self.end)

    @property
    def file_start(self) -> int:
        return self.start + (self.offset or 0)

    def revealed_by(self, source: Sequence[str]) -> "Passage":
        """A pin hides its surroundings. This spells out those that the source has, so that the two can be compared."""
        if self.offset is None:
            return self
        before, after = reveal(self.lines[: self.start], source), reveal(self.lines[self.end :], source)
        return self._replace(lines=Lines([*before, *self.text, *after]))

    def scope(self) -> Scope | None:
        if self.offset is None:
            return scope_at(indexed(self.lines), self.start)
        return self.scopes[0] if self.scopes else None

    def twins(self) -> Sequence[Scope]:
        """The scope of each other place in the file that had the same text."""
        if self.offset is not None:
            return self.scopes[1:]
        lines = indexed(self.lines)
        return [scope_at(lines, at) for at in occurrences(self.text, lines, MOST_TWINS + 1) if at != self.start]


def extract_passage(lines: Sequence[str], start: int, end: int) -> Passage:
    """The passage with just enough of its surroundings to be told from anything else in the file."""
    lines, reach = indexed(lines), _SURROUNDINGS
    whole = Passage(lines, start, end)
    scopes = [scope_at(lines, start), *whole.twins()]
    while True:
        first = max(start - reach, 0)
        window = lines[first : end + reach]
        if reach >= _MOST_SURROUNDINGS or (is_distinctive(window) and len(occurrences(window, lines, 2)) == 1):
            return Passage(window, start - first, end - first, first, len(scopes) == 1, scopes)
        reach *= 2


def digest(lines: Sequence[str]) -> str:
    return "sha256:" + hashlib.sha256("\n".join(lines).encode("utf-8", "replace")).hexdigest()


def is_distinctive(lines: Sequence[str]) -> bool:
    return sum(len(word) for line in lines[:200] for word in WORD.findall(line[:500])) >= _DISTINCTIVE


def resemble(one: Sequence[str], other: Sequence[str]) -> bool:
    return share_most(words_in(one), words_in(other))


def words_in(lines: Sequence[str]) -> set[str]:
    return set(WORD.findall("\n".join(lines)))


def share_most(first: set[str], second: set[str]) -> bool:
    return 2 * len(first & second) >= max(len(first), len(second))


def redacted_lines(lines: Sequence[str]) -> Lines:
    return indexed(lines).derived(_redacted)


def _redacted(lines: Lines) -> Lines:
    hidden = hide_wrapped_secrets(text := "\n".join(lines))
    shown = lines if hidden == text else hidden.split("\n")
    redacted = Lines(redact_text(line) if "=" in line or "@" in line or "hooks" in line else line for line in shown)
    return lines if redacted == lines else redacted


def redacted_passage(passage: Passage) -> Sequence[str]:
    """Its lines are redacted with those around them, since it may start in the middle of a wrapped URL."""
    return redacted_lines(passage.lines)[passage.start : passage.end]
