"""Which files make up each page of a site, and which pages include each file. All is worked out on demand."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

from citecheck.core import limits
from citecheck.core.document import Outline
from citecheck.core.errors import UnreadableError


class Assembly(NamedTuple):
    parts: Mapping[str, Outline]  # The page, and all that it includes at any depth.
    is_complete: bool


class _Part(NamedTuple):
    outline: Outline
    included: list[str | None]


class IncludeGraph:
    def __init__(
        self,
        pages: Callable[[], Iterable[str]],
        read: Callable[[str, str], Outline],
        included: Callable[[str, str, Outline], Iterable[str | None]],
        *,
        setting: Callable[[str], Hashable] = lambda page: None,
        most_parts: int | None = None,
        depth_first: bool = False,
    ) -> None:
        """`read` and `included` are given a page and one of its parts. None stands for a file that is not known.

        `setting` is all that they use of the page. A part is read once for all pages with the same setting.
        """
        self._pages = pages
        self._read = read
        self._included = included
        self._setting = setting
        self._parts: dict[Hashable, dict[str, _Part | None]] = {}
        self._most_parts = most_parts
        self._depth_first = depth_first
        self._assemblies: dict[str, Assembly] = {}

    def assembly(self, page: str) -> Assembly:
        """Raises `UnreadableError` if the page itself cannot be read."""
        if page not in self._assemblies:
            parts, is_complete = {page: self._read(page, page)}, True
            waiting = deque(zip(self._included(page, page, parts[page]), repeat(1)))
            known = self._parts.setdefault(self._setting(page), {})
            while waiting:
                path, depth = waiting.pop() if self._depth_first else waiting.popleft()
                has_room = len(parts) != self._most_parts and depth <= limits.INCLUDE_DEPTH
                if path is not None and path not in parts and has_room:
                    if path not in known:
                        known[path] = self._part(page, path)
                    if part := known[path]:
                        parts[path] = part.outline
                        waiting += zip(part.included, repeat(depth + 1))
                is_complete &= path in parts
            self._assemblies[page] = Assembly(parts, is_complete)
        return self._assemblies[page]

    def includers(self, path: str) -> Sequence[str]:
        """The other pages that include the file, at any depth."""
        return self._includers.get(path, ())

    def _part(self, page: str, path: str) -> _Part | None:
        try:
            outline = self._read(page, path)
            return _Part(outline, list(self._included(page, path, outline)))
        except UnreadableError:
            return None

    @cached_property
    def _includers(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for page in self._pages():
            with suppress(UnreadableError):
                for path in self.assembly(page).parts.keys() - {page}:
                    found.setdefault(path, []).append(page)
        return found
