"""Elixir's ExDoc, which publishes all guides in one folder, beside a page for each module."""

from citecheck.core.lazy import regex
from citecheck.core.paths import below, extension, folder_of, name_of, stem
from citecheck.core.text import letters
from citecheck.project import Project
from citecheck.sites.base import Target
from citecheck.sites.reading import config_text
from citecheck.sites.tools.site import Published, ToolSite

_LISTED = regex(r'"([^"\n]+\.(?:md|livemd|cheatmd))"')
_MODULE_PAGE = regex(r"(?:[A-Z]\w*\.)+(?:html|epub)|api-reference\.html")


def load(project: Project, document: str, config: str) -> ToolSite | None:
    text, folder = config_text(project, config), folder_of(config)
    top = (below(document, folder) or "").partition("/")[0]
    return ExDoc(project, folder, text) if "ex_doc" in text and f'"{top}' in text else None


class ExDoc(ToolSite):
    name = "ExDoc"
    made_anchor = r"\A(?:module-|[ct]:)|/\d+(?:-|\Z)"  # Of a module's section, or of a function with its arity.

    def __init__(self, project: Project, folder: str, config: str) -> None:
        super().__init__(project, folder)
        self._config = config

    def published(self, document: str, path: str) -> Published:
        name = name_of(path)
        if path.startswith("`") or _MODULE_PAGE.fullmatch(path):
            return self.generated
        if extension(name) not in ("html", "md", "livemd", "cheatmd"):
            # A folder of assets is copied to where the configuration says.
            return self.generated if "assets:" in self._config and extension(name) and self.namesake(name) else None
        if guide := self._guide(stem(name)):
            return guide
        # An option may give a guide another address, or redirect an old one.
        return self.generated if extension(name) == "html" and f'"{stem(name)}"' in self._config else None

    def _guide(self, name: str) -> Target | None:
        listed = _LISTED.findall(self._config)
        named = (path for path in listed if letters(stem(name_of(path))) == letters(name))
        if found := self.first_target(self.folder, *named):
            return found
        has_wildcard = any("*" in one for one in listed) or "wildcard" in self._config
        return self.namesake(f"{name}.md", f"{name.replace('-', '_')}.md") if has_wildcard else None
