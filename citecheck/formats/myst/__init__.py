"""MyST, the Markdown of Sphinx."""

import re

from citecheck.core.document import Details, Kind
from citecheck.core.lazy import regex
from citecheck.formats import rst
from citecheck.formats.collector import Collector
from citecheck.formats.html.tags import TagScanner
from citecheck.formats.markdown import parser as markdown_parser
from citecheck.formats.markdown import scan_markdown, without_front_matter
from citecheck.formats.markdown.slugs import Numbering, github_slug
from citecheck.formats.myst.blocks import Directive, find_blocks
from citecheck.formats.regions import Regions, blank
from citecheck.formats.rst.names import Names
from citecheck.formats.sphinx_markup import HAS_TITLE, LABELS, OPENS_WITH_TEXT, TERMS, Markup, MarkupValue, SphinxKind
from citecheck.formats.stitched import Stitched

_ROLE_BEFORE = regex(r"(?<!\\)\{([\w:+-]++)\}\Z")
_ROLE_IN_TITLE = regex(r"\{[\w:+-]++\}(?=\S)")
_ID_ATTRIBUTE = regex(r"\{(?:[^{}\n#]{0,200} )?#([\w:.-]++)[^{}\n]{0,200}+\}")
_MATH_LABEL = regex(r"\$\$[ \t]*+\(([^\s()]++)\)|\\label\{([^{}\s]++)\}")
_TERM = regex(r"\n(?![:\s])([^\n]++)")
_DEFINED_TERM = regex(r"\n([^\n]++)(?=\n\n? {0,8}: )")
_SCHEMES = ("project:", "path:", "inv:")


def scan(found: Collector, slug_depth: int = 0) -> None:
    """`slug_depth` is the deepest level of heading that gets a GitHub-like anchor."""
    page = PageScanner(found, slug_depth)
    headings = page.scan(found, without_front_matter(found.text))
    for (start, title, level), anchor in zip(headings, page.finish(headings), strict=True):
        found.heading(start, title, anchor, level)


def _shown(term: str) -> str:
    """A term without its markup."""
    headings = markdown_parser.parse(f"# {term}").headings if "[" in term or "*" in term else ()
    return (headings[0][1] if headings else term).strip().replace("`", "")


class PageScanner:
    """One page, which in a notebook is scanned cell by cell."""

    def __init__(self, found: Collector, slug_depth: int) -> None:
        self._found = found
        self._slug_depth = slug_depth
        self._names = Names()

    def scan(self, part: Collector, text: str) -> list[tuple[int, str, int]]:
        markup = Markup(part, self._found.facts, in_sphinx=True)
        text = self._inline(markup, self._blocks(markup, text))
        return [(start, _ROLE_IN_TITLE.sub("", title), level) for start, title, level in scan_markdown(part, text)]

    def scan_restructured(self, part: Collector) -> None:
        rst.read(Markup(part, self._found.facts, in_sphinx=True), self._names)

    def finish(self, headings: list[tuple[int, str, int]]) -> list[str]:
        """Returns the anchor by which a link should name each heading."""
        numbering, anchors = Numbering(), []
        for _, title, level in headings:
            self._found.anchor(identifier := self._names.define(title, "section"))
            anchors.append(numbering.unique(github_slug(title)) if level <= self._slug_depth else identifier)
        return anchors

    def _blocks(self, markup: Markup, text: str) -> str:
        """Returns the text with all that is not Markdown masked."""
        pieces, kept, glossary = [], 0, None
        for block in find_blocks(text):
            if glossary is not None:
                for term in _TERM.finditer(text, glossary, block.start):
                    markup.note(TERMS, _shown(term[1]))
                glossary = block.end
            masked = block.start
            if isinstance(block, Directive):
                self._directive(markup, block)
                if block.name == "glossary":
                    glossary = block.end
                if block.argument.value and (block.name in OPENS_WITH_TEXT or HAS_TITLE.fullmatch(block.name)):
                    masked = block.argument.end
                    # Dots keep the title from turning into an indented block of code.
                    pieces += [text[kept : block.start], "." * (block.argument.start - block.start - 1), " "]
                    kept = block.argument.start
            elif block.kind == "target":
                self._label(markup, block.value)
            elif block.kind == "comment":
                markup.found.comment(block.start, block.end, block.value)
            else:
                glossary = None
            pieces += [text[kept:masked], blank(text[masked : block.end])]
            kept = block.end
        return "".join(pieces) + text[kept:]

    def _directive(self, markup: Markup, directive: Directive) -> None:
        _, _, name, argument, options, body = directive
        if name == "eval-rst":
            self._restructured(markup, body)
            return
        markup.directive(name or "container", argument, options)
        for option in ("name", "label"):
            if option in options:
                self._label(markup, options[option].value)
        if name == "figure-md" and argument.value:
            self._label(markup, argument.value)
        elif name in ("image", "figure") and "target" in options:
            markup.html_link(options["target"].start, options["target"].end, options["target"].value)
        elif name == "raw" and "html" in argument.value.lower().split():
            TagScanner(markup.found, markup.html_link).feed(body.value, body.start)
        elif name == "toctree":
            for line in re.finditer(r"[^\n]+", body.value):
                markup.toctree_entry(MarkupValue(body.start + line.start(), line[0]), "glob" in options)

    def _restructured(self, markup: Markup, body: MarkupValue) -> None:
        origin = Stitched()
        origin.add(body.value, body.start, body.end)
        part = Collector(body.value)
        self.scan_restructured(part)
        markup.found.absorb(part, origin)

    def _label(self, markup: Markup, name: str) -> None:
        markup.found.anchor(self._names.define(name))
        markup.found.anchor(name.strip())
        markup.note(LABELS, name)

    def _inline(self, markup: Markup, text: str) -> str:
        """Roles, attributes and MyST's own URL schemes. Returns the text with the roles that refer masked."""
        if "{" not in text and "$$" not in text and not any(scheme in text for scheme in _SCHEMES):
            return text
        outline = markdown_parser.parse(text)
        regions = Regions(len(text), outline.spans)
        for found in (*_ID_ATTRIBUTE.finditer(text), *_MATH_LABEL.finditer(text)):
            if regions.at(found.start()).kind == "prose":
                self._label(markup, found[found.lastindex or 0])
        if "{.glossary}" in text:
            for term in _DEFINED_TERM.finditer(text, text.find("{.glossary}")):
                markup.note(TERMS, _shown(term[1]))
        for start, end, _, destination in outline.links:
            if destination.startswith(_SCHEMES):
                start = max(text.rfind(destination, start, end), start)
                markup.found.reference(
                    Kind.SITE,
                    start,
                    min(start + len(destination), end),
                    destination,
                    Details(site_kind=SphinxKind.MYST_LINK),
                )
        pieces, kept = [], 0
        in_headings = {text.rfind("\n", 0, start + 1) for start, _, _ in outline.headings}
        for start, end, kind in sorted(outline.spans):
            if kind == "code" and (role := _ROLE_BEFORE.search(text, max(start - 80, 0), start)):
                written = text[start:end]
                ticks = len(written) - len(written.lstrip("`"))
                refers = markup.role(role[1], MarkupValue(start + ticks, written[ticks:-ticks]).stripped())
                if refers and text.rfind("\n", max(start - 500, 0), start) not in in_headings:
                    pieces += [text[kept:start], re.sub(r"[^\n|]", ".", written)]  # It is no mention of a path.
                    kept = end
        return "".join(pieces) + text[kept:]
