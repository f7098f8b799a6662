"""Which texts a version of a document holds. A text is a word, a path, or the significant lines of a snippet."""

from collections.abc import Collection
from functools import lru_cache

from citecheck.code.snippets import significant
from citecheck.history.documents import text_of

_REACH = 4000  # Bytes by which a text seldom moves from one version to the next.


class Sightings:
    """For going through the versions of one document.

    Most texts stand as they did in the version before, and near the same place. Seeing so takes no decoding.
    """

    def __init__(self) -> None:
        self._seen: dict[str, tuple[bytes, int]] = {}  # The bytes that showed each text, and about where they were.

    def held(self, texts: Collection[str], data: bytes) -> set[str]:
        missed = {text for text in texts if not self._is_as_it_was(text, data)}
        found = held(missed, document := text_of(data)) if missed else set()
        for text in found:
            proof = _proof(text, document).encode()
            self._seen[text] = proof, max(data.find(proof), 0)
        return {*texts} - missed | found

    def _is_as_it_was(self, text: str, data: bytes) -> bool:
        proof, at = self._seen.get(text, (b"", 0))
        if not proof or ((at := data.find(proof, max(at - _REACH, 0))) < 0 and (at := data.find(proof)) < 0):
            return False
        self._seen[text] = proof, at
        return True


def _proof(text: str, document: str) -> str:
    """A part of the document that holds the text, whatever stands around that part. Empty if none was found."""
    if "\n" in text:
        at = document.find(_longest_line(text))
        part = document[max(at - 2 * len(text), 0) : at + 2 * len(text)]
        return part if held([text], part) else ""
    at = find_whole(text, document)
    return document[at - 1 : at + len(text) + 1] if 0 < at < len(document) - len(text) else ""


def held(texts: Collection[str], document: str) -> set[str]:
    snippets = [text for text in texts if "\n" in text and _longest_line(text) in document]
    levelled = "\n".join(significant(document.split("\n"))) if snippets else ""
    words = {text for text in texts if "\n" not in text and find_whole(text, document) >= 0}
    return words.union(text for text in snippets if text in levelled)


@lru_cache(maxsize=1024)
def _longest_line(text: str) -> str:
    return max(text.split("\n"), key=len)


def find_whole(text: str, document: str, start: int = 0) -> int:
    """Where the text stands whole, and not as part of a longer name or path."""
    while (at := document.find(text, start)) >= 0:
        before, after = document[at - 1 : at], document[at + len(text) : at + len(text) + 1]
        is_joined = (text[0] != "/" and (_continues(before) or (before == "/" and "/" in text))) or (
            text[-1] != "/" and _continues(after)
        )
        if not is_joined or (before == after == "_" and "." in text):  # A path in emphasis.
            return at
        start = at + 1
    return -1


def _continues(letter: str) -> bool:
    """Japanese and Chinese put no spaces around a path."""
    return letter == "_" or (letter.isalnum() and not "\u3040" <= letter <= "\u9fff")
