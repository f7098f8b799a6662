"""Which words a change put in a name's place."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from functools import lru_cache
from itertools import accumulate, groupby, islice, takewhile
from typing import NamedTuple

from citecheck.code.passages.linemap import UNLINKED, LineMap
from citecheck.core.lazy import regex
from citecheck.core.lines import Lines, indentation
from citecheck.history.past import Past

_NEARBY = 40
_FEW_LINES = 6  # A rename may touch them all.
_WORD = regex(r"\w+")
_COMMON_WORDS = frozenset(("get", "set", "use", "has", "new", "with", "from", "enab", "disa"))


class Swaps(NamedTuple):
    words: list[str]  # Those that took the name's place on otherwise equal lines, commonest first.
    files: dict[str, list[str]]  # That may define each.
    telling: set[str]  # The words for which more than one line's shape speaks.


def swaps_in(past: Past, name: str, before: str, after: str, paths: list[str]) -> Swaps:
    """`before` and `after` are commits, and `paths` the files that differ, nearest to the name's own first."""
    found = _swaps_of_word(past, name, before, after, paths)
    if found.words or not name.startswith("--"):
        return found
    # Go declares `--dry-run` as "dry-run", and clap as `dry_run`.
    for spelling in dict.fromkeys((name[2:], name[2:].replace("-", "_"))):
        if (bare := _swaps_of_word(past, spelling, before, after, paths)).words:
            flags = {word: "--" + word.replace("_", "-") for word in bare.files}
            files = {flags[word]: each for word, each in bare.files.items()}
            return Swaps([flags[word] for word in bare.words], files, {flags[word] for word in bare.telling})
    return found


def _swaps_of_word(past: Past, name: str, before: str, after: str, paths: list[str]) -> Swaps:
    letter = r"[\w@./-]" if "/" in name else r"[\w:.-]" if ":" in name else r"[\w-]" if "-" in name else r"\w"
    # The name comes first, since a pattern that starts with plain text is found many times sooner.
    whole = re.compile(rf"{re.escape(name)}(?<!{letter}{re.escape(name)})(?!{letter})")
    olds = {path: _lines(past, before, path) for path in paths if name in past.text(before, path)}
    added = [path for path in paths if not past.version(before, path)]
    counts: Counter[str] = Counter()
    files: dict[str, list[str]] = {}
    telling: set[str] = set()
    places = 0
    for path, old in islice(olds.items(), 20):
        starts = [found.start() for found in whole.finditer(old.text)]
        places += min(len(starts), 20)
        heirs = (other for other in added[:20] if _are_related(old, _lines(past, after, other)))
        for new_path in [path] if past.version(after, path) else heirs:
            for word, is_telling in _replacements(old, starts, _lines(past, after, new_path), name, whole, letter):
                counts[word] += 1
                if is_telling or counts[word] > 1 or stems(word) & stems(name):
                    telling.add(word)
                files.setdefault(word, []).append(new_path)
    # A name that is nothing like the old one must have taken its place often, and not by chance on a line or two.
    telling = {word for word in telling if 3 * counts[word] >= places or stems(word) & stems(name)}
    telling = {word for word in telling if 2 * counts[word] > max(counts.values())}
    homes = {word: [*dict.fromkeys(each), *added[:20]] for word, each in files.items()}
    return Swaps([word for word, _ in counts.most_common(5)], homes, telling)


def _are_related(old: Lines, new: Lines) -> bool:
    """Whether a file that came is made of one that went, and not merely of its kind."""
    fewer, more = sorted((_worded(old.text), _worded(new.text)), key=len)
    return 3 * len(fewer & more) >= len(fewer) or len(more) < _FEW_LINES


@lru_cache(maxsize=64)
def _worded(text: str) -> set[str]:
    return set(filter(_WORD.search, map(str.strip, text.split("\n"))))


