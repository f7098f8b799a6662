"""Explicit markup, which starts with two dots: targets, directives, substitutions and comments."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from citecheck.core.lazy import regex
from citecheck.formats.html.tags import TagScanner
from citecheck.formats.rst import tables
from citecheck.formats.rst.inline import NAME, Inline, unescape
from citecheck.formats.rst.lines import BLANK, IndentedLines
from citecheck.formats.rst.names import Names
from citecheck.formats.sphinx_markup import (
    HAS_TITLE,
    LABELS,
    OPENS_WITH_TEXT,
    TERMS,
    Markup,
    MarkupValue,
    body_of,
    normal_name,
)

_TARGET = regex(
    r"_(?:_|`(?P<quoted>(?:[^`\\]++|\\.)++)`|(?![_\s`])(?P<name>(?:[^:\\]++|\\.|:(?=\S))++)) ?:(?!\S)", re.S
)
_DIRECTIVE = regex(rf"(?:\|(?P<substitution>[^|\s][^|]{{0,500}}+)\|\s++)?(?P<name>{NAME}) ?::(?:[ \t]++|(?!\S))")
_OPTION = regex(r"[ \t]*+:([\w-]++):(?:[ \t]++|\Z)")


class Cursor(NamedTuple):
    number: int  # Of a line, from 0.
    position: int  # Within that line.
    indent: int  # Of the lines that continue what starts here.


class Explicit:
    def __init__(
        self,
        lines: IndentedLines,
        markup: Markup,
        names: Names,
        inline: Inline,
        read_cells: Callable[[Iterable[tables.Cell]], None],
    ) -> None:
        self._lines = lines
        self._markup = markup
        self._found = markup.found
        self._names = names
        self._inline = inline
        self._read_cells = read_cells
        self._unknown_at = BLANK  # The column of the outermost open directive that only an extension knows.
        self._terms_at = BLANK  # The column of the terms of the open glossary.

    def arrive_at(self, indent: int) -> None:
        """Close the directives that a line with this indent lies outside of."""
        if indent <= self._unknown_at:
            self._unknown_at, self._inline.is_unsure = BLANK, False
        if indent < self._terms_at:
            self._terms_at = BLANK

    def note_terms(self, first: int, after: int) -> None:
        if self._lines.indents[first] == self._terms_at:
            for number in range(first, after):
                term = self._lines.content(number).value.partition(" : ")[0]
                self._markup.note(TERMS, unescape(re.sub(r":[\w:-]{1,50}:(?=`)|`|(?<!\\)\*(?=\w)|(?<=\w)\*", "", term)))
                self._markup.note(TERMS, term)

    def hanging(self, marker: Cursor, position: int) -> Cursor:
        """The content after a marker, whose indent is that of its next line."""
        lines = self._lines
        following = lines.indents[lines.next_with_text(marker.number + 1)] if position < 200 else BLANK
        if lines.lines[marker.number].endswith("::") and lines.indents[marker.number + 1] == BLANK:
            following = min(following - 1, marker.indent + 3)  # What follows may be the literal block itself.
        return Cursor(marker.number, position, max(following, marker.indent + 1))

    def read(self, place: Cursor, position: int) -> Cursor | int:
        """`position` is past the dots. Returns the next line to read, or else where the content starts."""
        lines, text = self._lines, self._lines.text
        number, _, indent = place
        start, content = lines.starts[number] + place.position, lines.starts[number] + position
        after = lines.run_end(number, indent) if text[start] == "_" or text[content : content + 1] == "_" else 0
        if text[start] == "_":
            return self._target(None, lines.through(content, after), start, after)
        if after and (target := _TARGET.match(text, content, lines.end(after - 1))):
            return self._target(target["quoted"] or target["name"], lines.through(target.end(), after), start, after)
        limit = lines.end(number + (text[content : content + 1] == "|" and lines.indents[number + 1] > indent))
        if directive := _DIRECTIVE.match(text, content, limit):
            if directive["substitution"]:
                self._names.substitutions.add(normal_name(unescape(directive["substitution"])))
            number += directive.end() > lines.end(number)
            return self._directive(directive["name"].lower(), Cursor(number, 0, indent), start, directive.end())
        is_empty = content == lines.end(number) and lines.indents[number + 1] == BLANK
        after = number + 1 if is_empty else lines.block_end(number, indent)
        self._found.comment(start, lines.end(after - 1), text[content : lines.end(after - 1)])
        return self._hide(start, after)

    def _target(self, name: str | None, destination: MarkupValue, start: int, after: int) -> int:
        if name is None:
            self._names.unnamed["__"] += 1
        elif destination.value:
            self._names.define(unescape(name))
        else:
            self._label(unescape(name))
        if destination.value:
            self._inline.destination(destination)
        return self._hide(start, after)

    def _label(self, name: str) -> None:
        self._found.anchor(self._names.define(name))
        self._markup.note(LABELS, name)

    def _directive(self, name: str, place: Cursor, start: int, rest: int) -> Cursor | int:
        lines, inline = self._lines, self._inline
        number, _, indent = place
        has_text = rest < lines.end(number)
        if name in OPENS_WITH_TEXT and has_text:
            return self.hanging(place, rest - lines.starts[number])
        body = body_of(name)
        options_at = number + 1
        if has_text or name in ("image", "figure", "include", "literalinclude"):
            while lines.indents[options_at] > indent and not _OPTION.match(lines.lines[options_at]):
                options_at += 1
        argument = lines.through(rest, options_at)
        options, after = self._options(options_at, indent)
        self._apply(name, argument, options)

        if body == "literal" or name == "csv-table":
            end = lines.block_end(after - 1, indent)
            if name == "parsed-literal":
                inline.scan(rest, lines.end(end - 1))
                return end
            self._literal_body(name, argument, options, after, end)
            return self._hide(start, end)
        if body == "unknown" and self._unknown_at == BLANK:
            self._unknown_at, inline.is_unsure = indent, True
        if name == "glossary" and (column := lines.indents[lines.next_with_text(after)]) > indent:
            self._terms_at = column
        if not (
            HAS_TITLE.fullmatch(name) or (body == "unknown" and (":`" in argument.value or "`_" in argument.value))
        ):
            return self._hide(start, after)
        inline.scan(argument.start, argument.end)
        if argument.value.endswith("::") and options_at > number + 1:  # The text of `versionadded` may start at once.
            return self._hide(argument.end, lines.block_end(after - 1, lines.indents[options_at - 1]))
        return self._hide(argument.end, after)

    def _options(self, number: int, indent: int) -> tuple[dict[str, MarkupValue], int]:
        lines, options = self._lines, {}
        while lines.indents[number] > indent and (option := _OPTION.match(lines.lines[number])):
            after = lines.run_end(number, lines.indents[number])
            options[option[1].lower()] = lines.through(lines.starts[number] + option.end(), after)
            number = after
        return options, number

    def _apply(self, name: str, argument: MarkupValue, options: dict[str, MarkupValue]) -> None:
        self._markup.directive(name, argument, options)
        for option in ("name", "label"):
            if option in options:
                self._label(options[option].value)
        if name in ("image", "figure") and "target" in options:
            self._inline.destination(options["target"])
        if "caption" in options and name != "toctree":
            self._inline.scan(options["caption"].start, options["caption"].end)
        if name == "contents":
            self._found.anchor(self._names.define(argument.value or "contents"))

    def _literal_body(
        self, name: str, argument: MarkupValue, options: dict[str, MarkupValue], first: int, after: int
    ) -> None:
        lines = self._lines
        if name == "toctree":
            for line in (argument, *map(lines.content, range(first, after))):
                self._markup.toctree_entry(line, "glob" in options)
        elif first < after and name == "raw" and "html" in argument.value.lower().split():
            body = lines.through(lines.starts[first], after)
            TagScanner(self._found, self._markup.html_link).feed(body.value, body.start)
        elif first < after and name == "csv-table":
            delimiter = options["delim"].value if "delim" in options else ","
            body = lines.through(lines.starts[first], after)
            self._read_cells(tables.csv_cells(body, delimiter if len(delimiter) == 1 else "\t"))

    def _hide(self, start: int, after: int) -> int:
        self._inline.spans.append((start, max(start, self._lines.end(after - 1)), "hidden"))
        return after
