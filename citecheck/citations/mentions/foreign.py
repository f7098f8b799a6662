"""Names that the project once defined, but that may well live on in another project."""

import re
from collections.abc import Iterator

from citecheck.core.lazy import regex
from citecheck.core.paths import folder_of, joined
from citecheck.history.past import Past
from citecheck.project import Project
from citecheck.repo.languages import language_of

# A library or a platform goes on reading these after the project has stopped.
_ANOTHERS_VARIABLE = regex(
    r"(?:AWS|AZURE|CARGO|DOCKER|GCLOUD|GCP|GITHUB|GITLAB|GOOGLE|NODE|NPM|PIP|SSL|XDG)_[A-Z_\d]+\Z"
    r"|(?:ANTHROPIC|COHERE|DEEPSEEK|GEMINI|GROQ|MISTRAL|OPENAI|OPENROUTER|XAI)_(?:API_KEY|BASE_URL)\Z"
    r"|(?:HF_TOKEN|DATABASE_URL|REDIS_URL)\Z"
    r"|(?i:(?:https?|no|all)_proxy)\Z"
)
_MANIFESTS = "Cargo.toml Gemfile go.mod package.json pyproject.toml requirements.txt setup.cfg setup.py".split()
_DEPENDENCY = regex(
    r"""(?mx) ^[ \t]*+ (?:require\ |gem\ )? ["']? (?P<name>[A-Za-z@][\w@./-]++) (?:\[[\w,-]*\])?
    (?: ["']?,?[ \t\r]*$ | \ ?[<>=~!]=\ ?\d | \ v\d | ["']?\ ?[:=,]\ (?:\{\ version\ =\ )?["'][\^~>=\ ]*\d )"""
)
_FROM_A_PACKAGE = regex(r"""(?m)^(?:from \w\S* import .*|import (?!.*["']\.).*)""")
# As `gpt-5-nano` and `ubuntu-24` are. Taking up a newer one renames nothing.
_A_PRODUCT = regex(r"[a-z][a-z-]*[a-z]-\d")
_WORD = regex(r"\w+")


def is_anothers_name(name: str) -> bool:
    return bool(_ANOTHERS_VARIABLE.match(name) or _A_PRODUCT.match(name))


def only_exports(path: str, text: str, name: str) -> bool:
    """A script that sets a variable and never reads it does so for some other program."""
    is_exported = language_of(path, text).name == "shell" and f"export {name}=" in text
    return is_exported and f"${name}" not in text and f"${{{name}" not in text


def new_dependencies(past: Past, commit: str, near: str) -> tuple[list[str], bool]:
    """Those that the commit added to the manifests above a file. Whatever left the file then may have gone to one.

    And whether the file shows as much, by starting to use a dependency that the commit added or upgraded.
    """
    parents = past.parents(commit)
    added: set[str] = set()
    changed: set[str] = set()
    for path in manifests_above(near) if parents else ():
        if (old := past.text(parents[0], path)) and old != (new := past.text(commit, path)):
            rows = [found for found in _DEPENDENCY.finditer(new) if _line_of(found) not in old]
            added.update(found["name"] for found in rows if found["name"] not in old)
            changed.update(found["name"] for found in rows)
    is_used = any(
        imports(past.text(commit, near), name) and not imports(past.text(parents[0], near), name) for name in changed
    )
    return sorted(re.sub(r"/v\d+\Z", "", name).rpartition("/")[2] for name in added), is_used


def is_now_borrowed(past: Past, commit: str, path: str, owner: str) -> bool:
    """Whether the commit made a file import a class, or a new base for it, from another package."""
    header = re.compile(rf"(?m)^[ \t]*(?:\w+ )*class {re.escape(owner)}\b([^:{{\n]*)")
    old, new = (past.text(one, path) for one in (*past.parents(commit)[:1], commit))
    if not (before := header.search(old)):
        return False
    after = header.search(new)
    wanted = set(_WORD.findall(after[1])) - set(_WORD.findall(before[1])) if after else {owner}
    return any(wanted.intersection(_WORD.findall(line)) for line in _FROM_A_PACKAGE.findall(new) if line not in old)


def is_a_dependency(project: Project, near: str, name: str) -> bool:
    """Whether a manifest above the file now asks for a package of that name."""
    texts = map(project.text, filter(project.snapshot.is_file, manifests_above(near)))
    names = (found["name"] for text in texts for found in _DEPENDENCY.finditer(text))
    return name.replace("_", "-") in {other.replace("_", "-") for other in names}


def names_any(text: str, dependencies: list[str]) -> bool:
    text, names = text.lower(), (name.lower() for name in dependencies if len(name) > 3)
    return any(name in text and re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text) for name in names)


def _line_of(found: re.Match[str]) -> str:
    """With its version, and less the comma that another entry may have brought."""
    return found.string[found.start() : found.start() + 300].partition("\n")[0].rstrip(", \r")


def imports(source: str, dependency: str) -> bool:
    name = "[-_]".join(map(re.escape, re.split("[-_]", dependency)))
    opening = r"""(?:\b(?:from|import|use|require) +|\brequire\()["']?|^\t?(?:import )?(?:\w+ )?"(?=\w+\.)"""
    return bool(re.search(rf"(?m)(?:{opening}){name}(?![\w-])", source))


def manifests_above(path: str) -> Iterator[str]:
    while path and not path.endswith(".."):
        path = folder_of(path)
        yield from (joined(path, name) for name in _MANIFESTS)
