"""The versions of source files in which to look for what some mentions meant when they were written."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

from citecheck.code.snippets import is_of_settings
from citecheck.core.mention import Mention
from citecheck.core.paths import folder_of, folders_above, joined
from citecheck.history.history import History
from citecheck.history.trees import TreeEntry
from citecheck.repo.languages import is_program, is_source
from citecheck.repo.roles import incidental_mark, is_incidental, is_vendored


class Question(NamedTuple):
    commit: str
    mention: Mention  # A snippet, or a name of one word.
    document: str  # These two say which tests and examples may be meant. See `meant_by`.
    written: str


class _State(NamedTuple):
    """A file or a folder, as some commit had it."""

    entry: TreeEntry
    with_programs: bool  # Otherwise only its settings are wanted.


def versions_since(history: History, questions: Collection[Question], with_source: set[str]) -> dict[str, list[str]]:
    """The blobs of the source files in the questions' commits, less the ones that are still there.

    Most of the source is programs, and most of those are tests. Each is read only for the commits that may need it.
    """
    of_programs = {one.commit for one in questions if not is_of_settings(one.mention)}
    # Newest first, as git unpacks them quickest. The rest come last, since what they skip counts as seen.
    commits = {one.commit for one in questions}
    ordered = sorted(commits, key=lambda one: (one in of_programs, history.time_of(one)), reverse=True)
    by_document: dict[str, set[str]] = {}
    for one in questions:
        by_document.setdefault(f"{folder_of(one.document)}/", set()).add(one.commit)
    naming = cache(lambda word: {one.commit for one in questions if word in one.written})

    def states_of(path: str, mark: str) -> list[_State]:
        word, folder = incidental_mark(mark)
        asking = naming(word).union(*(commits for place, commits in by_document.items() if place.startswith(folder)))
        entries = ((history.entry_at(commit, path), commit in of_programs) for commit in ordered if commit in asking)
        return [_State(entry, with_programs) for entry, with_programs in entries if entry]

    tip, edited = history.tips[0], history.modified(history.tips[0])
    edited = edited.union([""] * bool(edited), *map(folders_above, edited))
    versions: dict[str, list[str]] = {}
    pending = {"": states_of("", "")}
    while pending:
        folder, states = pending.popitem()
        now = None if folder in edited else history.entry_at(tip, folder)
        is_inside = is_incidental(f"{folder}/")
        for path, found in _changes(history, folder, states, now).items():
            is_folder = path in with_source and any(state.entry.is_folder for state in found)
            if not (is_folder or is_source(path)):
                continue
            if not is_inside and is_incidental(mark := f"{path}/" if is_folder else path):
                found = states_of(path, mark)
            if is_folder and not is_vendored(f"{path}/"):
                pending[path] = [state for state in found if state.entry.is_folder]
            if is_source(path):
                kept = None if path in edited else history.entry_at(tip, path)
                wanted = (entry for entry, with_programs in found if with_programs or not is_program(path))
                if blobs := [entry.object_id for entry in wanted if entry.is_file and entry != kept]:
                    versions[path] = list(dict.fromkeys(blobs))
    return versions


def _changes(
    history: History, folder: str, states: Sequence[_State], known: TreeEntry | None
) -> dict[str, list[_State]]:
    """By path, what each state of a folder has that the one before did not."""
    distinct = {state.entry: state for state in reversed(states)}
    history.read_ahead(reversed(distinct))
    changes: dict[str, list[_State]] = {}
    for state in states:
        if distinct[state.entry] is state:
            for name, entry in history.differing(state.entry, known):
                changes.setdefault(name, []).append(_State(entry, state.with_programs))
            known = state.entry  # Whatever it had has now been seen.
    return {joined(folder, name): found for name, found in changes.items()}
