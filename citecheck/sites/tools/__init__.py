"""Tools that publish Markdown which GitHub shows too. A link that fails on GitHub may be written for one of them."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from citecheck.core.document import Reference
from citecheck.core.lazy import imported
from citecheck.core.paths import folder_of, joined
from citecheck.core.tuples import NamedTuple
from citecheck.project import Project
from citecheck.sites.base import Resolution, Site, Target, split_link

if TYPE_CHECKING:
    from citecheck.sites.tools.site import ToolSite


class Tool(NamedTuple):
    module: str  # In this package. Its `load` takes a project, a document and a marker, and gives a `ToolSite` or None.
    markers: tuple[str, ...] = ()  # Files that show it, from a document's folder or from one above.
    folder: str = ""  # Or else a pattern for the end of the folder that holds its documents.


_DOXYFILES = ("Doxyfile", "Doxyfile.in", "Doxyfile.cmake", "doxyfile", "doxygen.cfg", "doxygen.conf")
TOOLS = (
    Tool("docc", folder=r"\.docc/"),
    Tool("maven", folder=r"/src/site/markdown/"),
    Tool("paradox", folder=r"/paradox/"),
    Tool("terraform", folder=r"/docs/"),
    Tool("documenter", ("make.jl",)),
    Tool("writerside", ("writerside.cfg",)),
    Tool("exdoc", ("mix.exs",)),
    Tool("rdoc", (".rdoc_options",)),
    Tool("yard", (".yardopts",)),
    Tool("doxygen", tuple(folder + name for folder in ("", "doc/", "docs/") for name in _DOXYFILES)),
    Tool("docusaurus", folder=r"/docs?/"),
)


def link_reading(project: Project, document: str, reference: Reference) -> tuple[Site, Resolution] | None:
    """Of a link that names no file by GitHub's rules."""
    path, fragment = split_link(reference.target)
    for site in _sites_of(project, document):
        if found := site.published(document, path):
            return site, found._replace(fragment=fragment) if isinstance(found, Target) else found
    return None


def anchor_reading(project: Project, document: str, found: Target) -> tuple[Site, Resolution] | None:
    """Of a link to a page that lacks its anchor by GitHub's rules."""
    sites = _sites_of(project, document)
    return next(((site, found) for site in sites if site.has_anchor(found.path, found.fragment) is not False), None)


def _sites_of(project: Project, document: str) -> Iterator["ToolSite"]:
    for tool in TOOLS:
        marker = _marker_of(project, tool, document)
        if marker and (site := imported(f"{__name__}.{tool.module}:load")(project, document, marker)):
            yield site


def _marker_of(project: Project, tool: Tool, document: str) -> str | None:
    """The nearest of the tool's files, or its folder."""
    if tool.folder:
        named = re.search(tool.folder, f"/{document}")
        return document[: named.end() - 2] if named else None
    folder = document
    while folder and not folder.endswith(".."):
        folder = folder_of(folder)
        for name in tool.markers:
            if project.snapshot.is_file(marker := joined(folder, name)):
                return marker
    return None
