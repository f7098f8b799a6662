"""Files that the project's program reads or writes. A manual that names one means the reader's copy.

A tool's own repository often has such a file for a time, because the tool is used there too.
"""

import re
from functools import lru_cache

from citecheck.code.languages import is_program
from citecheck.core.paths import extension
from citecheck.mentions.fitting import path_of
from citecheck.mentions.forms import HANDLED, PATH, PROSE_PATH, TREE_ENTRY
from citecheck.mentions.place import FOR_CONTRIBUTORS, is_incidental

# As in "a/b", join("a", "b"), Path("a") / "b" and join("a").join("b").
_JOINED = r"""(?:/|["']\)?(?:,\s*| / |\.join\()["'])"""


def question_about(mention: str, document: str) -> str:
    """What to look for in the source: the file's name, and its folder if the mention has one. Empty if nothing."""
    path = path_of(mention)
    is_data = mention[0] in (PATH, PROSE_PATH, TREE_ENTRY) and extension(path) and not is_program(path)
    if not is_data or path.endswith("/") or FOR_CONTRIBUTORS.search(document):
        return ""
    return HANDLED + "/".join([part for part in path.split("/") if part.strip(".")][-2:])


def is_handled_in(path: str, text: str, question: str) -> bool:
    """Whether a string in the program ends in the file's name."""
    if not is_program(path) or is_incidental(path):
        return False
    for found in _pattern(question).finditer(text):
        before = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
        if before.endswith(("/", '"', "'")) and not before.lstrip().startswith(("#", "//", "*")):
            return True
    return False


@lru_cache(maxsize=256)
def _pattern(question: str) -> re.Pattern[str]:
    return re.compile(_JOINED.join(map(re.escape, question[1:].split("/"))) + "[\"']")
