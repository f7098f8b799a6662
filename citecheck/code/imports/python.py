"""Follow a dotted name, such as `kiln.Kiln.fire`, through the source of the repository's own Python packages."""

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from citecheck.code.imports.files import Files, Reach
from citecheck.code.imports.python_names import FUNCTION, IS_OPEN, STARS
from citecheck.core.checked import Unknown
from citecheck.core.errors import NotFetchedError, UnreadableError
from citecheck.core.paths import folder_of, joined, name_of
from citecheck.repo.roles import is_beside_the_product

COMPUTED = Unknown("only running the code would show whether it has that name")
_COMPILED = ("pyx", "c", "cc", "cpp", "rs", "py.in", "pyx.in", "pyx.tp")
_MOST_STEPS = 300  # Imports may go round in a circle.


class PythonObject(NamedTuple):
    file: str
    names: Any  # Its table, if it is a module or a class.
    folder: str = ""  # Where its submodules are, if it is a package.
    is_class: bool = False


class _ModuleNames(Mapping[str, Any]):
    """Each name is asked for by itself, so that a verdict outlasts a change to the module's other names."""

    def __init__(self, files: Files, paths: Sequence[str]) -> None:
        self._files, self._paths, self._picked = files, paths, cache(self._pick)

    def __getitem__(self, name: str) -> Any:
        for path in self._paths:
            if (value := self._picked(path, name)) is not None:
                return value
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return iter({name for path in self._paths for name in self._picked(path, None) or ()})

    def __len__(self) -> int:
        return len(list(iter(self)))

    def _pick(self, path: str, name: str | None) -> Any:
        try:
            return self._files.picked(path, "citecheck.code.imports.python_names:module_names", name)
        except NotFetchedError:
            raise
        except UnreadableError:
            return name == IS_OPEN or None


class PythonPackages:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._packages: dict[str, PythonObject | None] = {}
        self._modules: dict[str, PythonObject | None] = {}
        self._steps = 0

    def follow(self, start: PythonObject, names: Sequence[str]) -> tuple[list[PythonObject], bool]:
        """The start and each object that is found from it, and whether the next name is surely not there."""
        self._steps, found = 0, [start]
        for name in names:
            member = self._member(found[-1], name)
            if not isinstance(member, PythonObject):
                return found, member is None
            found.append(member)
        return found, False

    def reach(self, module: str, names: Sequence[str]) -> Reach:
        """The module's package must be ours. Unlike an attribute, a module cannot come from `__getattr__`."""
        top, *parts = module.split(".")
        owner = self.package(top)
        assert owner
        for part in parts:
            if not (inner := self._module(joined(owner.folder, part)) if owner.folder else None):
                is_known = not owner.file.endswith(".py") or not self._files.picked(
                    owner.file, f"{__name__}:adds_modules"
                )
                return Reach((), is_known and not self._is_compiled(owner, part))
            owner = inner
        found, is_gap = self.follow(owner, names)
        return Reach([one.file for one in found], is_gap)

    def _is_compiled(self, owner: PythonObject, name: str) -> bool:
        return bool(owner.folder) and any(self._files.is_file(f"{owner.folder}/{name}.{end}") for end in _COMPILED)

    def _member(self, owner: PythonObject, name: str) -> PythonObject | Unknown | None:
        self._steps += 1
        if self._steps > _MOST_STEPS or owner.names is None:
            return COMPUTED
        module = self._module(joined(owner.folder, name)) if owner.folder else None
        value = owner.names.get(name)
        if isinstance(value, dict):
            return PythonObject(owner.file, value, is_class=True)
        if module:  # If the package also has a function of that name, either may be meant.
            return module if value is None or value.endswith(f".{name}") else module._replace(names=None)
        if value is not None and value.startswith("="):
            found = self._imported(owner.file, value[1:])
            return found if isinstance(found, PythonObject) else PythonObject(owner.file, None)
        if value is not None:
            return PythonObject(owner.file, {IS_OPEN: True} if value == FUNCTION else None)
        doubt = COMPUTED if IS_OPEN in owner.names or self._is_compiled(owner, name) else None
        for source in owner.names.get(STARS, ()):
            other = self._base(owner.file, source) if owner.is_class else self._imported(owner.file, source)
            found = self._member(other, name) if isinstance(other, PythonObject) else COMPUTED
            if isinstance(found, PythonObject):
                return found
            doubt = doubt or found
        return doubt

    def _base(self, file: str, name: str) -> PythonObject | Unknown | None:
        return self._walk(self._module(file.rpartition(".")[0].removesuffix("/__init__")), name.split("."))

    def _imported(self, file: str, name: str) -> PythonObject | Unknown | None:
        parts = name.strip(".").split(".") if name.strip(".") else []
        if not name.startswith("."):
            return self._walk(self.package(parts[0]), parts[1:])
        for _ in range(len(name) - len(name.lstrip("."))):
            file = folder_of(file)
        return self._walk(self._module(file), parts)

    def _walk(self, start: PythonObject | None, parts: Sequence[str]) -> PythonObject | Unknown | None:
        found: PythonObject | Unknown | None = start
        for part in parts:
            found = self._member(found, part) if isinstance(found, PythonObject) else None
        return found

    def _module(self, path: str) -> PythonObject | None:
        """`path` has no extension. A stub adds to what its module defines."""
        if path not in self._modules:
            is_package = self._files.is_folder(path) and not self._files.is_file(f"{path}.py")
            start = f"{path}/__init__" if is_package else path
            files = [file for file in (f"{start}.py", f"{start}.pyi") if self._files.is_file(file)]
            names, is_there = _ModuleNames(self._files, files), files or is_package
            self._modules[path] = PythonObject([*files, path][0], names, path * is_package) if is_there else None
        return self._modules[path]

    def package(self, name: str) -> PythonObject | None:
        if name not in self._packages:
            is_file = self._files.is_file
            paths = [
                folder
                for folder in self._files.folders_named(name)
                if is_file(f"{folder}/__init__.py") and not is_file(joined(folder_of(folder), "__init__.py"))
            ]
            paths += [path for path in (name, f"src/{name}") if is_file(f"{path}.py") and name_of(path) != "setup"]
            paths = [path for path in paths if not is_beside_the_product(path)]
            # Of two packages of one name, each may hold a part.
            is_ours = len(paths) == 1 and name not in sys.stdlib_module_names
            self._packages[name] = self._module(paths[0]) if is_ours else None
        return self._packages[name]


def adds_modules(text: str) -> bool:
    return bool(re.search(r"\bsys\.(?:modules\[[^]]*\] *=|meta_path)|\b__path__\b", text))
