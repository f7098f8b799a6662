"""BibTeX and BibLaTeX files. This is the only file that knows bibtexparser."""

import logging
import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping

from bibtexparser import model
from bibtexparser.splitter import Splitter

from citecheck.core.lazy import regex
from citecheck.formats.collector import Collector
from citecheck.formats.regions import blank
from citecheck.formats.works.entries import (
    BibEntry,
    add_entries,
    add_fault,
    as_paper,
    claim_of,
    define_keys,
    fields_by_role,
    year_in,
)

# The parser would print each fault, unredacted. Here they are findings.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())

_ROLES = {
    **{scheme: scheme for scheme in ("doi", "isbn", "pmid", "arxiv")},
    **dict.fromkeys(("howpublished", "journal", "journaltitle", "note", "volume"), "text"),
    "url": "url",
}
# These may speak of other works.
_NOT_THE_CITATION = frozenset("title abstract annote annotation comment review file keywords related".split())
_PAPERS = ("article", "inproceedings", "conference")
_COMMENT = regex(r"^[ \t]*+%++(.*)", re.MULTILINE)
_OPENING = regex(r"@\w*+[ \t]*+[{(]\s*+([^\s,={}]*+)")
_HEAD = regex(r'(?m)^([ \t]*+)@(\s*+)([A-Za-z]++)(\s*+)([{(])(\s*+(?![^\s,]*?=")[^\s,{}]++(?=\s*+,))?')
_ODD_IN_KEY = '["=]'
_OVERRUN = regex(r"(?!\A)@\w*+[ \t]*+\Z")  # A failed block can end with the start of the next.
_LOST_ENTRY = regex(r"(?im)^[ \t]*+(@(?!comment)[a-z]++)\s*+[{(]?\s*+([^\s,={}]*+),")
_BARE = regex(r"""[^\s"#{}=]++""")
_ESCAPED = regex(r"\{?\\(?:text(underscore|less|greater)\b ?|([_%&#$~]))(?:\{\})?\}?")
_SYMBOLS = {"underscore": "_", "less": "<", "greater": ">"}
_LONGEST_MACRO = 1000

Fields = dict[str, tuple[int, int, str]]


def scan(found: Collector) -> None:
    text, comments = _without_comments(found.text)
    text = _HEAD.sub(_plain_head, text)
    macros: dict[str, str] = {}
    entries: list[BibEntry] = []
    spans, position = [], 0
    for block in Splitter(text).split().blocks:
        raw = _OVERRUN.sub("", block.raw or "") if isinstance(block, model.ParsingFailedBlock) else block.raw or ""
        start = max(text.find(raw, position), position)
        position = start + len(raw)
        if isinstance(block, model.ParsingFailedBlock) and block.ignore_error_block:
            block = block.ignore_error_block  # A repeated key or field, which still says what it cites.
        if isinstance(block, model.String):
            macros[block.key.lower()] = (_value(block.value, macros) or "")[:_LONGEST_MACRO]
        elif isinstance(block, model.ImplicitComment):
            for lost in _LOST_ENTRY.finditer(block.comment):
                define_keys(found, [lost[2]])
                add_fault(found, start + lost.start(1), lost[2], "no `{` follows its type")
        elif isinstance(block, model.Entry | model.ParsingFailedBlock):
            spans.append((start, position))
            entries += _read_entry(found, text, block, start, position, macros)
    if text.startswith("version https://git-lfs."):
        found.facts["incomplete"] = True
    add_entries(found, entries)
    _add_comments(found, text, comments, spans)


def _plain_head(head: re.Match[str]) -> str:
    """BibTeX allows more in the start of an entry than the parser does. The length is kept."""
    indent, gap, kind, second_gap, opening, key = head.groups("")
    is_entry = kind.lower() not in ("string", "preamble", "comment")
    return f"{indent}@{kind}{opening}{gap}{second_gap}{re.sub(_ODD_IN_KEY, '_', key) if is_entry else key}"


def _without_comments(text: str) -> tuple[str, list[re.Match[str]]]:
    """A line that starts with `%` is a comment, unless it goes on with a field from the line before."""
    comments: list[re.Match[str]] = []
    pieces, kept = [], 0
    for line in _COMMENT.finditer(text):
        before = text[kept : line.start()].rstrip(" \t\n")
        closes_field = line[1].count("}") > line[1].count("{") and "=" in before and before[-1] not in ',}"'
        if not closes_field:
            comments.append(line)
            pieces += [text[kept : line.start()], blank(line[0])]
        else:
            pieces.append(text[kept : line.end()])
        kept = line.end()
    return "".join(pieces) + text[kept:], comments


def _add_comments(found: Collector, text: str, comments: list[re.Match[str]], entries: list[tuple[int, int]]) -> None:
    """An ignore on the line above an entry covers all of it, since BibTeX allows no comment inside one."""
    for comment in comments:
        index, end = bisect_left(entries, (comment.end(), 0)), comment.end()
        is_above = index < len(entries) and entries[index][0] - end < 100 and text[end : entries[index][0]].isspace()
        covers_entry = is_above and re.match(r"\s*citecheck:\s*ignore(?!-)", comment[1])
        found.comment(comment.start(), entries[index][1] - 1 if covers_entry else end, comment[1])


