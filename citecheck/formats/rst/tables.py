"""Take the cells out of a table, so that text which wraps inside one can be read in order."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from citecheck.core.lazy import regex
from citecheck.formats.sphinx_markup import MarkupValue
from citecheck.formats.stitched import Stitched

Cell = list[MarkupValue]  # Its lines.

_EDGE = regex(r"[|+]")
_RULE = regex(r"=+|-+")
_BETWEEN_CELLS = "\n..\n\n"  # An empty comment ends whatever the cell before it began.


def stitch(cells: Iterable[Cell]) -> Stitched:
    joined = Stitched()
    for cell in cells:
        if any(line.value.strip() for line in cell):
            for line in cell:
                joined.add(f"{line.value}\n", line.start, line.end)
            joined.add(_BETWEEN_CELLS, cell[-1].end, cell[-1].end)
    return joined


def grid_spans(lines: Sequence[MarkupValue]) -> Iterator[tuple[MarkupValue, tuple[int, int], tuple[int, int]]]:
    """Each line with each pair of neighbouring edges on it. An edge is an index and a column."""
    corners = {column for line in lines if "-+" in line.value for _, column, mark in _edges(line) if mark == "+"}
    for line in lines:
        for left, right in pairwise((index, column) for index, column, _ in _edges(line) if column in corners):
            yield line, left, right


def grid_cells(lines: Sequence[MarkupValue]) -> list[Cell]:
    cells: list[Cell] = []
    unfinished: dict[int, Cell] = {}  # By left edge.
    for line, (left, column), (right, _) in grid_spans(lines):
        content = line.value[left + 1 : right]
        if line.value[left] == "+" and not content.strip("-="):
            unfinished.pop(column, None)
            continue
        if column not in unfinished:
            cells.append(unfinished.setdefault(column, []))
        unfinished[column].append(MarkupValue(line.start + left + 1, content))
    return cells


def simple_cells(lines: Sequence[MarkupValue]) -> list[Cell]:
    """The first line is the top border."""
    usual = _rule_starts(lines[0].value)
    cells: list[Cell] = []
    row: list[MarkupValue] = []
    for line in lines[1:]:
        is_rule = line.value[:1] in ("=", "-") and not line.value.strip(f"{line.value[0]} ")
        if is_rule or line.value[: usual[1]].strip():
            cells += _split_row(row, _rule_starts(line.value) if is_rule else usual)  # A rule may join columns.
            row = []
        if not is_rule:
            row.append(line)
    return cells + _split_row(row, usual)


def csv_cells(body: MarkupValue, delimiter: str) -> Iterator[Cell]:
    for field in re.finditer(
        rf'"((?:[^"]++|"")*+)"?|([^\s{re.escape(delimiter)}][^\n{re.escape(delimiter)}]*+)', body.value
    ):
        start, lines = body.start + field.start(field.lastindex or 0), []
        for line in field[field.lastindex or 0].split("\n"):
            lines.append(MarkupValue(start, line))
            start += len(line) + 1
        margin = min(
            (len(line.value) - len(line.value.lstrip()) for line in lines[1:] if line.value.strip()), default=0
        )
        yield [
            lines[0],
            *(MarkupValue(line.start + min(margin, len(line.value)), line.value[margin:]) for line in lines[1:]),
        ]


def _split_row(row: Sequence[MarkupValue], starts: Sequence[int]) -> list[Cell]:
    cells: list[Cell] = []
    reached = 0  # How many cells the line before had.
    for line in row:
        columns = screen_columns(line.value)
        if not line.value:
            for cell in cells[:reached]:
                cell.append(line)
        reached = bisect_left(starts, len(line.value) * 2)
        for number, column in enumerate(starts[:reached]):
            left = bisect_left(columns, column)
            right = bisect_left(columns, starts[number + 1]) if number + 1 < len(starts) else len(line.value)
            if number == len(cells):
                cells.append([])
            cells[number].append(MarkupValue(line.start + left, line.value[left:right]))
    return cells


def _rule_starts(rule: str) -> list[int]:
    return [run.start() for run in _RULE.finditer(rule)]


def _edges(line: MarkupValue) -> list[tuple[int, int, str]]:
    columns = screen_columns(line.value)
    return [(edge.start(), columns[edge.start()], edge[0]) for edge in _EDGE.finditer(line.value)]


def screen_columns(line: str) -> Sequence[int]:
    """The column on a screen at which each character stands."""
    if line.isascii():
        return range(len(line))
    columns, column = [], 0
    for character in line:
        columns.append(column)
        column += 0 if unicodedata.combining(character) else 1 + (unicodedata.east_asian_width(character) in "WF")
    return columns


def width(line: str) -> int:
    return screen_columns(f"{line} ")[-1]
