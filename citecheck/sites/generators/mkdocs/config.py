"""What mkdocs.yml says about routes, anchors and includes."""

import re
from typing import Any

from citecheck.core.lazy import regex
from citecheck.core.paths import folder_of
from citecheck.project import Project
from citecheck.sites.reading import base_path, items, parse_table, read_config, table, word, words

_PYTHON_NAME = regex(r"""!!python/name:([\w.]++)(?: ++(?:''|""))?""")
_ENVIRONMENT = regex(r"!ENV ++(?:\[(?:[^\[\],\n]*+,)++([^\[\],\n]*+)\]|\[[^\[\]\n]*+\]|\w++)")
_NAMES_OUTPUT = regex(r"page_(?:path|name)|output|dest|target|out_dir")  # Options that say what a plugin writes.
USUAL_EXTENSIONS = ("admonition", "attr_list", "details", "emoji", "snippets", "tabbed")
_MAX_INHERITANCE = 10
_BUNDLES = {
    "extra": ("attr_list",),
    "techdocs-core": (*USUAL_EXTENSIONS, "monorepo"),
}


def read_settings(project: Project, path: str) -> dict[str, Any]:
    """With those of the files that it inherits from. `features` holds extensions and plugins by their last name."""
    settings: dict[str, Any] = {}
    features: dict[str, Any] = {}
    parents = []
    for _ in range(_MAX_INHERITANCE):
        found = read_config(project, path, _pick)
        settings, features = found | settings, found["features"] | features
        parent = project.snapshot.frame.join(folder_of(path), found["inherit"]) if found["inherit"] else None
        if parent is None:
            break
        parents.append(folder_of(path := parent))
    return settings | {"features": features, "parents": parents}


def _pick(text: str, path: str) -> dict[str, Any]:
    config = parse_table(_ENVIRONMENT.sub(lambda found: found[1] or "", _PYTHON_NAME.sub(r"\1", text)), path)
    if path.endswith(".toml"):
        config = table(config, "project")
        extensions = table(config, "markdown_extensions")  # TOML nests what a dot parts.
        config["markdown_extensions"] = extensions | table(extensions, "pymdownx") or list(USUAL_EXTENSIONS)
    features: dict[str, Any] = {}
    for name, options in (*_named(config.get("markdown_extensions")), *_named(config.get("plugins"))):
        features |= {part: {} for part in _BUNDLES.get(name, ())}
        features[name] = _options(name, options)
    if table(config, "extra", "version"):
        features.setdefault("mike", {})
    if config.get("hooks"):
        features["hooks"] = {"scripts": words(config["hooks"])}
    values = {
        "docs_dir": word(config.get("docs_dir")),
        "use_directory_urls": word(config.get("use_directory_urls")).lower(),
        "excluded": word(config.get("exclude_docs")),
        "drafts": word(config.get("draft_docs")),
        "custom_dir": word(table(config, "theme").get("custom_dir")),
    }
    found: dict[str, Any] = {key: value for key, value in values.items() if value}
    if address := word(config.get("site_url")):
        found["base"] = base_path(address)
    return found | {"features": features, "inherit": word(config.get("INHERIT"))}


def _named(value: Any) -> list[tuple[str, dict[str, Any]]]:
    """Extensions and plugins are a list of names and one-key tables, or one table."""
    pairs: list[tuple[Any, Any]] = []
    for item in items(value)[:200]:
        pairs += list(item.items())[:200] if isinstance(item, dict) else [(word(item), {})]
    return [(re.split(r"[./]", word(name).partition(":")[0])[-1], table(options)) for name, options in pairs]


def _options(name: str, options: dict[str, Any]) -> dict[str, Any]:
    if name == "toc":
        return {"slugify": _slug_style(options.get("slugify")), "separator": word(options.get("separator"), "-")}
    if name == "redirects":
        return {word(old): word(new) for old, new in table(options, "redirect_maps").items()}
    keys = ("base_path", "auto_append", "include_dir", "blog_dir", "scripts", "nav_file")
    picked: dict[str, Any] = {key: words(options[key]) for key in keys if key in options}
    picked["pages"] = [word(value) for key, value in options.items() if _NAMES_OUTPUT.search(str(key))]
    return picked | ({"slugify": True} if "slugify" in options else {})


def _slug_style(function: Any) -> str:
    if isinstance(function, dict):  # A call of pymdownx.slugs.slugify, whose tag the loader drops.
        arguments = table(function, "kwds")
        if arguments.keys() - {"case"}:
            return "custom"
        return "pymdownx" if arguments.get("case") in ("lower", "fold") else "pymdownx-cased"
    styles = {"": "ascii", "slugify": "ascii", "slugify_unicode": "unicode", "uslugify": "pymdownx"}
    name = word(function)
    if name and not name.startswith(("markdown.", "pymdownx.")):
        return "custom"
    return styles.get(name.rpartition(".")[2], "custom")
