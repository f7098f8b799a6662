"""The ordinary ways, other than GitHub's, in which a site may read a link."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from citecheck.core.lazy import regex
from citecheck.core.paths import (
    LOCALE,
    MARKDOWN,
    below,
    extension,
    folder_of,
    is_markdown,
    joined,
    name_of,
    page_key,
    stem,
)
from citecheck.repo.snapshot import Snapshot

_INDEXES = ("index", "_index", "readme", "+page")
_NUMBER = regex(r"(?<![^/])\d{1,3}[-_](?=[^\d/])")  # It only puts the pages in order.
_LONGEST_BASE = 2  # In parts of a route.
_MOST_NAMESAKES = 50


class LinkShape(StrEnum):
    PAGE = "page"  # A relative link with no extension, or with `.html`.
    ROUTE = "route"  # A link to a page that starts with a slash.
    ANCHOR = "anchor"  # A link into a page whose headings are given ids.
    LABEL = "label"  # A dotted label that starts with the name of one of the project's packages.


class LinkReading(NamedTuple):
    shape: LinkShape
    start: str = ""  # PAGE: "beside", "below" or "anywhere". ROUTE: the folder that answers.
    base: str = ""  # ROUTE: what every route starts with, and the folder stands for.

    def in_language_of(self, document: str) -> "LinkReading":
        """With `docs/sv` for `docs/en`, where the document lies in the folder of another language."""
        parts = self.start.split("/")
        for depth, (ours, theirs) in enumerate(zip(parts, document.split("/")[:-1], strict=False)):
            if ours != theirs:
                if self.shape is LinkShape.ROUTE and re.fullmatch(LOCALE, ours) and re.fullmatch(LOCALE, theirs):
                    return self._replace(start="/".join([*parts[:depth], theirs, *parts[depth + 1 :]]))
                break
        return self

    def in_words(self) -> str:
        if self.shape is LinkShape.ROUTE:
            return f"links that start with /{self.base} are read as routes to the pages in {self.start or '.'}/"
        return {
            LinkShape.PAGE: "links with no extension, or with .html, are read as naming Markdown pages",
            LinkShape.ANCHOR: "headings are read as having the ids that are written after them",
            LinkShape.LABEL: "labels such as [package.name] are read as naming Python objects",
        }[self.shape]


def shape_of(path: str) -> LinkShape | None:
    suffix = extension(path)
    names_page = suffix in ("", "html") or not suffix.isalpha()  # As in `v1.2`.
    if path.startswith("/"):
        return LinkShape.ROUTE if names_page or is_markdown(path) else None
    return (
        LinkShape.PAGE
        if path and names_page and not re.match(r"www\.|[\w.-]+\.(?:com|org|net|io|dev)/", path)
        else None
    )


class Pages:
    """The repository's pages, by the names that a site would know them by."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def readings(self, document: str, path: str, may_have_base: bool) -> Iterator[LinkReading]:
        """Each that takes the link to a page."""
        if not path.startswith("/"):
            choices = (LinkReading(LinkShape.PAGE, start) for start in ("beside", "below", "anywhere"))
            yield from (reading for reading in choices if self.find(reading, document, path))
            return
        parts = _key(path).split("/")
        # Never swap the start of a route for another folder, since that would hide the links to a renamed folder.
        for depth in range(min(_LONGEST_BASE * may_have_base + 1, len(parts))):
            rest = "/".join(parts[depth:])
            for key in self._by_name.get(parts[-1], ())[:_MOST_NAMESAKES]:
                if f"/{key}".endswith(f"/{rest}"):
                    folder = self._by_key[key].split("/")[: key.count("/") - rest.count("/")]
                    yield LinkReading(LinkShape.ROUTE, "/".join(folder), "/".join(parts[:depth]))

    def find(self, reading: LinkReading, document: str, path: str) -> str | None:
        if reading.start == "anywhere" and reading.shape is LinkShape.PAGE:
            return self._by_key.get(_key(joined(folder_of(document), path))) or self._namesake(document, path)
        places = (self.place(one, document, path) for one in (reading.in_language_of(document), reading))
        return next(filter(None, (self._by_key.get(_key(place)) for place in places if place is not None)), None)

    def place(self, reading: LinkReading, document: str, path: str) -> str | None:
        """Where the reading looks for the page, without an extension."""
        if reading.shape is LinkShape.ROUTE:
            rest = below(path.strip("/"), reading.base)
            return None if rest is None else self._snapshot.frame.join(reading.start, rest)
        is_below = reading.start == "below" and name_of(stem(document)).lower() not in _INDEXES
        return self._snapshot.frame.join(stem(document) if is_below else folder_of(document), path)

    def has_pages_in(self, folder: str) -> bool:
        return _key(folder) in self._folders

    def has_namesake(self, place: str, folder: str) -> bool:
        keys = self._by_name.get(name_of(_key(place)), ())[:_MOST_NAMESAKES]
        return any(below(key, _key(folder)) for key in keys)

    def _namesake(self, document: str, path: str) -> str | None:
        """A wiki has one address for each name, whatever folder of it the page is in."""
        around = _key(folder_of(folder_of(document)))
        keys = self._by_name.get(_key(path.removeprefix("./")), ())[:_MOST_NAMESAKES]
        return next((self._by_key[key] for key in keys if around and below(key, around)), None)

    @cached_property
    def _by_key(self) -> dict[str, str]:
        found = {}
        for path in reversed(self._snapshot.files_in("", MARKDOWN)):
            found[_key(path)] = path
            if name_of(stem(path)).lower() in _INDEXES:
                found.setdefault(_key(folder_of(path)), path)
        return found

    @cached_property
    def _by_name(self) -> dict[str, Sequence[str]]:
        found: dict[str, list[str]] = {}
        for key in sorted(self._by_key):
            found.setdefault(name_of(key), []).append(key)
        return dict(found)

    @cached_property
    def _folders(self) -> set[str]:
        return {_key(folder_of(path)) for path in self._by_key.values() if name_of(stem(path)).lower() not in _INDEXES}


def _key(path: str) -> str:
    key = page_key(path)
    return _NUMBER.sub("", stem(key) if is_markdown(key) or key.endswith(".html") else key)
