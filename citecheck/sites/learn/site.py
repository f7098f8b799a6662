"""The rules of a site that is known only by the conventions of its links."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import cached_property

from citecheck.core.checked import Unknown
from citecheck.core.dialect import Dialect
from citecheck.core.document import Reference
from citecheck.core.errors import UnreadableError
from citecheck.core.paths import (
    MARKDOWN,
    below,
    extension,
    folder_of,
    folders_above,
    is_markdown,
    joined,
    name_of,
    page_key,
)
from citecheck.core.text import letters
from citecheck.project import Project
from citecheck.sites.base import Resolution, Site, Target, explain_ignored, split_link
from citecheck.sites.hosting import Hosting
from citecheck.sites.learn.conventions import SHARE, LinkConvention, LinkConventions
from citecheck.sites.learn.readings import LinkShape, shape_of

_ELSEWHERE = Unknown("the page is on a site whose configuration is not known, which may have that route")
_SLUGS = Unknown("the page is on a site whose anchors are not known")
_FEW_FAULTS = 5  # This few broken anchors do not disprove a rule for slugs.
_CODE_PAGES = ("astro", "html", "ipynb", "js", "jsx", "njk", "rst", "svelte", "tsx", "vue")


class Learner:
    def __init__(self, project: Project, documents: Callable[[], Mapping[str, Site]]) -> None:
        self.conventions = LinkConventions(project, documents)
        self._sites: dict[tuple[int, tuple[LinkConvention, ...]], Site] = {}

    def site_for(self, document: str, usual: Site) -> Site | None:
        """None if nothing was learned about the document's folder."""
        if not (own := self.conventions.of(document)):
            return None
        key = (id(usual), tuple(own.values()))
        if key not in self._sites:
            self._sites[key] = LearnedSite(usual, self.conventions, own)
        return self._sites[key]


