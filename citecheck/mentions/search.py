"""Look for many names and snippets in one pass over a source file."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from citecheck.mentions.forms import NAME, checksum, significant

_FEW = 12  # Up to this many, a search for each is quicker than cutting the file into words.
_BEFORE_THE_WORD = r"\n.(?:(?:[^./\n]*+[./])++|--(?:no-)?)?"
_LEVELLED = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256)).lower()
_A_WORD_A_LINE = bytes(byte if byte > 127 or chr(byte).isalnum() or byte in b"_-" else 10 for byte in range(256))
_JOINED = _LEVELLED[:10] + b"\n" + _LEVELLED[11:]


class Search:
    """`wanted` are mentions: snippets, and names of one word.

    Case and joins are levelled, since a library may make `--dry-run` of `dry_run`, or `maxSize` of `max_size`.
    """

    def __init__(self, wanted: Iterable[str]) -> None:
        self._by_line: dict[bytes, list[str]] = {}
        self._names = []
        for mention in wanted:
            if mention[0] == NAME:
                self._names.append(mention)
            else:
                self._by_line.setdefault(probe_of(mention), []).append(mention)
        self._keys = keys_of(self._names)
        # Written out, such a name is several words. They are looked for only in a text that has the longest.
        self._phrases: dict[bytes, list[tuple[bytes, str]]] = {}
        hyphenated = [name for name in self._names if "-" in name[3:]]
        for mention, phrase in zip(hyphenated, keys_of(hyphenated, drop=b"_"), strict=True):
            self._phrases.setdefault(max(phrase.split() or [b""], key=len), []).append((phrase, mention))
        self._words, self._lines = {*self._keys, *self._phrases}, set(self._by_line)

    def candidates(self, data: bytes) -> set[str]:
        """Those that the text may have."""
        return self.names_among(self.vocabulary(data)) | self.snippets_in(data)

    def vocabulary(self, data: bytes) -> bytes:
        """Each word of the text once, with its hyphens, on a line of its own. It may be empty if no name is there."""
        if len(self._words) <= _FEW:
            levelled = data.translate(_LEVELLED, b"_") if self._words else b""
            if not any(one in levelled and b" %s " % one in b" %s " % levelled for one in self._keys_and_phrases):
                return b""
        return b"\n".join(set(data.translate(_A_WORD_A_LINE).split()))

    def names_among(self, vocabulary: bytes) -> set[str]:
        levelled = vocabulary.translate(_JOINED, b"_")
        every = set(levelled.split())
        words = self._words & every
        found = {name for word in words for name in self._by_word.get(word, ())}
        for phrase, name in (pair for word in words for pair in self._phrases.get(word, ())):
            if every.issuperset(phrase.split()) and phrase in levelled:
                found.add(name)
        return found

    def snippets_in(self, data: bytes) -> set[str]:
        if len(self._lines) <= _FEW and not any(line in data for line in self._lines):
            return set()
        lines = self._lines.intersection(map(bytes.strip, data.split(b"\n")))
        return {snippet for line in lines for snippet in self._by_line[line]}

    @cached_property
    def _keys_and_phrases(self) -> set[bytes]:
        return {*self._keys, *(phrase for pairs in self._phrases.values() for phrase, _ in pairs)}

    @cached_property
    def _by_word(self) -> dict[bytes, list[str]]:
        names: dict[bytes, list[str]] = {}
        for key, name in zip(self._keys, self._names, strict=True):
            names.setdefault(key, []).append(name)
        return names


@lru_cache(maxsize=2)  # In an editor, the same names are looked for after every keystroke.
def search_for(wanted: frozenset[str]) -> Search:
    return Search(wanted)


def keys_of(names: Sequence[str], drop: bytes = b"_-$") -> list[bytes]:
    """The levelled word that a file must hold to have each name."""
    words = re.sub(_BEFORE_THE_WORD, "\n", "\n".join(["", *names]))[1:].encode("utf-8", "replace")
    return words.translate(_JOINED, drop).split(b"\n") if names else []


def may_spell(vocabulary: bytes, name: str) -> bool:
    """Whether a text with these words may have the name just as it is written."""
    return all(word in vocabulary for word in name.encode("utf-8", "replace").translate(_A_WORD_A_LINE).split())


def probe_of(snippet: str) -> bytes:
    """A line that a file must hold to have the snippet."""
    return snippet.split(":", 3)[3].encode("utf-8", "replace")


def words_in(data: bytes) -> list[bytes]:
    return data.translate(_LEVELLED, b"_").split()


def find_snippet(mention: str, lines: Sequence[str]) -> int | None:
    """Where it starts among a file's significant lines."""
    count, index, wanted, probe = mention[1:].split(":", 3)
    starts = (at - int(index) for at, line in enumerate(lines) if line == probe and at >= int(index))
    return next(
        (start for start in starts if checksum(lines[start : start + int(count)]) == wanted.partition(".")[0]), None
    )


def is_home(path: str, text: str, mention: str) -> bool:
    """Whether the file holds the snippet, or defines the name."""
    if mention[0] != NAME:
        return find_snippet(mention, significant(text.split("\n"))) is not None
    from citecheck.code.names import introduces

    return introduces(path, text, mention[1:])
