"""Decide which site each document belongs to. A generator's code is loaded only when it is needed."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from citecheck.cache.store import key_of
from citecheck.core.errors import CitecheckError
from citecheck.core.lazy import imported, regex
from citecheck.core.paths import MARKDOWN, below, folder_of, joined, name_of
from citecheck.formats.table import format_of
from citecheck.project import Project
from citecheck.repo.inputs import Ask
from citecheck.sites.base import Site
from citecheck.sites.reading import ConfigError, chosen_sites, has_sign

if TYPE_CHECKING:
    from citecheck.sites.learn.site import Learner
from citecheck.sites.table import GENERATORS, GITHUB, NAVIGATION_NAMES, SITES_OF_FORMATS, UNMODELLED, Generator

SITES = "sites"  # The name under which what they read is noted.
_ISSUE_TEMPLATE = regex(
    r"(?i)(?:(?:\.github/|docs/)?(?:pull_request|issue)_template(?:/[^/]+)?|\.gitlab/\w+_templates/[^/]+)\.md"
)
_BY_NAME = {generator.name: generator for generator in GENERATORS}


class _Marker(NamedTuple):
    folder: str
    generator: Generator
    path: str


def _markers_of(generator: Generator, folder: str, found: list[_Marker]) -> list[_Marker]:
    """Those of the generator that `sites` names for a folder, with one that stands in if the folder has none."""
    if generator is UNMODELLED:
        return [_Marker(folder, generator, joined(folder, "-"))]
    own = [marker for marker in found if marker.generator is generator]
    if any(marker.folder == folder for marker in own):
        return own
    return [*own, _Marker(folder, generator, joined(folder, generator.markers[0]))]


class Sites:
    def __init__(self, project: Project, documents: Callable[[Sequence[str]], Sequence[str]] = list) -> None:
        """`documents` picks the root's documents from some paths. An unknown site is learned from their links."""
        self.github = Site(project)
        self.github.may_learn = True
        self._documents = documents
        self.project = project
        self._models: dict[_Marker, Site | None] = {}
        self._loaded: dict[_Marker, Site | None] = {}
        self._owners: dict[str, Site] = {}
        self._unconfigured: dict[str, Site] = {}
        self._nearest_first: dict[str, list[_Marker]] = {}
        self._overrides = sorted(map(self._override, chosen_sites(project).items()), reverse=True)

    def site_of(self, document: str) -> Site:
        with self.project.inputs.shared(SITES):
            if document not in self._owners:
                self._owners[document] = self._owner(document)
        return self._owners[document]

    def is_held_to_github(self, document: str) -> bool:
        """Whether `sites` says that no generator builds its folder."""
        return any(name == GITHUB and below(document, folder) for folder, name in self._overrides)

    def configured(self) -> list[Site]:
        """Those whose generator is modelled."""
        with self.project.inputs.shared(SITES):
            return [site for one in self._markers if one.generator is not UNMODELLED and (site := self._load(one))]

    def learned(self, document: str) -> Site | None:
        """The site that the links around the document show, if they show one."""
        usual = self.site_of(document)
        inputs = self.project.inputs
        with self._learning():
            site = self._learner.site_for(document, usual)
        inputs.note(Ask.LEARNED)
        return site and inputs.share(Ask.LEARNED, site)

    def conventions_digest(self) -> str:
        """Names all that was learned."""
        with self._learning():
            return key_of(repr(self._learner.conventions.adopted))

    @contextmanager
    def _learning(self) -> Iterator[None]:
        """What it reads is kept, but a document rests on that only if it uses a learned site."""
        with self.project.inputs.of("learning"), self.project.inputs.shared(Ask.LEARNED):
            yield

    def site_in(self, folder: str) -> Site:
        """The one that is configured in the folder, or else the one whose pages are there."""
        with self.project.inputs.shared(SITES):
            configured = (self._load(marker) for marker in self._markers if marker.folder == folder)
            return next(filter(None, configured), None) or self.site_of(joined(folder, "index.md"))

    def _override(self, entry: tuple[str, str]) -> tuple[str, str]:
        snapshot = self.project.snapshot
        folder = snapshot.frame.join("", entry[0])
        # An earlier commit, or a partial one, may rightly lack the folder.
        if folder is None or (snapshot.view == "work tree" and snapshot.find(folder).kind != "folder"):
            where = self.project.settings.file
            raise CitecheckError(f"{where}: `sites` names {entry[0]}, which is not a folder in the repository.")
        return folder, entry[1]

    def _owner(self, document: str) -> Site:
        if not self.project.settings.reads_comments(document):
            return self._publisher(document)
        from citecheck.sites.navigation import NavigationFile

        site = self._publisher(document) if name_of(document) in NAVIGATION_NAMES else None
        return site if isinstance(site, NavigationFile) else self._only("citecheck.sites.source_files:SourceFiles")

    def _publisher(self, document: str) -> Site:
        if "template" in document.lower() and _ISSUE_TEMPLATE.fullmatch(self.project.snapshot.frame.to_top(document)):
            return self._only("citecheck.sites.issue_templates:IssueTemplate")
        if own := SITES_OF_FORMATS.get(format_of(document).name):
            return self._only(own)
        markers = self._markers_for(folder_of(document))
        if name_of(document) in NAVIGATION_NAMES:  # Another site may own the folder that it lies in.
            markers = sorted(markers, key=lambda one: not one.generator.lists_pages(below(document, one.folder)))
        if chosen := next((one for one in self._overrides if below(document, one[0]) is not None), None):
            folder, name = chosen
            if name == GITHUB:
                return self.github
            markers = _markers_of(_BY_NAME[name], folder, markers)
        for marker in markers:
            if marker.generator.lists_pages(below(document, marker.folder)):
                from citecheck.sites.navigation import NavigationFile

                return NavigationFile(self.project, self._load(marker) or self.github, marker.generator.entries)
            if (model := self._model(marker)) and model.owns(document):
                return self._load(marker) or model
        if document.lower().endswith((".html", ".htm")):
            return self._only("citecheck.sites.static_html:StaticHtml")
        return self._only("citecheck.sites.unmodelled:StrayMdx") if document.lower().endswith(".mdx") else self.github

    def _model(self, marker: _Marker) -> Site | None:
        """A copy of the site that only says which documents are its own, since every document rests on that."""
        if marker not in self._models:
            self._models[marker] = self._made(marker)
        return self._models[marker]

    def _load(self, marker: _Marker) -> Site | None:
        """What this one reads counts only for the documents that use it."""
        if marker not in self._loaded:
            site, name = self._model(marker), f"{marker.generator.name} site of {marker.path}"
            if site and site.is_shared:
                with self.project.inputs.of(name):
                    site = self._made(marker)
            self._loaded[marker] = site and self._watched(name, site)
        return self._loaded[marker]

    def _made(self, marker: _Marker) -> Site | None:
        try:
            site: Site | None = imported(marker.generator.load)(self.project, marker.path)
        except ConfigError as error:
            from citecheck.sites.unmodelled import Unmodelled

            folder = joined(marker.folder, marker.generator.pages)
            is_there = folder in self.project.snapshot.folders
            return Unmodelled(self.project, folder if is_there else marker.folder, "", str(error))
        return site

    def _only(self, import_path: str) -> Site:
        """The one site of a class that needs no marker. Its inputs are noted apart, since no generator needs them."""
        if import_path not in self._unconfigured:
            self._unconfigured[import_path] = self._watched(import_path, imported(import_path)(self.project))
        return self._unconfigured[import_path]

    def _watched(self, name: str, site: Site) -> Site:
        return self.project.inputs.share(name, site) if site.is_shared else site

    def _markers_for(self, folder: str) -> list[_Marker]:
        """Those above the folder, nearest first, and then the rest: a site's pages may lie beside its folder.

        A generator that claims its whole folder comes after those that know their pages.
        """
        if folder not in self._nearest_first:
            self._nearest_first[folder] = sorted(
                self._markers,
                key=lambda one: (
                    one.generator.claims_folder,
                    1 if below(folder, one.folder) is None else -len(one.folder),
                    one.generator.claims_folder and GENERATORS.index(one.generator),
                ),
            )
        return self._nearest_first[folder]

    @cached_property
    def _learner(self) -> "Learner":
        from citecheck.sites.learn.sample import sample_of
        from citecheck.sites.learn.site import Learner

        def documents() -> dict[str, Site]:
            pages = self._documents(sample_of(self.project.snapshot.files_in("", MARKDOWN)))
            sites = {path: self.site_of(path) for path in pages}
            return {path: site for path, site in sites.items() if site.may_learn}

        return Learner(self.project, documents)

    @cached_property
    def _markers(self) -> list[_Marker]:
        """The generators' marker files.

        They are looked up by name, so that adding other files keeps cached verdicts.
        """
        snapshot, found = self.project.snapshot, []
        for generator in GENERATORS:
            for name in (*generator.markers, *generator.weak_markers):
                for path in (*snapshot.by_name.get(name, ()), *snapshot.folders_named(name)):
                    folder = folder_of(path).removesuffix(generator.config_folder).rstrip("/")
                    is_sure = name in generator.markers or folder != folder_of(path)
                    is_there = is_sure or joined(folder, generator.pages) in snapshot.folders
                    if is_there and has_sign(self.project, generator, path):
                        found.append(_Marker(folder, generator, path))
        return sorted(found)
