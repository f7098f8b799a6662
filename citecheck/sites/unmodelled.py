"""A site whose generator is not modelled. A link to a file is checked, and routes are left unchecked."""

import re

from citecheck.core.checked import Unknown
from citecheck.core.dialect import MARKDOWN, Dialect
from citecheck.core.document import GENERATED_ANCHORS, Kind, Reference
from citecheck.core.lazy import regex
from citecheck.core.paths import below, extension, folder_of, is_markdown, joined, name_of
from citecheck.project import Project
from citecheck.sites.base import Resolution, Site, Target, explain_ignored, split_link
from citecheck.sites.reading import front_matter
from citecheck.sites.table import UNMODELLED_NAMES

# Most projects of these frameworks are applications, whose documents are read on GitHub.
_FRAMEWORKS = ("Astro", "Gatsby", "Next.js", "Nuxt", "Svelte")
_DRAW_IMAGES = ("DocFX", "MyST", "Quarto")  # Their builds run code, or bring images of their own.
_TEMPLATED = Dialect("markdown", "citecheck.formats.templates:scan")
_IMAGES = ("gif", "jpeg", "jpg", "png", "svg", "webp")
_PAGE_FOLDER = regex(r"(?:src/)?(?:content|pages|routes|app|posts|blog)/")
_SOURCE_FILE = regex(r"\.(?:c|cc|cpp|cs|go|h|hpp|java|jsx|kt|lean|py|rb|rs|scala|sh|swift|toml|ts|tsx)\Z")
REPOSITORY_FILE = regex(r"(?:readme|contributing|changelog|license|security|code_of_conduct|agents)\b", re.IGNORECASE)


def load(project: Project, config_path: str) -> Site:
    folder, _, name = config_path.rpartition("/")
    generator = UNMODELLED_NAMES.get(name, "")
    if generator in _FRAMEWORKS:
        return _Application(project, folder, generator)
    return Unmodelled(project, folder, generator)


class Unmodelled(Site):
    remembers_nothing = may_learn = is_of_unknown_generator = True

    def __init__(self, project: Project, folder: str, generator: str, reason: str = "") -> None:
        super().__init__(project)
        self._folder = folder
        self._copies_images = not reason and generator not in _DRAW_IMAGES
        builder = (
            f"{generator} builds this site, and its" if generator else "the site's generator is not modelled, so its"
        )
        self._routes = Unknown(reason or f"{builder} routes are not known; `remap` can supply them")
        self._slugs = Unknown(reason or f"{builder} anchors are not known")

    def owns(self, document: str) -> bool:
        rest = below(document, self._folder)
        return rest is not None and not rest.startswith(".") and (bool(self._folder) or not REPOSITORY_FILE.match(rest))

    def dialect(self, path: str) -> Dialect:
        dialect = super().dialect(path)
        return _TEMPLATED if dialect == MARKDOWN and self.owns(path) else dialect

    def resolve(self, document: str, reference: Reference) -> Resolution:
        path, fragment = split_link(reference.target)
        found = super().resolve(document, reference)
        if not isinstance(found, Target):
            return self._routes
        kind = self.snapshot.find(found.path).kind
        if kind != "absent" and not (kind == "folder" and (path.startswith("/") or fragment)):
            return found
        is_source = is_markdown(path) or _SOURCE_FILE.search(path) or re.match(r"L\d", fragment)
        names_file = is_source or reference.kind in (Kind.INCLUDE, Kind.EMBED) or self._is_lost_image(found.path)
        if not names_file or path.startswith(("/", "@", "~")) or reference.kind is Kind.ARGUMENT:
            return self._routes
        # Some generators start every link at the top of the site, wherever in its folder that is.
        parts = folder_of(document).split("/")
        starts = ("/".join(parts[:depth]) for depth in range(len(parts)))
        tops = (start for start in starts if below(start, self._folder) is not None)
        is_from_top = not path.startswith(".") and any(self.snapshot.is_file(joined(top, path)) for top in tops)
        return self._routes if is_from_top else found

    def resolve_undefined(self, document: str, reference: Reference) -> Resolution:
        reason = GENERATED_ANCHORS.get(self.outline(document).facts).get("")
        return Unknown(reason) if reason else super().resolve_undefined(document, reference)

    def has_anchor(self, page: str, fragment: str) -> bool | Unknown:
        found = super().has_anchor(page, fragment)
        return self._slugs if found is False and self.owns(page) else found

    def _is_lost_image(self, path: str) -> bool:
        """Whatever the routes are, they cannot serve an image that is nowhere in the repository."""
        return (
            self._copies_images
            and extension(path) in _IMAGES
            and name_of(path) not in self.snapshot.by_name
            and not explain_ignored(self.snapshot, path)
        )


class _Application(Unmodelled):
    """A JavaScript project, of which only some folders hold pages."""

    remembers_nothing = True

    def owns(self, document: str) -> bool:
        rest = below(document, self._folder) or ""
        is_page = _PAGE_FOLDER.match(rest) or extension(rest) == "mdx"
        if rest and self._folder and not is_page and is_markdown(rest) and not rest.startswith("."):
            # An application in a folder of its own is often the project's website, with its pages anywhere.
            is_page = "title" in front_matter(self.project, document, ("title",))
        return bool(is_page) and not REPOSITORY_FILE.match(name_of(rest))


class StrayMdx(Unmodelled):
    """MDX outside any detected site. Its routes are unknown, but its headings can still be checked."""

    remembers_nothing = True

    def __init__(self, project: Project) -> None:
        super().__init__(project, "", "")

    def owns(self, document: str) -> bool:
        return extension(document) == "mdx"

    def has_anchor(self, page: str, fragment: str) -> bool | Unknown:
        if Site.has_anchor(self, page, fragment):
            return True
        if self.has_near_anchor(page, fragment):  # Generators differ over punctuation.
            return self._slugs
        return self.may_generate(page, self.outline(page), fragment)
