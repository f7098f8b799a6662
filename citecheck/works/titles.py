"""Is a cited title clearly another work's? benchmarks/titles.py measures the answer."""

import re
from collections.abc import Sequence
from itertools import pairwise

from citecheck.works.spelling import folded, words

# The share of the two titles' words that must be common to both, by whether the first author is the same.
# An author may retitle a preprint, and others may give theirs a title one word from it.
_ENOUGH = {True: 0.5, None: 0.7, False: 0.9}
_LONGEST = 600
_NOTICE = re.compile(r"\A\W*+(?:retracted|withdrawn|removed)(?: article| chapter)?\s*+[:\]]\s*+")
_SUBTITLE = re.compile(r"[:?!—]|\.\s|\s[-–]+\s|--|\s\(")
_COMMON = frozenset(
    "a an and are as at be by can do does for from how in into is it its of on or over that the their through to "
    "toward towards under using via we what when with".split()
)


def titles_differ(cited: str, recorded: str, *, same_author: bool | None = None) -> bool:
    one, other = (_NOTICE.sub("", folded(title[:_LONGEST])) for title in (cited, recorded))
    if _letters(one) == _letters(other) or _is_part(one, other) or _is_part(other, one):
        return False
    return _overlap(_keywords(one), _keywords(other)) < _ENOUGH[same_author]


def holds_title(text: str, title: str) -> bool:
    """Whether the title is somewhere in a longer text, perhaps without its subtitle."""
    title, letters = _NOTICE.sub("", folded(title[:_LONGEST])), _letters(folded(text))
    main = _SUBTITLE.split(title)[0]
    return any(len(words(part)) >= least and _letters(part) in letters for part, least in ((title, 2), (main, 3)))


def _is_part(short: str, long: str) -> bool:
    """Whether it is the other less a subtitle or a leading name, or its start cut off."""
    part, whole = _letters(short), _letters(long)
    if not part or part not in whole:
        return False
    for cut in _SUBTITLE.finditer(long):
        if part in (_letters(long[: cut.start()]), _letters(long[cut.end() :])):
            return True
    is_cut_off = short.rstrip().endswith("...") or len(_keywords(short)) >= 4
    return (is_cut_off and whole.startswith(part)) or _is_repository(part, long)


def _is_repository(name: str, title: str) -> bool:
    """Archives of software title a release `owner/name: v1.0`."""
    release = re.match(r"[\w.-]+/([\w.-]+):", title)
    return release is not None and _letters(release[1]) == name


def _letters(text: str) -> str:
    return "".join(words(text))


def _keywords(text: str) -> list[str]:
    return list(dict.fromkeys(word for word in words(text) if word not in _COMMON)) or words(text)


def _overlap(one: Sequence[str], other: Sequence[str]) -> float:
    if any(len(word) > 1 and "\u2e80" <= word[0] <= "\ud7af" for word in (*one, *other)):
        one, other = _pairs(one), _pairs(other)  # Chinese and Japanese put no spaces between words.
    return (_count_in(one, other) + _count_in(other, one)) / (len(one) + len(other) or 1)


def _pairs(keywords: Sequence[str]) -> list[str]:
    letters = "".join(keywords)
    return [letters[index : index + 2] for index in range(len(letters) - 1)]


def _count_in(one: Sequence[str], other: Sequence[str]) -> int:
    """How many words of one are in the other, allowing for a slip, an ending, or a hyphen more or less."""
    from rapidfuzz import fuzz, process

    joined = [first + second for first, second in pairwise(other)]
    known = {*other, *joined}
    found = {
        word for word in one if word in known or process.extractOne(word, other, scorer=fuzz.ratio, score_cutoff=80)
    }
    for first, second in pairwise(one):
        if first + second in known:
            found |= {first, second}
    return sum(word in found for word in one)
