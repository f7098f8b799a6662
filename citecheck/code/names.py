"""Whether a source file defines a name, and whether it has the name at all."""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice

from citecheck.code.comments import is_plainly_a_comment, is_plainly_code, without_comments
from citecheck.code.declarations import AFTER_KEYWORD, declarations
from citecheck.code.definitions import Definition, definitions_named_at
from citecheck.code.excerpts import items_around
from citecheck.code.flags import declared_flags, may_declare_bare_flags, parts_around
from citecheck.code.grammars import UNPARSED, DefinitionRole
from citecheck.code.keys import configured_names, is_configuration
from citecheck.code.settings import is_read, may_be_read, renamed_members, styled
from citecheck.code.trees import Tree, parse
from citecheck.core.lazy import regex
from citecheck.repo.languages import UNKNOWN, is_program, language_of
from citecheck.repo.roles import is_vendored

_NOT_OURS = (DefinitionRole.LOCAL, DefinitionRole.BORROWED, DefinitionRole.EXTENSION)
_CODE_WORD = regex(r"[a-z\d]+(?:_[a-z\d]+)+")
_BORROWS = regex(r"import|require|attr\(|\bfrom\b|cfg|feature")
_AFTER_A_FLAG = regex(r"""["'`:=),|/]| *[:=|<\[-]| [A-Z]""")
_FIRST_PLACES = 20
_MOST_PLACES = 200
_SEPARATOR = regex(r"::|\.")
_DERIVED_STYLES = ("snake_case", "camelCase", "PascalCase")


def has_outside_comments(path: str, text: str, name: str) -> bool:
    """Whether the name is a whole word in the code or its strings, or is defined there in another spelling."""
    if has_plainly(path, text, name):
        return True
    language, places = language_of(path, text), islice(occurrences(text, name), _FIRST_PLACES + _MOST_PLACES)
    unsure = [at for at in places if not is_plainly_a_comment(language, text, at)]
    code = items_around(text, unsure) if language.lexer else text  # A lexer is far slower than a grammar.
    if unsure and next(occurrences(without_comments(path, code), name), None) is not None:
        return True
    return name in module_names(path) or (_may_be_derived(path, text, name) and defines(path, text, name))


def has_plainly(path: str, text: str, name: str) -> bool:
    """Whether it takes no parser to see that the name is outside comments."""
    language = language_of(path, text)
    return any(is_plainly_code(language, text, at) for at in islice(occurrences(text, name), _FIRST_PLACES))


def may_have_unspelt(path: str, text: str, name: str) -> bool:
    """A quick test of whether the file is the module of that name, or could define it in another spelling."""
    return name in module_names(path) or _may_be_derived(path, text, name)


def may_define_unspelt(path: str, lines: str, name: str) -> bool:
    """As `may_have_unspelt`, of any text that is made of these lines, in whatever order."""
    if path.endswith(".rs") and not name.startswith("--"):
        return "rename_all" in lines
    return language_of(path) is UNKNOWN or may_have_unspelt(path, lines, name)  # A first line may name its language.


def defines(path: str, text: str, name: str) -> bool:
    """Whether the file defines the name, and does not merely use it. `Pump.run` asks for a member of `Pump`."""
    if is_vendored(path):
        return False
    if name in module_names(path):
        return True
    is_spelt = all(next(occurrences(text, part), None) is not None for part in name_parts(name))
    if not (is_spelt or (name in text and not name.isidentifier()) or _may_be_derived(path, text, name)):
        return False
    if not is_spelt and path.endswith(".rs") and not name.startswith("--"):
        return name in _renamed_members(text)
    if name.startswith("--") and language_of(path, text).name not in ("css", "scss"):
        places = [at for spelling in spellings(name) for at in islice(_words(path, text, spelling), 20)]
        return bool(places) and name in _flags(path, parts_around(text, places))
    parts, tree = name_parts(name), parse(path, text)
    if tree is None:
        has = partial(_is_another_name, path, text)
        return has(name) or (len(parts) > 1 and not is_configuration(path) and all(map(has, parts)))
    for at in occurrences(text, parts[-1]):
        if any(_is_ours(found) and found.names[-len(parts) :] == parts for found in definitions_named_at(tree, at)):
            return True
        if len(parts) == 1 and is_declared_in_macro(tree, at):
            return True
    return may_be_read(text, name) and _is_another_name(path, text, name)


def introduces(path: str, text: str, name: str) -> bool:
    """As `defines`, or the name is a whole string in a program, as an event's name or an error's code is."""
    if defines(path, text := around(path, text, name), name):
        return True
    if not (_CODE_WORD.fullmatch(name) and is_program(path)) or is_vendored(path):
        return False
    strings = (text.find(f"{quote}{name}{quote}") for quote in "'\"")
    lines = [text[text.rfind("\n", 0, at) + 1 : at] for at in strings if at >= 0]
    return any(not _BORROWS.search(line) for line in lines) and has_outside_comments(path, text, name)


def around(path: str, text: str, name: str) -> str:
    """As much of a file as shows whether it defines the name."""
    # A flag is often declared without its dashes, far from the comments and messages that spell it.
    is_spelt = is_program(path) and not name.startswith("--")
    places = list(islice(occurrences(text, name), _MOST_PLACES)) if is_spelt else []
    return items_around(text, places) if places else text


