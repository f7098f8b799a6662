"""Tell a passage from its twins: the same text in another function, or a copy that was made later."""

from collections.abc import Sequence
from itertools import islice

from citecheck.code.passages.linemap import UNLINKED, LineMap, has_words
from citecheck.code.passages.passage import MOST_TWINS, Passage, is_distinctive, resemble
from citecheck.code.passages.scopes import Scope, blocks_of, scope_at
from citecheck.core.lines import Lines, indexed, occurrences

_LARGEST_BLOCK = 300  # Lines that are searched for what is left of a passage.


def without_twins(then: Passage, starts: Sequence[int], line_map: LineMap) -> list[int]:
    """Where the passage itself is, given the places in its own file to which the diff leads."""
    now, own = line_map.new, then.scope()
    if own is None:
        return [start for start in starts if then.is_unique or _holds_without_scopes(then, start, line_map)]
    at_home = [start for start in starts if scope_at(now, start) == own]
    if at_home and (then.offset is None or then.is_unique):
        return at_home
    twins, everywhere = then.twins(), occurrences(then.text, now, 2 * MOST_TWINS)
    if len(twins) >= MOST_TWINS:  # Too common to count, as a closing brace is. Only its neighbours say which it is.
        return at_home or [start for start in starts if scope_at(now, start) not in twins]
    housemates = [start for start in everywhere if scope_at(now, start) == own]
    if at_home:
        has_lost_one = len(housemates) <= twins.count(own)
        return [start for start in at_home if not has_lost_one or all(_neighbours_kept(then, now, start))]
    if own and own not in twins and (found := [start for start in housemates if _may_be_it(then, start, line_map)]):
        return found
    return [
        start
        for start in starts
        if scope_at(now, start) not in twins
        and not _may_be_of_a_twin(then, now, start, len(everywhere))
        and not is_a_copy(then, now, now, start)
        and not any(_fits_as_well(then, other, start, line_map) for other in everywhere)
        and not _stayed_behind_too(then, start, line_map)
    ]


def _may_be_of_a_twin(then: Passage, now: Lines, start: int, count: int) -> bool:
    """Whether the text in this other block may be a twin, or a copy of one. The file now has it `count` times."""
    twins = then.twins()
    if not twins or (then.offset is None and _telling_neighbours(then, now, start)):
        return False
    if count <= len(twins) or not any(_neighbours_kept(then, now, start)):
        return True
    return bool(_what_is_left(then.scope() or (), now, scope_at(now, start)))


def _stayed_behind_too(then: Passage, start: int, line_map: LineMap) -> bool:
    """Whether the paragraph in the passage's old place has a line of its own that the one at `start` has too."""
    now, (first, last) = line_map.new, _paragraph(then)
    above = line_map.nearest(first, -1)
    begin = 0 if above is None else line_map.forward[above] + 1
    begin = next((j for j in range(begin, len(now)) if has_words(now[j])), start)
    old_place, new_place = (_paragraph(Passage(now, at, at + 1)) for at in (begin, start))
    in_both = set(now[slice(*old_place)]) & set(now[slice(*new_place)])
    own = (line for line in then.lines[first:last] if len(line_map.old.places[line]) == 1)
    return old_place != new_place and any(line in in_both and is_distinctive([line]) for line in own)


def _fits_as_well(then: Passage, other: int, start: int, line_map: LineMap) -> bool:
    """Whether a new block with the same text stands so near that the diff might as well have led there."""
    now, (first, last) = line_map.new, _paragraph(then)
    if scope_at(now, other) in (scope_at(now, start), *then.twins()):
        return False
    between = range(min(start, other), max(start, other))
    return all(line_map.is_free(j, range(first, last)) for j in between if has_words(now[j]))


