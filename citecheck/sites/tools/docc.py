"""Swift's DocC, which finds an image by its name anywhere in the catalogue."""

from citecheck.core.paths import extension, name_of, stem
from citecheck.project import Project
from citecheck.sites.tools.site import Published, ToolSite

_IMAGES = ("png", "jpg", "jpeg", "gif", "svg")
_VARIANTS = [look + scale for look in ("", "~dark") for scale in ("", "@1x", "@2x", "@3x")]


def load(project: Project, document: str, catalogue: str) -> ToolSite:
    return DocC(project, catalogue)


class DocC(ToolSite):
    name = "DocC"

    def published(self, document: str, path: str) -> Published:
        if path.startswith(("/documentation/", "/tutorials/")):
            return self.generated
        name = name_of(path)
        bare, suffixes = (stem(name), [name.rpartition(".")[2]]) if extension(name) else (name, _IMAGES)
        if extension(name) == "md":  # It links to an article only as `doc:Name`.
            return None
        return self.namesake(*(f"{bare}{variant}.{suffix}" for variant in _VARIANTS for suffix in suffixes))
