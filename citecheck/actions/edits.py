"""Apply edits to a document, changing no other byte."""

import re
from collections.abc import Iterable

from citecheck.core.errors import UnreadableError
from citecheck.core.lazy import imported, regex
from citecheck.core.model import Edit
from citecheck.core.text import ESCAPED_BYTE, UNDECODABLE, decode, saved_text
from citecheck.formats.table import format_of
from citecheck.project import Project
from citecheck.repo.files import read_file
from citecheck.repo.snapshot import blob_id

_LINE_END = regex(r"\r\n|\r|\n")


def edited(data: bytes, edits: Iterable[Edit]) -> bytes:
    """The file with the edits made, in its own encoding and line ends. Where edits overlap, the first wins."""
    saved = saved_text(data)
    text = saved.text
    line_starts = [0, *(end.end() for end in _LINE_END.finditer(text))]
    pieces, kept = [], 0
    for line, column, width, new in sorted(set(edits)):
        start = line_starts[line - 1] + column - 1
        if start >= kept:
            if "\n" in new or start + width >= line_starts[min(line, len(line_starts) - 1)] > start:
                width, new = _across_lines(text, start, width, new)
            pieces += [text[kept:start], _with_own_bytes(new, text[start : start + width])]
            kept = start + width
    return saved.encode("".join([*pieces, text[kept:]]))


def _with_own_bytes(new: str, old: str) -> str:
    """An edit may repeat words of the text that it replaces. Their undecodable bytes go back as they were."""
    for byte in ESCAPED_BYTE.findall(old):
        new = new.replace(UNDECODABLE, byte, 1)
    return new


def _across_lines(text: str, start: int, width: int, new: str) -> tuple[int, str]:
    """An edit's width and text for the file's own line ends. An `Edit` counts each as one line feed."""
    end, line_end = start + width, _LINE_END.search(text, start)
    for pair in re.finditer("\r\n", text[start : start + 2 * width]):
        end += start + pair.start() < end
    return end - start, new.replace("\n", line_end[0]) if line_end else new


def with_layout(path: str, data: bytes, edits: Iterable[Edit]) -> list[Edit]:
    """The edits, and those that keep the document valid: in reStructuredText, a table's columns must line up."""
    edits = list(edits)
    realign = format_of(path).realign
    return [*edits, *imported(realign)(decode(data), edits)] if realign else edits


def is_as_checked(project: Project, path: str) -> bool:
    """Whether the file on disk, or in the editor, is the one that the findings were made for."""
    if path in project.snapshot.unsaved:
        return True
    try:
        on_disk = read_file(project.snapshot.disk_path(path))
        return blob_id(on_disk) == project.snapshot.digest(path) or (
            # Git may convert line ends between the index and the disk, which moves no line or column.
            project.snapshot.entries[path].object_id != ""
            and on_disk.replace(b"\r\n", b"\n") == project.snapshot.read(path).replace(b"\r\n", b"\n")
        )
    except UnreadableError:
        return False
