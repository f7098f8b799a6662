"""Keep tables and titles valid when an edit changes the length of their text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from citecheck.core.lazy import regex
from citecheck.core.model import Edit
from citecheck.formats.collector import Collector
from citecheck.formats.rst import tables
from citecheck.formats.rst.blocks import Blocks
from citecheck.formats.rst.names import Names
from citecheck.formats.sphinx_markup import Markup, MarkupValue

Splice = tuple[int, int, str]

_RULE = regex(r"\+?(?:=+|--+)|\+-")


class _Slot(NamedTuple):
    """The part of one row that lies between two boundaries of columns."""

    text: MarkupValue
    left: int
    right: int
    margin: int  # The spaces that must stay at its end.


class _Growth:
    """By how many columns the edits lengthen a part of the text."""

    def __init__(self, text: str, edits: Iterable[Edit]) -> None:
        lines = [0, *(end.end() for end in re.finditer("\n", text))]
        placed = sorted({(lines[edit.line - 1] + edit.column - 1, edit.width, edit.text) for edit in edits})
        self._starts = [start for start, _, _ in placed]
        changes = (tables.width(new) - tables.width(text[start : start + width]) for start, width, new in placed)
        self._totals = [0, *accumulate(changes)]

    def of(self, part: MarkupValue) -> int:
        return self._totals[bisect_left(self._starts, part.end)] - self._totals[bisect_left(self._starts, part.start)]


def realignment(text: str, edits: Iterable[Edit]) -> list[Edit]:
    """The further edits that go with these. They change only padding and rules."""
    found, growth = Collector(text), _Growth(text, edits)
    blocks = Blocks(Markup(found, {}, in_sphinx=False), Names(), lambda cells: None)
    blocks.read()
    splices = [splice for rows in blocks.tables for splice in _table(rows, growth)]
    for title, rules in blocks.titles:
        lacking = tables.width(title.value) + growth.of(title) - len(rules[0].value)
        splices += [(rule.end, rule.end, rule.value[0] * lacking) for rule in rules if lacking > 0 < growth.of(title)]
    at = found.positions(start for start, _, _ in splices)
    return [Edit(*at[start], end - start, new) for start, end, new in splices]


def _table(rows: Sequence[MarkupValue], growth: _Growth) -> Iterator[Splice]:
    if not any(map(growth.of, rows)):
        return
    is_grid = rows[0].value.startswith("+")
    slots = list(_grid_slots(rows) if is_grid else _simple_slots(rows))
    needs: dict[int, int] = {}  # How far each boundary must move from the one before it.
    for slot in filter(lambda slot: growth.of(slot.text), slots):
        used = tables.width(slot.text.value.rstrip()) + growth.of(slot.text) + slot.margin
        needs[slot.right] = max(needs.get(slot.right, 0), used - (slot.right - slot.left))
    boundaries = sorted(needs)
    moved = [0, *accumulate(needs[boundary] for boundary in boundaries)]
    for (start, value), left, right, _ in slots:
        wider = moved[bisect_right(boundaries, right)] - moved[bisect_right(boundaries, left)]
        change, content = wider - growth.of(MarkupValue(start, value)), value.rstrip()
        end = start + len(content)
        if change > 0 and _RULE.fullmatch(content):
            yield end, end, content[-1] * change
        elif change and tables.width(value) == right - left:  # A row that ends early needs no padding.
            yield end, start + len(value), " " * (len(value) - len(content) + change)


def _grid_slots(rows: Sequence[MarkupValue]) -> Iterator[_Slot]:
    for row, (start, left), (end, right) in tables.grid_spans(rows):
        value = row.value[start:end]
        yield _Slot(MarkupValue(row.start + start, value), left, right, int(value.endswith(" ")))


def _simple_slots(rows: Sequence[MarkupValue]) -> Iterator[_Slot]:
    """The last column may be of any width, and so has no slot."""
    gaps = [gap.span() for gap in re.finditer(" +", rows[0].value)]
    for row in rows:
        columns, start, left = tables.screen_columns(row.value), 0, 0
        for gap, right in gaps:
            end = bisect_left(columns, right)
            if end == len(row.value) or row.value[end - 1] == " ":  # Otherwise the text spans two columns.
                yield _Slot(MarkupValue(row.start + start, row.value[start:end]), left, right, right - gap)
                start, left = end, right
            if end == len(row.value):
                break
