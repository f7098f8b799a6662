"""GitHub's rules, which hold wherever no site generator does. Each generator overrides what differs."""

import posixpath
from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NamedTuple

from citecheck.core.checked import Missing, Unknown
from citecheck.core.dialect import MARKDOWN, Dialect
from citecheck.core.document import COMPONENTS, GENERATED_ANCHORS, Outline, Reference
from citecheck.core.lazy import regex
from citecheck.core.paths import folder_of
from citecheck.core.percent import quote, unquote
from citecheck.core.text import composed, letters
from citecheck.formats.documents import read_outline
from citecheck.formats.table import default_dialect, has_anchors
from citecheck.project import Project
from citecheck.repo.snapshot import Snapshot


class Target(NamedTuple):
    """A path in the repository. The check reports it if it is absent, and goes on to the fragment if not."""

    path: str
    fragment: str = ""  # Decoded.
    unpublished: Missing | None = None  # Why the link is dead all the same where its page is published.


class SiteKeys(NamedTuple):
    """What a site knows of the bibliography keys that one document may cite."""

    files: Sequence[str] = ()  # The path of each bibliography, or its name if it cannot be found.
    keys: Collection[str] = ()  # Those that are defined outside any bibliography file.
    holders: Sequence[str] = ()  # The files that define those.
    patterns: Sequence[str] = ()  # Of keys that the build may define, with `*` for anything.
    doubt: str = ""  # Why any other key may be defined too.
    ignores_case: bool = False  # In the keys of `files`.
    is_complete: bool = False  # Whether a key is undefined even if there is no bibliography at all.
    written: Sequence[str] = ()  # The bibliographies that the build writes, as they are named.
    has_several_lists: bool = False  # `files` are those of several papers or chapters, which may share keys.


Resolution = Target | Missing | Unknown

OUTSIDE = Unknown("it leads out of the repository")
TEMPLATE = Unknown("it holds a template expression")
_TEMPLATE = regex(r"\{[{%]|\$\{|\{[\w.]++\}|@[A-Z][A-Z\d_]++@")
_ELLIPSES = ("...", "…")
_STAND_INS = ("url", "link", "href", "path", *_ELLIPSES)
_HOLDS_PATTERNS = regex(r"(?i)(?:^|[/_-])(?:template|skill|prompt)s?[/.]|(?:^|/)\.(?:claude|cursor|agents?)/")
_CHANGELOG = regex(r"(?i)(?:^|/)change[-_]?log[^/]*\.md\Z")
_HAS_GIVEN_ID = regex(r"\{:? *#|\{/\*|\[\[|\[#|:id=|\]\[")
_READMES = ("README.md", "readme.md", "Readme.md", "README.markdown", "README.rst", "README.MD")


def split_link(destination: str) -> tuple[str, str]:
    """The path and the fragment, decoded, without the query or a text directive."""
    path, _, fragment = destination.partition("#")
    return unquote(path.partition("?")[0]), unquote(fragment.partition(":~:")[0])


def may_be_generated(generated: Mapping[str, str], fragment: str) -> Unknown | Literal[False]:
    """`generated` is like the fact GENERATED_ANCHORS."""
    for prefix, reason in generated.items():
        if prefix[1:] in fragment.lower() if prefix.startswith("*") else fragment.startswith(prefix):
            return Unknown(reason)
    return False


def explain_ignored(snapshot: Snapshot, path: str) -> Unknown | None:
    """A page that a committed .gitignore names is one that the build writes."""
    file = snapshot.ignoring_file(path) or snapshot.ignoring_file(f"{path}.md")
    return Unknown(f"{file} names it, so it is taken to be generated") if file else None


