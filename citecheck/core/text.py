"""Bytes to text, for files as people really save them."""

import codecs
import sys
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import webencodings

from citecheck.core.errors import ENCRYPTED, UnreadableError
from citecheck.core.lazy import regex
from citecheck.core.lines import Lines

UNDECODABLE = "\ufffd"  # What a byte that is not UTF-8 is read as.
NOT_UTF_8 = "it holds a byte that is not UTF-8"  # Why a citation is unchecked.
ESCAPED_BYTE = regex("[\udc80-\udcff]")  # The same byte in `SavedText.text`.


class SavedText(NamedTuple):
    """A file's text with nothing lost, for writing it back."""

    text: str
    encoding: webencodings.Encoding
    mark: bytes  # Its byte order mark, if it has one.

    def encode(self, text: str) -> bytes:
        """Another text, saved in the same way."""
        body: bytes = webencodings.encode(text, self.encoding, "surrogateescape")
        return self.mark + body


def saved_text(data: bytes, errors: str = "surrogateescape") -> SavedText:
    """UTF-8, unless a byte order mark says UTF-16. Raises `UnreadableError`, as do all that call it."""
    if "\0" in (start := webencodings.decode(data[:4096], "utf-8")[0]):
        binary = "is binary, not text in UTF-8 or in UTF-16 with a byte order mark"
        raise UnreadableError(ENCRYPTED if start.startswith("\0GITCRYPT") else binary)
    try:
        text, encoding = webencodings.decode(data, "utf-8", errors)
    except UnicodeDecodeError:
        raise UnreadableError("starts as UTF-16 but is damaged") from None
    mark = webencodings.encode("\ufeff", encoding)
    return SavedText(text, encoding, mark if data.startswith(mark) else b"")


def decode_exactly(data: bytes) -> str:
    """The text with its own line ends. Parsers and reports need valid Unicode, so each stray byte is replaced."""
    return saved_text(data, "citecheck.shown").text


def decode_for_storing(data: bytes) -> str:
    """Pins and hashes must tell one undecodable byte from another. They spell each as Windows-1252 does."""
    return saved_text(data, "citecheck.stored").text


def _spell_strays(codec: str, error: UnicodeError) -> tuple[str, int]:
    if not (isinstance(error, UnicodeDecodeError) and error.encoding == "utf-8"):
        raise error
    return error.object[error.start : error.end].decode(codec, "replace"), error.end


codecs.register_error("citecheck.shown", partial(_spell_strays, "ascii"))
codecs.register_error("citecheck.stored", partial(_spell_strays, "cp1252"))


def decode(data: bytes) -> str:
    """The text with every line end as a line feed. Lines and columns are those of the file."""
    text = decode_exactly(data)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def source_lines(data: bytes) -> Lines:
    """A cited file's lines, numbered as git and GitHub number them, composed and without trailing spaces."""
    lines = composed(decode_for_storing(data)).split("\n")
    if not lines[-1]:
        lines.pop()
    return Lines(map(str.rstrip, lines))


def is_lfs_pointer(lines: Sequence[str]) -> bool:
    """Whether this is the note that Git LFS keeps in place of a file."""
    return 3 <= len(lines) <= 8 and lines[0].startswith("version ") and lines[0].endswith("/spec/v1")


def composed(text: str) -> str:
    """The NFC form, so that an accent is the same however it was typed."""
    if text.isascii():
        return text
    import unicodedata

    return unicodedata.normalize("NFC", text)


def is_unspaced(character: str) -> bool:
    """Whether it is of a script that puts no spaces between words: Thai, Lao, Chinese or Japanese."""
    return "\u0e00" <= character <= "\u0eff" or "\u3040" <= character <= "\u9fff"


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def shell_word(path: str) -> str:
    """A path as it must be typed in a suggested command."""
    import shlex

    word = f"./{path}" if path.startswith("-") else path
    quoted = shlex.quote(word)
    # cmd has no single quotes. Double ones serve every Windows shell, unless something would expand inside them.
    return f'"{word}"' if sys.platform == "win32" and quoted != word and set(word).isdisjoint('"$`%!') else quoted


def letters(text: str) -> str:
    """Its letters and digits in lower case, which is all that the rules for slugs agree on."""
    return "".join(filter(str.isalnum, text)).lower()
