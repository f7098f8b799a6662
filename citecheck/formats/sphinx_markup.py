"""What roles and directives mean, whether they are written in reStructuredText or in MyST.

In a Sphinx site they become references of the kinds in `SphinxKind`, which `sites.labels.sphinx` resolves.
"""

import re
from enum import StrEnum
from typing import Any, Literal, NamedTuple

from citecheck.core.document import Details, Fact, Kind
from citecheck.core.lazy import regex
from citecheck.core.text import composed
from citecheck.formats.collector import Collector
from citecheck.web.identifiers import identifier
from citecheck.web.redact import redact_text

Body = Literal["prose", "literal", "unknown"]


class SphinxKind(StrEnum):
    LABEL = "label"  # This and the next two are names that any page may define.
    TERM = "term"
    ANY = "any"
    ROLE = "role"  # One whose meaning depends on `conf.py`.
    DOC = "doc"  # This and the next are pages, named without their extension.
    TOCTREE = "toctree"
    FILE = "file"  # An image, a download or an include.
    EXCERPT = "excerpt"  # The part of a file that an option selects.
    MYST_LINK = "myst"  # A link in one of MyST's own URL schemes.


# What a document defines.
LABELS = Fact[list[str]]("labels", list)
TERMS = Fact[list[str]]("terms", list)
CITATIONS = Fact[list[str]]("citations", list)
TARGETS = Fact[list[str]]("targets", list)
SUBSTITUTIONS = Fact[list[str]]("substitutions", list)
ROLES = Fact[list[str]]("roles", list)
OBJECTS = Fact[list[str]]("objects", list)  # The last name of each Python object that it describes by hand.
# What it brings in.
INCLUDES = Fact[list[str]]("includes", list)
TOCTREE_ENTRIES = Fact[list[str]]("toctree", list)
STUB_FOLDERS = Fact[list[str]]("stubs", list)  # Where autosummary writes pages.
HAS_STANDARD_INCLUDES = Fact[bool]("standard includes", bool)  # They come with docutils, and name characters.
USES_EXTENSIONS = Fact[bool]("extended", bool)  # An extension's directive may add anchors.

OPENS_WITH_TEXT = frozenset(
    "attention caution danger error hint important note replace seealso tip todo warning".split()
)
HAS_TITLE = regex(r"admonition|centered|rubric|sidebar|topic|deprecated|version.*|(?:list-|csv-)?table")
_TEXT_ROLES = frozenset(
    "abbr abbreviation ab ac acronym code command dfn emphasis file guilabel i index kbd literal mailheader makevar "
    "manpage math menuselection mimetype newsgroup program raw regexp samp strong sub sub-ref subscript sup "
    "superscript t title title-reference".split()
)
_KINDS = {
    "ref": SphinxKind.LABEL,
    "numref": SphinxKind.LABEL,
    "eq": SphinxKind.LABEL,
    "term": SphinxKind.TERM,
    "doc": SphinxKind.DOC,
    "any": SphinxKind.ANY,
}
_PROSE = frozenset(
    "admonition attention caution centered class compound container contents csv-table danger deprecated epigraph "
    "error figure footer glossary header highlights hint hlist ifconfig important list-table note only pull-quote "
    "replace rst-class rubric seealso sidebar table tip todo topic versionadded versionchanged versionremoved warning "
    "version-added version-changed version-deprecated version-removed".split()
)
_LITERAL = frozenset(
    "codeauthor currentmodule date default-domain default-role highlight image include index literalinclude math meta "
    "moduleauthor parsed-literal raw role sectionauthor sectnum tabularcolumns target-notes title toctree "
    "unicode".split()
)
# Extensions name their directives freely, but those that hold a program or a diagram mostly say so.
_HOLDS_CODE = regex(
    r"code|source|console|prompt|shell|terminal|exec|python|jupyter|doctest|^test|output|literal|plot|graph|diag|uml"
    r"|mermaid|tikz|latex|math|json|yaml|sql|grammar|productionlist|snippet|autosummary|bibliography|^raw|^http:example"
)
_DESCRIBES = regex(r"(?:py:)?(?:module|class|exception|function|decorator|\w*method|attribute|property|data|type)")
_AUTODOC = regex(r"auto(?:module|class|exception|function|decorator|method|attribute|property|data)")
_SIGNATURE = regex(r"^\s*+(?:async )?([\w.]++)", re.MULTILINE)
_CITE = regex(r"(?:foot)?cite(?::[a-z]+)?")
_KEY = regex(r"\{[^{}]*+\}|([^\s,{}]++)")
_TEMPLATE = regex(r"\{[{%]|\A\|[^|]+\|")
_SELECTORS = ("lines", "pyobject", "start-after", "start-at", "end-before", "end-at")


