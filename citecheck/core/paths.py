"""Paths in the repository and routes on a site, as plain strings."""

import posixpath
from collections.abc import Iterable
from itertools import accumulate

from citecheck.core.lazy import regex

MARKDOWN = (".md", ".markdown", ".mdx")
LOCALE = r"[a-z]{2}(?:[-_][A-Za-z]{2,4})?"  # As the name of a folder: `de`, `pt-BR` or `zh_Hans`.
_HOST = regex(r"www\.[\w-]+\.\w|[\w.-]+\.(?:(?:com|org|net|io|dev|edu|gov)(?:/|\Z)|(?:ai|app|cloud|sh)/)")


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def extension(path: str) -> str:
    """In lower case, without the dot."""
    _, dot, suffix = path.rpartition("/")[2].rpartition(".")
    return suffix.lower() if dot else ""


def folders_above(path: str) -> list[str]:
    """Outermost first, and without the root."""
    return list(accumulate(path.split("/")[:-1], "{}/{}".format))


def grouped_by_name(paths: Iterable[str]) -> dict[str, list[str]]:
    """Each group is in order."""
    index: dict[str, list[str]] = {}
    for path in sorted(paths):
        index.setdefault(path.rpartition("/")[2], []).append(path)
    return index


def within(path: str, places: set[str]) -> str:
    """The outermost of `places` that is the path or a folder above it. Empty if there is none."""
    end = 0
    while (end := path.find("/", end + 1)) > 0:
        if path[:end] in places:
            return path[:end]
    return path if path in places else ""


def relative_link(document: str, path: str) -> str:
    """How a document would spell a link to the path."""
    depth = "/_" * (path.count("../") + 1)  # Room above the root, for a project nested in its repository.
    return posixpath.relpath(f"{depth}/{path}", f"{depth}/{posixpath.dirname(document)}")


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


def starts_with_a_host(written: str) -> bool:
    """As a URL does that lacks its scheme. Some endings are also those of files, as in `install.sh`."""
    return bool(_HOST.match(written))
