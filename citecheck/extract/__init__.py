"""Text in, `Document` out. Extraction is a pure function of a file's text and its dialect.

A dialect is `name` or `name:options`. The module `citecheck.extract.<name>` reads it, through a function
`scan(found: Collector, options: str) -> None`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from citecheck.cache import encode, key_of
from citecheck.document import Document

if TYPE_CHECKING:
    from citecheck.extract.collector import Collector


def extract(text: str, dialect: str) -> Document:
    """The document, with every secret redacted. Raises `UnreadableError` if the text is not of its format."""
    document = scan(text, dialect).document()
    return document._replace(gist=_gist(document))


def _gist(document: Document) -> str:
    references, links, headings, *rest = document
    if not (document.ignores or document.cells or "claims" in document.facts):  # These go by position.
        parts = [f"{place.kind} {place.target} {place.note}" for place in references]
        parts += [f"{link.url} {link.normalized} {link.flaw} {link.has_secret}" for link in links]
        parts += [f"{heading.level} {heading.anchor} {heading.text}" for heading in headings]
        return key_of(str((len(references), len(links))), *parts, encode(rest))
    return key_of(encode(document))


def scan(text: str, dialect: str) -> "Collector":
    from citecheck.extract.collector import Collector

    name, _, options = dialect.partition(":")
    found = Collector(text)
    import_module(f"citecheck.extract.{name}").scan(found, options)
    return found
