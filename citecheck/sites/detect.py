"""Decide which site each document belongs to.

A generator `x` is the module `citecheck.sites.x`, with a function `load(project, config_path) -> Site | None`.
It is imported only when its configuration file is present, or when `[sites]` names it.
"""

from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple

from citecheck.project import Project
from citecheck.sites.base import Resolution, Site

# The first name is the one that stands in when `[sites]` names a generator that has no configuration file.
_CONFIG_FILES = {
    "sphinx": ("conf.py",),
}
_GENERATORS = {name: generator for generator, names in _CONFIG_FILES.items() for name in names}
_NAMES = tuple(_GENERATORS)
_DOCUMENTS = (".rst", ".md", ".txt", ".ipynb")


class _Config(NamedTuple):
    folder: str
    generator: str
    path: str


class Sites:
    def __init__(self, project: Project) -> None:
        self.github = Site(project)
        self._project = project
        self._loaded: dict[_Config, Site | None] = {}
        self._owners: dict[str, Site] = {}
        self._nearest_first: dict[str, list[_Config]] = {}
        chosen = ((project.snapshot.frame.join("", folder), name) for folder, name in project.settings.sites.items())
        self._overrides = sorted(((folder, name) for folder, name in chosen if folder is not None), reverse=True)

    def site_of(self, document: str) -> Site:
        if not (self._configs or self._overrides):
            return self.github
        if document not in self._owners:
            self._owners[document] = self._owner(document)
        return self._owners[document]

    def remapped(self, url: str) -> tuple[Site, Resolution] | None:
        """Where the `remap` setting sends a URL, and the site whose anchors hold there."""
        return None

    def _owner(self, document: str) -> Site:
        configs = self._configs_for(document.rpartition("/")[0])
        for folder, generator in self._overrides:
            if _is_within(document, folder):
                configs = [config for config in configs if config.generator == generator]
                if generator != "github" and not any(config.folder == folder for config in configs):
                    configs.append(_Config(folder, generator, f"{folder}/{_CONFIG_FILES[generator][0]}".lstrip("/")))
                break
        for config in configs:
            if config not in self._loaded and find_spec(f"citecheck.sites.{config.generator}"):
                module = import_module(f"citecheck.sites.{config.generator}")
                self._loaded[config] = module.load(self._project, config.path)
            if (site := self._loaded.get(config)) and site.owns(document):
                return site
        return self.github

    def _configs_for(self, folder: str) -> list[_Config]:
        """Those above the folder, nearest first, and then the rest: a site's pages may lie beside its folder."""
        if folder not in self._nearest_first:
            self._nearest_first[folder] = sorted(
                self._configs, key=lambda config: -len(config.folder) if _is_within(folder, config.folder) else 1
            )
        return self._nearest_first[folder]

    @cached_property
    def _configs(self) -> list[_Config]:
        paths = self._project.snapshot.entries
        configs = []
        for path in sorted(path for path in paths if path.endswith(_NAMES)):
            folder, _, name = path.rpartition("/")
            generator = _GENERATORS.get(name)
            if generator == "sphinx" and not any(
                p.lower().endswith(_DOCUMENTS) and _is_within(p, folder) for p in paths
            ):
                continue
            if generator:
                configs.append(_Config(folder, generator, path))
        return configs


def _is_within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder}/") if folder else not path.startswith("../")
