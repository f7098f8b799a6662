"""Markdown, as mdBook renders it."""

from citecheck.core.document import Details, Kind
from citecheck.core.lazy import regex
from citecheck.core.text import composed
from citecheck.formats.collector import Collector
from citecheck.formats.markdown import scan_markdown, without_front_matter
from citecheck.formats.markdown.extensions import definition_terms, titles
from citecheck.formats.markdown.masks import without_code_spans, without_fences
from citecheck.formats.markdown.slugs import Numbering, dash_variants, mdbook_slug
from citecheck.formats.templates import TemplateCollector, find_expressions, note_generated, without_expressions

_DIRECTIVE = regex(r"\{\{\s*+#([\w-]++)\s*+(?P<path>[^\s:}]*+):?(?P<part>[^\s}]*+)")
_ANY_BRACES = regex("")
_FOOTNOTE = regex(r"\[\^([^\s\[\]]++)\]:")
_CUSTOM_ELEMENT = regex(r"<([A-Z][a-z]\w*+)[\s/>]")
_PREPROCESSED = "a preprocessor may add anchors to the page"


def scan(found: Collector, has_preprocessors: bool = False) -> None:
    found = TemplateCollector(found)
    text = without_front_matter(found.text)
    prose = without_fences(text)
    if "{{" in text:
        bare = without_code_spans(prose)
        spans = [(start, end) for start, end in find_expressions(text) if text[start - 1 : start] != "\\"]
        for start, end in spans:
            _scan_directive(found, start, end, is_prose=bare[start] == "{")
        text = without_expressions(text, [(start, end) for start, end in spans if bare[start] == "{"])
    headings = scan_markdown(found, text)
    _name_headings(found, headings)
    for term in definition_terms(prose):
        found.anchor(mdbook_slug(term).lower())
    for label in _FOOTNOTE.findall(prose):
        found.anchor(label)
        found.anchor(f"footnote-{label}")
        note_generated(found, "footnote marks are numbered when the book is built", f"fr-{label}-")
    if has_preprocessors:
        for element in _CUSTOM_ELEMENT.findall(prose):
            note_generated(found, _PREPROCESSED, f"{element.lower()}-")
        if "```admonish" in text:
            note_generated(found, _PREPROCESSED, "admonition")


def _scan_directive(found: Collector, start: int, end: int, is_prose: bool) -> None:
    """mdBook expands these before it parses Markdown, so they count inside code too."""
    directive = _DIRECTIVE.match(found.text, start, end)
    if not directive:
        return
    if directive[1] in ("include", "rustdoc_include", "playground") and directive["path"]:
        kind = Kind.INCLUDE if is_prose and directive[1] == "include" else Kind.EMBED
        found.reference(kind, *directive.span("path"), directive["path"], Details(part=directive["part"]))
        if directive["part"] and not directive["part"].strip("0123456789:"):
            found.ranges(directive["path"], *directive.span("part"))
    elif is_prose and directive[1] != "title":
        note_generated(found, _PREPROCESSED)


def _name_headings(found: Collector, headings: list[tuple[int, str, int]]) -> None:
    """A book does not say which release builds it, so the anchors of both 0.4 and 0.5 count."""
    numberings = [Numbering() for _ in range(4)]
    written = {title.start: title for title in titles(found, headings, _ANY_BRACES)}
    for start, text, level in headings:
        _, text, _, explicit = written.get(start, (start, text, level, ""))
        slugs = [mdbook_slug(variant).lower() for variant in dash_variants(composed(text))]
        slugs.append(mdbook_slug(composed(text)).encode().lower().decode())
        anchors = [explicit] if explicit else list(map(Numbering.unique, numberings, slugs))
        found.heading(start, text, anchors[0], level)
        for other in sorted(set(anchors) - {anchors[0]}):
            found.anchor(other)
