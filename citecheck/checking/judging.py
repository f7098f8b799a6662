"""Hand documents to each kind of citation, and gather exactly one `Checked` for each reference."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from citecheck.cache.results import Results
from citecheck.cache.store import encode
from citecheck.checking.undecodable import unless_undecodable
from citecheck.citations.context import Context, Page
from citecheck.citations.ignores import without_exempt
from citecheck.citations.kinds import KINDS, CitationKind
from citecheck.citations.urls.status import own_status
from citecheck.core.checked import Checked, Verdict
from citecheck.core.document import Kind, Reference, WebLink
from citecheck.core.lazy import imported
from citecheck.formats.documents import document_key
from citecheck.repo.inputs import Ask, result_of

Judge = Callable[[Context, Sequence[Page], bool], Iterable[Checked]]


def judge_pages(
    context: Context, whole_pages: Sequence[Page], *, results: Results, with_advice: bool
) -> dict[str, list[Checked]]:
    """The verdicts by document. URLs get their status later, because it can depend on other documents."""
    project = context.project
    pages = [page._replace(document=without_exempt(project.settings, page.document)) for page in whole_pages]
    said: dict[tuple[str, int], Checked] = {}
    for kind in KINDS:
        if batch := [page for page in pages if _has_any(page, kind)]:
            is_apart = kind.is_kept_apart and results.is_kept
            judge = partial(_recalled_or_judged, results) if is_apart else _judge_batch
            for judged in judge(context, kind, batch, with_advice):
                checked = unless_undecodable(project, judged)
                key = (checked.document, id(checked.reference))
                said[key] = _joined(said[key], checked) if key in said else checked
    project.caches.flush()
    found = {page.path: _one_each(whole, page, said) for whole, page in zip(whole_pages, pages, strict=True)}
    for checked in said.values():
        if checked.reference.kind is Kind.CODE:
            found[checked.document].append(checked)
    return found


def _has_any(page: Page, kind: CitationKind) -> bool:
    document = page.document
    if Kind.CODE in kind.references:
        return bool(document.mentions)
    if not kind.references.isdisjoint([reference.kind for reference in document.references]):
        return True
    if Kind.WORK in kind.references and any(link.claim for link in document.links):
        return True
    urls = "\n".join([link.normalized for link in document.links]) if kind.urls else ""
    return bool(urls) and any(part in urls for part in kind.urls)


def _judge_batch(context: Context, kind: CitationKind, batch: Sequence[Page], with_advice: bool) -> list[Checked]:
    """Whatever a judge reads outside `Project.about` counts for every document in its batch."""
    project = context.project
    judge: Judge = imported(kind.judge)
    for page in batch:
        with project.about(page.path):
            project.inputs.note(Ask.RESULT, kind.judge)
    with project.inputs.shared(kind.judge):
        return list(judge(context, batch, with_advice))


def _recalled_or_judged(
    results: Results, context: Context, kind: CitationKind, batch: Sequence[Page], with_advice: bool
) -> list[Checked]:
    """Each document's verdicts of this kind are a result of their own, on which the document's result rests."""
    project = context.project
    found: list[Checked] = []
    left: dict[str, tuple[Page, str]] = {}
    for page in batch:
        with project.about(page.path):
            project.inputs.note(Ask.RESULT, name := result_of(page.path, kind.judge))
            dialect = page.site.dialect(page.path)
        with project.inputs.of(name):
            reading = document_key(project, page.path, dialect)
        if (text := results.get(name)) and (stored := json.loads(text))[0] == reading:
            found += [Checked.from_json(page.path, row) for row in stored[1]]
        else:
            left[name] = page, reading
    with project.inputs.apart(kind.judge):
        fresh = _judge_batch(context, kind, [page for page, _ in left.values()], with_advice) if left else []
    rows: dict[str, list[object]] = {}
    for checked in fresh:
        rows.setdefault(checked.document, []).append(checked.to_json())
    for name, (page, reading) in left.items():
        results.put(name, encode((reading, rows.get(page.path, []))))
    return found + fresh


def _joined(first: Checked, second: Checked) -> Checked:
    """Merge the verdicts, since two kinds of citation may each judge the same URL."""
    return first._replace(url=first.url or second.url).noting(*second.findings, *second.doubts)


def _one_each(whole: Page, judged: Page, said: dict[tuple[str, int], Checked]) -> list[Checked]:
    path = whole.path
    found = [said[path, id(reference)] for reference in judged.document.references]
    for link in judged.document.links:
        checked = said.get((path, id(link))) or Checked(path, link)
        status = own_status(link, checked.url)
        found.append(checked if status is checked.url else checked._replace(url=status))
    if judged.document is not whole.document:
        kept = {id(checked.reference) for checked in found}
        places: list[Reference | WebLink] = [*whole.document.references, *whole.document.links]
        found += [Checked(path, place, Verdict.IGNORED) for place in places if id(place) not in kept]
    return found
