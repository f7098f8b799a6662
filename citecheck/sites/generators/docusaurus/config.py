"""Read the literal values in docusaurus.config.js. It is never run, so a computed value stays unknown."""

from collections.abc import Iterator
from typing import Any

from citecheck.code.javascript import COMPUTED, ConfigString, Script, ScriptObject, literal, literals, script_strings
from citecheck.core.lazy import regex
from citecheck.sites.reading import base_of, word

_CONTENT = regex(r"(?:(?:@docusaurus/)?(?:plugin-)?content-)?(docs|blog|pages)")
_HARMLESS_PLUGIN = regex(
    r"^@docusaurus/|remark|rehype|sass|less|search|zoom|analytics|gtag|tailwind|llms|umami|plausible|posthog|hotjar"
    r"|sentry|matomo|segment|fathom|cookie|dotenv|polyfill|webpack|image"
)
_WRITES_DOCS = regex(r"typedoc|api|remote-content|graphql|protobuf")
_PLUGIN = regex(r"(?:^|[/-])plugins?\b|redocusaurus")
_CONTENT_OPTIONS = ("id", "path", "routeBasePath", "lastVersion", "numberPrefixParser")


def pick(text: str, path: str) -> dict[str, Any]:
    script = Script(text)
    objects = script.objects
    # A locale may have an address too, so the outermost objects come first.
    site: dict[str, Any] = next((one for one in (*script.outermost, *objects) if "baseUrl" in one and "url" in one), {})
    plugins = [word(name) for name in script.strings if _may_add_pages(name)]
    versions = (one for one in objects if one.parent is not None and one.parent.name == "versions")

    def values(key: str) -> list[str]:
        return [value for one in objects for value in literals(one.get(key))]

    return {
        "base": base_of(site.get("baseUrl", COMPUTED)),
        "trailing_slash": site.get("trailingSlash") == "true",
        "content": list(filter(None, map(_content_plugin, objects))),
        "disabled": [kind for kind in ("docs", "blog") if "false" in values(kind)],
        "versions": {word(one.name): literal(one["path"], COMPUTED) for one in versions if "path" in one},
        "format": next((literal(one.get("format")) for one in reversed(objects) if one.name == "markdown"), ""),
        "static": values("staticDirectories"),
        "redirects": [(old, literal(one.get("to"))) for one in objects for old in literals(one.get("from"))],
        "named_routes": values("slug") + values("route"),
        "extensions": values("fromExtensions"),
        "writes_docs": next(filter(_WRITES_DOCS.search, plugins), ""),
        "rewrites_links": bool(script.mentions("beforeDefaultRemarkPlugins|preprocessor")),
        "adds_routes": plugins[0] if plugins else script.mentions("addRoute|createRedirects"),
    }


def entries(text: str) -> Iterator[ConfigString]:
    """The ids of pages in a sidebar, and its links to other sites."""
    for entry in script_strings(text):
        if entry.keys and not {"customProps", "keywords"} & set(entry.keys):
            is_link = entry.keys[-1] == "href" and "://" in entry.value
            if entry.is_item or entry.keys[-1] == "id" or is_link:
                yield entry


def _may_add_pages(name: str) -> bool:
    """Whether a string in the configuration names a plugin that is not known to be harmless."""
    return bool(_PLUGIN.search(name)) and "://" not in name and " " not in name and not _HARMLESS_PLUGIN.search(name)


def _content_plugin(options: ScriptObject) -> dict[str, str] | None:
    """The kind and the options of the docs, blog or pages plugin, if the object configures one."""
    if not (named := _CONTENT.fullmatch(options.name)):
        return None
    kind = named[1]
    is_in_preset = options.parent is not None and "classic" in options.parent.name
    if options.name == kind and not (is_in_preset or "path" in options or "routeBasePath" in options):
        return None  # The theme has options under `docs` and `blog` too.
    return {"kind": kind} | {key: literal(options[key], COMPUTED) for key in _CONTENT_OPTIONS if key in options}
