"""Ask the cited code which citation is which, where their words cannot tell.

A list that cited lines 2, 6 and 10 now cites 6, 10 and 14. Either it was renumbered, or it lost one item and gained
another, so that 6 and 10 may be stale. It was renumbered only if the new numbers show what the old ones did.
"""

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from citecheck.code.passages.compare import compare
from citecheck.code.passages.passage import Passage, is_distinctive
from citecheck.core.lines import Lines, occurrences
from citecheck.core.selectors import split_mention
from citecheck.history.lines.identity import Match, Occurrence, cites_the_same, grouped

_MOST_TWINS = 20


class Meaning(NamedTuple):
    """What an old occurrence cited."""

    path: str
    passage: Passage | None  # None unless it cited lines.


class CitationEdit(NamedTuple):
    """The citations of a document before and after an edit, and the code that they cite."""

    new: Sequence[Occurrence]
    old: Sequence[Occurrence]
    match: Match
    meanings: Mapping[int, Meaning]  # Of the open old ones.
    paths: Mapping[int, str]  # The file that each open new one cites, if any.
    read: Callable[[str], Lines | None]  # A file as it was when they were written. None if there was no such file.


class Identities(NamedTuple):
    """By index of the new occurrence. One that is in neither table was written or renumbered here."""

    same: dict[int, int]
    doubtful: dict[int, int]  # It is either this old one, or another that was rightly renumbered.


def identify(edit: CitationEdit) -> Identities:
    """Of the open occurrences."""
    pairing = _Pairing(edit)
    pairing.follow_evidence()
    pairing.keep_unexplained_numbers()
    pairing.doubt_renumberings()
    pairing.follow_corrected_paths()
    return Identities(pairing.same, pairing.doubtful)


class _Pairing:
    """`i` is always the index of a new occurrence, and `j` that of an old one."""

    def __init__(self, edit: CitationEdit) -> None:
        new, old, match = edit.new, edit.old, edit.match
        self._new, self._old, self._match, self._meanings, self._read = new, old, match, edit.meanings, edit.read
        self.shown = passages_shown(edit)
        self.free = set(match.open_old)
        self.same: dict[int, int] = {}
        self.doubtful: dict[int, int] = {}
        self._renumbered: dict[int, int] = {}  # The new occurrence that took over each old one's passage.
        self._told: set[tuple[int, int]] = set()  # Renumberings that the words alone settle.
        self._by_target = grouped(sorted(self.free), lambda j: old[j].target)
        self._ranks = [{index: rank for rank, index in enumerate(side)} for side in (match.open_new, match.open_old)]

    def follow_evidence(self) -> None:
        """Pair each new occurrence with an old one whose passage it shows, or else whose words it has."""
        new, old, last = self._new, self._old, (True, True, sys.maxsize, 0)
        offers = [
            (not cites_the_same(new[i], old[j]), self._distance(i, j), i, j)
            for i, olds in self.shown.items()
            for j in olds
        ]
        targets = {new[i].target for i in self._match.open_new}
        for i, j in self._match.rewritten.items():
            namesakes = [old[other] for other in self._namesakes(i)]
            # The words after a citation may be the next item's, so they do not outweigh its number and those before it.
            is_outweighed = _lead(new[i]) != _lead(old[j]) and _lead(new[i]) in map(_lead, namesakes)
            if new[i].selector == old[j].selector or not new[i].words or is_outweighed:
                continue
            if old[j].target not in targets and all(_is_told_apart(new[i], other) for other in namesakes):
                self._told.add((i, j))
            # Otherwise words count only where the code is silent, since a list's words can stay put as its items move.
            is_only_renamed = (
                old[j].target in targets and j in self._meanings and self._read(self._meanings[j].path) is None
            )
            if (i, j) in self._told or not (self._is_still_there(j) or is_only_renamed):
                offers.append((True, last, i, j))
        settled: set[int] = set()
        for is_renumbered, _, i, j in sorted(offers):
            if i not in settled and j in self.free:
                self.free.remove(j)
                settled.add(i)
                if is_renumbered:
                    self._renumbered[j] = i
                else:
                    self.same[i] = j

    def keep_unexplained_numbers(self) -> None:
        """If both versions cite a.py:6 and nothing shows that it was renumbered, it is the same citation.

        Any pairing that gave the old a.py:6 to another is undone.
        """
        new, old, settled = self._new, self._old, {*self.same, *self._renumbered.values()}
        unexplained = [i for i in self._match.open_new if i not in settled]
        fresh = grouped([i for i in unexplained if not self._namesakes(i)], lambda i: _lead(new[i]))
        for i in reversed(unexplained):
            chain, taker = self._displaced(i)
            if not chain:
                continue
            one, first, last = new[i], old[chain[i]], old[list(chain.values())[-1]]
            # But if its passage is now cited under a fresh number, a new citation may have been given the old one.
            if taker is not None and not (_lead(one) == _lead(first) == _lead(last) and last.lead != new[taker].lead):
                is_new = _lead(one) != _lead(first) and (
                    _is_told_apart(one, first) or first.wording == new[taker].wording
                )
                if not is_new:
                    self.doubtful |= chain
            elif i not in self._match.rewritten and _may_be_one_of(first, one, new, fresh.get(_lead(first), ())):
                self.doubtful |= chain
            else:
                self.same |= chain
                self.free.difference_update(chain.values())
                for j in chain.values():
                    self._renumbered.pop(j, None)

    def doubt_renumberings(self) -> None:
        """Where an old occurrence with the same number is not accounted for.

        If its passage has left the file, that explains why it was dropped, unless the new one reads just like it.
        """
        new, old = self._new, self._old
        rivals: dict[int, list[tuple[int, int]]] = {}  # By the old occurrence that each new one might be instead.
        for j, i in self._renumbered.items():
            if (i, j) in self._told:
                continue
            for other in self._namesakes(i):
                # The words after a citation prove nothing: an item inherits them when the next one is dropped.
                if not (i in self.shown and new[i].wording == old[j].wording and new[i].lead != old[other].lead):
                    rivals.setdefault(other, []).append((i, j))
        # Two passages may change places while their items are only reordered. Then the words stay with the numbers.
        pairs = ((other, *pair) for other, each in rivals.items() for pair in each)
        reordered = {other for other, i, j in pairs if old[j].lead != new[i].lead == old[other].lead}
        # If one may not have been renumbered, the old one that it took over may be any that still has that number.
        unclaimed = sorted(self.free | reordered)
        for other in unclaimed:  # It grows.
            for i, j in rivals.get(other, ()):
                reads_alike = new[i].lead == old[other].lead
                if i not in self.doubtful and (reads_alike or self._is_still_there(other)):
                    self.doubtful[i] = other
                    unclaimed.append(j)

    def follow_corrected_paths(self) -> None:
        """Following a file that is gone, and keeping the numbers, says nothing about the numbers."""
        new, old, explained = self._new, self._old, {*self.same, *self.shown, *self.doubtful}
        left = [i for i in self._match.open_new if i not in explained]
        wanted = {new[i].selector for i in left}
        kept = [j for j in sorted(self.free) if old[j].selector in wanted and j in self._meanings]
        orphaned = [j for j in kept if self._read(self._meanings[j].path) is None]
        by_selector = grouped(orphaned, lambda j: old[j].selector)
        for i in left:
            olds = by_selector.get(new[i].selector, [])
            for j in olds[:_MOST_TWINS]:
                is_alike = new[i].target == old[j].target or new[i].wording == old[j].wording
                if is_alike and self._match.rewritten.get(i, j) == j:
                    self.same[i] = j
                    olds.remove(j)
                    break

    def _displaced(self, start: int) -> tuple[dict[int, int], int | None]:
        """The pairs that follow if this new occurrence is the old one with its number.

        Whichever seemed to have taken that one over must then be its own old self, and so on. The second value is the
        last of those takers, if no old occurrence had its number.
        """
        chain: dict[int, int] = {}
        taken: set[int] = set()
        i: int | None = start
        while i is not None:
            olds = [j for j in self._namesakes(i) if j not in taken]
            if not (olds := [j for j in olds if j in self.free] or [j for j in olds if j in self._renumbered]):
                break
            chain[i] = olds[0]
            taken.add(olds[0])
            i = self._renumbered.get(olds[0])
        return chain, i

    def _namesakes(self, i: int) -> list[int]:
        """The old occurrences with its path and number, nearest first."""
        one = self._new[i]
        found = [j for j in self._by_target.get(one.target, ())[:_MOST_TWINS] if cites_the_same(one, self._old[j])]
        return sorted(found, key=lambda j: self._distance(i, j))

    def _distance(self, i: int, j: int) -> tuple[bool, bool, int, int]:
        one, other = self._new[i], self._old[j]
        unlike = len(set(one.lead.split()) ^ set(other.lead.split()))
        return one.wording != other.wording, one.lead != other.lead, unlike, abs(self._ranks[0][i] - self._ranks[1][j])

    def _is_still_there(self, j: int) -> bool:
        """An item is dropped for a good reason if what it cited is gone."""
        meant = self._meanings.get(j)
        return bool(meant and meant.passage and occurrences(meant.passage.text, self._read(meant.path) or (), 1))


