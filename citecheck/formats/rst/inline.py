"""The inline markup of one paragraph, recognised by the rules of docutils."""

import re
import unicodedata

from citecheck.core.lazy import regex
from citecheck.formats.regions import Span
from citecheck.formats.rst.names import Names, NameUse
from citecheck.formats.sphinx_markup import Markup, MarkupValue, split_title

_LETTER = r"(?:[^\W_]|[\u0300-\u036f])"
NAME = rf"{_LETTER}++(?:[-._+:]{_LETTER}++)*+"
_FOREIGN_MARK = r"[^\w\x00-\x7f\u0300-\u036f]"
_BEFORE = rf"""[\s"'(<\[{{\-/:]|{_FOREIGN_MARK}"""
_AFTER = rf"""(?=[\s\\"')>\]}}\-/:.,;!?]|{_FOREIGN_MARK}|\Z)"""

# One character class comes first, so that ordinary text is skipped at C speed.
_START = regex(
    rf"""[`*|_](?:
        (?:(?<=(?:{_BEFORE}).)|(?<=\A.))(?P<opening>(?<=`)`?+|(?<=\*)\*?+|(?<=_)`|(?<=\|)(?!\|))(?=\S)
      | (?<=(?:{_LETTER}|\])_)_?+{_AFTER})""",
    re.VERBOSE,
)
_UNESCAPED = r"(?<![^\\]\\.)"
_ENDS = {
    "``": re.compile(rf"``(?<!\s``){_AFTER}"),
    "`": re.compile(rf"`{_UNESCAPED}(?<![^\\]\s`)(?::(?P<role>{NAME}):)?(?P<link>__?)?{_AFTER}"),
    "_`": re.compile(rf"`{_UNESCAPED}(?<!\s`){_AFTER}"),
    "*": re.compile(rf"\*{_UNESCAPED}(?<!\s\*){_AFTER}"),
    "**": re.compile(rf"\*\*(?<![^\\]\\..)(?<!\s..){_AFTER}"),
    "|": re.compile(rf"\|{_UNESCAPED}(?<!\s\|)(?P<link>__?)?{_AFTER}"),
}
# These read backwards from the end of a name, in a reversed copy of the text before it.
_NAME_BACKWARDS = regex(NAME)
_LABEL_BACKWARDS = regex(rf"\](?:{NAME}#?|[#*])\[")
_IS_BEFORE = regex(_BEFORE)
_LONGEST_NAME = 200
_QUOTES = {"''", '""', "<>", "()", "[]", "{}", "‘’", "“”", "«»", "„“", "（）", "「」"}
_ESCAPE = regex(r"\\(?:\s|(.)|\Z)")
_EMAIL = regex(r"[^\s/:@]++@[\w-]++(?:\.[\w-]++)*+")
_SCHEME = regex(r"(?:https?|ftp|file|mailto):", re.IGNORECASE)


def unescape(text: str) -> str:
    return _ESCAPE.sub(r"\1", text) if "\\" in text else text


