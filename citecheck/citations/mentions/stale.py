"""Of the mentions that do not resolve now, find those that did when they were written."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from citecheck.citations.context import Context, Page
from citecheck.citations.mentions.foreign import is_anothers_name, only_exports
from citecheck.citations.mentions.place import Absent, Outcome
from citecheck.code.index.handled import question_about
from citecheck.code.index.present import present_in
from citecheck.code.snippets import significant
from citecheck.core.errors import NotFetchedError
from citecheck.core.mention import Form, Mention, is_plain, owner_of
from citecheck.formats.documents import surroundings_of
from citecheck.history.mentions.index import HistoryIndex, index_for
from citecheck.history.mentions.source_versions import Question
from citecheck.history.mentions.text_search import find_whole
from citecheck.history.past import UNCOMMITTED, Origin, Past
from citecheck.repo.languages import is_program
from citecheck.repo.roles import may_mean

if TYPE_CHECKING:
    from citecheck.citations.mentions.names import StaleNames
    from citecheck.citations.mentions.paths import StalePaths
    from citecheck.citations.mentions.unresolved import Unresolved


class _Suspect(NamedTuple):
    page: Page
    mention: Mention
    lost: Sequence[Mention]
    origin: Origin

    def question_on(self, word: Mention) -> Question:
        written = self.mention.text.lower() if word.form is Form.NAME else ""
        return Question(self.origin.commit, word, self.page.path, written)


def stale_mentions(context: Context, absent: Sequence[tuple[Page, Absent]]) -> dict[str, dict[Mention, Outcome]]:
    """By document. One that was never a citation gets no outcome."""
    if not (index := index_for(context.project, [page.path for page, _ in absent])):
        return {}
    return _Inquiry(context, index).run(absent)


class _Inquiry:
    def __init__(self, context: Context, index: HistoryIndex) -> None:
        self._context, self._project, self._index, self._past = context, context.project, index, Past(context.project)
        self._homes: Mapping[Question, list[str]] = {}

    def run(self, absent: Sequence[tuple[Page, Absent]]) -> dict[str, dict[Mention, Outcome]]:
        if not (absent := self._that_history_may_have_had(absent)):
            return {}
        suspects = list(self._with_origins(absent))
        with suppress(NotFetchedError):
            self._look_ahead(suspects)
        found: dict[str, dict[Mention, Outcome]] = {}
        for suspect in suspects:
            with self._project.about(suspect.page.path), suppress(NotFetchedError):
                if outcome := self._outcome(suspect):
                    outcome = outcome._replace(origin=suspect.origin)
                    found.setdefault(suspect.page.path, {})[suspect.mention] = self._perhaps_excused(suspect, outcome)
        return found

    @cached_property
    def _paths(self) -> "StalePaths":
        from citecheck.citations.mentions.paths import StalePaths

        return StalePaths(self._project, self._past.history, self._index)

    @cached_property
    def _names(self) -> "StaleNames":
        from citecheck.citations.mentions.names import StaleNames

        return StaleNames(self._project, self._past, self._index)

    @cached_property
    def _unresolved(self) -> "Unresolved":
        from citecheck.citations.mentions.unresolved import Unresolved

        return Unresolved(self._context, self._past, self._index, self._names, self._paths)

    # First, most are ruled out by what history as a whole has had.

    def _that_history_may_have_had(self, absent: Sequence[tuple[Page, Absent]]) -> list[tuple[Page, Absent]]:
        left = [
            (page, {mention: lost for mention, lost in each.items() if self._may_be_ours(mention, lost, page.path)})
            for page, each in absent
        ]
        never = self._index.never_had(word for _, each in left for lost in each.values() for word in lost)
        for _, each in left:
            for mention, lost in list(each.items()):
                if lost and never.issuperset(lost) and not self._was_a_module(mention):
                    del each[mention]
        return [(page, each) for page, each in left if each]

    def _may_be_ours(self, mention: Mention, lost: Sequence[Mention], document: str) -> bool:
        index = self._index
        if mention.form is Form.TARGET:
            return self._names.may_be_a_target(mention)
        if mention.form is Form.IMPORT:
            return index.may_have_had_package(*mention.text.split("\t")[:2])
        if mention.form is Form.NAME_IN_FILE:
            return True
        if mention.form is Form.COMMAND and not lost:
            return mention.text in index.manifests
        if mention.is_path:
            return index.may_fit(mention, document)
        if mention.form is Form.NAME and is_anothers_name(mention.written.removeprefix("$")):
            return False
        for word in filter(index.may_have_had, lost):
            if word.form is Form.SNIPPET or not is_plain(word.text):
                return True
            if index.may_have_had(word, in_a_program=mention.text.endswith("()")):
                owner = owner_of(mention.text)
                return not owner or index.may_have_had(Mention(Form.NAME, owner)) or self._was_a_module(mention)
        return self._was_a_module(mention)

    def _was_a_module(self, mention: Mention) -> bool:
        name, known = mention.text.rpartition(".")[2], self._index.by_name
        is_known = name in known or f"{name}.py" in known
        return is_known and any(self._index.may_fit(path, "") for path in mention.module_files)

    # Then the rest are traced to the commits that wrote them.

    def _with_origins(self, absent: Sequence[tuple[Page, Absent]]) -> Iterator[_Suspect]:
        """Those that have been committed."""
        from citecheck.history.mentions.introduced import Introductions

        introductions, texts = Introductions(self._project, self._past.history, self._index), {}
        for page, each in absent:
            with self._project.about(page.path):
                texts[page.path] = {mention: self._texts(page, mention) for mention in each}
        wanted = {document: set[str]().union(*each.values()) for document, each in texts.items()}
        introductions.prepare(wanted)
        for page, each in absent:
            with suppress(NotFetchedError):
                with self._project.about(page.path):
                    found = introductions.of(page.path, wanted[page.path])
                for mention, lost in each.items():
                    origins = {found[text].commit: found[text] for text in texts[page.path][mention]}
                    if UNCOMMITTED not in origins:  # An entry of a tree is as new as the newest of its ancestors.
                        yield _Suspect(page, mention, lost, origins[self._past.history.latest(origins)])

    def _texts(self, page: Page, mention: Mention) -> list[str]:
        """What a version of the document must hold to have the mention."""
        if mention.form is Form.SNIPPET:
            _, start, end = page.document.mentions[mention][:3]
            return ["\n".join(significant(surroundings_of(self._project, page.path).text[start:end].split("\n")))]
        if mention.form is Form.LINKED_PATH:  # Pointing the link at another repository makes it another mention.
            text, start = surroundings_of(self._project, page.path).text, page.document.mentions[mention][0]
            return [text[text.rfind("https://", 0, start) : start + len(mention.text)]]
        if mention.form is Form.IMPORT:  # An example need not show the module, or a default export's name.
            text = surroundings_of(self._project, page.path).text
            return [part for part in mention.text.split("\t")[1:] if find_whole(part, text) >= 0] or [mention.written]
        if mention.form is Form.COMMAND:
            return [mention.text]
        return mention.text.split("\t") if mention.form in (Form.TREE_ENTRY, Form.NAME_IN_FILE) else [mention.written]

    def _look_ahead(self, suspects: Sequence[_Suspect]) -> None:
        """Make each slow search once, for all that will be asked of it."""
        if questions := {suspect.question_on(word) for suspect in suspects for word in suspect.lost}:
            from citecheck.history.mentions.earlier import homes_then

            self._homes = homes_then(self._project, self._past.history, questions, self._index.source_folders)
        names, wanted = set[tuple[str, str, str]](), list[Mention]()
        for suspect in suspects:
            page, mention, _, origin = suspect
            homes = self._homes_of(suspect) if mention.form is Form.NAME else {}
            names.update((word, home, origin.commit) for word, home in homes.items())
            if question := question_about(mention, page.path):
                is_a_citation = self._paths.then(mention, page.path, origin.commit) if mention.is_path else homes
                wanted += [question] if is_a_citation else []
        wanted += [Mention(Form.NAME, new) for new in self._names.successors_of(names)] if names else []
        present_in(self._project).prepare(wanted)

    # Last, each is judged by what it meant in that commit.

    def _outcome(self, suspect: _Suspect) -> Outcome | None:
        mention, document, origin = suspect.mention, suspect.page.path, suspect.origin.commit
        if mention.form is Form.TARGET:
            from citecheck.citations.mentions.targets import targets_for

            return self._names.of_target(mention, document, origin, list(targets_for(self._context, mention).files))
        if mention.is_path:
            return self._paths.outcome(mention, document, origin)
        if mention.form is Form.IMPORT:
            return self._unresolved.of_import(mention, document, origin)
        if mention.form is Form.NAME_IN_FILE:
            return self._unresolved.of_name_in_file(mention, document, origin)
        if mention.form is Form.COMMAND and not suspect.lost:
            return self._unresolved.of_program(mention.text, origin)
        if self._was_a_module(mention) and (outcome := self._paths.module_outcome(mention, document, origin)):
            return outcome
        if not (homes := self._homes_of(suspect)):
            return None
        if mention.form is Form.SNIPPET:
            from citecheck.citations.mentions.snippets import snippet_outcome

            return snippet_outcome(self._project, self._past, mention, homes[mention.text], origin)
        if mention.form is Form.COMMAND:
            return self._names.of_subcommand(mention.written, homes[mention.written], origin)
        return self._names.of_name(mention, homes, origin)

    def _perhaps_excused(self, suspect: _Suspect, outcome: Outcome) -> Outcome:
        from citecheck.citations.mentions.excuses import Case, excuse_for

        if not outcome.rule:
            return outcome
        homes = self._homes_of(suspect) if suspect.mention.form is Form.NAME else {}
        files = {word: [home, *self._files_that_had(suspect, Mention(Form.NAME, word))] for word, home in homes.items()}
        case = Case(self._project, self._past, self._index, self._names, suspect.page, suspect.mention, outcome, files)
        return Outcome(excuse=excuse) if (excuse := excuse_for(case)) else outcome

    def _files_that_had(self, suspect: _Suspect, word: Mention) -> list[str]:
        return self._homes.get(suspect.question_on(word), [])

    def _homes_of(self, suspect: _Suspect) -> dict[str, str]:
        """The snippet, or each lost word of the name, with the file that had it when it was mentioned."""
        homes = {}
        for word in suspect.lost:
            for file in self._files_that_had(suspect, word):
                if word.form is Form.SNIPPET or self._is_its_word(suspect, word.text, file):
                    homes[word.text] = file
                    break
        return homes

    def _is_its_word(self, suspect: _Suspect, word: str, file: str) -> bool:
        """Many things have a plain name. `run()` is a function, and `Kiln.run` is in a file that knows of a kiln."""
        name, origin = suspect.mention.text, suspect.origin.commit
        if not may_mean(suspect.page.path, file):
            return False
        if word.isupper() and file.endswith("sh") and only_exports(file, self._past.text(origin, file), word):
            return False
        if not is_plain(word):
            return True
        owner = owner_of(name).lower().replace("_", "")
        is_owned = not owner or owner in self._past.text(origin, file).lower().replace("_", "")
        return is_owned and (is_program(file) or not name.endswith("()"))
