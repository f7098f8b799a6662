"""One entry of a bibliography, whatever the file's format."""

import html
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from citecheck.core.document import KEYED_WORKS, Claim, Details, Kind
from citecheck.core.lazy import regex
from citecheck.formats.collector import Collector
from citecheck.formats.works.identifiers import (
    CitedWork,
    add_claims,
    add_identifier,
    add_repeated_key,
    shortened,
    work_at,
)
from citecheck.formats.works.spelling import AND_OTHERS
from citecheck.formats.works.venues import is_registered
from citecheck.web.identifiers import NAMES, Identifier, identifier
from citecheck.web.redact import redact_url

MOST_NAMES = 20

_URL = regex(r"https?://[^\s{}]*[^\s{}.,;]")
_NOTHING = regex(r"(?i)[\W_]*|n/?a|none|null|tb[ad]|todo|\{[{%].*")
# Exports put identifiers into free text: `journal = {arXiv preprint arXiv:1706.03762}`, `note = {PMID: 123}`.
_LABELLED = regex(
    r"(?i)\b(?:arxiv *+[:-]? *+|abs/)(?P<arxiv>\d{4}\.\d++|[a-z.-]{2,24}/\d{7})(?:v\d+)?\b"
    r"|\bpmid *+:? *+(?P<pmid>\d++)|\bdoi *+: *+(?P<doi>10\.\d{4,9}/[^\s{}]*[^\s{}.,;])"
)


class BibField(NamedTuple):
    """`role` is an identifier's scheme, `url`, `text` for free text that may hold either, or `aside`.

    An aside, such as `pages`, is read only for an arXiv id.
    """

    role: str
    start: int
    end: int
    value: str


class BibEntry(NamedTuple):
    key: str
    start: int
    end: int  # Of the part to point at, such as the key.
    claim: Claim
    fields: list[BibField]
    is_software: bool = False  # Its URL is then the work itself, and no page about it.


def add_entries(found: Collector, entries: Iterable[BibEntry]) -> None:
    claims, first_with = [], dict[str, int]()
    for entry in entries:
        cited_works, links = _add_fields(found, entry.fields)
        if entry.key:
            _add_key(found, entry, cited_works, first_with.setdefault(entry.key, entry.start))
        if not cited_works and not links:
            label = shortened(entry.key or entry.claim.title, 60)
            found.reference(Kind.WORK, entry.start, entry.end, label)
            claims.append((entry.start, entry.claim))
        if links and entry.claim.title and not (entry.is_software or any(one.work.url for one in cited_works)):
            claims.append((links[0], entry.claim))
        is_published = any(work.scheme in ("doi", "pmid") for _, _, work in cited_works)
        for start, _, work in (cited_work for cited_work in cited_works if cited_work.work.url):
            # The year and the authors are then the journal's, which may be far from the preprint's.
            claims.append(
                (
                    start,
                    entry.claim._replace(year=0, coauthors="", is_paper=False)
                    if is_published and work.scheme == "arxiv"
                    else entry.claim,
                )
            )
    add_claims(found, claims)


def _add_key(found: Collector, entry: BibEntry, cited_works: list[CitedWork], first_start: int) -> None:
    key = redact_url(entry.key)
    if first_start == entry.start:
        urls = [work.url for _, _, work in cited_works if work.url]
        KEYED_WORKS.edit(found.facts)[key] = [*map(shortened, entry.claim[:2]), *map(redact_url, urls)]
    else:
        add_repeated_key(found, entry.start, entry.end, key, first_start)


def claim_of(title: str, authors: Sequence[str], year: int, context: str) -> Claim:
    authors = [html.unescape(name) for name in authors]  # An entity's semicolon would part a name.
    others = (AND_OTHERS.split(name)[0].strip(" {,") for name in authors[1:MOST_NAMES])
    first = "".join(authors[:1])
    byline = "; ".join(authors)
    return Claim(
        title,
        AND_OTHERS.split(first)[0],
        year,
        context,
        ";".join(filter(None, others)),
        byline="" if AND_OTHERS.search(byline) or not all(authors) else byline,
    )


