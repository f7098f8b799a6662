"""JetBrains' Writerside, which finds a topic or an image by its name alone."""

from citecheck.core.paths import folder_of, name_of
from citecheck.project import Project
from citecheck.sites.tools.site import Published, ToolSite


def load(project: Project, document: str, config: str) -> ToolSite:
    return Writerside(project, folder_of(config))


class Writerside(ToolSite):
    name = "Writerside"
    given_id = r"""\bid *= *["']?%s["' }]"""

    def published(self, document: str, path: str) -> Published:
        return self.generated if path.count("%") > 1 else self.namesake(name_of(path))  # `%name%` is a variable.
