"""The nearest of some names to one that is not among them."""

from bisect import bisect
from collections.abc import Collection
from functools import lru_cache

from citecheck.cache.store import Cache, key_of

MAX_CHOICES = 5000  # For a search that has to try every one, for each broken link.
_NEIGHBOURS = 150  # On each side, in each order.


def similar(cache: Cache, word: str, choices: Collection[str]) -> str | None:
    if not choices or len(word) > 300:
        return None
    by_start, by_end, key = _prepared(frozenset(choices))

    def search() -> str | None:
        from rapidfuzz import fuzz, process

        near = by_start
        if len(near) > 4 * _NEIGHBOURS:  # A slip leaves either the start of a name or its end as it was.
            first, last = bisect(by_start, word.lower(), key=str.lower), bisect(by_end, _back(word), key=_back)
            near = _around(by_start, first) + _around(by_end, last)
        best = process.extractOne(word, sorted(near), scorer=fuzz.ratio, processor=str.lower, score_cutoff=70)
        return best[0] if best else None

    found: str | None = cache.memo(("similar", word, key), search)
    return found


@lru_cache(maxsize=8)
def _prepared(choices: frozenset[str]) -> tuple[list[str], list[str], str]:
    """In two orders, and as a key. Many broken links ask about the same choices."""
    ordered = sorted(choices)
    return sorted(ordered, key=str.lower), sorted(ordered, key=_back), key_of(*ordered)


def _back(name: str) -> str:
    return name.lower()[::-1]


def _around(names: list[str], at: int) -> list[str]:
    return names[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]
