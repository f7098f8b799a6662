"""Find the file that had a name or a snippet in some commit, given that no file has it now."""

import json
from collections.abc import Callable, Collection, Sequence

from citecheck.cache.store import encode, key_of
from citecheck.code.index.search import Search, is_home
from citecheck.code.names import may_define_unspelt, name_parts
from citecheck.core import limits
from citecheck.core.mention import Form, Mention
from citecheck.core.progress import advance
from citecheck.core.workers import on_every_core
from citecheck.history.documents import text_of
from citecheck.history.history import History
from citecheck.history.lines.identity import grouped
from citecheck.history.mentions.distinct_lines import distinct_lines
from citecheck.history.mentions.source_versions import Question, versions_since
from citecheck.project import Project
from citecheck.repo.languages import language_of
from citecheck.repo.roles import meant_by

_MOST_HOMES = 30
_WORTH_SHARING = 40  # Files.


def homes_then(
    project: Project, history: History, questions: Collection[Question], folders: Callable[[], set[str]]
) -> dict[Question, list[str]]:
    """The files that held each snippet, or defined each name. `folders` gives all that ever held source.

    Raises `NotFetchedError`.
    """
    stored = {question: project.cache.get(_key(question)) for question in questions}
    found: dict[Question, list[str]] = {question: json.loads(text) for question, text in stored.items() if text}
    if new := [question for question in questions if question not in found]:
        with history.resting_on():  # What a commit held never changes.
            versions = versions_since(history, new, folders())
        asking = grouped(range(len(new)), lambda index: new[index].mention)
        search, paths = Search(asking), sorted(versions)

        def look(job: int) -> list[int]:
            advance("searching the history of file", job, len(paths))
            path = paths[job]
            suspects = (index for one in _suspects(history, path, versions[path], search) for index in asking[one])
            meant = (index for index in suspects if meant_by(new[index].document, [path], new[index].written))
            by_blob = grouped(meant, lambda index: history.blob_at(new[index].commit, path))
            by_blob.pop("", None)
            texts = ((text_of(history.blob(blob)), group) for blob, group in by_blob.items())
            return [index for text, group in texts for index in group if is_home(path, text, new[index].mention)]

        found |= {question: [] for question in new}
        answers = on_every_core(look, len(paths), project.snapshot.close, _WORTH_SHARING)
        for path, answered in zip(paths, answers, strict=True):
            for index in answered:
                if len(homes := found[new[index]]) < _MOST_HOMES:
                    homes.append(path)
        for question in new:
            project.cache.put(_key(question), encode(found[question]))
    return found


def _key(question: Question) -> str:
    return key_of("home", question.commit, question.mention.key, question.document, question.written)


def _suspects(history: History, path: str, blobs: Sequence[str], search: Search) -> set[Mention]:
    """The mentions that some version of one file may have. Each line is searched once, for all versions."""
    texts = (data for data in history.blobs(blobs) if len(data) <= limits.SOURCE_BYTES and b"\0" not in data[:4096])
    lines = distinct_lines(texts)
    # A line that starts so defines nothing, even inside a string, and comments have most of the words.
    code = [line for line in lines if line[:2] != b"//"] if "//" in language_of(path).line_comments else lines
    names = search.names_among(vocabulary := search.vocabulary(data := b"\n".join(code)))
    # A subcommand is often made from another spelling, as `dry-run` is from `DryRun`.
    spelt = (one for one in names if one.form is Form.NAME)
    unspelt = {one for one in spelt if not all(map(vocabulary.may_spell, name_parts(one.text)))}
    # One character beyond Latin-1 would make Python hold and search the whole text at two or four bytes each.
    text = (
        data.decode("latin-1" if all(one.text.isascii() for one in unspelt) else "utf-8", "replace") if unspelt else ""
    )
    ruled_out = {one for one in unspelt if not may_define_unspelt(path, text, one.text)}
    return search.snippets_among(lines) | (names - ruled_out)
