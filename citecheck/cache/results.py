"""Results that are kept between runs, each with the answers that it rests on. `repo/inputs.py` has the questions."""

import json
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from citecheck.cache.store import Cache, encode, key_of
from citecheck.cache.table import Table
from citecheck.core import limits
from citecheck.core.errors import UnreadableError
from citecheck.core.paths import extension, folders_above, name_of
from citecheck.repo.git import GitError, merge_heads
from citecheck.repo.inputs import Ask, Part, Question
from citecheck.repo.languages import is_source
from citecheck.repo.log import FEW_COMMITS, Commit, begin_move
from citecheck.repo.snapshot import Snapshot

Move = Callable[[], tuple[list[Commit], list[Commit]]]

_INDEX = key_of("index")
_OF_THE_LISTING = {Ask.PATH, Ask.NAME, Ask.EXTENSION, Ask.LISTING, Ask.FILE_NAMES, Ask.FILES, Ask.MOUNTS}
_ASKED_APART = {Ask.RESULT, Ask.COMMITS, Ask.LEARNED}  # They are in doubt only if a result lapses, or HEAD moves.
_KEY_LENGTH = 20
_LEAST_WORTH_TIDYING = 200  # Results that have lapsed.


class Answers(NamedTuple):
    """To the questions that a snapshot cannot answer."""

    part: Callable[[Part, str, str], str]  # The digest of a part, given its file and its argument.
    mentions: Callable[[str], str]
    mentions_stamp: Callable[[], str]  # It stays the same while every answer of `mentions` does.
    journal: Callable[[str], str]
    learned: Callable[[], str]


