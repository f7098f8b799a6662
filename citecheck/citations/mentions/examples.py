"""The mentions in a page's examples: only what an example itself ties to the project, by an import or by its name."""

from collections.abc import Iterator, Sequence

from citecheck.cache.store import encode
from citecheck.citations.context import Context, Page
from citecheck.citations.mentions.place import Found, Outcome
from citecheck.code.examples.masks import from_json, only_input
from citecheck.code.examples.statements import Word, imports_in
from citecheck.code.examples.uses import Example, Use, uses_in
from citecheck.code.imports.files import CurrentFiles
from citecheck.code.imports.manifests import Declared, all_manifests, declared_by, go_name
from citecheck.code.imports.resolve import Imports
from citecheck.core.lazy import regex
from citecheck.core.mention import Form, Mention, is_plain
from citecheck.formats.documents import surroundings_of

_QUALIFIER = regex(r"(?<![\w.])[a-z_]\w*+(?=\.\w|::)")


def declared_now(context: Context) -> Declared:
    files = CurrentFiles(context.project)
    return context.shared("manifests", lambda: declared_by(files, all_manifests(files)))


def imports_now(context: Context, language: str) -> Imports:
    """It remembers what it has read, so it serves one document."""
    return Imports(CurrentFiles(context.project), Declared({}, {}) if language == "python" else declared_now(context))


def in_examples(context: Context, page: Page) -> Iterator[Found]:
    for language, examples in _examples(context, page).items():
        imports = imports_now(context, language)
        modules = [one.path[0]._replace(start=one.path[0].start + at) for _, at, each in examples for one in each]
        packages = _packages(context, imports, language, examples)
        if language == "python":
            ours = {module.text for module in modules if module.text.partition(".")[0] in packages}
        else:
            ours = {text for text in {module.text for module in modules} if imports.package_of(language, text)}
        # Any other package may be one that the project has had.
        yield from (Found(_mention(language, [one]), one.start) for one in modules if one.text not in ours)
        ours.update(packages.values())
        for use in _uses(context, language, examples, packages, ours) if ours else ():
            yield from _of_use(imports, language, use)


def _uses(
    context: Context, language: str, examples: Sequence[Example], packages: dict[str, str], ours: set[str]
) -> Iterator[Use]:
    """A page is judged again whenever a module that it imports gains a name, and its examples are then the same."""
    key = ("uses", encode((language, examples, sorted(packages.items()), sorted(ours))))
    uses = (use for use in uses_in(language, examples, packages) if use.path[0].text in ours)
    for path, members, known in context.project.cache.memo(key, lambda: list(uses)):
        yield Use(tuple(map(Word._make, path)), tuple(map(Word._make, members)), known)


def _examples(context: Context, page: Page) -> dict[str, list[Example]]:
    """By language. One that shows none is in that of the example before it."""
    blocks = sorted(
        (start, end, mention.text)
        for mention, offsets in page.document.mentions.items()
        if mention.form is Form.EXAMPLE
        for start, end in zip(offsets[::2], offsets[1::2], strict=True)
    )
    text, language, found = surroundings_of(context.project, page.path).text, "", dict[str, list[Example]]()
    for start, end, shown in blocks:
        if language := shown or language:
            code = only_input(from_json(text[start:end]) if page.path.endswith(".ipynb") else text[start:end])
            found.setdefault(language, []).append(Example(code, start, imports_in(language, code)))
    return found


def _packages(context: Context, imports: Imports, language: str, examples: Sequence[Example]) -> dict[str, str]:
    """The project's packages by the names under which examples use them, often without showing the import."""
    if language == "python":
        names = {name for example in examples for name in _QUALIFIER.findall(example.code)}
        names.update(one.path[0].text.partition(".")[0] for example in examples for one in example.imports)
        there = context.project.snapshot.names_among([*names, *(f"{name}.py" for name in names)])
        names = {name.removesuffix(".py") for name in there}
        return {name: name for name in names if name and imports.package_of(language, name)}
    packages = declared_now(context).packages.get(language, {}) if language != "javascript" else {}
    return {go_name(package): package for package in packages}


def _of_use(imports: Imports, language: str, use: Use) -> Iterator[Found]:
    """Modules and what they export are resolved. Beyond that, a name counts as a name in a sentence does."""
    path = use.path
    files, is_gap = imports.reach(language, path[0].text, [word.text for word in path[1:]])
    found, rest = path[: len(files)], path[len(files) :]
    if found and found[-1].start >= 0:
        yield Found(_mention(language, found), found[-1].start, Outcome(files[-1]))
    # An import that fails is reported once, and its name again only if the project has lost that altogether.
    if is_gap and rest[0].start >= 0 and len(found) >= use.known:
        yield Found(_mention(language, [*found, rest[0]]), rest[0].start)
        rest = rest[1:]
    for name, start in (*rest, *use.members):
        if start >= 0 and name != path[0].text:
            yield Found(Mention(Form.NAME, f"{name}()" if is_plain(name) else name), start)


def _mention(language: str, path: Sequence[Word]) -> Mention:
    return Mention(Form.IMPORT, "\t".join([language, *(word.text for word in path)]))
