"""Look for many names and snippets in one pass over a source file."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain, filterfalse, repeat
from typing import NamedTuple

from citecheck.code.snippets import Fingerprint, is_of_settings, significant
from citecheck.core.mention import Form, Mention
from citecheck.core.paths import name_of
from citecheck.repo.languages import is_program

_FEW = 24  # Up to this many, a search for each is quicker than cutting the file into words.
_BEFORE_THE_WORD = r"\n(?:(?:[^./\n]*+[./])++|--(?:no-)?)?"
_LEVELLED = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256)).lower()
_A_WORD_A_LINE = bytes(byte if byte > 127 or chr(byte).isalnum() or byte in b"_-" else 10 for byte in range(256))
_HYPHEN = ord("-")
_JOINED = _LEVELLED[:10] + b"\n" + _LEVELLED[11:]


class Vocabulary(NamedTuple):
    words: set[bytes]  # With their hyphens.
    compounds: bytes  # Those with a hyphen or a sign beyond ASCII, inside which a name may stand whole. A line each.

    def may_spell(self, name: str) -> bool:
        """Whether the text may have the name just as it is written."""
        return all(word in self.words or word in self.compounds for word in _words_of(name))


class Search:
    """`wanted` are mentions: snippets, questions of `handled.py`, and names of one word.

    Case and joins are levelled, since a library may make `--dry-run` of `dry_run`, or `maxSize` of `max_size`.
    """

    def __init__(self, wanted: Collection[Mention]) -> None:
        self.is_ascii = all(mention.text.isascii() for mention in wanted)
        self._by_line: dict[bytes, list[Mention]] = {}
        self._names = []
        self._handled: list[tuple[bytes, Mention]] = []
        for mention in wanted:
            if mention.form in (Form.NAME, Form.SUBCOMMAND):
                self._names.append(mention)
            elif mention.form in (Form.HANDLED, Form.PREFIX):
                self._handled.append((name_of(mention.text).encode("utf-8", "replace"), mention))
            else:
                self._by_line.setdefault(probe_of(mention), []).append(mention)
        self._keys = keys_of(self._names)
        # Written out, such a name is several words. They are looked for only in a text that has the longest.
        self._phrases: dict[bytes, list[tuple[set[bytes], bytes, Mention]]] = {}
        hyphenated = [name for name in self._names if "-" in name.text[2:]]
        for mention, phrase in zip(hyphenated, keys_of(hyphenated, drop=b"_"), strict=True):
            parts = phrase.split() or [b""]
            self._phrases.setdefault(max(parts, key=len), []).append((set(parts), phrase, mention))
        self._words = set(self._keys).union(*(parts for each in self._phrases.values() for parts, _, _ in each))
        self._lines = set(self._by_line)

    def candidates(self, data: bytes) -> set[Mention]:
        """Those that the text may have."""
        return self.names_among(self.vocabulary(data)) | self.snippets_in(data)

    def vocabulary(self, data: bytes) -> Vocabulary:
        """It may be empty if no name is there."""
        if len(self._words) <= _FEW:
            levelled = data.translate(_LEVELLED, b"_") if self._words else b""
            if not any(one in levelled and b" %s " % one in b" %s " % levelled for one in self._keys_and_phrases):
                return Vocabulary(set(), b"")
        words = set(data.translate(_A_WORD_A_LINE).split())
        compounds = [word for word in filterfalse(bytes.isalnum, words) if _HYPHEN in word or not word.isascii()]
        return Vocabulary(words, b"\n".join(compounds))

    def names_among(self, vocabulary: Vocabulary) -> set[Mention]:
        words = self._words.intersection(b" ".join(vocabulary.words).translate(_JOINED, b"_").split())
        levelled = vocabulary.compounds.translate(_JOINED, b"_")
        found = set(chain.from_iterable(map(self._by_word.get, words, repeat(()))))
        phrases = chain.from_iterable(map(self._phrases.__getitem__, words & self._phrases.keys()))
        return found.union([name for parts, phrase, name in phrases if parts <= words and phrase in levelled])

    def handled_in(self, data: bytes) -> list[Mention]:
        return [mention for name, mention in self._handled if name in data]

    def snippets_in(self, data: bytes) -> set[Mention]:
        if len(self._lines) <= _FEW and not any(line in data for line in self._lines):
            return set()
        return self.snippets_among(map(bytes.strip, data.split(b"\n")))

    def snippets_among(self, lines: Iterable[bytes]) -> set[Mention]:
        """The lines have no margins."""
        return {snippet for line in self._lines.intersection(lines) for snippet in self._by_line[line]}

    @cached_property
    def _keys_and_phrases(self) -> set[bytes]:
        return {*self._keys, *(phrase for pairs in self._phrases.values() for _, phrase, _ in pairs)}

    @cached_property
    def _by_word(self) -> dict[bytes, list[Mention]]:
        names: dict[bytes, list[Mention]] = {}
        for key, name in zip(self._keys, self._names, strict=True):
            names.setdefault(key, []).append(name)
        return names


@lru_cache(maxsize=2)  # In an editor, the same names are looked for after every keystroke.
def search_for(keys: frozenset[str]) -> Search:
    return Search(list(map(Mention.from_key, keys)))


def keys_of(names: Sequence[Mention], drop: bytes = b"_-$") -> list[bytes]:
    """The levelled word that a file must hold to have each name."""
    words = re.sub(_BEFORE_THE_WORD, "\n", "\n".join(["", *(name.text for name in names)]))[1:].encode(
        "utf-8", "replace"
    )
    return words.translate(_JOINED, drop).split(b"\n") if names else []


@lru_cache(maxsize=4096)
def _words_of(name: str) -> list[bytes]:
    return name.encode("utf-8", "replace").translate(_A_WORD_A_LINE).split()


def probe_of(snippet: Mention) -> bytes:
    """A line that a file must hold to have the snippet."""
    return Fingerprint.of(snippet).probe.encode("utf-8", "replace")


def words_in(data: bytes) -> list[bytes]:
    return data.translate(_LEVELLED, b"_").split()


def is_home(path: str, text: str, mention: Mention) -> bool:
    """Whether the file holds the snippet, or defines the name."""
    if mention.form is Form.SNIPPET:
        is_an_example = is_of_settings(mention) and is_program(path)
        return not is_an_example and Fingerprint.of(mention).find(significant(text.split("\n"))) is not None
    from citecheck.code.names import introduces
    from citecheck.code.subcommands import declares

    return (declares if mention.form is Form.SUBCOMMAND else introduces)(path, text, mention.text)
