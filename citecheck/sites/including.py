"""Pages that are put together from several files, and so have the anchors and link definitions of them all."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from citecheck.core.checked import Unknown
from citecheck.core.dialect import MARKDOWN, Dialect
from citecheck.core.document import Outline, Reference
from citecheck.core.lazy import regex
from citecheck.core.paths import MARKDOWN as PAGE_ENDINGS
from citecheck.core.paths import below, is_markdown
from citecheck.core.text import composed
from citecheck.project import Project
from citecheck.sites.base import Resolution, Site, Target
from citecheck.sites.include_graph import IncludeGraph
from citecheck.sites.reading import text_or_nothing

_UNSEEN = Unknown("the page includes text that is not known")
_REPEAT = regex(r"(.*)[-_]\d\d?")
_DEFINED_LABEL = regex(r"^[ \t]*+(\[[^\[\]\n]++\]):", re.MULTILINE)
# These keep a chain of includes from making the run quadratic.
_MAX_PARTS = 200
_MAX_INCLUDERS = 20


class IncludingSite(Site, ABC):
    page_dialect = MARKDOWN  # The dialect of its Markdown pages.
    roots: Sequence[str] = ()  # The folders that hold its pages.
    folder = ""  # The top of its project, where aliases of imports start.

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._github = Site(project)
        self._is_page: dict[str, bool] = {}
        self._graph = IncludeGraph(lambda: self.pages, self._read_part, self._included_by, most_parts=_MAX_PARTS)
        self._included: dict[str, list[str | None]] = {}
        self._labels: dict[str, set[str]] = {}

    @abstractmethod
    def resolve_own(self, document: str, reference: Reference) -> Resolution:
        """A reference of the dialect's own kinds. An INCLUDE brings in Markdown, and an EMBED anything else."""

    def owns(self, document: str) -> bool:
        return any(below(document, root) is not None for root in self.roots)

    def dialect(self, path: str) -> Dialect:
        return self.page_dialect if self.is_page(path) else super().dialect(path)

    def is_page(self, path: str) -> bool:
        """Whether the site renders the file, which may lie elsewhere behind a symbolic link."""
        if path not in self._is_page:
            is_ours = self.owns(path) or any(below(path, real) is not None for real in self._linked)
            self._is_page[path] = is_ours and is_markdown(path)
        return self._is_page[path]

    @cached_property
    def pages(self) -> list[str]:
        return list(filter(self.owns, self.snapshot.files_in("", PAGE_ENDINGS)))

    def anchors(self, page: str) -> Collection[str]:
        if not self.is_page(page):
            return self._github.anchors(page)
        if page not in self._anchors:
            parts = self._graph.assembly(page).parts.values()
            self._anchors[page] = frozenset(composed(name) for part in parts for name in part.anchors if name)
        return self._anchors[page]

    def has_anchor(self, page: str, fragment: str) -> bool | Unknown:
        if not self.is_page(page):
            return self._github.has_anchor(page, fragment)
        if composed(fragment) in self.anchors(page) or fragment.lower() == "top":
            return True
        parts, is_complete = self._graph.assembly(page)
        if len(parts) > 1 and (repeat := _REPEAT.fullmatch(fragment)) and repeat[1] in self.anchors(page):
            return Unknown("repeated headings are numbered across the page and its includes")
        for path, part in parts.items():
            if unknown := self.may_generate(path, part, fragment, self.folder):
                return unknown
        return False if is_complete else _UNSEEN

    def resolve_undefined(self, document: str, reference: Reference) -> Resolution:
        for parts, is_complete in map(self._graph.assembly, (document, *self.includers(document))):
            if found := self.find_definition(parts.keys() - {document}, reference.target):
                return found
            if not is_complete:
                return _UNSEEN
        return super().resolve_undefined(document, reference)

    def shares_definitions(self, document: str) -> bool:
        return bool(self.outline(document).includes or self.includers(document))

    def find_definition(self, paths: Iterable[str], label: str) -> Target | None:
        for path in sorted(paths):
            if path not in self._labels:
                self._labels[path] = set(map(str.casefold, _DEFINED_LABEL.findall(text_or_nothing(self.project, path))))
            if label.casefold() in self._labels[path]:
                return Target(path)
        return None

    def includers(self, document: str) -> Sequence[str]:
        return self._graph.includers(document)[:_MAX_INCLUDERS]

    def _read_part(self, page: str, path: str) -> Outline:
        return self.outline(path, None if path == page else self.page_dialect)

    def _included_by(self, page: str, path: str, outline: Outline) -> list[str | None]:
        if path not in self._included:
            distinct = dict.fromkeys(self.resolve_own(path, reference) for reference in outline.includes)
            self._included[path] = [found.path if isinstance(found, Target) else None for found in distinct]
        return self._included[path][:_MAX_PARTS]

    @cached_property
    def mounted(self) -> list[str]:
        """The symbolic links and submodules among its pages."""
        return list(filter(self.owns, self.snapshot.mounts()))

    @cached_property
    def _linked(self) -> list[str]:
        return [self.snapshot.find(path).path for path in self.mounted]
