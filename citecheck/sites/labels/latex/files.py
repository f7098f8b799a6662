"""Find a file as LaTeX does, and tell one that is lost from one that the build or the distribution supplies."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cached_property

from citecheck.core.checked import Unknown
from citecheck.core.errors import UnreadableError
from citecheck.core.lazy import regex
from citecheck.core.paths import extension, folder_of, joined, name_of, stem
from citecheck.formats.latex import facts
from citecheck.formats.latex.commands import Role
from citecheck.project import Project
from citecheck.sites.base import OUTSIDE, Target, explain_ignored
from citecheck.sites.labels.latex.paper import Paper
from citecheck.sites.reading import page_value
from citecheck.web.redact import redact_text

_GRAPHICS = ".pdf .png .jpg .jpeg .eps .ps .mps .PDF .PNG .JPG .JPEG .EPS .eps.gz .jbig2".split()
_SUFFIXES: dict[str, Sequence[str]] = {
    Role.INPUT: (".tex", ""),
    Role.SUBFILE: (".tex", ""),
    Role.EXTERNAL: (".tex", ""),
    Role.GRAPHIC: ("", *_GRAPHICS),
    Role.FILE: ("", ".tex"),
    Role.BIBLIOGRAPHY: (".bib", ""),
    Role.PACKAGE: (".sty",),
    Role.CLASS: (".cls",),
}
_DISTRIBUTED = regex(
    r"example-(?:image|grid)[\w.-]*|[^/]+\.(?:sty|cls|clo|def|cfg|fd|ldf|code\.tex)"
    r"|(?:glyphtounicode[\w-]*|pdf-?trans|supp-pdf|epsf|psfig|xy(?:pic|all)?|amssym|ulem|tikz|pgf\w*|pst(?:ricks|-\w+)"
    r"|random|binhex|insbox|[qQ]circuit|pictex|p(?:re|ost)pictex|texdraw|eplain|miniltx|cyracc|colordvi|pdfcolor"
    r"|arabtex|nodetree|ushyphex|beamericon\w+|(?:cc)?by(?:-\w+)+"
    r"|IEEE(?:abrv|full|example)|xampl|biblatex-examples|mrabbrev|tugboat|apsrev4\dControl)(?:\.tex|\.bib|\.pdf)?"
)
_BUILD_FILES = ("Makefile", "makefile", "GNUmakefile", "latexmkrc", ".latexmkrc", "Snakefile", "justfile", "build.sh")
# What a build turns into a figure, and into an input.
_DRAWINGS = frozenset("svg dot gv dia fig odg drawio tikz asy mp plt plot puml mmd ipe tex eps ps".split())
_TEXTS = frozenset("rnw rmd qmd md org lhs lagda ott in j2 tpl svg fig".split())
_SCRIPTS = frozenset("py r jl m ipynb sh gp gnuplot smk".split())
_MOST_SCRIPTS = 300


class Files:
    def __init__(self, project: Project) -> None:
        self._project, self._snapshot = project, project.snapshot

    def first(self, folders: Iterable[str], name: str, suffixes: Sequence[str]) -> str | None:
        if name.startswith("/"):
            return None
        for folder in folders:
            for suffix in suffixes:
                path = self._snapshot.frame.join(folder, name + suffix)
                if path is not None and (found := self._snapshot.find(path)).kind == "file":
                    return found.path
        return None

    def find(self, paper: Paper, document: str, role: str, name: str) -> str | None:
        suffixes = _SUFFIXES[role]
        if found := self.first(self._folders(paper, document, role), name, suffixes):
            return found
        if role not in (Role.PACKAGE, Role.CLASS):  # TeX Live tries again, ignoring the case of the file's own name.
            for folder in self._folders(paper, document, role):
                for path in filter(None, (self._snapshot.frame.join(folder, name + suffix) for suffix in suffixes)):
                    if found := self._by_lower_name.get(joined(folder_of(path), name_of(path).lower())):
                        return found
        # Packages and bibliographies are often kept in one folder, which TEXINPUTS or BIBINPUTS names.
        if role in (Role.PACKAGE, Role.CLASS) or not paper.is_whole or "INPUTS" in self._build_text(paper):
            tails = [f"/{name}{suffix}" for suffix in suffixes]
            paths = (path for tail in tails for path in self._snapshot.by_name.get(name_of(tail), ()))
            return next((path for path in paths if f"/{path}".endswith(tuple(tails))), None)
        return None

    def sources(self, paper: Paper, document: str, role: str, name: str) -> list[str]:
        """The files that an input brings in. Where a macro supplies a part of its name, all that it could."""
        if facts.ANY not in name:
            found = self.find(paper, document, role, name)
            return [found] if found and extension(found) not in ("pgf", "bib") else []
        pattern = self._snapshot.frame.join(folder_of(paper.root), name.removesuffix(".tex") + ".tex")
        is_narrow = pattern and name.removesuffix(".tex").strip(f"{facts.ANY}/.") and role in (Role.INPUT, Role.SUBFILE)
        return [path for path in self._tex_files if fnmatchcase(path, pattern)] if pattern and is_narrow else []

    def why_absent(self, paper: Paper, document: str, role: str, name: str) -> Target | Unknown:
        """For a file that `find` does not find: where it should be, or why it need not be there."""
        if facts.ANY in name:
            return Unknown("a macro supplies a part of it")
        if _DISTRIBUTED.fullmatch(name):
            return Unknown("it comes with the TeX distribution")
        if any(stem(other) in (name, stem(name)) for other in paper.names(facts.WRITTEN)):
            return Unknown("the paper writes that file itself")
        if any(stem(other) in (name, stem(name)) for other in paper.names(Role.OPTIONAL)):
            return Unknown("the paper tests whether that file exists")
        if "_files/figure-" in name:
            return Unknown("knitr or Quarto draws it")
        if not paper.is_whole:
            return Unknown("no paper includes this file, so it is not known where its paths start")
        searched = self._folders(paper, document, role, with_outer=False)
        paths = [self._snapshot.frame.join(folder, name) for folder in searched]
        is_outside = any(folder.startswith(("/", "~", "$")) or facts.ANY in folder for folder in self._searched(paper))
        if (
            name.startswith(("/", "~", "|", "$"))
            or ":" in name
            or None in paths
            or (is_outside and role == Role.GRAPHIC)
        ):
            return OUTSIDE
        places = [path for path in paths if path]
        has_suffix = extension(name).isalnum() and not extension(name)[0].isdigit()
        suffixes = ("",) if has_suffix else _SUFFIXES[role]
        for path in (place + suffix for place in places for suffix in suffixes[:6]):
            if self.is_in_submodule(path):
                return Target(path)
            if ignored := explain_ignored(self._snapshot, path):
                return ignored
        if made := self._made_by(paper, role, name, has_suffix):
            return Unknown(f"the build may make it from {made}")
        if role == Role.INPUT and (document, name, "bare") in paper.named.get(role, ()) and "/" not in name:
            return Unknown("it may come with the TeX distribution")
        # The folder that exists is the one that was meant.
        place = max(places or [name], key=lambda path: (folder_of(path) in self._snapshot.folders, len(path)))
        if role == Role.GRAPHIC and (script := self._drawn_by(place, has_suffix)):
            return Unknown(f"no figure is committed in its folder, and {script} may draw it")
        return Target(place if has_suffix else place + self._likely_suffix(role, folder_of(place)))

    def is_in_submodule(self, path: str) -> bool:
        return self._snapshot.find(path).kind == "opaque"

    def _folders(self, paper: Paper, document: str, role: str, *, with_outer: bool = True) -> list[str]:
        """LaTeX starts where it is run: in the root's folder or, as on Overleaf, in one above it."""
        starts = [*paper.folders.get(document, ()), folder := folder_of(paper.root)]
        while with_outer and folder and not folder.endswith(".."):
            starts.append(folder := folder_of(folder))
        searched = self._searched(paper) if role not in (Role.BIBLIOGRAPHY, Role.EXTERNAL) else []
        if not with_outer and role != Role.GRAPHIC:
            return starts
        return [*starts, *(joined(start, inner) for start in starts for inner in searched)]

    def _searched(self, paper: Paper) -> list[str]:
        return list(dict.fromkeys(paper.names(facts.SEARCHED)))

    def _made_by(self, paper: Paper, role: str, name: str, has_suffix: bool) -> str | None:
        """A file of the same name in a format that a build converts, or a build script that names it."""
        base = stem(name_of(name)) if has_suffix else name_of(name)
        for path in self._by_stem.get(base.removesuffix("-eps-converted-to").removesuffix("-crop"), ()):
            is_source = extension(path) in _SCRIPTS | (_DRAWINGS if role == Role.GRAPHIC else _TEXTS)
            is_other = extension(path) != extension(name) and path not in paper.facts  # A chapter may share the name.
            if is_source and is_other and role != Role.BIBLIOGRAPHY:
                return path
        written = re.escape(name_of(name)) + ("" if has_suffix else r"\.\w+")
        # Only as a rule's target or a command's output. As a prerequisite it must exist.
        made = re.compile(rf"(?m)(?:^[^\s:#]*?(?<![\w-])(?={written}[^:=\n]*:)|(?:>|-o|--output)[ =]*\S*?){written}")
        return next((path for path, text in self._build_files(paper) if base in text and made.search(text)), None)

    def _drawn_by(self, path: str, has_suffix: bool) -> str | None:
        """A script that names the figure, or lies where it should be."""
        siblings = [other for other in sorted(self._snapshot.entries) if folder_of(other) == folder_of(path)]
        if any(f".{extension(other)}" in _GRAPHICS for other in siblings):
            return None
        name = stem(name_of(path)) if has_suffix else name_of(path)
        scripts = [other for other in sorted(self._snapshot.entries) if extension(other) in _SCRIPTS]
        for script in scripts[:_MOST_SCRIPTS]:
            with suppress(UnreadableError):
                if name in page_value(self._project, script, _figures_named):
                    return script
        return next((other for other in siblings if extension(other) in _SCRIPTS and folder_of(other)), None)

    def _likely_suffix(self, role: str, folder: str) -> str:
        if role != Role.GRAPHIC:
            return _SUFFIXES[role][0]
        siblings = Counter(f".{extension(path)}" for path in self._snapshot.entries if folder_of(path) == folder)
        return max(_GRAPHICS[:5], key=siblings.__getitem__)

    def _build_files(self, paper: Paper) -> list[tuple[str, str]]:
        found = []
        for folder in self._folders(paper, paper.root, Role.BIBLIOGRAPHY):
            for path in (joined(folder, name) for name in _BUILD_FILES):
                with suppress(UnreadableError):
                    if self._snapshot.is_file(path):
                        found.append((path, page_value(self._project, path, _telling_lines)))
        return found

    def _build_text(self, paper: Paper) -> str:
        return "\n".join(text for _, text in self._build_files(paper))

    @cached_property
    def _tex_files(self) -> list[str]:
        return self._snapshot.files_in("", [".tex"])

    @cached_property
    def _by_lower_name(self) -> dict[str, str]:
        return {joined(folder_of(path), name_of(path).lower()): path for path in sorted(self._snapshot.entries)}

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in sorted(self._snapshot.entries):
            found.setdefault(stem(name_of(path)), []).append(path)
        return found


def _telling_lines(text: str) -> str:
    """Those of a build script that may name an output or a search path."""
    return redact_text("\n".join(line[:500] for line in text.split("\n") if re.search(r"[:>]|-o|INPUTS", line)))


def _figures_named(text: str) -> list[str]:
    return sorted(set(map(redact_text, re.findall(r"(?<![\w.-])([\w.-]{1,100}?)\.(?:pdf|png|eps|jpe?g|pgf)\b", text))))
