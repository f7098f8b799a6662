"""Ruby's YARD, which publishes `a.md` as `file.a.html`, and gives headings anchors such as `Set_Up`."""

from citecheck.core.paths import extension, folder_of
from citecheck.project import Project
from citecheck.sites.tools.site import Published, ToolSite


def load(project: Project, document: str, options: str) -> ToolSite:
    return Yard(project, folder_of(options))


class Yard(ToolSite):
    name = "YARD"

    def published(self, document: str, path: str) -> Published:
        if extension(path) != "html":
            return None
        if path.startswith("file."):
            return self.namesake(f"{path.removeprefix('file.').removesuffix('.html')}.md")
        return self.generated if path[0].isupper() else None  # A class's page.
