"""A Maven site, whose pages come from several folders, from reports and from the project's modules."""

from citecheck.core.paths import below, folder_of, is_markdown, joined
from citecheck.project import Project
from citecheck.sites.tools.site import Published, ToolSite


def load(project: Project, document: str, folder: str) -> ToolSite:
    return Maven(project, folder)


class Maven(ToolSite):
    name = "Maven"

    def published(self, document: str, path: str) -> Published:
        if is_markdown(path):
            return None
        resources = joined(folder_of(self.folder), "resources", folder_of(below(document, self.folder) or ""))
        return self.source_beside(document, path) or self.first_file(resources, [path]) or self.generated
