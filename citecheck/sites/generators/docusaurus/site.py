"""Docusaurus: a link names a Markdown file, or else a route or a static file."""

import json
import posixpath
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from citecheck.cache.similar import similar
from citecheck.code.javascript import COMPUTED
from citecheck.core.checked import Missing, Unknown
from citecheck.core.dialect import Dialect
from citecheck.core.document import RAW_HTML, Kind, Outline, Reference
from citecheck.core.errors import UnreadableError
from citecheck.core.lazy import regex
from citecheck.core.paths import MARKDOWN, below, extension, folder_of, is_markdown, joined, name_of, page_key, stem
from citecheck.core.text import composed
from citecheck.project import Project
from citecheck.sites.base import Resolution, Site, Target, split_link
from citecheck.sites.generated import GeneratedSite
from citecheck.sites.generators.docusaurus.config import pick
from citecheck.sites.reading import front_matter, read_config, text_or_nothing, words
from citecheck.sites.redirects import Redirect
from citecheck.sites.unpublished import left_out

_DEFAULTS = {"docs": ("docs", "docs"), "blog": ("blog", "blog"), "pages": ("src/pages", "")}
_CODE = (".js", ".jsx", ".ts", ".tsx")
_LISTINGS = {
    "docs": re.compile(r"(?:category|tags)(?:/|\Z)"),
    "blog": re.compile(r"\Z|(?:tags|page|archive|authors)(?:/|\Z)|(?:rss|atom)\.xml|feed\.json"),
    "pages": re.compile(r"(?:search|404\.html|sitemap\.xml|opensearch\.xml|llms(?:-full)?\.txt)?\Z"),
}
_COMPUTED = Unknown("the site's configuration computes its routes")
_SLUG = regex(r"""\bslug["']?:[ \t]*+["']?([^\s"',]++)""")
_KEYS = ("draft", "id", "parse_number_prefixes", "slug")
_NUMBER_PREFIX = regex(r"(?!\d++[-_.]\d)\d++\s*+[-_.]++\s*+(?=[^-_.\s])")  # Not a date or a version.
_DATED = regex(r"(?P<folder>(?:.*/)?)(?P<date>\d{4}[-/]\d\d?[-/]\d\d?)[-/]?(?P<name>.*)")


class ContentFolder(NamedTuple):
    """One folder of content."""

    kind: str  # `docs`, `blog` or `pages`.
    folder: str
    route: str
    original: str = ""  # The folder that this one translates.
    keeps_numbers: bool = False


def load(project: Project, config_path: str) -> Site:
    return Docusaurus(project, config_path, read_config(project, config_path, pick))