class Inline:
    def __init__(self, markup: Markup, names: Names) -> None:
        self._markup = markup
        self._names = names
        self._text = markup.found.text
        self.spans: list[Span] = []
        self.is_unsure = False  # In a directive that may hold code, where `name_` and `|x|` mean nothing.

    def scan(self, start: int, end: int) -> list[tuple[int, int, str]]:
        """Returns each piece of markup, with the text that it shows."""
        text, position, done = self._text, start, start
        pieces: list[tuple[int, int, str]] = []
        unclosed: set[str] = set()
        while token := _START.search(text, position, end):
            first, position = token.span()
            mark = token[0]
            if token["opening"] is None:
                piece = self._reference(done, first, position)
            elif mark in unclosed:
                continue
            else:
                role = self._role_before(done, first) if mark == "`" else ""
                if not role and first > start and not _may_open(text[first - 1], text[position]):
                    continue
                closing = _ENDS[mark].search(text, position, end)
                if not closing:
                    unclosed.add(mark)
                if not closing or closing.start() == position:
                    continue
                shown = self._enclosed(mark, role, MarkupValue(position, text[position : closing.start()]), closing)
                piece = (first - len(role) - 2 * bool(role), closing.end(), shown)
            if piece:
                pieces.append(piece)
                done = position = piece[1]
        return pieces

    def shown(self, start: int, end: int) -> str:
        """Scan a title, and return it as a reader sees it."""
        parts = []
        for first, last, shown in self.scan(start, end):
            parts += [unescape(self._text[start:first]), shown]
            start = last
        return "".join(parts) + unescape(self._text[start:end])

    def destination(self, written: MarkupValue) -> None:
        """What a target leads to: a URL, which may wrap, or another name."""
        value = written.value
        if value.endswith("_") and (value.endswith("`_") or _NAME_BACKWARDS.fullmatch(value, 0, len(value) - 1)):
            self._use(written.start, written.end, value[:-1].strip("`"), "link target")
        else:
            self._url(written)

    def _url(self, written: MarkupValue) -> None:
        url = " ".join(unescape("".join(part.split())) for part in re.split(r"\\\s", written.value))
        if "{{" in url or "{%" in url or re.search(r"\|\w+\|", url):
            self._markup.found.unknown(written.start, written.end, url, "it holds a template expression")
        elif url and not _EMAIL.fullmatch(url):
            self._markup.found.link(written.start, written.end, url)

    def _enclosed(self, mark: str, role: str, content: MarkupValue, closing: re.Match[str]) -> str:
        start, end = content.start - len(mark), closing.end()
        if mark == "``":
            self.spans.append((start, end, "code"))
            return content.value
        if mark == "_`":
            self._markup.found.anchor(self._names.define(unescape(content.value)))
        elif mark == "|" and not self.is_unsure:
            self._use(start, closing.start() + 1, f"|{content.value}|", "substitution")
            if closing["link"]:
                self._link_by_name(start, end, content.value, closing["link"])
        elif mark == "`" and closing["link"] and not (role or closing["role"]):
            self.spans.append((start, end, "link"))
            return self._phrase(content, closing["link"])
        elif mark == "`":
            role = role or closing["role"] or ""
            refers = role and self._markup.role(role, content)
            self.spans.append((start, closing.start() + 1, "link" if refers else "code"))
            return _role_text(role.lower(), content) if refers else unescape(content.value)
        return unescape(content.value)

    def _phrase(self, content: MarkupValue, underscores: str) -> str:
        value = content.value
        opening = value.rfind("<")
        inner = value[opening + 1 : -1]
        is_embedded = opening >= 0 and value.endswith(">") and not value[opening - 1 : opening].strip()
        if not (is_embedded and inner and inner == inner.strip() and ">" not in inner and inner[-1] != "\\"):
            self._link_by_name(content.start, content.end, value, underscores)
            return unescape(value)
        target = MarkupValue(content.start + opening + 1, inner)
        if inner.endswith("_") and not inner.endswith("\\_") and not _SCHEME.match(inner):
            inner = inner[:-1]
            self._use(target.start, target.end, inner, "link target")
        else:
            self._url(target)
        title = unescape(value[:opening].strip() or inner)
        if underscores == "_":
            self._names.define(title)
        return title

    def _reference(self, limit: int, underscore: int, end: int) -> tuple[int, int, str] | None:
        """`name_` or `[label]_`, given where its underscore is."""
        text = self._text
        before = text[max(underscore - _LONGEST_NAME, limit) : underscore][::-1]
        is_label = before.startswith("]")
        found = (_LABEL_BACKWARDS if is_label else _NAME_BACKWARDS).match(before)
        if not found or self.is_unsure or _is_symbol(text[end : end + 1]) or (is_label and end > underscore + 1):
            return None
        start = underscore - found.end()
        if start > limit and (not _IS_BEFORE.match(text, start - 1) or _is_symbol(text[start - 1])):
            # Of `a=b-c_`, only `c_` stands where markup may start.
            inner = None if is_label else re.search("[-:]", text[start:underscore])
            if not inner:
                return None
            start += inner.end()
        if "//" in before and "//:" in before.split(maxsplit=1)[0]:  # It only ends a bare URL.
            return None
        name = text[start:underscore]
        if not is_label:
            self._link_by_name(start, underscore, name, text[underscore:end])
            return start, end, name
        is_footnote = name[1] in "#*" or (name.isascii() and name[1:-1].isdigit())
        self._use(start, underscore, name, "footnote" if is_footnote else "citation")
        return start, end, "" if name[1] in "#*" else name[1:-1]

    def _role_before(self, limit: int, backtick: int) -> str:
        if backtick == limit or self._text[backtick - 1] != ":":
            return ""
        before = self._text[max(backtick - _LONGEST_NAME, limit) : backtick - 1][::-1]
        found = _NAME_BACKWARDS.match(before)
        if not found:
            return ""
        name, rest = found[0][::-1], before[found.end() : found.end() + 2]
        if rest[:1] == ":" and (len(rest) == 1 or _IS_BEFORE.match(rest, 1)):
            return name
        return ""

    def _link_by_name(self, start: int, end: int, name: str, underscores: str) -> None:
        self._use(start, end, name, "link target" if underscores == "_" else "target of the anonymous link")

    def _use(self, start: int, end: int, written: str, sort: str) -> None:
        self._names.uses.append(NameUse(start, end, " ".join(unescape(written).split()), sort))


def _may_open(before: str, after: str) -> bool:
    return before + after not in _QUOTES and not _is_symbol(before)


def _is_symbol(character: str) -> bool:
    """Beyond ASCII, markup may touch punctuation and spaces, but not such things as arrows."""
    return not character.isascii() and unicodedata.category(character)[0] not in "PZ"


def _role_text(role: str, content: MarkupValue) -> str:
    title, target = split_title(content)
    if title:
        return unescape(title)
    if role in ("pep", "rfc", "pep-reference", "rfc-reference"):
        return f"{role[:3].upper()} {target.value}"
    return unescape(target.value.rpartition(".")[2] if target.value.startswith("~") else target.value)
