"""Text in, `Document` out. Extraction is a pure function of a file's text and its dialect."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from citecheck.core.dialect import Dialect
from citecheck.core.document import Document, Heading
from citecheck.core.lazy import imported
from citecheck.formats.table import BY_NAME

if TYPE_CHECKING:
    from citecheck.formats.collector import Collector, Wanted


def extract(text: str, dialect: Dialect | str, wants: "Wanted" = "all") -> Document:
    """The document, with every secret redacted. Raises `UnreadableError` if the text is not of its format."""
    return scan(text, dialect, wants).document()


def extract_headings(text: str, dialect: Dialect | str) -> Sequence[Heading]:
    """Those of `extract`, in less than half the time."""
    return extract(text, dialect, "links").headings


def scan(text: str, dialect: Dialect | str, wants: "Wanted" = "all") -> "Collector":
    """A format's name stands for its plain dialect."""
    from citecheck.formats.collector import Collector

    name, scanner, options = Dialect(dialect) if isinstance(dialect, str) else dialect
    found = Collector(text, wants=wants)
    imported(scanner or BY_NAME[name].scan)(found, **dict(options))
    return found
