"""Make pins, and find the pin that belongs to a citation."""

from collections.abc import Iterable, Sequence

from citecheck.project import Project
from citecheck.sources.cited import Cited, Position, Spot
from citecheck.sources.identity import Mark, match_marks
from citecheck.sources.passages import Passage, digest, extract_passage
from citecheck.stores.jsonl import Row
from citecheck.urls.redact import redact_text


def redacted_lines(lines: Sequence[str]) -> list[str]:
    return [redact_text(line) if "=" in line or "@" in line or "hooks" in line else line for line in lines]


def make_pin(document: str, spot: Spot, wording: str, lines: Sequence[str], span: tuple[int, int], time: str) -> Row:
    """The digest is of the real text. The text that is kept, to find it again and show a diff, is redacted."""
    start, end = span
    if spot.selector.kind == "lines":
        passage = extract_passage(lines, start, end)
    else:  # Found again by name, so it needs no surroundings; a whole file is too much to keep.
        kept = [] if spot.selector.kind == "file" else lines[start:end]
        passage = Passage(kept, 0, len(kept))
    kept = redacted_lines(passage.lines)
    return {
        "document": document,
        "path": spot.path,
        "selector": str(spot.selector),
        "wording": wording,
        "pinned_at": time,
        "digest": digest(lines[start:end]),
        "first_line": start + 1,
        "is_unique": passage.is_unique,
        "before": kept[: passage.start],
        "text": kept[passage.start : passage.end],
        "after": kept[passage.end :],
    }


def passage_of(pin: Row) -> Passage:
    before, text = pin["before"], pin["text"]
    offset = max(pin["first_line"] - 1 - len(before), 0)
    return Passage([*before, *text, *pin["after"]], len(before), len(before) + len(text), offset, pin["is_unique"])


class PinFinder:
    def __init__(self, project: Project, pins: Iterable[Row]) -> None:
        self._by_document: dict[str, list[Row]] = {}
        self._orphans: dict[tuple[str, str], Row] = {}  # Their document was renamed or deleted.
        for pin in pins:
            if pin["document"] in project.snapshot.entries:
                self._by_document.setdefault(pin["document"], []).append(pin)
            else:
                self._orphans[pin["path"] + pin["selector"], pin["wording"]] = pin

    def may_have(self, document: str) -> bool:
        return document in self._by_document or bool(self._orphans)

    def pins_of(self, citations: Sequence[Cited], marks: Sequence[Mark]) -> dict[Position, Row]:
        """`citations` are one document's, and `marks` are theirs."""
        pins = sorted(self._by_document.get(citations[0].document, ()), key=lambda pin: pin["first_line"])
        exact = self._orphans | {(pin["path"] + pin["selector"], pin["wording"]): pin for pin in pins}
        keys = [(f"{cited.path}{cited.selector}", mark.wording) for cited, mark in zip(citations, marks, strict=True)]
        # Pins are in no order of the document's, so both sides are put in the order of the lines they cite.
        order = sorted(range(len(citations)), key=lambda index: citations[index].selector.first)
        distinct = list({keys[index]: index for index in order}.values())
        new = [marks[i]._replace(path=citations[i].path) if citations[i].is_link else marks[i] for i in distinct]
        old = [Mark(0, 0, pin["path"], pin["selector"], pin["wording"]) for pin in pins]
        found = {keys[distinct[i]]: pins[j] for i, j in match_marks(new, old).items()}
        wordings = {pin["wording"] for pin in pins}
        found |= {key: exact[key] for key in keys if key in exact and key[1] not in wordings}
        return {cited.position: found[key] for cited, key in zip(citations, keys, strict=True) if key in found}
