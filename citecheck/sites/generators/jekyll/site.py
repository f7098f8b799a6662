"""Jekyll: a link names a route or a static file, or with a tag or on GitHub Pages a source file."""

import re
from collections.abc import Iterable
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any

from citecheck.core.checked import Missing, Unknown
from citecheck.core.dialect import Dialect
from citecheck.core.document import GENERATED_ANCHORS, Kind, Reference
from citecheck.core.errors import UnreadableError
from citecheck.core.lazy import regex
from citecheck.core.paths import below, extension, folder_of, is_markdown, joined, name_of, page_key, stem
from citecheck.core.percent import quote
from citecheck.core.text import composed
from citecheck.formats.front_matter import read_front_matter
from citecheck.project import Project
from citecheck.sites.base import OUTSIDE, Resolution, Site, Target, split_link
from citecheck.sites.generators.jekyll.config import gems, pick
from citecheck.sites.generators.jekyll.dialect import COMPUTES_LABELS, FROM_BASE, LINK_TAG, POST_TAG
from citecheck.sites.generators.jekyll.permalinks import POST_NAME, document_route, page_route
from citecheck.sites.reading import front_matter, page_value, read_config, word, words
from citecheck.sites.redirects import Redirect
from citecheck.sites.routed import BlindSpot, Content, Layout, RoutedSite, files_below, first_folder
from citecheck.sites.unmodelled import Unmodelled

_KEYS = ("categories", "category", "date", "layout", "permalink", "published", "redirect_from", "slug")
_IS_PAGE = regex(r"\A---[ \t]*+\n|\{\{-?[ \t]*+(?:site|page)\.|\{%-?[ \t]*+(?:link|post_url|include) ")
_MOST_LAYOUTS = 10


def load(project: Project, config_path: str) -> Site | None:
    folder, snapshot = folder_of(config_path), project.snapshot
    bundle = read_config(project, joined(folder, "Gemfile"), gems)
    if snapshot.is_file(joined(folder, "_toc.yml")) or (snapshot.is_file(joined(folder, ".nojekyll")) and not bundle):
        return None
    config = read_config(project, config_path, pick)
    if config["is_book"]:  # A script writes its table of contents.
        from citecheck.sites.labels import jupyter_book

        return jupyter_book.load(project, joined(folder, "_toc.yml"))
    return Unmodelled(project, folder, "Hexo") if config["is_hexo"] else Jekyll(project, folder, config, bundle)


def _blind_spots(config: dict[str, Any], adds_routes: str) -> Iterable[BlindSpot]:
    if config["paginates"]:
        yield BlindSpot(r"(?:^|/)page/?\d+\Z", "Jekyll generates that page")
    if config["has_theme"]:
        yield BlindSpot(r"\Aassets/.*\.(?i:css|js)\Z", "the site's theme may have it")
    if adds_routes:
        yield BlindSpot(r"(?:^|/)(?:tags?|categor(?:y|ies))/", f"{adds_routes} may generate it")


