"""Is the cited file, folder, anchor or range of lines there?"""

import posixpath
import re
from urllib.parse import quote

from citecheck.document import Reference, WebLink
from citecheck.errors import NotFetchedError, UnreadableError
from citecheck.project import Project
from citecheck.sites.base import OUTSIDE, Missing, Site, Target, Unknown
from citecheck.sources.suggest import PathSuggester, relative_link, similar
from citecheck.text import plural, shell_word

_LINES = re.compile(r"L(\d{1,9})(?:C\d+)?(?:-L?(\d{1,9})(?:C\d+)?)?")
_BARE_HOST = re.compile(r"(?:www\.[\w-]+\.\w+|[\w.-]+\.(?:com|org|net|io|dev|edu|gov))(?:/|$)")


class Targets:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._snapshot = project.snapshot
        self._suggester = PathSuggester(project)

    def problem(
        self, document: str, place: Reference | WebLink, site: Site, target: Target
    ) -> Missing | Unknown | None:
        try:
            kind, path = self._snapshot.find(target.path)
            if kind == "absent":
                return self.missing_file(document, place, path)
            if kind == "loop":
                return Missing("unreadable", f"{target.path} is a loop of symbolic links.", "Repair the link.")
            if kind in ("outside", "opaque"):
                return OUTSIDE if kind == "outside" else Unknown("it is in a submodule or another repository")
            return self._fragment_problem(document, site, path, target.fragment) if target.fragment else None
        except NotFetchedError as error:
            return Unknown(f"the cited file {error}")
        except UnreadableError as error:
            return Missing("unreadable", f"{target.path} {error}.", "Repair the file, or cite it with no `#`.")

    def missing_file(self, document: str, place: Reference | WebLink, path: str) -> Missing:
        message, hint = f"{path} does not exist.", "Correct the path, or remove the link."
        written = place.target if isinstance(place, Reference) else ""
        if (cause := self._snapshot.why_absent(path)) == "ignored":
            message = f"{path} is on this disk but git ignores it, so no clone has it."
            hint = f"Remove the link, or commit the file with `git add -f {shell_word(path)}`."
        elif cause == "untracked" and self._snapshot.source != "work tree":
            message = f"{path} is on this disk but not in the commit."
            hint = f"Run `git add {shell_word(path)}`, or remove the link."
        elif other := self._suggester.other_case(path):
            message = f"{path} does not exist, though {other} does. Letter case matters."
            hint = f"Write {self._spelling(document, written, other)}"
        elif _BARE_HOST.match(written):
            message = f"{written} has no scheme, so it is read as a path, and there is no such file."
            hint = f"Write https://{written}"
        elif near := self._suggester.near(path):
            hint = f"Did you mean {' or '.join(self._spelling(document, written, other) for other in near)}?"
        return Missing("missing-file", message, hint)

    def _spelling(self, document: str, written: str, path: str) -> str:
        if not written:
            return path
        return quote(f"/{path}" if written.startswith("/") else relative_link(document, path), errors="replace")

    def _fragment_problem(self, document: str, site: Site, path: str, fragment: str) -> Missing | Unknown | None:
        page = site.page_of(path)
        lines = _LINES.fullmatch(fragment) if path not in self._snapshot.folders else None
        if lines and not (page and fragment in site.anchors(page)):
            return self.lines_problem(path, int(lines[1]), int(lines[2] or lines[1]))
        if page is None:
            return Unknown("the anchors of that kind of file are not known")
        present = site.has_anchor(page, fragment)
        if present is not False:
            return None if present is True else present
        near = similar(self._project.cache, fragment, site.anchors(page))
        where = "This document" if page == document else page
        hint = f"Did you mean #{near}?" if near else "Correct the anchor, or add the heading."
        return Missing("missing-anchor", f"{where} has no heading or anchor #{fragment}.", hint)

    def lines_problem(self, path: str, first: int, last: int) -> Missing | None:
        count = len(self._project.lines(path))
        if first < 1 or last < first:
            message = "Lines count from 1." if first < 1 else f"The range {first}-{last} is backwards."
        elif last > count:
            message = f"{posixpath.basename(path)} has {plural(count, 'line')}, so there is no line {last}."
        else:
            return None
        return Missing("missing-lines", message, "Correct the line numbers.")
