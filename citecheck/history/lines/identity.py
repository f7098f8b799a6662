"""Tell whether a citation in one version of a document is the same as one in another, by the documents alone.

It is the same while it cites the same thing. Its wording only settles which is which, since a number that one citation
gave up may since have been taken by another. Where the words cannot settle it, `renumbering` asks the cited code.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from citecheck.core.document import RESEARCH_REFERENCES, Document, Kind, Reference, WebLink
from citecheck.core.paths import name_of
from citecheck.core.selectors import split_place
from citecheck.formats.surroundings import Surroundings
from citecheck.repo.short_paths import plain_path

Key = TypeVar("Key", bound=Hashable)

_CLEAR_LEAD = 0.35  # In the share of words that two wordings have in common.
_MOST_PAIRS = 40_000
_TELLING_WORDS = 2


class Occurrence(NamedTuple):
    line: int
    column: int
    path: str
    selector: str
    wording: str

    @property
    def target(self) -> tuple[str, str]:
        return name_of(self.path), self.selector

    @property
    def lead(self) -> str:
        """The words that lead up to it. Those after it may be the next item's."""
        return self.wording.partition("|")[0]

    @property
    def words(self) -> set[str]:
        return set(self.wording.split()) - {"|"}


class Match(NamedTuple):
    """All by their indexes in the two versions."""

    same: dict[int, int]
    open_new: list[int]  # Those that are not in `same`.
    open_old: list[int]
    rewritten: dict[int, int]  # The open ones whose words suggest that they were given another path or number.
    doubtful: Sequence[int] = ()  # Those in `same` that may as well be new.


def occurrences_of(document: Document, text: str, with_plain_links: bool) -> list[Occurrence]:
    """Of the citations of lines and `§` sections, and if asked of all other local ones too."""
    places: list[Reference | WebLink] = [link for link in document.links if "#" in link.url or "/blob/" in link.url]
    places += [
        place
        for place in document.references
        if place.kind not in (Kind.UNDEFINED, Kind.UNKNOWN, Kind.KEY, Kind.BIBLIOGRAPHY, Kind.WORK)
        and place.kind not in RESEARCH_REFERENCES
    ]
    around = Surroundings(text)
    occurrences = []
    for place in places:
        path, selector = split_place(place)
        if not with_plain_links and selector.kind not in ("lines", "section"):
            continue
        wording = around.wording(place.line, place.column, place.width)
        occurrences.append(Occurrence(place.line, place.column, plain_path(path), str(selector), wording))
    return sorted(occurrences)


def match_occurrences(new: Sequence[Occurrence], old: Sequence[Occurrence]) -> Match:
    pairs: dict[int, int] = {}
    old_by_words = grouped(range(len(old)), lambda j: (name_of(old[j].path), old[j].wording))
    for key, group in grouped(range(len(new)), lambda i: (name_of(new[i].path), new[i].wording)).items():
        earlier = old_by_words.get(key, [])
        if len(group) == len(earlier) == 1 or [new[i].selector for i in group] == [old[j].selector for j in earlier]:
            pairs.update(zip(group, earlier, strict=True))
    pairs |= _reworded(new, old, pairs)
    news, olds = _rest(new, pairs), _rest(old, pairs.values())
    if len(news) == len(olds) and all(new[i].target == old[j].target for i, j in zip(news, olds, strict=True)):
        pairs.update(zip(news, olds, strict=True))
    rewritten = {i: j for i, j in pairs.items() if not cites_the_same(new[i], old[j])}
    # An item may have followed its code to another file, and a new one in the same words taken its number.
    newcomers = {new[i].wording for i in _rest(new, pairs)}
    same = {i: j for i, j in pairs.items() if i not in rewritten and old[j].wording not in newcomers}
    return Match(same, _rest(new, same), _rest(old, same.values()), rewritten)


def match_moved(new: Mapping[int, Occurrence], before: Sequence[Occurrence], after: Sequence[Occurrence]) -> Match:
    """Pairs the new occurrences that another document gave up word for word with those that it had `before`."""
    kept = Counter((occurrence.target, occurrence.wording) for occurrence in after)
    offered = grouped(range(len(before)), lambda j: (before[j].target, before[j].wording))
    # If it has as many in those words as it had, it has only renumbered them.
    lost = Counter((one.target[0], one.wording) for one in before) - Counter(
        (one.target[0], one.wording) for one in after
    )
    pairs = {
        i: offered[key][-1]
        for i, occurrence in new.items()
        if len(offered.get(key := (occurrence.target, occurrence.wording), ())) > kept[key]
        and (occurrence.target[0], occurrence.wording) in lost
    }
    same = {i: j for i, j in pairs.items() if cites_the_same(new[i], before[j])}
    # Anybody who cites a line may write `[Source](...)`, so such words do not show that the item came from there.
    uses = Counter(one.wording for one in before)
    doubtful = [i for i in same if len(new[i].words) < _TELLING_WORDS or uses[new[i].wording] > 1]
    return Match(same, [], [], {}, doubtful)


def cites_the_same(one: Occurrence, other: Occurrence) -> bool:
    """Moving a document changes how its links start, and not how they end."""
    if one.selector != other.selector or one.path == other.path:
        return one.selector == other.selector
    first, second = ("/" + re.sub(r"^(?:\.{0,2}/)+", "", occurrence.path) for occurrence in (one, other))
    return first.endswith(second) or second.endswith(first)


def grouped(indexes: Iterable[int], key: Callable[[int], Key]) -> dict[Key, list[int]]:
    groups = defaultdict(list)
    for index in indexes:
        groups[key(index)].append(index)
    return dict(groups)


def _rest(occurrences: Sequence[Occurrence], taken: Iterable[int]) -> list[int]:
    return sorted(set(range(len(occurrences))).difference(taken))


def _reworded(new: Sequence[Occurrence], old: Sequence[Occurrence], pairs: Mapping[int, int]) -> dict[int, int]:
    """Pairs of one file name that share most of their words, when neither is nearly as like any other."""
    found: dict[int, int] = {}
    old_by_name = grouped(_rest(old, pairs.values()), lambda j: name_of(old[j].path))
    for name, news in grouped(_rest(new, pairs), lambda i: name_of(new[i].path)).items():
        olds = old_by_name.get(name, [])
        if not 0 < len(news) * len(olds) <= _MOST_PAIRS:
            continue
        old_words = [old[j].words for j in olds]
        shares = [
            [len(words & other) / max(len(words | other), 1) for other in old_words]
            for words in (new[i].words for i in news)
        ]
        for row, i in enumerate(news):
            column = _clear_best(shares[row])
            if column is not None and _clear_best([other[column] for other in shares]) == row:
                found[i] = olds[column]
    return found


def _clear_best(shares: Sequence[float]) -> int | None:
    best, second = sorted([*shares, 0], reverse=True)[:2]
    return shares.index(best) if best >= 0.5 and best - second >= _CLEAR_LEAD else None
