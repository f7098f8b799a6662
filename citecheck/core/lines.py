"""A file's lines, with the indexes that keep many questions about one file from costing a pass each."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeVar

from citecheck.core.lazy import regex

T = TypeVar("T")

NO_LINE = -1
_CONTINUES_A_HEADER = regex(r"[)\]{>]|where\b|(?:public|private|protected):|#(?:if|el|endif)")


def indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


class Lines(list[str]):
    """Never change one: its indexes would not follow."""

    def derived(self, make: Callable[["Lines"], T]) -> T:
        """What the function makes of these lines, worked out once."""
        if make not in self._derived:
            self._derived[make] = make(self)
        value: T = self._derived[make]
        return value

    @cached_property
    def _derived(self) -> dict[object, Any]:
        return {}

    @cached_property
    def text(self) -> str:
        return "\n".join(self)

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """Where each line stands."""
        places: dict[str, list[int]] = {}
        for index, line in enumerate(self):
            places.setdefault(line, []).append(index)
        return places

    @cached_property
    def headers(self) -> list[int]:
        """For each line, the one that opens the block that it is in, judging by indentation."""
        headers = []
        open_blocks = [(-1, NO_LINE)]  # Depth and header.
        for index, line in enumerate(self):
            depth = indentation(line)
            if not line or _CONTINUES_A_HEADER.match(line, depth):
                headers.append(open_blocks[-1][1])
                continue
            while open_blocks[-1][0] >= depth:
                open_blocks.pop()
            headers.append(open_blocks[-1][1])
            open_blocks.append((depth, index))
        return headers


def indexed(lines: Sequence[str]) -> Lines:
    return lines if isinstance(lines, Lines) else Lines(lines)


def occurrences(text: Sequence[str], lines: Sequence[str], limit: int = 1000) -> list[int]:
    """Where the run of lines starts."""
    text, lines = list(text), indexed(lines)
    places = [lines.places.get(line, ()) for line in text]
    if not (text and all(places)):
        return []
    rarest = min(range(len(text)), key=lambda index: len(places[index]))
    if len(places[rarest]) * len(text) > 20 * len(lines):
        return _in_joined_text(text, lines, limit)
    found = []
    for place in places[rarest]:
        if (start := place - rarest) >= 0 and lines[start : start + len(text)] == text:
            found.append(start)
            if len(found) == limit:
                break
    return found


def _in_joined_text(text: Sequence[str], lines: Sequence[str], limit: int) -> list[int]:
    """This stays linear on a file that repeats a few lines over and over."""
    haystack, needle = ("\n{}\n".format("\n".join(part)) for part in (lines, text))
    found: list[int] = []
    line, counted, at = 0, 0, haystack.find(needle)
    while at >= 0 and len(found) < limit:
        line += haystack.count("\n", counted, at)
        found.append(line)
        counted, at = at, haystack.find(needle, at + 1)
    return found