class MarkupValue(NamedTuple):
    """A role's content, a directive's argument, an option's value or a line of a toctree."""

    start: int
    value: str

    @property
    def end(self) -> int:
        return self.start + len(self.value)

    def stripped(self) -> "MarkupValue":
        return MarkupValue(self.end - len(self.value.lstrip()), self.value.strip())


def normal_name(name: str) -> str:
    return composed(redact_text(" ".join(name.split())).lower())


def name_of(written: str, sort: str) -> str:
    """The name inside `[#name]` or `|name|`."""
    if sort in ("footnote", "citation", "substitution"):
        written = written[1:-1].removeprefix("#" if sort == "footnote" else "")
    return normal_name(written)


def body_of(directive: str) -> Body:
    if directive in _PROSE:
        return "prose"
    return "literal" if directive in _LITERAL or _HOLDS_CODE.search(directive) else "unknown"


def split_title(content: MarkupValue) -> tuple[str, MarkupValue]:
    """The two parts of `title <target>`. The title is empty where there is only a target."""
    opening = content.value.rfind("<")
    if opening <= 0 or not content.value.endswith(">") or content.value[opening - 1] == "\\":
        return "", content
    return content.value[:opening].strip(), MarkupValue(content.start + opening + 1, content.value[opening + 1 : -1])


