"""Note what each result of a check rests on, so that a later run can tell whether it still holds.

Everything that a check learns comes through its `Snapshot` or its history, which note each question asked of them.
"""

from collections.abc import Callable, ItemsView, Iterable, Iterator, KeysView, Mapping, Set, ValuesView
from contextlib import AbstractContextManager, contextmanager
from enum import StrEnum, auto
from typing import Any, Generic, TypeVar, cast


class Ask(StrEnum):
    """The kinds of question."""

    PATH = auto()  # Is it a file, a folder, a link or absent?
    NAME = auto()  # Which files and folders have this name?
    FILE_NAMES = auto()  # Which of these names, a line each, does some file or folder have?
    EXTENSION = auto()  # Does any file have this extension?
    FILES = auto()  # Which files in this folder have one of these endings?
    MOUNTS = auto()  # Which paths are symbolic links or submodules?
    LISTING = auto()  # What are all the paths?
    CONTENT = auto()
    CONTENTS = auto()  # Of all files with this extension.
    PART = auto()  # What is one `Part` of a file?
    ABSENCE = auto()  # Why is this path, which may be on the disk, not in the snapshot?
    GIT = auto()  # What does this git command print?
    COMMITS = auto()  # Which commits touched files of this name? After a slash, it is one path from the top.
    MENTIONS = auto()  # Which of these names and snippets, a line each, does the source have?
    JOURNAL = auto()  # What has `--fix` noted of this document? After a slash, of cited files of this name.
    LEARNED = auto()  # What do the links show of the sites that are not known?
    RESULT = auto()  # Does all that this other result has read still hold?
    UNTRACKED = auto()  # Something whose changes cannot be seen, so the result is worked out on every run.


class Part(StrEnum):
    OUTLINE = auto()
    FRONT_MATTER = auto()
    PICKED = auto()


Question = tuple[Ask, str]  # What was asked, and what about.

T = TypeVar("T")


def result_of(document: str, stage: str = "verdicts") -> str:
    """The name of one of a document's results."""
    return f"{stage} of {document}"


class Inputs:
    def __init__(self) -> None:
        self.by_result: dict[str, set[Question]] = {}
        self._current: set[Question] = set()
        self._stage = "verdicts"

    def note(self, ask: Ask, subject: str = "") -> None:
        self._current.add((ask, subject))

    def of(self, result: str) -> AbstractContextManager[None]:
        """Inside, questions count for this result alone."""
        return self._into(self.by_result.setdefault(result, set()))

    def about(self, document: str) -> AbstractContextManager[None]:
        return self.of(result_of(document, self._stage))

    @contextmanager
    def apart(self, stage: str) -> Iterator[None]:
        """Inside, `about` counts for this other result of each document."""
        outer, self._stage = self._stage, stage
        try:
            yield
        finally:
            self._stage = outer

    def shared(self, name: str) -> AbstractContextManager[None]:
        """For code that remembers what it read. Whoever uses it rests on all that it reads, for anybody."""
        self.note(Ask.RESULT, name)
        return self.of(name)

    def searching(self, wanted: Iterable[tuple[str, str]]) -> AbstractContextManager[None]:
        """For one search on behalf of many documents, each of which rests on all files with some extension."""
        for document, extension in wanted:
            with self.about(document):
                self.note(Ask.CONTENTS, extension)
        return self.replaced_by()

    def replaced_by(self, *questions: Question) -> AbstractContextManager[None]:
        """For code that reads far more than its answer depends on. The caller vouches for these questions."""
        self._current.update(questions)
        return self._into(set())

    def reading_part(self, part: Part, path: str, argument: str) -> AbstractContextManager[None]:
        return self.replaced_by((Ask.PART, f"{part}\0{argument}\0{path}"))

    def share(self, name: str, thing: T) -> T:
        """The object, with every use of it made under `shared`."""
        return cast(T, _Shared(self, name, thing))

    @contextmanager
    def _into(self, questions: set[Question]) -> Iterator[None]:
        outer, self._current = self._current, questions
        try:
            yield
        finally:
            self._current = outer


class _Shared:
    def __init__(self, inputs: Inputs, name: str, thing: object) -> None:
        self._inputs, self._name, self._thing = inputs, name, thing

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self._thing)  # So that `isinstance` sees through it.

    def __getattr__(self, attribute: str) -> Any:
        value = self._call(getattr, self._thing, attribute)
        if not callable(value):
            return value
        vars(self)[attribute] = method = lambda *arguments, **options: self._call(value, *arguments, **options)
        return method

    def _call(self, function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        inputs = self._inputs  # As `Inputs.shared`, without a context manager's cost on every link.
        inputs.note(Ask.RESULT, self._name)
        outer, inputs._current = inputs._current, inputs.by_result.setdefault(self._name, set())
        try:
            return function(*arguments, **options)
        finally:
            inputs._current = outer


class WatchedMapping(Mapping[str, T], Generic[T]):
    """Looking a key up is a question about that key. Going through the keys is one about them all."""

    def __init__(self, inputs: Inputs, ask: Ask, values: Mapping[str, T]) -> None:
        self._inputs, self._ask, self._values = inputs, ask, values

    def __getitem__(self, key: str) -> T:
        self._inputs.note(self._ask, key)
        return self._values[key]

    def __contains__(self, key: object) -> bool:
        self._inputs.note(self._ask, str(key))
        return key in self._values

    def __iter__(self) -> Iterator[str]:
        return iter(self._whole())

    def __len__(self) -> int:
        return len(self._whole())

    def keys(self) -> KeysView[str]:
        return self._whole().keys()

    def values(self) -> ValuesView[T]:
        return self._whole().values()

    def items(self) -> ItemsView[str, T]:
        return self._whole().items()

    def _whole(self) -> Mapping[str, T]:
        self._inputs.note(Ask.LISTING)
        return self._values


class WatchedPaths(Set[str]):
    def __init__(self, inputs: Inputs, paths: Set[str]) -> None:
        self._inputs, self._paths = inputs, paths

    def __contains__(self, path: object) -> bool:
        self._inputs.note(Ask.PATH, str(path))
        return path in self._paths

    def __iter__(self) -> Iterator[str]:
        self._inputs.note(Ask.LISTING)
        return iter(self._paths)

    def __len__(self) -> int:
        self._inputs.note(Ask.LISTING)
        return len(self._paths)

    @classmethod
    def _from_iterable(cls, paths: Iterable[Any]) -> set[Any]:
        return set(paths)
