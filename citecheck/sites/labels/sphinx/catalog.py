"""What the pages of a Sphinx site define, and which of them include which. All is worked out on demand."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from citecheck.core.document import Fact, Outline
from citecheck.core.errors import UnreadableError
from citecheck.core.lazy import regex
from citecheck.core.paths import folder_of
from citecheck.formats.sphinx_markup import INCLUDES, LABELS, STUB_FOLDERS, TOCTREE_ENTRIES, normal_name
from citecheck.sites.base import Site
from citecheck.sites.include_graph import IncludeGraph
from citecheck.sites.labels.sphinx.config import MYST, RST, Config
from citecheck.sites.labels.sphinx.sources import SphinxSources
from citecheck.web.redact import redact_text

UNREADABLE = Outline((), (), (), {})  # Stands for a file that is absent or cannot be read. Test for it with `is`.
_TOO_DEEP = ""  # In place of a path. Since the top folder exists, it counts as a file that cannot be read.
Names = Fact[list[str]]
_IN_DOCSTRING = regex(r"\.\. (?:_`?([^`:\n]{1,200})`?:|\[([\w.-]{1,200})\]|\|([^|\n]{1,200})\|)")


class Catalog:
    def __init__(self, site: Site, config: Config, sources: SphinxSources) -> None:
        self._site = site
        self._project = site.project
        self._config = config
        self._sources = sources
        self._graph = IncludeGraph(
            lambda: sources.pages, self._read, self._included_by, setting=self._setting, depth_first=True
        )
        self._names: dict[Names, dict[str, str]] = {}
        self._families: dict[str, dict[str, Outline]] = {}
        self._shared: dict[tuple[str, Names], set[str]] = {}

    def parts(self, page: str) -> Mapping[str, Outline]:
        """The page and all that it includes, by path."""
        parts, is_complete = self._graph.assembly(page)
        return parts if is_complete else {**parts, _TOO_DEEP: UNREADABLE}

    def includers(self, path: str) -> Sequence[str]:
        return self._graph.includers(path)

    def family(self, path: str) -> Mapping[str, Outline]:
        """Every file that is on a page with this one."""
        if path not in self._families:
            family: dict[str, Outline] = {}
            seen: dict[tuple[str, str], set[str]] = {}
            for page in (path, *self.includers(path)):
                # A page that was a part of an earlier one, and is read alike, has nothing to add.
                if page not in (alike := seen.setdefault(self._setting(page), set())):
                    family.update(self.parts(page))
                    alike.update(self.parts(page))
            self._families[path] = family
        return self._families[path]

    def in_family(self, path: str, fact: Names) -> set[str]:
        if (path, fact) not in self._shared:
            self._shared[path, fact] = {
                normal_name(name) for part in self.family(path).values() for name in fact.get(part.facts)
            }
        return self._shared[path, fact]

    def names(self, fact: Names) -> Mapping[str, str]:
        """The labels, terms or citations of the whole site, each with the file that defines it."""
        if fact not in self._names:
            self._names[fact] = {normal_name(name): path for name, path in self._definitions(fact)}
        return self._names[fact]

    def is_generated(self, stem: str) -> bool:
        """Whether the build writes the page, given its path without the extension."""
        return self._is_api_page(stem) or any(map(self._sources.is_ignored, (stem, f"{stem}.rst")))

    @cached_property
    def is_incomplete(self) -> bool:
        """Whether the site has text that cannot be read here, and that may define labels."""
        for page in self._sources.pages:
            for path, part in self.parts(page).items():
                if part is UNREADABLE and (self._project.snapshot.exists(path) or self._sources.is_ignored(path)):
                    return True
                stems = (
                    self._sources.stem(page, entry.removesuffix(self._sources.suffix(entry)))
                    for entry in TOCTREE_ENTRIES.get(part.facts)
                )
                if any(
                    not self._sources.page(stem) and not self._is_api_page(stem) and self.is_generated(stem)
                    for stem in stems
                ):
                    return True
        return self._config.is_partial or self._sources.has_hidden_pages

    @cached_property
    def in_docstrings(self) -> set[str]:
        """The names that the repository's Python files define, since extensions put docstrings on pages."""
        names: set[str] = set()
        if not self._config.extensions:
            return names
        for path in self._project.snapshot.files_in("", (".py", ".pyi", ".pyx")):
            with suppress(UnreadableError):
                names.update(self._project.picked(path, f"{__name__}:names_in_docstrings"))
        return names

    def _definitions(self, fact: Names) -> Iterable[tuple[str, str]]:
        config = self._config
        for page in self._sources.pages:
            yield from ((name, page) for name in fact.get(config.shared))
            for path, part in self.parts(page).items():
                path = page if part is UNREADABLE else path
                yield from ((name, path) for name in fact.get(part.facts))
                if fact is LABELS and config.labels_sections:
                    prefix = f"{self._sources.name(page)}:" if config.prefixes_labels else ""
                    yield from ((prefix + text, path) for text, _ in part.headings)
                    if prefix and "sphinx.ext.autosectionlabel" not in config.extensions:  # It may be either way.
                        yield from ((text, path) for text, _ in part.headings)

    def _is_api_page(self, stem: str) -> bool:
        return self._sources.is_announced(stem) or folder_of(stem) in self._stub_folders

    @cached_property
    def _stub_folders(self) -> set[str | None]:
        return {
            self._sources.join(page, folder)
            for page in self._sources.pages
            for part in self.parts(page).values()
            for folder in STUB_FOLDERS.get(part.facts)
        }

    def _setting(self, page: str) -> tuple[str, str]:
        """What a page decides for its parts: where their paths start, and how plain text is read."""
        return folder_of(page), self._site.dialect(page).format

    def _included_by(self, page: str, part: str, outline: Outline) -> list[str]:
        return [self._included(page, part, written) for written in INCLUDES.get(outline.facts)]

    def _included(self, page: str, part: str, written: str) -> str:
        paths = [path for start in (page, part) if (path := self._sources.join(start, written))] or [written]
        return next(filter(self._project.snapshot.is_file, paths), paths[0])

    def _read(self, page: str, path: str) -> Outline:
        dialect = self._site.dialect(path)
        if not dialect.options and dialect.format != "notebook":  # It is read as the page that includes it is.
            in_markdown = dialect.format == "markdown" or "rst" not in (dialect.format, self._site.dialect(page).format)
            dialect = MYST.with_options(slug_depth=self._config.slug_depth) if in_markdown else RST
        try:
            return self._site.outline(path, dialect)
        except UnreadableError:
            return UNREADABLE


def names_in_docstrings(text: str) -> list[str]:
    found = _IN_DOCSTRING.finditer(text) if ".. " in text else ()
    return [redact_text(normal_name(match[match.lastindex or 0])) for match in found]
