"""The part of a file that a snippet selects: `a.py:4:9,20:30`, or `a.py:name`."""

import re
from contextlib import suppress

from citecheck.core.checked import Missing
from citecheck.core.errors import UnreadableError
from citecheck.core.lazy import regex
from citecheck.core.text import plural
from citecheck.project import Project

_FIRST_LINES = regex(r"(?:^|,)(\d{1,9})")


def missing_part(project: Project, path: str, part: str) -> Missing | None:
    """A range may run past the end of the file, but one that starts there selects nothing."""
    with suppress(UnreadableError):
        if part[:1].isalpha():
            if not re.search(rf"\[[ \t]*+start[ \t]*+:[ \t]*+{re.escape(part)}[ \t]*+\]", project.text(path)):
                hint = f"Correct the name, or mark the section with `--8<-- [start:{part}]`."
                return Missing("missing-anchor", f"{path} has no snippet section `{part}`.", hint)
        elif (first := max(map(int, _FIRST_LINES.findall(part)), default=0)) > (count := len(project.lines(path))):
            message = f"{path} has {plural(count, 'line')}, so there is no line {first}."
            return Missing("missing-lines", message, "Correct the line numbers.")
    return None
