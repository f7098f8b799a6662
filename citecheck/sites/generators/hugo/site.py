"""Hugo: a link names a route. `ref`, and any link where a render hook is at work, names a page of content."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

from citecheck.core.checked import Missing, Unknown
from citecheck.core.document import Kind, Outline, Reference
from citecheck.core.errors import UnreadableError
from citecheck.core.lazy import regex
from citecheck.core.paths import below, extension, folder_of, is_markdown, joined, name_of, page_key, stem
from citecheck.core.text import letters
from citecheck.project import Project
from citecheck.sites.base import Resolution, Site, Target, split_link
from citecheck.sites.generated import GeneratedSite
from citecheck.sites.generators.hugo import DIALECT, SHORTCODES
from citecheck.sites.generators.hugo.config import read_settings
from citecheck.sites.generators.hugo.content import (
    CONTENT_FORMATS,
    UNKNOWN_PART,
    ContentPath,
    HugoContent,
    Mount,
    logical_path,
)
from citecheck.sites.generators.hugo.templates import Adapter, read_adapter, shortcode_anchors, template_redirects
from citecheck.sites.reading import front_matter, text_or_nothing
from citecheck.sites.redirects import Redirect
from citecheck.sites.unpublished import left_out

_BUILT = regex(r"(?:^|/)(?:index\.(?:xml|json)|sitemap\.xml|(?:robots|llms|llms-full)\.txt|404\.html|page/\d+)\Z")
_ID = regex(r"""\bid=["']([\w-]++)["']""")
_IN_TEMPLATE = Unknown("it is in a template, and depends on the page that uses it")
_LINK_HOOKS = ("_markup/render-link.html", "_default/_markup/render-link.html")


def load(project: Project, config_path: str) -> Site | None:
    folder = folder_of(config_path).removesuffix("config/_default").rstrip("/")
    settings = read_settings(project, folder)
    if settings.get("is_zola"):
        return None
    return Hugo(project, folder, settings, project.snapshot.is_file(config_path))


class Hugo(GeneratedSite):
    name = "Hugo"
    index_page = "_index.md"

    def __init__(self, project: Project, folder: str, settings: dict[str, Any], is_configured: bool) -> None:
        super().__init__(project, joined(folder, "hugo.toml"))
        self._settings = settings
        self._terms: dict[str, set[str]] = {}
        self._themes = [
            self.path_to(folder, joined(settings.get("themes_folder", "themes"), name)) or "-"
            for name in settings.get("themes", ())
        ]
        self._has_unseen_theme = any(theme not in self.snapshot.folders for theme in self._themes)
        mounted = {mount.folder for mount in self._mounted("layouts")} - {joined(folder, "layouts")}
        self._has_unseen_layouts = self._has_unseen_theme or any(one not in self.snapshot.folders for one in mounted)
        mounts = self._mounted("content") or self._content_folders(is_configured)
        self._content = HugoContent(project, mounts, settings)
        self._assets = [mount.folder for mount in self._mounted("assets")] or [joined(folder, "assets")]
        own = (self.path_to(folder, name) for name in settings.get("static", ["static"]))
        statics = [*filter(None, own), *(f"{theme}/static" for theme in self._themes if theme in self.snapshot.folders)]
        self.statics = [(mount.folder, mount.at) for mount in (*self._mounted("static"), *mounts)]
        self.statics += [(static, "") for static in statics]
        self.roots, self.base = [mount.folder for mount in mounts], settings.get("base")
        self.page_dialect = DIALECT.with_options(
            id_style=settings.get("id_style", "github"), term_ids="term_ids" in settings
        )
        link_hook = self._template(*_LINK_HOOKS)
        self._hook_keywords = set(re.findall(r'\beq \S++ "(\w++)"', link_hook or ""))
        # With a hook, a link is looked up as `ref` would look it up. Hugo has one built in for multilingual sites.
        self.adds_base = link_hook is not None or self._has_unseen_layouts or len(self._content.languages) > 1
        self.resolves_sources = self.adds_base

    def route_of(self, page: str) -> str:
        return self._content.route_of(page)

    @cached_property
    def routes(self) -> dict[str, str]:
        return self._content.routes

    def owns(self, document: str) -> bool:
        return super().owns(document) or self._is_template(document)

    def resolve_undefined(self, document: str, reference: Reference) -> Resolution:
        if self._is_template(document):
            return _IN_TEMPLATE
        for name in SHORTCODES.get(self.outline(document).facts):
            if f"{reference.target}:".casefold() in (self._shortcode(name) or "").casefold():
                return Unknown(f"the shortcode `{name}` may define it")
        return super().resolve_undefined(document, reference)

    def resolve(self, document: str, reference: Reference) -> Resolution:
        if self._is_template(document):
            return _IN_TEMPLATE
        is_keyword = reference.kind is Kind.LINK and reference.target in self._hook_keywords
        if is_keyword and not self._page(document, reference.target):
            return Unknown("the site's own link hook decides where it leads")
        found = super().resolve(document, reference)
        if reference.kind is Kind.LINK and self.fails(found) and self._hook_may_find(split_link(reference.target)[0]):
            return Unknown("a render hook may find it among the site's static files or assets")
        if reference.kind is Kind.LINK and reference.target.startswith("/") and self.adds_base and self.fails(found):
            # A hook takes the link to the page in its own language. Whether one is at work depends on Hugo's version.
            path, fragment = split_link(reference.target)
            if (as_written := self.serve(path.strip("/"), fragment)) and not self.fails(as_written):
                return Unknown("it is right in the original, and a link hook may send it to the translation")
        return found

    def find_source(self, document: str, path: str) -> str | None:
        if not (self.adds_base or is_markdown(path)):
            return None
        page = self._page(document, path)
        places = (self._content.place_of(file) for file in (page or document, document))
        there, here = (place.language if place else self._content.default_language for place in places)
        if page and there in (here, self._content.default_language):  # A link does not lead into a translation.
            return page
        return self.first_file(self._assets, path) if self.adds_base else None

    def serve(self, route: str, fragment: str) -> Resolution | None:
        found = super().serve(route, fragment)
        if isinstance(found, Target) and found.path in self.snapshot.folders and fragment:
            return Unknown("Hugo generates that page")
        if found:
            return None if isinstance(found, Target) and is_markdown(route) else found
        page = self.routes.get(folder_of(route))  # A bundle's files are served beside its page, wherever that is.
        if page and stem(name_of(page)).partition(".")[0] in ("index", "_index"):
            resource = self.first_file([folder_of(page)], name_of(route))
            if resource and not resource.lower().endswith(CONTENT_FORMATS):
                return Target(resource, fragment)
        # A site with every language in a folder often redirects the rest to the default one.
        prefix = self._content.prefix(self._content.default_language)
        return super().serve(joined(prefix, route), fragment) if prefix else None

    def possible_sources(self, route: str) -> list[str]:
        first, _, rest = route.partition("/")
        sources = super().possible_sources(route)
        if rest and first in self._content.languages:
            sources += super().possible_sources(rest)
        return sources

    def explain_absent(self, document: str, route: str) -> Unknown | None:
        first, _, rest = route.partition("/")
        inner = rest if first in self._content.languages else route
        if _BUILT.search(route) or self._is_term(inner):
            return Unknown("Hugo generates that page")
        if stem(name_of(route)) in self._settings.get("output_names", ()) and extension(route) != "html":
            return Unknown("Hugo generates that file")
        if any(below(joined(root, inner), link) is not None for root in self.roots for link in self.mounted):
            return Unknown("it lies behind a symbolic link or in a submodule")
        for folder, (source, adapter) in self._adapters.items():
            path = below(page_key(inner).lower(), folder) or ""
            is_in_subfolder = "/" in path and joined(source, path.split("/")[0]) in self.snapshot.folders
            if path and (adapter.adds_files or not _is_file(path)) and adapter.may_add(path, is_in_subfolder):
                return Unknown("a content adapter may generate it")
        if extension(route) in ("", "html"):
            is_vague = self._settings.get("has_permalink_rules") or f"{page_key(route)}/".startswith(
                self._vague_prefixes
            )
            name = letters(name_of(page_key(route)).removesuffix(".html"))
            if is_vague and (name.isdigit() or not name.isascii() or any(map(name.endswith, self._page_names))):
                return Unknown("the site's `permalinks` are of a kind that is not modelled")
        elif self._has_unseen_theme and not is_markdown(route):
            folders = (
                joined(folder, folder_of(rest)) for folder, at in self.statics if (rest := below(route, at) or "")
            )
            has_folder = any(folder in self.snapshot.folders for folder in folders)
            if not has_folder and folder_of(route) not in self.routes.keys() - {""}:
                return Unknown("the theme may supply it")
        return None

    def resolve_own(self, document: str, reference: Reference) -> Resolution:
        path, fragment = split_link(reference.target)
        page = self._page(document, path, reference.details.language) if path else document
        if page:
            return Target(page, fragment)
        if reference.kind is Kind.INCLUDE:
            if file := self.first_file([folder_of(document), self.folder, *self.roots, *self._assets], path):
                return Target(file)
            namesakes = self.snapshot.by_name.get(name_of(path), ())  # The shortcode may start from any folder.
            fitting = [file for file in namesakes if f"/{file}".endswith(f"/{path.lstrip('./')}")]
            if fitting and self._shortcode(reference.details.construct) and not path.startswith("."):
                return Target(min(fitting, key=len))
            if not re.search(r"\.GetPage\b|\breadFile\b", self._shortcode(reference.details.construct) or ""):
                return Unknown(f"`{reference.details.construct}` decides where it leads")
        if unknown := self.explain_absent(document, logical_path(path)):
            return unknown
        beside = self.path_to(folder_of(document), path)
        if is_markdown(path) and not path.startswith("/") and beside and not self.snapshot.is_file(beside):
            return Target(beside, fragment)
        hint = "Give the page's path from this one, or from the content folder with a leading slash."
        return Missing("missing-file", f"The Hugo site has no page {path}.", hint)

    def generated_anchors(self, outline: Outline) -> Mapping[str, str]:
        found = dict(super().generated_anchors(outline))
        for name, wraps in SHORTCODES.get(outline.facts).items():
            reason = f"the shortcode `{name}` may add anchors to the page"
            found |= dict.fromkeys(shortcode_anchors(name, wraps, self._named_template), reason)
        return found

    def has_anchor(self, page: str, fragment: str) -> bool | Unknown:
        found = super().has_anchor(page, fragment)
        if found is not False or not super().owns(page):
            return found
        if extension(page) in ("html", "htm") and "{{" in self.project.text(page):
            return Unknown("a shortcode may add anchors to the page")
        return Unknown("one of the site's layouts has that id") if fragment in self._ids_in_layouts else False

    @cached_property
    def _ids_in_layouts(self) -> set[str]:
        files = (path for folder in self._layouts for path in self.snapshot.files_in(folder))
        texts = (text_or_nothing(self.project, path) for path in files if "shortcodes/" not in path)
        return {name for text in texts for name in _ID.findall(text)}

    def own_redirects(self) -> Iterator[Redirect]:
        for name in ("index.redirects", "home.redirects", "index.redir", "home.redir", "_default/index.redirects"):
            for source, destination in template_redirects(self._template(name) or "", self._settings.get("params", {})):
                yield Redirect(source, destination, joined(self.folder, "layouts", name))

    def explain_unpublished(self, document: str, reference: Reference, path: str) -> Missing | None:
        """Without a render hook, Hugo leaves every link for the browser to follow."""
        has_hook = self.adds_base or self._may_have_image_hook
        if has_hook or name_of(document).lower() == "readme.md" or not self.is_page(document):
            return None
        dead = self.dead_as_written(document, reference.target)
        return left_out(self.name, path) if dead and not any(below(path, at) for at, _ in self.statics) else dead

    def _hook_may_find(self, path: str) -> bool:
        folders = [*self._assets, *(folder for folder, _ in self.statics if folder not in self.roots)]
        return _is_file(path) and self._may_have_image_hook and self.first_file(folders, path) is not None

    @cached_property
    def _may_have_image_hook(self) -> bool:
        hooks = (hook.replace("link", "image") for hook in _LINK_HOOKS)
        return self._has_unseen_layouts or self._template(*hooks) is not None

    def _page(self, document: str, path: str, language: str = "") -> str | None:
        """As `.GetPage` finds it: from the page, from its folder, from the top, or by its name alone."""
        place = self._content.place_of(document) or ContentPath(self._content.default_language, "")
        language = language.lower() or place.language
        name, _, code = stem(path).rpartition(".")
        if name and code.lower() in self._content.languages and is_markdown(path):
            path, language = f"{name}.md", code.lower()
        starts = [""] if path.startswith("/") else [folder_of(place.path), folder_of(place.logical), ""]
        for start in starts:
            logical = logical_path(posixpath.normpath(f"/{joined(start, path.lstrip('/'))}"))
            if page := self._content.page(language, logical):
                return page
        return None if "/" in path.rstrip("/") else self._content.named(language, logical_path(path))

    def _is_term(self, route: str) -> bool:
        """Whether the route is that of a taxonomy, or of one of the terms that the pages give it."""
        taxonomy, _, term = page_key(route).partition("/")
        if taxonomy not in self._settings.get("taxonomies", ("tags", "categories")):
            return False
        if taxonomy not in self._terms:
            given = (front_matter(self.project, page, (taxonomy,)).get(taxonomy, ()) for page in self._content.files)
            self._terms[taxonomy] = {letters(name) for names in given for name in names}
        # If no page gives a term, or there is a content adapter, the terms come from somewhere that cannot be read.
        return (
            not (term.isascii() and term and self._terms[taxonomy])
            or bool(self._adapters)
            or letters(term) in self._terms[taxonomy]
        )

    def _is_template(self, document: str) -> bool:
        is_beside = (below(document, self.folder) or "").startswith(("layouts/", "archetypes/"))
        return is_beside and not super().owns(document)

    def _shortcode(self, name: str) -> str | None:
        return self._named_template("shortcodes", name)

    def _named_template(self, kind: str, name: str) -> str | None:
        if not kind:  # A file, from the top of the site.
            return self._template(f"../{name.lstrip('/')}")
        return self._template(*(f"{mark}{kind}/{name}{end}" for mark in ("_", "") for end in (".html", ".md")))

    def _template(self, *names: str) -> str | None:
        for path in filter(None, (self.first_file(self._layouts, name) for name in names)):
            with suppress(UnreadableError):
                return self.project.text(path)
        return None

    @cached_property
    def _layouts(self) -> list[str]:
        """A theme's own repository keeps the theme above or beside its example site."""
        near = (folder_of(path) for path in self.snapshot.by_name.get("theme.toml", ()) if self._themes)
        own = [theme for theme in near if folder_of(self.folder) in (theme, folder_of(theme))]
        mounted = [mount.folder for mount in self._mounted("layouts") if not mount.at]
        return [joined(folder, "layouts") for folder in (self.folder, *self._themes, *own)] + mounted

    def _mounted(self, component: str) -> list[Mount]:
        return [
            Mount(folder, at, language)
            for source, target, language in self._settings.get("mounts", ())
            if (at := below(target, component)) is not None
            and (folder := self.path_to(self.folder, source)) is not None
        ]

    def _content_folders(self, is_configured: bool) -> list[Mount]:
        named = {self._settings.get("content", "content"): ""}
        named |= {name: code for code, name in self._settings.get("languages", {}).items() if name}
        found = [Mount(folder, "", code) for name, code in named.items() if (folder := self.path_to(self.folder, name))]
        is_bare = not is_configured and not any(mount.folder in self.snapshot.folders for mount in found)
        return [Mount(self.folder, "", "")] if is_bare else found

    @cached_property
    def _adapters(self) -> dict[str, tuple[str, Adapter]]:
        """By its place in the tree of content, the folder of each and what it adds."""
        found = {}
        for path in self.snapshot.by_name.get("_content.gotmpl", ()):
            with suppress(UnreadableError):
                if place := self._content.place_of(path):
                    found[logical_path(folder_of(place.path))] = folder_of(path), read_adapter(self.project.text(path))
        return found

    @cached_property
    def _page_names(self) -> set[str]:
        """The letters of all that a permalink may end in: the name, the slug or the title of a page."""
        names = {part for place in self._content.files.values() for part in place.logical.split("/")}
        for page in self._content.files:
            names.update(*front_matter(self.project, page, ("slug", "title")).values())
        return set(filter(None, map(letters, names)))

    @cached_property
    def _vague_prefixes(self) -> tuple[str, ...]:
        return tuple({route.partition(UNKNOWN_PART)[0] for route in self.routes if UNKNOWN_PART in route})


def _is_file(path: str) -> bool:
    """Whether the route names a file. A page's name may have a dot too, as in a version number."""
    return extension(path).isalpha() and extension(path) not in ("html", "md")
