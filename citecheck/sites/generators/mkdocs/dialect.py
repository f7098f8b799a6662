"""Markdown, as MkDocs renders it with Python-Markdown and its common extensions."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator

from citecheck.core.document import NO_DETAILS, Details, Kind
from citecheck.core.lazy import regex
from citecheck.formats.collector import Collector
from citecheck.formats.markdown import scan_markdown, without_front_matter
from citecheck.formats.markdown.extensions import Title, explicit_ids, markdown_headings, source_line, titles
from citecheck.formats.markdown.masks import without_code_spans, without_fences
from citecheck.formats.markdown.slugs import PythonMarkdownNumbering, python_markdown_slug
from citecheck.formats.templates import (
    TemplateCollector,
    find_expressions,
    note_generated,
    stands_alone,
    without_expressions,
)
from citecheck.sites.generators.mkdocs import API_OBJECTS, COMMENTED
from citecheck.sites.generators.mkdocs.blocks import flattened, opened_up
from citecheck.web.redact import redact_text

_SNIPPET = regex(r"""^[ \t>]*+-++8<-++(?:[ \t]++(?:"([^"\n]++)"|'([^'\n]++)'))?[ \t]*+$""", re.MULTILINE)
_SNIPPET_LINE = regex(r"^[ \t>]*+([^\s;](?:[ \t]*+\S++)*+)", re.MULTILINE)
_NUMBERED = regex(r":[\d:,]++\Z")
_INCLUDE = regex(r"""\{%[-+]?\s*+include(?:-markdown)?\s++["']([^"'\n]++)""")
_BANG_INCLUDE = regex(r"\{!>?[ \t]*+([^\s!{}]++)[^!{}\n]*+!\}")
_API = regex(r"^[ \t#]*+::: ?([\w.]\S*+)", re.MULTILINE)
_TAB = regex(r"""^[ \t]*+(?:===[+!]{0,2} ++"(.*)"|/{3,}+ tab \| (.*))""", re.MULTILINE)
_TIGHT_HEADING = regex(r"^#{1,6}+([^\s#].*)", re.MULTILINE)
_DEFINITION = regex(r"^[ \t]*+\[([^\[\]\n^][^\[\]\n]*+)\]:[ \t]*+<?([^\s>]++)", re.MULTILINE)
_FOOTNOTE = regex(r"\[\^([^\[\]\n]++)\]:")
_FENCE_ATTRIBUTES = regex(r"(?:```|~~~) ?(\{[^{}\n]*+\})")
_HIGHLIGHTS = regex(r"""[ \t>]*+(?:```|~~~).*?\bhl_lines=["']([\d -]++)""")
_SHORT_COMMENT = regex(r"<!--([^<>\n]{1,200}?)-->")
# What the emoji, smarty and smartsymbols extensions turn into characters that a slug drops.
_DECORATION = regex(r":[\w+-]++:|<?-{2,3}>?|\((?:c|r)\)|\+/-|=/=")
_DECORATING = {"emoji", "smarty", "smartsymbols"}


class _PageCollector(TemplateCollector):
    """Unlike in CommonMark, a link definition may follow a line of text directly."""

    definitions: dict[str, re.Match[str]]

    def reference(self, kind: Kind, start: int, end: int, target: str, details: Details = NO_DETAILS) -> None:
        definition = self.definitions.get(target[1:-1].casefold()) if kind is Kind.UNDEFINED else None
        if not definition:
            super().reference(kind, start, end, target, details)
        elif "{" not in definition[2]:
            self.link(*definition.span(2), definition[2])


