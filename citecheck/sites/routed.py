"""The model of a site whose routes follow its files."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from citecheck.cache.similar import similar
from citecheck.core.checked import Missing, Unknown
from citecheck.core.dialect import Dialect
from citecheck.core.document import Kind, Reference
from citecheck.core.lazy import regex
from citecheck.core.paths import below, extension, folder_of, is_markdown, joined, name_of, page_key, stem
from citecheck.core.text import composed
from citecheck.formats.table import default_dialect
from citecheck.project import Project
from citecheck.sites.base import Resolution, Target, split_link
from citecheck.sites.generated import GeneratedSite
from citecheck.sites.generators.anchors import letters
from citecheck.sites.redirects import Redirect, Redirects
from citecheck.sites.unmodelled import REPOSITORY_FILE
from citecheck.sites.unpublished import left_out

ALIAS = Unknown("it starts with an alias, which the bundler resolves")
_GROUP = regex(r"(?<![^/])(?:\([^/]*\)|@[^/]*)(?:/|\Z)")
_NEVER_PAGES = regex(r"(?:^|/)(?:\.|node_modules/)")
_PARAMETER = regex(r"\[\[?(\.\.\.)?[^\[\]]*\]\]?")
_MOST_NEIGHBOURS = 50
_BUNDLED = ("avif", "gif", "jpeg", "jpg", "mp3", "mp4", "png", "svg", "webm", "webp")
_BUILT = regex(r"(?:sitemap[\w-]*\.xml|robots\.txt|llms[\w-]*\.txt|(?:.*/)?(?:feed|rss|atom)\.xml|.*\.rss|404)")


class Content(NamedTuple):
    folder: str
    route: str = ""


class BlindSpot(NamedTuple):
    """Routes that the build may have, though no file accounts for them."""

    routes: str  # A pattern, searched for in a route that has no outer slashes and no `.html`.
    reason: str  # It completes "Unchecked because ...".


class Layout(NamedTuple):
    """What one site's configuration says. Folders are from the root, and routes from the top of the site."""

    contents: Sequence[Content]
    public: Sequence[str] = ()  # The folders that are served as they are.
    base: str | None = ""  # None if it is not known.
    code: Mapping[str, str] = {}  # The files other than documents that make pages, by route. `[name]` is a parameter.
    locales: Sequence[str] = ()
    fallback: str | None = None  # The locale that serves a page with no translation. Empty if it has no prefix.
    redirects: Sequence[Redirect] = ()
    ends_in_slash: bool = False  # Whether every page's address does, which decides where relative links start.
    blind_spots: Sequence[BlindSpot] = ()
    adds_routes: str = ""  # What may make pages that no file accounts for.
    moves_routes: str = ""  # What may serve a file at another route than its own.
    has_own_slugs: bool = False  # Whether the ids of headings may differ in their punctuation from ours.


