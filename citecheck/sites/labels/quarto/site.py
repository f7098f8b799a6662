"""Resolve the links, cross-references and keys of Quarto and R Markdown documents."""

import re
from collections.abc import Collection, Iterator

from citecheck.cache.similar import similar
from citecheck.core.checked import Missing, Unknown
from citecheck.core.dialect import Dialect
from citecheck.core.document import GENERATED_ANCHORS, Kind, Outline, Reference
from citecheck.core.lazy import regex
from citecheck.core.paths import below, extension, folder_of, joined, name_of, page_key, stem
from citecheck.formats.front_matter import front_matter_end
from citecheck.formats.pandoc import BOOKDOWN, LINK_LABELS, WRITES_BIBLIOGRAPHY, WRITTEN
from citecheck.formats.table import default_dialect
from citecheck.project import Project
from citecheck.sites.base import OUTSIDE, Resolution, Site, SiteKeys, Target, explain_ignored, split_link
from citecheck.sites.hosting import Hosting
from citecheck.sites.labels.quarto.projects import SOURCES, Build, Builds, folders_above
from citecheck.sites.labels.quarto.scopes import Scope, Scopes
from citecheck.sites.reading import front_matter, page_value
from citecheck.sites.spelling import is_slip
from citecheck.sites.table import GENERATORS
from citecheck.web.redact import redact_text

_QUARTO, _RMARKDOWN = Dialect("quarto"), Dialect("rmarkdown")
_PAGES = (".qmd", ".Rmd", ".rmd", ".md", ".ipynb")
_OUTPUTS = ("", "html", "pdf", "docx", "epub", "pptx", "md", "ipynb", "xml", "tex", "r", "typ")
_ADDED_ANCHORS = regex(
    r"(?:fn(?:ref)?\d+|cb\d+(?:-\d+)?|refs?(?:-.+)?|references|bibliography|footnotes|TOC|title-(?:slide|block-header)"
    r"|quarto-.+|listing-.+|category=.*|tabset-.+|citation|reuse|/\d*)"
)
_SITE_FILES = ("sitemap.xml", "search.json", "listings.json", "robots.txt", "llms.txt")
_NOT_RENDERED = regex(r"(?i)(?:readme|agents|claude)\.md")
_OTHER_SITES = ("_pkgdown.yml", "_site.yml", *(name for one in GENERATORS for name in one.markers))


def load(project: Project, config_path: str) -> Site:
    """For a project's plain Markdown. Its other pages are known by their suffix, wherever they lie."""
    return _Project(project, folder_of(config_path))


