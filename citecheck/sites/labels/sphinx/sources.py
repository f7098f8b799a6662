"""Which files are a Sphinx site's pages, and which are only written when it is built."""

import fnmatch
import posixpath
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from citecheck.core.errors import UnreadableError
from citecheck.core.lazy import regex
from citecheck.core.paths import below, folder_of, is_markdown, joined
from citecheck.project import Project
from citecheck.repo.patterns import ANYTHING, IN_NAME, glob_expression
from citecheck.sites.base import explain_ignored
from citecheck.sites.labels.sphinx.config import Config
from citecheck.sites.reading import page_value
from citecheck.web.redact import redact_text

_INCLUDE = regex(r"include(?<!literalinclude)(?:::|\}) +(\S+)")
_MYST_INCLUDE = regex(r"\{include\} +(\S++)((?:\n(?!```|:::|~~~).+)*+)")
_SELECTS = regex(r"start-|end-|literal|code")
_BUILT_IN = ("genindex", "modindex", "py-modindex", "search", "_modules", "_sources", "_downloads")


class SphinxSources:
    """A page's name is its path from the source folder, without the extension."""

    def __init__(self, project: Project, config_folder: str, config: Config) -> None:
        self._project = project
        self._snapshot = project.snapshot
        self._config = config
        self._suffixes = (*config.suffixes, *((".md", ".ipynb") if config.is_partial else ()))
        self._included = _matcher(config.included or ["**"])
        self._excluded = _matcher(config.excluded)
        self._is_page: dict[str, bool] = {}
        # `sphinx-build -c` lets the configuration lie beside the sources, or below them.
        places = (self._snapshot.frame.join(config_folder, place) for place in (".", "source", "src", ".."))
        self.folder = next(
            (place for place in places if place is not None and self.page(joined(place, config.root))),
            config_folder,
        )

    def inside(self, path: str) -> str | None:
        """The path from the source folder, if it lies there."""
        return below(path, self.folder)

    def join(self, document: str, written: str) -> str | None:
        """As Sphinx reads a path: from the document's folder, or with a leading slash from the source folder."""
        return self._snapshot.frame.join(self.folder if written.startswith("/") else folder_of(document), written)

    def stem(self, document: str, name: str) -> str:
        """The path of a page, without its extension. A name cannot lead above the source folder."""
        inside = posixpath.join("/", posixpath.dirname(self.inside(document) or ""), name)
        return joined(self.folder, posixpath.normpath(inside).lstrip("/"))

    def suffix(self, path: str) -> str:
        return next((suffix for suffix in self._suffixes if path.lower().endswith(suffix.lower())), "")

    def name(self, page: str) -> str:
        return (self.inside(page) or page)[: -len(self.suffix(page)) or None]

    def is_page(self, path: str) -> bool:
        if path not in self._is_page:
            inside = (self.inside(path) or "").lower()
            self._is_page[path] = bool(
                self.suffix(inside) and self._included.match(inside) and not self._excluded.match(inside)
            )
        return self._is_page[path]

    def page(self, stem: str) -> str | None:
        """The file that makes the page, given its path without the extension. It may be excluded."""
        files = (stem + spelling for suffix in self._suffixes for spelling in (suffix, suffix.upper()))
        return next((path for path in files if self._snapshot.find(path).kind not in ("absent", "folder")), None)

    @cached_property
    def pages(self) -> list[str]:
        return list(filter(self.is_page, self._snapshot.files_in(self.folder, map(str.lower, self._suffixes))))

    @cached_property
    def has_hidden_pages(self) -> bool:
        """Whether a submodule or a link to a folder may hold pages that are not listed."""
        return any(
            (inside := self.inside(path))
            and not (inside.startswith("_") or self._excluded.match(inside.lower()))
            and self._snapshot.find(path).kind == "folder"
            for path in self._snapshot.mounts()
        )

    def is_announced(self, path: str) -> bool:
        """Whether Sphinx or its configuration says that the build writes this page, or the folder it is in."""
        inside = f"{self.inside(path)}/"
        return "/sphx_glr_" in path or any(
            inside.startswith(f"{name}/") for name in (*_BUILT_IN, *self._config.generated)
        )

    def is_ignored(self, path: str) -> bool:
        """Whether a committed `.gitignore` names the path, which is how projects mark what their build writes."""
        return explain_ignored(self._snapshot, path) is not None

    @cached_property
    def included_files(self) -> set[str | None]:
        """The files that pages include or are symbolic links to.

        This avoids extraction, which runs later in parallel.
        """
        paths: set[str | None] = {self._snapshot.find(page).path for page in self.pages}
        for page in self.pages:
            with suppress(UnreadableError):
                names = page_value(self._project, page, _included_names)
                paths |= {self.join(page, name) for name in names}
        return paths

    @cached_property
    def whole_includers(self) -> dict[str | None, list[str]]:
        """By file, the MyST pages that include all of it."""
        found: dict[str | None, list[str]] = {}
        for page in filter(is_markdown, self.pages):
            with suppress(UnreadableError):
                for name in self._project.picked(page, f"{__name__}:wholly_included"):
                    found.setdefault(self.join(page, name), []).append(page)
        return found


def wholly_included(text: str) -> list[str]:
    return [redact_text(name) for name, options in _MYST_INCLUDE.findall(text) if not _SELECTS.search(options)]


def _included_names(text: str) -> list[str]:
    return [redact_text(name) for name in _INCLUDE.findall(text)]


def _matcher(patterns: Sequence[str]) -> re.Pattern[str]:
    """Sphinx's globs, in which only `**` crosses a slash. A folder stands for all that is in it."""
    expressions = []
    for pattern in patterns:
        parts = re.findall(r"(?s)\*+|\[[^\]]{1,200}+\]|.", pattern.lower().removeprefix("./").rstrip("/"))
        expressions.append(glob_expression([*map(_translate, parts), r"(?:/|\Z)"]))
    return re.compile("|".join(expressions) or "(?!)")


def _translate(part: str) -> str:
    if part.startswith("**"):
        return ANYTHING
    return {"*": IN_NAME, "?": "[^/]"}.get(part) or re.sub(r"\\[Zz]\Z", "", fnmatch.translate(part))
