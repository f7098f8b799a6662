"""What to say, and what may be rewritten, at each place of a stale mention.

A rename shows what a thing is called now. It does not show that a sentence is still true with the new name. So a repair
is safe only if all that it changes is where a reader is sent.
"""

import posixpath
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from citecheck.citations.context import Page
from citecheck.citations.mentions.dating import Dating
from citecheck.citations.mentions.place import Outcome, checked_at
from citecheck.citations.mentions.programs import has_no_name, runs_our_program
from citecheck.core.checked import Checked
from citecheck.core.document import Heading
from citecheck.core.lazy import regex
from citecheck.core.mention import Form, Mention
from citecheck.core.model import Edit, Finding, Fix, with_safe_fix, with_unsafe_fix
from citecheck.core.paths import folder_of, joined, name_of
from citecheck.formats.documents import surroundings_of
from citecheck.formats.prose.sentences import is_in_a_version_note, saying_it_is_gone, sentence_around
from citecheck.formats.surroundings import Surroundings
from citecheck.history.mentions.text_search import find_whole
from citecheck.project import Project

_CODE_SPAN = regex(r"(?<!`)(`++)(?P<code>.+?)(?<!`)\1(?!`)|<(?:code|tt|kbd)\b[^>]*+>(?P<html>[^<]*+)")
_LINK_BEFORE = regex(r"\[[`*]*+(?:\./)?([\w@.+/-]++)[`*]*+\]\(https://[^\s)]*\Z")
_MEMBER = regex(r"\.(\w+)")
_MOST_CANDIDATES = 5


class _Place(NamedTuple):
    mention: Mention
    outcome: Outcome
    start: int
    code_span: str  # The whole of the one that it stands in, if any.

    @property
    def text(self) -> str:
        return self.mention.written

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_in_a_block(self) -> bool:
        return not self.code_span and self.mention.form not in (Form.PROSE_PATH, Form.LINKED_PATH)

    @property
    def is_in_a_command(self) -> bool:
        is_a_part = self.code_span.removeprefix("@") != self.text
        return self.mention.form is Form.TARGET or (self.mention.form is Form.PATH and is_a_part)


def reported(project: Project, page: Page, stale: Sequence[tuple[Mention, Outcome, Sequence[int]]]) -> list[Checked]:
    """The verdicts on these mentions, each of which comes with the offsets of its places."""
    around, dating = surroundings_of(project, page.path), Dating(project, page.path)
    places = [
        _Place(mention, outcome, start, _code_span_at(around, start))
        for mention, outcome, offsets in stale
        for start in dating.older_places(outcome, mention.written, offsets)
    ]
    repairs = _Repairs(project, page, around, dating)
    verdicts = {place.start: repairs.verdict(place) for place in places}

    # A command that is half repaired works no better, and may now do harm.
    commands = [
        (place, verdicts[place.start]) for place in places if place.is_in_a_command and verdicts[place.start].findings
    ]
    unrepaired = {checked.reference.line for _, checked in commands if not checked.findings[0].has_unsafe_fix}
    for place, checked in commands:
        if checked.reference.line in unrepaired and checked.findings[0].has_unsafe_fix:
            verdicts[place.start] = checked_at(page.path, around, place.start, place.mention, place.outcome)
    return list(verdicts.values())