class Docusaurus(GeneratedSite):
    name = "Docusaurus"
    page_dialect = Dialect("mdx").with_options(lacks_h1_ids=True)
    adds_base = True

    def __init__(self, project: Project, config_path: str, config: dict[str, Any]) -> None:
        super().__init__(project, config_path)
        self._config = config
        self._config_path = config_path
        self._has_computed_version = False
        self._movable: set[str] = set()  # The folders whose place among the routes is computed.
        self._unseen_routes: list[str] = []  # Those whose folder is computed, and not the usual one.
        self._collections = sorted(self._find_collections(), key=lambda collection: -len(collection.folder))
        if not self.snapshot.is_file(config_path) and not self._collections:
            self._collections = [ContentFolder("docs", self.folder, "docs")]
        self.roots = [collection.folder for collection in self._collections]
        statics = (self.path_to(self.folder, name) for name in config["static"] or ["static"])
        self.statics = [(folder, "") for folder in statics if folder]
        self.base = config["base"]

    def dialect(self, path: str) -> Dialect:
        dialect, chosen = super().dialect(path), self._config["format"]
        is_plain = chosen == "md" or (chosen == "detect" and extension(path) != "mdx")
        return dialect.with_options(is_commonmark=True) if dialect.format == "mdx" and is_plain else dialect

    def route_of(self, page: str) -> str:
        collection = self._collection_of(page)
        return _route_in(self.project, collection, page) if collection else ""

    @cached_property
    def routes(self) -> dict[str, str]:
        routes = {}
        folders = {collection.folder for collection in self._collections}
        for path in sorted({path for one in folders for path in self.snapshot.files_in(one, (*MARKDOWN, *_CODE))}):
            if collection := self._collection_of(path):
                is_partial = "/_" in f"/{below(path, collection.folder)}"
                if not is_partial and (collection.kind == "pages" or is_markdown(path)):
                    routes[page_key(composed(self.route_of(path)))] = path
        return routes

    def resolve(self, document: str, reference: Reference) -> Resolution:
        found = self._in_own_language(document, reference, super().resolve(document, reference))
        is_route = reference.target.startswith("/") and extension(split_link(reference.target)[0]) in ("", "html")
        if self._has_computed_version and is_route and isinstance(found, Target) and self.fails(found):
            # Any version may be the one at this route, so the anchor counts if one of them has it.
            others = self._in_every_version(found.path)
            return _COMPUTED if any(not self.fails(Target(page, found.fragment)) for page in others) else found
        is_link = reference.kind is Kind.LINK
        if isinstance(found, Target) and is_link and self._is_draft(found.path) and not self._is_draft(document):
            return found._replace(unpublished=left_out(self.name, found.path, "it is a draft"))
        return found

    def explain_unpublished(self, document: str, reference: Reference, path: str) -> Missing | None:
        """The build follows a link to a page of the same plugin, and bundles any other file but Markdown."""
        own = self._collection_of(document)
        if not own or "/_" in f"/{below(document, own.folder)}" or self._config["rewrites_links"]:
            return None
        if reference.details.construct == RAW_HTML:
            return self.dead_as_written(document, reference.target)
        if is_markdown(path) and not self.owns(path) and not self._unseen_routes:
            return left_out(self.name, path)
        return None

    def _in_own_language(self, document: str, reference: Reference, found: Resolution) -> Resolution:
        """Each language is built as a site of its own, in which a translation takes the place of its original."""
        own = self._collection_of(document)
        if not (own and own.original) or reference.kind is not Kind.LINK or reference.details.construct == RAW_HTML:
            return found
        locale, (path, fragment) = own.route.partition("/")[0], split_link(reference.target)
        if isinstance(found, Target) and self.is_there(found):
            for one in self._collections:
                rest = one.original and one.route.partition("/")[0] == locale and below(found.path, one.original)
                if rest and is_markdown(rest) and (translation := self.first_file([one.folder], rest)):
                    return found._replace(path=translation)
        elif path.startswith("/") and (page := self.routes.get(joined(locale, page_key(composed(path))))):
            return Target(page, fragment)
        return found

    def _is_draft(self, page: str) -> bool:
        return self.is_page(page) and _matter(self.project, page).get("draft") == "true"

    def own_redirects(self) -> Iterator[Redirect]:
        for start in ("", *(f"/{locale}" for locale in self._locales)):
            for old, new in self._config["redirects"]:
                yield Redirect(start + old, start + new if new.startswith("/") else new, self._config_path)

    def generated_anchors(self, outline: Outline) -> Mapping[str, str]:
        return {**super().generated_anchors(outline), "__": "the theme names its own anchors"}

    def _in_every_version(self, page: str) -> list[str]:
        own = self._collection_of(page)
        paths = (joined(one.folder, below(page, own.folder) or "") for one in self._collections) if own else ()
        return list(filter(self.snapshot.is_file, paths))

    def _may_be_computed(self, key: str) -> bool:
        """Whether some value of a computed option would put a page at the route."""
        if any(below(key, start) is not None for start in self._unseen_routes):
            return True
        if not self._movable:
            return False
        parts = key.split("/")
        endings = {"/".join(parts[depth:]) for depth in range(len(parts) + 1)} - ({""} if parts[1:] else set())
        for route, page in self.routes.items():
            collection = self._collection_of(page)
            if collection and collection.folder in self._movable and below(route, collection.route) in endings:
                return True
        return False

    def find_source(self, document: str, path: str) -> str | None:
        if path.startswith("@site/"):
            return self.first_file([self.folder], path.removeprefix("@site/"))
        collection = self._collection_of(document)
        if not collection:
            return None
        folders = []
        if collection.original:
            folders.append(joined(collection.original, folder_of(below(document, collection.folder) or "")))
        if is_markdown(path) and not path.startswith(("./", "../")):
            folders += [collection.folder, collection.original or collection.folder, self.folder]
        elif path.startswith("/"):
            return None
        found = self.first_file(folders, path)
        if not found and self._config["trailing_slash"] and not path.startswith("/"):
            route = self.path_to(self.route_of(document), path)  # The browser's address ends in a slash.
            return self.routes.get(route) if route else None
        return found

    def serve(self, route: str, fragment: str) -> Resolution | None:
        first, _, rest = route.partition("/")
        # A page with no translation is served in the original language.
        for candidate in (route, rest) if first in self._locales else (route,):
            is_renamed = extension(candidate) in ("html", *self._config["extensions"])
            for name in (candidate, stem(candidate)) if is_renamed else (candidate,):
                if found := super().serve(name, fragment):
                    return found
        return None

    def likely_source(self, document: str, path: str) -> str | None:
        return self.absent_sibling(document, path)

    def possible_sources(self, route: str) -> list[str]:
        inside = ((one.folder, below(route, one.route)) for one in self._collections)
        statics = (joined(folder, route) for folder, _ in self.statics if folder in self.snapshot.folders)
        return [*(joined(folder, rest) for folder, rest in inside if rest), *statics]

    def explain_absent(self, document: str, route: str) -> Unknown | None:
        if is_markdown(route):
            return None
        key = page_key(route)
        if key.partition("/")[0] in self._locales and (unknown := self.explain_absent(document, key.partition("/")[2])):
            return unknown
        for kind, _, start, *_ in (*self._collections, ContentFolder("pages", "", "")):
            if (rest := below(key, start)) is not None and (_LISTINGS[kind].match(rest) or rest in self._named_routes):
                return Unknown("Docusaurus generates that page")
        first, _, rest = key.partition("/")
        # A redirect that code makes keeps the page's name, and a plugin's pages go in a folder of their own.
        has_namesake = name_of(key).lower() in self._by_last_name
        is_among_pages = bool(folder_of(key)) and folder_of(key) in self._by_folder
        if self._may_be_computed(key) or (self.base is None and rest and self.serve(rest, "")):
            return _COMPUTED
        if any(below(key, start) is not None for _, _, start, *_ in self._collections if start):
            if self._config["adds_routes"] == "createRedirects" and has_namesake:
                return Unknown("the site's configuration computes redirects")
            if self._config["writes_docs"] and not (is_among_pages or has_namesake):
                return Unknown(f"`{self._config['writes_docs']}` in the site's configuration may generate it")
        elif re.fullmatch(r"[a-z]{2}(?:-[A-Za-z]{2,4})?", first) and self.serve(rest, ""):
            return Unknown("it leads to a translation that is not in the repository")
        elif self._config["adds_routes"] and extension(key) in ("", "html") and (has_namesake or not is_among_pages):
            return Unknown(f"`{self._config['adds_routes']}` in the site's configuration may generate it")
        return None

    def resolve_own(self, document: str, reference: Reference) -> Resolution:
        if reference.target.startswith("@site/"):
            return self.included_file([self.folder], reference.target.removeprefix("@site/"))
        source = self.find_source(document, reference.target)
        beside = self.first_file([folder_of(document)], reference.target)
        return Target(source) if source and not beside else self.included_file([folder_of(document)], reference.target)

    def resolve_entry(self, document: str, reference: Reference) -> Resolution:
        if page := self._by_id.get(reference.target):
            return Target(page)
        docs = [one.folder for one in self._collections if one.kind == "docs" and not one.original]
        current = [folder for folder in docs if "versioned_docs/" not in folder]
        if self._unseen_routes or not current:
            return _COMPUTED
        files = [joined(folder, f"{reference.target}.md") for folder in current]
        if unknown := next(filter(None, map(self.explain_unwritten, files)), None):
            return unknown
        if self._config["adds_routes"] and not any(folder_of(file) in self.snapshot.folders for file in files):
            return Unknown(f"`{self._config['adds_routes']}` in the site's configuration may generate it")
        near = similar(self.project.cache, reference.target, self._by_id)
        hint = f"Did you mean {near}?" if near else "Correct the id, or remove the entry."
        return Missing("missing-file", f"No page of the Docusaurus site has the id {reference.target}.", hint)

    @cached_property
    def _by_id(self) -> dict[str, str]:
        found = {}
        for page in self.pages:
            collection = self._collection_of(page)
            if collection and collection.kind == "docs" and not collection.original and "versioned_docs/" not in page:
                matter = _matter(self.project, page)
                parts = _unnumbered(stem(below(page, collection.folder) or ""), matter, collection.keeps_numbers)
                found[joined(*parts[:-1], matter.get("id", parts[-1]))] = page
        return found

    def _collection_of(self, path: str) -> ContentFolder | None:
        return next((one for one in self._collections if below(path, one.folder) is not None), None)

    def _find_collections(self) -> list[ContentFolder]:
        instances = list(self._config["content"])
        configured = {instance["kind"] for instance in instances if instance.get("id", "default") == "default"}
        instances += [{"kind": kind} for kind in _DEFAULTS if kind not in {*configured, *self._config["disabled"]}]
        collections = []
        for instance in instances:
            kind, name = instance["kind"], instance.get("id", "default")
            path, route = instance.get("path", _DEFAULTS[kind][0]), instance.get("routeBasePath", _DEFAULTS[kind][1])
            folder = self.path_to(self.folder, _DEFAULTS[kind][0] if path == COMPUTED else path)
            if folder is None or (folder not in self.snapshot.folders and "path" in instance):
                self._unseen_routes.append(route.strip(f"/{COMPUTED}"))
            if folder is None:
                continue
            keeps_numbers = "numberPrefixParser" in instance
            versions = self._versions(instance, folder) if kind == "docs" else {"": (folder, "")}
            for version, (source, suffix) in versions.items():
                source, start = self.snapshot.find(source).path, joined(route.strip(f"/{COMPUTED}"), suffix)
                collections.append(ContentFolder(kind, source, start.replace(COMPUTED, ""), "", keeps_numbers))
                if COMPUTED in (route, suffix, instance.get("lastVersion")):
                    self._movable.add(source)
                plugin = f"docusaurus-plugin-content-{kind}" + ("" if name == "default" else f"-{name}")
                for locale in self._locales:
                    translated = joined(self.folder, "i18n", locale, plugin, version)
                    collections.append(ContentFolder(kind, translated, joined(locale, start), source, keeps_numbers))
        return [one for one in collections if one.folder in self.snapshot.folders]

    def _versions(self, instance: dict[str, str], current: str) -> dict[str, tuple[str, str]]:
        """For each version's folder name, its folder and its part of the route. The latest release has none."""
        plugin = instance.get("id", "default")
        prefix = "" if plugin == "default" else f"{plugin}_"
        names: list[str] = []
        with suppress(UnreadableError, ValueError, RecursionError):
            names = words(json.loads(self.project.text(joined(self.folder, f"{prefix}versions.json"))))
        self._has_computed_version |= instance.get("lastVersion") == COMPUTED
        latest = instance.get("lastVersion", "").strip(COMPUTED) or (names[0] if names else "current")
        paths = {"current": "next", latest: ""} | self._config["versions"]
        home = joined(self.folder, f"{prefix}versioned_docs")
        versions = {f"version-{name}": (f"{home}/version-{name}", paths.get(name, name).strip("/")) for name in names}
        return versions | {"current": (current, paths["current"].strip("/"))}

    @cached_property
    def _locales(self) -> list[str]:
        home = joined(self.folder, "i18n")
        return sorted(
            {
                folder.partition("/")[0]
                for path in self.snapshot.files_in(home)
                if (folder := below(folder_of(path), home))
            }
        )

    @cached_property
    def _named_routes(self) -> set[str]:
        """Routes that the configuration names, and the generated indexes that have a slug of their own."""
        routes = list(self._config["named_routes"])
        folders = {self.folder, *(collection.folder for collection in self._collections)}
        endings = (".js", ".cjs", ".mjs", ".ts", ".json", ".yml", ".yaml")
        for path in {path for folder in folders for path in self.snapshot.files_in(folder, endings)}:
            name = name_of(path)
            if name.startswith("_category_.") or ("sidebars" in name and below(path, self.folder)):
                routes += _SLUG.findall(text_or_nothing(self.project, path))
        return {page_key(route) for route in routes}


