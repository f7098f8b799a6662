"""MkDocs, with Material: a link names a source file, or else a route from the page's own address."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from citecheck.core.checked import Missing, Unknown
from citecheck.core.document import RAW_HTML, Kind, Outline, Reference
from citecheck.core.errors import UnreadableError
from citecheck.core.lazy import regex
from citecheck.core.paths import LOCALE, below, extension, folder_of, is_markdown, joined, name_of, page_key, stem
from citecheck.core.text import composed
from citecheck.project import Project
from citecheck.repo.patterns import Patterns, compile_patterns
from citecheck.sites.base import Resolution, Site, Target, split_link
from citecheck.sites.generated import NEIGHBOUR, GeneratedSite
from citecheck.sites.generators.mkdocs import API_OBJECTS, COMMENTED, DIALECT
from citecheck.sites.generators.mkdocs.config import USUAL_EXTENSIONS, read_settings
from citecheck.sites.generators.mkdocs.plugins import Plugins
from citecheck.sites.generators.mkdocs.snippets import missing_part
from citecheck.sites.unpublished import left_out

if TYPE_CHECKING:
    from citecheck.sites.python_objects import PythonObjects

_READER_FEATURES = (
    "admonition attr_list details emoji hooks include include-markdown macros mkdocstrings "
    "smartsymbols smarty snippets tabbed"
).split()
_LIST_FOLDERS = {"literate-nav", "include_dir_to_nav", "awesome-pages", "awesome-nav"}
_FIND_BY_NAME = {"autolinks", "ezlinks", "roamlinks"}
_BUILT = regex(
    r"(?:404\.html|sitemap\.xml(?:\.gz)?|objects\.inv|feed_\w+\.\w+|llms(?:-full)?\.txt|assets/images/favicon\.png)\Z"
    r"|search/|assets/(?:javascripts|stylesheets|images/social)/"
)
_HOOKED = Unknown("a comment in the page names it, which a hook may expand")
_FOREIGN = Unknown("it may name an API object of another project, or a generated page")
_API_ANCHOR = "the page's API reference is generated when the site is built"
_LANGUAGE = regex(LOCALE)


def load(project: Project, config_path: str) -> Site | None:
    """A file of another name, such as mkdocs-base.yml, counts only where there is no mkdocs.yml."""
    usual = [joined(folder_of(config_path), name) for name in ("mkdocs.yml", "mkdocs.yaml", "zensical.toml")]
    if config_path not in usual and any(map(project.snapshot.is_file, usual)):
        return None
    return MkDocs(project, config_path, read_settings(project, config_path))


class MkDocs(GeneratedSite):
    name = "MkDocs"
    allows_bare_spaces = True

    def __init__(self, project: Project, config_path: str, settings: dict[str, Any]) -> None:
        super().__init__(project, config_path)
        self._features: dict[str, Any] = settings["features"]
        docs_dir = settings.get("docs_dir", "docs")
        docs = self.snapshot.find(self.path_to(self.folder, docs_dir) or self.folder).path
        if not self.snapshot.is_file(config_path):
            self._features = {name: {} for name in USUAL_EXTENSIONS}
            docs = docs if docs in self.snapshot.folders else self.folder
        self._docs = docs
        self._plugins = Plugins(project, self.folder, docs, self._features)
        self._left_out = {"exclude_docs": settings.get("excluded", ""), "draft_docs": settings.get("drafts", "")}
        # A translation that inherits its configuration commonly takes the original's files too.
        inherited = (self.path_to(parent, docs_dir) for parent in settings["parents"])
        self._sources = [docs, *filter(None, inherited)]
        theme = self.path_to(self.folder, settings["custom_dir"]) if "custom_dir" in settings else None
        self.roots, self.base = [docs], settings.get("base")
        self.statics = [(folder, "") for folder in (*self._sources, theme) if folder is not None]
        self._has_directory_urls = settings.get("use_directory_urls") not in ("false", "no", "off")
        features = [name for name in _READER_FEATURES if name in self._features]
        if any("slugify" in self._features.get(name, ()) for name in ("tabbed", "tab")):
            features.append("tab-ids")
        self.page_dialect = DIALECT.with_options(features=tuple(features), **self._features.get("toc", {}))

    def route_of(self, page: str) -> str:
        path = below(page, self._docs) or ""
        if not (is_markdown(path) or extension(path) == "ipynb"):
            return path
        folder, _, name = stem(path).rpartition("/")
        if name in ("index", "README"):
            return joined(folder, "index.html")
        return f"{stem(path)}/" if self._has_directory_urls else f"{stem(path)}.html"

    def find_source(self, document: str, path: str) -> str | None:
        inside = folder_of(below(document, self._docs) or "")
        relative = path.lstrip("/") if path.startswith("/") else joined(inside, path)
        if path.startswith("/") and not is_markdown(path):
            return None
        folders, names = self._sources, [relative]
        if "i18n" in self._features:  # What is not translated falls back to another language's file.
            language, _, rest = relative.partition("/")
            names += [joined(other, rest) for other in (*self._languages, "")] if _LANGUAGE.fullmatch(language) else []
            names += [f"{stem(relative)}.{other}.{extension(relative)}" for other in self._languages]
        if found := next(filter(None, (self.first_file(folders, name) for name in names)), None):
            return found
        if self._features.keys() & _FIND_BY_NAME:
            name = name_of(path)
            namesakes = (*self.snapshot.by_name.get(name, ()), *self.snapshot.by_name.get(f"{name}.md", ()))
            return next(filter(self.owns, namesakes), None)
        return None

    def serve(self, route: str, fragment: str) -> Resolution | None:
        found = super().serve(route, fragment)
        if not found and not self._has_directory_urls:  # Hosts of static files also answer without the `.html`.
            found = super().serve(f"{route}.html", fragment)
        if not found and (new := self._redirects.get(page_key(route))):
            path, new_fragment = split_link(new)
            page = self.first_file([self._docs], path)
            if page:
                return Target(page, new_fragment or fragment)
            is_lost = is_markdown(path) and ":" not in path and not self.explain_unwritten(joined(self._docs, path))
            return None if is_lost else Unknown("mkdocs.yml redirects it")
        notebook = joined(self._docs, f"{page_key(route).removesuffix('.html')}.ipynb")
        return Target(notebook, fragment) if not found and self.snapshot.is_file(notebook) else found

    def explain_absent(self, document: str, route: str) -> Unknown | None:
        first, _, rest = route.partition("/")
        if _BUILT.match(route):
            return Unknown("MkDocs generates it")
        if extension(route) not in ("", "html", "md"):
            return self._plugins.explain_written(joined(self._docs, route))
        if is_markdown(route):
            return None
        if "blog" in self._features:
            blog = (self._features["blog"].get("blog_dir") or ["blog"])[0].strip("./")
            if any(below(path, blog) is not None for path in (route, self.route_of(document))):
                return Unknown("the blog plugin chooses the addresses of its pages")
        if "i18n" in self._features and self._is_translated(route):
            return Unknown("the i18n plugin chooses the addresses of its pages")
        if rest and self.serve(rest, "") and joined(self._docs, first) not in self.snapshot.folders:
            if "mike" in self._features:
                return Unknown("it may lead to another version of the site")
            if self.base is None:
                return Unknown("mkdocs.yml has no `site_url` to say where the site starts")
        return None

    def _is_translated(self, route: str) -> bool:
        """Whether the route ends in a language, or in the name of a page or a folder in any language."""
        name = name_of(page_key(route)).removesuffix(".html")
        return bool(_LANGUAGE.fullmatch(name)) or name in self._names_in_any_language

    @cached_property
    def _names_in_any_language(self) -> set[str]:
        parts = {part for page in self.pages for part in stem(page).split("/")}
        return {"", *parts, *map(stem, parts)}

    def explain_unwritten(self, path: str) -> Unknown | None:
        return self._plugins.explain_written(path) or super().explain_unwritten(path)

    def explain_unpublished(self, document: str, reference: Reference, path: str) -> Missing | None:
        if self._plugins.may_publish_anything or not self.is_page(document) or self._why_left_out(document):
            return None
        if not self.owns(path):
            is_served = any(below(path, folder) is not None for folder, _ in self.statics)
            return None if is_served or not self.owns(document) else left_out(self.name, path)
        if why := self._why_left_out(path):
            return left_out(self.name, path, why)
        return self.dead_as_written(document, reference.target) if reference.details.construct == RAW_HTML else None

    def resolve(self, document: str, reference: Reference) -> Resolution:
        lists = self._features.get("literate-nav", {}).get("nav_file") or ["SUMMARY.md"]
        if "literate-nav" in self._features and name_of(document) in lists and reference.kind is Kind.LINK:
            folder = self.path_to(folder_of(document), reference.target)
            if folder is not None and folder in self.snapshot.folders:  # It stands for the folder's own list.
                return Target(folder)
        return super().resolve(document, reference)

    def resolve_entry(self, document: str, reference: Reference) -> Resolution:
        path, fragment = split_link(reference.target)
        if not path or path.startswith(("/", "../")):
            return NEIGHBOUR
        if name_of(document) in (".pages", ".nav.yml"):  # These list what is in their own folder.
            file = self.path_to(folder_of(document), path) or ""
            if source := self.find_source(document, path):
                return Target(source)
            return (not self.snapshot.is_file(file) and self.explain_unwritten(file)) or Target(file)
        front = joined(self._docs, self.index_page)
        file = self.path_to(self._docs, path) or ""
        if source := self.first_file(self._sources, path) or self.find_source(front, path):
            return Target(source, fragment)
        if self.snapshot.find(file).kind not in ("absent", "folder"):
            return Target(file)
        if file in self.snapshot.folders and self._features.keys() & _LIST_FOLDERS:
            return Target(file)
        # MkDocs leaves what is no file as a link from the top of the site, and warns of it.
        if not is_markdown(path) and (path.endswith(("/", ".html")) or fragment):
            return super().resolve(front, Reference(Kind.LINK, *reference[1:7]))
        if unknown := self.explain_unwritten(file) or (is_markdown(path) and self._may_be_written(file)):
            return unknown
        if file in self.snapshot.folders:
            return Missing("missing-file", f"{file} is a folder, and `nav` takes pages.", "Name a page in it.")
        return Target(file)

    def shares_definitions(self, document: str) -> bool:
        appended = self._features.get("snippets", {}).get("auto_append", ())
        return name_of(document) in map(name_of, appended) or super().shares_definitions(document)

    def _may_be_written(self, file: str) -> Unknown | None:
        """The front page is commonly copied from the README, and other pages from files beside that."""
        names = (name_of(file), f"{stem(name_of(file)).upper()}.md")
        is_beside = any(self.snapshot.is_file(joined(self.folder, name)) for name in names)
        if is_beside or below(file, self._docs) == self.index_page or self._docs not in self.snapshot.folders:
            return Unknown("a script may copy it into place before the build")
        return None

    def _why_left_out(self, path: str) -> str:
        inside = below(path, self._docs) or ""
        for setting, patterns in self._exclusions.items():
            if patterns.matches(inside):
                return f"`{setting}` names it"
        return ""

    @cached_property
    def _exclusions(self) -> dict[str, Patterns]:
        return {name: compile_patterns(text.split("\n"), skip_invalid=True) for name, text in self._left_out.items()}

    def resolve_own(self, document: str, reference: Reference) -> Resolution:
        if reference.kind is Kind.SITE:
            return self._objects.resolve(reference.target) if self._objects.is_ours(reference.target) else _FOREIGN
        is_snippet, part = reference.details.construct == "snippet", reference.details.part
        if not is_snippet:
            if "*" in reference.target:
                return Unknown("it is a pattern")
            here = [folder_of(document)]
            configured = [*self._folders("include", "base_path"), *self._folders("macros", "include_dir")]
            folders = [*here, self._docs] if reference.target.startswith(".") else [self._docs, *here]
            return self.included_file([*folders, *configured, self.folder], reference.target)
        found = self.included_file(self._snippet_folders, reference.target)
        return (isinstance(found, Target) and part and missing_part(self.project, found.path, part)) or found

    def generated_anchors(self, outline: Outline) -> Mapping[str, str]:
        """All that mkdocstrings makes of a Python object starts with the name of its package."""
        is_python = "mkdocstrings" in self._features
        names = API_OBJECTS.get(outline.facts)
        prefixes = (name.partition(".")[0] if is_python and self._objects.is_ours(name) else "" for name in names)
        return {**dict.fromkeys(prefixes, _API_ANCHOR), **super().generated_anchors(outline)}

    def has_anchor(self, page: str, fragment: str) -> bool | Unknown:
        found = super().has_anchor(page, fragment)
        if found == Unknown(_API_ANCHOR) and self._objects.is_ours(fragment):
            settled = self._objects.resolve(fragment)
            is_here = any(f"{fragment}.".startswith(f"{name}.") for name in API_OBJECTS.get(self.outline(page).facts))
            return False if isinstance(settled, Missing) else (is_here and isinstance(settled, Target)) or found
        if found is not False or not self.is_page(page):
            return found
        if fragment.startswith("__"):
            return Unknown("the theme and the extensions number their own anchors")
        if self._is_commented(page, fragment.lstrip("+")):
            return _HOOKED
        return Unknown("a hook may add headings to the page") if self._plugins.fill_in(page) else False

    @cached_property
    def _objects(self) -> "PythonObjects":
        from citecheck.sites.python_objects import PythonObjects

        return PythonObjects(self.project)

    def resolve_undefined(self, document: str, reference: Reference) -> Resolution:
        if self._is_commented(document, reference.target[1:-1]):
            return _HOOKED
        appended = self._features.get("snippets", {}).get("auto_append", ())
        shared = filter(None, (self.first_file(self._snippet_folders, name) for name in appended))
        found = self.find_definition(shared, reference.target) or super().resolve_undefined(document, reference)
        has_autorefs = self._features.keys() & {"autorefs", "mkdocstrings"}
        if isinstance(found, Missing) and has_autorefs and not reference.target.startswith("[^"):
            name = reference.target[1:-1].strip("`")
            if "." in name and self._objects.is_ours(name):
                found = self._objects.cited(document, reference, name)
                if isinstance(found, Target):
                    return found
            if page := self._by_anchor.get(composed(name)):
                return Target(page)
            is_settled = "mkdocstrings" not in self._features or ("." in name and self._objects.is_ours(name))
            return found if is_settled else _FOREIGN
        return found

    def _is_commented(self, page: str, name: str) -> bool:
        return name in COMMENTED.get(self.outline(page).facts)

    def _folders(self, feature: str, key: str) -> list[str]:
        """Those that a setting names. They start where MkDocs is run: beside mkdocs.yml, or else at the root."""
        names = self._features.get(feature, {}).get(key) or ["."]
        names = [
            name.replace("$config_dir", ".").replace("$docs_dir", below(self._docs, self.folder) or ".")
            for name in names
        ]
        paths = (self.path_to(start, name) for start in (self.folder, "") for name in names)
        return [path for path in paths if path is not None]

    @cached_property
    def _snippet_folders(self) -> list[str]:
        return self._folders("snippets", "base_path") or [self.folder]

    @cached_property
    def _redirects(self) -> dict[str, str]:
        pairs = self._features.get("redirects", {}).items()
        return {page_key(self.route_of(joined(self._docs, old))): new for old, new in pairs}

    @cached_property
    def _languages(self) -> list[str]:
        paths = [below(page, self._docs) or "" for page in self.pages]
        names = {name for path in paths for name in (path.partition("/")[0], extension(stem(path)))}
        return sorted(filter(_LANGUAGE.fullmatch, names))

    @cached_property
    def _by_anchor(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for page in self.pages:
            with suppress(UnreadableError):
                found.update(dict.fromkeys(self.anchors(page), page))
        return found