def owner_in(path: str, text: str, name: str) -> str:
    """The type of which the file makes the name a member, if any."""
    tree = parse(path, text)
    found = (one for at in occurrences(text, name) for one in definitions_named_at(tree, at)) if tree else ()
    return next((one.names[-2] for one in found if len(one.names) > 1), "")


@lru_cache(maxsize=4096)
def spellings(name: str) -> frozenset[str]:
    """A file that has the name holds one of these, unless it is the module of that name.

    Search for them all: clap makes `--dry-run` from `dry_run`, and YAML writes `server.port` on two lines.
    """
    word = _SEPARATOR.split(name.removeprefix("--").removeprefix("no-") if name.startswith("--") else name)[-1] or name
    styles = _DERIVED_STYLES + ("kebab-case",) * ("_" in word)
    return frozenset(filter(None, (word, *(styled(word, style) for style in styles))))


@lru_cache(maxsize=8)
def module_names(path: str) -> frozenset[str]:
    """The names under which a Python file is imported: `net` and `kiln.net` for `kiln/net.py`."""
    if not path.endswith((".py", ".pyi", ".pyx")):
        return frozenset()
    parts = path.rpartition(".")[0].removesuffix("/__init__").split("/")
    return frozenset(".".join(parts[start:]) for start in range(len(parts)))


def name_parts(name: str) -> tuple[str, ...]:
    return tuple(_SEPARATOR.split(name))


def occurrences(text: str, name: str) -> Iterator[int]:
    """Where the name is a whole word. A hyphen continues a name that has one, so `--dry` is not in `--dry-run`."""
    letters, (first, end) = "_-" if "-" in name else "_", _extent(text, name)
    at = first - 1
    while name and (at := text.find(name, at + 1, end)) >= 0:
        before, after = text[at - 1 : at] or " ", text[at + len(name) : at + len(name) + 1] or " "
        if not (before.isalnum() or after.isalnum() or before in letters or after in letters):
            yield at


@lru_cache(maxsize=16)
def _extent(text: str, name: str) -> tuple[int, int]:
    """The part of the text that has the name. Many questions are asked of one name, and a file may be long."""
    first = text.find(name)
    return (first, text.rfind(name) + len(name)) if first >= 0 else (0, 0)


def _words(path: str, text: str, word: str) -> Iterator[int]:
    """Where the word is followed by what follows a declared flag: a quote, a colon, and the like."""
    at, is_go = 0, path.endswith(".go")  # There, no library takes a flag's name from an identifier.
    while (at := text.find(word, at + 1)) > 0:
        if _AFTER_A_FLAG.match(text, at + len(word)) and (not is_go or text[at - 1] in '"`-].'):
            yield at


def is_declared_in_macro(tree: Tree, offset: int) -> bool:
    """Whether a word such as `fn` stands before the name, in code that the grammar leaves unparsed."""
    line = tree.text.rfind("\n", max(offset - 200, 0), offset) + 1 or max(offset - 200, 0)
    declared = AFTER_KEYWORD.finditer(tree.text, line, offset + 1)
    if not any(found.start("name") == offset and not found[0].startswith(("let", "ref")) for found in declared):
        return False
    nodes = tree.nodes_at(offset)
    return nodes[-1].type.endswith("identifier") and nodes[-2].type in UNPARSED


def _may_be_derived(path: str, text: str, name: str) -> bool:
    """A quick test of whether the file could define the name without spelling it so."""
    if is_configuration(path):
        return (path.endswith(".toml") or "." in name) and any(spelling in text for spelling in spellings(name))
    if name.startswith("--"):
        return _may_declare_bare_flags(path, text)
    return path.endswith(".rs") and name in _renamed_members(text)


@lru_cache(maxsize=8)
def _may_declare_bare_flags(path: str, text: str) -> bool:
    return may_declare_bare_flags(language_of(path, text).name, text)


@lru_cache(maxsize=8)
def _renamed_members(text: str) -> set[str]:
    return set(renamed_members(text)) if "rename_all" in text else set()


def _is_ours(definition: Definition) -> bool:
    is_constant = definition.role is DefinitionRole.LOCAL and definition.names[-1].isupper()
    return is_constant or not (definition.role in _NOT_OURS or definition.overrides)


@lru_cache(maxsize=8)
def _flags(path: str, text: str) -> set[str]:
    return (
        set() if is_configuration(path) else declared_flags(language_of(path, text).name, without_comments(path, text))
    )


def _is_another_name(path: str, text: str, name: str) -> bool:
    """One that is neither a flag nor found by a grammar."""
    return name in _declared(path, text) or is_read(language_of(path, text).name, _reading_code(path, text), name)


def _reading_code(path: str, text: str) -> str:
    """Empty if the file cannot read a setting, as a file of settings does only through a `$`."""
    code = without_comments(path, text)
    return "" if is_configuration(path) and "$" not in code else code


@lru_cache(maxsize=8)
def _declared(path: str, text: str) -> frozenset[str]:
    """The keys of a file of settings, or the declarations in a language that has no grammar here."""
    if is_configuration(path):
        return frozenset(configured_names(path, text))
    return frozenset(() if parse(path, text) else (name for name, _ in declarations(path, text)))
