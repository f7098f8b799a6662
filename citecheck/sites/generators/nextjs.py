"""What Nextra and Fumadocs take from Next.js: its configuration, and the routes of the application around them."""

import re
from collections.abc import Sequence
from typing import Any

from citecheck.code.javascript import SUFFIXES, Script, literal, literals
from citecheck.core.checked import Unknown
from citecheck.core.document import Reference
from citecheck.core.lazy import regex
from citecheck.core.paths import LOCALE, below, extension, folder_of, is_markdown, joined, name_of, page_key, stem
from citecheck.project import Project
from citecheck.sites.base import Resolution, Target
from citecheck.sites.reading import base_of, read_config, table
from citecheck.sites.redirects import Redirect
from citecheck.sites.routed import Content, Layout, RoutedSite, files_below, without_groups

_LANGUAGE_FOLDER = regex(r"^\[\[?(?:lang|language|lng|locale)\]\]?(?:/|\Z)")
_CATCH_ALL = regex(r"/?\[\[?\.\.\.\w+\]\]?\Z")


def pick(text: str, path: str) -> dict[str, Any]:
    script = Script(text)
    rules = [one for one in script.objects if "source" in one and "destination" in one]
    languages = table(script.option("i18n"))
    computes_rules = any(not literal(rule["source"]) for rule in rules) or ("redirects" in script.words and not rules)
    return {
        "base": base_of(script.option("basePath")),
        "content_route": base_of(next(filter(None, (one.get("contentDirBasePath") for one in script.objects)), None)),
        "has_slash": script.option("trailingSlash") == "true",
        "locales": list(filter(None, literals(languages.get("locales")))),
        "default": literal(languages.get("defaultLocale")),
        "redirects": [(literal(one["source"]), literal(one["destination"])) for one in rules if "has" not in one],
        "computes_redirects": computes_rules,
    }


def read_next_config(project: Project, folder: str) -> tuple[str, dict[str, Any]]:
    paths = [joined(folder, f"next.config.{suffix}") for suffix in SUFFIXES]
    path = next(filter(project.snapshot.is_file, paths), paths[0])
    return path, read_config(project, path, pick)


def next_layout(project: Project, folder: str, contents: Sequence[Content]) -> Layout:
    path, config = read_next_config(project, folder)
    taken = {content.route for content in contents}
    code = {}
    for route, file in _application_routes(project, folder).items():
        # The catch-all route that renders the documents does not say which documents exist.
        if not (_CATCH_ALL.search(route) and _CATCH_ALL.sub("", route) in taken):
            code[route] = file
    return Layout(
        contents,
        [joined(folder, "public")],
        config["base"],
        code,
        config["locales"],
        config["default"] or None,
        [Redirect(old, new, path) for old, new in config["redirects"] if old],
        config["has_slash"],
        adds_routes=f"a computed redirect in {name_of(path)}" if config["computes_redirects"] else "",
    )


def with_evident_locales(project: Project, layout: Layout) -> Layout:
    """Where no configuration lists them, `a.sv.mdx` beside `a.mdx` or `a.en.mdx` shows that `sv` is one."""
    if layout.locales:
        return layout
    versions: dict[str, set[str]] = {}
    for content in layout.contents:
        for path in filter(is_markdown, files_below(project, content.folder).values()):
            name, _, last = stem(path).rpartition(".")
            is_locale = bool(name and re.fullmatch(LOCALE, last))
            versions.setdefault(name if is_locale else stem(path), set()).add(last if is_locale else "")
    found = {locale for locales in versions.values() if len(locales) > 1 for locale in locales}
    return layout._replace(locales=sorted(found - {""}), fallback="" if "" in found else "en") if found else layout


def _application_routes(project: Project, folder: str) -> dict[str, str]:
    routes = {}
    for top in (folder, joined(folder, "src")):
        for rest, path in files_below(project, joined(top, "app")).items():
            if stem(name_of(rest)) in ("page", "route") and (extension(rest) in SUFFIXES or is_markdown(rest)):
                routes[page_key(_LANGUAGE_FOLDER.sub("", without_groups(folder_of(rest))))] = path
        for rest, path in files_below(project, joined(top, "pages")).items():
            if extension(rest) in SUFFIXES and not name_of(rest).startswith("_"):
                routes[page_key(f"/{stem(rest)}".removesuffix("/index"))] = path
    return routes


class NextSite(RoutedSite):
    adds_base = True
    keeps_locale = True

    def route_of(self, page: str) -> str:
        """A locale comes first in a route. A file gives it by its first folder, or before its extension."""
        content = self.content_of(page)
        if content is None:
            return ""
        path, locale = without_groups(stem(page[len(content.folder) :].lstrip("/"))), ""
        if self._is_in_app(page):
            path = _LANGUAGE_FOLDER.sub("", folder_of(path))
        elif path.partition("/")[0] in self.layout.locales and "/" in path:
            locale, _, path = path.partition("/")
        elif path.rpartition(".")[2] in self.layout.locales and "." in path:
            path, _, locale = path.rpartition(".")
        else:
            locale = self.layout.fallback or ""
        route = joined(locale, content.route, self.slug(page, path)).rstrip("/")
        return f"{route}/" if route and self.layout.ends_in_slash else route

    def why_unpublished(self, page: str) -> str:
        is_stray = self._is_in_app(page) and stem(name_of(page)) != "page"
        return "only a file named `page` is one in `app`" if is_stray else ""

    def resolve_entry(self, document: str, reference: Reference) -> Resolution:
        """An entry names a page or a folder beside the file that lists it."""
        path = self.path_to(folder_of(document), reference.target)
        if path is None or self.content_of(document) is None:
            return Unknown(f"it lies outside the content that {self.name} is known to have")
        folder, name = folder_of(path), name_of(path)
        names = (name, *(f"{name}.{locale}" for locale in self.layout.locales))
        files = (joined(folder, f"{one}.{suffix}") for one in names for suffix in ("mdx", "md", *SUFFIXES))
        if found := next((one for one in (*files, path) if self.snapshot.exists(one)), None):
            return Target(found)
        route = page_key(self.route_of(f"{path}/page.mdx" if self._is_in_app(path) else f"{path}.mdx"))
        if name == "index" and self._is_in_app(path):
            route = folder_of(route)
        if served := self.serve(route, ""):
            return served
        if any(below(known, route) for known in self.routes):
            return Target(folder)  # A folder in a group, or in another locale.
        unknown = self.explain_absent(document, route) or self.explain_unwritten(f"{path}.mdx")
        return unknown or self.explain_unwritten(path) or Target(f"{path}.mdx")

    def _is_in_app(self, path: str) -> bool:
        content = self.content_of(path)
        return content is not None and name_of(content.folder) == "app"

    def serve(self, route: str, fragment: str) -> Resolution | None:
        first, _, rest = route.partition("/")
        found = super().serve(route, fragment)
        return super().serve(rest, fragment) if not found and first in self.layout.locales else found
