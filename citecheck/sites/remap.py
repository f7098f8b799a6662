"""The `remap` setting: the files that answer for a prefix of URLs or routes."""

from collections.abc import Callable

from citecheck.project import Project
from citecheck.sites.base import OUTSIDE, Resolution, Site, Target, Unknown, split_link
from citecheck.sites.generated import GeneratedSite
from citecheck.sites.paths import joined, page_key

_PAGES = (".md", ".mdx", ".markdown", ".rst", ".ipynb", ".html")
_INDEXES = ("index", "_index", "README")


def remap(project: Project, destination: str, site_of: Callable[[str], Site]) -> tuple[Site, Resolution] | None:
    """By the longest prefix that ends where a part of the destination does."""
    address = destination.partition("#")[0].partition("?")[0]
    fitting = [prefix for prefix in project.settings.remap if f"{address}/".startswith(f"{prefix.rstrip('/')}/")]
    prefix = max((prefix for prefix in fitting if address), key=len, default=None)
    if prefix is None:
        return None
    snapshot, local = project.snapshot, project.settings.remap[prefix]
    rest, fragment = split_link(destination[len(prefix.rstrip("/")) :])
    folder, path = snapshot.frame.join("", local), snapshot.frame.join("", f"{local}/{rest}")
    if folder is None or path is None:
        return site_of(""), OUTSIDE
    if snapshot.find(folder).kind == "absent":
        return site_of(""), Unknown(f"`remap` sends it to {local}, which is not in the repository")
    owner = site_of(joined(folder, "index.md"))
    found = _file_for(project, path, fragment)
    if isinstance(owner, GeneratedSite) and not snapshot.is_file(path):
        start = "" if folder == owner.folder else page_key(owner.route_of(joined(folder, owner.index_page)))
        route = joined(start, rest.strip("/"))
        found = owner.serve(route, fragment) or found or owner.explain_absent(joined(folder, "index.md"), route)
    found = found or Target(path, fragment)
    return site_of(found.path) if isinstance(found, Target) else owner, found


def _file_for(project: Project, path: str, fragment: str) -> Resolution | None:
    name = page_key(path).removesuffix(".html")
    names = (name, *(joined(name, index) for index in _INDEXES))
    candidates = (path, *(name + suffix for name in names for suffix in _PAGES))
    return next((Target(candidate, fragment) for candidate in candidates if project.snapshot.is_file(candidate)), None)