class Quarto(Site):
    allows_bare_spaces = True

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._builds = Builds(project)
        self._scopes = Scopes(self.snapshot, self._builds, self._outline_of_part)
        self._hosting = Hosting(project)

    def dialect(self, path: str) -> Dialect:
        if extension(path) not in SOURCES and not self._is_plain_page(path):
            return default_dialect(path)
        return self._dialect_of_page(path)

    def resolve(self, document: str, reference: Reference) -> Resolution:
        if reference.kind is Kind.SITE:
            return self._label(document, reference)
        pages = self._scopes.pages(document)
        if reference.kind in (Kind.INCLUDE, Kind.EMBED):
            paths = (self._scopes.included(page, document, reference) for page in pages)
            found: list[Resolution] = [OUTSIDE if path is None else Target(path) for path in paths]
        else:
            found = [self._link(page, document, reference) for page in pages]
        if there := next(filter(self.is_there, found), None):
            return there
        if doubt := next((one for one in found if isinstance(one, Unknown)), None):
            return doubt
        if isinstance(lost := found[0], Target):
            return self._why_absent(document, lost.path) or lost
        return lost

    def resolve_undefined(self, document: str, reference: Reference) -> Resolution:
        """Pandoc takes a heading's text as a label, and bookdown joins a book's chapters before it reads them."""
        build, label = self._builds.of(document), " ".join(reference.target.casefold().split())
        scope = self._scopes.of_page(document) if build and build.is_quarto else self._scopes.of_book(document)
        plain = _letters(label)
        for path, outline in scope.outlines.items():
            if label in LINK_LABELS.get(outline.facts) or any(_letters(text) == plain for text, _ in outline.headings):
                return Target(path)
        is_help_page = "/man/" in f"/{document}" and extension(document) == "rmd"
        reason = "roxygen makes it a link to a help topic" if is_help_page else self._scopes.why_unrendered(document)
        return Unknown(reason) if reason else super().resolve_undefined(document, reference)

    def shares_definitions(self, document: str) -> bool:
        return len(self._scopes.of_book(document).outlines) > 1

    def keys_of(self, document: str) -> SiteKeys:
        build, scope = self._builds.of(document), self._scopes.of_book(document)
        files = [*(build.bibliographies if build else ()), *self._builds.folder_bibliographies(document)]
        for path in scope.outlines:
            entries = front_matter(self.project, path, ("bibliography",))
            files += [self._locate(path, name) for name in entries.get("bibliography", ()) if "." in name]
        own = {path: keys for path, outline in scope.outlines.items() if (keys := outline.facts.get("keys"))}
        keys = {key for listed in own.values() for key in listed}
        doubt, patterns = self._scopes.why_unrendered(document), []
        if re.search(r"(?i)(?:\A|/)_?(?:changelog|news\.|release-notes)", document):
            doubt = doubt or "in a changelog it may be somebody's user name"
        if any(WRITES_BIBLIOGRAPHY.get(outline.facts) for outline in scope.outlines.values()):
            patterns = ["R-*"]  # As knitr names the packages that it cites.
            if unwritten := [path for path in files if not self.snapshot.is_file(path)]:
                files = [path for path in files if path not in unwritten]
                doubt = f"a code chunk writes {unwritten[0]}, which may define it"
                return SiteKeys(files, keys, [*own], patterns, doubt, is_complete=True, written=unwritten)
        return SiteKeys(files, keys, [*own], patterns, doubt)

    def page_of(self, path: str) -> str | None:
        if path in self.snapshot.folders and (index := self._source_of(joined(path, "index"))):
            return index
        return super().page_of(path)

    def anchors(self, page: str) -> Collection[str]:
        if self.dialect(page).format not in ("quarto", "rmarkdown"):
            return super().anchors(page)
        scope = self._scopes.of_page(page)
        return scope.anchors.keys() | scope.chunks.keys()

    def has_anchor(self, page: str, fragment: str) -> bool | Unknown:
        if self.dialect(page).format not in ("quarto", "rmarkdown"):
            found = super().has_anchor(page, fragment)
            return Unknown("Quarto's anchors in a notebook are not known") if not found and "ipynb" in page else found
        scope, name = self._scopes.of_page(page), fragment.removeprefix("/")  # A slide's address has a slash.
        if name == "top" or self._place(scope, name):
            return True
        if _ADDED_ANCHORS.fullmatch(fragment):
            return Unknown("the build adds anchors of that form")
        reason = self._scopes.why_unrendered(page) or _generated(scope, name) or _computed_heading(scope, name)
        if not reason and (option := self._adds_content(page)) and not is_slip(name, scope.anchors.keys()):
            reason = f"the page's `{option}` may add it"
        if not reason and len(scope.outlines) > 1 and re.sub(r"-\d+\Z", "", name) in scope.anchors:
            reason = "a heading that is repeated in an included file is numbered by the build"
        return Unknown(reason) if reason else False

    def _adds_content(self, page: str) -> str:
        shared = (joined(folder, "_metadata.yml") for folder in folders_above(page))
        files = [(page, "page"), *((path, "") for path in shared if self.snapshot.is_file(path))]
        return next(filter(None, (page_value(self.project, path, _content_option, kind) for path, kind in files)), "")

    def _is_plain_page(self, path: str) -> bool:
        if extension(path) != "md" or _NOT_RENDERED.fullmatch(name_of(path)):
            return False
        build = self._builds.of(path)
        if not build or build.fault or "/." in f"/{path}":
            return False
        is_output = any(self.snapshot.is_file(stem(path) + suffix) for suffix in _PAGES[:3])
        if build.chapters or is_output:
            return path in build.chapters
        return build.is_quarto and not re.match(r"(?i)contributing|code_of_conduct|security|changelog", name_of(path))

    def _dialect_of_page(self, path: str) -> Dialect:
        build = self._builds.of(path)
        if not (build.is_quarto if build else extension(path) == "qmd"):
            return _RMARKDOWN
        return _QUARTO.with_options(kinds=build.kinds) if build and build.kinds else _QUARTO

    def _outline_of_part(self, path: str) -> Outline:
        """Whatever is included is read as a part of the page. Of a notebook, only the labels are taken."""
        if extension(path) == "ipynb":
            return Outline(page_value(self.project, path, _labels_in_notebook), (), (), {})
        return self.outline(path, self._dialect_of_page(path))

    def _label(self, document: str, reference: Reference) -> Resolution:
        scope, name = self._scopes.of_book(document), reference.target
        is_bookdown = reference.details.construct == BOOKDOWN
        is_section = is_bookdown and ":" not in name
        if path := scope.anchors.get(name) if is_section else self._place(scope, name):
            return Target(path)
        if reason := self._scopes.why_unrendered(document) or _generated(scope, name):
            return Unknown(reason)
        if is_section and (reason := _computed_heading(scope, name)):
            return Unknown(reason)
        kind = name.rpartition(":")[0] if is_bookdown else ""
        names = {f"{kind}:{chunk}" for chunk in scope.chunks} if kind else set(scope.chunks)
        near = similar(self.project.cache, name, names | scope.anchors.keys())
        hint = f"Did you mean {near}?" if near else "Give that label to what it should lead to, or correct the name."
        where = "this book" if (build := self._builds.of(document)) and build.chapters else "this page"
        return Missing("undefined-reference", f"The label {name} is not defined in {where}.", hint)

    def _place(self, scope: Scope, name: str) -> str | None:
        """bookdown puts the kind before a label. A chunk with several figures numbers them."""
        kind, _, bare = name.partition(":")
        for label in (name, bare) if bare and kind != "eq" else (name,):
            numbered = re.sub(r"-?\d+\Z" if bare else r"-\d+\Z", "", label)
            if path := scope.anchors.get(label) or scope.chunks.get(label) or scope.chunks.get(numbered):
                return path
        return scope.chunks.get(name.removeprefix("cell-"))

    def _link(self, page: str, document: str, reference: Reference) -> Resolution:
        route, fragment = split_link(reference.target)
        build = self._builds.of(page)
        if not route:  # A book finds the chapter that has the anchor.
            own = self._place(self._scopes.of_page(document), fragment)
            return Target(document if own else self._place(self._scopes.of_book(page), fragment) or document, fragment)
        if route.startswith("/") and not (build and build.is_quarto):
            found = super().resolve(page, reference)
            return found if self.is_there(found) else Unknown("it depends on where the page is served")
        starts = [build.folder] if build and route.startswith("/") else [folder_of(page)]
        if build and not build.is_quarto:
            starts.append(build.folder)  # bookdown joins the chapters there.
        paths = [path for start in starts if (path := self.snapshot.frame.join(start, route)) is not None]
        for path in paths:
            if self.snapshot.exists(path):
                return Target(path, fragment)
            if extension(path) in _OUTPUTS and (source := self._source_of(stem(path) if extension(path) else path)):
                if extension(path) not in ("", "html"):
                    return Unknown(f"the build may make it from {source}")
                return Target(self._chapter(build, page, source, fragment), fragment)
        if not paths:
            return OUTSIDE
        is_chapter = build and not build.is_quarto and route.endswith(".html")  # It is named after its heading.
        if is_chapter and (source := self._scopes.of_book(page).anchors.get(stem(name_of(route)))):
            return Target(self._chapter(build, page, source, fragment), fragment)
        return self._unknown_route(build, page, paths[0]) or Target(paths[0], fragment)

    def _chapter(self, build: Build | None, page: str, source: str, fragment: str) -> str:
        """A file of a bookdown book may hold several pages, and a page several files."""
        is_joined = build and not build.is_quarto and not self._place(self._scopes.of_page(source), fragment)
        return (self._scopes.of_book(page).anchors.get(fragment) if is_joined else None) or source

    def _unknown_route(self, build: Build | None, page: str, path: str) -> Unknown | None:
        if extension(path) in SOURCES:
            return None
        is_route = extension(path) in ("", "html")
        if build and build.is_quarto:
            if below(path, build.folder) is None and is_route:
                return Unknown("it leads out of the site")
            if is_route and page_key(below(path, build.folder) or "").removesuffix(".html") in self._aliases(build):
                return Unknown("it is an alias of another page")
            is_whole_book = build.chapters and extension(path) in ("pdf", "epub", "docx") and "/" not in path
            is_built = is_whole_book or name_of(path) in _SITE_FILES or path.endswith("-preview.html")
            return Unknown("the build may write it") if is_built else None
        markers = (joined(folder, name) for folder in folders_above(page) for name in _OTHER_SITES)
        is_served = any(self.snapshot.exists(marker) for marker in markers)
        if is_route or (is_served and name_of(path) in self.snapshot.by_name):
            return Unknown("it depends on where the page is served")
        return None

    def _why_absent(self, document: str, path: str) -> Unknown | None:
        build, scope = self._builds.of(document), self._scopes.of_book(document)
        if reason := self._scopes.why_unrendered(document):
            return Unknown(reason)
        if "_files/" in path or any(name_of(path) in WRITTEN.get(one.facts) for one in scope.outlines.values()):
            return Unknown("a code chunk may write it")
        if build and build.runs_scripts and folder_of(path) not in self.snapshot.folders:
            return Unknown("the project's scripts may write it")
        route = below(path, build.folder if build else "") or path
        return explain_ignored(self.snapshot, path) or self._hosting.explain_redirected(route)

    def _aliases(self, build: Build) -> Iterator[str]:
        for path in [path for path in self.snapshot.entries if path.endswith(_PAGES[:4]) and below(path, build.folder)]:
            for alias in front_matter(self.project, path, ("aliases",)).get("aliases", ()):
                start = build.folder if alias.startswith("/") else folder_of(path)
                place = self.snapshot.frame.join(start, alias.partition("#")[0]) or ""
                yield page_key(below(place, build.folder) or "").removesuffix(".html")

    def _source_of(self, base: str) -> str | None:
        return next((base + suffix for suffix in _PAGES if self.snapshot.is_file(base + suffix)), None)

    def _locate(self, document: str, name: str) -> str:
        paths = (self.snapshot.frame.join(folder, name) for folder in folders_above(document))
        return next((path for path in paths if path and self.snapshot.is_file(path)), name)


