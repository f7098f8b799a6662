"""Jupyter Book 1, which is Sphinx with MyST. Its _config.yml stands for conf.py, and _toc.yml lists its pages."""

from collections.abc import Iterator
from typing import Any

from citecheck.code.javascript import ConfigString
from citecheck.core.checked import Unknown
from citecheck.core.document import Kind, Reference
from citecheck.core.lazy import regex
from citecheck.core.paths import folder_of, joined
from citecheck.formats.sphinx_markup import SphinxKind
from citecheck.project import Project
from citecheck.sites.base import OUTSIDE, Resolution, Site, Target, explain_ignored
from citecheck.sites.labels.sphinx.config import Config
from citecheck.sites.labels.sphinx.site import Sphinx
from citecheck.sites.navigation import yaml_strings
from citecheck.sites.reading import items, parse_table, read_config, table, word, words

_LIKE_A_PATH = regex(r"[\w-]++(?:/[\w-]++)++")
_SUFFIXES = (".md", ".ipynb", ".rst")
_EXTENSIONS = ("myst_nb", "sphinx_design", "sphinx_togglebutton", "sphinx.ext.intersphinx", "sphinxcontrib.bibtex")


def load(project: Project, contents_path: str) -> Site | None:
    folder = folder_of(contents_path)
    if any(project.snapshot.is_file(joined(folder, name)) for name in ("conf.py", "myst.yml")):
        return None  # Sphinx itself can take such a list, and version 2 is another program.
    root = read_config(project, contents_path, _root)
    settings = read_config(project, joined(folder, "_config.yml"), _pick)
    return JupyterBook(project, folder, Config(is_sphinx=True, root=root, **settings))


def entries(text: str) -> Iterator[ConfigString]:
    return (entry for entry in yaml_strings(text) if entry.keys[-1:] in (("file",), ("root",)))


def _root(text: str, path: str) -> str:
    first = next(entries(text), None)
    return word(first.value).removesuffix(".md").removesuffix(".ipynb").removesuffix(".rst") if first else "index"


def _pick(text: str, path: str) -> dict[str, Any]:
    settings = parse_table(text, path)
    sphinx = table(settings, "sphinx")
    own = table(sphinx, "config")
    extensions = [*words(sphinx.get("extra_extensions")), *map(word, table(sphinx, "local_extensions"))]
    return {
        "is_partial": bool(table(sphinx, "local_extensions")),
        "suffixes": [*_SUFFIXES, *map(word, table(own, "nb_custom_formats"))],
        "extensions": [*_EXTENSIONS, *extensions],
        "excluded": ["_build", *words(settings.get("exclude_patterns"))],
        "static": ["_static", *words(own.get("html_static_path"))],
        "extra": words(own.get("html_extra_path")),
        "address": word(table(settings, "html").get("baseurl")),
        "bibliographies": [*words(settings.get("bibtex_bibfiles")), *words(own.get("bibtex_bibfiles"))],
        "link_roles": list(map(word, table(own, "extlinks"))),
        "inventories": bool(items(own.get("intersphinx_mapping"))),
        "labels_sections": "sphinx.ext.autosectionlabel" in extensions,
        "prefixes_labels": word(own.get("autosectionlabel_prefix_document")) == "true",
    }


class JupyterBook(Sphinx):
    def __init__(self, project: Project, folder: str, config: Config) -> None:
        super().__init__(project, folder, config)
        self._folder = folder

    def resolve(self, document: str, reference: Reference) -> Resolution:
        """Books often name their labels like paths, as `toc/numbering`. Such a link never leaves the site."""
        found = super().resolve(document, reference)
        if isinstance(found, Unknown) and reference.kind is Kind.LINK and _LIKE_A_PATH.fullmatch(reference.target):
            is_written = explain_ignored(self.snapshot, joined(folder_of(document), reference.target))
            return is_written or self._names.resolve("", SphinxKind.LABEL, reference.target, "ref")
        return found

    def resolve_entry(self, document: str, reference: Reference) -> Resolution:
        path = self.snapshot.frame.join(self._folder, reference.target)
        if path is None:
            return OUTSIDE
        if page := path if self.snapshot.is_file(path) else self._sources.page(path):
            return Target(page)
        return explain_ignored(self.snapshot, path) or Target(path)