def stems(name: str) -> set[str]:
    return {word[:4].lower() for word in re.findall(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}", name)} - _COMMON_WORDS


def _replacements(
    old: Lines, places: list[int], new: Lines, name: str, whole: re.Pattern[str], letter: str
) -> Iterator[tuple[str, bool]]:
    """Each with whether its place, the rest of its line or its body show it to be the same thing."""
    for index in islice(_lines_with(old, places), 20):
        line, links = old[index], _line_map(old.text, new.text)
        above = links.nearest(index, -1)
        start = 0 if above is None else links.forward[above] + 1
        nearby = range(start, min(start + _NEARBY, len(new)))
        fresh = [new[j].strip() for j in nearby if links.backward[j] == UNLINKED]
        between = (i for i in range(0 if above is None else above + 1, index) if _WORD.search(old[i]))
        skipped = len(list(islice(between, _NEARBY)))
        in_its_place = next(islice((new[j].strip() for j in nearby if _WORD.search(new[j])), skipped, None), "")
        first, *rest = whole.split(line.strip())
        exact = _in_the_shape(first, rest, letter)
        says_much = len(_WORD.findall(" ".join(rest))) > 1
        found = [(word, says_much or one == in_its_place) for one in fresh if (word := exact(one))]
        has_its_body = any(links.forward[i] != UNLINKED for i in _body(old, index))
        if len(found) > 1 and (placed := exact(in_its_place)) and _are_as_many(links, (first, *rest), letter):
            likest = get_close_matches(name, [word for word, _ in found], 1)
            found = [(placed, True)] if has_its_body or likest == [placed] else found
        if not found and in_its_place in fresh:
            found = list(_among_other_renames(line.strip(), in_its_place, whole, letter))
        if not found and first.endswith(" ") and _WORD.search(first):
            # A definition is often renamed as its parameters change, so its opening will do if it stayed in place.
            opening = re.compile(rf"({letter}+)" + re.escape(rest[0][:1]))
            near = (one for one in fresh[: index - (above or 0) + 1] if one.startswith(first))
            found = [(match[1], False) for one in near if (match := opening.match(one, len(first)))]
        if has_its_body:
            found = [(word, True) for word, _ in found]
        # On a line with nothing else, as in a list of names, only the very next one can be its successor.
        yield from found if _WORD.search(first + "".join(rest)) else [one for one in found[:1] if one[0] in fresh[0]]


def _lines_with(lines: Lines, places: list[int]) -> Iterator[int]:
    starts = lines.derived(_line_starts)
    return (index for index, _ in groupby(bisect(starts, at) - 1 for at in places))


def _line_starts(lines: Lines) -> list[int]:
    return list(accumulate((len(line) + 1 for line in lines), initial=0))


def _in_the_shape(first: str, rest: list[str], letter: str) -> Callable[[str], str]:
    """A test of whether a line is these parts with one word between them, which it gives."""
    fixed, is_word = len(first) + sum(map(len, rest)), re.compile(f"{letter}+").fullmatch

    def word_of(line: str) -> str:
        word = line[len(first) : len(first) + (len(line) - fixed) // len(rest)]
        return word if word.join([first, *rest]) == line and is_word(word) else ""

    return word_of


@lru_cache(maxsize=32)
def _line_map(old: str, new: str) -> LineMap:
    """One change often removes many names."""
    return LineMap(old.split("\n"), new.split("\n") if new else [])


@lru_cache(maxsize=32)
def _are_as_many(links: LineMap, parts: tuple[str, ...], letter: str) -> bool:
    """Whether as many lines of this shape came as went, as when siblings are all renamed at once."""
    shape = _in_the_shape(parts[0], list(parts[1:]), letter)
    went, came = (
        sum(1 for at, line in enumerate(lines) if linked[at] == UNLINKED and shape(line.strip()))
        for lines, linked in ((links.old, links.forward), (links.new, links.backward))
    )
    return went == came


def _among_other_renames(old: str, new: str, whole: re.Pattern[str], letter: str) -> Iterator[tuple[str, bool]]:
    """As when a field of Go is renamed with its tag: the lines have one shape, and at least half of their words."""
    before, after = (re.split(rf"({letter}+)", line) for line in (old, new))
    if before[::2] == after[::2]:
        pairs = list(zip(before[1::2], after[1::2], strict=True))
        kept = sum(one == other for one, other in pairs)
        if 2 * kept >= len(pairs):
            yield from ((other, kept > 3) for one, other in pairs if whole.fullmatch(one) and other not in before)


def _body(lines: Lines, head: int) -> Iterator[int]:
    """The first lines with words that are indented under this one."""
    worded = (at for at in range(head + 1, min(head + _NEARBY, len(lines))) if _WORD.search(lines[at]))
    return takewhile(lambda at: indentation(lines[at]) > indentation(lines[head]), worded)


def _lines(past: Past, commit: str, path: str) -> Lines:
    return past.lines(commit, path) or Lines()
