"""Find the papers in a repository, and the files and macros of each."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from citecheck.core import limits
from citecheck.core.dialect import Dialect
from citecheck.core.errors import UnreadableError
from citecheck.core.paths import extension, folder_of, name_of, stem
from citecheck.formats.documents import read_outline
from citecheck.formats.latex import facts
from citecheck.formats.latex.commands import Role
from citecheck.formats.latex.expansion import OVER_BUDGET
from citecheck.formats.latex.macros import NEW, SWITCH, Macro
from citecheck.formats.table import default_dialect
from citecheck.project import Project
from citecheck.sites.labels.latex.files import Files
from citecheck.sites.labels.latex.paper import PLAIN, Paper

_ROUNDS = 3  # A macro may include a file, whose macros may include another.
_LISTS_OF_LABELS = ("aux", "labels", "lbl", "refs")  # The build of the paper of that name writes them.


class Papers:
    def __init__(self, project: Project, files: Files) -> None:
        self._project, self._files = project, files
        self._facts: dict[tuple[str, Dialect], Mapping[str, Any]] = {}
        self._alone: dict[str, Paper] = {}

    def of(self, path: str) -> list[Paper]:
        """Those that the file is a part of. One that no paper includes stands alone."""
        if path not in self._by_file and path not in self._alone:
            self._alone[path] = self._with_macros(self._walk(path, []))
        return self._by_file.get(path) or [self._alone[path]]

    def facts(self, path: str, dialect: Dialect = PLAIN) -> Mapping[str, Any]:
        if (path, dialect) not in self._facts:
            try:
                self._facts[path, dialect] = read_outline(self._project, path, dialect).facts
            except UnreadableError as error:  # Nothing is known of what it defines.
                unknown: dict[str, Any] = {}
                if str(error) == OVER_BUDGET:
                    unknown.update(self.facts(path))
                    facts.OVERDRAFT.put(unknown, limits.MACRO_STEPS + 1)
                facts.LABEL_PATTERNS.put(unknown, [facts.ANY])
                facts.KEY_PATTERNS.put(unknown, [facts.ANY])
                self._facts[path, dialect] = unknown
        return self._facts[path, dialect]

    @cached_property
    def every(self) -> list[Paper]:
        return list(dict.fromkeys(paper for papers in self._by_file.values() for paper in papers))

    @cached_property
    def stray_labels(self) -> dict[str, str]:
        """Those of the files that no paper is seen to include, each with its file."""
        strays = (path for path in self._sources if path not in self._by_file)
        return {name: path for path in strays for name in facts.LABELS.get(self.facts(path))}

    @cached_property
    def _sources(self) -> list[str]:
        entries = self._project.snapshot.entries.items()
        return sorted(path for path, entry in entries if entry.kind == "file" and default_dialect(path) == PLAIN)

    @cached_property
    def _by_file(self) -> dict[str, list[Paper]]:
        sources = self._sources
        candidates = [paper for path in sources if (paper := self._walk(path, [])).is_whole]
        papers = _outermost([self._with_macros(paper) for paper in _outermost(candidates)])
        # A part that names its root is read with the root's macros, whether or not it is included just now.
        roots = {path: root for path in sources if (root := self._named_root(path)) and root != path}
        papers = [paper for paper in papers if not any(roots.get(paper.root) in one.facts for one in papers)] or papers
        included = {path for paper in papers for path in paper.facts}
        for paper in papers:
            for path, root in roots.items():
                if root in paper.facts and path not in included:
                    before = set(paper.facts)
                    self._read(paper, path, (folder_of(path),), 0)
                    paper.adopted |= paper.facts.keys() - before
        found: dict[str, list[Paper]] = {}
        for paper in papers:
            for path in paper.facts:
                found.setdefault(path, []).append(paper)
        return found

    def _named_root(self, path: str) -> str | None:
        for role, name, option in facts.FILES.get(self.facts(path)):
            written = name if role == facts.ROOT else option if (role, name) == (Role.CLASS, "subfiles") else ""
            if written and (root := self._files.first([folder_of(path)], written, ("", ".tex"))):
                return root
        return None

    def _with_macros(self, paper: Paper) -> Paper:
        for _ in range(_ROUNDS):
            if paper.is_refused or (macros := _macros_of(paper, self)) == paper.macros:
                break
            paper = self._walk(paper.root, macros)
        return paper

    def _walk(self, root: str, macros: list[Macro]) -> Paper:
        paper = Paper(root, macros)
        self._read(paper, root, (), 0)
        return paper

    def _read(self, paper: Paper, path: str, folders: tuple[str, ...], depth: int) -> None:
        if path in paper.facts or depth > limits.INCLUDE_DEPTH:
            return
        paper.facts[path] = found = self.facts(path, paper.dialect(facts.USED.get(self.facts(path))))
        paper.folders[path] = folders
        paper.overdraft += facts.OVERDRAFT.get(found)
        for role, name, option in facts.FILES.get(found):
            paper.named.setdefault(role, []).append((path, name, option))
            if role in (Role.INPUT, Role.SUBFILE, Role.PACKAGE, Role.CLASS):
                for other in (others := self._files.sources(paper, path, role, name)):
                    inner = (folder_of(other), *folders) if role == Role.SUBFILE else folders
                    if role == Role.SUBFILE and option and "/" in name.removeprefix(option).lstrip("/"):
                        inner = (other.rpartition("/" + name.removeprefix(option).lstrip("/"))[0], *inner)
                    self._read(paper, other, inner, depth + 1)
                if not others and role in (Role.INPUT, Role.SUBFILE):
                    if extension(name) in _LISTS_OF_LABELS:
                        paper.named.setdefault(Role.EXTERNAL, []).append((path, stem(name), ""))
                    elif facts.BODY in paper.named and (path, name, "") not in paper.named.get(facts.NO_LABELS, ()):
                        paper.unread.append((path, name))


def _outermost(papers: list[Paper]) -> list[Paper]:
    """Without those that another includes, such as a shared preamble or a figure that can be built alone."""
    includers: dict[str, list[Paper]] = {}
    for paper in papers:
        for path in paper.facts:
            includers.setdefault(path, []).append(paper)
    return [paper for paper in papers if all(other.root in paper.facts for other in includers[paper.root])]


def _macros_of(paper: Paper, papers: Papers) -> list[Macro]:
    macros = {Macro(*row) for found in paper.facts.values() for row in facts.MACROS.get(found)}
    # A switch counts as set even where that is in a dead branch, or in the body of a macro.
    used = {name for path in paper.facts for name in facts.USED.get(papers.facts(path))}
    bodies = " ".join(macro.body for macro in macros)
    in_packages = {
        row[0] for path, found in paper.facts.items() if extension(path) != "tex" for row in facts.MACROS.get(found)
    }
    settled = set()
    for macro in macros:
        if macro.form == SWITCH and macro.name not in in_packages and paper.is_whole:
            is_on, is_off = (f"{macro.name[2:]}{value}" in used for value in ("true", "false"))
            if f"\\{macro.name[2:]}" not in bodies and not (is_on and is_off):
                macro = macro._replace(body="true" if is_on else "false")
        settled.add(macro)
    return [*sorted(settled), Macro("jobname", NEW, body=stem(name_of(paper.root)))]
