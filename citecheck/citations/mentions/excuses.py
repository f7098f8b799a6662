"""Why a mention that once resolved, and no longer does, may be no fault. It is then unchecked, with the reason.

Such rules carry over badly from one project to the next, so each must rest on evidence and not on a list of words.
"""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from citecheck.citations.context import Page
from citecheck.citations.mentions.foreign import imports, manifests_above
from citecheck.citations.mentions.names import StaleNames
from citecheck.citations.mentions.place import Outcome
from citecheck.code.index.handled import question_about, setting_of
from citecheck.code.index.present import present_in
from citecheck.code.snippets import significant
from citecheck.core.errors import UnreadableError
from citecheck.core.lazy import regex
from citecheck.core.mention import Form, Mention
from citecheck.core.paths import folder_of
from citecheck.formats.documents import surroundings_of
from citecheck.formats.prose.sentences import says_it_is_yours, says_it_need_not_exist, says_whose
from citecheck.history.mentions.index import HistoryIndex
from citecheck.history.past import Past
from citecheck.project import Project
from citecheck.repo.languages import is_program
from citecheck.repo.roles import is_for_contributors, is_incidental

# A code block that names its file, in a title or in a comment on its first line.
_TITLED_BLOCK = regex(
    r"""(?m)^[ \t]*+```[^\n]*?(?:title=["']([^"'\n]++)[^\n]*+|\n[ \t]*+(?://|\#)\ (\S++))\n((?s:.*?))^[ \t]*+```"""
)
_PACKAGE_NAME = regex(r"""(?m)^\W*name["']?\s*[:=]\s*["']([^"'\n]+)""")


class Case(NamedTuple):
    project: Project
    past: Past
    ever: HistoryIndex
    names: StaleNames
    page: Page
    mention: Mention
    outcome: Outcome
    homes: Mapping[str, Sequence[str]]  # Each lost word of a name, with the files that had it. Its own is the first.

    @property
    def text(self) -> str:
        return surroundings_of(self.project, self.page.path).text

    @property
    def places(self) -> Iterator[tuple[str, int, int]]:
        """What a document says at one of them, it means at all."""
        length = len(self.mention.written)
        return ((self.text, start, start + length) for start in self.page.document.mentions[self.mention])

    @property
    def is_in_a_manual(self) -> bool:
        return self.mention.is_path and not is_for_contributors(self.page.path)


def excuse_for(case: Case) -> str:
    """Empty if there is none."""
    table = _OF_PATHS if case.mention.is_path else _BY_FORM.get(case.mention.form, {})
    return next((reason for applies, reason in table.items() if applies(case)), "")


def _was_only_a_value(case: Case) -> bool:
    """A string that the project only passed on is often another's term, unless a new one took its place."""
    origin = case.outcome.origin.commit
    was_defined = (case.names.was_defined(word, file, origin) for word, files in case.homes.items() for file in files)
    return bool(case.homes) and not (case.outcome.replacements or any(was_defined))


def _went_to_a_dependency(case: Case) -> bool:
    homes = {word: files[0] for word, files in case.homes.items()}
    return bool(homes) and case.names.went_to_a_dependency(
        case.outcome, case.page.path, homes, case.outcome.origin.commit
    )


def _went_to_a_submodule(case: Case) -> bool:
    """The change that deleted its file added one."""
    commit, past = case.outcome.removed_in, case.past
    if commit is None or case.outcome.is_certain or past.version(commit, case.outcome.file):
        return False
    modules = case.project.snapshot.frame.from_top(".gitmodules")
    before = [past.text(parent, modules).count("[submodule") for parent in past.parents(commit)]
    return past.text(commit, modules).count("[submodule") > max(before, default=0)


def _is_made_from_a_setting(case: Case) -> bool:
    return _is_handled(case) and case.names.became(case.outcome, setting_of(case.mention.text))


def _is_made_from_two_strings(case: Case) -> bool:
    name, file = case.mention.written.removeprefix("$"), case.outcome.file
    if not (name.isupper() and case.project.snapshot.is_file(file)):
        return False
    strings = set(re.findall(r"""["']([A-Z][A-Z\d_]*)(?=["'{$%])""", case.project.text(file)))
    halves = ((name[: found.end()], name[found.end() :]) for found in re.finditer("_", name))
    return any(prefix in strings and rest in strings for prefix, rest in halves)


def _is_named_after_a_dependency(case: Case) -> bool:
    """As `KILN_URL` is in a file that imports `kiln`, if that is no package of the project."""
    name, ever = case.mention.written.removeprefix("$"), case.ever
    package = name.partition("_")[0].lower()
    if not name.isupper() or package in ever.manifests or ever.may_have_had_package("python", package):
        return False
    return any(imports(case.past.text(case.outcome.origin.commit, files[0]), package) for files in case.homes.values())


