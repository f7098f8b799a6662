"""Settle a dotted name, such as `kiln.Kiln.fire`, from the source of the repository's own Python packages."""

import re
from contextlib import suppress
from typing import NamedTuple

from citecheck.cache.similar import similar
from citecheck.code.imports.files import CurrentFiles
from citecheck.code.imports.python import COMPUTED, PythonObject, PythonPackages
from citecheck.code.imports.python_names import IS_OPEN, STARS
from citecheck.core.checked import Missing, Unknown
from citecheck.core.document import Reference
from citecheck.core.errors import UnreadableError
from citecheck.core.lazy import regex
from citecheck.formats.documents import surroundings_of
from citecheck.formats.frozen import is_frozen
from citecheck.formats.prose.sentences import saying_it_is_gone
from citecheck.project import Project
from citecheck.sites.base import Resolution, Target

DOTTED = regex(r"[^\W\d]\w*+(?:\.[^\W\d]\w*+)*+")
_PAST = Unknown("it names an object that is gone, in text that describes the past")


class _Gap(NamedTuple):
    owner: PythonObject
    within: str  # The owner's dotted name.
    name: str  # What it lacks.


class PythonObjects:
    def __init__(self, project: Project) -> None:
        self._project, self._packages = project, PythonPackages(CurrentFiles(project))
        self._found: dict[str, Target | Unknown | _Gap] = {}

    def is_ours(self, name: str) -> bool:
        return DOTTED.fullmatch(name) is not None and self._packages.package(name.partition(".")[0]) is not None

    def resolve(self, name: str) -> Resolution:
        """The file that defines the object. The name must be ours."""
        found = self._look_up(name)
        return self._absent(*found) if isinstance(found, _Gap) else found

    def file_of(self, name: str) -> Target | None:
        """As `resolve`, where it does not matter why a name is not found."""
        return found if self.is_ours(name) and isinstance(found := self._look_up(name), Target) else None

    def _look_up(self, name: str) -> Target | Unknown | _Gap:
        if name not in self._found:
            self._found[name] = self._follow(name)
        return self._found[name]

    def _follow(self, name: str) -> Target | Unknown | _Gap:
        parts = name.split(".")
        package = self._packages.package(parts[0])
        assert package
        found, is_gap = self._packages.follow(package, parts[1:])
        if is_gap:
            return _Gap(found[-1], ".".join(parts[: len(found)]), parts[len(found)])
        return Target(found[-1].file) if len(found) == len(parts) else COMPUTED

    def cited(self, document: str, reference: Reference, name: str) -> Resolution:
        """As `resolve`, but a changelog, or a sentence about a removal, may name what is gone."""
        if isinstance(self._look_up(name), _Gap) and is_frozen(self._project, document):
            return _PAST
        found = self.resolve(name)
        if not isinstance(found, Missing):
            return found
        around = surroundings_of(self._project, document)
        start = around.offset(reference.line, reference.column)
        return _PAST if saying_it_is_gone(around.text, start, start + reference.width) else found

    def _absent(self, owner: PythonObject, within: str, name: str) -> Missing | Unknown:
        # A docstring may declare it, or a string may hand it to code that defines it.
        declared = rf"""(?m)^\s*{name}\s*[:(]|(?:var|attribute::|data::) {name}\b|\.{name} = |["']{name}["']"""
        with suppress(UnreadableError):
            if name.startswith("_") or re.search(declared, self._project.text(owner.file)):
                return COMPUTED
        near = similar(self._project.cache, name, owner.names.keys() - {STARS, IS_OPEN})
        hint = f"Did you mean {within}.{near}?" if near else "Correct the name, or write it as plain code."
        return Missing("missing-symbol", f"{within}, in {owner.file}, has no {name}.", hint)
