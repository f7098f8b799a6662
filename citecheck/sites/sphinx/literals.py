"""What can be learnt of a Python module's variables without running it."""

import ast
import warnings
from typing import Any

UNKNOWN = "\0"  # Stands for a value, an item or a part of a string that only running the code would give.
# Past these, a few doubling assignments could fill the memory.
_MOST_CHARACTERS = 200_000
_MOST_ITEMS = 1000


class Variables:
    """Raises `ValueError` for source that is not Python 3."""

    def __init__(self, source: str) -> None:
        self.values: dict[str, Any] = {}  # Additions that depend on a condition are included.
        self.certain: dict[str, Any] = {}  # Here they are not.
        self.inherits = False  # Other code may set any variable.
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(source)
            for statement in tree.body:
                for node in ast.walk(statement):
                    self._step(node, is_certain=node is statement or node is getattr(statement, "value", None))
        except (SyntaxError, RecursionError, MemoryError) as error:
            raise ValueError(str(error)) from None

    def _step(self, node: ast.AST, is_certain: bool) -> None:
        match node:
            case ast.Assign(targets=targets, value=value):
                for target in targets:
                    self._assign(target, self._value(value), is_certain)
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                self._assign(target, self._value(value), is_certain)
            case ast.AugAssign(target=ast.Name(id=name), value=value):
                self._extend(name, self._value(value), is_certain)
            case ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr=method), args=arguments):
                last = self._value(arguments[-1]) if arguments else UNKNOWN
                if name in self.values and method in ("append", "insert", "add", "extend", "update", "setdefault"):
                    self._extend(name, last if method in ("extend", "update") else [last], is_certain)
                elif method in ("remove", "pop", "clear"):
                    self.certain.pop(name, None)
            case ast.Call(func=ast.Name(id="exec" | "execfile" | "globals" | "locals")):
                self.inherits = True
            case ast.ImportFrom(names=names):
                self.inherits |= names[0].name == "*"
                self.values |= {alias.asname or alias.name: UNKNOWN for alias in names}

    def _assign(self, target: ast.expr, value: Any, is_certain: bool) -> None:
        match target:
            case ast.Name(id=name) if is_certain:
                self.values[name] = self.certain[name] = value
            case ast.Name(id=name):
                self.certain.pop(name, None)
                known = self.values.get(name)
                self.values[name] = _joined(known, value) if isinstance(known, list | dict) else value
            case ast.Subscript(value=ast.Name(id=name), slice=key):
                self._extend(name, {_key(self._value(key)): value}, is_certain)

    def _extend(self, name: str, more: Any, is_certain: bool) -> None:
        self.values[name] = _joined(self.values.get(name, UNKNOWN), more)
        if is_certain and name in self.certain:
            self.certain[name] = _joined(self.certain[name], more)

    def _value(self, node: ast.expr | None) -> Any:
        match node:
            case ast.Constant(value=value):
                return value
            case ast.Name(id=name):
                return self.values.get(name, UNKNOWN)
            case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
                return [self._value(item) for item in items]
            case ast.Dict(keys=keys, values=values):
                return {_key(self._value(key)): self._value(value) for key, value in zip(keys, values, strict=True)}
            case ast.JoinedStr(values=parts):
                return "".join(str(part.value) if isinstance(part, ast.Constant) else UNKNOWN for part in parts)
            case ast.BinOp(left=left, op=ast.Add() | ast.BitOr(), right=right):
                return _joined(self._value(left), self._value(right))
            case ast.BinOp(left=ast.Constant(value=str(text)), op=ast.Mod()):
                return text.replace("%", UNKNOWN)
            case ast.Call(func=ast.Attribute(value=ast.Constant(value=str(text)), attr="format")):
                return text.replace("{", UNKNOWN)
        return UNKNOWN


def strings(value: Any) -> list[str]:
    """A string, the items of a list or the keys of a dictionary."""
    items = value if isinstance(value, list | dict) else [] if value is None else [value]
    return list(dict.fromkeys(item if isinstance(item, str) else UNKNOWN for item in items))


def _key(value: Any) -> str:
    return value if isinstance(value, str) else UNKNOWN


def _joined(first: Any, second: Any) -> Any:
    for part in (first, second):
        if not isinstance(part, str | list | dict) or len(part) > (
            _MOST_CHARACTERS if type(part) is str else _MOST_ITEMS
        ):
            return UNKNOWN
    if isinstance(first, dict):
        return first | (second if isinstance(second, dict) else {UNKNOWN: UNKNOWN})
    if isinstance(first, str) and isinstance(second, str):
        return first + second
    return [item for part in (first, second) for item in (part if isinstance(part, list) else strings(part))]
