"""A `NamedTuple` that is quick to declare. Type checkers see the standard one, and its instances behave the same.

The standard one compiles a constructor for each class, which took a tenth of the hook's time. Here all classes with the
same number of fields share the code of one `collections.namedtuple`.
"""

import sys
from collections import namedtuple
from collections.abc import Iterable
from functools import cache
from types import FunctionType
from typing import TYPE_CHECKING, Any, Self

__all__ = ["NamedTuple"]


class _Methods(tuple[Any, ...]):
    __slots__ = ()
    if TYPE_CHECKING:  # Or it would count among the type hints of every class.
        _fields: tuple[str, ...]

    @classmethod
    def _make(cls, values: Iterable[Any]) -> Self:
        made = tuple.__new__(cls, values)
        if len(made) != len(cls._fields):
            raise TypeError(f"Expected {len(cls._fields)} arguments, got {len(made)}")
        return made

    def _replace(self, /, **changes: Any) -> Self:
        made = tuple.__new__(type(self), map(changes.pop, self._fields, self))
        if changes:
            kind = TypeError if sys.version_info >= (3, 13) else ValueError
            raise kind(f"Got unexpected field names: {list(changes)!r}")
        return made

    __replace__ = _replace

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join([f'{name}={value!r}' for name, value in self._asdict().items()])})"


@cache
def _template(size: int) -> Any:
    return namedtuple("Template", [f"field{place}" for place in range(size)])


class _Declarer(type):
    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> Any:
        if not bases:
            return super().__new__(cls, name, bases, body)
        fields = tuple(body["__annotations__"])
        defaults = {field: body[field] for field in fields if field in body}
        if tuple(defaults) != fields[len(fields) - len(defaults) :]:
            raise TypeError(f"{name} has a field with no default after one that has a default")
        template = _template(len(fields))
        code = template.__new__.__code__.replace(co_varnames=("_cls", *fields))
        new = FunctionType(code, template.__new__.__globals__, "__new__", tuple(defaults.values()) or None)
        new.__qualname__, new.__annotations__ = f"{name}.__new__", body["__annotations__"]
        body |= {field: getattr(template, getter) for field, getter in zip(fields, template._fields, strict=True)}
        body |= {"__new__": new, "__slots__": (), "__match_args__": fields}
        return type(name, (_Methods,), body | {"_fields": fields, "_field_defaults": defaults})


if TYPE_CHECKING or sys.version_info >= (3, 14):  # From then on, a class's body does not hold its annotations.
    from typing import NamedTuple
else:

    class NamedTuple(metaclass=_Declarer):
        pass
