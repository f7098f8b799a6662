"""MyST's fenced directives, targets and comments, found before the Markdown parser sees the text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from citecheck.core.lazy import regex
from citecheck.formats.sphinx_markup import MarkupValue, body_of

_MARKED_LINE = regex(
    r"""\n[ \t>]*+(?:(?:[-*+]|\d{1,9}[.)]|:)[ ]++){0,4}
        (?: (?P<fence>`{3,}+|~{3,}+|:{3,}+)(?P<info>[^\n]*+)
          | \((?P<target>[^\n()]++)\)=[ \t]*+(?=\n|\Z)
          | %(?P<comment>[^\n]*+) )""",
    re.VERBOSE,
)
_DIRECTIVE = regex(r"[ \t]*+\{([\w:.+-]++)\}")
_OPTION = regex(r"\n[ \t>]*+:([\w-]++):(?![^ \t\n])([^\n]*+)")
_YAML_FENCE = regex(r"\n[ \t>]*+---++[ \t]*+(?=\n|\Z)")
_YAML_OPTION = regex(r"\n[ \t>]*+(?:([\w-]++):|(?<=[ \t])(?!---))([^\n]*+)")


class Directive(NamedTuple):
    """For one that holds prose, `end` is that of its options, and its body is left in the text."""

    start: int
    end: int
    name: str
    argument: MarkupValue
    options: dict[str, MarkupValue]
    body: MarkupValue


class MarkupLine(NamedTuple):
    start: int
    end: int
    kind: str  # `target`, `comment`, or `fence` for the end of a directive that holds prose.
    value: str


def find_blocks(text: str) -> Iterator[Directive | MarkupLine]:
    padded = f"\n{text}"  # So that every line follows a line feed. Offsets into it are one too great.
    position = 0
    open_fences: list[str] = []
    while line := _MARKED_LINE.search(padded, position):
        position = line.end()
        fence, info = line["fence"], line["info"]
        if not fence:
            kind = line.lastgroup or ""
            yield MarkupLine(line.start(kind) - 2, position - 1, kind, line[kind])
        elif open_fences and fence.startswith(open_fences[-1]) and not info.strip():
            open_fences.pop()
            yield MarkupLine(line.start("fence") - 1, position - 1, "fence", "")
        elif fence[0] != "`" or "`" not in info:
            named = _DIRECTIVE.match(info)
            name = named[1].lower() if named else ""
            argument = (
                MarkupValue(line.start("info") - 1 + named.end(), info[named.end() :]) if named else MarkupValue(0, "")
            )
            options, position = _options(padded, position) if named else ({}, position)
            body = MarkupValue(position - 1, "")
            if _holds_prose(name, fence):
                open_fences.append(fence)
            else:
                closing = re.compile(rf"\n[ \t>]*+{fence[0]}{{{len(fence)},}}+[ \t]*+(?=\n|\Z)").search(
                    padded, position
                )
                body = MarkupValue(position - 1, padded[position : closing.start() if closing else len(padded)])
                position = closing.end() if closing else len(padded)
            if named or fence[0] == ":":
                yield Directive(line.start("fence") - 1, position - 1, name, argument.stripped(), options, body)


def _holds_prose(name: str, fence: str) -> bool:
    return fence[0] == ":" if not name else body_of(name) != "literal" and name not in ("eval-rst", "csv-table")


def _options(padded: str, position: int) -> tuple[dict[str, MarkupValue], int]:
    options = {}
    opening = _YAML_FENCE.match(padded, position)
    position, pattern = (opening.end(), _YAML_OPTION) if opening else (position, _OPTION)
    while option := pattern.match(padded, position):
        value = MarkupValue(option.start(2) - 1, option[2]).stripped()
        if len(value.value) > 1 and value.value[0] == value.value[-1] and value.value[0] in "\"'":
            value = MarkupValue(value.start + 1, value.value[1:-1])
        options[(option[1] or "").lower()], position = value, option.end()
    closing = _YAML_FENCE.match(padded, position) if opening else None
    return options, closing.end() if closing else position
