"""The labels of a paper, and what could define one that is not among them."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import cached_property
from typing import TypeVar

from citecheck.core.checked import Unknown
from citecheck.core.errors import UnreadableError
from citecheck.core.lazy import regex
from citecheck.core.paths import extension, name_of
from citecheck.formats.latex import facts
from citecheck.formats.latex.commands import Role
from citecheck.formats.latex.loose import UNSEEN, cited_and_bracketed, loose_arguments
from citecheck.formats.latex.macros import OPAQUE
from citecheck.project import Project
from citecheck.sites.labels.latex.files import Files
from citecheck.sites.labels.latex.paper import Paper
from citecheck.sites.labels.latex.papers import Papers
from citecheck.sites.reading import page_value
from citecheck.sites.spelling import is_slip, matches

_T = TypeVar("_T")
_MANY, _MOST = 10, 0.75
_OF_PACKAGES = regex(r"(?:Very)?LastPages?|TotPages|FirstPage|(?:first|last)page|LastBibItem|endofdoc|todo\d+")
# Drawings, packages, and what LaTeX itself copies out of the paper's own text, such as its endnotes and answers.
_NO_NEW_LABELS = frozenset("pgf tikz pdf_tex sty def ent out ext ans sol toc lof lot ind idx gls nls tmp".split())
# An input of such a name holds a few words about the build.
_STAMP = regex(r"(?i)[\w.-]*?(?:version|revision|commit|git|vc|date|stamp|hash)[\w.-]*")


def unread_input(paper: Paper, files: Files, harmless: Collection[str] = ()) -> Unknown | None:
    """An input that the build supplies, and that may define labels.

    Lost inputs and `harmless` suffixes do not count.
    """
    for document, name in paper.unread:
        if not _STAMP.fullmatch(name_of(name)) and extension(name) not in {*_NO_NEW_LABELS, *harmless}:
            problem = files.why_absent(paper, document, Role.INPUT, name)
            is_unseen = isinstance(problem, Unknown) or files.is_in_submodule(problem.path)
            if is_unseen and name not in paper.names(facts.WRITTEN):
                return Unknown(f"the paper includes {name}, which is not in the repository and may define it")
    return None


class Labels:
    def __init__(self, project: Project, paper: Paper, papers: Papers, files: Files) -> None:
        self._project, self._paper, self._papers, self._files = project, paper, papers, files
        self.places = {name: path for path, found in paper.facts.items() for name in facts.LABELS.get(found)}
        self.names = frozenset(self.places)

    def place(self, name: str, document: str, labels_of: Callable[[Paper], "Labels"]) -> str | None:
        """The file that defines it, in this paper or in one whose labels it borrows."""
        path = self.places.get(name) or self.places.get(name.removeprefix("sub@"))
        if path and (path not in self._paper.adopted or document in self._paper.adopted):
            return path
        for prefix, _, other in self._external:
            if other and name.startswith(prefix):
                for paper in self._papers.of(other):
                    if path := labels_of(paper).places.get(name[len(prefix) :]):
                        return path
        return None

    def may_have(self, name: str) -> bool:
        return name in self.places or any(matches(name, pattern) for pattern in self._patterns)

    def doubt(self, name: str) -> Unknown | None:
        """Why a label that no file defines may be defined all the same."""
        if _OF_PACKAGES.fullmatch(name):
            return Unknown("a class or a package defines it")
        if name in self._patterns:
            return Unknown("it is defined only inside a macro or a listing")
        if (command := self._made_by(name)) is not None:
            taker = "a command that is not understood" if command == UNSEEN else command
            return Unknown(f"it is an argument of {taker}, which may make a label of it")
        if name in self._misread:
            return Unknown("the paper defines many such labels in a way that is not understood")
        if not self._paper.is_whole:
            return Unknown("no paper includes this file, so its labels are not known")
        if self._paper.unread and (stray := self._papers.stray_labels.get(name)):
            return Unknown(f"it is in {stray}, which an input that was not found may be meant to include")
        lost = (written for prefix, written, other in self._external if not other and name.startswith(prefix))
        if written := next(lost, None):
            doubt = Unknown(f"the paper borrows the labels of {written}, which is not in the repository")
        elif any(matches(name, pattern) for pattern in self._patterns if facts.ANY in pattern):
            doubt = Unknown("a macro makes labels of that form")
        elif self._unread:
            doubt = self._unread
        else:
            return None
        return None if is_slip(name, self.places.keys()) else doubt

    def _made_by(self, name: str) -> str | None:
        """A command whose definition is not known, and that is given the label or all of it but a prefix."""
        return next((command for word in _tails(name) for command in self._loose.get(word, ())), None)

    @cached_property
    def _loose(self) -> dict[str, list[str]]:
        paper = self._paper
        understood = {macro.name for macro in paper.macros}
        understood -= {macro.name for macro in paper.macros if macro.form == OPAQUE or "csname" in macro.body}
        # One that hands its argument to a macro of a package may define a label through that.
        understood -= {macro.name for macro in paper.macros if re.search(r"label\s*=|\\[gex]?def", macro.body)}
        if any(facts.HAS_COMPUTED_LABEL.get(found) for found in paper.facts.values()):
            understood = set()
        found: dict[str, list[str]] = {}
        for words in self._of_each_file(loose_arguments):
            for word, commands in words.items():
                found.setdefault(word, []).extend(name for name in commands if name not in understood)
        return found

    @cached_property
    def _misread(self) -> set[str]:
        """The labels that our reader has probably missed: many are undefined, yet most appear elsewhere too."""
        files = list(self._of_each_file(cited_and_bracketed))
        bracketed = {word for _, words in files for word in words}
        undefined = {name for cited, _ in files for name in cited} - self.places.keys()
        written = {name for name in undefined if not bracketed.isdisjoint(_tails(name))}
        return written if len(written) >= _MANY and len(written) >= _MOST * len(undefined) else set()

    def _of_each_file(self, read: Callable[[str, str], _T]) -> Iterator[_T]:
        for path in (path for path in self._paper.facts if extension(path) not in ("sty", "cls")):
            options = dict(self._paper.dialect(facts.USED.get(self._papers.facts(path))).options)
            with suppress(UnreadableError):
                yield page_value(self._project, path, read, str(options.get("macros", "[]")))

    @cached_property
    def _patterns(self) -> set[str]:
        return {pattern for found in self._paper.facts.values() for pattern in facts.LABEL_PATTERNS.get(found)}

    @cached_property
    def _unread(self) -> Unknown | None:
        return unread_input(self._paper, self._files, ["bbl"])

    @cached_property
    def _external(self) -> list[tuple[str, str, str | None]]:
        """The prefix, the name and the path of each paper that `\\externaldocument` names."""
        return [
            (prefix, name, self._files.find(self._paper, document, Role.EXTERNAL, name) or self._namesake(name))
            for document, name, prefix in self._paper.named.get(Role.EXTERNAL, ())
        ]

    def _namesake(self, name: str) -> str | None:
        """The name is that of an .aux file, which may be in a folder for the build's output."""
        paths = self._project.snapshot.by_name.get(f"{name_of(name)}.tex", ())
        return paths[0] if len(paths) == 1 else None


def _tails(name: str) -> list[str]:
    """The name, and what is left of it without each prefix."""
    return [name, *(name[mark.end() :] for mark in re.finditer(":", name))]