def as_paper(claim: Claim, venue: str, remarks: str = "") -> Claim:
    """For an entry whose type is that of an article or a conference paper."""
    venue = re.sub("[{}]", "", venue)
    return claim._replace(venue=venue, is_paper=is_registered(venue) and is_registered(remarks))


def define_keys(found: Collector, keys: Iterable[str]) -> None:
    found.facts.setdefault("keys", []).extend(redact_url(key) for key in keys if key)


def add_fault(found: Collector, start: int, key: str, fault: str) -> None:
    """A finding on the line at `start`, which leaves the other entries to be checked."""
    width = len(found.text[start : start + 200].partition("\n")[0].rstrip())
    found.reference(Kind.WORK, start, start + width, shortened(key, 60), Details(fault=fault))


def year_in(text: str) -> int:
    year = re.search(r"(?<!\d)[12]\d{3}(?!\d)", text)
    return int(year[0]) if year else 0


def fields_by_role(roles: Mapping[str, str], fields: Mapping[str, tuple[int, int, str]]) -> list[BibField]:
    return [BibField(role, *fields[name]) for name, role in roles.items() if name in fields]


def _add_fields(found: Collector, fields: list[BibField]) -> tuple[list[CitedWork], list[int]]:
    """Returns the works, and where each URL starts."""
    cited_works: list[CitedWork] = []
    links = []
    for field in sorted(fields, key=lambda field: field.role == "aside"):
        if field.role == "aside" and any(work.is_preprint for _, _, work in cited_works):
            break  # Exports repeat the id in several fields.
        for start, end, cited in _cited_in(found.text, field):
            if isinstance(cited, str):
                found.link(start, end, cited)
                links.append(start)
                if work := work_at(cited):
                    cited_works.append(CitedWork(start, end, work))
            else:
                cited_works.append(CitedWork(start, end, cited))
                add_identifier(found, cited_works[-1])
    return cited_works, links


def _without_braces(text: str) -> str:
    """`Ar{X}iv:` becomes `ArXiv  :`, so that what follows keeps its place."""
    return re.sub(r"[A-Za-z{}]++", lambda word: re.sub("[{}]", "", word[0]).ljust(len(word[0])), text)


def _cited_in(text: str, field: BibField) -> Iterable[tuple[int, int, Identifier | str]]:
    """Each identifier or URL in a field."""
    role, start, end, value = field
    is_verbatim = text[start:end] == value

    def place(part: re.Match[str], group: str | int = 0) -> tuple[int, int]:
        return (start + part.start(group), start + part.end(group)) if is_verbatim else (start, end)

    if _NOTHING.fullmatch(value):
        return
    if role == "isbn":  # The field often lists several, with remarks: `0-13-110362-8 (pbk.), 9780131103627`.
        whole = identifier(role, value)
        parts = list(re.finditer(r"\d[\d\u2010-\u2013-]{7,}+[Xx]?", value)) if whole.defect else []
        books = [part for part in parts if not re.fullmatch(r"\d{4}-\d{3}[\dXx]", part[0])]  # The rest are ISSNs.
        if books or not (parts or re.fullmatch(r"\d{4}-\d{3}[\dXx]", value)):
            yield from [(*place(part), identifier(role, part[0])) for part in books] or [(start, end, whole)]
    elif role == "aside":
        if (label := _LABELLED.search(_without_braces(value))) and label["arxiv"]:
            yield *place(label, "arxiv"), identifier("arxiv", label["arxiv"])
    elif role in NAMES and not re.match(r"https?://", value):
        yield start, end, identifier(role, value)
    else:
        yield from ((*place(url), url[0]) for url in _URL.finditer(value))
        if role == "text":
            for label in _LABELLED.finditer(_without_braces(_URL.sub(lambda url: " " * len(url[0]), value))):
                scheme = label.lastgroup or ""
                yield *place(label, scheme), identifier(scheme, label[scheme])
