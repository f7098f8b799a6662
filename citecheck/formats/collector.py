"""Gathers what a scanner finds, by character offset, and turns it into a redacted `Document`."""

import re
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Any, Literal

from citecheck.core.document import NO_DETAILS, Claim, Details, Document, Heading, Ignore, Kind, Reference
from citecheck.core.lazy import regex
from citecheck.core.mention import Form, Mention
from citecheck.core.text import NOT_UTF_8, UNDECODABLE
from citecheck.web.inspect import web_link
from citecheck.web.redact import redact_text, redact_url

if TYPE_CHECKING:
    from citecheck.formats.markdown.parser import MarkdownParse
    from citecheck.formats.stitched import Stitched

# Earlier versions of a document are read for less: its headings and links, or those and the lines that it cites.
Wanted = Literal["all", "links", "links and lines"]

_SCHEME = regex(r"([A-Za-z][A-Za-z0-9+.-]+):")  # One letter is a drive, not a scheme.
# One with a real password is kept, so that the password is reported.
_URL_TEMPLATE = regex(r"(?i:https?:)?//(?![^/{]*@)[^{]*+(?:\{[{%]|(?<=\$)\{|\{[A-Za-z_][\w.]*+\})")
_RANGE = regex(r"(?<![\d])(?<!:-)([1-9]\d{0,6}+)(?:(?:-L?|:|\.\.)(\d{1,7}+))?")
_CONTRIBUTORS = "ALL-CONTRIBUTORS-LIST:"