class Site:
    """How one site resolves links, and which anchors its pages have.

    A subclass may remember whatever it reads, because the cached verdicts of all its pages depend on all of it. A
    subclass that remembers nothing can say so in its own body. Each page then depends only on what was read for it.
    """

    remembers_nothing = True
    may_learn = False  # Whether so little is known of its configuration that its rules may be learned from its links.
    is_of_unknown_generator = False  # It is sure to be a site, and not just files on GitHub.
    allows_bare_spaces = False  # In a link's destination. CommonMark does not.
    learned = ""  # What its links showed, in words for the report.
    plain_components: Collection[str] = ()  # The generator's own that set no anchor, besides the common ones.

    def __init__(self, project: Project) -> None:
        self.is_shared = not vars(type(self)).get("remembers_nothing")  # It is not inherited.
        self.project = project
        self.snapshot = project.snapshot
        self._anchors: dict[str, frozenset[str]] = {}
        self._has_given_ids: dict[str, bool] = {}
        self._anchor_letters: dict[str, set[str]] = {}

    def owns(self, document: str) -> bool:
        """Whether the document is one of this site's pages. The file need not exist."""
        return True

    def dialect(self, path: str) -> Dialect:
        """How this site reads a file."""
        return default_dialect(path)

    def resolve(self, document: str, reference: Reference) -> Resolution:
        """Where a `link`, or a reference of one of this site's own kinds, leads."""
        path, fragment = split_link(reference.target)
        if not path:
            return Target(document, fragment)
        # A project template has files whose very names hold expressions, so the path is tried first.
        if ("{" in path or "@" in path) and _TEMPLATE.search(path) and self._is_absent(document, path):
            return TEMPLATE
        is_example = path.lower() in _STAND_INS or (path.startswith("/") and "." not in path and "/" in path[1:])
        if is_example and (path in _ELLIPSES or _HOLDS_PATTERNS.search(document)) and self._is_absent(document, path):
            return Unknown("it is a placeholder, in a pattern for other documents")
        if path.endswith(".html") and self._is_absent(document, path) and self._has_title_block(document):
            return Unknown("its title block shows that pandoc or rustdoc builds the page, at an unknown address")
        if path.startswith("/"):
            return self._from_root(path, fragment)
        target = self.snapshot.frame.join(folder_of(document), path)
        if target is None:
            return self._above_the_top(document, path)
        if path.endswith(".html") and self._is_absent(document, path) and (folder := folder_of(target)):
            # Such as the report that a test run writes, which the reader is told to open.
            return explain_ignored(self.snapshot, folder) or Target(target, fragment)
        return Target(target, fragment)

    def resolve_undefined(self, document: str, reference: Reference) -> Resolution:
        """A label that its own document does not define. Some generators define labels site-wide."""
        is_label = reference.details.construct == "link label" and "." not in reference.target
        if is_label and _CHANGELOG.search(document) and "]:" not in self.project.text(document):
            return Unknown("it is in a changelog that defines no labels, where tags in brackets are common")
        if reference.target.startswith("[^") and _HOLDS_PATTERNS.search(document):
            return Unknown("it is a placeholder, in a pattern for other documents")
        return Missing(
            "undefined-reference",
            f"The {reference.details.construct} {reference.target} is not defined.",
            "Define it, or correct its spelling. If it is not meant as a link, put it in a code span.",
        )

    def resolve_entry(self, document: str, reference: Reference) -> Resolution:
        """An entry of one of the generator's `navigation` files. `details.construct` is its key, if it has one."""
        return Unknown("the site's navigation is not modelled")

    def includers(self, document: str) -> Sequence[str]:
        """The pages that have the file's text in them."""
        return ()

    def explain_dead_when_included(self, document: str, reference: Reference, path: str) -> Missing | None:
        """Why a link that leads to `path` on GitHub is dead in a page of this site that includes the document."""
        return None

    def shares_definitions(self, document: str) -> bool:
        """Whether other files may use the document's link definitions."""
        return False

    def generated_anchors(self, outline: Outline) -> Mapping[str, str]:
        """The prefixes of the anchors that the build may add to a page, each with the reason."""
        return GENERATED_ANCHORS.get(outline.facts)

    def may_generate(self, page: str, outline: Outline, fragment: str, folder: str = "") -> Unknown | Literal[False]:
        """Whether the build or a component may add the anchor. Aliases of imports start at `folder`."""
        generated = self.generated_anchors(outline)
        if used := COMPONENTS.get(outline.facts):
            from citecheck.sites.components import Components

            generated = {**Components(self.project, folder, self.plain_components).anchors(page, used), **generated}
        return may_be_generated(generated, fragment)

    def bibliographies(self) -> Sequence[str]:
        """The paths of the bibliography files that the site's own configuration names."""
        return ()

    def keys_of(self, document: str) -> SiteKeys:
        """For a site whose bibliographies differ from one document to another."""
        return SiteKeys(self.bibliographies())

    def page_of(self, path: str) -> str | None:
        """The file that is shown for a file or folder, if its anchors can be listed."""
        if path not in self.snapshot.folders:
            return path if has_anchors(path) else None
        readmes = (f"{path}/{name}".lstrip("/") for name in _READMES)
        return next((readme for readme in readmes if self.snapshot.is_file(readme) and has_anchors(readme)), None)

    def outline(self, page: str, dialect: Dialect | None = None) -> Outline:
        """The one way in which a site reads a page's anchors, headings, includes and facts."""
        return read_outline(self.project, page, dialect or self.dialect(page))

    def anchors(self, page: str) -> Collection[str]:
        """Raises `UnreadableError`, as do `outline` and `has_anchor`."""
        if not self.is_shared:
            self.outline(page)  # Note it as an input, even if its anchors are already remembered.
        if page not in self._anchors:
            names = frozenset(filter(None, self.outline(page).anchors))
            self._anchors[page] = names if "".join(names).isascii() else frozenset(map(composed, names))
        return self._anchors[page]

    def has_anchor(self, page: str, fragment: str) -> bool | Unknown:
        anchors, name = self.anchors(page), composed(fragment)
        if name in anchors or name.lower() == "top":
            return True
        # GitHub prefixes every id, tries a fragment again in lower case, and has anchors of its own.
        name = name.removeprefix("user-content-")
        return name in anchors or name.lower() in anchors or name in ("readme", "readme-ov-file")

    def has_near_anchor(self, page: str, fragment: str) -> bool:
        """Whether an anchor differs from it only in case and punctuation, as by another generator's rule for slugs."""
        anchors = self.anchors(page)  # Ask each time, so that the page is noted as an input.
        if page not in self._anchor_letters:
            self._anchor_letters[page] = set(map(letters, anchors))
        return letters(fragment) in self._anchor_letters[page]

    def has_given_ids(self, page: str) -> bool:
        """Whether a heading seems to name its own id, in a way that this site does not read."""
        headings = self.outline(page).headings  # Ask each time, so that the page is noted as an input.
        if page not in self._has_given_ids:
            self._has_given_ids[page] = bool(_HAS_GIVEN_ID.search("\n".join(text for text, _ in headings)))
        return self._has_given_ids[page]

    def path_to(self, folder: str, relative: str) -> str | None:
        return self.snapshot.frame.join(folder, relative)

    def first_file(self, folders: Sequence[str], relative: str) -> str | None:
        paths = (self.path_to(folder, relative) for folder in folders)
        return next((path for path in paths if path is not None and self.snapshot.is_file(path)), None)

    def is_there(self, found: Resolution) -> bool:
        return isinstance(found, Target) and self.snapshot.exists(found.path)

    def _above_the_top(self, document: str, path: str) -> Missing | Unknown:
        """Judge a link that climbs above the repository.

        On GitHub it may reach GitHub's own pages, other branches or other repositories. One that names a file or
        folder of ours is a typo.
        """
        frame = self.snapshot.frame
        folder = posixpath.dirname(frame.to_top(document))
        rest = posixpath.normpath(f"/{folder}/{path}").lstrip("/")
        if posixpath.normpath(posixpath.join(folder, path)) == f"../{rest}":  # Only a branch's name can stand there.
            is_ours = self.snapshot.exists(frame.from_top(rest))
        else:
            is_ours = not (rest.isalpha() and rest.islower()) and self.snapshot.is_file(frame.from_top(rest))
        if self.snapshot.git is None or not (is_ours or ("/" not in rest and rest.lower().endswith((".md", ".rst")))):
            return OUTSIDE
        meant = quote(posixpath.relpath(f"/{rest}", f"/{folder}"), errors="replace")
        hint = f"Did you mean {meant}?" if is_ours else "Correct the path, or give the file's full URL."
        return Missing("missing-file", f"{path} leads above the top of the repository.", hint)

    def _is_absent(self, document: str, path: str) -> bool:
        target = self.snapshot.frame.join("" if path.startswith("/") else folder_of(document), path)
        return target is None or not self.snapshot.exists(target)

    def _has_title_block(self, document: str) -> bool:
        is_markdown = self.dialect(document) == MARKDOWN and self.snapshot.is_file(document)
        return is_markdown and "".join(self.project.lines(document)[:1]).startswith("% ")

    def _from_root(self, path: str, fragment: str) -> Resolution:
        """GitHub starts at the top of the repository. In a nested project, its own root is tried first."""
        frame = self.snapshot.frame
        near, far = frame.join("", path), frame.join(frame.from_top(""), path)
        if near is not None and (near == far or self.snapshot.exists(near)):
            return Target(near, fragment)
        return OUTSIDE if far is None else Target(far, fragment)
