"""The files and folders by which each generator is recognised."""

_SCRIPTS = ("js", "ts", "mjs", "cjs", "mts")

# The first name stands in when `[sites]` names a generator whose file is not there.
MODELLED = {
    "mkdocs": ("mkdocs.yml", "mkdocs.yaml", "zensical.toml"),
    "docusaurus": tuple(f"docusaurus.config.{suffix}" for suffix in _SCRIPTS),
    "hugo": tuple(f"{name}.{suffix}" for name in ("hugo", "config") for suffix in ("toml", "yaml", "yml", "json")),
    "mdbook": ("book.toml",),
    "sphinx": ("conf.py",),
}

UNMODELLED = {
    "_config.yml": "Jekyll",
    "_config.yaml": "Jekyll",
    ".vitepress": "VitePress",
    ".vuepress": "VuePress",
    ".eleventy.js": "Eleventy",
    ".gitbook.yaml": "GitBook",
    "_quarto.yml": "Quarto",
    "_sidebar.md": "Docsify",
    "_Sidebar.md": "A wiki",
    "_toc.yml": "Jupyter Book",
    "docfx.json": "DocFX",
    "mint.json": "Mintlify",
    "myst.yml": "MyST",
    "pelicanconf.py": "Pelican",
    "retype.yml": "Retype",
    "siteConfig.js": "Docusaurus 1",
    **{f"gatsby-config.{suffix}": "Gatsby" for suffix in _SCRIPTS},
    **{
        f"{name.lower().removesuffix('.js')}.config.{suffix}": name
        for name in ("Astro", "Eleventy", "Next.js", "Nuxt", "Rspress", "Svelte")
        for suffix in _SCRIPTS
    },
}