def _may_be_one_of(old: Occurrence, namesake: Occurrence, new: Sequence[Occurrence], others: Sequence[int]) -> bool:
    """Whether an old occurrence's words are more like those of some with fresh numbers than like its namesake's."""
    if not others or _lead(namesake) == _lead(old):
        return False
    return _is_told_apart(namesake, old) or any(new[i].wording == old.wording for i in others)


def passages_shown(edit: CitationEdit) -> dict[int, list[int]]:
    """For each open new occurrence, the old ones whose passage it points at."""
    passages = {j: meaning.passage for j, meaning in edit.meanings.items() if meaning.passage}
    by_text = grouped(passages, lambda j: tuple(passages[j].text))
    shown = {}
    for i, path in edit.paths.items():
        selector = split_mention(edit.new[i].selector)[1]
        if path and selector.kind == "lines" and (lines := edit.read(path)):
            start = selector.first - 1
            alike = by_text.get(tuple(lines[start : selector.last]), [])[:_MOST_TWINS]
            if found := [j for j in alike if _stands_at(edit, edit.meanings[j].path, passages[j], path, start)]:
                shown[i] = found
    return shown


def _stands_at(edit: CitationEdit, old_path: str, passage: Passage, path: str, start: int) -> bool:
    """The text there is the passage's. It may still be a twin."""
    lines, home = edit.read(path) or Lines(), edit.read(old_path)
    if old_path != path and home is not None:
        return is_distinctive(passage.text) and compare(passage, home).status == "changed"
    if passage.is_unique and all(len(occurrences(passage.text, side, 2)) == 1 for side in (passage.lines, lines)):
        return True
    return start in compare(passage, lines).starts


def _lead(occurrence: Occurrence) -> tuple[str, str]:
    return occurrence.target[0], occurrence.lead


def _is_told_apart(one: Occurrence, other: Occurrence) -> bool:
    first, second = (set(occurrence.lead.split()) for occurrence in (one, other))
    return bool(first and second) and 2 * len(first & second) < min(len(first), len(second))
