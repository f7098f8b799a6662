"""Read Jekyll's _config.yml."""

import re
from typing import Any

from citecheck.core.lazy import regex
from citecheck.sites.reading import base_path, items, parse_table, table, word, words

_ADDS_ROUTES = regex(r"archives|paginate-v2|polyglot|multiple-languages|datapage|tagging|category|scholar")
_BOOK_TABLES = ("execute", "launch_buttons", "parse", "sphinx")  # Jupyter Book's settings have the same file name.


def pick(text: str, path: str) -> dict[str, Any]:
    settings = parse_table(text, path)
    plugins = words(settings.get("plugins", settings.get("gems")))
    listed = settings.get("collections")
    collections = table(listed) or dict.fromkeys(words(listed))
    defaults = [
        (word(scope.get("path")).strip("/"), word(scope.get("type")), permalink)
        for rule in items(settings.get("defaults"))
        if (permalink := word(table(rule, "values").get("permalink")))
        for scope in [table(rule, "scope")]
    ]
    return {
        "is_hexo": bool(settings.keys() & {"source_dir", "new_post_name", "public_dir"}),
        "is_book": "only_build_toc_files" in settings or any(table(settings, key) for key in _BOOK_TABLES),
        "source": word(settings.get("source"), "."),
        "base": (base_path(word(settings["baseurl"])) or "") if "baseurl" in settings else None,
        "permalink": word(settings.get("permalink")) or "date",
        "defaults": defaults,
        "collections_folder": word(settings.get("collections_dir")).strip("/"),
        "collections": {
            word(name): (word(table(own).get("output")) == "true", word(table(own).get("permalink")))
            for name, own in collections.items()
        },
        "excluded": words(settings.get("exclude")),
        "included": words(settings.get("include")),
        "includes_folder": word(settings.get("includes_dir"), "_includes"),
        "plugins": plugins,
        "has_theme": bool(word(settings.get("theme")) or word(settings.get("remote_theme"))),
        "adds_routes": next(filter(_ADDS_ROUTES.search, [*plugins, *map(word, settings)]), ""),
        "paginates": bool(settings.keys() & {"paginate", "pagination"}),
        "style": "kramdown" if word(table(settings, "kramdown").get("input")).lower() == "kramdown" else "jekyll",
        "has_own_slugs": word(settings.get("markdown"), "kramdown").lower() != "kramdown",
    }


def gems(text: str, path: str) -> list[str]:
    """Those that a Gemfile names."""
    return [word(name) for name in re.findall(r"""^[ \t]*+gem[ \t(]++["']([^"'\n]++)""", text, re.MULTILINE)]