def scan(found: Collector, features: Collection[str] = (), slugify: str = "ascii", separator: str = "-") -> None:
    """`features` names the extensions and plugins in use. The other options are those of `toc`."""
    found = _PageCollector(found)
    whole = without_front_matter(found.text)
    text = flattened(without_fences(whole, noting=found.fences), features)
    prose = without_code_spans(text)
    for start, end, is_snippet in _includes(whole, features):
        _add_include(found, start, end, is_snippet, is_prose=not prose[start].isspace())
        if is_snippet and _NUMBERED.search(text, start, end):  # In prose, `a.py:6:8` would be a line and a column.
            text = text[:start] + "x" * (end - start) + text[end:]
    found.definitions = {line[1].casefold(): line for line in _DEFINITION.finditer(prose)}
    expressions = list(find_expressions(prose))
    if ("macros" in features or "hooks" in features) and any(stands_alone(text, *span) for span in expressions):
        note_generated(found, "a macro or a hook may add anchors to the page")
    if ":::" in prose:
        for line in _API.finditer(prose):
            API_OBJECTS.edit(found.facts).append(redact_text(line[1]))
            if "mkdocstrings" in features:
                found.reference(Kind.SITE, *line.span(1), line[1], Details(site_kind="object"))
    headings = scan_markdown(found, opened_up(found, without_expressions(text, expressions)))
    _name_headings(found, headings, prose, features, slugify, separator)
    for name in explicit_ids("\n".join(_FENCE_ATTRIBUTES.findall(whole))):
        found.anchor(name)
    if "hooks" in features:  # Hooks commonly take their orders from comments.
        COMMENTED.put(found.facts, sorted(set(redact_text(" ".join(_SHORT_COMMENT.findall(prose))).split())))
    for label in _FOOTNOTE.findall(prose):
        found.anchor(f"fn:{label}")
        found.anchor(f"fnref:{label}")


def _includes(text: str, features: Collection[str]) -> Iterator[tuple[int, int, bool]]:
    """Where each path is, and whether it is a snippet's. These are expanded inside code too."""
    if "snippets" in features and "8<" in text:
        block = None
        for marker in _SNIPPET.finditer(text):
            if marker.lastindex:
                yield *marker.span(marker.lastindex), True
            elif block is None:
                block = marker.end()
            else:
                yield from ((*line.span(1), True) for line in _SNIPPET_LINE.finditer(text, block, marker.start()))
                block = None
    if "include-markdown" in features or "macros" in features:
        yield from ((*include.span(1), False) for include in _INCLUDE.finditer(text))
    if "include" in features:
        yield from ((*include.span(1), False) for include in _BANG_INCLUDE.finditer(text))


def _add_include(found: Collector, start: int, end: int, is_snippet: bool, is_prose: bool) -> None:
    written = found.text[start:end]
    if "://" in written:
        found.link(start, end, written)
        if is_prose:
            note_generated(found, "the page includes text from the web")
    else:
        path, _, part = written.partition(":")
        details = Details(construct="snippet", part=part) if is_snippet else NO_DETAILS
        found.reference(Kind.INCLUDE if is_prose else Kind.EMBED, start, start + len(path), path, details)
        if part and not part.strip("0123456789:,-"):
            found.ranges(path, end - len(part), end)
        elif not (part or is_prose):
            line = found.text.rfind("\n", 0, start)
            # The numbers are the file's only if it is the first thing in the block.
            if fence := _HIGHLIGHTS.match(found.text, found.text.rfind("\n", 0, max(line, 0)) + 1, max(line, 0)):
                found.ranges(path, *fence.span(1))


def _name_headings(
    found: Collector,
    headings: list[tuple[int, str, int]],
    prose: str,
    features: Collection[str],
    style: str,
    separator: str,
) -> None:
    if "attr_list" in features:
        named, taken = list(titles(found, headings, re.compile(r":?\s*+\S"))), explicit_ids(prose)
    else:
        named, taken = [Title(*heading, "") for heading in markdown_headings(found, headings)], []
    named += [Title(line.start(), redact_text(line[1]), 1, "") for line in _TIGHT_HEADING.finditer(prose)]
    named.sort()
    numbering, undecorated = PythonMarkdownNumbering(taken), PythonMarkdownNumbering(taken)
    anchors = []
    for start, text, level, explicit in named:
        anchors.append(explicit or numbering.unique(python_markdown_slug(text, style, separator)))
        found.heading(start, text, anchors[-1], level)
        if not explicit and _DECORATING.intersection(features):
            taken.append(undecorated.unique(python_markdown_slug(_DECORATION.sub("", text), style, separator)))
    if style == "custom":
        note_generated(found, "the site makes anchors with a function of its own")
    starts = [title.start for title in named]
    if "tab-ids" in features:
        for tab in _TAB.finditer(prose):
            label = _DECORATION.sub("", source_line(found, tab.start(tab.lastindex or 0)))
            slug = python_markdown_slug(redact_text(label), "pymdownx")
            above = bisect_right(starts, tab.start())
            taken += [slug, f"{anchors[above - 1]}{separator}{slug}" if above else slug]
    for name in sorted(set(taken) - set(anchors)):
        found.anchor(name)
