"""References by name: labels, terms, roles, and the link targets that another file may define."""

from collections.abc import Collection
from functools import cached_property

from citecheck.cache.similar import similar
from citecheck.cache.store import Cache, key_of
from citecheck.core.checked import Missing, Unknown
from citecheck.core.document import Reference
from citecheck.core.lazy import regex
from citecheck.formats.sphinx_markup import (
    CITATIONS,
    INCLUDES,
    LABELS,
    OBJECTS,
    SUBSTITUTIONS,
    TARGETS,
    TERMS,
    USES_EXTENSIONS,
    SphinxKind,
    name_of,
    normal_name,
)
from citecheck.project import Project
from citecheck.sites.base import Resolution, Target
from citecheck.sites.labels.sphinx.catalog import UNREADABLE, Catalog, Names
from citecheck.sites.labels.sphinx.config import Config
from citecheck.sites.python_objects import PythonObjects

INVENTORY = Unknown("it may be in another project's Sphinx inventory")
GENERATED = Unknown("its target is generated when the site is built")
OBJECT = Unknown("it names an API object, or something else that only the build knows")
_PARTIAL = Unknown("a part of the site that cannot be read here may define it")
_DEFINED: dict[str, Names] = {SphinxKind.LABEL: LABELS, SphinxKind.TERM: TERMS}
_PYTHON_ROLES = ("attr", "class", "const", "data", "deco", "exc", "func", "meth", "mod", "obj", "type")
_BUILT_IN_LABELS = ("genindex", "modindex", "py-modindex", "search")
_CHARACTERS_PER_SLIP = 5
_MOST_SLIPS = 2
_MOST_NAMES = 20_000
# Two projects may well differ only in these: `type-objects` and `typeobject`, `pep-8` and `pep-9`.
_NO_SLIP = regex(r"[\W\d_]|s\b")


