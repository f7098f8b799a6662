"""Put text from documents and pages into Markdown, where it must stay text."""

import re

from citecheck.core.lazy import regex
from citecheck.report.layout import printable

# Forges turn these into links, mentions, issue references or emoji whatever is escaped, but not inside code.
_LIVE_WORD = regex(r"://|www\.|@|[#!]\d|:[\w+-]+:", re.IGNORECASE)
_PIECE = regex(r"`([^`]{1,300})`|[^\s`]+|`")
_SPECIAL = regex(r"[\\`*\[\]<~$|]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_PLAIN_URL = regex(r"https?://[^\s<>\[\]`\\]+")


def markdown_text(text: str) -> str:
    """For the middle of a line. What the text has in backticks stays code."""
    return _PIECE.sub(_inert, printable(" ".join(text.split())))


def markdown_code(text: str) -> str:
    text = printable(text)
    fence = "`" * (longest_backticks(text) + 1)
    padding = " " * (text[:1] in ("`", "") or text[-1:] == "`")
    return f"{fence}{padding}{text}{padding}{fence}"


def markdown_url(url: str) -> str:
    """Bare, so that it becomes a link, unless it could be read as more than one."""
    return url if _PLAIN_URL.fullmatch(url) and url.isprintable() else markdown_code(url)


def longest_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def _inert(piece: re.Match[str]) -> str:
    text, (start, end) = piece.string, piece.span()
    if not (piece[1] or _LIVE_WORD.search(piece[0])):
        return _SPECIAL.sub(r"\\\g<0>", piece[0])
    # A backtick right beside a code span would change where that span ends.
    before, after = " " * (text[start - 1 : start] == "`"), " " * (text[end : end + 1] == "`")
    return f"{before}{markdown_code(piece[1] or piece[0])}{after}"