class Collector:
    """Offsets index `text`, the file as decoded. A scanner that masks parts of it must keep its length."""

    def __init__(self, text: str, *, wants: Wanted = "all") -> None:
        self.text, self.wants = text, wants
        self.facts: dict[str, Any] = {}  # Plain JSON. Whoever adds text from the document redacts it.
        self.urls: list[tuple[int, int, str]] = []  # Not redacted: only `verify` may look at these.
        self.mentions: dict[Mention, list[int]] = {}  # As `Document.mentions`.
        self.fences: list[tuple[int, int]] = []  # Code blocks that a dialect blanked, and that are still to be read.
        self._references: list[tuple[int, int, Kind, str, Details]] = []
        self._headings: list[tuple[int, str, str, int]] = []
        self._anchors: list[str] = []
        self._comments: list[tuple[int, int, str]] = []
        self._cells: list[tuple[int, int]] = []
        self._claims: list[tuple[int, Claim]] = []
        self.markdown: MarkdownParse | None = None  # What its parser found, for the scanners of prose.
        self.constructs: dict[int, str] = {}  # By offset, how a link is written if that is not the plain way.

    def link(self, start: int, end: int, destination: str) -> None:
        """Any link's destination, decoded. Schemes such as `mailto:` are not citations."""
        destination = destination.strip()
        if "{" in destination and _URL_TEMPLATE.match(destination):
            self.unknown(start, end, destination, "it holds a template expression")
            return
        if destination.startswith("https://"):
            self.urls.append((start, end, destination))
            return
        scheme = ":" in destination and _SCHEME.match(destination)
        name = scheme[1].lower() if scheme else ""
        if name in ("http", "https"):
            self.urls.append((start, end, destination))
        elif destination.startswith("//") and destination.strip("/"):
            self.urls.append((start, end, f"https:{destination}"))
        elif name in ("", "file") or ("." in name and re.fullmatch(r"[^:]+:\d+(-\d+)?", destination)):
            self.reference(Kind.LINK, start, end, destination)

    def reference(self, kind: Kind, start: int, end: int, target: str, details: Details = NO_DETAILS) -> None:
        if details is not NO_DETAILS:
            details = Details._make(redact_text(part) if part and isinstance(part, str) else part for part in details)
        self._references.append((start, end, kind, redact_url(target), details))

    def ranges(self, file: str, start: int, end: int) -> None:
        """Line numbers and ranges of an included file, in any of the usual notations. An open end cites nothing."""
        for numbers in _RANGE.finditer(self.text, start, end):
            lines = f"{numbers[1]}-{numbers[2]}" if numbers[2] else numbers[1]
            self.reference(Kind.RANGE, *numbers.span(), f"{file}:{lines}", Details(file=file))

    def unknown(self, start: int, end: int, target: str, reason: str) -> None:
        self.reference(Kind.UNKNOWN, start, end, target, Details(reason=reason))

    def claim(self, start: int, claim: Claim) -> None:
        """What is said of the work that is cited at `start`. The caller redacts it."""
        self._claims.append((start, claim))

    def heading(self, start: int, text: str, anchor: str, level: int) -> None:
        """Redact the text before making its anchor, or the anchor will spell the secret."""
        self._headings.append((start, redact_text(text).strip(), anchor, level))

    def anchor(self, name: str) -> None:
        self._anchors.append(name)

    def comment(self, start: int, end: int, body: str) -> None:
        """A comment in the format's own syntax, which may be an inline ignore."""
        if "citecheck:" in body:
            self._comments.append((start, end, body))

    def cell(self, start: int, number: int) -> None:
        self._cells.append((start, number))

    def define(self, labels: Collection[str]) -> None:
        """Withdraw the complaints about these labels, such as `[^a]`, which turn out to be defined. In lower case."""
        self._references[:] = [
            row for row in self._references if row[2] is not Kind.UNDEFINED or row[3].casefold() not in labels
        ]

    def absorb(self, part: "Collector", origin: "Stitched") -> None:
        """Take over what was found in text that was stitched together from this one."""
        from citecheck.formats.ignores import reach

        span = origin.span
        self.urls += [(*span(start, end), url) for start, end, url in part.urls]
        self._references += [(*span(row[0], row[1]), *row[2:]) for row in part._references]
        self._headings += [(span(row[0], row[0])[0], *row[1:]) for row in part._headings]
        self._anchors += part._anchors
        for mention, offsets in part.mentions.items():
            if mention.form is not Form.SNIPPET:  # The lines of a snippet are not lines of this text.
                self.mentions.setdefault(mention, []).extend(span(start, start)[0] for start in offsets)
        self.constructs.update({span(start, start)[0]: name for start, name in part.constructs.items()})
        self._claims += [(span(start, start)[0], claim) for start, claim in part._claims]
        self._comments += [
            (*span(start, reach(part.text, start, end, body)), body) for start, end, body in part._comments
        ]

    def document(self) -> Document:
        if UNDECODABLE in self.text:
            self._withdraw_undecodable_urls()
        spans = (self.urls, self._references, self._headings, self._cells)
        at = self.positions([row[0] for rows in spans for row in rows])
        claims = dict(self._claims)
        written = {start: Details(construct=name) for start, name in self.constructs.items()}

        def span(start: int, end: int) -> tuple[int, int, int, int, int]:
            """Line, column, width, end line and end column."""
            line, column = at[start]
            if (last_break := self.text.rfind("\n", start, end)) < 0:
                return line, column, end - start, line, column + end - start
            return line, column, end - start, line + self.text.count("\n", start, end), end - last_break

        # Unlike a set, a dict drops repeats and leaves the rest nearly in order, which sorts far faster.
        return Document(
            [
                Reference(
                    kind,
                    target,
                    *span(start, end),
                    written.get(start, details) if kind is Kind.LINK else details,
                    claims.get(start),
                )
                for start, end, kind, target, details in sorted(dict.fromkeys(self._references))
            ],
            [
                web_link(url, *span(start, end), claims.get(start))
                for start, end, url in sorted(dict.fromkeys(self.urls))
            ],
            [Heading(text, anchor, level, at[start][0]) for start, text, anchor, level in sorted(self._headings)],
            list(dict.fromkeys(self._anchors)),
            (self._ignores() if self._comments else []) + self._contributors(),
            [(*at[start], number) for start, number in sorted(self._cells)],
            self.facts,
            self.mentions,
        )

    def positions(self, offsets: Iterable[int]) -> dict[int, tuple[int, int]]:
        """The line and column of each offset, in one pass over the text."""
        text, found = self.text, {}
        line, line_start, previous = 1, 0, 0
        for offset in sorted(offsets):
            if breaks := text.count("\n", previous, offset):
                line += breaks
                line_start = text.rfind("\n", previous, offset) + 1
            found[offset] = (line, offset - line_start + 1)
            previous = offset
        return found

    def _withdraw_undecodable_urls(self) -> None:
        """Nobody can say what address such a URL means, so it is neither fetched nor counted in Gate C."""
        for start, end, url in self.urls:
            if UNDECODABLE in url:
                self.unknown(start, end, url, NOT_UTF_8)
        self.urls = [(start, end, url) for start, end, url in self.urls if UNDECODABLE not in url]

    def _contributors(self) -> list[Ignore]:
        """A bot writes that list, with anchors that lead nowhere by design, and undoes any repair."""
        start = self.text.find(f"<!-- {_CONTRIBUTORS}START")
        if start < 0 or (end := self.text.find(f"<!-- {_CONTRIBUTORS}END", start)) < 0:
            return []
        return [Ignore(self.text.count("\n", 0, start) + 1, self.text.count("\n", 0, end) + 1, [])]

    def _ignores(self) -> list[Ignore]:
        from citecheck.formats.ignores import Comment, ignored_lines

        at = self.positions(offset for start, end, _ in self._comments for offset in (start, end - 1))
        comments = [Comment(body, *at[start], *at[end - 1]) for start, end, body in sorted(set(self._comments))]
        return ignored_lines(comments, self.text.split("\n"))