class Namespace:
    def __init__(self, project: Project, config: Config, catalog: Catalog) -> None:
        self._project = project
        self._config = config
        self._catalog = catalog
        self._misspellings: dict[str, Misspellings] = {}
        self._squashed: dict[str, dict[str, str]] = {}

    def find(self, kind: str, written: str) -> Target | None:
        """A `label` or a `term` of this site."""
        path = self._catalog.names(_DEFINED[kind]).get(normal_name(written))
        return None if path is None else Target(path)

    def resolve(self, document: str, kind: str, written: str, role: str) -> Resolution:
        config, catalog, name = self._config, self._catalog, normal_name(written)
        if found := self.find(kind, written) or self.find(kind, written.replace("\\", "")):
            return found
        if name in _BUILT_IN_LABELS or name.startswith("sphx_glr"):
            return GENERATED
        if name in catalog.in_family(document, _DEFINED[kind]):
            return Target(document)  # The document is not one of the site's pages.
        if kind not in self._misspellings:
            self._misspellings[kind] = Misspellings(self._project.cache, catalog.names(_DEFINED[kind]))
        may_be_foreign = role not in ("numref", "eq") and (
            config.asks_inventories(kind)
            or (":" in name and (config.inventories or self._has_foreign_prefix(kind, name)))
        )
        meant = self._misspellings[kind].meant(name) if may_be_foreign or catalog.is_incomplete else None
        if not meant and (may_be_foreign or catalog.is_incomplete):
            return INVENTORY if may_be_foreign else _PARTIAL
        if name in catalog.in_docstrings or (name.startswith("/") and "nbsphinx" in config.extensions):
            return GENERATED
        near = meant or similar(self._project.cache, name, catalog.names(_DEFINED[kind]))
        remedy = "Add it to a glossary" if kind == SphinxKind.TERM else "Put that label before the section"
        hint = f"Did you mean {near}?" if near else f"{remedy}, or correct its spelling."
        if may_be_foreign:
            hint += f" If it is another project's, name the inventory first, as in python:{written}"
        return Missing("undefined-reference", f"No page of the Sphinx site defines the {kind} {written}.", hint)

    def _has_foreign_prefix(self, kind: str, name: str) -> bool:
        prefix = name[: name.index(":") + 1]
        own = self._catalog.names(_DEFINED[kind])
        return self._config.may_add_inventories and not any(other.startswith(prefix) for other in own)

    def python_object(self, document: str, reference: Reference) -> Resolution | None:
        """A role or an autodoc directive that names something in the repository's own packages."""
        construct, module = reference.details.construct, reference.details.file
        if not (construct.removeprefix("py:") in _PYTHON_ROLES or construct.startswith("auto")):
            return None
        name = reference.target.lstrip("~").removesuffix("()")
        for whole in (f"{module}.{name.lstrip('.')}", name):
            if file := self._objects.file_of(whole):
                return file
        # A short name may be a builtin or a member of the class in hand, so only a full one can be wrong.
        if not ("." in name and self._objects.is_ours(name)) or name in self._config.unlinked:
            return None
        if normal_name(name.rpartition(".")[2]) in self._catalog.names(OBJECTS):
            return Unknown("a page describes an object of that name, which the source does not show")
        return self._objects.cited(document, reference, name)

    @cached_property
    def _objects(self) -> PythonObjects:
        return PythonObjects(self._project)

    def taken_for_a_path(self, document: str, written: str) -> Missing | None:
        """Explains `` `text <name>`_ ``, a common slip for `` `text <name_>`_ ``."""
        if "." in written or "/" in written:
            return None
        if document not in self._squashed:
            names = sorted(self._catalog.in_family(document, TARGETS))
            self._squashed[document] = {name.replace(" ", ""): name for name in names}
        if name := self._squashed[document].get(normal_name(written)):
            message = f"{written} is read as a path, and there is no such file."
            return Missing("missing-file", message, f"To link to the target of that name, write <{name}_>")
        return None

    def role(self, name: str) -> Unknown:
        if name in self._config.link_roles or name in ("pep", "rfc", "cve", "cwe"):
            return Unknown("the build makes its URL from a pattern")
        return INVENTORY if name.startswith("external") else OBJECT

    def elsewhere(self, document: str, reference: Reference) -> Resolution | None:
        """Where a name is defined that its own document lacks, if it may be defined at all."""
        config, catalog, sort = self._config, self._catalog, reference.details.construct
        name = name_of(reference.target, sort)
        fact = SUBSTITUTIONS if sort == "substitution" else TARGETS
        if name in catalog.in_family(document, fact):
            return Target(document)
        if name in fact.get(config.shared):
            return (
                Target(document) if fact is SUBSTITUTIONS else Unknown("its URL is in conf.py, which is not a document")
            )
        if sort == "citation" and name in catalog.names(CITATIONS):
            return Target(catalog.names(CITATIONS)[name])
        family = catalog.family(document)
        is_paired = "anonymous" in sort or name in ("", "*")
        if config.is_partial or config.shares_more or INCLUDES.get(config.shared) or (is_paired and len(family) > 1):
            return _PARTIAL
        if any(part is UNREADABLE for part in family.values()):
            return _PARTIAL
        may_hold_docstrings = sort == "citation" or any(USES_EXTENSIONS.get(part.facts) for part in family.values())
        return GENERATED if may_hold_docstrings and name in catalog.in_docstrings else None


class Misspellings:
    """Tells a slip in one of the site's own labels from another project's label, which cannot be looked up."""

    def __init__(self, cache: Cache, names: Collection[str]) -> None:
        self._cache = cache
        self._names = sorted(names) if len(names) <= _MOST_NAMES else []
        self._key = key_of(*self._names)

    def meant(self, name: str) -> str | None:
        slips = min(len(name) // _CHARACTERS_PER_SLIP, _MOST_SLIPS)
        if not (slips and self._names) or ":" in name or len(name) > 200:
            return None

        def search() -> str | None:
            from rapidfuzz import distance, process

            best = process.extractOne(name, self._names, scorer=distance.OSA.distance, score_cutoff=slips)
            return best[0] if best and _NO_SLIP.sub("", best[0]) != _NO_SLIP.sub("", name) else None

        found: str | None = self._cache.memo(("misspelt label", self._key, name), search)
        return found