class Jekyll(RoutedSite):
    name = "Jekyll"
    allows_bare_spaces = True

    def __init__(self, project: Project, folder: str, config: dict[str, Any], bundle: list[str]) -> None:
        self._config = config
        source = first_folder(project, folder, config["source"])
        self._source = source = folder if source is None else source
        self._includes = joined(source, config["includes_folder"])
        # GitHub Pages turns on several plugins. A Gemfile that asks for Jekyll itself has only those that it names.
        self._is_on_pages = "github-pages" in bundle or "jekyll" not in bundle
        self._plugins = {*config["plugins"], *bundle}
        self.resolves_sources = self._has_plugin("relative-links")
        self.anchor_style = config["style"]
        self._owned: dict[str, bool] = {}
        base = config["base"]
        if not base:  # GitHub Pages serves a project under its name, and sets `baseurl` itself.
            base = "" if project.snapshot.is_file(joined(source, "CNAME")) else None
        adds = f"`{config['adds_routes']}`" if config["adds_routes"] else ""
        if not adds and files_below(project, joined(source, "_plugins")):
            adds = "a script in _plugins"
        spots = list(_blind_spots(config, adds))
        layout = Layout(
            [Content(source)], (), base, blind_spots=spots, adds_routes=adds, has_own_slugs=config["has_own_slugs"]
        )
        super().__init__(project, folder, layout)

    def owns(self, document: str) -> bool:
        """Many repositories have a _config.yml only for a theme. Their plain documents are still read on GitHub."""
        if document not in self._owned:
            is_text = is_markdown(document) or (bool(self._source) and document.endswith(".html"))
            is_ours = is_text and self.content_of(document) is not None and not self._is_excluded(document)
            if is_ours and not self._source and document != "index.md" and not document.startswith("_"):
                is_ours = self._has(document, "marks")
            self._owned[document] = is_ours
        return self._owned[document]

    def route_of(self, page: str) -> str:
        path, matter = below(page, self._source) or "", front_matter(self.project, page, _KEYS)
        if page.endswith(".html") and not self._has(page, "matter"):
            return path  # It is copied as it is.
        if " " in "".join(matter.get("categories", ())):
            matter = matter | {"categories": page_value(self.project, page, _categories)}
        collection, inside = self._collection_of(path)
        template = matter["permalink"][0] if "permalink" in matter else self._default_permalink(path, collection)
        if not collection:
            return page_route(path, template, self._config["permalink"])
        template = template or self._config["collections"].get(collection, (True, ""))[1]
        return document_route(collection, inside, template, self._config["permalink"], matter)

    def why_unpublished(self, page: str) -> str:
        if why := self._why_left_out(page):
            return why
        if front_matter(self.project, page, _KEYS).get("published") == ["false"]:
            return "its front matter says `published: false`"
        return ""

    @cached_property
    def routes(self) -> dict[str, str]:
        routes, spare = {}, {}
        for rest, path in self._files.items():
            kind = extension(path)
            if self._why_left_out(path):
                continue
            is_text = is_markdown(path) or kind in ("html", "htm", "adoc", "textile") or "_posts/" in rest
            if is_text and (self._has(path, "matter") or self._is_rendered_anyway(path)):
                if not self.why_unpublished(path):
                    routes[_key(self.route_of(path))] = path
                if name_of(path).lower() == "readme.md" and self._has_plugin("readme-index"):
                    spare[folder_of(rest)] = path
                if not self._has(path, "matter"):
                    spare[rest] = path
                continue
            collection, inside = self._collection_of(rest)
            served = joined(collection, inside) if collection else rest
            names = (f"{stem(served)}.css", f"{stem(served)}.css.map") if kind in ("scss", "sass") else (served,)
            routes |= dict.fromkeys(map(_key, names), path)
            if kind in ("xml", "json", "txt", "js", "css", "liquid") and self._has(path, "matter"):
                spare |= {_key(own): path for own in front_matter(self.project, path, _KEYS).get("permalink", ())}
        return spare | routes

    def serve(self, route: str, fragment: str) -> Resolution | None:
        """GitHub Pages serves `a.html` for `a`."""
        page = self.routes.get(_key(route)) or self.routes.get(_key(f"/{route}".removesuffix("/index")))
        return Target(page, fragment) if page else None

    def own_redirects(self) -> Iterable[Redirect]:
        for route, page in self.routes.items():
            if is_markdown(page) or page.endswith(".html"):
                for old in front_matter(self.project, page, _KEYS).get("redirect_from", ()):
                    for spelling in (old, f"{_key(old)}.html", _key(old)):
                        yield Redirect(spelling, quote(f"/{joined(self.base or '', route)}", errors="replace"), page)

    def find_source(self, document: str, path: str) -> str | None:
        return self.first_file([self._source], path) if path.startswith("/") and is_markdown(path) else None

    def likely_source(self, document: str, path: str) -> str | None:
        collection, _ = self._collection_of(below(document, self._source) or "")
        return None if collection else super().likely_source(document, path)

    def resolve(self, document: str, reference: Reference) -> Resolution:
        construct, written = reference.details.construct, reference.details.file or reference.target
        if reference.kind is not Kind.LINK or construct not in (LINK_TAG, POST_TAG, FROM_BASE):
            return super().resolve(document, reference)
        if construct == FROM_BASE:
            target = f"/{joined(self.base or '', written.lstrip('/'))}"
            found = super().resolve(document, Reference(Kind.LINK, target, 0, 0, 0))
        else:
            found = self._linked_file(written) if construct == LINK_TAG else self._post(written)
        if not reference.details.file:
            return found
        if not isinstance(found, Target) or not self.is_there(found):
            return Unknown("its page was not found")
        return Target(found.path, split_link(reference.target)[1])

    def resolve_own(self, document: str, reference: Reference) -> Resolution:
        is_relative = reference.details.construct == "include_relative"
        found = self.included_file(
            [folder_of(document) if is_relative else self._includes], reference.target.lstrip("/")
        )
        if not is_relative and self._config["has_theme"] and self.fails(found):
            return Unknown("the site's theme may have it")
        return found

    def resolve_undefined(self, document: str, reference: Reference) -> Resolution:
        facts = self.outline(document).facts
        if COMPUTES_LABELS.get(facts):
            return Unknown("the page defines labels with Liquid")
        reason = GENERATED_ANCHORS.get(facts).get("")
        return Unknown(reason) if reason else super().resolve_undefined(document, reference)

    def explain_unpublished(self, document: str, reference: Reference, path: str) -> Missing | None:
        """Why the link is dead on the site.

        With no Gemfile and no front matter, the page is taken to be read on GitHub.
        """
        if reference.details.construct in (LINK_TAG, POST_TAG) or not self._has(document, "matter"):
            return None
        return super().explain_unpublished(document, reference, path)

    def has_anchor(self, page: str, fragment: str) -> bool | Unknown:
        found = super().has_anchor(page, fragment)
        if found is not False:
            return found
        if fragment in self._frame_anchors:
            return True
        if page.endswith(".html") and self._has(page, "matter"):
            return Unknown("the page is a template")
        for _ in range(_MOST_LAYOUTS):  # Each layout may lie within another.
            names = front_matter(self.project, page, _KEYS).get("layout", ("",))
            if not self.snapshot.is_file(page := joined(self._source, "_layouts", f"{names[0]}.html")):
                break
            with suppress(UnreadableError):
                if any(fragment.startswith(start) for start in page_value(self.project, page, _computed_ids)):
                    return Unknown(f"{page} computes ids")
        return False

    def _dialect_for(self, format_name: str) -> Dialect:
        return Dialect("markdown", "citecheck.sites.generators.jekyll.dialect:scan").with_options(
            style=self.anchor_style
        )

    def _has_plugin(self, name: str) -> bool:
        return self._is_on_pages or f"jekyll-{name}" in self._plugins

    def _has(self, path: str, sign: str) -> bool:
        """`sign` is `matter` for front matter, or `marks` for that or Liquid."""
        with suppress(UnreadableError):
            return sign in page_value(self.project, path, _signs)
        return False

    def _is_rendered_anyway(self, path: str) -> bool:
        return "/_posts/" in f"/{path}" or (is_markdown(path) and self._has_plugin("optional-front-matter"))

    def _is_excluded(self, path: str) -> bool:
        return _fits(below(path, self._source) or "", self._config["excluded"])

    def _why_left_out(self, path: str) -> str:
        rest = below(path, self._source)
        if rest is None or _fits(rest, self._config["included"], anywhere=True):
            return ""
        if self._is_excluded(path):
            return "`exclude` names it"
        collection, inside = self._collection_of(rest)
        if collection and collection != "posts" and not self._config["collections"][collection][0]:
            return "its collection does not set `output`"
        is_hidden = re.search(r"(?:^|/)[_.]", inside.replace("_posts/", "") if collection else rest)
        return "a name in its path starts with an underscore or a dot" if is_hidden else ""

    def _collection_of(self, path: str) -> tuple[str, str]:
        """Its name, and the path within it."""
        rest = below(path, self._config["collections_folder"]) or ""
        if "/_posts/" in f"/{rest}":
            return "posts", rest
        first, _, inside = rest.partition("/")
        return (first[1:], inside) if first[:1] == "_" and first[1:] in self._config["collections"] else ("", path)

    def _default_permalink(self, path: str, collection: str) -> str:
        """The rule with the longest path wins, then one with a type, then the last."""
        fitting = [
            (len(scope), bool(kind), index, template)
            for index, (scope, kind, template) in enumerate(self._config["defaults"])
            if kind in ("", collection or "pages") and (not scope or _fits(path, [scope]))
        ]
        return str(max(fitting)[-1]) if fitting else ""

    def _linked_file(self, written: str) -> Resolution:
        path = self.path_to(self._source, written.lstrip("/"))
        folders = [self._source, joined(self._source, self._config["collections_folder"])]
        if path is None:
            return OUTSIDE
        if self._config["has_theme"] and written.lstrip("/").startswith("assets/") and not self.snapshot.is_file(path):
            return Unknown("the site's theme may have it")
        return self.included_file(folders, written.lstrip("/"))

    def _post(self, written: str) -> Resolution:
        found = self._posts.get(_post_key(name_of(written)))
        return Target(found or joined(self._source, "_posts", f"{written.lstrip('/')}.md"))

    @cached_property
    def _files(self) -> dict[str, str]:
        return files_below(self.project, self._source)

    @cached_property
    def _posts(self) -> dict[tuple[str, ...], str]:
        return {_post_key(stem(name_of(path))): path for rest, path in self._files.items() if "_posts/" in rest}

    @cached_property
    def _frame_anchors(self) -> set[str]:
        """The ids that layouts, and what they include, write out in full."""
        names: set[str] = set()
        for rest, path in self._files.items():
            if rest.endswith(".html") and (rest.startswith("_layouts/") or below(path, self._includes)):
                with suppress(UnreadableError):
                    names.update(self._github.anchors(path))
        return names


