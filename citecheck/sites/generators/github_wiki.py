"""GitHub's wiki. A page has one address, which is its name, in whichever folder its file lies."""

from functools import cached_property

from citecheck.core.checked import Unknown
from citecheck.core.dialect import MARKDOWN, Dialect
from citecheck.core.document import Kind, Reference
from citecheck.core.lazy import regex
from citecheck.core.paths import below, extension, folder_of, folders_above, is_markdown, joined, name_of, stem
from citecheck.core.text import composed
from citecheck.formats import markdown
from citecheck.formats.collector import Collector
from citecheck.formats.regions import Regions
from citecheck.project import Project
from citecheck.sites.base import Resolution, Site, Target, split_link

# The home page is at both /wiki and /wiki/Home, so links to a page are written in all these ways.
_PAGE = regex(r"(?:\./|(?:\.\./|\./|/[^/]+/[^/]+/)?wiki/)?([^/]+)/?")
# `[[Page]]`, `[[text|Page]]` and `[[image.png|alt=text]]`, but not `[[1]](url)`.
_WIKI_LINK = regex(
    r"\[(?<![\w\\\]]\[)\[(?:[^\[\]|\n]*+\|)?([^\W\d_][^\[\]|=:\n]*+)"
    r"(?:\|[^\[\]=\n]*+=[^\[\]\n]*+)?\]\](?![(\[])"
)
_ON_GITHUB = Unknown("it names no page or file of the wiki, and may lead to one of GitHub's own pages")


def load(project: Project, marker: str) -> Site:
    """A folder of the wiki may have a sidebar of its own."""
    folders = ("", *folders_above(marker))
    homes = [folder for folder in folders if project.snapshot.is_file(joined(folder, "Home.md"))]
    return Wiki(project, homes[-1] if homes else folder_of(marker))


def scan(found: Collector) -> None:
    markdown.scan(found)
    regions = Regions(len(found.text), found.markdown.spans if found.markdown else ())
    for link in _WIKI_LINK.finditer(found.text):
        if regions.is_prose(link.start()) and regions.is_prose(link.start(1)):
            found.link(*link.span(1), link[1])


def _key(name: str) -> str:
    return composed(name).casefold().replace(" ", "-").partition("?")[0]


class Wiki(Site):
    def __init__(self, project: Project, folder: str) -> None:
        super().__init__(project)
        self._folder = folder

    def owns(self, document: str) -> bool:
        rest = below(document, self._folder)
        return is_markdown(rest or "") and not document.startswith((".", "README."))

    def dialect(self, path: str) -> Dialect:
        usual = super().dialect(path)
        return usual._replace(scanner=f"{__name__}:scan") if usual == MARKDOWN and self.owns(path) else usual

    def resolve(self, document: str, reference: Reference) -> Resolution:
        path, fragment = split_link(reference.target)
        beside = super().resolve(document, reference)
        if reference.kind is not Kind.LINK or not path:
            return beside
        named = _PAGE.fullmatch(path)
        if named and (page := self._pages.get(_key(named[1]))):
            return Target(page, fragment)
        if self.is_there(beside):
            return beside
        if file := self.first_file([self._folder], path.removeprefix("wiki/")):
            return Target(file, fragment)
        if named and named[1].strip(".") and not named[1].startswith("_") and not extension(path):
            return Target(joined(self._folder, f"{named[1].replace(' ', '-')}.md"), fragment)
        return beside if extension(path).isalnum() and not path.startswith("/") else _ON_GITHUB

    @cached_property
    def _pages(self) -> dict[str, str]:
        """A page may be in any of several formats. Markdown wins over a file of the same name."""
        files = sorted((path for path in self.snapshot.entries if below(path, self._folder)), key=is_markdown)
        return {_key(stem(name_of(path))): path for path in files}
