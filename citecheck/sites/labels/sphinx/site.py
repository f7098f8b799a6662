"""Where the references of a Sphinx site lead, and which anchors its pages have."""

import re
from collections.abc import Callable, Collection, Sequence

from citecheck.core.checked import Missing, Unknown
from citecheck.core.dialect import Dialect
from citecheck.core.document import Reference
from citecheck.core.lazy import regex
from citecheck.core.paths import below, extension, name_of
from citecheck.core.text import composed
from citecheck.formats.sphinx_markup import USES_EXTENSIONS, SphinxKind
from citecheck.formats.table import default_dialect
from citecheck.project import Project
from citecheck.sites.base import OUTSIDE, TEMPLATE, Resolution, Site, Target, split_link
from citecheck.sites.labels.sphinx.catalog import UNREADABLE, Catalog
from citecheck.sites.labels.sphinx.config import MYST, RST, Config
from citecheck.sites.labels.sphinx.names import GENERATED, INVENTORY, OBJECT, Namespace
from citecheck.sites.labels.sphinx.paths import Paths, resolve_excerpt
from citecheck.sites.labels.sphinx.sources import SphinxSources
from citecheck.sites.unpublished import left_out

_NUMBERED_ID = regex(r"id\d+|index-\d+|(?:module|equation|term)-.+")
_FILE_NAME = regex(
    r"\.(?:html?|pdf|png|jpe?g|gif|svg|webp|txt|csv|json|ya?ml|toml|py|ipynb|md|rst|zip)\Z", re.IGNORECASE
)
_PEP = regex(r"([0-9]{1,4})(?:#(.*))?")


