"""What a page shows of its site's conventions. This is a quick look for counting, and no verdict rests on it alone."""

import re
from collections import Counter
from collections.abc import Sequence
from zlib import crc32

from citecheck.core.lazy import regex
from citecheck.core.text import letters
from citecheck.formats.markdown.masks import without_fences
from citecheck.formats.markdown.slugs import github_slug
from citecheck.web.redact import redact_text

# Each choice starts with a fixed character, and looks back from there, since that is far quicker to search for.
_LINK = regex(r"""(?:\]\(<?|\n {0,3}\[[^\[\]\n^]++\]: *+<?|=(?:(?<=\bhref=)|(?<=\bto=))["'])([^\s()<>"'{}]++)""")
_LABEL = regex(r"\[(?:(?<=\]\[)`?(\w++(?:\.\w++)++)`?\]|`?(\w++(?:\.\w++)++)`?\]\[\])")
_HEADING = regex(r"^#{1,6} (.{1,500})", re.MULTILINE)
# `{#id}`, `{: #id }`, `{/* id */}`, `[[id]]`, `[#id]` and `:id=id`.
_ID = regex(
    r"\\?\{:? *+#([^\s{}\\]++)[^{}]*+\}|\{/\* *+#?([^\s*]++) *+\*/\}|\[\[([^\s\]]++)\]\]|\[#([\w-]++)\]|:id=(\S++)"
)
_COMPONENT = regex(r"<[A-Z][^<>]{0,500}+|\{[{%][^{}]{0,500}+|^[a-z_]++:$", re.MULTILINE)
_ADDRESS = regex(r"""^(?:slug|permalink|path|url|id|redirect_from|aliases):.*(?:\n\s*+- .*)*+""", re.MULTILINE)
_MOST_PAGES = 500


def sample_of(pages: Sequence[str]) -> list[str]:
    """A fixed part of each large top folder. It says as much of a site as the whole, and most edits are outside it."""
    sizes = Counter(page.partition("/")[0] for page in pages)
    steps = {folder: 1 << ((size - 1) // _MOST_PAGES).bit_length() for folder, size in sizes.items()}
    return [page for page in pages if crc32(page.encode("utf-8", "replace")) % steps[page.partition("/")[0]] == 0]


def citations(text: str) -> dict[str, list[str]]:
    """Its local links, and its dotted labels."""
    prose = "\n" + without_fences(text)
    links = [redact_text(link) for link in _LINK.findall(prose) if ":" not in link and not link.startswith("//")]
    labels = (first or second for first, second in _LABEL.findall(prose))
    return {"links": links, "labels": [label for label in labels if f"[{label}]:" not in prose]}


def given_ids(text: str) -> list[str]:
    """The ids that its headings are given, in any generator's syntax, and the slugs of those headings without them."""
    found = []
    for heading in _HEADING.findall(without_fences(text)):
        if given := max(_ID.finditer(heading), key=re.Match.start, default=None):  # The title may look like one.
            found += [given[given.lastindex or 0], github_slug(heading[: given.start()])]
        elif "][" in heading:  # A link whose label only the site defines.
            found.append(github_slug(re.sub(r"(?<=\])\[[^\[\]]*+\]", "", heading)))
    return list(map(redact_text, found))


def component_words(text: str) -> str:
    """The letters of its components, template tags and front matter lists, from which a site may make anchors."""
    return " ".join(letters(redact_text(tag)) for tag in _COMPONENT.findall(without_fences(text)))


def own_addresses(text: str) -> list[str]:
    """The words in the front matter that may choose the page's address."""
    matter = text.partition("\n---")[0] if text.startswith("---") else ""
    return sorted(set(re.findall(r"[\w.-]+", redact_text(" ".join(_ADDRESS.findall(matter))))))