class _Project(Quarto):
    def __init__(self, project: Project, folder: str) -> None:
        super().__init__(project)
        self._folder = folder

    def owns(self, document: str) -> bool:
        return below(document, self._folder) is not None and self._is_plain_page(document)


def _generated(scope: Scope, name: str) -> str:
    reason = next((why for prefix, why in scope.generated.items() if name.startswith(prefix)), "")
    if "unnamed-chunk" in name:
        return "knitr numbers the chunks that have no label"
    defined = [*scope.anchors, *scope.chunks]
    return "" if reason and is_slip(name.rpartition(":")[2], defined) else reason


def _computed_heading(scope: Scope, name: str) -> str:
    notes = (note for outline in scope.outlines.values() for note in GENERATED_ANCHORS.get(outline.facts).items())
    return next((why for prefix, why in notes if name.startswith(prefix)), "")


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()


def _content_option(text: str, is_page: str) -> str:
    """The first option that brings in content from elsewhere."""
    head = text[: front_matter_end(text)] if is_page else text
    option = re.search(r"(?m)^[ \t]*+(listing|filters|template(?:-partials)?|include-(?:before|after)-body):", head)
    return option[1] if option else ""


def _labels_in_notebook(text: str) -> list[str]:
    return sorted(set(map(redact_text, re.findall(r"""(?:\{ ?#|\| ?label: ?(?:\\")?)([\w:.-]*\w)""", text))))
