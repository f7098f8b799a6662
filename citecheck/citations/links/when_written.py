"""Whether a link worked in the commit that wrote it, where that decides what is said of it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from citecheck.citations.context import Context
from citecheck.citations.links.cited import Cited, Position
from citecheck.core.checked import Checked, Missing, Unknown, Verdict
from citecheck.core.dialect import Dialect
from citecheck.core.errors import UnreadableError
from citecheck.formats import extract
from citecheck.formats.documents import read_outline, surroundings_of
from citecheck.history.history import history_of
from citecheck.history.mentions.index import index_for
from citecheck.history.mentions.introduced import Introductions
from citecheck.history.past import Past
from citecheck.project import Project

_OLD_ENTRY = Unknown("it is in a changelog, and worked when it was written")
_NO_HISTORY = Unknown("only history can show whether it worked at its release")


def forgiving_the_past(context: Context, broken: Sequence[tuple[Checked, Cited]]) -> dict[Position, Checked]:
    """In one changelog, a link that was right at its release is only a note."""
    git = context.project.snapshot.git
    if git and git.is_shallow:  # Or CI would block what every full clone passes.
        return {
            cited.position: _bare(checked)._replace(lacks_advice=False).noting(_NO_HISTORY) for checked, cited in broken
        }
    commits, found = _origins(context.project, [cited for _, cited in broken]), {}
    for checked, cited in broken:
        if (commit := commits.get(cited.position)) and _worked(context.project, cited, commit):
            notes = (finding._replace(severity="note") for finding in checked.findings)
            # It is worth looking for a repair in the change that breaks it, and not in every later one.
            is_new = checked.lacks_advice and _is_changed(context.project, cited.path)
            found[cited.position] = _bare(checked)._replace(lacks_advice=is_new).noting(*notes, _OLD_ENTRY)
    return found


def lost_headings(project: Project, doubted: Sequence[Cited]) -> dict[Position, Missing]:
    """In one document. Whatever anchors a generator may add, it no longer makes that of a heading which is gone."""
    commits, found = _origins(project, doubted), {}
    for cited in doubted:
        page, name = cited.site.page_of(cited.path), cited.selector.name
        if page and (commit := commits.get(cited.position)):
            with suppress(UnreadableError):
                dialect = cited.site.dialect(page)
                now, then = read_outline(project, page, dialect), _outline_then(project, page, dialect, commit)
                # A page that has begun to include another may have moved the heading there.
                gains = len(now.includes) > then["includes"] or not now.facts.keys() <= set(then["facts"])
                # A plugin may drop what was added to a heading, such as a badge.
                is_kept = any(f"{anchor}-".startswith(f"{name}-") for anchor in now.anchors)
                if name in then["anchors"] and not (is_kept or gains):
                    where = "This document" if page == cited.document else page
                    message = f"{where} no longer has the heading of #{name}."
                    found[cited.position] = Missing(
                        "missing-anchor", message, "Correct the anchor, or remove the link."
                    )
    return found


def _is_changed(project: Project, path: str) -> bool:
    history = Past(project).history
    with suppress(UnreadableError):
        return bool(history.committed_blob(path)) and not history.is_as_committed(path)
    return False


def _bare(checked: Checked) -> Checked:
    return checked._replace(verdict=Verdict.PASSED, findings=(), doubts=())


def _origins(project: Project, links: Sequence[Cited]) -> Mapping[Position, str]:
    """The commit that wrote each. They are all in one document."""
    document, history = links[0].document, history_of(project)
    if not (history and not history.git.is_shallow and (index := index_for(project, [document]))):
        return {}
    around = surroundings_of(project, document)
    texts = {}
    for cited in links:
        start = around.offset(cited.place.line, cited.place.column)
        texts[cited.position] = around.text[start : start + cited.place.width].partition("\n")[0] or cited.written
    with suppress(UnreadableError):
        origins = Introductions(project, history, index).of(document, set(texts.values()))
        return {position: origins[text].commit for position, text in texts.items()}
    return {}


def _worked(project: Project, cited: Cited, commit: str) -> bool:
    with suppress(UnreadableError):
        if cited.selector.kind != "anchor":
            return Past(project).history.entry_at(commit, cited.path) is not None
        page = cited.site.page_of(cited.path) or cited.path
        return cited.selector.name in _outline_then(project, page, cited.site.dialect(page), commit)["anchors"]
    return False


def _outline_then(project: Project, page: str, dialect: Dialect, commit: str) -> Mapping[str, Any]:
    past = Past(project)

    def read() -> dict[str, object]:
        outline = extract(past.text(commit, page), dialect).outline()
        return {"anchors": outline.anchors, "includes": len(outline.includes), "facts": list(outline.facts)}

    return dict(project.cache.memo(("outline", past.version(commit, page), dialect.key), read))
