"""What the modelled generators share: routes, static folders, and pages that the build makes."""

import posixpath
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from citecheck.cache.similar import similar
from citecheck.core.checked import Missing, Unknown
from citecheck.core.document import Kind, Reference
from citecheck.core.errors import UnreadableError
from citecheck.core.lazy import regex
from citecheck.core.paths import below, extension, folder_of, is_markdown, joined, name_of, page_key
from citecheck.core.percent import quote
from citecheck.core.text import composed
from citecheck.project import Project
from citecheck.sites.base import OUTSIDE, Resolution, Target, explain_ignored, split_link
from citecheck.sites.hosting import Hosting
from citecheck.sites.including import IncludingSite
from citecheck.sites.redirects import Redirect, Redirected, Redirects
from citecheck.sites.unpublished import asks_elsewhere

NEIGHBOUR = Unknown("it leads to a neighbouring site; `remap` can say where that site's files are")
_LINES = regex(r"L\d")
_MAX_NAMESAKES = 200
_MAX_REDIRECTS = 10
_BARE_HOST = regex(r"www\.|[\w.-]+\.(?:com|org|net|io|dev|edu|gov)(?:/|$)")


class GeneratedSite(IncludingSite):
    name = ""
    statics: Sequence[tuple[str, str]] = ()  # Each folder that is served as it is, and the route to it.
    base: str | None = None  # Where the site is on its host, without slashes, if the configuration says.
    index_page = "index.md"  # The page that stands for its folder.
    adds_base = False  # Whether it puts the base before a link that starts with a slash.
    resolves_sources = True  # Whether its build follows a link to a Markdown file, so that no redirect sees it.

    def __init__(self, project: Project, config_path: str) -> None:
        super().__init__(project)
        self.folder = folder_of(config_path)

    @abstractmethod
    def route_of(self, page: str) -> str:
        """Where a page is served, from the top of the site. It ends in a slash if the address does."""

    def find_source(self, document: str, path: str) -> str | None:
        """The file that a link names, where the generator takes names of files besides the one beside the page."""
        return None

    def likely_source(self, document: str, path: str) -> str | None:
        """The absent file that a relative route stands for, where that is plain. Its rename can then be followed."""
        return None

    def absent_sibling(self, document: str, path: str) -> str | None:
        """For `likely_source`: the page that a bare name stands for, beside the document and of the same kind."""
        name = path.removeprefix("./")
        source = joined(folder_of(document), f"{name}.{extension(document)}")
        return None if "/" in name or "." in name or self.snapshot.is_file(source) else source

    def explain_absent(self, document: str, route: str) -> Unknown | None:
        """Why the built site may have a route that no file accounts for."""
        return None

    def explain_unwritten(self, path: str) -> Unknown | None:
        """Why a source file that is not in the repository may be there when the site is built."""
        if any(below(path, link) for link in self.mounted) and not is_markdown(path):
            return Unknown("it lies behind a symbolic link or in a submodule")
        return explain_ignored(self.snapshot, path)

    def possible_sources(self, route: str) -> list[str]:
        """Where a build might write the file for a route, without its extension."""
        statics = (folder for folder, _ in self.statics if folder in self.snapshot.folders)
        return [joined(folder, route) for folder in (*self.roots, *statics)]

    def own_redirects(self) -> Iterable[Redirect]:
        """Those in the generator's configuration. The host's files, such as `_redirects`, are read anyway."""
        return ()

    def explain_unpublished(self, document: str, reference: Reference, path: str) -> Missing | None:
        """Why a link that names this file, and so works on GitHub, is dead on the built site. See `unpublished`."""
        return None

    def dead_as_written(self, document: str, destination: str) -> Missing | None:
        """For `explain_unpublished`, where the generator leaves the link for the browser to follow."""
        route = self._route(document, split_link(destination)[0])
        if (
            route is None
            or self.serve(route, "")
            or self.redirected(document, route)
            or self.explain_absent(document, route)
        ):
            return None
        file = self.path_to(folder_of(document), split_link(destination)[0]) or ""
        better = ""
        if self.owns(file) and self.serve(there := self.route_of(file), "") == Target(file):
            better = posixpath.relpath(f"/{page_key(there)}", f"/{folder_of(self.route_of(document))}")
            if page_key(there) != there:
                better += "/"
        return asks_elsewhere(self.name, joined(self.base or "", route), quote(better, errors="replace"))

    def redirected(self, document: str, route: str, fragment: str = "") -> Resolution | None:
        """Where the redirects of the site and of its host take a route, if anything is there."""
        routes = [route]
        for source in routes:
            for found in self._redirects_of(source):
                path, own_fragment = split_link(found.destination)
                moved = self._route(document, path) if path.startswith("/") and not path.startswith("//") else None
                if moved is None:
                    return Unknown(f"{found.file} redirects it")
                if served := self.serve(moved, own_fragment or fragment) or self._why_unknown(document, moved, None):
                    return Unknown(f"{found.file} sends every such route to {path}") if found.is_fallback else served
                if (
                    found.is_fallback
                    and path.endswith("/index.html")
                    and below(page_key(source), page_key(moved)) is not None
                ):
                    return Unknown(f"{found.file} gives those routes to an app that is built separately")
                if moved not in routes and len(routes) < _MAX_REDIRECTS:
                    routes.append(moved)
        return None

    @cached_property
    def routes(self) -> dict[str, str]:
        return {page_key(composed(self.route_of(page))): page for page in self.pages}

    def resolve(self, document: str, reference: Reference) -> Resolution:
        if reference.kind is Kind.ARGUMENT:
            found = self._follow(document, reference.target)
            return Unknown(f"`{reference.details.construct}` decides where it leads") if self.fails(found) else found
        if reference.kind is not Kind.LINK:
            return self.resolve_own(document, reference)
        found = self._follow(document, reference.target)
        if self.fails(found):  # Text that is included elsewhere is read from there.
            for includer in self.includers(document):
                if not self.fails(from_there := self._follow(includer, reference.target)):
                    return from_there
        if isinstance(found, Target) and (dead := self._unpublished(document, reference, found)):
            return found._replace(unpublished=dead)
        return found

    def serve(self, route: str, fragment: str) -> Resolution | None:
        """What is at a route, if anything."""
        if page := self.routes.get(page_key(composed(route))):
            return Target(page, fragment)
        for folder, mount in self.statics:
            if (rest := below(route, mount)) is not None:
                for path in (joined(folder, rest), joined(folder, rest, "index.html")):
                    if self.snapshot.find(path).kind in ("file", "opaque"):
                        return Target(path, fragment)
        return None

    def included_file(self, folders: Sequence[str], relative: str) -> Resolution:
        """The first of the folders that has the file, or else the first folder."""
        path = self.first_file(folders, relative) or self.path_to(folders[0], relative)
        if path is None:
            return OUTSIDE
        return (not self.snapshot.is_file(path) and self.explain_unwritten(path)) or Target(path)

    def _unpublished(self, document: str, reference: Reference, found: Target) -> Missing | None:
        path = split_link(reference.target)[0]
        start = self.snapshot.frame.from_top("") if path.startswith("/") else folder_of(document)
        if not path or _LINES.match(found.fragment) or found.path != self.path_to(start, path):
            return None
        if path.startswith("/") and (self.owns(found.path) or not self.dead_as_written(document, path)):
            return None
        if self.snapshot.find(found.path).kind not in ("file", "folder"):
            return None
        dead = self.explain_unpublished(document, reference, found.path)
        return dead if dead and not self.includers(document) else None  # Included text is read from elsewhere.

    def _redirects_of(self, route: str) -> Iterator[Redirected]:
        for spelling in dict.fromkeys((joined(self.base or "", route), route)):
            yield from self._own_redirects.of(spelling)
            yield from self._hosting.redirects.of(spelling)

    def _no_page(self, document: str, route: str) -> Missing:
        folder, _, name = page_key(route).rpartition("/")
        namesakes = self._by_last_name.get(name.lower()) or self._by_last_name.get(name.lower().partition(".")[0], [])
        here = self.route_of(document)
        near = max(namesakes[:_MAX_NAMESAKES], key=lambda key: len(posixpath.commonprefix([key, here])), default=None)
        near = near or similar(self.project.cache, page_key(route), self._by_folder.get(folder, ()))
        hint = "Correct the link. If another site serves it, say so under `remap`."
        return Missing(
            "missing-file",
            f"The {self.name} site has nothing at /{joined(self.base or '', route)}.",
            f"Did you mean /{joined(self.base or '', near)}?" if near else hint,
        )

    def _follow(self, document: str, destination: str) -> Resolution:
        path, fragment = split_link(destination)
        if not path:
            return Target(document, fragment)
        is_absolute = path.startswith("/")
        beside = self.path_to(self.snapshot.frame.from_top("") if is_absolute else folder_of(document), path)
        kind = "outside" if beside is None else self.snapshot.find(beside).kind
        # A link to a source file is a citation of that file, whether or not the site publishes it.
        if beside is not None and kind in ("file", "opaque", "loop") and (not is_absolute or _LINES.match(fragment)):
            return Target(beside, fragment)
        if source := self.find_source(document, path):
            return Target(source, fragment)
        route = self._route(document, path)
        if route is not None and (served := self.serve(route, fragment)):
            return served
        is_only_a_route = is_absolute and kind == "folder" and bool(fragment)
        if beside and kind in ("file", "folder") and not (self.owns(beside) or is_only_a_route):
            return Target(beside, fragment)
        names_source = is_markdown(path) or bool(_LINES.match(fragment))
        if route is None and not (names_source and not is_absolute and beside is not None):
            return NEIGHBOUR
        if unknown := self._why_unknown(document, route, None if is_absolute else beside):
            return unknown
        may_be_redirected = route is not None and not (names_source and self.resolves_sources)
        if may_be_redirected and (moved := self.redirected(document, route or "", fragment)):
            return moved
        is_file = extension(path) not in ("", "html") and not path.endswith("/")
        if beside is not None and not is_absolute and (is_file or _BARE_HOST.match(path)):
            return Target(beside, fragment)
        likely = None if is_absolute else self.likely_source(document, path)
        return Target(likely, fragment) if likely else self._no_page(document, route or "")

    def _why_unknown(self, document: str, route: str | None, beside: str | None) -> Unknown | None:
        if route is None:
            return None
        unknown = self.explain_absent(document, route)
        if unknown or extension(route) not in ("", "html", "md", "mdx"):
            return unknown
        if beside and is_markdown(beside):
            return self.explain_unwritten(beside)
        sources = self.possible_sources(route.removesuffix(".html"))
        sources += [beside.removesuffix(".html")] if beside and self.owns(beside) else []
        return next(filter(None, map(self.explain_unwritten, sources)), None)

    def _route(self, document: str, path: str) -> str | None:
        """The route that a browser would ask for, or None if that lies outside the site."""
        if not path.startswith("/"):
            path = posixpath.normpath(f"./{folder_of(self.route_of(document))}/{path}")
            if not f"{path}/".startswith("../"):
                return "" if path == "." else path
            whole = posixpath.normpath(f"/{self.base or '.'}/{path}").lstrip("/")
            return None if self.base is None else below(whole, self.base)
        path = posixpath.normpath(path).lstrip("/")
        route = below(path, self.base or "")
        return path if route is None and self.adds_base else route

    def fails(self, found: Resolution) -> bool:
        if not isinstance(found, Target):
            return isinstance(found, Missing)
        kind, path = self.snapshot.find(found.path)
        if kind != "file" or not found.fragment or _LINES.match(found.fragment) or not self.is_page(path):
            return kind == "absent"
        try:
            return self.has_anchor(path, found.fragment) is False
        except UnreadableError:
            return False  # The check reports that.

    @cached_property
    def _by_last_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for key in sorted(self.routes, key=len):
            found.setdefault(name_of(key).lower(), []).append(key)
        return found

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for key in self.routes:
            found.setdefault(folder_of(key), []).append(key)
        return found

    @cached_property
    def _own_redirects(self) -> Redirects:
        return Redirects(self.own_redirects())

    @cached_property
    def _hosting(self) -> Hosting:
        return Hosting(self.project, [self.folder, *(folder for folder, _ in self.statics)])
