"""Zola: a link names a route, or with `@/` a file of content."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from citecheck.core.checked import Unknown
from citecheck.core.document import Kind, Reference
from citecheck.core.lazy import regex
from citecheck.core.paths import folder_of, is_markdown, joined, name_of
from citecheck.project import Project
from citecheck.sites.base import OUTSIDE, Resolution, Site, Target, split_link
from citecheck.sites.generators.anchors import zola_slug
from citecheck.sites.reading import (
    base_path,
    front_matter,
    items,
    parse_table,
    read_config,
    table,
    text_or_nothing,
    word,
)
from citecheck.sites.redirects import Redirect
from citecheck.sites.routed import BlindSpot, Content, Layout, RoutedSite, files_below

_KEYS = ("aliases", "path", "slug")
_DATE = regex(r"\A\d{4}-\d\d-\d\d(?:T[\d:.]++(?:Z|[+-]\d\d:\d\d))?\s*+[-_]")
_ID = regex(r"""\bid=["']([\w-]++)["']""")
_BUILT = r"(?:^|/)page/\d+\Z|\.css\Z|\A(?:processed_images/|search_index\.|elasticlunr\.)"


def load(project: Project, marker: str) -> Site:
    paths = (joined(folder_of(marker), name) for name in ("zola.toml", "config.toml"))
    path = next(filter(project.snapshot.is_file, paths), marker)
    return Zola(project, folder_of(marker), read_config(project, path, _pick))


def _pick(text: str, path: str) -> dict[str, Any]:
    settings = parse_table(text, path)
    languages, slugify = table(settings, "languages"), table(settings, "slugify")
    taxonomies = [one for part in (settings, *languages.values()) for one in items(table(part).get("taxonomies"))]
    return {
        "base": base_path(word(settings.get("base_url"))),
        "theme": word(settings.get("theme")),
        "languages": [word(code) for code in languages if code != settings.get("default_language", "en")],
        "taxonomies": [zola_slug(word(table(one).get("name"))) for one in taxonomies],
        "slugs_paths": word(slugify.get("paths"), "on") == "on",
        "slugs_anchors": word(slugify.get("anchors"), "on") == "on",
        "keeps_dates": slugify.get("paths_keep_dates") is True,
    }


class Zola(RoutedSite):
    name = "Zola"
    suffixes = ("md",)
    index_page = "_index.md"
    anchor_style = "zola"
    fixed_anchors = ("continue-reading",)
    resolves_sources = False

    def __init__(self, project: Project, folder: str, config: dict[str, Any]) -> None:
        self._config = config
        self._content = joined(folder, "content")
        theme = joined(folder, "themes", config["theme"])
        self._templates = (joined(folder, "templates"), f"{theme}/templates")
        spots = [BlindSpot(_BUILT, "Zola generates that file")]
        spots += [BlindSpot(rf"(?:^|/){name}(?:/|\Z)", "Zola generates that page") for name in config["taxonomies"]]
        if config["theme"] and theme not in project.snapshot.folders:
            spots.append(BlindSpot(r"\.(?!md\Z)\w+\Z", "the site's theme may have it"))
        layout = Layout(
            [Content(self._content)],
            [joined(folder, "static"), f"{theme}/static", self._content],  # Files are copied along with their page.
            config["base"],
            ends_in_slash=True,
            blind_spots=spots,
            has_own_slugs=not config["slugs_anchors"],
        )
        super().__init__(project, folder, layout)

    def slug(self, page: str, path: str) -> str:
        matter = front_matter(self.project, page, _KEYS)
        if "path" in matter:
            return matter["path"][0].strip("/")
        bare, _, language = path.rpartition(".")
        if language not in self._config["languages"]:
            bare, language = path, ""
        folder, _, name = bare.rpartition("/")
        if name == "_index":
            return joined(language, folder)
        if name == "index":
            folder, _, name = folder.rpartition("/")
        name = matter["slug"][0] if "slug" in matter else name if self._config["keeps_dates"] else _DATE.sub("", name)
        return joined(language, folder, zola_slug(name) if self._config["slugs_paths"] else name)

    def resolve(self, document: str, reference: Reference) -> Resolution:
        path, fragment = split_link(reference.target)
        if reference.kind is not Kind.LINK or not path.startswith("@/"):
            return super().resolve(document, reference)
        file = self.path_to(self._content, path.removeprefix("@/"))
        if file is None:
            return OUTSIDE
        return (not self.snapshot.is_file(file) and self.explain_unwritten(file)) or Target(file, fragment)

    def serve(self, route: str, fragment: str) -> Resolution | None:
        if is_markdown(route):
            return None
        if found := super().serve(route, fragment):
            return found
        page = self.routes.get(folder_of(route), "")  # The files beside an index page go wherever it goes.
        file = name_of(page).startswith("index.") and self.first_file([folder_of(page)], name_of(route))
        return Target(file, fragment) if file else None

    def has_anchor(self, page: str, fragment: str) -> bool | Unknown:
        found = super().has_anchor(page, fragment)
        if found is False and fragment in self._ids_in_templates:
            return Unknown("one of the site's templates has that id")
        return found

    @cached_property
    def _ids_in_templates(self) -> set[str]:
        files = (path for folder in self._templates for path in files_below(self.project, folder).values())
        return {name for path in files for name in _ID.findall(text_or_nothing(self.project, path))}

    def own_redirects(self) -> Iterator[Redirect]:
        for page in self.pages:
            for alias in front_matter(self.project, page, _KEYS).get("aliases", ()):
                yield Redirect(alias, f"/{joined(self.base or '', self.route_of(page))}", page)

    def explain_absent(self, document: str, route: str) -> Unknown | None:
        folder = folder_of(route.strip("/"))
        if self._config["slugs_paths"] and any(not key.isascii() for key in self._by_folder.get(folder, ())):
            return Unknown("Zola spells a page's name in Latin letters, in a way that is not modelled")
        return super().explain_absent(document, route)
