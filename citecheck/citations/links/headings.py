"""What became of a heading that is no longer there."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain, groupby, islice, pairwise

from citecheck.citations.links.sections import heading_names, name_wanted, section_span
from citecheck.code.passages.linemap import UNLINKED, LineMap
from citecheck.code.passages.passage import share_most, words_in
from citecheck.core import limits
from citecheck.core.dialect import Dialect
from citecheck.core.document import Heading
from citecheck.core.errors import UnreadableError
from citecheck.core.lazy import regex
from citecheck.core.location import Selector
from citecheck.core.text import decode, source_lines
from citecheck.formats import extract_headings
from citecheck.formats.documents import document_key, read_document
from citecheck.history.lines.identity import grouped
from citecheck.history.past import Past
from citecheck.history.renames import renames_in
from citecheck.project import Project

_NOT_LETTERS = bytes(set(range(256)) - set(b"abcdefghijklmnopqrstuvwxyz0123456789 "))
# Each starts with a fixed character, which is far quicker to search for.
_MARKED_AS_A_HEADING = re.compile(rb"""\n[ \t>"*-]*+[#=\\<].*""")
_UNDERLINE = re.compile(rb"""\n[ \t]*+[-=~^"'*+#`]{2}""")
_DESTINATION = re.compile(rb"\](?:\[[^]]*+|\([^)]*+)")  # A slug has only the text of a link.
_REPEAT = regex(r"[-_]\d\d?\Z")  # As in the anchor of the second heading with some text.
_MOST_COMPARED = 50  # New headings whose text is compared word by word with an old one's.
Successor = tuple[int, bool]  # The index of a new heading, and whether the text under it is the same.


class RenamedHeadings:
    def __init__(self, project: Project, *, all_history: bool) -> None:
        self._project, self._all_history = project, all_history
        self._changes: dict[tuple[str, str, Dialect], dict[str, Successor | None]] = {}
        self._heading_lines = lru_cache(4)(self._read_heading_lines)
        self._lost_words = cache(self._find_lost_words)

    def find(self, page: str, dialect: Dialect, selector: Selector) -> tuple[Heading, bool] | None:
        """The heading that took the place of a vanished one, and whether the text under it is the same."""
        if (renames := renames_in(self._project)) is None:
            return None
        try:
            headings, name = read_document(self._project, page, dialect).headings, name_wanted(selector)
            words = _letters(_REPEAT.sub("", selector.name).replace("-", " ").encode("utf-8", "replace")).split()
            versions = islice(renames.earlier_versions(page, all_history=self._all_history), limits.PAGE_VERSIONS)
            for newer, blob in pairwise(chain([""], versions)):
                # The first version that has the name has a heading with its words that the one before lacked.
                may_have = (blob, page, dialect) in self._changes or any(
                    all(word in line for word in words) for line in self._lost_words(page, blob, newer)
                )
                if may_have and name in (changes := self._since(blob, page, dialect)):
                    return (headings[found[0]], found[1]) if (found := changes[name]) else None
        except UnreadableError:
            pass
        return None

    def is_past_the_bound(self, page: str) -> bool:
        """Whether the page has older versions than those that `find` looks at."""
        renames = renames_in(self._project) if self._all_history else None
        return bool(
            renames and any(islice(renames.earlier_versions(page, all_history=True), limits.PAGE_VERSIONS, None))
        )

    def _find_lost_words(self, page: str, blob: str, newer: str) -> list[bytes]:
        """Of each line that looks like a heading, and that the newer version lost. It takes no parser."""
        kept = self._heading_lines(page, newer)
        return [
            _letters(_DESTINATION.sub(b"", line)) + _letters(line) for line in self._heading_lines(page, blob) - kept
        ]

    def _read_heading_lines(self, page: str, blob: str) -> Counter[bytes]:
        """With no blob, those of the page as it is."""
        data = Past(self._project).data(blob) if blob else self._project.snapshot.read(page)
        data = b"\n" + data.replace(b"\0", b"")  # UTF-16 is ASCII with zeros.
        ends = (found.start() for found in _UNDERLINE.finditer(data))
        return Counter([*_MARKED_AS_A_HEADING.findall(data), *(data[data.rfind(b"\n", 0, at) + 1 : at] for at in ends)])

    def _since(self, blob: str, page: str, dialect: Dialect) -> dict[str, Successor | None]:
        """For each name of each heading in an earlier version, what took its place."""
        project = self._project

        def search() -> dict[str, Successor | None]:
            data = Past(project).data(blob)
            old, new = extract_headings(decode(data), dialect), read_document(project, page, dialect).headings
            found = _successors(old, source_lines(data), new, project.lines(page))
            return {name: found.get(index) for name, index in heading_names(old).items()}

        if (key := (blob, page, dialect)) not in self._changes:
            self._changes[key] = project.cache.memo(("headings", blob, document_key(project, page, dialect)), search)
        return self._changes[key]


def _letters(data: bytes) -> bytes:
    """A slug drops the signs inside a word, as in `import.meta`."""
    return data.lower().translate(None, _NOT_LETTERS)


def _successors(
    old: Sequence[Heading], old_lines: Sequence[str], new: Sequence[Heading], new_lines: Sequence[str]
) -> dict[int, Successor]:
    """New headings in old ones' places in the outline, over much the same text."""

    def body(headings: Sequence[Heading], at: int, lines: Sequence[str]) -> tuple[str, ...]:
        start, end = section_span(headings, at, lines)
        return tuple(line for line in lines[start + 1 : end] if line.strip("=-~^ "))

    found: dict[int, Successor] = {}
    for olds, news in _replaced([heading.text for heading in old], [heading.text for heading in new]):
        bodies = {at: body(new, at, new_lines) for at in news}
        by_body, words = grouped(news, bodies.__getitem__), cache(words_in)
        for index in olds:
            before = body(old, index, old_lines)
            same, offset = by_body.get(before, []), max(index - olds.start - _MOST_COMPARED // 2, 0)
            near = news[offset : offset + _MOST_COMPARED]
            alike = same or [at for at in near if share_most(words(before), words(bodies[at]))]
            if len(alike) == 1:
                found[index] = (alike[0], bool(same))
    return found


def _replaced(old: Sequence[str], new: Sequence[str]) -> list[tuple[range, range]]:
    """The runs of old headings that are gone, each with the new ones that stand where it stood."""
    links = LineMap(old, new)
    gaps = []
    for is_kept, run in groupby(range(len(old)), key=lambda index: links.forward[index] != UNLINKED):
        if not is_kept:
            olds = list(run)
            start = end = links.forward[olds[0] - 1] + 1 if olds[0] else 0
            while end < len(new) and links.backward[end] == UNLINKED:
                end += 1
            gaps.append((range(olds[0], olds[-1] + 1), range(start, end)))
    return gaps
