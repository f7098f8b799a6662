"""Findings on bibliography keys, and on the bibliographies that documents name."""

from citecheck.checks.outcome import Outcome, Page
from citecheck.document import Document, Reference
from citecheck.extract.work_notes import FILE, ROLE
from citecheck.model import Unchecked, finding_at
from citecheck.project import Project
from citecheck.sites.base import Missing, Unknown
from citecheck.sites.similar import similar
from citecheck.works.library import Library, Shelf

_MOST_SUGGESTIONS = 100  # Each searches the whole bibliography.


def check_keys(project: Project, pages: list[Page], outcome: Outcome) -> None:
    library = Library(project)
    for page in pages:
        references = [reference for reference in page.document.references if reference.kind == "key"]
        shelf = library.shelf(*page._replace(document=_whole(project, page))) if references else None
        for reference in references:
            if reference.note == FILE:
                problem = _file_problem(project, library, page.path, reference.target)
            else:
                problem = _key_problem(project, shelf, reference, len(outcome.findings) < _MOST_SUGGESTIONS)
            if isinstance(problem, Missing):
                outcome.findings.append(finding_at(page.path, reference, *problem))
            elif problem:
                place = (page.path, reference.line, reference.column, reference.target)
                outcome.unchecked.append(Unchecked(*place, problem.reason))


def _whole(project: Project, page: Page) -> Document:
    """An inline ignore over the front matter must not take the bibliography away from the keys below it."""
    return project.document(page.path, page.site.dialect(page.path))


def _file_problem(project: Project, library: Library, document: str, name: str) -> Missing | Unknown | None:
    if library.locate(document, name):
        return None
    if library.is_elsewhere(document, name):
        return Unknown("the bibliography is not in the repository")
    path = project.snapshot.frame.join(document.rpartition("/")[0], name)
    cause = path and project.snapshot.why_absent(path)
    hint = "`git add` it." if cause else "Correct the path, which starts at the document or a folder above it."
    return Missing("missing-file", f"The bibliography {name} {f'is {cause}' if cause else 'does not exist'}.", hint)


def _key_problem(
    project: Project, shelf: Shelf | None, reference: Reference, suggest: bool
) -> Missing | Unknown | None:
    key, is_role = reference.target, reference.note == ROLE
    if shelf and (key in shelf.keys or (is_role and key.lower() in shelf.folded_keys)):  # Sphinx ignores case.
        return None
    if key.startswith("cid_") and not is_role:
        hint = "Copy the `cid` of a record in .citecheck/urls.jsonl or the fixture file, or cite the URL itself."
        return Missing("undefined-reference", f"No record has the id {key}.", hint)
    if not shelf:
        return Unknown("no bibliography is named: set `bibliography`")
    if shelf.unread:
        return Unknown(f"the keys of {shelf.unread} could not all be read")
    if is_role and any(key[index:] in shelf.keys for index, mark in enumerate(key[:50], 1) if mark in "-_:"):
        return Unknown("it may start with the `:keyprefix:` of a bibliography directive")
    near = suggest and similar(project.cache, key, shelf.keys)
    hint = f"Did you mean {near}?" if near else "Add the entry, or correct the key."
    return Missing("undefined-reference", f"The key {key} is not in {' or '.join(shelf.names)}.", hint)
