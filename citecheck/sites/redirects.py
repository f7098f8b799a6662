"""Rules that send one route to another, in the patterns of Netlify, Vercel, Next.js, Mintlify and Astro."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from citecheck.core.lazy import regex
from citecheck.core.paths import page_key

# `*`, `:name`, `:name*`, `:name(a|b)`, `(.*)`, `[name]` and `[...name]`.
_PART = regex(
    r"\*|:(?P<name>[A-Za-z]\w*+)(?P<own>\([^()]*+\))?(?P<repeat>[*+?])?|(?P<group>\([^()]*+\))"
    r"|\[(?P<rest>\.\.\.)?(?P<bracketed>\w++)\]"
)
_USE = regex(r"(?<!\w):([A-Za-z]\w*+)[*+?]?|:(splat)\b|\$(\d)|\[(?:\.\.\.)?(\w++)\]|(\*)")
_CHOICE = regex(r"\((?:\?:)?([\w|-]++)\)")
# The rules are untrusted, so these keep a match from taking long.
_MOST_PARTS = 4
_LONGEST_ROUTE = 200


class Redirect(NamedTuple):
    source: str  # A route or a pattern, from the top of the site or of its host.
    destination: str  # A route or a URL. Empty if it is computed.
    file: str  # Where the rule is written.


class Redirected(NamedTuple):
    """Where one rule sends one route."""

    destination: str
    file: str
    is_fallback: bool  # The rule sends many routes to this one place.


class Redirects:
    def __init__(self, rules: Iterable[Redirect]) -> None:
        self._exact: dict[str, list[Redirect]] = {}
        self._patterns: list[tuple[str, Redirect]] = []
        for rule in rules:
            if part := _PART.search(rule.source):
                self._patterns.append((rule.source[: part.start()].strip("/"), rule))
            else:
                self._exact.setdefault(page_key(rule.source), []).append(rule)

    def of(self, route: str) -> Iterator[Redirected]:
        """Where each matching rule sends the route. A rule that sends every route off the site is disregarded."""
        key = page_key(route)
        for rule in self._exact.get(key, ()):
            yield Redirected(rule.destination, rule.file, False)
        if len(key) > _LONGEST_ROUTE:
            return
        for prefix, rule in self._patterns:
            if key.startswith(prefix) and (values := _match(rule.source, key)) is not None:
                destination, is_fallback = _filled(rule.destination, values)
                if prefix or (destination.startswith("/") and not is_fallback):
                    yield Redirected(destination, rule.file, is_fallback)


def _match(source: str, key: str) -> dict[str, str] | None:
    """The value of each part of the pattern, by its name and by its number."""
    source = f"/{source.strip('^$').strip('/')}"
    parts = list(_PART.finditer(source))[:_MOST_PARTS]
    pattern, position = "", 0
    for part in parts:
        before, position = re.escape(source[position : part.start()]), part.end()
        own = part["own"] or part["group"] or ""
        is_deep = part[0] == "*" or part["rest"] or part["repeat"] in ("*", "+") or ".*" in own or ".+" in own
        value = choice[1] if (choice := _CHOICE.fullmatch(own)) else ".*" if is_deep else "[^/]+"
        may_be_empty = (is_deep and part["repeat"] != "+") or part["repeat"] == "?"
        pattern += f"{before[:-1]}(?:/({value}))?" if may_be_empty and before.endswith("/") else f"{before}({value})"
    found = re.fullmatch(pattern + re.escape(source[position:]), f"/{key}")
    if not found:
        return None
    values: dict[str, str] = {}
    for number, (part, value) in enumerate(zip(parts, found.groups(""), strict=True), 1):
        values |= dict.fromkeys((str(number), part["name"] or part["bracketed"] or "splat"), value)
    return values


def _filled(destination: str, values: dict[str, str]) -> tuple[str, bool]:
    """The destination, and whether it took nothing from the route."""
    filled = _USE.sub(lambda use: values.get(use[use.lastindex or 0].replace("*", "splat"), use[0]), destination)
    return filled, filled == destination
