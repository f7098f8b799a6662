"""Markdown, as Hugo renders it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from citecheck.core.document import Details, Kind
from citecheck.core.lazy import regex
from citecheck.formats.collector import Collector
from citecheck.formats.front_matter import json_front_matter
from citecheck.formats.markdown import scan_markdown, without_front_matter
from citecheck.formats.markdown.extensions import definition_terms, explicit_ids, titles
from citecheck.formats.markdown.masks import (
    overwritten,
    with_heading_images_as_links,
    without_code_spans,
    without_fences,
)
from citecheck.formats.markdown.slugs import Numbering, dash_variants, hugo_slug
from citecheck.formats.regions import blank
from citecheck.formats.templates import PLACEHOLDER, TemplateCollector, note_generated, without_expressions
from citecheck.sites.generators.hugo import SHORTCODES
from citecheck.web.redact import redact_text

_OPENING = regex(r"\{\{([<%])")
_CLOSING = {"<": ">}}", "%": "%}}"}
_NAME = regex(r"\s*+(/?)\s*+([\w][\w./-]*+)")
_ARGUMENT = regex(r"""(?:([\w-]++)\s*+=\s*+)?(?:"((?:[^"\\]|\\.)*+)"?|`([^`]*+)`?|([^\s"`]++))""")
_HOLDS_CODE = regex(r"highlight|code(?!tab)|mermaid|math|katex|plantuml|chart|comment|goat", re.IGNORECASE)
_INCLUDES = regex(r"include|readfile|insert|reuse", re.IGNORECASE)
_LONGEST_COMMENT = 2000
_FRAGMENT = regex(r"/?#([^\s)\"'>{]++)")


class _Shortcode(NamedTuple):
    start: int
    end: int
    name: str  # Empty for one that is escaped, as in `{{</* name */>}}`.
    closes: bool
    arguments: dict[str, tuple[int, int, str]]  # The first positional one has the empty name.


def scan(found: Collector, id_style: str = "github", term_ids: bool = False) -> None:
    """The options are Hugo's `autoIDType` and `autoDefinitionTermID`."""
    found = TemplateCollector(found)
    text = without_front_matter(found.text)
    if end := json_front_matter(text)[1]:
        text = blank(text[:end]) + text[end:]
    if "{{" in text:
        text = _scan_shortcodes(found, text)
    text = with_heading_images_as_links(text)
    numberings = [Numbering() for _ in range(3)]

    def anchor_for(title: str) -> str:
        slugs = (hugo_slug(variant, id_style) or "heading" for variant in dash_variants(title))
        likeliest, *others = map(Numbering.unique, numberings, slugs)
        for other in sorted(set(others) - {likeliest}):
            found.anchor(other)
        return likeliest

    for start, title, level, explicit in titles(found, scan_markdown(found, text)):
        if explicit:
            for numbering in numberings:
                numbering.unique(explicit)
        found.heading(start, title, explicit or anchor_for(title), level)
    if "{" in text:
        for name in explicit_ids(without_code_spans(without_fences(text))):
            found.anchor(name)
    if term_ids:
        for term in definition_terms(without_fences(text)):
            found.anchor(anchor_for(term.replace(PLACEHOLDER, "")))
    if "[^" in text:
        note_generated(found, "footnotes are numbered when the site is built", "fn:")
        note_generated(found, "footnotes are numbered when the site is built", "fnref")


def _scan_shortcodes(found: TemplateCollector, text: str) -> str:
    """Hugo expands these before it parses Markdown, so they count inside code too. Returns the text without them."""
    shortcodes = list(_shortcodes(text))
    paired = {shortcode.name for shortcode in shortcodes if shortcode.closes}
    used: dict[str, bool] = {}
    hidden = []
    code: _Shortcode | None = None
    for shortcode in shortcodes:
        if code:
            if shortcode.closes and shortcode.name == code.name:
                hidden.append((code.end, blank(text[code.end : shortcode.start])))
                code = None
        elif shortcode.name and not shortcode.closes:
            if not _scan_arguments(found, shortcode):
                used[shortcode.name] = shortcode.name in paired
            is_empty = text[shortcode.start : shortcode.end - 3].rstrip().endswith("/")
            if shortcode.name in paired and _HOLDS_CODE.search(shortcode.name) and not is_empty:
                code = shortcode
    if used:
        SHORTCODES.put(found.facts, used)
    return overwritten(without_expressions(text, (shortcode[:2] for shortcode in shortcodes)), hidden)


def _scan_arguments(found: TemplateCollector, shortcode: _Shortcode) -> bool:
    """Returns whether the references now say all that the shortcode does."""
    name, arguments = shortcode.name, shortcode.arguments
    main = next((arguments[key] for key in ("", "path", "file", "page") if key in arguments), None)
    if main and name in ("ref", "relref"):
        found.settled.add(shortcode.start)
        fragment = _FRAGMENT.match(found.text, shortcode.end)
        start, end, target = main
        target += f"#{fragment[1]}" if fragment and "#" not in target else ""
        if _is_commented_out(found.text, shortcode.start):  # Hugo still needs the page, but nobody sees the link.
            target = target.partition("#")[0]
        language = arguments.get("lang", (0, 0, ""))[2]
        found.reference(Kind.SITE, start, end, target, Details(site_kind="ref", language=language))
        return True
    if main and _INCLUDES.match(name):
        found.reference(Kind.INCLUDE, *main, Details(construct=name))
        return True
    if "id" in arguments:
        found.anchor(redact_text(arguments["id"][2]))
    for key in ("src", "link", "href", "url"):
        if key in arguments and arguments[key][2]:
            if name == "figure" or ":" in arguments[key][2]:
                found.link(*arguments[key])
            else:
                found.reference(Kind.ARGUMENT, *arguments[key], Details(construct=name))
    return False


def _is_commented_out(text: str, offset: int) -> bool:
    start = max(offset - _LONGEST_COMMENT, 0)
    return text.rfind("<!--", start, offset) > text.rfind("-->", start, offset)


def _shortcodes(text: str) -> Iterator[_Shortcode]:
    position = 0
    unclosed = set()
    while opening := _OPENING.search(text, position):
        start, position = opening.span()
        is_escaped = text.startswith("/*", position)
        closing = f"*/{_CLOSING[opening[1]]}" if is_escaped else _CLOSING[opening[1]]
        if closing in unclosed or (end := text.find(closing, position)) < 0:
            unclosed.add(closing)
            continue
        name = None if is_escaped else _NAME.match(text, position, end)
        arguments: dict[str, tuple[int, int, str]] = {}
        if name:
            for argument in _ARGUMENT.finditer(text, name.end(), end):
                value = argument.lastindex or 0
                arguments.setdefault(argument[1] or "", (*argument.span(value), argument[value]))
        position = end + len(closing)
        yield _Shortcode(start, position, name[2] if name else "", bool(name and name[1]), arguments)
