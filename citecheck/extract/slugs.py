"""The anchors that GitHub gives to headings."""

import re
import unicodedata

_ASCII_PUNCTUATION = re.compile(r"[^\w -]")


def github_slug(heading: str) -> str:
    text = heading.strip().lower()
    if text.isascii():
        return _ASCII_PUNCTUATION.sub("", text).replace(" ", "-")
    return "".join(filter(_github_keeps, unicodedata.normalize("NFC", text))).replace(" ", "-")


def _github_keeps(character: str) -> bool:
    category = unicodedata.category(character)
    return character in " -" or category[0] in "LM" or category in ("Nd", "Nl", "Pc")


class Numbering:
    """Makes repeated slugs distinct: `a`, `a-1`, `a-2`."""

    def __init__(self, separator: str = "-") -> None:
        self._separator = separator
        self._repeats: dict[str, int] = {}

    def unique(self, slug: str) -> str:
        candidate = slug
        while candidate in self._repeats:
            self._repeats[slug] += 1
            candidate = f"{slug}{self._separator}{self._repeats[slug]}"
        self._repeats[candidate] = 0
        return candidate
