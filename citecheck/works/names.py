"""Are two spellings of an author's name the same person's?"""

import re

from citecheck.works.spelling import folded, is_latin, words

_GROUP = re.compile(
    r"collaborat|consorti|committee|group|team|project|organi[sz]ation|institut|universit|society|association"
    r"|foundation|community|contributors|developers|investigators|network|council|anonymous|others"
)
_SUFFIXES = frozenset("jr sr ii iii iv".split())


def same_person(one: str, other: str) -> bool | None:
    """None if the names cannot be compared, as a group's cannot with a member's."""
    if not (_family(one) and _family(other)) or is_latin(one) != is_latin(other):
        return None
    if _is_named(_family(one), other) or _is_named(_family(other), one):
        return True
    return None if _GROUP.search(folded(f"{one} {other}")) else False


def _family(name: str) -> str:
    """The last word of the family name, from `Family, Given`, `Given Family` or `Family GI`."""
    name = name.partition(",")[0]
    if not name.isupper():
        name = re.sub(r" [A-Z]{1,3}(?: Jr| Sr)?\Z", "", name)
    parts = [word for word in _words(name) if word not in _SUFFIXES and not word.isdigit()]
    return next((word for word in reversed(parts) if len(word) > 1 or not word.isascii()), "")


def _is_named(family: str, name: str) -> bool:
    parts = _words(name)
    return family in parts or ((len(family) > 4 or not family.isascii()) and family in "".join(parts))


def _words(name: str) -> list[str]:
    """Müller is also written Mueller."""
    return words(re.sub(r"(?<=[aou])e", "", folded(name[:200])))
