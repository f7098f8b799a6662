"""Load the documents in scope, on both cores when that pays."""

from contextlib import suppress

from citecheck.checks.outcome import Page
from citecheck.checks.workers import map_in_processes
from citecheck.document import Document
from citecheck.errors import NotFetchedError, UnreadableError
from citecheck.model import Finding, Skipped
from citecheck.project import Project
from citecheck.sites.detect import Sites

_EMPTY = Document((), (), (), (), (), (), {})
_WORTH_SHARING = 24  # Documents. For fewer, starting a process costs more than it saves.


def load_pages(project: Project, sites: Sites, paths: list[str]) -> tuple[list[Page], list[Finding], list[Skipped]]:
    """A document that cannot be read is a finding or a skip, and the rest are still loaded."""
    _extract_uncached(project, [(path, sites.site_of(path).dialect(path)) for path in paths])
    pages, findings, skipped = [], [], []
    for path in paths:
        site = sites.site_of(path)
        try:
            pages.append(Page(path, site, project.document(path, site.dialect(path))))
        except NotFetchedError:
            skipped.append(Skipped(path, "not in this partial clone"))
        except UnreadableError as error:
            hint = "Repair the file, or list it under `exclude`."
            findings.append(Finding("unreadable", "error", path, 1, 1, path, f"The document {error}.", hint))
            pages.append(Page(path, site, _EMPTY))
    return pages, findings, skipped


def _extract_uncached(project: Project, jobs: list[tuple[str, str]]) -> None:
    uncached = {}
    for path, dialect in jobs:
        with suppress(UnreadableError):
            if project.cache.get(key := project.document_key(path, dialect)) is None:
                uncached[key] = (path, dialect)
    if len(uncached) < _WORTH_SHARING:
        return

    def extract(job: tuple[str, str]) -> str:
        try:
            return project.extracted(*job)
        except UnreadableError:
            return ""

    project.snapshot.close()  # Each process must start a git reader of its own.
    for key, text in zip(uncached, map_in_processes(extract, list(uncached.values())), strict=True):
        if text:
            project.cache.put(key, text)
