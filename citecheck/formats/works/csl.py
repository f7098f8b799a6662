"""CSL bibliographies: JSON, or the YAML form that Pandoc also reads."""

import json
import re
from collections.abc import Iterator
from typing import Any

from yaml import Node

from citecheck.core import limits
from citecheck.core.lazy import regex
from citecheck.formats.collector import Collector
from citecheck.formats.works.entries import (
    MOST_NAMES,
    BibEntry,
    add_entries,
    add_fault,
    as_paper,
    claim_of,
    define_keys,
    fields_by_role,
    year_in,
)
from citecheck.formats.yaml_text import items, load_tree, members, placed, scalar

_ROLES = {
    **{scheme: scheme for scheme in ("doi", "isbn", "pmid")},
    **dict.fromkeys(("note", "number", "container-title"), "text"),
    "url": "url",
    **dict.fromkeys(("page", "volume", "publisher", "source", "archive_location"), "aside"),
}
_PAPERS = ("article-journal", "paper-conference")
_MEMBER = regex(r'"((?:[^"\\\n]|\\.)*+)"?(?:\s*+:\s*+(?:"((?:[^"\\\n]|\\.)*+)"?|(\d++)))?')
_SEPARATOR = regex(r"[\s,]*+")
_LONGEST_ITEM = 8 * limits.MEGABYTE
_NOT_AN_ITEM = "it is not a mapping of keys to values"


def scan_json(found: Collector) -> None:
    _add(found, list(_json_entries(found)))


def scan_yaml(found: Collector) -> None:
    root = read_tree(found, found.text)
    _add(found, list(_yaml_entries(found, items(members(root).get("references", root)))))


def scan_inline_references(found: Collector, front_matter: str) -> None:
    """Other tools use `references` for lists of their own, so only items with an id and a title count."""
    listed = items(members(read_tree(found, front_matter)).get("references"))
    if entries := list(_yaml_entries(found, [node for node in listed if members(node).keys() >= {"id", "title"}])):
        _add(found, entries)


def read_tree(found: Collector, text: str) -> Node | None:
    """`text` is `found.text` or the start of it. A fault is a finding on its line."""
    for comment in re.finditer(r"#[ \t]*+(citecheck:.*)", text):
        found.comment(*comment.span(), comment[1])
    try:
        return load_tree(text)
    except ValueError as error:
        fault, _, line = str(error).partition(" at line ")
        before = text.rstrip().split("\n")[:-1][: int(line or 1) - 1]
        if template := re.search(r"\{[{%]", text):
            found.unknown(*template.span(), template[0], "it is a template for a bibliography")
        else:
            add_fault(found, sum(len(line) + 1 for line in before), "", f"the file is {fault}")
        found.facts["incomplete"] = True
        return None


def _add(found: Collector, entries: list[BibEntry]) -> None:
    define_keys(found, (entry.key for entry in entries))
    add_entries(found, entries)


def _yaml_entries(found: Collector, nodes: list[Node]) -> Iterator[BibEntry]:
    for node in nodes:
        values = members(node)
        if not values:
            add_fault(found, node.start_mark.index, "", _NOT_AN_ITEM)
            continue
        authors = map(members, items(values.get("author"), MOST_NAMES))
        issued = values.get("issued")
        date = found.text[issued.start_mark.index : issued.start_mark.index + 100] if issued else ""
        fields = {name: placed(found.text, values[name]) for name in values.keys() & {*_ROLES, "id", "title", "type"}}
        names = [_name(scalar(author.get("family")), scalar(author.get("given"))) for author in authors]
        yield _entry(node.start_mark.index, fields, names, date)


def _json_entries(found: Collector) -> Iterator[BibEntry]:
    text = found.text
    for start, end, item in _json_items(found):
        if not isinstance(item, dict):
            add_fault(found, start, "", _NOT_AN_ITEM)
            continue
        spans = {member[1]: member.span(member.lastindex or 0) for member in _MEMBER.finditer(text, start, end)}
        fields = {
            name.lower(): (*spans.get(name, (start, start)), _string(value))
            for name, value in item.items()
            if _string(value)
        }
        authors = item.get("author")
        people = (
            [one if isinstance(one, dict) else {} for one in authors[:MOST_NAMES]] if isinstance(authors, list) else []
        )
        issued = re.compile(r'"issued"[^"]*+(?:"[^"]*+"[^"]*+){0,2}').search(text, start, end)
        names = [_name(_string(person.get("family")), _string(person.get("given"))) for person in people]
        yield _entry(start, fields, names, issued[0].partition("}")[0] if issued else "")


def _json_items(found: Collector) -> Iterator[tuple[int, int, Any]]:
    """After a damaged item, reading goes on at the next one that starts a line at the same depth."""
    text = found.text
    opening = re.match(r'\s*+(?:\{\s*+"(?:items|references)"\s*+:\s*+)?\[', text)
    if not opening:
        if text.strip():
            add_fault(found, len(text) - len(text.lstrip()), "", "the file is not a JSON list of items")
            found.facts["incomplete"] = True
        return
    position = opening.end()
    while (position := _skip(text, position)) < len(text) and text[position] != "]":
        try:
            item, end = _decode(text, position)
            yield position, end, item
        except (ValueError, RecursionError) as error:
            indent = text[max(position - 40, 0) : position].rpartition("\n")[2]
            end = text.find(f"\n{indent if indent.isspace() else ''}{{", position)
            if end < 0:
                end, found.facts["incomplete"] = len(text), True
            keys = re.compile(r'"id"\s*+:\s*+"([^"\n]*+)"').findall(text, position, end)
            define_keys(found, keys)
            at = position + getattr(error, "pos", 0)
            add_fault(found, at if at < end else position, keys[0] if keys else "", "it is not valid JSON")
        position = end


def _decode(text: str, start: int) -> tuple[Any, int]:
    """Decodes a slice, since an error costs as much time as all the text before it."""
    size = 8192
    while True:
        try:
            item, length = json.JSONDecoder(strict=False).raw_decode(text[start : start + size])
            return item, start + length
        except json.JSONDecodeError as error:
            is_cut = error.pos > size - 10 or error.msg.startswith("Unterminated")
            if not is_cut or start + size >= len(text) or size >= _LONGEST_ITEM:
                raise
            size *= 4


def _skip(text: str, position: int) -> int:
    separator = _SEPARATOR.match(text, position)
    return separator.end() if separator else position


def _entry(start: int, fields: dict[str, tuple[int, int, str]], authors: list[str], date: str) -> BibEntry:
    first, last, key = fields.get("id", (start, start + 1, ""))
    title, container, kind = (fields.get(name, (0, 0, ""))[2] for name in ("title", "container-title", "type"))
    claim = claim_of(title, authors, year_in(date), container)
    claim = as_paper(claim, container) if kind in _PAPERS else claim
    return BibEntry(key, first, last, claim, fields_by_role(_ROLES, fields))


def _name(family: str, given: str) -> str:
    return f"{family}, {given}".rstrip(", ") if family else ""


def _string(value: Any) -> str:
    """Crossref's own CSL gives some fields as lists. JSON can spell half a character, which no output can hold."""
    value = value[0] if isinstance(value, list) and value else value
    return str(value).encode("utf-8", "replace").decode().strip() if type(value) in (str, int) else ""
