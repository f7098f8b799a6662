"""Reduce `conf.py` to the settings that decide where references lead. The file is parsed, and never run."""

import ast
import re
import warnings
from typing import Any

from citecheck.core.lazy import regex
from citecheck.formats import extract
from citecheck.sites.labels.sphinx.config import RST, Config
from citecheck.web.redact import redact_text

UNKNOWN = "\0"  # Stands for a value, an item or a part of a string that only running the code would give.
_TELLTALES = ("project", "extensions", "master_doc", "root_doc", "html_theme", "source_suffix", "exclude_patterns")
_TUNING = ("intersphinx_disabled_reftypes", "intersphinx_timeout", "intersphinx_cache_limit")
_PARSERS = {
    ".md": {"myst_parser", "myst_nb", "recommonmark", "m2r", "m2r2"},
    ".ipynb": {"myst_nb", "nbsphinx"},
    ".nblink": {"nbsphinx_link"},
}
_COMPUTED_NAME = regex(rf"(?m)^[ \t]*+(?:\.\. [^\n:{UNKNOWN}]*+)?{UNKNOWN}")
_EDITS_PAGES = regex(r"\.rst_(?:epi|pro)log|source-read|global_substitutions")
# Settings that name a folder of generated pages, each with the extension and the default that apply if it is unset.
_OUTPUT_FOLDERS = {
    "autoapi_root": ("autoapi.extension", "autoapi"),
    "apidoc_output_dir": ("sphinxcontrib.apidoc", "api"),
    "autodoc2_output_dir": ("autodoc2", "apidocs"),
    "automodapi_toctreedirnm": ("sphinx_automodapi.automodapi", "api"),
    "collections_target": ("sphinxcontrib.collections", "_collections"),
}
# Past these, a few doubling assignments could fill the memory.
_MOST_CHARACTERS = 200_000
_MOST_ITEMS = 1000


def read_conf_py(source: str) -> Config:
    try:
        variables = Variables(source)
    except ValueError:
        return Config(is_sphinx=any(re.search(rf"(?m)^{name} *=", source) for name in _TELLTALES), is_partial=True)
    values, inherits = variables.values, variables.inherits
    extensions = set(_known(values, "extensions"))
    may_have_more = inherits or _all_of(values, "extensions") is None
    depth = values.get("myst_heading_anchors", 0 if extensions & {"myst_parser", "myst_nb"} and not inherits else 6)
    epilog = "\n\n".join(strings(values.get("rst_prolog")) + strings(values.get("rst_epilog")))
    ignored = pairs if isinstance(pairs := values.get("nitpick_ignore"), list) else []
    gallery = values.get("sphinx_gallery_conf")
    return Config(
        is_sphinx=any(name in values for name in _TELLTALES),
        is_partial=inherits,
        root=[*_known(values, "root_doc"), *_known(values, "master_doc"), "index"][0],
        suffixes=_suffixes(values, extensions),
        extensions=sorted(extensions),
        included=_all_of(values, "include_patterns") or [],
        excluded=_known(variables.certain, "exclude_patterns") + _known(variables.certain, "templates_path"),
        static=_all_of(values, "html_static_path"),
        extra=_known(values, "html_extra_path"),
        generated=_generated(values, extensions, source),
        galleries=_known(gallery, "examples_dirs") if isinstance(gallery, dict) else [],
        address="".join(_known(values, "html_baseurl")),
        bibliographies=_known(values, "bibtex_bibfiles"),
        unlinked=[redact_text(name) for pair in ignored if isinstance(pair, list) for name in strings(pair)[1:]],
        link_roles=_known(values, "extlinks"),
        # An extension that fills the mapping in has settings of its own.
        inventories=any(value for name, value in values.items() if "intersphinx" in name and name not in _TUNING)
        or ".intersphinx_mapping" in source,
        never_external=_known({"intersphinx_disabled_reftypes": "std:doc"} | values, "intersphinx_disabled_reftypes"),
        labels_sections=may_have_more or "sphinx.ext.autosectionlabel" in extensions,
        prefixes_labels=values.get("autosectionlabel_prefix_document", may_have_more) is not False,
        slug_depth=depth if type(depth) is int and 0 <= depth <= 6 else 6,
        has_own_slugs="myst_heading_slug_func" in values,
        shared=extract(epilog.replace(UNKNOWN, "x"), RST).facts if epilog else {},
        shares_more=bool(_COMPUTED_NAME.search(epilog) or _EDITS_PAGES.search(source)),
    )


def _known(values: dict[str, Any], name: str) -> list[str]:
    return [redact_text(item) for item in strings(values.get(name)) if UNKNOWN not in item]


def _all_of(values: dict[str, Any], name: str) -> list[str] | None:
    """None if any item is computed."""
    return None if any(UNKNOWN in item for item in strings(values.get(name))) else _known(values, name)


def _suffixes(values: dict[str, Any], extensions: set[str]) -> list[str]:
    suffixes = _known(values, "source_suffix") or [".rst"]
    suffixes += [suffix for suffix, parsers in _PARSERS.items() if extensions & parsers]
    suffixes += [".md" for name in values if name.startswith("myst_")]  # Another extension may load the parser.
    suffixes += _known(values, "nb_custom_formats") + _known(values, "nbsphinx_custom_formats")
    return [suffix for suffix in dict.fromkeys(suffixes) if suffix]


def _generated(values: dict[str, Any], extensions: set[str], source: str) -> list[str]:
    folders = strings(values.get("html_additional_pages")) + strings(values.get("redirects"))
    for setting, (extension, default) in _OUTPUT_FOLDERS.items():
        folders += strings(values.get(setting, default)) if extension in extensions else []
    for setting, key in (("sphinx_gallery_conf", "gallery_dirs"), ("exhale_args", "containmentFolder")):
        if isinstance(options := values.get(setting), dict):
            folders += strings(options.get(key, "auto_examples"))
    if isinstance(modules := values.get("apidoc_modules"), list):
        folders += [
            name for module in modules if isinstance(module, dict) for name in strings(module.get("destination"))
        ]
    elif re.search(r"(?m)^[^#\n]*(?:sphinx-apidoc|apidoc\.main|apidoc import)", source):
        folders.append("modules")
    return [redact_text(folder).removeprefix("./").strip("/") for folder in folders if UNKNOWN not in folder]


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
