"""The routes that a site's settings name. A redirect, an alias or a menu may have a page that no file accounts for."""

from functools import cached_property

from citecheck.core.lazy import regex
from citecheck.core.paths import below, extension, folder_of, name_of, page_key
from citecheck.project import Project
from citecheck.sites.reading import text_or_nothing

_SETTINGS = regex(r"(?i)redirect|^config\.json\Z|^(?:next|nuxt|astro|svelte|gatsby)[.-]config|^index\.html\Z")
_SUFFIXES = ("", "html", "js", "json", "mjs", "toml", "ts", "yaml", "yml")
_ROUTE = regex(r"""(?<=["'\s])[\w@$.-]*+/[\w@$./-]++""")


def _routes_in(text: str) -> list[str]:
    return sorted(set(map(page_key, _ROUTE.findall(text.replace(".*?/", "/").replace(".*/", "/")))))


class NamedRoutes:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._routes: dict[str, set[str]] = {}

    def has(self, place: str, written: str) -> bool:
        """`place` is where the page would be in the repository. Only the files in the folders above it count."""
        folder = place
        while folder and not folder.endswith(".."):
            folder = folder_of(folder)
            if not self._in(folder).isdisjoint((below(place, folder), page_key(written))):
                return True
        return False

    def _in(self, folder: str) -> set[str]:
        if folder not in self._routes:
            texts = (text_or_nothing(self._project, path) for path in self._files.get(folder, ()))
            self._routes[folder] = {route for text in texts for route in _routes_in(text)}
        return self._routes[folder]

    @cached_property
    def _files(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self._project.snapshot.entries:
            if _SETTINGS.search(name_of(path)) and extension(path) in _SUFFIXES:
                found.setdefault(folder_of(path), []).append(path)
        return found
