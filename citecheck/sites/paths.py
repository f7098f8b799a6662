"""Paths in the repository and routes on a site, as plain strings."""

import posixpath

MARKDOWN = (".md", ".markdown", ".mdx")


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def joined(*parts: str) -> str:
    return "/".join(filter(None, parts))


def below(path: str, folder: str) -> str | None:
    """The path from the folder, or None if it does not lie there."""
    if not folder:
        return None if path.startswith("../") else path
    return path[len(folder) + 1 :] if f"{path}/".startswith(f"{folder}/") else None


def stem(path: str) -> str:
    return posixpath.splitext(path)[0]


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN)


def page_key(route: str) -> str:
    """One spelling for `a`, `/a/` and `a/index.html`."""
    return f"/{route}".removesuffix("/index.html").strip("/")
