"""Hugo's tree of content: the logical path of each page, and the routes at which it is served."""

import posixpath
import re
from functools import cached_property
from typing import Any, NamedTuple

from citecheck.core.lazy import regex
from citecheck.core.paths import below, folder_of, joined, name_of, page_key, stem
from citecheck.core.text import composed
from citecheck.project import Project
from citecheck.sites.reading import front_matter

CONTENT_FORMATS = (".md", ".markdown", ".html", ".htm", ".adoc", ".org", ".rst", ".pdc")
_KEYS = ("aliases", "date", "slug", "title", "url")
_DATE = regex(r"(\d{4})-(\d\d)-(\d\d)")
_TOKEN = regex(r":(\w+(?:\[[^\]]*\])?)")
_NOT_IN_A_PATH = regex(r"[^\w\s./\\#+~@-]")
UNKNOWN_PART = "\0"


class Mount(NamedTuple):
    folder: str
    at: str  # Where it lies in the tree of content.
    language: str


class ContentPath(NamedTuple):
    language: str
    path: str  # In the tree of content, as written, without a language suffix.

    @property
    def logical(self) -> str:
        return logical_path(self.path)


def logical_path(path: str) -> str:
    """What `ref` knows a page by: lower case, with no extension and no `index`."""
    path = composed(path).lower().replace(" ", "-").strip("/")
    folder, _, name = (stem(path) if path.endswith(CONTENT_FORMATS) else path).rpartition("/")
    return folder if name in ("index", "_index") else joined(folder, name)


class HugoContent:
    def __init__(self, project: Project, mounts: list[Mount], settings: dict[str, Any]) -> None:
        self._project = project
        self._mounts = sorted(mounts, key=lambda mount: -len(mount.folder))
        self._settings = settings
        self._routes: dict[str, str] = {}
        self.default_language: str = settings.get("language", "en")
        self.languages = {self.default_language, *settings.get("languages", ())}

    def place_of(self, file: str) -> ContentPath | None:
        for folder, at, language in self._mounts:
            if (rest := below(file, folder)) is not None:
                name, suffix = posixpath.splitext(joined(at, rest))
                bare, _, code = name.rpartition(".")
                if bare and code.lower() in self.languages:
                    return ContentPath(code.lower(), bare + suffix)
                return ContentPath(language or self.default_language, name + suffix)
        return None

    def page(self, language: str, logical: str) -> str | None:
        """In that language if there is one. A top-level section with no file of its own gives its folder."""
        found = self._by_logical.get(logical, {})
        return found.get(language) or found.get(self.default_language) or next(iter(found.values()), None)

    def named(self, language: str, name: str) -> str | None:
        """A page with that name in any folder."""
        return self.page(language, self._by_name[name]) if name in self._by_name else None

    def route_of(self, file: str) -> str:
        if file not in self._routes:
            self._routes[file] = self._find_route(file)
        return self._routes[file]

    def _find_route(self, file: str) -> str:
        place = self.place_of(file)
        if place is None or not file.lower().endswith(CONTENT_FORMATS):
            return joined(self.prefix(place.language), place.path) if place else ""
        matter = {key: values[0] for key, values in front_matter(self._project, file, _KEYS).items()}
        if url := matter.get("url"):
            route = self._expanded(url, place, matter)
            route = route.lstrip("/") if url.startswith("/") else joined(self.prefix(place.language), route)
            return route if "." in name_of(route) else f"{route.rstrip('/')}/"
        folder, name, is_section = _parts(place)
        patterns = self._settings.get("section_permalinks" if is_section else "permalinks", {})
        pattern = patterns.get(place.logical.partition("/")[0] if folder or is_section else "/")
        route = self._expanded(pattern, place, matter) if pattern else joined(folder, matter.get("slug", name))
        route = joined(self.prefix(place.language), self._as_path(route).strip("/"))
        return f"{route}.html" if self._settings.get("ugly") and not is_section else f"{route}/"

    def prefix(self, language: str) -> str:
        return language if language != self.default_language or self._settings.get("default_in_subfolder") else ""

    @cached_property
    def files(self) -> dict[str, ContentPath]:
        paths = self._project.snapshot.files_in("", CONTENT_FORMATS)
        return {path: place for path in paths if (place := self.place_of(path))}

    @cached_property
    def routes(self) -> dict[str, str]:
        """A page's own route wins over an alias, and that over a section with no file."""
        own = {file: composed(self.route_of(file)) for file in self.files}
        routes = {
            key: folder
            for (language, name), folder in self._sections.items()
            for key in [joined(self.prefix(language), name)]
        }
        for file, route in own.items():
            for alias in front_matter(self._project, file, _KEYS).get("aliases", ()):
                start = "" if alias.startswith("/") else folder_of(page_key(route))
                key = page_key(posixpath.normpath(f"/{joined(start, alias.lstrip('/'))}"))
                routes[key] = routes[joined(self.prefix(self.files[file].language), key)] = file
        return routes | {page_key(route): file for file, route in own.items()}

    @cached_property
    def _sections(self) -> dict[tuple[str, str], str]:
        """The home page and the top-level sections exist even with no `_index.md`."""
        sections = {}
        for file, (language, path) in self.files.items():
            top = file[: -len(path)] if file.endswith(path) else f"{folder_of(file)}/"
            sections[language, ""] = top.rstrip("/")
            if "/" in path:
                name = path.partition("/")[0]
                sections[language, logical_path(name)] = top + name if file.endswith(path) else folder_of(file)
        return sections

    @cached_property
    def _by_logical(self) -> dict[str, dict[str, str]]:
        found: dict[str, dict[str, str]] = {}
        for (language, logical), folder in self._sections.items():
            found.setdefault(logical, {})[language] = folder
        for file, place in self.files.items():
            found.setdefault(place.logical, {})[place.language] = file
        return found

    @cached_property
    def _by_name(self) -> dict[str, str]:
        return {name_of(logical): logical for logical in self._by_logical}

    def _expanded(self, pattern: str, place: ContentPath, matter: dict[str, str]) -> str:
        folder, name, is_section = _parts(place)
        title = matter.get("title", "").replace("/", "-")
        sections = joined(folder, name) if is_section else folder
        values = {"section": sections.partition("/")[0], "sections": sections, "title": title}
        values |= {"slug": matter.get("slug", title), "filename": name, "contentbasename": name}
        values |= dict.fromkeys(("slugorfilename", "slugorcontentbasename"), matter.get("slug", name))
        if date := _DATE.match(matter.get("date", "")):
            values |= dict(zip(("year", "month", "day"), date.groups(), strict=True))
        return _TOKEN.sub(
            lambda token: self._as_path(values[token[1]]) if token[1] in values else UNKNOWN_PART, pattern
        )

    def _as_path(self, text: str) -> str:
        parts = (
            re.sub(r"\s*-\s*|\s+", "-", _NOT_IN_A_PATH.sub("", part).strip())
            for part in composed(text).split(UNKNOWN_PART)
        )
        path = UNKNOWN_PART.join(parts)
        return path if self._settings.get("keeps_case") else path.lower()


def _parts(place: ContentPath) -> tuple[str, str, bool]:
    """The folder above a page, its name, and whether it is a section."""
    folder, _, name = stem(place.path).rpartition("/")
    if name not in ("index", "_index"):
        return folder, name, False
    return folder_of(folder), name_of(folder), name == "_index"
