"""What the PATHs of a check ask for. A document asks for its own citations, and any other file for those of it."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from citecheck.checking.verdicts import Verdicts
from citecheck.core.checked import Checked
from citecheck.core.errors import CitecheckError
from citecheck.core.model import Skipped
from citecheck.core.paths import within
from citecheck.discovery.documents import find_documents, is_document, no_documents
from citecheck.discovery.not_documents import is_of_unread_format
from citecheck.formats.table import bibliography_dialect
from citecheck.project import Project
from citecheck.repo.languages import is_program
from citecheck.repo.root import CONFIG_FILE, is_root


class Selection(NamedTuple):
    whole: set[str]  # Every citation in the documents and comments here is wanted.
    cited: set[str]  # So is every citation of these files and folders, wherever it stands.
    gone: set[str]  # Those of them that are not on the disk.
    folders: set[str]  # Those of them that are folders with no documents.

    def has(self, document: str) -> bool:
        return bool(within(document, self.whole))


def select(project: Project) -> Selection | None:
    """None if every PATH is a document, or a folder that holds some."""
    snapshot, asked = project.snapshot, set(project.scope)
    gone = {
        path
        for path in asked
        if snapshot.find(path).kind == "absent" and not os.path.lexists(os.path.join(project.root, path))
    }
    folders = {path for path in asked if os.path.isdir(os.path.join(project.root, path))}
    cited = {path for path in asked - folders if path in gone or not is_meant_as_document(project, path)}
    if folders:
        documents = [path for path in find_documents(project)[0] if not project.settings.reads_comments(path)]
        folders = {folder for folder in folders if not any(within(path, {folder}) for path in documents)}
    if not (cited or folders):
        return None
    return Selection(asked, cited | folders, gone, folders)


def is_meant_as_document(project: Project, path: str) -> bool:
    """Whether the user probably meant the file as a document.

    A document that is excluded, or of a format that is not read, must not pass as a file that nothing cites.
    """
    if project.settings.reads_comments(path):
        return False
    if is_document(project, path) or bibliography_dialect(path):
        return True
    return path in project.snapshot.entries and is_of_unread_format(project.snapshot, path)


def narrow(project: Project, verdicts: Verdicts, selection: Selection, skipped: list[Skipped]) -> list[Skipped]:
    """Changes the summaries of `verdicts`, and returns the part of `skipped` that was asked for."""
    notable = [checked for summary in verdicts.summaries.values() for checked in summary.notable]
    wanted = selection.cited | _other_names(project, selection, {_cited_file(checked) for checked in notable})
    summaries, files = {}, set[str]()
    for path, summary in verdicts.summaries.items():
        if selection.has(path):
            summaries[path] = summary
        elif chosen := [one for one in verdicts.of(path) if one.is_citation and within(_cited_file(one), wanted)]:
            # The links with secrets stay, so that an excerpt of the same line still hides them.
            links = [Checked(path, link) for link in summary.links]
            summary = summary.counting(chosen, summary.statuses_key)
            summaries[path] = summary._replace(urls=(), notable=[*summary.notable, *links])
            files.update(map(_cited_file, chosen))
    verdicts.summaries = summaries
    verdicts.skipped = [item for item in verdicts.skipped if selection.has(item.path)]
    skipped = [item for item in skipped if _is_asked_about(item.path.rstrip("/"), selection)]
    _refuse_mistakes(project, selection, [*summaries, *files, *(item.path for item in verdicts.skipped)], skipped)
    return skipped


def _cited_file(checked: Checked) -> str:
    return checked.target.path if checked.target else next((finding.source for finding in checked.findings), "")


def _other_names(project: Project, selection: Selection, cited: Iterable[str]) -> set[str]:
    """After a rename, either name selects the citations of both. Only the old one is cited before `--fix`."""
    lost = selection.gone | {path for path in cited if path and project.snapshot.find(path).kind == "absent"}
    from citecheck.history.renames import renames_in

    if not (renames := renames_in(project)):
        return set()
    names = set[str]()
    for old in sorted(lost):
        successors = renames.successors(old, all_history=True)
        if within(old, selection.cited):
            names.update(successors if len(successors) == 1 else ())
        elif any(within(new, selection.cited) for new in successors):
            names.add(old)
    return names


def _is_asked_about(path: str, selection: Selection) -> bool:
    return selection.has(path) or any(within(asked, {path}) for asked in selection.whole)


def _refuse_mistakes(project: Project, selection: Selection, found: list[str], skipped: list[Skipped]) -> None:
    """A misspelt name, or a folder whose documents are all excluded, must not pass for want of citations."""
    for path in sorted(selection.gone | selection.folders | (selection.whole - selection.cited)):
        if any(within(one, {path}) for one in found):
            continue
        if path in selection.gone:
            if not _was_in_git(project, path):
                raise CitecheckError(f"{path}: no such file or folder. `citecheck --help` lists the commands.")
        elif not (path in selection.folders and _holds_only_code(project, path)):
            raise no_documents(project, skipped, path)
    if not (found or project.snapshot.git or is_root(project.root) or project.root == os.path.realpath(os.curdir)):
        remedy = f"Put a {CONFIG_FILE} at the top of the project, so that its documents are found."
        raise CitecheckError(f"Nothing in {project.root} cites that, and no project is known around it. {remedy}")


def _was_in_git(project: Project, path: str) -> bool:
    git, name = project.snapshot.git, project.snapshot.frame.to_top(path)
    if git is None:
        return False
    return bool(git.run("ls-files", "--", name) or (git.head() and git.run("rev-list", "-1", "HEAD", "--", name)))


def _holds_only_code(project: Project, folder: str) -> bool:
    files = [path for path in project.snapshot.entries if within(path, {folder})]
    return any(map(is_program, files)) and not any(is_meant_as_document(project, path) for path in files)
