"""Python-Markdown's block structure, put in terms that a CommonMark parser reads the same way."""

import re
from collections.abc import Collection

from citecheck.core.lazy import regex
from citecheck.formats.collector import Collector
from citecheck.formats.html.tags import TagScanner
from citecheck.formats.markdown.masks import dedented
from citecheck.formats.regions import blank

_ITEM = regex(r"(?:[-*+:]|\d{1,9}\.)[ \t]|\[\^[^\]]++\]:")
_CONTAINERS = {"!!!": "admonition", "???": "details", "===": "tabbed"}
_CONTAINER = regex(r"""!!! ?\w|\?\?\?\+? ?["\w]|===[+!]{0,2} +\"""")
_RAW_BLOCK = regex(r"<(div|table|details|figure|p|center|section|ul|ol|dl|picture)\b")
# A comment is matched only to be passed over.
_LONE_TAG = regex(
    r"^[ \t]*+(?:<!--(?s:.*?)(?:-->|\Z)"
    r"|(?P<tag></?(?!pre|script|style|textarea|code|h[1-6])[a-z]\w*+(?=[\s/>])(?:[^<>\n]*+>(?=[ \t]*+$)"
    r"|(?=[^<>\n]*?\smarkdown\b)[^<>\n]*+>)))",
    re.MULTILINE,
)


def flattened(text: str, extensions: Collection[str]) -> str:
    """Blank indented code. What is indented only because it lies in an admonition, tab or list is left as prose."""
    lines = text.split("\n")
    bodies = [0]  # The indentation of each open container's content.
    may_be_code = True
    raw_until = ""
    for number, line in enumerate(lines):
        content = line.lstrip(" \t")
        if not content:
            may_be_code = True
            continue
        indent = len(line[: len(line) - len(content)].expandtabs(4))
        is_container = _CONTAINER.match(content) and _CONTAINERS[content[:3]] in extensions
        opens = is_container or _ITEM.match(content)
        while indent < bodies[-1] and (may_be_code or opens):
            bodies.pop()
        if may_be_code and not raw_until and indent >= bodies[-1] + 4:
            lines[number] = " " * len(line)
            continue
        if opens:
            bodies.append(indent - indent % 4 + 4)
        if not raw_until and (raw := _RAW_BLOCK.match(line)) and "markdown" not in line:
            raw_until = f"</{raw[1]}"
        if raw_until in line:
            raw_until = ""
        may_be_code = content.startswith("#")
    return "\n".join(lines)


def opened_up(found: Collector, text: str) -> str:
    """Scan and blank the tags after which CommonMark would take Markdown for HTML, and remove all indentation."""

    def scanned(match: re.Match[str]) -> str:
        if not match["tag"]:
            return match[0]
        TagScanner(found).feed(match["tag"], match.start("tag"))
        return blank(match[0])

    return dedented(_LONE_TAG.sub(scanned, text) if "<" in text else text)