def _is_said_to_be_anothers(case: Case) -> bool:
    def is_ours(package: str) -> bool:
        modules = (known for known in case.ever.by_name if "." not in known or is_program(known))
        last = package.rpartition("/")[2].replace("_", "-")
        return any(known.partition(".")[0].replace("_", "-") == last for known in modules)

    return any((whose := says_whose(*place)) and not is_ours(whose) for place in case.places)


def _is_handled(case: Case) -> bool:
    question = question_about(case.mention, case.page.path)
    return question is not None and present_in(case.project).has(question)


def _is_the_programs_file(case: Case) -> bool:
    document = case.page.path
    is_beside = "/" in document and folder_of(case.outcome.file) == folder_of(document)
    return not is_beside and _is_handled(case)


def _is_said_to_be_the_readers(case: Case) -> bool:
    if not case.is_in_a_manual or case.mention.form not in (Form.PATH, Form.PROSE_PATH):
        return False
    # A file that was moved is still the project's, wherever the reader is told to write it.
    is_ours = bool(case.outcome.replacements) and "/" in case.mention.text
    return any(says_it_is_yours(*place) or (not is_ours and says_it_need_not_exist(*place)) for place in case.places)


def _has_its_text_given(case: Case) -> bool:
    """In a block that was no copy of the project's file."""
    if not case.is_in_a_manual or case.outcome.replacements:
        return False
    file = case.outcome.file
    blocks = [
        code for title, comment, code in _TITLED_BLOCK.findall(case.text) if f"/{file}".endswith(f"/{title or comment}")
    ]
    had = set(significant(case.past.text(case.outcome.origin.commit, file).split("\n"))) if blocks else set()
    lines = [line for code in blocks for line in significant(code.split("\n"))]
    return 2 * len(had.intersection(lines)) < len(lines)


def _is_the_packages_name(case: Case) -> bool:
    if "/" in case.mention.text or case.mention.form is Form.TREE_ENTRY:
        return False
    manifests = filter(case.project.snapshot.is_file, manifests_above(case.page.path))
    names = (found[1] for path in manifests if (found := _PACKAGE_NAME.search(case.project.text(path))))
    return case.mention.text.lower() in map(str.lower, names)


def _is_still_a_string(case: Case) -> bool:
    """The file that lost a subcommand still quotes it, or the change quotes it elsewhere as often as before."""
    word, commit, past = case.mention.written, case.outcome.removed_in, case.past
    if commit is None or " " not in case.mention.text:
        return False
    find = partial(_stays_quoted, past, commit, case.outcome.file, word)
    return bool(case.project.cache.memo(("quoted", commit, case.outcome.file, word), find) if commit else find())


def _stays_quoted(past: Past, commit: str, file: str, word: str) -> bool:
    quoted = re.compile(rf"""{re.escape(word)}(?<=["'`].{{{len(word)}}})["'`]""")  # A fixed start is far quicker.
    changed = past.history.commit(commit).changes if commit else past.history.modified(past.history.tips[0])
    files = [path for path in changed if is_program(path) and not is_incidental(path)]
    before, after = (
        sum(len(quoted.findall(past.text(one, path))) for path in files) for one in (past.parents(commit)[0], commit)
    )
    return after >= max(before, 1) or bool(quoted.search(past.text(commit, file)))


def _runs_a_dependency(case: Case) -> bool:
    """Without `run`, pnpm, Yarn and Bun fall back on a dependency's program."""
    if any(text.endswith(("run ", "run-script "), 0, start) for text, start, _ in case.places):
        return False
    with suppress(UnreadableError, ValueError, AttributeError, TypeError):
        if case.outcome.file.endswith("package.json") and case.project.snapshot.is_file(case.outcome.file):
            package = json.loads(case.project.text(case.outcome.file))
            return any(case.mention.written in package.get(key, ()) for key in ("dependencies", "devDependencies"))
    return False


Excuses = Mapping[Callable[[Case], bool], str]

_OF_PATHS: Excuses = {
    _is_the_programs_file: "the program still reads or writes a file of that name, so the reader's own may be meant",
    _is_said_to_be_the_readers: "its sentence says that the file is the reader's own",
    _has_its_text_given: "the page gives the file's text, for the reader to write",
    _is_the_packages_name: "it is also the name of this package",
}
_BY_FORM: Mapping[Form, Excuses] = {
    Form.NAME: {
        _was_only_a_value: "the project had it only as a string, so it may be another's term",
        _went_to_a_dependency: "the change that removed it added a dependency, which may have it",
        _went_to_a_submodule: "the change that deleted its file added a submodule, which may have it",
        _is_made_from_a_setting: "a library may make that variable from the name of a setting",
        _is_made_from_two_strings: "the program may build that variable from a prefix",
        _is_named_after_a_dependency: "it is named after a dependency, which may read it",
        _is_said_to_be_anothers: "its sentence says that another package provides it",
    },
    Form.COMMAND: {_is_still_a_string: "the program still has it as a string, and may declare it in another way"},
    Form.TARGET: {_runs_a_dependency: "it may run the program of a dependency"},
}
