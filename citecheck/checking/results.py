"""The verdicts of earlier runs that still hold."""

from functools import partial

from citecheck.cache.results import Answers, Results
from citecheck.cache.store import Cache, key_of
from citecheck.citations.context import Context
from citecheck.history.journal_files import journal_of
from citecheck.project import Project
from citecheck.repo.inputs import Part


def open_results(context: Context, *, is_kept: bool) -> Results:
    project, git = context.project, context.project.snapshot.git
    name = f"results of {project.snapshot.source}, records: {context.uses_records}"
    answers = Answers(
        partial(_part, project),
        partial(_mentions, project),
        partial(_mentions_stamp, project),
        journal_of(project).answer,
        lambda: context.sites.conventions_digest(),
    )
    stamp = key_of(repr(project.settings), str(git and git.is_shallow))
    return Results(project.snapshot, project.caches.load(name) if is_kept else Cache(), stamp, answers)


# A run in which nothing has changed asks none of these, and need not load them.


def _part(project: Project, part: Part, path: str, argument: str) -> str:
    from citecheck.formats.documents import part_digest

    return part_digest(project, part, path, argument)


def _mentions(project: Project, question: str) -> str:
    from citecheck.code.index.present import present_in

    return present_in(project).answer(question)


def _mentions_stamp(project: Project) -> str:
    from citecheck.code.index.present import present_in

    return present_in(project).stamp()
