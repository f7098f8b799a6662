"""What the plugins and hooks of a MkDocs site may add to it. Their scripts are searched, and never run."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from citecheck.core.checked import Unknown
from citecheck.core.lazy import regex
from citecheck.core.paths import below, extension, folder_of, name_of, stem
from citecheck.project import Project
from citecheck.sites.reading import text_or_nothing

_PUBLISH_FILES = "gallery gen-files hooks mkapi mkdoxy monorepo multirepo simple".split()
_ADD_PAGES = (*_PUBLISH_FILES, "api-autonav", "autoapi")
_REWRITE_LINKS = ("same-dir", "i18n", "blog", "repo-links", "relative-to-url")
_FILE_NAME = regex(r"""["'/]([\w-]++)(?:\.\w++|/)""")
_STRING = regex(r"""["']([^"'\n]{4,200}+)["']""")


class Plugins:
    def __init__(self, project: Project, folder: str, docs: str, features: Mapping[str, Any]) -> None:
        self._project, self._folder, self._docs, self._features = project, folder, docs, features
        self.may_publish_anything = not features.keys().isdisjoint((*_PUBLISH_FILES, *_REWRITE_LINKS))

    def explain_written(self, path: str) -> Unknown | None:
        """A plugin may write whole folders of pages, or the files that its script or its options name."""
        if not (inside := below(path, self._docs)):
            return None
        for name, options in self._features.items():
            outputs = options.get("pages", ()) if name != "redirects" else ()
            is_named = any(out and below(stem(inside), stem(out.strip("./"))) is not None for out in outputs)
            if name in _ADD_PAGES:
                is_named |= stem(name_of(path)) in _FILE_NAME.findall(self._scripts(name))
                is_page, folder = extension(path) in ("", "md", "html"), folder_of(path) if extension(path) else path
                is_named |= is_page and folder not in self._project.snapshot.folders and name != "hooks"
            if is_named:
                return Unknown(f"`{name}` in mkdocs.yml may generate it")
        return None

    def fill_in(self, page: str) -> bool:
        """Whether a hook names the page, or a placeholder that stands on a line of its own there."""
        if not (strings := self._strings_of_hooks):
            return False
        lines = (line.strip() for line in self._project.lines(page))
        placeholders = (line for line in lines if line.strip("`-=") and not line.isalnum())
        return below(page, self._docs) in strings or not strings.isdisjoint(placeholders)

    @cached_property
    def _strings_of_hooks(self) -> set[str]:
        return set(_STRING.findall(self._scripts("hooks")))

    def _scripts(self, feature: str) -> str:
        scripts = self._features.get(feature, {}).get("scripts", ())
        paths = (self._project.snapshot.frame.join(self._folder, script) for script in scripts)
        return "\n".join(text_or_nothing(self._project, path) for path in paths if path)
