"""Which blocks a line is in, such as its class and its function. That is what tells a passage from its twin."""

import hashlib
from collections.abc import Iterator

from citecheck.core.lazy import regex
from citecheck.core.lines import NO_LINE, Lines

Scope = tuple[str, ...]  # A short digest for each block, outermost first. Pins keep these, so they hold no text.

_UP_TO_PARAMETERS = regex(r".{0,200}?\w(?=[(<])")  # A function stays the same one when its signature changes.
_MODIFIERS = regex(r"\b(?:async|export|pub(?:\(\w+\))?|public|private|protected|static|final) ")


def scope_at(lines: Lines, start: int) -> Scope:
    """Of the passage that starts there."""
    first = next((index for index in range(start, min(start + 5, len(lines))) if lines[index]), None)
    return () if first is None else lines.derived(_opened_by)[lines.headers[first]]


def blocks_of(lines: Lines, scope: Scope) -> Iterator[str]:
    """The lines inside the blocks that have this scope."""
    for header in lines.derived(_headers_by_scope).get(scope, ()):
        end = header + 1
        while end < len(lines) and lines.headers[end] >= header:
            yield lines[end]
            end += 1


def _opened_by(lines: Lines) -> dict[int, Scope]:
    scopes: dict[int, Scope] = {NO_LINE: ()}
    for header in sorted(set(lines.headers) - {NO_LINE}):
        scopes[header] = (*scopes[lines.headers[header]][:20], _name(lines[header]))
    return scopes


def _headers_by_scope(lines: Lines) -> dict[Scope, list[int]]:
    headers: dict[Scope, list[int]] = {}
    for header, scope in lines.derived(_opened_by).items():
        headers.setdefault(scope, []).append(header)
    return headers


def _name(header: str) -> str:
    header = _MODIFIERS.sub("", header.strip())
    name = found[0] if (found := _UP_TO_PARAMETERS.match(header)) else header
    return hashlib.sha256("".join(name.split()).encode("utf-8", "replace")).hexdigest()[:8]
