"""Bind each document's keys to its bibliographies, or to the records of URLs."""

from citecheck.citations.context import Context, Page
from citecheck.citations.works.bibliographies import Bibliographies, KnownKeys, bibliographies_of
from citecheck.core.document import Details, Kind, Reference, WebLink
from citecheck.core.lazy import regex
from citecheck.formats.pandoc_keys import CROSS_REFERENCES, IN_BRACKETS
from citecheck.web.normalize import compute_cid

_CID = regex(r"cid_.")  # Not the `[@cid_...]` of an explanation.
_CROSS_REFERENCE = tuple(f"{kind}{mark}" for kind in CROSS_REFERENCES for mark in ":-")


def bind_keys(context: Context, page: Page) -> tuple[Page, list[str]]:
    """The page with only those `[@key]`s that are citations, and the bibliographies that it names."""
    bibliographies = bibliographies_of(context)
    return _bound(context, page, bibliographies), list(bibliographies.named_by(*page))


def _bound(context: Context, page: Page, bibliographies: Bibliographies) -> Page:
    document = page.document
    if not any(reference.kind is Kind.KEY for reference in document.references):
        return page
    known = bibliographies.known_keys(*page)
    references, links = [], list(document.links)
    for reference in document.references:
        if reference.kind is not Kind.KEY or reference.details.construct not in ("", IN_BRACKETS):
            references.append(reference)
        elif _CID.match(reference.target) and not (known and reference.target in known.keys):
            cited = _cited_by_id(context, reference)
            if isinstance(cited, WebLink):
                links.append(cited)
            else:
                references.append(cited)
        elif (known or reference.details.construct) and _is_citation(reference.target, known):
            references.append(reference)
    links.sort(key=lambda link: (link.line, link.column))
    return page._replace(document=document._replace(references=references, links=links))


def _is_citation(key: str, known: KnownKeys | None) -> bool:
    return bool(known and key in known.keys) or not key.lower().startswith((*_CROSS_REFERENCE, "cid_"))


def _cited_by_id(context: Context, reference: Reference) -> WebLink | Reference:
    """A link to the record's URL. The reference stays a key if no record has its id."""
    from citecheck.web.inspect import web_link

    def by_stored_id() -> dict[str, str]:
        """Slower, and needed only for a record whose id is not the hash of its URL."""
        records = context.whole_records()
        rows = ((name, records.get(name) or {}) for name in records)
        return {
            cid: row.get("normalized_url") or row.get("url") or name for name, row in rows if (cid := row.get("cid"))
        }

    by_hash = context.shared("records by hash", lambda: {compute_cid(name): name for name in context.records})
    name = by_hash.get(reference.target) or context.shared("records by id", by_stored_id).get(reference.target)
    if name is None:
        return reference
    if name.startswith("cid_"):
        return reference._replace(kind=Kind.UNKNOWN, details=Details(reason="its fixture entry gives no URL"))
    return web_link(name, reference.line, reference.column, reference.width, reference.end_line, reference.end_column)