class Results:
    """Each question is kept once, with the numbers of the results that asked it.

    So when an answer changes, the results that lapse are found without going through the others.
    """

    def __init__(self, snapshot: Snapshot, cache: Cache, stamp: str, answers: Answers) -> None:
        """`stamp` names whatever all results rest on, such as the settings."""
        self._snapshot, self._cache, self._stamp, self._answers = snapshot, cache, stamp, answers
        self._names = ""  # The stamp of the mentions, while it is known to hold.
        self._questions = {ask: Table(cache) for ask in Ask}  # The answer to each, and the numbers of those that asked.
        self._results = Table(cache)  # The number of each that still holds, and the keys of its texts.
        self._count = self._lapsed = 0  # A number is never used twice, so that of a lapsed result may stay listed.
        self._head = ""  # The commit of which all questions about commits were asked.
        self._new: dict[str, str] = {}  # The keys of the texts that this run has put.
        self.is_kept = cache.is_kept
        with snapshot.inputs.replaced_by():
            self._load()

    def __contains__(self, name: str) -> bool:
        return bool(self._keys(name))

    def get(self, name: str, index: int = 0) -> str | None:
        """One of the texts that were `put`, if all that they rest on is as it was."""
        return self._cache.peek(keys[index]) if (keys := self._keys(name)) else None

    def decoded(self, names: Sequence[str]) -> list[Any]:
        """As `get`, for the first text of each result, and as JSON gives it back."""
        return self._cache.decoded([keys[0] if (keys := self._keys(name)) else "" for name in names])

    def put(self, name: str, *texts: str) -> None:
        """The texts are JSON. They rest on what was asked under `Inputs.of(name)`, in this run or when last put."""
        # They are kept by content, since a concurrent run may store other texts for the same result.
        self._cache.forget(self._keys(name))
        keys = [key_of(name, text)[:_KEY_LENGTH] for text in texts]
        for key, text in zip(keys, texts, strict=True):
            self._cache.put(key, text)
        self._new[name] = " ".join(keys)

    def save(self) -> None:
        snapshot = self._snapshot
        if not (self._new and self.is_kept) or (snapshot.objects and snapshot.objects.has_gaps):
            return
        self.note_answers()
        with snapshot.inputs.replaced_by():
            sources = self._sources()
            names = sources and (self._names or self._answers.mentions_stamp())
            stamps = self._stamp, self._listing, sources, names, self._head
        questions = {ask: table.save() for ask, table in self._questions.items()}
        self._cache.put(_INDEX, encode((*stamps, self._count, self._lapsed, questions, self._results.save())))
        self._cache.save(lambda: " ".join([keys for _, keys in self._results.rows.values()]).split())

    def note_answers(self) -> None:
        """Note what the new results rest on, in memory."""
        asked, results = self._snapshot.inputs.by_result, self._results.rows
        shared = {name for questions in asked.values() for ask, name in questions if ask is Ask.RESULT}
        askers: dict[Question, list[str]] = {}
        for name in dict.fromkeys([*self._new, *sorted(shared)]):
            if name not in results:
                self._count += 1
            number, keys = results.get(name) or (str(self._count), "")
            results[name] = number, self._new.get(name, keys)
            for question in asked.get(name, ()):
                askers.setdefault(question, []).append(number)
        with self._snapshot.inputs.replaced_by():
            for (ask, subject), numbers in askers.items():
                rows = self._questions[ask].rows
                answer, earlier = rows.get(subject) or (self._answer(ask, subject), "")
                if (now := " ".join(dict.fromkeys(earlier.split() + numbers))) != earlier:
                    rows[subject] = answer, now
            if not self._head and (git := self._snapshot.git) and not (git.is_shallow or merge_heads(git)):
                self._head = git.head() or ""
        if self._lapsed > max(len(results) // 4, _LEAST_WORTH_TIDYING):
            self._tidy()

    def carry_over(self, earlier: "Results", edited: Collection[str] | None) -> None:
        """For a process that checks again and again: start from the results in memory, which are then never saved.

        `edited` are the files whose content may differ. It is None if anything else may differ too.
        """
        self._cache, self.is_kept = earlier._cache, True
        self._cache.forget(key for name in earlier._new.keys() - earlier._results.rows for key in earlier._keys(name))
        if earlier._stamp != self._stamp:
            return
        self._questions, self._results, self._head = earlier._questions, earlier._results, earlier._head
        self._count, self._lapsed = earlier._count, earlier._lapsed
        doubted = {ask: self.subjects(ask) for ask in Ask if ask not in _ASKED_APART}
        if edited is not None:
            ends, always = tuple(edited), {Ask.JOURNAL, Ask.CONTENTS}
            always |= {Ask.MENTIONS} if any(map(is_source, edited)) else set()
            for ask in doubted.keys() - always:
                doubted[ask] = [subject for subject in doubted[ask] if subject.endswith(ends)]
        with self._snapshot.inputs.replaced_by():
            if edited is None:
                self._drop(Ask.COMMITS, self._touched_by(self._begin_move()))
            self._keep_what_holds(doubted)
            self._learn_again()

    def subjects(self, ask: Ask) -> list[str]:
        """What the results have asked this kind of question about."""
        return list(self._questions[ask].rows)

    def _keys(self, name: str) -> list[str]:
        return (self._new.get(name) or self._results.rows.get(name, ("", ""))[1]).split()

    def _load(self) -> None:
        if not (text := self._cache.get(_INDEX)):
            return
        stamp, listing, sources, names, head, count, lapsed, questions, results = json.loads(text)
        if stamp != self._stamp:
            return
        self._head = head
        move = self._begin_move()  # Git works on this while the other questions are asked.
        with suppress(KeyError):
            tables = {ask: Table(self._cache, questions[ask]) for ask in Ask}
            self._results, self._questions = Table(self._cache, results), tables
            self._count, self._lapsed = count, lapsed
        still_valid = set(_ASKED_APART)
        if listing == self._listing:
            still_valid |= _OF_THE_LISTING
        # Most edits to the source give and take no name that a document mentions.
        if sources and (sources == self._sources() or names == self._answers.mentions_stamp()):
            still_valid.add(Ask.MENTIONS)
            self._names = names
        self._keep_what_holds({ask: self.subjects(ask) for ask in Ask if ask not in still_valid})
        self._drop(Ask.COMMITS, self._touched_by(move))
        self._learn_again()

    def _learn_again(self) -> None:
        """Learning rests on every page, so most changes have it done again. It nearly always ends as it did."""
        row = self._questions[Ask.LEARNED].rows.get("")
        if row and Ask.LEARNED not in self._results.rows and self._answers.learned() != row[0]:
            self._drop(Ask.LEARNED, [""])

    def _begin_move(self) -> Move | None:
        git = self._snapshot.git
        if not (git and self._head and git.head()) or git.is_shallow or merge_heads(git):
            return None
        return begin_move(git, self._snapshot.frame, self._head)

    def _touched_by(self, move: Move | None) -> Iterable[str]:
        """The subjects of the questions about commits that may have another answer, now that HEAD has moved."""
        self._head = ""
        with suppress(GitError):  # The old commit may have been pruned.
            if move:
                gained, lost = move()
                # If it has gone far, or has mostly gone back, judging again is as quick.
                if len(lost) <= len(gained) < FEW_COMMITS:
                    files = {self._snapshot.frame.to_top(path) for commit in gained + lost for path in commit.changes}
                    paths = files.union(*map(folders_above, files))
                    return [*(f"/{path}" for path in paths), *map(name_of, files)]
        return self.subjects(Ask.COMMITS)

    def _keep_what_holds(self, doubted: dict[Ask, list[str]]) -> None:
        if git := self._snapshot.git:  # It answers these while the files are looked at.
            for command in doubted[Ask.GIT]:
                git.begin(*command.split("\0"))
        digests = self._snapshot.untouched_digests(doubted[Ask.CONTENT])
        contents, parts = self._questions[Ask.CONTENT].rows, doubted.pop(Ask.PART)
        doubted[Ask.CONTENT] = [path for path in doubted[Ask.CONTENT] if digests.get(path) != contents[path][0]]
        self._drop(Ask.UNTRACKED, [""])
        for ask, subjects in doubted.items():
            rows = self._questions[ask].rows
            self._drop(ask, [one for one in subjects if one in rows and self._answer(ask, one) != rows[one][0]])
        # These come last, since a document has to be read for each, and a lapsed result needs no answer.
        self._drop(Ask.PART, [subject for subject in parts if not self._part_holds(subject, digests)])

    def _part_holds(self, subject: str, digests: dict[str, str]) -> bool:
        rows, path = self._questions[Ask.PART].rows, subject.rpartition("\0")[2]
        answer, askers = rows[subject]
        content, _, part = answer.rpartition(" ")
        if content == (digests.get(path) or self._answer(Ask.CONTENT, path)):
            return True
        if self._holding.keys().isdisjoint(askers.split()):
            return False
        rows[subject] = self._answer(Ask.PART, subject), askers
        return rows[subject][0].endswith(f" {part}")

    def _drop(self, ask: Ask, subjects: Iterable[str]) -> None:
        """Forget these questions, and the results that rest on them."""
        pending = [(ask, subject) for subject in subjects]
        while pending:
            ask, subject = pending.pop()
            for number in self._questions[ask].rows.pop(subject, ("", ""))[1].split():
                if (name := self._holding.pop(number, None)) is not None:
                    self._cache.forget(self._results.rows.pop(name)[1].split())
                    self._lapsed += 1
                    pending.append((Ask.RESULT, name))

    @cached_property
    def _holding(self) -> dict[str, str]:
        """The names of the earlier results that still hold, by number."""
        return {number: name for name, (number, _) in self._results.rows.items()}

    def _tidy(self) -> None:
        """Forget the questions that only lapsed results asked."""
        holding, self._lapsed = {number for number, _ in self._results.rows.values()}, 0
        for rows in (table.rows for table in self._questions.values()):
            for subject, (answer, askers) in list(rows.items()):
                if not (left := " ".join([number for number in askers.split() if number in holding])):
                    del rows[subject]
                elif left != askers:
                    rows[subject] = answer, left

    def _answer(self, ask: Ask, subject: str) -> str:
        snapshot = self._snapshot
        try:
            match ask:
                case Ask.CONTENT:
                    return snapshot.digest(subject, limits.STORE_BYTES)
                case Ask.PART:
                    part, argument, path = subject.split("\0")
                    return f"{snapshot.digest(path)} {self._answers.part(Part(part), path, argument)}"
                case Ask.PATH:
                    return snapshot.describe(subject)
        except UnreadableError as error:
            return f" {key_of(str(error))}"
        match ask:
            case Ask.NAME:
                return key_of(*snapshot.by_name.get(subject, ()), "", *snapshot.folders_named(subject))
            case Ask.MENTIONS:
                self._names = ""
                return self._answers.mentions(subject)
            case Ask.FILE_NAMES:
                return "/".join(sorted(snapshot.names_among(subject.split("\n"))))
            case Ask.FILES:
                folder, *endings = subject.split("\0")
                return key_of(*snapshot.files_in(folder, endings))
            case Ask.CONTENTS:
                return key_of(*map(" ".join, sorted(snapshot.marks(lambda path: extension(path) == subject).items())))
            case Ask.MOUNTS:
                return key_of(*snapshot.mounts())
            case Ask.JOURNAL:
                return self._answers.journal(subject)
            case Ask.LEARNED:
                return self._answers.learned()
            case Ask.EXTENSION:
                return str(snapshot.has_extension(subject))
            case Ask.ABSENCE:
                return snapshot.why_absent(subject) or ""
            case Ask.GIT if snapshot.git:
                return key_of(*snapshot.git.watched(*subject.split("\0")))
            case Ask.LISTING:
                return self._listing
        return ""

    def _sources(self) -> str:
        """Names the content of all source files, if any question needs that."""
        if not self._questions[Ask.MENTIONS].rows:
            return ""
        return key_of(*map(" ".join, sorted(self._snapshot.source_marks.items())))

    @cached_property
    def _listing(self) -> str:
        snapshot, entries = self._snapshot, self._snapshot.entries
        unusual = [path + self._answer(Ask.PATH, path) for path, entry in entries.items() if entry.kind != "file"]
        # Sorted, since git lists a file in another place once it is added.
        return key_of(*sorted(entries), "", *sorted(unusual), snapshot.frame.prefix)