def _route_in(project: Project, collection: ContentFolder, file: str) -> str:
    path = stem(below(file, collection.folder) or "")
    matter = _matter(project, file)
    if collection.kind == "docs":
        route = _doc_route(path, matter, collection.keeps_numbers)
    elif "slug" in matter:
        route = matter["slug"]
    else:
        route = f"/{path}".removesuffix("/index")
        if collection.kind == "pages" and name_of(path) == "index":
            route += "/"
        if collection.kind == "blog" and (dated := _DATED.match(route)):
            route = f"{dated['date'].replace('-', '/')}{dated['folder']}{dated['name']}"
    whole = posixpath.normpath(f"/{joined(collection.route, route.lstrip('/'))}").lstrip("/")
    return f"{whole}/" if route.endswith("/") else whole


def _matter(project: Project, file: str) -> dict[str, str]:
    return {key: values[0] for key, values in front_matter(project, file, _KEYS).items()}


def _unnumbered(path: str, matter: dict[str, str], keeps_numbers: bool) -> list[str]:
    if keeps_numbers or matter.get("parse_number_prefixes") == "false":
        return path.split("/")
    return [part[prefix.end() :] if (prefix := _NUMBER_PREFIX.match(part)) else part for part in path.split("/")]


def _doc_route(path: str, matter: dict[str, str], keeps_numbers: bool) -> str:
    is_index = name_of(path).lower() in ("index", "readme", name_of(folder_of(path)).lower())
    parts = _unnumbered(path, matter, keeps_numbers)
    folder, slug = "/".join(parts[:-1]), matter.get("slug", "")
    if slug.startswith("/"):
        return slug
    return f"{folder}/" if is_index and not slug else joined(folder, slug or matter.get("id", parts[-1]))
