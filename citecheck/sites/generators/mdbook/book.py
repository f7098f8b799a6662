"""An mdBook: each chapter that SUMMARY.md lists is served as `.html`, and other files as they are."""

import posixpath
import re
from functools import cached_property
from typing import Any

from citecheck.core.checked import Missing, Unknown
from citecheck.core.document import Kind, Reference
from citecheck.core.errors import UnreadableError
from citecheck.core.lazy import regex
from citecheck.core.paths import below, folder_of, is_markdown, joined, name_of, stem
from citecheck.core.text import plural
from citecheck.formats.documents import read_document
from citecheck.project import Project
from citecheck.sites.base import Resolution, Target, split_link
from citecheck.sites.generated import NEIGHBOUR, GeneratedSite
from citecheck.sites.generators.mdbook import DIALECT
from citecheck.sites.unpublished import asks_elsewhere, left_out

_REGION = regex(r"ANCHOR:\s*+([\w-]++)")
_BUILT = ("index.html", "print.html", "toc.html", "404.html", "favicon.png", "favicon.svg", "")


class Book(GeneratedSite):
    name = "mdBook"

    def __init__(self, project: Project, config_path: str, source: str, config: dict[str, Any]) -> None:
        super().__init__(project, config_path)
        self.roots, self.statics, self.base = [source], [(source, "")], config["base"]
        self.page_dialect = DIALECT.with_options(has_preprocessors=bool(config["preprocessors"]))
        self._source = source
        self._summary = joined(source, "SUMMARY.md")
        self._config = config

    def route_of(self, page: str) -> str:
        folder, _, name = (below(page, self._source) or "").rpartition("/")
        return joined(folder, "index.html" if name.lower() == "readme.md" else f"{stem(name)}.html")

    def resolve(self, document: str, reference: Reference) -> Resolution:
        found = super().resolve(document, reference)
        if reference.kind is not Kind.LINK:
            return found
        if isinstance(found, Missing) and reference.target.startswith("/") and self.base is None:
            return NEIGHBOUR  # Books are seldom at the top of their host.
        if isinstance(found, Target) and document in self._chapters and self._is_left_out(found):
            message = f"{found.path} is not listed in SUMMARY.md, so the book has no page for it."
            return Missing("missing-file", message, f"Add it to {self._summary}, or remove the link.")
        return found

    def serve(self, route: str, fragment: str) -> Resolution | None:
        page = f"{route[:-3]}.html" if route.endswith(".md") else route
        redirects = self._config["redirects"]
        if new := redirects.get(f"{page}#{fragment}") or redirects.get(page):
            path, new_fragment = split_link(new)
            moved = None if ":" in path else self.path_to("" if path.startswith("/") else folder_of(page), path)
            found = None if moved is None else super().serve(moved, new_fragment or fragment)
            is_lost = moved is not None and not moved.startswith("../") and moved not in redirects
            return found or (None if is_lost and not path.startswith("/") else Unknown("book.toml redirects it"))
        # Hosts of static files also answer without the `.html`.
        found = super().serve(page, fragment) or super().serve(f"{page}.html", fragment)
        if not found and page in ("", "index.html") and self._chapters:
            return Target(next(iter(self._chapters)), fragment)
        return found

    def likely_source(self, document: str, path: str) -> str | None:
        source = self.path_to(folder_of(document), f"{stem(path)}.md") if path.endswith(".html") else None
        return source if source and not self.snapshot.is_file(source) else None

    def explain_absent(self, document: str, route: str) -> Unknown | None:
        return Unknown("mdBook generates it") if route in _BUILT else None

    def explain_unpublished(self, document: str, reference: Reference, path: str) -> Missing | None:
        """mdBook only turns `.md` into `.html`, unless a preprocessor does more."""
        if document not in self._chapters or any("link" in name for name in self._config["preprocessors"]):
            return None
        if not self.owns(path):  # Books are often published side by side, in the layout of their folders.
            return None if self._is_in_another_book(path) else left_out(self.name, path)
        if name_of(path).lower() != "readme.md" or not self._config["renames_readme"]:
            return None
        route = f"{stem(below(path, self._source) or '')}.html"
        better = posixpath.join(folder_of(split_link(reference.target)[0]), "index.html")
        return None if route in self._config["redirects"] else asks_elsewhere(self.name, route, better)

    def _is_in_another_book(self, path: str) -> bool:
        books = map(folder_of, self.snapshot.by_name.get("book.toml", ()))
        return any(book and book != self.folder and below(path, book) for book in books)

    def resolve_own(self, document: str, reference: Reference) -> Resolution:
        found = self.included_file([folder_of(document)], reference.target)
        part = reference.details.part.partition(":")[0]
        if not (part and isinstance(found, Target) and self.snapshot.is_file(found.path)):
            return found
        try:
            if not part.isdecimal():
                if part in _REGION.findall(self.project.text(found.path)):
                    return found
                hint = f"Correct the name, or mark the passage with `ANCHOR: {part}` and `ANCHOR_END: {part}`."
                return Missing("missing-anchor", f"{found.path} has no `ANCHOR: {part}`.", hint)
            count = len(self.project.lines(found.path))
        except UnreadableError as error:
            return Unknown(f"the included file {error}")
        if int(part[:12]) <= count:
            return found
        message = f"{found.path} has {plural(count, 'line')}, so there is no line {part}."
        return Missing("missing-lines", message, "Correct the line numbers.")

    def _is_left_out(self, found: Target) -> bool:
        is_page = is_markdown(found.path) and self.owns(found.path) and self.snapshot.is_file(found.path)
        is_listed = self.snapshot.find(found.path).path in self._chapters or found.path == self._summary
        return is_page and not is_listed and not re.match(r"L\d", found.fragment)

    @cached_property
    def _chapters(self) -> dict[str, None]:
        """In order. Empty if a preprocessor may write the list."""
        if any("summary" in name for name in self._config["preprocessors"]):
            return {}
        try:
            summary = read_document(self.project, self._summary, self.page_dialect)
        except UnreadableError:
            return {}
        links = (split_link(reference.target)[0] for reference in summary.references if reference.kind is Kind.LINK)
        paths = (self.path_to(self._source, link) for link in links if link)
        return dict.fromkeys(self.snapshot.find(path).path for path in paths if path)