def is_a_copy(then: Passage, home: Lines, elsewhere: Lines, start: int) -> bool:
    """Whether the block that the passage was in still shows it, edited, or shows the lines that came along with it.

    `home` is the passage's own file as it is now. `elsewhere` has the same text at `start`.
    """
    then = then.revealed_by(home).revealed_by(elsewhere)
    own = then.scope() or ()
    left = _what_is_left(own, home, scope_at(elsewhere, start) if elsewhere is home else ())
    if not left:
        return False
    old, kept = indexed(then.lines).places, set(left)
    worded = [line for line in then.text[:20] if is_distinctive([line]) and len(old[line]) == 1]
    if len(then.text) > 1 and not kept.isdisjoint(worded):
        return True
    if any(resemble([line], [new]) for line in worded or then.text[:1] for new in left if new and new not in old):
        return True
    # A line that moved with the passage would be missing from the block.
    before = list(blocks_of(indexed(then.lines), own))
    came_along = [*filter(has_words, then.text[:20]), *_neighbours_along(then, elsewhere, start)]
    return any(left.count(line) >= max(before.count(line), 1) for line in came_along)


def is_anchored(then: Passage, now: Lines, start: int) -> bool:
    """Whether the passage is still among what surrounded it, so that it cannot be a copy."""
    own = then.scope()
    if own is None:
        first, last = _paragraph(then)
        return now[max(start - then.start + first, 0) : start - then.start + last] == then.lines[first:last]
    if scope_at(now, start) != own:
        return False
    return bool(own) or any(_neighbours_kept(then, now, start))


def _what_is_left(own: Scope, home: Lines, new_scope: Scope) -> list[str]:
    """The lines of the innermost block that held the passage, is still there, and does not hold its new place."""
    for depth in range(len(own), 0, -1):
        if new_scope[:depth] != own[:depth] and (left := list(islice(blocks_of(home, own[:depth]), _LARGEST_BLOCK))):
            return left
    return []


def _may_be_it(then: Passage, start: int, line_map: LineMap) -> bool:
    """A copy of its function can lead the diff away from a passage that never left."""
    worded = (start + index for index, line in enumerate(then.text[:20]) if has_words(line))
    is_free = all(line_map.is_free(j, then.span) for j in worded)
    return is_free and (is_distinctive(then.text) or any(_neighbours_kept(then, line_map.new, start)))


def _holds_without_scopes(then: Passage, start: int, line_map: LineMap) -> bool:
    """An old pin says only that there was a twin. Nothing that stood above the passage may now be below it."""
    now, (first, last) = line_map.new, _paragraph(then)
    links = [(i, j) for i in range(first, last) if (j := line_map.forward[i]) != UNLINKED and has_words(then.lines[i])]
    is_in_order = all((i < then.start) == (j < start) for i, j in links)
    return is_in_order and (all(_neighbours_kept(then, now, start)) or len(occurrences(then.text, now, 2)) > 1)


def _paragraph(then: Passage) -> tuple[int, int]:
    first, last = then.start, then.end
    while first > 0 and then.lines[first - 1]:
        first -= 1
    while last < len(then.lines) and then.lines[last]:
        last += 1
    return first, last


def _telling_neighbours(then: Passage, now: Lines, start: int) -> list[str]:
    """Those that came along to `start`, and that no twin had. Only a whole file shows that for certain."""
    return [line for line in _neighbours_along(then, now, start) if len(indexed(then.lines).places[line]) == 1]


def _neighbours_along(then: Passage, now: Lines, start: int) -> list[str]:
    neighbours = zip(_neighbours(then.lines, then.start, then.end), _neighbours_kept(then, now, start), strict=True)
    return [line for line, is_kept in neighbours if line and is_kept]


def _neighbours_kept(then: Passage, now: Lines, start: int) -> list[bool]:
    old, new = _neighbours(then.lines, then.start, then.end), _neighbours(now, start, start + then.end - then.start)
    return [before == after for before, after in zip(old, new, strict=True)]


def _neighbours(lines: Sequence[str], start: int, end: int) -> list[str]:
    """The nearest line with words above and below. Empty where there is none close by."""
    sides = (reversed(lines[max(start - 4, 0) : start]), lines[end : end + 4])
    return [next(filter(has_words, side), "") for side in sides]
