"""What documents said at other times, and which of them may have given a text to another."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, lru_cache
from itertools import chain

from citecheck.core.errors import UnreadableError
from citecheck.core.paths import extension, grouped_by_name, name_of
from citecheck.core.text import decode
from citecheck.formats.table import same_format
from citecheck.history.history import History
from citecheck.repo.log import Change
from citecheck.repo.snapshot import Snapshot

_TEXTS_HELD = 64


class DocumentTexts:
    """A version is named by its blob id, or by its digest if it is the snapshot's, which git may not have."""

    def __init__(self, snapshot: Snapshot, history: History | None) -> None:
        self._snapshot, self._history = snapshot, history
        self._present: dict[str, str] = {}  # Paths by digest.
        self.text = lru_cache(_TEXTS_HELD)(self._read)

    def present(self, path: str) -> str:
        """The name of the snapshot's version. Raises `UnreadableError`."""
        self._present[digest := self._snapshot.digest(path)] = path
        return digest

    def is_present(self, blob: str) -> bool:
        return blob in self._present

    def uncommitted_edits(self, tip: str, document: str) -> dict[str, Change]:
        """To the committed files that have the same format as the document."""
        assert self._history
        edits = {}
        for path in self._history.modified(tip):
            if same_format(path, document) and (blob := self._history.blob_at(tip, path)):
                with suppress(UnreadableError):
                    edits[path] = Change(blob, self.present(path) if self._snapshot.is_file(path) else "")
        return edits

    def _read(self, blob: str) -> str:
        """Empty if there was no such file, or it was not text."""
        if blob in self._present:
            return text_of(self._snapshot.read(self._present[blob]))
        return text_of(self._history.blob(blob)) if blob and self._history else ""


def text_of(data: bytes) -> str:
    with suppress(UnreadableError):
        return decode(data)
    return ""


class Donors:
    """The documents from which others may have taken text in one change."""

    def __init__(self, changes: Mapping[str, Change]) -> None:
        self.changes = changes
        self._of_kind = cache(self._find)  # A sweep is asked about by every page in it.

    def of(self, document: str) -> Iterator[str]:
        """Deleted ones and namesakes come first."""
        name = name_of(document)
        for paths, by_name in self._of_kind(f"any.{extension(document)}"):
            others = (path for path in paths if name_of(path) != name)
            yield from (path for path in chain(by_name.get(name, ()), others) if path != document)

    def _find(self, example: str) -> list[tuple[list[str], dict[str, list[str]]]]:
        changes = self.changes
        kin = sorted(path for path, (old, _) in changes.items() if old and same_format(path, example))
        deleted = [path for path in kin if not changes[path].new]
        edited = [path for path in kin if changes[path].new and extension(path) == extension(example)]
        return [(paths, grouped_by_name(paths)) for paths in (deleted, edited)]