class RoutedSite(GeneratedSite):
    """A subclass sets the attributes that differ, and overrides `slug` if its routes are not the files' paths."""

    suffixes: tuple[str, ...] = ("md", "mdx")
    index_names: tuple[str, ...] = ("index",)
    anchor_style = "github"  # A key of `anchors.STYLES`.
    fixed_anchors: Sequence[str] = ()  # Those that every page has.
    link_components: Sequence[str] = ()  # Its components whose `href` is an ordinary link.
    keeps_locale = False  # Whether a link with no locale stays in that of its page.
    bundler_root: str | None = None  # Where the bundler looks for an image whose path starts with a slash.
    links_any_file = False  # Whether a link to a file that is no page works too.

    def __init__(self, project: Project, folder: str, layout: Layout) -> None:
        super().__init__(project, joined(folder, "-"))
        self.layout = layout
        self._contents = sorted(layout.contents, key=lambda content: -len(content.folder))
        self.roots = [content.folder for content in self._contents]
        self.statics = [(public, "") for public in layout.public]
        self.base = layout.base
        self.page_dialect = self._dialect_for("markdown")

    def slug(self, page: str, path: str) -> str:
        """The route of a page below that of its folder of content. `path` is from there, without the extension."""
        folder, _, name = path.rpartition("/")
        return f"{folder}/".lstrip("/") if name in self.index_names else path

    def why_unpublished(self, page: str) -> str:
        """For a document among the pages that the build leaves out. It completes "... because"."""
        return ""

    def owns(self, document: str) -> bool:
        """The repository's own README and its like are read on GitHub, even if the site publishes them too."""
        is_of_repository = REPOSITORY_FILE.match(document) or document == joined(self.folder, "README.md")
        is_of_repository = is_of_repository or ("" in self.roots and name_of(document) == "README.md")
        return is_markdown(document) and not is_of_repository and self.content_of(document) is not None

    def content_of(self, path: str) -> Content | None:
        for content in self._contents:
            if (rest := below(path, content.folder)) is not None:
                return None if _NEVER_PAGES.search(rest) else content
        return None

    def dialect(self, path: str) -> Dialect:
        return self._dialect_for(default_dialect(path).format) if self.is_page(path) else default_dialect(path)

    def route_of(self, page: str) -> str:
        content = self.content_of(page)
        route = joined(content.route, self.slug(page, stem(below(page, content.folder) or ""))) if content else ""
        return f"{route.rstrip('/')}/" if route and self.layout.ends_in_slash else route

    @cached_property
    def routes(self) -> dict[str, str]:
        routes = {route: file for route, file in self.layout.code.items() if "[" not in route}
        endings = [f".{suffix}" for suffix in self.suffixes]
        for path in sorted({path for root in self.roots for path in self.snapshot.files_in(root, endings)}):
            if self.content_of(path) and not self.why_unpublished(path):
                routes[page_key(composed(self.route_of(path)))] = path
        return routes

    def possible_sources(self, route: str) -> list[str]:
        places = (*self._contents, *self.statics)
        paths = [joined(folder, rest) for folder, start in places if (rest := below(route, start))]
        return paths + [f"{path}.mdx" for path in paths]

    def own_redirects(self) -> Iterable[Redirect]:
        return self.layout.redirects

    def serve(self, route: str, fragment: str) -> Resolution | None:
        first, _, rest = route.partition("/")
        routes, fallback = [route], self.layout.fallback
        if fallback is not None and (first in self.layout.locales or self.keeps_locale):
            routes.append(joined(fallback, rest if first in self.layout.locales else route))
        for one in routes:
            is_renamed = extension(one) == "html" or (self.resolves_sources and is_markdown(one))
            bare = stem(one) if is_renamed else one
            for spelling in dict.fromkeys((one, bare, f"/{bare}".removesuffix("/index")[1:])):
                if found := super().serve(spelling, fragment):
                    return found
        return None

    def resolve(self, document: str, reference: Reference) -> Resolution:
        if reference.kind is Kind.ARGUMENT and reference.details.construct in self.link_components:
            reference = reference._replace(kind=Kind.LINK)
        found = super().resolve(document, reference)
        if reference.kind is not Kind.LINK or not self.fails(found):
            return found
        path, fragment = split_link(reference.target)
        if path.startswith(("~", "@")):
            return ALIAS
        locale = self.route_of(document).partition("/")[0]
        if self.keeps_locale and locale in self.layout.locales and path.startswith("/"):
            translated = self.serve(joined(locale, page_key(path)), fragment)
            if translated and (isinstance(found, Missing) or not self.fails(translated)):
                return translated
        if self.why_unpublished(document) and path and not path.startswith("/") and isinstance(found, Missing):
            return Unknown("the page is not published, so it has no address to start from")
        beside = None if path.startswith("/") else self.path_to(folder_of(document), path)
        if isinstance(found, Missing) and beside in self.snapshot.folders:
            return Target(beside or "", fragment, self.explain_unpublished(document, reference, beside or ""))
        return self._as_absent_file(found, reference.target)

    def resolve_own(self, document: str, reference: Reference) -> Resolution:
        if reference.target.startswith("/"):
            return self.included_file([self.folder], reference.target)
        return self.included_file([folder_of(document)], reference.target)

    def resolve_entry(self, document: str, reference: Reference) -> Resolution:
        """An entry is a route from the top of the site, to which the generator adds its base and a locale."""
        path, fragment = split_link(reference.target)
        route = posixpath.normpath(f"/{path.lstrip('/')}").lstrip("/")
        routes = dict.fromkeys((joined(self.layout.fallback or "", route), route))
        found = next(filter(None, (self.serve(one, fragment) for one in routes)), None)
        link = f"/{joined(self.base or '', route)}"
        found = found or super().resolve(document, Reference(Kind.LINK, link, 0, 0, 0))
        return self._as_absent_file(found, f"/{route}#{fragment}")

    def find_source(self, document: str, path: str) -> str | None:
        is_bundled = self.bundler_root is not None and path.startswith("/") and extension(path) in _BUNDLED
        return self.first_file([self.bundler_root or ""], path) if is_bundled else None

    def likely_source(self, document: str, path: str) -> str | None:
        return None if self.route_of(document).endswith("/") else self.absent_sibling(document, path)

    def explain_absent(self, document: str, route: str) -> Unknown | None:
        key, layout = page_key(route).removesuffix(".html"), self.layout
        for spot in layout.blind_spots:
            if re.search(spot.routes, key):
                return Unknown(spot.reason)
        if not key or _BUILT.fullmatch(key):
            return Unknown(f"{self.name} or a plugin generates that page")
        if any(found.destination and not found.is_fallback for found in self._redirects_of(key)):
            return None  # The rule says where it leads.
        if self.base is None and "/" in key and self.serve(key.partition("/")[2], ""):
            return Unknown("the path at which the site is served is not known")
        for found in self._parametrised.of(f"site/{key}"):
            if not self._has_pages_below(key, found.destination):
                return Unknown(f"{found.file} may serve it")
        if layout.moves_routes and name_of(key).lower() in self._by_last_name:
            return Unknown(f"{layout.moves_routes} computes the site's routes")
        if layout.adds_routes and not is_markdown(key) and not self._lies_among_pages(key):
            return Unknown(f"{layout.adds_routes} may generate it")
        return self._explain_generated(key)

    def explain_unpublished(self, document: str, reference: Reference, path: str) -> Missing | None:
        if self.links_any_file or extension(path) in _BUNDLED or self.why_unpublished(document):
            return None
        if is_markdown(path) and (why := self.why_unpublished(path)):
            return left_out(self.name, path, why)
        if path in self._published and self.resolves_sources:
            return None
        dead = self.dead_as_written(document, reference.target)
        is_inside = path in self._published or (path in self.snapshot.folders and self.content_of(path))
        return dead and (dead if is_inside else left_out(self.name, path))

    def has_anchor(self, page: str, fragment: str) -> bool | Unknown:
        found = fragment in self.fixed_anchors or super().has_anchor(page, fragment)
        is_in_doubt = found is False and (self.layout.has_own_slugs or not self.is_page(page))
        if is_in_doubt and letters(fragment) in map(letters, self.anchors(page)):
            return Unknown(f"a heading differs from it only in punctuation, which {self.name} may treat otherwise")
        return found

    def _dialect_for(self, format_name: str) -> Dialect:
        scanner = f"citecheck.sites.generators.dialect:scan_{'mdx' if format_name == 'mdx' else 'md'}"
        return Dialect(format_name, scanner).with_options(style=self.anchor_style)

    def _as_absent_file(self, found: Resolution, destination: str) -> Resolution:
        """A missing route stands for a file like those of its neighbours. Its rename can then be followed."""
        path, fragment = split_link(destination)
        if not isinstance(found, Missing) or not path.startswith("/") or (self.base and not self.adds_base):
            return found
        key = page_key(path).removesuffix(".html").removesuffix(".md")
        if extension(key):
            return found
        neighbours = (self.routes[one] for one in self._by_folder.get(folder_of(key), ())[:_MOST_NEIGHBOURS])
        files = Counter(f"{joined(folder_of(one), name_of(key))}.{extension(one)}" for one in neighbours)
        for file, _ in files.most_common(1):
            is_plain = is_markdown(file) and page_key(self.route_of(file)) == key
            if is_plain and not any(self.snapshot.is_file(f"{stem(file)}.{suffix}") for suffix in self.suffixes):
                return Target(file, fragment)
        return found

    def _lies_among_pages(self, key: str) -> bool:
        """Whether a route is where documents are, so that it was more likely meant for one than for generated pages."""
        siblings = [one for one in self._by_folder.get(folder_of(key), ()) if is_markdown(self.routes[one])]
        return bool(siblings) and ("/" in key or bool(similar(self.project.cache, key, siblings)))

    def _has_pages_below(self, key: str, start: str) -> bool:
        """Whether documents lie on the way from the start to the route, which is then taken to be meant for one."""
        if (rest := below(key, start.strip("/"))) is None:
            return False
        parts = rest.split("/")
        depth = 2 if parts[0] in self.layout.locales else 1
        return self._lies_among_pages(key) or (
            len(parts) > depth and joined(start.strip("/"), *parts[:depth]) in self.sections
        )

    @cached_property
    def sections(self) -> set[str]:
        """The folders of its routes."""
        return {route[:end] for route in self.routes for end, letter in enumerate(route) if letter == "/"}

    def _explain_generated(self, key: str) -> Unknown | None:
        """A committed .gitignore may name the public file that the route stands for."""
        if extension(key) not in ("", "md", "mdx"):
            built = (joined(public, key) for public in self.layout.public)
            # An image that git ignores was more likely forgotten than generated, unless its whole folder is ignored.
            paths = (folder_of(path) if extension(path) in _BUNDLED else path for path in built)
            return next(filter(None, map(self.explain_unwritten, paths)), None)
        return None

    @cached_property
    def _published(self) -> set[str]:
        return {self.snapshot.find(path).path for path in self.routes.values()}

    @cached_property
    def _parametrised(self) -> Redirects:
        """Matched as redirects are. The destination of one that would fit almost anything is its fixed start."""
        rules = []
        for route, file in self.layout.code.items():
            if "[" in route:
                pattern = _PARAMETER.sub(lambda part: "[...rest]" if part[1] else "[one]", route)
                is_vague = pattern.endswith("[...rest]") or re.fullmatch(r"(?:\[one\]/?)+", pattern)
                rules.append(Redirect(f"/site/{pattern}", f"/{pattern.partition('[')[0]}" if is_vague else "/-", file))
        return Redirects(rules)


def without_groups(path: str) -> str:
    """A folder in parentheses only groups files, and is no part of their routes."""
    return _GROUP.sub("", path)


def files_below(project: Project, folder: str) -> dict[str, str]:
    """Each file by its path from the folder."""
    if folder not in project.snapshot.folders:
        return {}
    return {rest: path for path in project.snapshot.files_in(folder) if (rest := below(path, folder))}


def first_folder(project: Project, folder: str, *names: str) -> str | None:
    paths = (project.snapshot.frame.join(folder, name) for name in names)
    return next((path for path in paths if path is not None and project.snapshot.find(path).kind == "folder"), None)
