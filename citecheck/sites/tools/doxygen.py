"""Doxygen, which reads a path from where it is run, and publishes pages for the code beside the Markdown."""

import re

from citecheck.core.paths import below, extension, folder_of, name_of
from citecheck.project import Project
from citecheck.sites.tools.site import Published, ToolSite, text_of

_PAGE_OF_CODE = re.compile(r"(?:group__|md_|(?:class|struct|namespace)\w*_1_1)\w+\.html|\w+_8[ch]\w*\.html")


def load(project: Project, document: str, config: str) -> ToolSite | None:
    """It speaks for the documents in a folder of its own, and for the documents and folders that it names."""
    folder = folder_of(config)
    if folder and below(document, folder):
        return Doxygen(project, folder)
    lines = (line for line in text_of(project, config).split("\n") if not line.lstrip().startswith("#"))
    words = {name_of(word.strip('"').rstrip("/")) for line in lines for word in line.split()}
    return None if words.isdisjoint(document.split("/")) else Doxygen(project, "")


class Doxygen(ToolSite):
    name = "Doxygen"
    has_own_slugs = False  # It numbers a heading that has no id, or else spells it as GitHub does.
    given_id = r"(?:\{#|[@\\](?:anchor|page|(?:sub)*section) +)%s\b"
    made_anchor = r"::|\(\)\Z"  # Such a link names a symbol.

    def published(self, document: str, path: str) -> Published:
        if (extension(path) == "html" and "/" not in path) or _PAGE_OF_CODE.fullmatch(name_of(path)):
            return self.generated
        is_image = extension(path) in ("gif", "jpeg", "jpg", "png", "svg")
        if is_image and "/" not in path:  # It looks in each folder of IMAGE_PATH.
            return self.namesake(path)
        if path.startswith((".", "/")):
            return None
        return self.first_file(self.folder, [path]) or self.first_file(folder_of(self.folder), [path])
