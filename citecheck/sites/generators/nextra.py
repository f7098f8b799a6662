"""Nextra."""

from collections.abc import Iterator
from typing import Any

from citecheck.code.javascript import COMPUTED, ConfigString, Script, ScriptObject
from citecheck.core.lazy import regex
from citecheck.core.paths import folder_of, is_markdown
from citecheck.project import Project
from citecheck.sites.base import Site
from citecheck.sites.generators.nextjs import NextSite, next_layout, read_next_config, with_evident_locales
from citecheck.sites.routed import Content, first_folder

_PAGE_NAME = regex(r"\w[\w.-]*")
_PAGES = ("doc", "page")
_PLAIN = "Banner Bleed Collapse FileTree.File FileTree.Folder Search Steps Tab Table Td Th Tr"


def load(project: Project, config_path: str) -> Site:
    folder = folder_of(config_path)
    config = read_next_config(project, folder)[1]
    places = {"content": config["content_route"] or "", "pages": "", "app": ""}
    found = ((first_folder(project, folder, name, f"src/{name}"), route) for name, route in places.items())
    contents = [Content(path, route) for path, route in found if path is not None]
    layout = next_layout(project, folder, contents or [Content(folder)])
    if config["content_route"] is None:
        layout = layout._replace(moves_routes="`contentDirBasePath`")
    return Nextra(project, folder, with_evident_locales(project, layout))


def entries(text: str) -> Iterator[ConfigString]:
    """The keys of a `_meta` file, but for separators, menus and links."""
    pages = Script(text).exported
    if not isinstance(pages, ScriptObject):
        return
    for name, span in pages.key_spans.items():
        if _PAGE_NAME.fullmatch(name) and _describes_a_page(pages[name]):
            yield ConfigString((), *span, name, True)


def _describes_a_page(value: Any) -> bool:
    if isinstance(value, dict):
        return not {"href", COMPUTED} & value.keys() and value.get("type", "doc") in _PAGES
    return isinstance(value, str) and value != COMPUTED


class Nextra(NextSite):
    name = "Nextra"
    link_components = ("Card", "Cards.Card")
    plain_components = tuple(_PLAIN.split())

    def find_source(self, document: str, path: str) -> str | None:
        """It drops the extension from a link, so either one serves for both."""
        if path.startswith("/") or not is_markdown(path):
            return None
        name, beside = path.rpartition(".")[0], [folder_of(document)]
        return self.first_file(beside, f"{name}.md") or self.first_file(beside, f"{name}.mdx")