def _read_entry(
    found: Collector, text: str, block: model.Block, start: int, end: int, macros: Mapping[str, str]
) -> Iterator[BibEntry]:
    opening = _OPENING.match(text, start, end)
    key = found.text[opening.start(1) : opening.end(1)] if opening else ""
    define_keys(found, [key])  # Even if it is malformed: one finding is enough.
    if not isinstance(block, model.Entry):
        add_fault(found, start, key, "a brace, quotation mark, comma or `=` is missing")
        return
    fields: Fields = {}
    position = opening.end() if opening else start
    for field in block.fields:
        at = max(text.find(field.value, text.find("=", position, end), end), position)
        position = at + len(field.value)
        name, value = re.sub(r"%.*", "", field.key).strip().lower(), _value(field.value, macros)
        if value is None:
            add_fault(found, at, key, "a comma is missing after this field, or its braces do not pair up")
            return
        inside = field.value.find(value)
        first, last = (at + inside, at + inside + len(value)) if inside >= 0 else (at, position)
        fields.setdefault(name, (first, last, value))
    define_keys(found, (alias.strip() for alias in fields.get("ids", (0, 0, ""))[2].split(",")))
    if block.entry_type not in ("xdata", "set"):
        yield _entry(key, block.entry_type, opening.span(1) if opening else (start, start), fields)


def _entry(key: str, kind: str, span: tuple[int, int], fields: Fields) -> BibEntry:
    def value(*names: str) -> str:
        return next((fields[name][2] for name in names if name in fields), "")

    roles = _ROLES | {name: "aside" for name in fields if name not in _ROLES and name not in _NOT_THE_CITATION}
    archive = value("eprinttype", "archiveprefix").lower()
    if archive == "pubmed":
        roles["eprint"] = "pmid"
    elif re.match(r"(?i)(?:arxiv:)?(?:\d{4}\.\d+|[a-z.-]+/\d{7})(?:v\d+)?\b", value("eprint")):
        roles["eprint"] = "arxiv" if archive in ("", "arxiv") else "url"
    else:
        roles["eprint"] = "arxiv" if archive == "arxiv" else "url"
    cited = [field._replace(value=_unescaped(field.role, field.value)) for field in fields_by_role(roles, fields)]
    title = ": ".join(filter(None, (value("title"), value("subtitle"))))
    context = value("booktitle", "maintitle", "chapter")  # A chapter is often cited by its book's DOI.
    claim = claim_of(title, _names(value("author")), year_in(value("year", "date")), context)
    venue = value("journal", "journaltitle", "booktitle")
    # Exports give `@article` to pages and reports too, and then name no journal.
    if kind in _PAPERS and (venue or kind != "article"):
        claim = as_paper(claim, venue, value("note", "pubstate"))
    return BibEntry(key, *span, claim._replace(doi_offset=0 if "doi" in fields else span[1]), cited)


def _names(authors: str) -> list[str]:
    """An `and` in braces is a part of a name. So are Biber's `family=` and `given=`."""
    names, start, depth = [], 0, 0
    for mark in re.finditer(r"(?i)[{}]|\sand\s", authors):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if depth == 0 and len(mark[0]) > 1:
            names.append(authors[start : mark.start()])
            start = mark.end()
    families = (re.search(r"\bfamily=([^,]+)|", name) for name in (*names, authors[start:]))
    return [(family and family[1]) or name for family, name in zip(families, (*names, authors[start:]), strict=True)]


def _unescaped(role: str, value: str) -> str:
    value = _ESCAPED.sub(lambda escape: escape[2] or _SYMBOLS[escape[1]], value)
    if role == "arxiv":
        return value.partition(" [")[0]  # A subject class may follow.
    return (
        value
        if role in ("text", "aside")
        else re.sub(r"\\(?:url|doi)\b|[{}]|\$(?=[<>])|(?<=[<>])\$", "", value).strip()
    )


def _value(written: str, macros: Mapping[str, str]) -> str | None:
    """The pieces that `#` joins, with macros expanded. None if anything else follows a piece."""
    pieces, position = [], 0
    while position < len(written):
        if written[position] in '{"':
            end = _closing(written, position)
            if end is None:
                return None
            pieces.append(written[position + 1 : end - 1])
        elif bare := _BARE.match(written, position):
            end = bare.end()
            pieces.append(macros.get(bare[0].lower(), bare[0]))
        else:
            return None
        joint = re.compile(r"\s*+(?:#\s*+|(?:%.*+\s*+)*+\Z)").match(written, end)
        if not joint:
            return None
        position = joint.end()
    return "".join(pieces[:100]).strip()


def _closing(written: str, start: int) -> int | None:
    depth = 0
    for mark in re.compile(r'(?<!\\)[{}"]').finditer(written, start):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if depth == 0 and mark.start() > start and mark[0] == ('"' if written[start] == '"' else "}"):
            return mark.end()
    return None
