"""What Hugo's templates may add to a site: anchors by shortcodes, pages by content adapters, and redirects."""

import re
from collections.abc import Callable, Iterator, Mapping
from fnmatch import fnmatchcase
from typing import NamedTuple

from citecheck.core.lazy import regex
from citecheck.formats.templates import sure_part
from citecheck.sites.hosting import redirect_lines

# Hugo's own, and those of the common themes: Docsy, Book, Hextra and Relearn.
_PLAIN_SHORTCODES = frozenset(
    "_param alert asciinema badge button callout card cardpane cards children columns conditional-text details emoji "
    "expand figure gist highlight hint icon iframe image img imgproc instagram katex mermaid notice pageinfo param pdf "
    "qr siteparam tweet twitter video vimeo x youtube".split()
)
_COMMENT = regex(r"\{\{-?\s*+/\*.*?(?:\*/|\Z)|<svg\b.*?(?:</svg>|\Z)", re.DOTALL)
_ID = regex(r"""(?<![\w.$-])id=["']?(?:\{\{-?\s*+(\$\w++|\.Get "id")\s*+-?\}\}|([\w:.-]*+))""")
_HEADING = regex(r"^[ \t]*+#{1,6} (.*)", re.MULTILINE)
_ADDS_TEXT = regex(r"^: |\.(?:Content|RenderShortcodes)\b|\breadFile\b|\{#", re.MULTILINE)
_PARTIAL = regex(r'\bpartial(?:Cached)?\s++"([^"]++)"')
_FILE = regex(r'\breadFile\s++"([^"]++)"')
_MOST_PARTIALS = 20
_PATH = regex(r'"path"\s++(?:\(\s*+)?(?:(?:printf\s++)?"([^"]*+)"|(\$\w++)\b(?!\.))?')
_VERB = regex(r"%[-+\d.#]*+[a-z]")
_EXPRESSION = regex(r"\{\{-?\s*+([^{}]*?)\s*+-?\}\}")
_PARAMETER = regex(r"(?:(\$\w++) :?= )?\.?[Ss]ite\.Params\.(\w++)")


def shortcode_anchors(name: str, wraps: bool, read: Callable[[str, str], str | None]) -> set[str]:
    """The prefixes of the anchors that it may add. `read` takes `shortcodes`, `partials` or nothing, and a name.

    One that is not in the repository is trusted if it is a standard one, or only wraps its content.
    """
    template = read("shortcodes", name)
    if template is None:
        return {"td-"} if name.startswith("blocks/") else set() if wraps or name in _PLAIN_SHORTCODES else {""}
    prefixes, texts = set(), [template]
    for text in texts:
        text = _FILE.sub(lambda call: f"\n{read('', call[1]) or 'readFile'}\n", _COMMENT.sub("", text))
        prefixes |= {""} if _ADDS_TEXT.search(text) else set(_id_prefixes(text))
        for partial in _PARTIAL.findall(text):
            inner = read("partials", partial.removesuffix(".html"))
            if inner and inner not in texts and len(texts) < _MOST_PARTIALS:
                texts.append(inner)
    return prefixes


def _id_prefixes(template: str) -> Iterator[str]:
    """An id that is just the shortcode's argument `id` is left out, since the page shows it."""
    for heading in _HEADING.findall(template):
        yield sure_part(_EXPRESSION.sub(" ", heading))
    for variable, start in _ID.findall(template):
        if variable.startswith("$"):
            values = re.findall(
                rf'{re.escape(variable)} :?= (?:(?:printf? )?"([a-z0-9-]*+)|(\.Get "id" *+-?\}}))?', template
            )
            yield from (start for start, is_argument in values or [("", "")] if not is_argument)
        elif not variable:
            yield start


class Adapter(NamedTuple):
    """A `_content.gotmpl`."""

    patterns: list[str]  # The paths that it adds, from its folder, with `*` for what is computed.
    adds_files: bool

    def may_add(self, path: str, is_in_subfolder: bool) -> bool:
        """A path that is wholly computed is not taken to lead into a folder that has files of its own."""
        patterns = (pattern for pattern in self.patterns if pattern != "*" or not is_in_subfolder)
        return any(fnmatchcase(path, one) or one.startswith(f"{path}/") for one in patterns)


def read_adapter(text: str) -> Adapter:
    patterns = []
    for literal, variable in _PATH.findall(text):
        assigned = variable and re.findall(rf'{re.escape(variable)} :?= (?:printf "([^"]*+)")?', text)
        for value in assigned or [literal]:
            patterns.append(_VERB.sub("*", value).strip("/").lower().replace(" ", "-").replace("[", "?") or "*")
    # The paths may come from a partial, and a `url` puts a page anywhere.
    return Adapter(["**"] if not patterns or '"url"' in text else patterns, "AddResource" in text)


def template_redirects(text: str, parameters: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """The rules in a template of `_redirects`. A destination that only Hugo can compute is left empty."""
    variables: dict[str, str] = {}

    def value(expression: re.Match[str]) -> str:
        parameter = _PARAMETER.fullmatch(expression[1])
        if not parameter:
            return variables.get(expression[1], "\0")
        variables[parameter[1] or ""] = found = parameters.get(parameter[2].lower(), "\0")
        return "" if parameter[1] else found

    for source, destination in redirect_lines(_EXPRESSION.sub(value, text)):
        if "\0" not in source:
            yield source, "" if "\0" in destination else destination