def _key(route: str) -> str:
    return page_key(composed(route)).removesuffix(".html")


def _post_key(name: str) -> tuple[str, ...]:
    dated = POST_NAME.fullmatch(name)
    return (*(part.lstrip("0") for part in dated[1].split("-")), dated[2]) if dated else (name,)


def _fits(path: str, patterns: Iterable[str], anywhere: bool = False) -> bool:
    """Whether a pattern names the path or a folder above it."""
    for pattern in (pattern.removeprefix("./").strip("/") for pattern in patterns):
        if pattern and (fnmatchcase(path, pattern) or fnmatchcase(path, f"{pattern}/*")):
            return True
        if anywhere and pattern in path.split("/"):
            return True
    return False


def _categories(text: str) -> list[str]:
    """A string is split at its spaces, but the items of a list are not."""
    value = read_front_matter(text).get("categories")
    return word(value).split() or words(value)


def _signs(text: str) -> list[str]:
    found = _IS_PAGE.search(text)
    return [] if not found else ["marks", "matter"] if found[0][0] == "-" else ["marks"]


def _computed_ids(text: str) -> list[str]:
    """The start of each id that a layout computes."""
    return sorted(set(re.findall(r"""\s(?:id|name)=["']([\w-]*+)\{[{%]""", text)))
