"""The Terraform Registry, which publishes a provider's `docs` without the files' extensions."""

from citecheck.core.paths import folder_of, joined
from citecheck.project import Project
from citecheck.sites.tools.site import Published, ToolSite

_SUFFIXES = (".md", ".markdown", ".html.md", ".html.markdown")


def load(project: Project, document: str, folder: str) -> ToolSite | None:
    is_legacy = folder.endswith("website/docs")
    kinds = ("r", "d") if is_legacy else ("resources", "data-sources")
    top = folder_of(folder_of(folder) if is_legacy else folder)
    snapshot = project.snapshot
    has_kinds = [joined(folder, kind) in snapshot.folders for kind in kinds]
    has_manifest = any(has_kinds) and snapshot.is_file(joined(top, "terraform-registry-manifest.json"))
    return Terraform(project, folder) if all(has_kinds) or has_manifest else None


class Terraform(ToolSite):
    name = "the Terraform Registry"
    given_id = r"[*-] +`%s`"  # It gives one to each argument in a list.
    made_anchor = r"\w-\d\Z"  # And numbers them.

    def published(self, document: str, path: str) -> Published:
        if path.startswith(("/providers/", "/docs/", "/terraform/", "/language/")):
            return self.generated
        return self.source_beside(document, path, _SUFFIXES)
