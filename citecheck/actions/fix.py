"""`--fix`: make the repairs that have one answer."""

from collections.abc import Iterable
from typing import NamedTuple

from citecheck.actions.citations import Citations
from citecheck.actions.edits import edited, is_as_checked, with_layout
from citecheck.actions.pins import Pinning, new_pins
from citecheck.actions.saving import Saver, rewrite_of, save
from citecheck.actions.watching import versions_to_note
from citecheck.core.errors import CitecheckError
from citecheck.core.model import Edit, Finding
from citecheck.core.text import decode_exactly
from citecheck.formats.documents import surroundings_of
from citecheck.history.mentions.journal import Typed, note_rewritten
from citecheck.project import Project
from citecheck.web.redact import redact_text
from citecheck.web.wrapped import hide_wrapped_secrets


class Fixed(NamedTuple):
    findings: list[Finding]
    left_alone: list[str]  # Documents that differ on disk from what was checked.
    is_noted: bool = True  # False if the journal could not be written.


def apply_fixes(project: Project, local: Citations, findings: Iterable[Finding], saver: Saver = save) -> Fixed:
    """Each pin moves with its citation."""
    fixable = [finding for finding in findings if finding.fix and finding.fix.edits]
    left_alone = {path for path in {finding.path for finding in fixable} if not is_as_checked(project, path)}
    fixable = [finding for finding in fixable if finding.path not in left_alone]
    positions = {finding.position for finding in fixable}
    moves = [
        Pinning(followed.cited, followed.destination, followed.pin, keeps_time=True)
        for position, followed in local.followed.items()
        if position in positions and followed.destination and followed.pin
    ]
    staying = {
        id(one.pin): one.pin for position, one in local.followed.items() if one.pin and position not in positions
    }
    pins = [pin for pin in new_pins(project, moves, staying.values()) if pin]
    old = [move.replaces for move in moves if move.replaces and id(move.replaces) not in staying]
    # A pin whose citation is gone would claim the one that is given its number, and send it on again.
    repaired = (one for position, one in local.followed.items() if position in positions and one.destination)
    taken = {(one.cited.document, str(one.destination)) for one in repaired}
    in_the_way = [pin for pin in local.pins if (pin["document"], pin["path"] + pin["selector"]) in taken]
    old += [pin for pin in in_the_way if all(one.pin != pin for one in local.followed.values())]
    rewrites = {path: rewrite_of(project, path, edits) for path, edits in _edits_by_document(fixable).items()}
    noted_versions = versions_to_note(project, rewrites, local.followed.values(), positions)
    is_noted = _note_mentions(project, fixable)
    return Fixed(fixable, sorted(left_alone), saver(project, rewrites, pins, old, noted_versions) and is_noted)


def _note_mentions(project: Project, findings: Iterable[Finding]) -> bool:
    """False if the journal could not be written."""
    texts: dict[str, dict[str, Typed]] = {}
    for finding in findings:
        if finding.fix and finding.rule in ("stale-path", "stale-name"):
            around = surroundings_of(project, finding.path)
            start = around.offset(finding.line, finding.column)
            old = Typed(around.text[start : start + finding.width], finding.rule == "stale-path")
            texts.setdefault(finding.path, {})[finding.fix.replacement] = old
    try:
        note_rewritten(project, texts)
    except CitecheckError:
        return False
    return True


def preview_fixes(project: Project, findings: Iterable[Finding]) -> list[str]:
    """The lines of a unified diff, redacted, without their line ends."""
    from difflib import unified_diff

    lines: list[str] = []
    for path, edits in _edits_by_document(findings).items():
        data = project.snapshot.read(path)
        after = edited(data, with_layout(path, data, edits))
        old, new = (redact_text(hide_wrapped_secrets(decode_exactly(each))).split("\n") for each in (data, after))
        old, new = (version[:-1] if not version[-1] else [*version[:-1], f"{version[-1]}\n"] for version in (old, new))
        for line in unified_diff(old, new, f"a/{path}", f"b/{path}", lineterm=""):
            lines += [line[:-1], "\\ No newline at end of file"] if line.endswith("\n") else [line]
    return lines


def _edits_by_document(findings: Iterable[Finding]) -> dict[str, list[Edit]]:
    edits: dict[str, list[Edit]] = {}
    for finding in findings:
        if finding.fix:
            edits.setdefault(finding.path, []).extend(finding.fix.edits)
    return edits