class Sphinx(Site):
    def __init__(self, project: Project, config_folder: str, config: Config) -> None:
        super().__init__(project)
        self._config = config
        self._config_folder = config_folder
        self._sources = SphinxSources(project, config_folder, config)
        galleries = (self.snapshot.frame.join(config_folder, folder) for folder in config.galleries)
        self._folders = [self._sources.folder, *filter(None, galleries)]
        self._catalog = Catalog(self, config, self._sources)
        self._names = Namespace(project, config, self._catalog)
        self._paths = Paths(project, config_folder, config, self._sources, self._catalog)

    def owns(self, document: str) -> bool:
        if self._sources.is_page(document):
            return True
        if name_of(document).lower().startswith("readme."):
            return False
        # Pieces that are only there to be included are not pages, but are still written for Sphinx.
        kind = extension(document)
        if kind == "rst" and any(below(document, folder) for folder in self._folders):
            return True
        return (
            kind in ("rst", "md") and bool(self._sources.suffix(document)) and document in self._sources.included_files
        )

    def dialect(self, path: str) -> Dialect:
        usual = default_dialect(path)
        if not self.owns(path):
            return usual
        if usual.format == "notebook":
            return usual.with_options(in_sphinx=True, is_myst="myst_nb" in self._config.extensions)
        if usual.format == "markdown":
            is_read_on_github = path.lower().endswith("readme.md") or not self._sources.is_page(path)
            return MYST.with_options(slug_depth=6 if is_read_on_github else self._config.slug_depth)
        return RST if extension(path) in ("rst", "rest", "txt", "inc") else usual

    def bibliographies(self) -> Sequence[str]:
        paths = (self.snapshot.frame.join(self._config_folder, path) for path in self._config.bibliographies)
        return [path for path in paths if path]

    def resolve(self, document: str, reference: Reference) -> Resolution:
        kind, written, construct = reference.details.site_kind, reference.target, reference.details.construct
        if kind in (SphinxKind.LABEL, SphinxKind.TERM):
            return self._names.resolve(document, kind, written, construct)
        if kind == SphinxKind.ROLE:
            return (
                self._own_pep(reference)
                or self._names.python_object(document, reference)
                or self._names.role(construct)
            )
        if kind == SphinxKind.ANY:
            as_page = self._paths.page(document, written, kind)
            return self._names.find(SphinxKind.LABEL, written) or (as_page if self.is_there(as_page) else OBJECT)
        if kind in (SphinxKind.DOC, SphinxKind.TOCTREE):
            return self._from_any_page(document, lambda page: self._paths.page(page, written, kind))
        if kind == SphinxKind.FILE:
            return self._from_any_page(document, lambda page: self._paths.file(page, written, construct))
        if kind == SphinxKind.EXCERPT:
            option, included = construct, reference.details.file
            file = self._from_any_page(document, lambda page: self._paths.file(page, included, "include"))
            return resolve_excerpt(self.project, file.path, option, written) if isinstance(file, Target) else file
        if "{{" in written:
            return TEMPLATE
        is_outside = self._sources.inside(document) is None and not written.startswith("#")
        on_github = super().resolve(document, reference) if is_outside else None
        if isinstance(on_github, Target) and self.is_there(on_github):
            return on_github._replace(unpublished=self.explain_dead_when_included(document, reference, on_github.path))
        if self.dialect(document).format != "rst":
            return self._from_any_page(document, lambda page: self._markdown_link(page, written))
        found = self._from_any_page(document, lambda page: self._paths.address(page, written))
        is_absent = isinstance(found, Target) and not self.is_there(found)
        if isinstance(found, Target) and self._paths.is_unpublished(document, written, found):
            return found._replace(unpublished=self._paths.advice_on_source(found.path))
        return (is_absent and self._names.taken_for_a_path(document, written)) or found

    def resolve_undefined(self, document: str, reference: Reference) -> Resolution:
        in_markdown = self.dialect(document).format != "rst"
        if in_markdown and len(self._catalog.family(document)) > 1:
            return Unknown("an included file may define it")
        found = None if in_markdown else self._names.elsewhere(document, reference)
        return found or super().resolve_undefined(document, reference)

    def explain_dead_when_included(self, document: str, reference: Reference, path: str) -> Missing | None:
        """MyST takes a link to a Markdown file for one to a page, and starts from the page that includes it."""
        sources = self._sources
        if extension(path) != "md" or sources.is_page(path) or reference.details.construct or path == document:
            return None
        pages = sources.whole_includers.get(document, ())
        if pages and not any(self.is_there(self._markdown_link(page, reference.target)) for page in pages):
            return left_out("Sphinx", path)
        return None

    def shares_definitions(self, document: str) -> bool:
        return len(self._catalog.family(document)) > 1

    def page_of(self, path: str) -> str | None:
        return path if self._sources.is_page(path) else super().page_of(path)

    def anchors(self, page: str) -> Collection[str]:
        if page not in self._anchors and self.owns(page):
            parts = self._catalog.family(page).values()
            self._anchors[page] = frozenset(composed(name) for part in parts for name in part.anchors)
        return super().anchors(page)

    def has_anchor(self, page: str, fragment: str) -> bool | Unknown:
        if not self.owns(page):
            return super().has_anchor(page, fragment)
        if composed(fragment) in self.anchors(page) or fragment == "top":
            return True
        parts = self._catalog.family(page).values()
        is_open = any(part is UNREADABLE or USES_EXTENSIONS.get(part.facts) for part in parts)
        if is_open or self._config.has_own_slugs or _NUMBERED_ID.fullmatch(fragment):
            return Unknown("the build may add that anchor to the page")
        return False

    def _from_any_page(self, document: str, resolve: Callable[[str], Resolution]) -> Resolution:
        """In a file that is included, a path starts from the page that includes it."""
        found = resolve(document)
        if self.is_there(found):
            return found
        return next(filter(self.is_there, map(resolve, self._catalog.includers(document)[:20])), found)

    def _markdown_link(self, document: str, written: str) -> Resolution:
        """MyST tries a file, a page, a label and an object, in that order."""
        if written.startswith("inv:"):
            return INVENTORY
        path, fragment = split_link(re.sub("^(?:project|path):", "", written))
        if not path:
            if not fragment or fragment in self.anchors(document):
                return Target(document, fragment)
            return self._by_name(fragment) or Target(document, fragment)
        file = self._sources.join(document, path)
        if file is None:
            return OUTSIDE
        if self.snapshot.find(file).kind == "file":
            return Target(file, fragment)
        if page := self._sources.page(file):
            return Target(page, fragment)
        if self._sources.suffix(path):
            if path.endswith(".ipynb") and (page := self._sources.page(file.removesuffix(".ipynb"))):
                return Target(page, fragment)  # A notebook that is kept in a text format.
            return GENERATED if self._catalog.is_generated(file.rpartition(".")[0]) else Target(file, fragment)
        found = self._paths.address(document, written.removeprefix("path:"))
        if self.is_there(found) or fragment:
            return found
        if path.startswith("/") and "." in name_of(path) and not path.endswith(".html"):
            return self._paths.file(document, path, "download")
        return self._by_name(path) or found

    def _by_name(self, name: str) -> Target | Unknown | None:
        if found := self._names.find(SphinxKind.LABEL, name) or self._names.find(SphinxKind.TERM, name):
            return found
        is_identifier = re.fullmatch(r"[A-Za-z_]\w*(?:\.\w+)+", name) and not _FILE_NAME.search(name)
        if is_identifier and (self._config.inventories or self._config.extensions):
            return OBJECT
        if "/" in name or _FILE_NAME.search(name):
            return None
        label = self._names.resolve("", SphinxKind.LABEL, name, "ref")
        return None if isinstance(label, Missing) else label

    def _own_pep(self, reference: Reference) -> Resolution | None:
        """`:pep:` makes a URL. In the site that is published at that URL, it names one of the site's own pages."""
        number = _PEP.fullmatch(reference.target)
        if not (
            number
            and reference.details.construct == "pep"
            and self._config.address.rstrip("/").endswith("//peps.python.org")
        ):
            return None
        found = self._paths.page("", f"/pep-{int(number[1]):04}", SphinxKind.TOCTREE)
        return found._replace(fragment=number[2]) if number[2] and isinstance(found, Target) else found
