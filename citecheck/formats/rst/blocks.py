"""The body of a reStructuredText document, read in one pass and without recursion.

Lists, quotes and most directives only indent their content, so the reader never needs to know which it
is in. It finds the paragraphs, the titles and the explicit markup, and passes over what is literal.
"""

import re
from collections.abc import Callable, Iterable

from citecheck.core.lazy import regex
from citecheck.formats.rst import tables
from citecheck.formats.rst.explicit import Cursor, Explicit
from citecheck.formats.rst.inline import NAME, Inline
from citecheck.formats.rst.lines import BLANK, IndentedLines
from citecheck.formats.rst.names import Names
from citecheck.formats.sphinx_markup import CITATIONS, Markup, MarkupValue
from citecheck.web.redact import redact_text

_ORDINAL = r"(?:\d++|[A-Za-z#]|[ivxlcdm]++|[IVXLCDM]++)"
_ENUMERATOR = rf"(?:{_ORDINAL}[.)]|\({_ORDINAL}\))"
_CONSTRUCT = regex(
    rf"""(?:(?P<bullet>[-*+•‣⁃])
          | (?P<enumerator>{_ENUMERATOR})
          | (?P<field>:(?![:\ ])(?:[^:\\]++|\\.|:(?![\ `]|\Z))*+(?<!\ ):)
          | (?P<option>--?\w[^\ ]*+(?:\ [^\ ]++){{0,6}}\ (?=\ ))
          | \.\.\ ++\[(?P<note>\*|\#|\#?{NAME})\]
          | (?P<explicit>\.\.|__)
          | (?P<doctest>>>>)
          | (?P<verse>\|)
          | (?P<grid>\+-[-+]++(?<=-\+)\Z)
          | (?P<simple>=++(?:\ ++=++)++\Z)
        )(?:[ \t]++|\Z)""",
    re.VERBOSE,
)
_NEXT_ITEM = regex(rf"\s*+{_ENUMERATOR}(?: |\Z)")
_PUNCTUATION = frozenset("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~")


