"""reStructuredText. With the option `sphinx`, roles and directives are left for the site to resolve.

docutils itself is too slow for a hook, and does not say where in a paragraph a link is.
"""

from collections.abc import Iterable

from citecheck.core.document import Details, Kind
from citecheck.core.lazy import regex
from citecheck.formats.collector import Collector
from citecheck.formats.markdown.slugs import Numbering, github_slug
from citecheck.formats.prose import find_full_urls, scan_prose
from citecheck.formats.regions import Regions
from citecheck.formats.rst import tables
from citecheck.formats.rst.blocks import Blocks
from citecheck.formats.rst.inline import unescape
from citecheck.formats.rst.names import Names, NameUse
from citecheck.formats.sphinx_markup import HAS_STANDARD_INCLUDES, INCLUDES, SUBSTITUTIONS, TARGETS, Markup

_DEEPEST_TABLE = 4
_END_OF_URL = regex(r"\\(?![_*])|\*\*|\|")
_SET_BY_SPHINX = ("|version|", "|release|", "|today|", "|translation progress|")


def scan(found: Collector, in_sphinx: bool = False) -> None:
    markup, names = Markup(found, {}, in_sphinx), Names()
    read(markup, names)
    report_names(markup, names)
    if markup.in_sphinx:
        found.facts |= markup.facts
    else:
        numbering = Numbering()
        for title in names.titles:  # GitHub adds its own anchors to those of docutils.
            found.anchor(numbering.unique(github_slug(title)))


def read(markup: Markup, names: Names, depth: int = 0) -> None:
    found, text = markup.found, markup.found.text

    def read_cells(cells: Iterable[tables.Cell]) -> None:
        origin = tables.stitch(cells)
        part, known = Collector(origin.text()), len(names.uses)
        if part.text and depth < _DEEPEST_TABLE:
            read(Markup(part, markup.facts, markup.in_sphinx), names, depth + 1)
            found.absorb(part, origin)
            names.uses[known:] = [NameUse(*origin.span(use.start, use.end), *use[2:]) for use in names.uses[known:]]

    blocks = Blocks(markup, names, read_cells)
    blocks.read()
    spans = blocks.inline.spans
    for start, end, url in find_full_urls(text, Regions(len(text), spans), _END_OF_URL):
        if "{" in url or (url[-1] in "/=" and text.startswith(("<", "|"), end)):
            found.unknown(start, end, url, "it holds a placeholder")
        else:
            found.link(start, end, unescape(url))
        spans.append((start, end, "link"))
    scan_prose(found, text, Regions(len(text), spans))


def report_names(markup: Markup, names: Names) -> None:
    """Record what is used but not defined, and for a site, what is defined."""
    facts = markup.facts
    is_template = markup.found.text.startswith("{%") or "\n{%" in markup.found.text
    for start, end, written, sort in names.undefined():
        if sort == "substitution" and (written in _SET_BY_SPHINX or HAS_STANDARD_INCLUDES.get(facts)):
            continue
        if is_template:
            markup.found.unknown(start, end, written, "it is in a template")
        elif not markup.in_sphinx and INCLUDES.get(facts):
            markup.found.unknown(start, end, written, "an included file may define it")
        else:
            markup.found.reference(Kind.UNDEFINED, start, end, written, Details(construct=sort))
    TARGETS.put(facts, sorted(names.targets))
    SUBSTITUTIONS.put(facts, sorted(names.substitutions))