class LearnedSite(Site):
    def __init__(self, usual: Site, conventions: LinkConventions, own: Mapping[LinkShape, LinkConvention]) -> None:
        """`usual` has the rules that hold apart from the conventions."""
        super().__init__(usual.project)
        self._usual, self._conventions, self._own = usual, conventions, own
        self._folder = min((convention.folder for convention in own.values()), key=len)
        top = own[LinkShape.ROUTE].reading.start if LinkShape.ROUTE in own else self._folder
        self._above = list(dict.fromkeys(["", *folders_above(top), top]))
        self._hosting = Hosting(
            self.project, [joined(one, name) for one in self._above for name in ("", "public", "static")]
        )
        self.learned = "; ".join(
            f"{f'in {folder}/, ' if folder else ''}{reading.in_words()}" for reading, folder in own.values()
        )

    def dialect(self, path: str) -> Dialect:
        return self._usual.dialect(path)

    def resolve(self, document: str, reference: Reference) -> Resolution:
        found = self._usual.resolve(document, reference)
        path, fragment = split_link(reference.target)
        kind = self.snapshot.find(found.path).kind if isinstance(found, Target) else "absent"
        if not path or kind not in ("absent", "folder"):
            return found
        shape = shape_of(path)
        convention = self._own.get(shape) if shape else None
        if convention and (page := self._conventions.pages.find(convention.reading, document, path)):
            return Target(page, fragment)
        if kind == "folder" or self._own.keys() == {LinkShape.ANCHOR}:
            return found
        if path.startswith("/") and (file := self._static_file(path)):
            return Target(file, fragment)
        has_own_address = {"permalink", "slug", "url"}.intersection(
            self._conventions.sampled(document, "own_addresses")
        )
        if has_own_address and shape is LinkShape.PAGE:
            return _ELSEWHERE
        if convention and (place := self._conventions.pages.place(convention.reading, document, path)) is not None:
            return self._absent(document, convention, page_key(place).removesuffix(".html"), path)
        return _ELSEWHERE if isinstance(found, Target) and (shape or path.startswith("/")) else found

    def resolve_undefined(self, document: str, reference: Reference) -> Resolution:
        name = reference.target[1:-1].strip("`")
        if LinkShape.LABEL not in self._own:
            return self._usual.resolve_undefined(document, reference)
        if self._conventions.objects.is_ours(name):
            return self._conventions.objects.cited(document, reference, name)
        return Unknown("it may name an API object of another project")

    def anchors(self, page: str) -> Collection[str]:
        return {*self._usual.anchors(page), *self._given_ids(page)}

    def has_anchor(self, page: str, fragment: str) -> bool | Unknown:
        found = self._has_anchor(page, fragment)
        return _SLUGS if found is False and not self._knows_anchors else found

    def _has_anchor(self, page: str, fragment: str) -> bool | Unknown:
        usual = self._usual.has_anchor(page, fragment)
        if usual is True or fragment in self._given_ids(page):
            return True
        if not is_markdown(page):
            return usual
        if self._conventions.objects.is_ours(fragment) and "." in fragment:
            return Unknown("the page's API reference is generated when the site is built")
        if self.has_near_anchor(page, fragment):  # Generators differ over punctuation.
            return _SLUGS
        if letters(fragment) in self._conventions.sampled(page, "component_words"):
            return Unknown("a component on the page may add that anchor")
        return self.may_generate(page, self.outline(page), fragment)

    def _given_ids(self, page: str) -> Collection[str]:
        return self._conventions.sampled(page, "given_ids") if is_markdown(page) else ()

    def _absent(self, document: str, convention: LinkConvention, place: str, path: str) -> Resolution:
        """A page is missing only if nothing suggests that the site makes it otherwise."""
        name, inside = (
            name_of(place),
            convention.reading.start if convention.reading.shape is LinkShape.ROUTE else self._folder,
        )
        if is_markdown(place):
            return Target(place)
        if self._conventions.named.has(place, path):
            return Unknown("the site's configuration names it")
        # In a folder with no pages, the link is called broken only if a page of that name exists elsewhere.
        pages = self._conventions.pages
        if not below(place, inside) or not (pages.has_pages_in(folder_of(place)) or pages.has_namesake(place, inside)):
            return _ELSEWHERE
        is_made = name.isdigit() or any(f"{name}.{suffix}" in self.snapshot.by_name for suffix in _CODE_PAGES)
        is_shared = (
            convention.reading.shape is LinkShape.ROUTE
            and folder_of(place) == inside
            and self._usual.is_of_unknown_generator
        )
        if is_made or is_shared or place in self.snapshot.folders or name in self._addresses:
            return _ELSEWHERE
        unknown = self._hosting.explain_redirected(path) or explain_ignored(self.snapshot, place)
        return unknown or Target(f"{place}.{extension(document)}", split_link(path)[1])

    def _static_file(self, route: str) -> str | None:
        folders = [joined(folder, name) for folder in self._above for name in ("public", "static")]
        paths = (self.snapshot.frame.join(folder, route) for folder in (self._above[-1], *folders))
        return next((path for path in paths if path is not None and self.snapshot.is_file(path)), None)

    @cached_property
    def _knows_anchors(self) -> bool:
        """Whether nearly all the anchors that the site's links name are among those that can be seen."""
        verdicts = []
        for document, path, fragment in self._conventions.links_in(self._folder):
            convention = self._own.get(shape) if (shape := shape_of(path)) else None
            beside = self.snapshot.frame.join(folder_of(document), path) if path else document
            page = self._conventions.pages.find(convention.reading, document, path) if convention else beside
            if fragment and page and is_markdown(page) and self.snapshot.is_file(page):
                with suppress(UnreadableError):
                    verdicts.append(self._has_anchor(page, fragment))
        return verdicts.count(False) <= max(_FEW_FAULTS, (1 - SHARE) * len(verdicts))

    @cached_property
    def _addresses(self) -> set[str]:
        pages = self.snapshot.files_in(self._folder, MARKDOWN)
        return {word for page in pages for word in self._conventions.sampled(page, "own_addresses")}
