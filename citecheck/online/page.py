"""Read a fetched HTML page.

It is scanned in one pass and no tree is built: HTML5's tree rules take quadratic time and memory on
markup that a hostile server can send.
"""

import codecs
import html
import re
from contextlib import suppress
from functools import cached_property

from citecheck.online.reply import Reply

_ATTRIBUTES = r"""(?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?)*+"""
# Each branch matches to the end of the page if it must, and never fails late, so the scan is linear.
_MARKUP = re.compile(
    rf"""<(?: !--.*?(?:-->|\Z)
            | (?P<raw>script|style|title|noscript)(?=[\s/>])(?P<its>{_ATTRIBUTES})>?
              (?P<content>.*?)(?:</(?P=raw)[^>]*+>?|\Z)
            | (?P<tag>/?[a-z][^\s/>]*+)(?P<attributes>{_ATTRIBUTES})>?
            | [!?][^>]*+>? )""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_ATTRIBUTE = re.compile(r"""([^\s=/]++)(?:\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|(\S*+)))?""")
_INLINE = frozenset("a abbr b code em i mark small span strong sub sup u wbr".split())
_SEAM = "\0"  # Stands for an inline tag, which may or may not end a word.
_CHARSET = re.compile(
    r"""charset\s{0,9}=[\s"']{0,9}((?:utf-?(?:8|16)|iso|windows|cp|gb|big5|shift|euc|koi8|latin)[\w-]{0,20})""",
    re.IGNORECASE | re.ASCII,
)
_REFRESH = re.compile(r"""\s*+(\d{1,9}+)[\d.]*+\s*+[;,]\s*+(?:url\s*+=\s*+)?["']?([^"']++)""", re.IGNORECASE)
_REFRESH_SECONDS = 10  # A longer wait is a page that is meant to be read, or a session's timeout.
_SHELL_CHARACTERS = 200
TITLE_SEPARATORS = "-–—|·•:~»"


class Page:
    def __init__(self, source: str, cut_off: bool = False) -> None:
        self.source = source
        self.cut_off = cut_off
        self.window_title = ""
        self.meta: dict[str, str] = {}  # By name, property or http-equiv, in lower case.
        self.scripts: list[tuple[str, str]] = []  # Attributes and content.
        self._attributes: list[str] = []
        self._pieces: list[str] = []
        self._first: dict[str, int] = {}  # Where in the pieces each kind of tag first stands.
        self._scan(source.replace(_SEAM, ""))

    @cached_property
    def text(self) -> str:
        return _plain("".join(self._pieces).replace(_SEAM, ""))

    @cached_property
    def parted_text(self) -> str:
        """The text with a space for every tag."""
        return _plain("".join(self._pieces).replace(_SEAM, " "))

    @cached_property
    def anchors(self) -> set[str]:
        tags = (_parse_attributes(text) for text in self._attributes if re.search("(?i)id|name", text))
        return {tag[key] for tag in tags for key in ("id", "name") if key in tag}

    @property
    def heading(self) -> str:
        return self._between("h1", "/h1") if "/h1" in self._first else ""

    @property
    def is_shell(self) -> bool:
        """Whether scripts draw what a reader sees, so that the markup says nothing of it."""
        return len(self.text) < _SHELL_CHARACTERS and any("json" not in attributes for attributes, _ in self.scripts)

    @property
    def publisher(self) -> str:
        return self._meta("og:site_name", "citation_journal_title", "citation_publisher", "dc.publisher")

    @property
    def title(self) -> str:
        title = self._meta("citation_title", "og:title") or self.window_title
        rest = title.removesuffix(self.publisher).rstrip()
        return (rest[:-1].rstrip() or title) if rest != title and rest.endswith(tuple(TITLE_SEPARATORS)) else title

    @property
    def snippet(self) -> str:
        return self._meta("description", "og:description") or self._between("p", "/p") or self.text

    @property
    def refresh(self) -> str | None:
        """Where a meta refresh sends the reader at once."""
        found = _REFRESH.match(self.meta.get("refresh", ""))
        return found[2].strip() if found and int(found[1]) <= _REFRESH_SECONDS else None

    def _scan(self, source: str) -> None:
        pieces, position = self._pieces, 0
        for found in _MARKUP.finditer(source):
            pieces.append(source[position : found.start()])
            position = found.end()
            raw, its, content, tag, attributes = found.groups("")
            if tag := tag.lower():
                self._first.setdefault(tag, len(pieces))
                pieces.append(_SEAM if tag.lstrip("/") in _INLINE else " ")
                if tag == "meta":
                    self._note_meta(_parse_attributes(attributes))
                elif attributes:
                    self._attributes.append(attributes)
            elif raw.lower() == "script":
                self.scripts.append((its.lower(), content))
            elif raw.lower() == "title" and not (self.window_title or "svg" in self._first):
                self.window_title = _plain(content)
        pieces.append(source[position:])

    def _note_meta(self, attributes: dict[str, str]) -> None:
        for key in ("name", "property", "http-equiv", "itemprop"):
            if key in attributes:
                self.meta.setdefault(attributes[key].lower(), " ".join(attributes.get("content", "").split()))

    def _meta(self, *names: str) -> str:
        return next(filter(None, map(self.meta.get, names)), "")

    def _between(self, opening: str, closing: str) -> str:
        pieces = self._pieces[self._first[opening] : self._first.get(closing)] if opening in self._first else []
        return _plain("".join(pieces).replace(_SEAM, ""))


def page_of(reply: Reply) -> Page | None:
    """None unless the reply is HTML."""
    kind = reply.media_type
    is_html = kind in ("text/html", "application/xhtml+xml") if kind else reply.body.lstrip().startswith(b"<")
    return Page(_decode(reply), reply.cut_off) if is_html else None


def _decode(reply: Reply) -> str:
    body = reply.body
    if body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return body.decode("utf-16", "replace")
    if body.startswith(codecs.BOM_UTF8):
        return body.decode("utf-8-sig", "replace")
    if named := _CHARSET.search(f"{reply.headers.get('content-type', '')} {body[:2048].decode('latin-1')}"):
        with suppress(LookupError, ValueError):
            encoding = codecs.lookup(named[1]).name
            return body.decode("cp1252" if encoding == "iso8859-1" else encoding, "replace")  # As browsers do.
    try:
        return codecs.getincrementaldecoder("utf-8")().decode(body)  # The cut may fall inside a character.
    except UnicodeDecodeError:
        return body.decode("cp1252", "replace")


def _parse_attributes(text: str) -> dict[str, str]:
    return {name.lower(): _unescape(a or b or c) for name, a, b, c in reversed(_ATTRIBUTE.findall(text))}


def _plain(text: str) -> str:
    return " ".join(_unescape(text).split())


def _unescape(text: str) -> str:
    # html.unescape raises on a number with thousands of digits.
    return html.unescape(re.sub(r"&#\d{20,};?", "\ufffd", text)) if "&" in text else text
