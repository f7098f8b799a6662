"""Gitignore patterns, kept as regular expressions so that a cached run need not import pathspec."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Patterns(NamedTuple):
    rules: Sequence[tuple[str, bool]] = ()  # Each expression, and False if its pattern starts with `!`.

    def verdict(self, path: str) -> bool | None:
        """What the last pattern that matches says, or None if none does."""
        for expression, selects in reversed(self.rules):
            if re.search(expression, path):
                return selects
        return None

    def matches(self, path: str) -> bool:
        return self.verdict(path) is True


def compile_patterns(patterns: Iterable[str], *, skip_invalid: bool = False) -> Patterns:
    """Raises `ValueError`, naming the pattern, unless `skip_invalid`."""
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    rules = []
    for pattern in patterns:
        try:
            expression, selects = GitIgnoreSpecPattern.pattern_to_regex(pattern)
            if expression is not None and selects is not None:
                rules.append((re.compile(expression).pattern, selects))
        except (ValueError, re.error):
            if not skip_invalid:
                raise ValueError(f"{pattern!r} is not a valid gitignore pattern") from None
    return Patterns(rules)
