"""The entries of `nav`: in mkdocs.yml, in zensical.toml, and in a folder's own `.pages` or `.nav.yml`."""

import re

from citecheck.code.javascript import ConfigString, script_strings
from citecheck.core.lazy import regex
from citecheck.sites.navigation import yaml_strings

_EXPANDED = regex(r"^(?:\.\.\.|[!@])|[*{]")  # By a plugin, as `...` and `!include` are.
_OPTIONS = ("glob", "sort", "ignore", "flatten_single_child_sections", "append_unmatched", "ignore_no_matches")
_TOML_NAV = regex(r"^nav[ \t]*+=[ \t]*+\[(?:[^\n]*\][ \t]*+$|(?s:.*?)^\])", re.MULTILINE)
_TOML_TABLE = regex(r"^\[project[\].]", re.MULTILINE)
_TOML_MARK = regex(r"""("[^"\n]*+"|'[^'\n]*+')|#[^\n]*+|=""")


def entries(text: str) -> list[ConfigString]:
    if _TOML_TABLE.search(text):
        listed = _toml_entries(text)
    else:
        listed = [one for one in yaml_strings(text) if one.keys[:1] == ("nav",) and set(one.keys).isdisjoint(_OPTIONS)]
    return [literal for literal in listed if not _EXPANDED.search(literal.value)]


def _toml_entries(text: str) -> list[ConfigString]:
    """With colons for its equals signs and no comments, a TOML array reads as JavaScript."""
    if not (nav := _TOML_NAV.search(text)):
        return []
    script = _TOML_MARK.sub(lambda mark: mark[1] or (":" if mark[0] == "=" else " " * len(mark[0])), nav[0])
    return list(script_strings(" " * nav.start() + script))
