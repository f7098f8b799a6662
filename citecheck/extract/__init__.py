"""Text in, `Document` out. Extraction is a pure function of a file's text and its dialect.

A dialect is `name` or `name:options`. The module `citecheck.extract.<name>` reads it, through a function
`scan(found: Collector, options: str) -> None`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from citecheck.document import Document

if TYPE_CHECKING:
    from citecheck.extract.collector import Collector


def extract(text: str, dialect: str) -> Document:
    """The document, with every secret redacted. Raises `UnreadableError` if the text is not of its format."""
    return scan(text, dialect).document()


def scan(text: str, dialect: str) -> "Collector":
    from citecheck.extract.collector import Collector

    name, _, options = dialect.partition(":")
    found = Collector(text)
    import_module(f"citecheck.extract.{name}").scan(found, options)
    return found
