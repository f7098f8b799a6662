"""Which anchors the components on a page can set. A component is read where it is in the repository."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress

from citecheck.core.errors import UnreadableError
from citecheck.core.lazy import regex
from citecheck.core.paths import extension, folder_of, is_markdown, joined
from citecheck.formats.mdx.jsx import imported_names
from citecheck.project import Project
from citecheck.sites.reading import page_value

_SUFFIXES = ("tsx", "jsx", "js", "ts", "mjs", "astro", "vue", "svelte")
_MOST_FILES = 40  # For one component, with all that it imports.
# Those of the generators and their themes, and what a component of such a name is in any library.
_PLAIN = regex(
    r"(?:Admonition|Alert|Aside|Badge|BrowserOnly|Button|Callout|Cards?|CardGrid|CardGroup|ClientOnly|Code|CodeBlock"
    r"|CodeGroup|Danger|Details|DocCard|DocCardList|Figure|FileTree|Fragment|Frame|Head|Heading|Info|Kbd|Link"
    r"|LinkButton|LinkCard|Mermaid|Note|Redirect|Suspense|TOCInline|TabItem|Tabs|Tip|Tooltip|Translate|Tweet|Warning"
    r"|Zoom|\w*(?:Icon|Image|Img|Logo|Player|Video|You[Tt]ube)\w*)(?:\.\w+)?"
)
_TAG = regex(r"(?<![\w.])<([A-Z]\w*+)")
_ID = regex(r"""(?<![\w.$-])(?P<bound>:)?id=(?:\{\s*+)?(?:["'`](?P<start>[\w:.-]*+))?|\.id\s*+=[^=]|(?<!\$)\{id\}""")
_GIVEN_ID = regex(r"(?:id=)?\{(?:props\.)?id\}")
_OWN_ID = regex(r"(?<![\w.$-])id\s++=(?!=)|\.map\(|\b(?:const|let|var)\s++[\[{][^=]{0,200}?\bid\b")
_RENDERS_TEXT = regex(r"dangerouslySetInnerHTML|set:html|v-html|\{@html|createElement\(|\bgetCollection\b")
_PICTURE = regex(r"<svg\b.*?(?:</svg>|\Z)", re.DOTALL)


class Components:
    def __init__(self, project: Project, folder: str, plain: Collection[str] = ()) -> None:
        """`plain` names the generator's further components that set no anchor."""
        self._project, self._snapshot = project, project.snapshot
        self._folder = folder
        self._plain = plain
        self._prefixes: dict[str, Sequence[str]] = {}

    def anchors(self, page: str, used: Mapping[str, str]) -> dict[str, str]:
        """The prefixes of the anchors that they may add, each with the reason. `used` is the fact COMPONENTS."""
        return {
            prefix: f"the component <{name}> may add anchors to the page"
            for name, module in used.items()
            for prefix in self._of(page, name, module)
        }

    def _of(self, page: str, name: str, module: str) -> Sequence[str]:
        if name in self._plain:
            return ()
        file = self._imported(page, module) if module else self._global(name.partition(".")[0])
        if file is None:
            return () if _PLAIN.fullmatch(name) or module.endswith(".svg") or "icon" in module else ("",)
        if is_markdown(file) and module.startswith((".", "/snippets/", "@site/")):
            with suppress(UnreadableError):  # It is a part of the page, so its headings are counted already.
                return page_value(self._project, file, _read)[0]
        if file not in self._prefixes:
            self._prefixes[file] = sorted(set(self._read_all(file)))
        return self._prefixes[file]

    def _read_all(self, first: str) -> Iterator[str]:
        files = [first]
        for file in files:
            try:
                prefixes, used = page_value(self._project, file, _read)
            except UnreadableError:
                prefixes, used = [""], {}
            if len(files) > _MOST_FILES:
                yield ""
                return
            yield from [""] if is_markdown(file) else prefixes
            for name, module in used.items():
                inner = self._imported(file, module)
                if inner and inner not in files:
                    files.append(inner)
                elif not inner:
                    yield from self._of(file, name, module)

    def _imported(self, importer: str, module: str) -> str | None:
        if module.startswith("."):
            starts, rest = [folder_of(importer)], module
        else:  # An alias, such as `@site/`, `@theme/`, `@components/` or `~/`.
            alias, _, rest = module.partition("/")
            if not (alias == "" or alias[0] in "@~#$" or alias in ("src", "components")):
                return None
            name = alias.lstrip("@~#$")
            inner = ("", "src") if name in ("", "site") else (joined("src", name), name)
            starts = [joined(self._folder, folder) for folder in inner]
        for path in filter(None, (self._snapshot.frame.join(start, rest) for start in starts)):
            names = (
                f"{start}.{suffix}" for start in (path.removesuffix(".js"), f"{path}/index") for suffix in _SUFFIXES
            )
            is_named = extension(path) in _SUFFIXES or is_markdown(path)
            if file := next(filter(self._snapshot.is_file, (path, *names) if is_named else names), None):
                return file
        return None

    def _global(self, name: str) -> str | None:
        """A site may register a component for every page. It is then known by its file's name, if that is unique."""
        for registry in ("src/theme/MDXComponents", "mdx-components", "src/mdx-components"):
            if file := self._imported(joined(self._folder, "page"), f"./{registry}"):
                with suppress(UnreadableError):
                    if module := page_value(self._project, file, imported_names).get(name):
                        return self._imported(file, module)
        stems = dict.fromkeys((name, re.sub(r"(?<=[a-z])(?=[A-Z])", "-", name).lower()))
        files = [
            path for stem in stems for end in _SUFFIXES for path in self._snapshot.by_name.get(f"{stem}.{end}", ())
        ]
        files += filter(None, (self._imported(f"{one}/page", ".") for one in self._snapshot.folders_named(name)))
        ours = [file for file in files if file.startswith(self._folder)]
        return ours[0] if len(ours) == 1 and not _PLAIN.fullmatch(name) else None


def _read(text: str) -> tuple[list[str], dict[str, str]]:
    """The start of each id that a component's source sets, and the imported components that it shows."""
    text = _PICTURE.sub("", text)
    if not _OWN_ID.search(text):  # Then `id` is what the page gives it, and the page's own anchors have that.
        text = _GIVEN_ID.sub("", text)
    prefixes = {"" if found["bound"] else found["start"] or "" for found in _ID.finditer(text)}
    imports, tags = imported_names(text), set(_TAG.findall(text))
    is_open = _RENDERS_TEXT.search(text) or any("Markdown" in tag or "MDX" in tag for tag in tags)
    # A file that shows nothing itself only hands on what it imports.
    hands_on = not tags and "</" not in text and re.search(r"\bexport\s++(?!interface\b|type\b)", text)
    used = {name: module for name, module in imports.items() if name in tags or (hands_on and module[0] == ".")}
    return sorted(prefixes | ({""} if is_open else set())), used
