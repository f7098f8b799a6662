"""Reduce `conf.py` to the settings that decide where references lead. The file is parsed, and never run."""

import re
from typing import Any

from citecheck.extract import extract
from citecheck.sites.sphinx.config import Config
from citecheck.sites.sphinx.literals import UNKNOWN, Variables, strings
from citecheck.urls.redact import redact_text

_TELLTALES = ("project", "extensions", "master_doc", "root_doc", "html_theme", "source_suffix", "exclude_patterns")
_MARKDOWN_PARSERS = {"myst_parser", "myst_nb", "recommonmark", "m2r", "m2r2", "sphinx_mdinclude"}
# Settings that name a folder of generated pages, each with the extension and the default that apply if it is unset.
_OUTPUT_FOLDERS = {
    "autoapi_root": ("autoapi.extension", "autoapi"),
    "apidoc_output_dir": ("sphinxcontrib.apidoc", "api"),
    "autodoc2_output_dir": ("autodoc2", "apidocs"),
    "automodapi_toctreedirnm": ("sphinx_automodapi.automodapi", "api"),
    "collections_target": ("sphinxcontrib.collections", "_collections"),
}


def read_config(source: str) -> Config:
    try:
        variables = Variables(source)
    except ValueError:
        return Config(is_sphinx=any(re.search(rf"(?m)^{name} *=", source) for name in _TELLTALES), is_partial=True)
    values = variables.values

    def known(name: str, among: dict[str, Any] = values) -> list[str]:
        return [redact_text(item) for item in strings(among.get(name)) if UNKNOWN not in item]

    extensions = set(known("extensions"))
    suffixes = known("source_suffix") or [".rst"]
    suffixes += [".md"] * bool(extensions & _MARKDOWN_PARSERS) + [".ipynb"] * bool(extensions & {"myst_nb", "nbsphinx"})
    suffixes += (
        known("nb_custom_formats") + known("nbsphinx_custom_formats") + [".nblink"] * ("nbsphinx_link" in extensions)
    )
    epilog = "\n\n".join(strings(values.get("rst_prolog")) + strings(values.get("rst_epilog")))
    shared = extract(epilog.replace(UNKNOWN, "x"), "rst:sphinx").facts if epilog else {}
    depth = values.get("myst_heading_anchors", 6 if variables.inherits or "myst_parser" not in source else 0)
    is_partial = variables.inherits or any(UNKNOWN in name for name in strings(values.get("extensions")))
    return Config(
        is_sphinx=any(name in values for name in _TELLTALES),
        is_partial=variables.inherits,
        root=(known("root_doc") or known("master_doc") or ["index"])[0],
        suffixes=list(dict.fromkeys(suffixes)),
        extensions=sorted(extensions),
        included=known("include_patterns")
        if known("include_patterns") == strings(values.get("include_patterns"))
        else [],
        excluded=known("exclude_patterns", variables.certain) + known("templates_path", variables.certain),
        static=known("html_static_path")
        if known("html_static_path") == strings(values.get("html_static_path"))
        else None,
        extra=known("html_extra_path"),
        generated=_generated(values, extensions, source) + known("html_additional_pages") + known("redirects"),
        address=(known("html_baseurl") or [""])[0],
        bibliographies=known("bibtex_bibfiles"),
        link_roles=known("extlinks"),
        inventories=bool(values.get("intersphinx_mapping")),
        never_external=known("intersphinx_disabled_reftypes")
        if "intersphinx_disabled_reftypes" in values
        else ["std:doc"],
        labels_sections=is_partial or "sphinx.ext.autosectionlabel" in extensions,
        prefixes_labels=values.get("autosectionlabel_prefix_document", is_partial) is not False,
        slug_depth=depth if type(depth) is int and 0 <= depth <= 6 else 6,
        has_own_slugs="myst_heading_slug_func" in values,
        shared=dict(shared),
        shares_more=bool(re.search(rf"(?m)^\s*(?:\.\. [_|]?)?{UNKNOWN}", epilog))
        or "rst_epilog" in re.sub(r"(?m)^\s*(?:#.*|rst_epilog)", "", source)
        or "global_substitutions" in values,
    )


def _generated(values: dict[str, Any], extensions: set[str], source: str) -> list[str]:
    folders = []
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
