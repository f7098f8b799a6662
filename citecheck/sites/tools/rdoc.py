"""Ruby's RDoc, which publishes `a.md` as `a_md.html`, and gives headings anchors such as `label-Set+up`."""

from citecheck.core.checked import Unknown
from citecheck.core.paths import extension, folder_of
from citecheck.project import Project
from citecheck.sites.tools.site import Published, ToolSite


def load(project: Project, document: str, options: str) -> ToolSite:
    return RDoc(project, folder_of(options))


class RDoc(ToolSite):
    name = "RDoc"

    def published(self, document: str, path: str) -> Published:
        if path.endswith("_md.html"):
            return self.source_beside(document, path.removesuffix("_md.html"))
        return self.generated if extension(path) == "html" else None

    def has_anchor(self, page: str, fragment: str) -> bool | Unknown:
        return super().has_anchor(page, fragment.removeprefix("label-")) if fragment.startswith("label-") else False