class Markup:
    """Records the roles and directives of one document in `found`, and its facts in `facts`."""

    def __init__(self, found: Collector, facts: dict[str, Any], in_sphinx: bool) -> None:
        self.found = found
        self.facts = facts
        self.in_sphinx = in_sphinx
        self._module = ""  # The Python module that names are looked up in.

    def note(self, fact: Fact[list[str]], value: str) -> None:
        fact.edit(self.facts).append(redact_text(value))

    def role(self, name: str, content: MarkupValue) -> bool:
        """Returns whether the role refers to something."""
        name = name.lower().removeprefix("std:")
        if name in _TEXT_ROLES or name in ROLES.get(self.facts)[:100]:
            return False
        if _CITE.fullmatch(name):
            for key in _KEY.finditer(content.value):
                if key[1]:
                    start, end = content.start + key.start(), content.start + key.end()
                    self.found.reference(Kind.KEY, start, end, key[1], Details(construct=name))
            return True
        target = split_title(content)[1].stripped()
        if content.value.startswith("!") or not target.value:  # The mark for "do not make a link".
            return False
        if name == "download":
            self.file(target)
        elif name in ("doi", "arxiv", "pmid") and not (work := identifier(name, target.value)).defect:
            self.found.link(target.start, target.end, work.url)
        elif "://" in target.value and name not in _KINDS:
            self.found.link(target.start, target.end, "".join(target.value.split()))
        else:
            self._refer(_KINDS.get(name, SphinxKind.ROLE), target, name)
        return True

    def directive(self, name: str, argument: MarkupValue, options: dict[str, MarkupValue]) -> None:
        """The argument and the options. The body is for the caller to read."""
        if name in ("image", "figure"):
            self.file(argument, "image")
        elif name == "include" and argument.value.startswith("<"):
            HAS_STANDARD_INCLUDES.put(self.facts, True)
        elif name in ("include", "literalinclude"):
            self._include(name, argument, options)
        elif name in ("raw", "csv-table"):
            for option in ("file", "url"):
                if option in options:
                    self.file(options[option], "include")
        elif name == "role":
            self.note(ROLES, argument.value.partition("(")[0].strip().lower())
        elif name == "autosummary" and "toctree" in options:
            self.note(STUB_FOLDERS, options["toctree"].value)
        elif name in ("card", "grid-item-card", "button-link", "button-ref"):
            self._design_element(name, argument, options)
        if self.in_sphinx:
            self._python_directive(name, argument)
        if name not in _PROSE and name not in _LITERAL and not name.startswith(("code", "sourcecode")):
            USES_EXTENSIONS.put(self.facts, True)

    def html_link(self, start: int, end: int, destination: str) -> None:
        if _TEMPLATE.search(destination):
            self.found.unknown(start, end, destination, "it holds a template expression")
        else:
            self.found.link(start, end, destination)

    def toctree_entry(self, line: MarkupValue, is_glob: bool) -> None:
        target = split_title(line.stripped())[1]
        if "://" in target.value:
            self.found.link(target.start, target.end, target.value)
        elif target.value not in ("", "self") and not (is_glob and re.search(r"[*?\[]", target.value)):
            self._refer(SphinxKind.TOCTREE, target, "toctree")
            self.note(TOCTREE_ENTRIES, target.value)

    def file(self, path: MarkupValue, use: str = "download") -> None:
        written = re.sub(r"[ \t]*\n\s*+", "", path.value[:5000]).replace("\\ ", " ")
        if not written:
            return
        if _TEMPLATE.search(written):
            self.found.unknown(path.start, path.end, written, "it holds a template expression")
        elif self.in_sphinx and not re.match(r"[A-Za-z][\w+.-]+:|//", written):
            self.found.reference(
                Kind.SITE, path.start, path.end, written, Details(site_kind=SphinxKind.FILE, construct=use)
            )
        elif written.endswith(".*") or (written.startswith("/") and use != "image" and written[1:2] != "/"):
            self._refer(SphinxKind.FILE, path, use)
        else:
            self.found.link(path.start, path.end, written)

    def _design_element(self, name: str, argument: MarkupValue, options: dict[str, MarkupValue]) -> None:
        """A card or a button of sphinx-design. An option says whether it links to a URL, a page or a label."""
        target = argument if name.startswith("button") else options.get("link")
        given = options.get("link-type") or options.get("ref-type")
        link_type = given.value.strip() if given else "any" if name == "button-ref" else "url"
        if target and (target := target.stripped()).value:
            if link_type == "url":
                self.html_link(target.start, target.end, "".join(target.value.split()))
            else:
                self._refer(_KINDS.get(link_type, SphinxKind.ANY), target, link_type)
        for option in ("img-top", "img-bottom", "img-background"):
            if option in options:
                self.file(options[option], "image")

    def _python_directive(self, name: str, argument: MarkupValue) -> None:
        if _DESCRIBES.fullmatch(name):
            for signature in _SIGNATURE.findall(argument.value):
                for part in signature.split("."):
                    self.note(OBJECTS, part)
        elif _AUTODOC.fullmatch(name) and (written := _SIGNATURE.match(argument.value)):
            self._refer(SphinxKind.ROLE, MarkupValue(argument.start + written.start(1), written[1]), name)
        if name.removeprefix("py:") in ("module", "currentmodule", "automodule"):
            self._module = argument.value.strip()[:200]

    def _include(self, name: str, path: MarkupValue, options: dict[str, MarkupValue]) -> None:
        self.file(path, "include")
        if name == "include" and not options.keys() & {"literal", "code"}:
            self.note(INCLUDES, path.value)
        # Numbers count from the start of the file only if nothing else has narrowed it first.
        selectors = [option for option in _SELECTORS if option in options and self.in_sphinx]
        numbered = "lines" if selectors == ["lines"] else "" if selectors or "prepend" in options else "emphasize-lines"
        if self.in_sphinx and numbered in options:
            self.found.ranges(path.value, options[numbered].start, options[numbered].end)
        for option in selectors:
            if option != numbered and (part := options[option]).value:
                details = Details(site_kind=SphinxKind.EXCERPT, construct=option, file=path.value)
                self.found.reference(Kind.SITE, part.start, part.end, part.value, details)

    def _refer(self, kind: SphinxKind, target: MarkupValue, construct: str) -> None:
        written = " ".join(target.value.split())
        if _TEMPLATE.search(written):
            self.found.unknown(target.start, target.end, written, "it holds a template expression")
        elif not self.in_sphinx:
            reason = "only Sphinx can follow it, and the document is not in a Sphinx site"
            self.found.unknown(target.start, target.end, written, reason)
        else:
            module = self._module if kind is SphinxKind.ROLE else ""
            details = Details(site_kind=kind, construct=construct, file=module)
            self.found.reference(Kind.SITE, target.start, target.end, written, details)
