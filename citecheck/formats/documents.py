"""A project's documents as extracted. Each version is extracted once, and then kept in the cache."""

import json
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

from citecheck.cache.store import encode, key_of
from citecheck.core.dialect import Dialect
from citecheck.core.document import Document, Outline
from citecheck.core.errors import UnreadableError
from citecheck.core.text import decode
from citecheck.formats import extract
from citecheck.formats.surroundings import Surroundings
from citecheck.project import Project
from citecheck.repo.inputs import Part

T = TypeVar("T")
_spelt = lru_cache(64)(encode)


class _Read:
    """What this run has read so far, by the digest of the file."""

    def __init__(self, _: Project) -> None:
        self.documents: dict[tuple[str, Dialect], Document] = {}
        self.outlines: dict[tuple[str, Dialect], Outline] = {}
        self.surroundings: dict[str, Surroundings] = {}


def read_document(project: Project, path: str, dialect: Dialect) -> Document:
    """Raises `UnreadableError`, as do the others here."""
    documents, name = project.once(_Read).documents, (project.snapshot.digest(path), dialect)
    if name not in documents:
        cache, key = project.cache, document_key(project, path, dialect)
        value: Any = json.loads(cache.get(key) or cache.put(key, extracted(project.snapshot.read(path), dialect)))
        if isinstance(value, str):
            raise UnreadableError(value)
        documents[name] = Document.from_json(value)
    return documents[name]


def forget_documents(project: Project) -> None:
    """To free memory. Their outlines stay."""
    project.once(_Read).documents.clear()


def read_outline(project: Project, path: str, dialect: Dialect) -> Outline:
    """A document's headings, anchors, includes and facts. A verdict that reads only these survives edits to prose."""
    outlines = project.once(_Read).outlines
    with project.inputs.reading_part(Part.OUTLINE, path, _spelt(dialect)):
        if (name := (project.snapshot.digest(path), dialect)) not in outlines:
            outlines[name] = read_document(project, path, dialect).outline()
    return outlines[name]


def from_front_matter(project: Project, path: str, read: Callable[[], T]) -> T:
    """What `read` takes from the front matter. Other edits keep the cached verdict."""
    with project.inputs.reading_part(Part.FRONT_MATTER, path, ""):
        return read()


def surroundings_of(project: Project, path: str) -> Surroundings:
    read, digest = project.once(_Read), project.snapshot.digest(path)
    if digest not in read.surroundings:  # Work goes a document at a time, so one is enough to keep.
        read.surroundings = {digest: Surroundings(project.text(path))}
    return read.surroundings[digest]


def part_digest(project: Project, part: Part, path: str, argument: str) -> str:
    """Names what a verdict has read of a file, where that is less than all of it."""
    if part is Part.OUTLINE:
        return key_of(encode(read_outline(project, path, Dialect.from_json(json.loads(argument)))))
    if part is Part.PICKED:
        return key_of(encode(project.picked(path, *argument.split(" ", 1))))
    from citecheck.formats.front_matter import front_matter_end

    text = project.text(path)
    return key_of(text[: front_matter_end(text)])


def document_key(project: Project, path: str, dialect: Dialect) -> str:
    return key_of("document", dialect.key, project.snapshot.digest(path))


def extracted(data: bytes, dialect: Dialect) -> str:
    """The document as JSON, or a JSON string that says why the content is not one."""
    try:
        return encode(extract(decode(data), dialect).to_json())
    except UnreadableError as error:
        return encode(str(error))
