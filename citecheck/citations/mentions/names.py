"""`stale-name`: a name or a build target that the project defined when it was mentioned, and no longer has."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from citecheck.citations.mentions.foreign import is_now_borrowed, names_any, new_dependencies
from citecheck.citations.mentions.place import SAY_WHAT, Outcome
from citecheck.code.index.present import present_in, source_has
from citecheck.code.names import around, defines, has_outside_comments, owner_in
from citecheck.code.subcommands import declares
from citecheck.code.targets import known_as, may_match, runner, targets
from citecheck.core.lazy import regex
from citecheck.core.mention import Form, Mention, parts_of
from citecheck.history.mentions.index import HistoryIndex
from citecheck.history.mentions.removal import Lost, Removal, Removals
from citecheck.history.past import UNCOMMITTED, Past
from citecheck.history.renames import where_now
from citecheck.project import Project
from citecheck.repo.languages import is_source
from citecheck.repo.roles import meant_by

_MOST_RENAMES = 3
_OF_SETTINGS = regex(r"(?i)(?:config|settings|options)[^/]*\Z")


class StaleNames:
    def __init__(self, project: Project, past: Past, index: HistoryIndex) -> None:
        self._project, self._past, self._index = project, past, index
        self._removals = Removals(project, past, index)

    def of_name(self, mention: Mention, homes: Mapping[str, str], origin: str) -> Outcome:
        """`homes` has the parts of the mention that are gone, each with the file that defined it in `origin`."""
        text, messages = mention.written, []
        for word, home in homes.items():
            outcome = self._of_word(text, word, home, origin)
            if not outcome.is_certain:
                break
            text = outcome.replacements[0]
            messages.append(outcome.message)
        if outcome.is_certain:
            outcome = outcome._replace(message=" ".join(messages))
        # Half a repair, or a name that does not resolve, would be a new mention, which then passes.
        news = [new for new in outcome.replacements if self._resolves(new, outcome.new_file)]
        return outcome._replace(replacements=news, is_certain=outcome.is_certain and bool(news), new_file="")

    def _resolves(self, name: str, path: str) -> bool:
        """Whether what stands before the last part of a name is a type or a module of the file that has that part."""
        *owners, last = parts_of(name)
        if not owners or name.startswith(("--", "@")) or owners[-1] in ("self", "this"):
            return True
        text, owner = self._past.text(UNCOMMITTED, path), _levelled(owners[-1])
        if not has_outside_comments(path, text, last):
            return False
        if defines(path, text, f"{owners[-1]}.{last}"):
            return True
        if its_type := _levelled(owner_in(path, text, last)):  # A variable is named after its type, as `kiln` is.
            return owners[-1].islower() and (owner in its_type or its_type in owner)
        modules = path.rpartition(".")[0].split("/")
        # In Go, only the folder that holds the file is its package.
        return owner in map(_levelled, modules[-2:-1] if path.endswith(".go") else modules)

    def successors_of(self, lost: Iterable[tuple[str, str, str]]) -> set[str]:
        """Some of the new names that will be looked for. Each is a word, its file and its mention's commit."""
        return self._removals.successors_of([Lost(*one) for one in lost])

    def went_to_a_dependency(self, outcome: Outcome, document: str, homes: Mapping[str, str], origin: str) -> bool:
        """Whether the change that removed the name brought in a dependency, which its file or the document names."""
        project, commit = self._project, outcome.removed_in
        if commit is None or outcome.is_certain:
            return False
        find = partial(new_dependencies, self._past, commit, outcome.file)
        added, is_used = project.cache.memo(("dependencies", commit, outcome.file), find) if commit else find()
        if not (is_used or names_any(project.text(document), added)):
            return False
        # A member does not leave without its class, unless the class now inherits it.
        owners = (self._asked(owner_in, word, home, origin) for word, home in homes.items())
        with_class = [owner for owner in owners if owner and source_has(project, owner)]
        return all(is_used and is_now_borrowed(self._past, commit, outcome.file, owner) for owner in with_class)

    def became(self, outcome: Outcome, setting: str) -> bool:
        """Whether the change that removed a variable touched the definition of a setting, which is still there."""
        history, commit = self._past.history, outcome.removed_in or UNCOMMITTED
        changed = history.commit(commit).changes if commit else history.modified(history.tips[0])
        homes = (path for path in changed if _OF_SETTINGS.search(path) and self._past.version(commit, path))
        return any(self.was_defined(setting, path, commit) for path in homes) and source_has(self._project, setting)

    def was_defined(self, word: str, path: str, commit: str) -> bool:
        """And was not merely a string there."""
        return bool(self._asked(defines, word, path, commit))

    def _asked(self, question: Callable[[str, str, str], Any], word: str, path: str, commit: str) -> Any:
        key = (question.__name__, word, path, self._past.version(commit, path))
        return self._project.cache.memo(
            key, lambda: question(path, around(path, self._past.text(commit, path), word), word)
        )

    def _of_word(self, text: str, word: str, home: str, origin: str) -> Outcome:
        removal = latest = self._removals.of(Lost(word, home, origin))
        for _ in range(_MOST_RENAMES):
            if not (latest.is_certain and latest.commit) or source_has(self._project, latest.successors[0]):
                break
            latest = self._removals.of(Lost(latest.successors[0], latest.path, latest.commit))
        news = [new for new in latest.successors if source_has(self._project, new)]
        before, _, after = text.rpartition(word)
        outcome = self._outcome(word, removal, news, latest.is_certain, [before + new + after for new in news])
        return outcome._replace(new_file=where_now(self._project, latest.path), new_names=news)

    def of_target(self, mention: Mention, document: str, origin: str, present: Sequence[str]) -> Outcome | None:
        """`present` are the targets that its runner has now."""
        tool, name = mention.text.split(" ")
        homes = (path for path in self._build_files.get(tool, ()) if self._had_target(origin, path, name))
        if not (meant := meant_by(document, homes)):
            return None
        # The file may be included in a way that could not be followed.
        if kept := [path for path in meant if self._had_target(UNCOMMITTED, path, name)]:
            return Outcome(kept[0])
        has = partial(_has_target, tool)
        removal = self._removals.of(Lost(name, meant[0], origin, has, has))
        news = [new for new in removal.successors if new in present]
        return self._outcome(f"The target {name}", removal, news, removal.is_certain, news)

    def of_subcommand(self, word: str, home: str, origin: str) -> Outcome:
        """Of one that no file declares any more."""
        removal, present = self._removals.of(Lost(word, home, origin, declares, declares)), present_in(self._project)
        news = [new for new in removal.successors if present.has(Mention(Form.SUBCOMMAND, new))]
        return self._outcome(f"The subcommand {word}", removal, news, False, news)  # It may have become a group.

    def of_moved(self, name: str, file: str, origin: str) -> Outcome:
        """Of a name that has left the file, though the project still has it."""
        removal = self._removals.of(Lost(name, file, origin, has_outside_comments, _nowhere))
        return self._outcome(name, removal, (), False, ())._replace(hint="Name the file that has it now.")

    def may_be_a_target(self, mention: Mention) -> bool:
        return mention.text.partition(" ")[0] in self._build_files

    @cached_property
    def _build_files(self) -> dict[str, list[str]]:
        files: dict[str, list[str]] = {}
        for path in sorted(filter(is_source, self._index.paths), key=lambda path: (path.count("/"), path)):
            if tool := runner(path):
                files.setdefault(tool, []).append(path)
        return files

    def _had_target(self, commit: str, path: str, name: str) -> bool:
        def read() -> list[str]:
            return sorted(targets(path, self._past.text(commit, path)) or ())

        blob = self._past.version(commit, path)
        had = self._project.cache.memo(("targets", path, blob), read) if blob else ()
        return any(known in had for known in known_as(path, name))

    def _outcome(
        self, what: str, removal: Removal, news: Sequence[str], is_certain: bool, spelt: Sequence[str]
    ) -> Outcome:
        is_uncommitted = removal.commit == UNCOMMITTED
        when = "since the last commit" if is_uncommitted else f"in {self._past.history.label(removal.commit)}"
        is_renamed = is_certain and len(news) == 1
        message = f"{what} was {f'renamed to {news[0]}' if is_renamed else f'removed from {removal.path}'} {when}."
        hint = "Write its new name, which may be a candidate." if news else SAY_WHAT
        return Outcome(
            removal.path,
            "stale-name",
            message,
            hint,
            spelt,
            is_renamed,
            is_uncommitted=is_uncommitted,
            removed_in=removal.commit,
        )


def _nowhere(path: str, text: str, name: str) -> bool:
    """So that a search stops where a name left its file, and does not follow it."""
    return False


def _levelled(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "").lstrip("$")


def _has_target(tool: str, path: str, text: str, name: str) -> bool:
    names = known_as(path, name)
    if runner(path) != tool or not (tool == "mise" or names[-1] in text):  # A script's path names its task.
        return False
    return not set(names).isdisjoint(targets(path, text) or ()) or may_match(path, text, name)
