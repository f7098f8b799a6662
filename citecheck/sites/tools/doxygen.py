"""Doxygen, which reads a path from where it is run, and publishes pages for the code beside the Markdown."""

from citecheck.core.lazy import regex
from citecheck.core.paths import below, extension, folder_of, name_of
from citecheck.project import Project
from citecheck.sites.reading import config_text
from citecheck.sites.tools.site import Published, ToolSite

_MANUAL = regex(r"(?:^|/)(?:docs?|documentation|doxygen)/")  # Its project is the folder above.
_INPUT = regex(r"(?m)^[ \t]*+INPUT[ \t]*+\+?=((?:.*\\\n)*+.*)")
_PAGE_OF_CODE = regex(r"(?:group__|md_|(?:class|struct|namespace)\w*_1_1)\w+\.html|\w+_8[ch]\w*\.html")


def load(project: Project, document: str, config: str) -> ToolSite | None:
    """It speaks for the documents in a folder of its own, and for those of its project that it names as input."""
    folder = folder_of(config)
    if folder and below(document, folder):
        return Doxygen(project, folder)
    top = _MANUAL.split(f"{folder}/")[0].rstrip("/")
    inputs = " ".join(_INPUT.findall(config_text(project, config))).split()
    names = {name_of(word.strip('"').rstrip("/")) for word in inputs} - {""}
    return None if names.isdisjoint((below(document, top) or "").split("/")) else Doxygen(project, top)


class Doxygen(ToolSite):
    name = "Doxygen"
    has_own_slugs = False  # It numbers a heading that has no id, or else spells it as GitHub does.
    given_id = r"(?:\{#|[@\\](?:anchor|page|(?:sub)*section) +)%s\b"
    made_anchor = r"::|\(\)\Z"  # Such a link names a symbol.

    def published(self, document: str, path: str) -> Published:
        if (extension(path) == "html" and "/" not in path) or _PAGE_OF_CODE.fullmatch(name_of(path)):
            return self.generated
        is_image = extension(path) in ("gif", "jpeg", "jpg", "png", "svg")
        if is_image and "/" not in path:  # It looks in each folder of IMAGE_PATH, which a build often computes.
            return self.generated if self.namesake(path) else None
        if path.startswith((".", "/")):
            return None
        return self.first_target(self.folder, path) or self.first_target(folder_of(self.folder), path)
