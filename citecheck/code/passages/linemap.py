"""Which line of a new text is which line of the old.

This is Heckel's diff: lines that occur once in each text are paired, and the pairs are spread to equal
neighbours. Unlike a longest common subsequence it follows blocks that were reordered, and it ties a line
such as `}` to the code around it and not to any equal line.
"""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from citecheck.core.lazy import regex
from citecheck.core.lines import indexed

UNLINKED = -1
_LARGEST_GAP = 250_000  # Old lines times new lines. difflib is quadratic.

has_words = regex(r"\w").search


class _Links(dict[int, int]):
    """Sparse, so that following a short extract costs little in a long file."""

    def __missing__(self, index: int) -> int:
        return UNLINKED


class LineMap:
    def __init__(self, old: Sequence[str], new: Sequence[str], *, whole: bool = True) -> None:
        """`old` is a whole file, or else an extract from one."""
        self.old, self.new = indexed(old), indexed(new)
        self.forward = [UNLINKED] * len(old)
        self.backward = _Links()
        self._link_unique_lines()
        # Paragraphs first, so that a decorator or comment stays with the definition below it.
        for across_blanks in (False, True):
            for step in (1, -1):
                pairs = [(i, j) for i, j in enumerate(self.forward) if j != UNLINKED]
                for i, j in pairs:
                    self._spread(i, j, step, across_blanks)
        if whole:
            self._spread(-1, -1, 1, True)
            self._spread(len(old), len(new), -1, True)
        self._link_gaps(whole)

    def _link(self, i: int, j: int) -> None:
        self.forward[i], self.backward[j] = j, i

    def _link_unique_lines(self) -> None:
        for line, places in self.old.places.items():
            if len(places) == 1 == len(now := self.new.places.get(line, [])) and has_words(line):
                self._link(*places, *now)

    def _spread(self, i: int, j: int, step: int, across_blanks: bool) -> None:
        old, new = self.old, self.new
        i, j = i + step, j + step
        while 0 <= i < len(old) and 0 <= j < len(new) and self.forward[i] == UNLINKED == self.backward[j]:
            if old[i] != new[j] or not (across_blanks or old[i]):
                return
            self._link(i, j)
            i, j = i + step, j + step

    def _link_gaps(self, whole: bool) -> None:
        """Compare what is left between two pairs that are neighbours in both texts."""
        pairs = [(i, j) for i, j in enumerate(self.forward) if j != UNLINKED]
        if whole:
            pairs = [(-1, -1), *pairs, (len(self.old), len(self.new))]
        for (i, j), (next_i, next_j) in pairwise(pairs):
            if not (next_i - i > 1 and 0 < (next_i - i - 1) * (next_j - j - 1) <= _LARGEST_GAP):
                continue
            if all(self.backward[between] == UNLINKED for between in range(j + 1, next_j)):
                matcher = SequenceMatcher(None, self.old[i + 1 : next_i], self.new[j + 1 : next_j], autojunk=False)
                for a, b, size in matcher.get_matching_blocks():
                    for offset in range(1, size + 1):
                        self._link(i + a + offset, j + b + offset)

    def is_free(self, j: int, own: range) -> bool:
        """Whether there is such a new line, and no old line but these accounts for it."""
        return 0 <= j < len(self.new) and (self.backward[j] == UNLINKED or self.backward[j] in own)

    def has_old_words(self, j: int) -> bool:
        return self.backward[j] != UNLINKED and bool(has_words(self.new[j]))

    def nearest(self, i: int, step: int) -> int | None:
        """The closest old line past `i` that has words and is still there."""
        i += step
        while 0 <= i < len(self.old):
            if self.forward[i] != UNLINKED and has_words(self.old[i]):
                return i
            i += step
        return None
