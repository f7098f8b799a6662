"""AsciiDoc files. GitHub shows each alone, but one that another includes is also read as a part of that one."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from citecheck.core.checked import Missing, Unknown
from citecheck.core.document import GENERATED_ANCHORS, Kind, Outline, Reference
from citecheck.core.errors import UnreadableError
from citecheck.core.lazy import regex
from citecheck.core.paths import extension, folder_of, joined, name_of, stem
from citecheck.core.text import composed
from citecheck.formats.asciidoc.facts import BUILT_IDS, CONDITIONAL, HAS_TITLE, IMAGE, IMAGE_FOLDERS, NAMES, XREF
from citecheck.formats.table import default_dialect, format_of
from citecheck.project import Project
from citecheck.sites.base import OUTSIDE, Resolution, Site, Target, explain_ignored, split_link
from citecheck.sites.include_graph import IncludeGraph
from citecheck.sites.reading import page_value
from citecheck.web.redact import redact_text

_ANTORA = Unknown("it is one of Antora's resource ids")
_ROUTE = Unknown("it is an address on a built site, whose routes are not known; `remap` can supply them")
_ANTORA_FILE = regex(r"(?:^|/)modules/[^/]+/(?:pages/|partials/|examples/|nav[^/]*\Z)")
_TAG = regex(r"\btag::(\S+?)\[\]")
_DIALECT = default_dialect("a.adoc")
_MAX_PARTS = 500
_MAX_INCLUDERS = 20


class AsciiDoc(Site):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._graph = IncludeGraph(lambda: self._pages, self._read, self._included, most_parts=_MAX_PARTS)
        self._ids: dict[str, set[str]] = {}

    def resolve(self, document: str, reference: Reference) -> Resolution:
        construct, path = reference.details.construct, split_link(reference.target)[0]
        is_include = reference.kind in (Kind.INCLUDE, Kind.EMBED)
        if path and (is_include or construct in (XREF, IMAGE)) and self._is_resource_id(document, path):
            return _ANTORA
        if is_include:
            return self._include(document, reference)
        found = self._from(document, reference, "")
        if self.is_there(found):
            return found
        for other in self._from_includers(document, reference):
            if self.is_there(other):
                return other
            if isinstance(other, Target) and other != found and (ignored := explain_ignored(self.snapshot, other.path)):
                return ignored
        return (isinstance(found, Target) and self._explain_absent(document, reference, found.path)) or found

    def has_anchor(self, page: str, fragment: str) -> bool | Unknown:
        if super().has_anchor(page, fragment):
            return True
        if not _is_asciidoc(page):
            return False
        name, outline = composed(fragment), self._read(page, page)
        if _is_readme(page) and name in BUILT_IDS.get(outline.facts) and not self._includers(page):
            return Unknown("Asciidoctor gives the section that id, but GitHub does not")
        if name in self._ids_of(page):
            return True
        family = [self._graph.assembly(one) for one in (page, *self._includers(page))]
        parts: dict[str, Outline] = {}
        for assembly in family:
            parts |= assembly.parts
        if any(name in self._ids_of(path) for path in parts):
            return True
        generated = (GENERATED_ANCHORS.get(part.facts) for part in parts.values())
        if reason := next((why for one in generated for start, why in one.items() if name.startswith(start)), ""):
            return Unknown(reason)
        if not all(is_complete for _, is_complete in family):
            return Unknown("the page includes text that is not known")
        may_be_a_part = not HAS_TITLE.get(outline.facts) or self._has_unknown_includes
        if may_be_a_part and not _is_readme(page) and name in self._every_id:
            return Unknown("another file has that id, and the build may join the two")
        return False

    def _from(self, page: str, reference: Reference, image_folder: str) -> Resolution:
        target, details = reference.target, reference.details
        path, mark, fragment = target.partition("#")
        if details.construct == IMAGE and not target.startswith("/"):
            target = joined(details.file or image_folder, target)
        elif details.construct == XREF and path and not extension(path):
            target = f"{path}.{extension(page)}{mark}{fragment}"
        found = super().resolve(page, reference._replace(target=target))
        if isinstance(found, Target) and found.path.endswith(".html") and not self.is_there(found):
            source = f"{stem(found.path)}.{extension(page)}"
            return found._replace(path=source) if self.snapshot.is_file(source) and not _is_readme(page) else found
        return found

    def _from_includers(self, document: str, reference: Reference) -> Iterator[Resolution]:
        """A path in included text starts from the outermost document, where any part may have set `imagesdir`."""
        for page in (document, *self._includers(document)):
            with suppress(UnreadableError):
                parts = self._graph.assembly(page).parts.values()
                for folder in sorted({"", *(folder for part in parts for folder in IMAGE_FOLDERS.get(part.facts))}):
                    yield self._from(page, reference, folder)

    def _explain_absent(self, document: str, reference: Reference, path: str) -> Unknown | None:
        details = reference.details
        if details.site_kind == CONDITIONAL:
            return Unknown("it is under a condition that does not hold on GitHub")
        if _is_readme(document):
            return None
        if details.construct == IMAGE:
            if name_of(path) in self.snapshot.by_name and not details.file:
                return Unknown("an image of that name is elsewhere, and the build may set `imagesdir`")
        elif extension(path) in ("", "html") or reference.target.startswith("/") or _ANTORA_FILE.search(document):
            return _ROUTE
        return explain_ignored(self.snapshot, path)

    def _include(self, document: str, reference: Reference) -> Resolution:
        path = self.snapshot.frame.join(folder_of(document), reference.target)
        if path is None or reference.target.startswith("/"):
            return OUTSIDE
        if not self.snapshot.is_file(path):
            if reference.details.site_kind == CONDITIONAL:
                return self._explain_absent(document, reference, path) or Target(path)
            return explain_ignored(self.snapshot, path) or Target(path)
        for tag in re.split("[;,]", reference.details.part):
            with suppress(UnreadableError):
                if re.fullmatch(r"[\w.-]+", tag) and tag not in page_value(self.project, path, _tags):
                    hint = f"Correct the tag, or mark the lines with tag::{tag}[] and end::{tag}[]."
                    return Missing("missing-anchor", f"{path} has no tag {tag}.", hint)
        return Target(path)

    def _is_resource_id(self, document: str, path: str) -> bool:
        is_plain = not re.search(r"[:$]", path) or self.snapshot.is_file(joined(folder_of(document), path))
        return not is_plain or bool(_ANTORA_FILE.search(document))

    def _includers(self, page: str) -> list[str]:
        return list(self._graph.includers(page)[:_MAX_INCLUDERS])

    def _read(self, page: str, path: str) -> Outline:
        return self.outline(path, _DIALECT)

    def _included(self, page: str, path: str, outline: Outline) -> list[str | None]:
        found = (self.resolve(path, include) for include in outline.includes)
        return [one.path if isinstance(one, Target) else None for one in found]

    def _ids_of(self, path: str) -> set[str]:
        if path not in self._ids:
            self._ids[path] = set()
            with suppress(UnreadableError):
                anchors, _, _, facts = self._read(path, path)
                self._ids[path] = set(map(composed, (*anchors, *BUILT_IDS.get(facts), *NAMES.get(facts))))
        return self._ids[path]

    @cached_property
    def _pages(self) -> list[str]:
        return sorted(filter(_is_asciidoc, self.snapshot.entries))

    @cached_property
    def _every_id(self) -> set[str]:
        return {name for page in self._pages for name in self._ids_of(page)}

    @cached_property
    def _has_unknown_includes(self) -> bool:
        for page in self._pages:
            with suppress(UnreadableError):
                if "" in GENERATED_ANCHORS.get(self._read(page, page).facts):
                    return True
        return False


def _is_asciidoc(path: str) -> bool:
    return format_of(path).name == "asciidoc"


def _is_readme(path: str) -> bool:
    """Such a file is read on GitHub, whatever else builds it."""
    return name_of(path).lower().startswith(("readme", "contributing"))


def _tags(text: str) -> list[str]:
    return [redact_text(tag) for tag in _TAG.findall(text)]