class _Repairs:
    def __init__(self, project: Project, page: Page, around: Surroundings, dating: Dating) -> None:
        self._project, self._page, self._around, self._dating = project, page, around, dating

    def verdict(self, place: _Place) -> Checked:
        outcome = Outcome(excuse=excuse) if (excuse := self._excuse(place)) else place.outcome
        checked = checked_at(self._page.path, self._around, place.start, place.mention, outcome)
        return checked._replace(findings=tuple(self._with_repairs(finding, place) for finding in checked.findings))

    def _excuse(self, place: _Place) -> str:
        """Those that hold at one place only. `excuses.py` has the rest."""
        text = self._around.text
        if is_in_a_version_note(text, place.start):
            return "it is in a note on an earlier version"
        # Words such as "removed" that were there before the removal must be about something else.
        if any(
            not self._dating.is_older(place.outcome, one) for one in saying_it_is_gone(text, place.start, place.end)
        ):
            return "its sentence tells of the removal"
        if self._may_be_anothers_flag(place) and not has_no_name(self._project, place.outcome.file):
            return "it follows a program that nothing shows to be this project's"
        return ""

    def _may_be_anothers_flag(self, place: _Place) -> bool:
        flag, home = place.text, place.outcome.file
        return flag.startswith("--") and not runs_our_program(self._project, place.code_span, flag, home)

    def _with_repairs(self, finding: Finding, place: _Place) -> Finding:
        news = place.outcome.replacements[:_MOST_CANDIDATES]
        if not news or not self._around.text.startswith(place.text, place.start):  # A notebook may have escapes.
            return finding
        if doubt := self._doubt(place, news):
            return finding._replace(hint=f"Correct it by hand, or dismiss it if it is meant. {doubt}")
        fixes = [Fix(new, tuple(self._edits(place, new))) for new in news]
        if not place.outcome.is_certain or len(fixes) > 1:
            return finding._replace(candidates=tuple(fixes))
        return with_safe_fix(finding, fixes[0]) if self._is_safe(place) else with_unsafe_fix(finding, fixes[0])

    def _doubt(self, place: _Place, news: Sequence[str]) -> str:
        """Why no rewriting is offered, if there is a reason."""
        around, outcome = self._around, place.outcome
        paragraph, old = self._dating.as_typed(around.paragraph(place.start)), self._dating.as_typed(place.text)
        if outcome.is_certain and any(_names(paragraph, new, old) for new in (*news, *outcome.new_names)):
            return "Its paragraph has the new name too."
        if not self._dating.is_older(outcome, self._sentence(place)):
            return "Its sentence was written or edited with that change, or after it."
        if _is_in_a_title(self._page.document.headings, around.position(place.start)[0]):
            return "It is in a title, which references may lead to."
        if place.is_in_a_command and not self._starts_from_the_same_folder(place, news[0]):
            return "The rest of the command may have to change too."
        if self._may_be_anothers_flag(place):
            return "Nothing shows that the command is this project's."
        if (member := _MEMBER.match(around.text, place.end)) and self._lacks(outcome.new_file, member[1]):
            return f"{outcome.new_file} has no {member[1]}."
        return ""

    def _is_safe(self, place: _Place) -> bool:
        form, text = place.mention.form, self._around.text
        is_an_import = form is Form.PROSE_PATH and text.endswith("@", 0, place.start)
        stands_alone = form is Form.PATH and not place.is_in_a_command
        if not (stands_alone or is_an_import or form in (Form.TREE_ENTRY, Form.LINKED_PATH)):
            return False
        from_here = (_path(joined(folder, place.text)) for folder in ("", folder_of(self._page.path)))
        if place.text.startswith("./") and form is not Form.TREE_ENTRY and place.outcome.file not in from_here:
            return False  # It starts from a folder that only its sentence knows, and may be an example of spelling.
        if place.outcome.was_split or saying_it_is_gone(text, place.start, place.end):  # Such as a plan to rename it.
            return False
        return self._dating.is_line_older(place.outcome, self._around.line_at(place.start))

    def _sentence(self, place: _Place) -> str:
        if place.is_in_a_block:
            return self._around.line_at(place.start)
        return sentence_around(self._around.text, place.start, place.end)

    def _starts_from_the_same_folder(self, place: _Place, new: str) -> bool:
        """In `cd tools && python seed.py`, the new name alone does not do if the file has left that folder."""
        old_file, new_file = place.outcome.file, place.outcome.new_file
        if not new_file:
            return True
        folders = ("", folder_of(self._page.path), old_file.removesuffix(_path(place.text)).rstrip("/"))
        meant = [(_path(joined(folder, place.text)), _path(joined(folder, new))) for folder in folders]
        return (old_file, new_file) in meant

    def _lacks(self, file: str, name: str) -> bool:
        return self._project.snapshot.is_file(file) and find_whole(name, self._project.text(file)) < 0

    def _edits(self, place: _Place, new: str) -> Iterator[Edit]:
        around, old = self._around, place.text
        # Where the path ends a URL, the link's text repeats the end of it.
        if old[0] == "/" and (link := _LINK_BEFORE.search(around.text, max(place.start - 400, 0), place.start)):
            shown = link[1].strip("/")
            base = old.removesuffix(shown)
            text = name_of(new) if "/" not in shown else new.removeprefix(base if new.startswith(base) else "/")
            yield Edit(*around.position(link.start(1) + link[1].index(shown)), len(shown), text)
        yield Edit(*around.position(place.start), len(old), new)


def _code_span_at(around: Surroundings, offset: int) -> str:
    column = around.position(offset)[1]
    for span in _CODE_SPAN.finditer(around.line_at(offset)):
        if span.start() < column <= span.end():
            return (span["code"] or span["html"]).strip()
    return ""


def _names(paragraph: str, new: str, old: str) -> bool:
    """Whether it has the new name other than as a part of the old one, as `run` is of `run.sh`."""
    return find_whole(new.strip("./"), paragraph.replace(old, " ") if new.strip("./") in old else paragraph) >= 0


def _is_in_a_title(headings: Sequence[Heading], line: int) -> bool:
    return any(heading.line == line for heading in headings)


def _path(written: str) -> str:
    return posixpath.normpath(written).lstrip("/")
