"""Count the citations of each shape, and adopt the reading that explains why most of them fail."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from citecheck.core.checked import Missing
from citecheck.core.errors import UnreadableError
from citecheck.core.paths import below, folder_of, is_markdown, joined, name_of
from citecheck.project import Project
from citecheck.repo.inputs import Ask
from citecheck.sites.base import Site, split_link
from citecheck.sites.learn.named import NamedRoutes
from citecheck.sites.learn.readings import LinkReading, LinkShape, Pages, shape_of
from citecheck.sites.python_objects import PythonObjects

FEWEST = 10  # Failing citations from which anything is learned.
SHARE = 0.9  # Of those, how many the reading must resolve.
_ASKED_OF_HISTORY = 5


class LinkConvention(NamedTuple):
    reading: LinkReading
    folder: str  # It holds for the documents in here.


class _Citation(NamedTuple):
    document: str
    written: str
    fails: bool
    readings: Sequence[LinkReading] = ()  # Those under which it resolves.


class LinkConventions:
    def __init__(self, project: Project, documents: Callable[[], Mapping[str, Site]]) -> None:
        """`documents` gives all those in the root whose site is not known, each with the rules that it has so far."""
        self._project, self._snapshot = project, project.snapshot
        self._documents = documents
        self.pages = Pages(project.snapshot)
        self.named = NamedRoutes(project)
        self.objects = PythonObjects(project)

    def of(self, document: str) -> dict[LinkShape, LinkConvention]:
        return {
            convention.reading.shape: convention for convention in self.adopted if below(document, convention.folder)
        }

    def sampled(self, path: str, name: str) -> Any:
        """What a function of `sample` takes from a page. Nothing if the page cannot be read."""
        with suppress(UnreadableError):
            return self._project.picked(path, f"citecheck.sites.learn.sample:{name}")
        return {}

    def links_in(self, folder: str) -> Iterator[tuple[str, str, str]]:
        """The document, the path and the fragment of each."""
        for document in (one for one in self._sites if below(one, folder)):
            yield from ((document, *split_link(link)) for link in self.sampled(document, "citations").get("links", ()))

    @cached_property
    def _sites(self) -> Mapping[str, Site]:
        return self._documents()

    @cached_property
    def adopted(self) -> list[LinkConvention]:
        shapes: dict[LinkShape, list[_Citation]] = {shape: [] for shape in LinkShape}
        for document, path, fragment in self.links_in(""):
            start = self._snapshot.frame.from_top("") if path.startswith("/") else folder_of(document)
            file = self._snapshot.frame.join(start, path) if path else document
            if file is None:
                continue
            if (shape := shape_of(path)) and path != "/":
                link = self._link(document, path, file)
                if link.readings or not (link.fails and self.named.has(file, path)):
                    shapes[shape].append(link)
            if fragment and is_markdown(file) and self._snapshot.is_file(file):
                shapes[LinkShape.ANCHOR] += self._anchor(document, file, fragment)
        for document in self._sites:
            for label in filter(self.objects.is_ours, self.sampled(document, "citations").get("labels", ())):
                is_gone = isinstance(self.objects.resolve(label), Missing)
                shapes[LinkShape.LABEL].append(
                    _Citation(document, label, True, [] if is_gone else [LinkReading(LinkShape.LABEL)])
                )
        return [convention for citations in shapes.values() for convention in self._learn("", citations)]

    def _link(self, document: str, path: str, file: str) -> _Citation:
        kind, is_on_a_site = self._snapshot.find(file).kind, self._sites[document].is_of_unknown_generator
        if kind != "absent" and not (is_on_a_site and kind == "folder"):
            return _Citation(document, path, False)
        readings = self.pages.readings(document, path, may_have_base=is_on_a_site)
        # A link to a Markdown file may once have worked on GitHub. It is a route only for the site's own pages.
        own = [reading for reading in readings if not is_markdown(path) or below(document, reading.start)]
        return _Citation(document, path, True, own)

    def _anchor(self, document: str, page: str, fragment: str) -> Iterable[_Citation]:
        if ids := self.sampled(page, "given_ids"):
            with suppress(UnreadableError):
                fails = self._sites[document].has_anchor(page, fragment) is not True
                if fails or fragment not in ids:  # An id that is also the slug tells nothing either way.
                    return [
                        _Citation(document, fragment, fails, [LinkReading(LinkShape.ANCHOR)] if fragment in ids else [])
                    ]
        return ()

    def _learn(self, folder: str, citations: Sequence[_Citation]) -> Iterator[LinkConvention]:
        """Learn the folder's readings. If none fits, try its subfolders, since a site may lie among other documents."""
        failing = [citation for citation in citations if citation.fails]
        if len(failing) < FEWEST:
            return
        votes = Counter(reading for citation in failing for reading in dict.fromkeys(citation.readings))
        near = failing[0].document

        def rank(reading: LinkReading) -> tuple[int, bool, int, bool]:
            return -votes[reading], reading.start == "anywhere", len(reading.base), not near.startswith(reading.start)

        best = min(votes, key=rank, default=None)
        if best and 2 * len(failing) > len(citations) and votes[best] >= SHARE * len(failing):
            explained = [citation for citation in failing if best in citation.readings]
            if not self._once_worked(explained):
                yield LinkConvention(best, _home(folder, [citation.document for citation in explained], best))
            return
        parts: dict[str, list[_Citation]] = {}
        for citation in citations:
            if part := _part_of(folder, citation.document):
                parts.setdefault(part, []).append(citation)
        conventions = [convention for part, inside in sorted(parts.items()) for convention in self._learn(part, inside)]
        # What holds for most of a site holds for the rest, such as a translation that lacks many of its pages.
        shown = sum(any(below(one.document, convention.folder) for convention in conventions) for one in failing)
        is_one_site = (
            folder and len({convention.reading for convention in conventions}) == 1 and 2 * shown > len(failing)
        )
        is_page_convention = is_one_site and conventions[0].reading.shape is LinkShape.PAGE
        yield from [conventions[0]._replace(folder=folder)] if is_page_convention else conventions

    def _once_worked(self, citations: Sequence[_Citation]) -> bool:
        """Whether the files were once where the links say. Then their folder has moved, and the links are broken."""
        paths = sorted({one.written.lstrip("/") for one in citations if is_markdown(one.written)})[:_ASKED_OF_HISTORY]
        git = self._snapshot.git
        if not (paths and git) or any(".." in path or "\0" in path for path in paths):
            return False
        with self._project.inputs.replaced_by(*((Ask.COMMITS, name_of(path)) for path in paths)):
            return bool(git.head() and git.text("rev-list", "-1", "HEAD", "--", *paths).strip())


def _part_of(folder: str, document: str) -> str:
    """The folder directly inside `folder` that holds the document, if there is one."""
    first, slash, _ = (below(document, folder) or "").partition("/")
    return joined(folder, first) if slash else ""


def _home(folder: str, documents: Sequence[str], reading: LinkReading) -> str:
    """The deepest folder that has nearly all the documents. A README above it is still read on GitHub."""
    while not (reading.shape is LinkShape.ROUTE and folder == reading.start):
        part, count = Counter(_part_of(folder, document) for document in documents).most_common(1)[0]
        if not part or count < SHARE * len(documents) or name_of(folder) in ("docs", "doc", "content"):
            break
        folder = part
    return folder