class Blocks:
    def __init__(self, markup: Markup, names: Names, read_cells: Callable[[Iterable[tables.Cell]], None]) -> None:
        self._found = markup.found
        self._markup = markup
        self._names = names
        self._read_cells = read_cells
        self._lines = IndentedLines(markup.found.text)
        self.inline = Inline(markup, names)
        self._explicit = Explicit(self._lines, markup, names, self.inline, read_cells)
        self.tables: list[list[MarkupValue]] = []  # The rows of each.
        self.titles: list[
            tuple[MarkupValue, list[MarkupValue]]
        ] = []  # Each with its underline, and its overline if it has one.
        self._title_styles: dict[str, int] = {}

    def read(self) -> None:
        lines = self._lines
        number = lines.next_with_text(0)
        while number < lines.count:
            indent = lines.indents[number]
            self._explicit.arrive_at(indent)
            step: Cursor | int = Cursor(number, indent and lines.content(number).start - lines.starts[number], indent)
            while isinstance(step, Cursor):  # One line may open several things: `- 1. :field: text`.
                step = self._element(step)
            number = lines.next_with_text(step)

    def _element(self, place: Cursor) -> Cursor | int:
        """Read what starts here. Returns the line after it, or else where its content starts."""
        lines = self._lines
        number, index, indent = place
        line = lines.lines[number]
        if index >= len(line):
            return number + 1
        construct = _CONSTRUCT.match(line, index)
        kind = construct.lastgroup if construct else None
        if not construct or (kind == "enumerator" and not self._is_list_item(place)):
            return self._title(place) or self._paragraph(place)
        start = lines.starts[number] + index
        if kind in ("bullet", "enumerator"):
            column = indent + len(f"{' ' * (indent % 8)}{construct[0]}".expandtabs()) - indent % 8
            return Cursor(number, construct.end(), column)
        if kind == "note":
            self._note(construct["note"])
        if kind in ("field", "option", "note"):
            return self._explicit.hanging(place, construct.end())
        if kind == "explicit":
            return self._explicit.read(place, construct.end())
        if kind == "verse":
            after = lines.run_end(number, indent)
            self.inline.scan(start + 1, lines.end(after - 1))
            return after
        if kind == "doctest":
            return self._hide(start, lines.run_end(number, indent - 1))
        return self._table(place, is_grid=kind == "grid")

    def _is_list_item(self, place: Cursor) -> bool:
        following = place.number + 1
        return self._lines.indents[following] != place.indent or bool(_NEXT_ITEM.match(self._lines.lines[following]))

    def _note(self, label: str) -> None:
        if label in ("#", "*"):
            self._names.unnamed[label] += 1
            return
        is_citation = not (label.startswith("#") or label.isdigit())
        self._found.anchor(self._names.define(label.removeprefix("#"), "citation" if is_citation else "footnote"))
        if is_citation:
            self._markup.note(CITATIONS, label)

    def _title(self, place: Cursor) -> int | None:
        lines = self._lines
        number, index, indent = place
        if indent != lines.indents[number] and index:  # A list item cannot be a section.
            return None
        first = lines.lines[number][index:]
        if first[0] not in _PUNCTUATION and lines.lines[number + 1][-1:] not in _PUNCTUATION:
            return None
        has_overline = _is_rule(first) and lines.lines[number + 2].lstrip() == first and lines.lines[number + 1] != ""
        if has_overline:
            number += 1
        elif _is_rule(first) and len(first) >= 4:
            return number + 1
        if lines.indents[number + 1] != indent or not _is_rule(rule := lines.lines[number + 1].lstrip()):
            return None
        title = lines.content(number)
        if len(rule) < 4 and len(rule) < tables.width(title.value):
            return None
        shown = redact_text(self.inline.shown(title.start, title.end))
        level = self._title_styles.setdefault(rule[0] * (1 + has_overline), len(self._title_styles) + 1)
        self._found.heading(title.start, shown, self._names.define(shown, "section"), level)
        self._names.titles.append(shown)
        self.titles.append((title, [lines.content(other) for other in (number + 1, number - 1)[: 1 + has_overline]]))
        return number + 2

    def _paragraph(self, place: Cursor) -> int:
        lines = self._lines
        number, index, indent = place
        indents, after = lines.indents, number + 1
        while indents[after] == indent:
            after += 1
        start = lines.starts[number] + index
        self.inline.scan(start, lines.end(after - 1))
        self._explicit.note_terms(number, after)
        return self._literal(place, after) if lines.lines[after - 1].endswith("::") else after

    def _literal(self, paragraph: Cursor, after: int) -> int:
        lines = self._lines
        first = lines.next_with_text(after)
        if first >= lines.count or lines.indents[first] < paragraph.indent:
            return after
        start, line = lines.content(first)
        if lines.indents[first] > paragraph.indent:
            return self._hide(start, lines.block_end(first, paragraph.indent))
        if line[0] not in _PUNCTUATION:
            return after
        while lines.indents[first] == paragraph.indent and lines.lines[first].lstrip()[0] == line[0]:
            first += 1  # A quoted block, in which every line starts with the same mark.
        return self._hide(start, first)

    def _table(self, place: Cursor, is_grid: bool) -> int:
        lines = self._lines
        number, index, indent = place
        rows = [MarkupValue(lines.starts[number] + index, lines.lines[number][index:])]
        borders = 1
        while (number := number + 1) < lines.count:
            line, own = lines.content(number), lines.indents[number]
            if (own != indent or line.value[0] not in "+|") if is_grid else BLANK < own < indent:
                break
            margin = min(max(own - indent, 0), line.start - lines.starts[number])
            rows.append(MarkupValue(line.start - margin, " " * margin + line.value))
            if not is_grid and own == indent and not line.value.strip("= "):
                borders += 1
                if borders == 3 or lines.indents[number + 1] == BLANK:
                    break
        self.tables.append(rows)
        self._read_cells(tables.grid_cells(rows) if is_grid else tables.simple_cells(rows))
        return self._hide(rows[0].start, place.number + len(rows))

    def _hide(self, start: int, after: int) -> int:
        self.inline.spans.append((start, self._lines.end(after - 1), "hidden"))
        return after


def _is_rule(line: str) -> bool:
    return line[0] in _PUNCTUATION and not line.strip(line[0])
