"""The names that a reStructuredText document defines and uses, and the ids that docutils makes of them."""

import unicodedata
from collections import Counter
from typing import NamedTuple

from citecheck.core.lazy import regex
from citecheck.formats.sphinx_markup import name_of, normal_name

# Letters that Unicode does not decompose.
_PLAIN_LETTERS = str.maketrans(
    dict(zip("øđħıłŧƀƃƈƌƒƙƚƞƥƫƭƴƶǥȥȴȵȶȷȼȿɀɇɉɋɍɏ", "odhiltbbcdfklnpttyzgzlntjcszejqry", strict=True))
    | {"ß": "sz", "æ": "ae", "œ": "oe", "ȸ": "db", "ȹ": "qp"}
)
_WORD = regex(r"[a-z0-9]+")


def make_id(name: str) -> str:
    text = name.lower()
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text.translate(_PLAIN_LETTERS)).encode("ascii", "ignore").decode()
    return "-".join(_WORD.findall(text)).lstrip("-0123456789")


class NameUse(NamedTuple):
    start: int
    end: int
    written: str
    sort: str  # As a message names it: link target, footnote, citation or substitution.


class Names:
    def __init__(self) -> None:
        self.targets: set[str] = set()  # Section titles, footnotes and citations are targets too.
        self.substitutions: set[str] = set()
        self.titles: list[str] = []
        self.uses: list[NameUse] = []
        # Anonymous links and footnotes are paired with their targets by counting: `__`, `#` and `*`.
        self.unnamed: Counter[str] = Counter()
        self._ids: set[str] = set()
        self._repeats: Counter[str] = Counter()

    def define(self, name: str, element: str = "target") -> str:
        """Returns the element's id."""
        name = normal_name(name)
        self.targets.add(name)
        identifier = base = make_id(name)
        while not identifier or identifier in self._ids:
            self._repeats[base or element] += 1
            identifier = f"{base or element}-{self._repeats[base or element]}"
        self._ids.add(identifier)
        return identifier

    def undefined(self) -> list[NameUse]:
        number = 0
        for _ in range(self.unnamed["#"]):  # Such a footnote takes the first free number as its name.
            while str(number := number + 1) in self.targets:
                pass
            self.targets.add(str(number))
        left = self.unnamed.copy()
        missing = []
        for use in self.uses:
            if pairing := _pairing(use):
                left[pairing] -= 1
                is_defined = left[pairing] >= 0
            else:
                is_defined = name_of(use.written, use.sort) in (
                    self.substitutions if use.sort == "substitution" else self.targets
                )
            if not is_defined:
                missing.append(use)
        return missing


def _pairing(use: NameUse) -> str:
    if use.sort == "target of the anonymous link":
        return "__"
    return use.written[1] if use.sort == "footnote" and use.written in ("[#]", "[*]") else ""
