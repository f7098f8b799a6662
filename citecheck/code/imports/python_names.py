"""What one Python module defines, as plain JSON. It is parsed, and never run."""

import ast
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

from citecheck.core.lazy import regex

# In a table, a name maps to one of these, to "=" and the dotted name that it imports, or to a class's own table.
FUNCTION, VALUE = "function", "value"
STARS = "*"  # In a table: the modules that it imports everything from, or a class's bases.
IS_OPEN = "?"  # In a table: code may add any name.

_ADDS_NAMES = regex(r"\b(?:globals|locals|vars)\(\)|\bexec\(|sys\.modules\[|\b__path__\b")
_PLAIN_DECORATOR = regex(r"dataclass|define|frozen|attrs?\b|final|total_ordering|runtime_checkable|deprecated")
_ATTRIBUTE = regex(r"(?:self|cls)\.(\w++)(?= ?[:,]| ?=[^=])")
_PLAIN_BASES = ("object", "ABC", "Generic", "Protocol")


def module_names(text: str) -> dict[str, Any]:
    try:
        with warnings.catch_warnings(action="ignore"):
            names = _table(ast.parse(text).body, text.split("\n"))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return {IS_OPEN: True}
    return names | ({IS_OPEN: True} if _ADDS_NAMES.search(text) else {})


def _table(body: Sequence[ast.AST], lines: Sequence[str]) -> dict[str, Any]:
    names: dict[str, Any] = {}
    for node in _in_scope(body):
        match node:
            case ast.FunctionDef(name=name, decorator_list=[]) | ast.AsyncFunctionDef(name=name, decorator_list=[]):
                names[name] = FUNCTION
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name):
                names[name] = VALUE
            case ast.ClassDef(name=name):
                names[name] = _class(node, lines)
            case ast.Name(id=name, ctx=ast.Store()):
                names.setdefault(name, VALUE)
            case ast.Import(names=aliases):
                for alias in aliases:
                    top = alias.name.partition(".")[0]
                    names[alias.asname or top] = f"={alias.name if alias.asname else top}"
            case ast.ImportFrom(module=module, names=aliases, level=level):
                source = "." * level + (f"{module}." if module else "")
                for alias in aliases:
                    if alias.name == "*":
                        names.setdefault(STARS, []).append(source)
                    else:
                        names[alias.asname or alias.name] = f"={source}{alias.name}"
    return names | ({IS_OPEN: True} if "__getattr__" in names else {})


def _in_scope(body: Sequence[ast.AST]) -> Iterator[ast.AST]:
    """Every node, under whatever condition, but nothing inside a function or a class."""
    waiting = list(reversed(body))
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(
            node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Lambda | ast.Call | ast.Dict
        ):
            waiting += reversed(list(ast.iter_child_nodes(node)))


def _class(node: ast.ClassDef, lines: Sequence[str]) -> dict[str, Any]:
    members = _table(node.body, lines)
    is_open = any(not _PLAIN_DECORATOR.search(ast.unparse(decorator)) for decorator in node.decorator_list)
    source = "\n".join(lines[node.lineno : node.end_lineno])  # Searching it is far quicker than walking its tree.
    members = dict.fromkeys(_ATTRIBUTE.findall(source), VALUE) | members
    is_open |= "setattr(" in source
    is_open |= any(keyword.arg == "metaclass" and "ABCMeta" not in ast.unparse(keyword) for keyword in node.keywords)
    bases = [ast.unparse(base).partition("[")[0] for base in node.bases]
    members[STARS] = [base for base in bases if base.rpartition(".")[2] not in _PLAIN_BASES]
    return members | ({IS_OPEN: True} if is_open else {})
