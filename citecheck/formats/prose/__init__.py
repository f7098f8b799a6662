"""What can be written in the running text of any format: bare URLs, bounded as on GitHub, and each kind of citation."""

import re
from collections import Counter
from collections.abc import Iterator

from citecheck.core.lazy import regex
from citecheck.formats.collector import Collector
from citecheck.formats.prose import lines, mentions
from citecheck.formats.regions import Regions
from citecheck.formats.research.scan import scan as scan_research
from citecheck.formats.works.scan import scan as scan_works

# A browser would accept CJK punctuation and curly quotes in a URL, but their writer meant them to end it.
_REST = regex(
    r"[^\s<\u2018\u2019\u201c\u201d\u2026\u3001\u3002\u3008-\u3011\uff01\uff08\uff09\uff0c\uff1a\uff1b\uff1f]*+"
)
_SCHEME_BEFORE = regex(r"(?<![A-Za-z])https?\Z", re.IGNORECASE)
_HOST_START = regex(r"[^\W_]|\[[0-9A-Fa-f]*:")
_FINAL_ENTITY = regex(r"&[A-Za-z]+;\Z")
_STOP = regex(r"""\]\(|\]\[|\[\^|["`>]""")
_PIPE = regex(r"(?<!\\)\|")
_PUNCTUATION = "?!.,:;*~'\\"
_PAIRS = {")": "(", "]": "[", "}": "{"}


def scan_prose(found: Collector, text: str, regions: Regions) -> None:
    """`text` is `found.text`, or a masked copy. The regions must already mark bare URLs as links."""
    scan_comment(found, text, regions)
    if found.wants == "all":
        scan_works(found, text, regions)
        scan_research(found, text, regions)


def scan_comment(found: Collector, text: str, regions: Regions) -> None:
    """As `scan_prose`, for the kinds of citation that count in the comments of source code."""
    if found.wants == "all":
        mentions.scan(found, text, regions)
    if found.wants != "links":
        lines.scan(found, text, regions)


def find_bare_urls(text: str, regions: Regions, tables: Regions | None = None) -> Iterator[tuple[int, int, str]]:
    """Start, end and text of each. Inside `tables`, a pipe ends the URL."""
    end = 0
    for start, host in sorted(_candidates(text, regions)):
        if start < end or not _HOST_START.match(text, host) or (region := regions.at(start)).kind != "prose":
            continue
        stop = _PIPE if tables and tables.at(start).kind != "prose" else None
        url = _trim(_extent(text, start, region.end, stop), f"{_PUNCTUATION}_")
        if len(url) > host - start:
            end = start + len(url)
            yield start, end, url if url[0] in "hH" else f"http://{url}"


def find_full_urls(text: str, regions: Regions, stop: re.Pattern[str] | None = None) -> Iterator[tuple[int, int, str]]:
    """Only those with a scheme, since outside Markdown `www.` makes no link. A match of `stop` ends one too."""
    end = 0
    for start, host in _with_scheme(text, regions):
        if text[start - 1 : start] == "+":  # `git+https:` is another scheme.
            continue
        if start >= end and _HOST_START.match(text, host) and (region := regions.at(start)).kind == "prose":
            is_emphasised = text[start - 1 : start] == "_"  # Otherwise it may be `#object.__hash__`.
            url = _trim(_extent(text, start, region.end, stop), _PUNCTUATION + "_" * is_emphasised)
            if len(url) > host - start:
                end = start + len(url)
                yield start, end, url


def _with_scheme(text: str, regions: Regions) -> Iterator[tuple[int, int]]:
    """Where a URL may start, and where its host does."""
    colon = -1
    while (colon := text.find("://", colon + 1)) >= 0:
        if regions.is_prose(colon - 1) and (scheme := _SCHEME_BEFORE.search(text, max(colon - 5, 0), colon)):
            yield scheme.start(), colon + 3


def _candidates(text: str, regions: Regions) -> Iterator[tuple[int, int]]:
    yield from _with_scheme(text, regions)
    for found in re.finditer(r"www\.", text):
        before = text[found.start() - 1 : found.start()]
        if not before or before.isspace() or before in "*_~(|>":
            yield found.start(), found.end()


def _extent(text: str, start: int, limit: int, extra: re.Pattern[str] | None) -> str:
    size = 256  # Growing the window keeps a long line of URLs with no spaces from being read again for each.
    while True:
        rest = _REST.match(text, start, min(start + size, limit))
        url = rest[0] if rest else ""
        stops = [stop.start() for pattern in (_STOP, extra) if pattern and (stop := pattern.search(url))]
        if stops or len(url) < size:
            return url[: min(stops, default=len(url))]
        size *= 4


def _trim(url: str, punctuation: str) -> str:
    """Drop the punctuation that belongs to the sentence."""
    end = len(url)
    counts: Counter[str] | None = None
    while end:
        last = url[end - 1]
        if last in _PAIRS:
            counts = counts or Counter(url[:end])
            if counts[last] <= counts[_PAIRS[last]]:
                break
            counts[last] -= 1
        elif last == ";" and (entity := _FINAL_ENTITY.search(url, max(end - 34, 0), end)):
            end = entity.start() + 1
        elif last not in punctuation:
            break
        end -= 1
    return url[:end]
