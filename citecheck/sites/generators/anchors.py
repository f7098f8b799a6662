"""The ids that each generator gives to headings."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from citecheck.core.lazy import regex
from citecheck.formats.collector import Collector
from citecheck.formats.markdown.extensions import Title, source_line
from citecheck.formats.markdown.masks import without_code_spans
from citecheck.formats.markdown.slugs import Numbering, dash_variants, github_slug

_VITEPRESS_SEPARATORS = regex(r"""[\s~`!@#$%^&*()\-_+=\[\]{}|\\;:"'“”‘’<>,.?/]+""")
_SHORTCODE = regex(r"(?<![\w:]):[a-z_+][a-z0-9_+-]*+:(?![\w:])")
_GITBOOK_WORDS = {"&": " and ", "<": " less than ", ">": " greater than ", "|": " or ", "$": "usd"}


class Style(NamedTuple):
    slugs: Callable[[str], tuple[str, ...]]  # The likeliest first. The rest hold in other versions or settings.
    counts_from: int = 1  # The number that the first repeat of a heading gets.
    is_smart: bool = False  # Whether `--` outside code becomes a dash. A space of no width keeps it from that.


def _github(title: str) -> tuple[str, ...]:
    return github_slug(title), github_slug(title, trims=False)


def _smart(title: str) -> tuple[str, ...]:
    """Smart punctuation has made a dash of `--` before the id is made."""
    return (*map(github_slug, dash_variants(title)), github_slug(title, trims=False))


def _astro(title: str) -> tuple[str, ...]:
    """Before version 6, Astro drops one final hyphen."""
    slugs = _smart(title)
    return (*(slug.removesuffix("-") for slug in slugs), *slugs)


def _kramdown(title: str) -> tuple[str, ...]:
    """For a site that chooses kramdown's own parser over its default, which is GitHub's."""
    return (re.sub(r"^[^a-zA-Z]+|[^a-zA-Z0-9 -]", "", title).replace(" ", "-").lower() or "section", *_smart(title))


def _vitepress(title: str) -> tuple[str, ...]:
    """An emoji's name is dropped, but not one in code or one that is no emoji."""
    plain = re.sub("[\x00-\x1f\u0300-\u036f]", "", unicodedata.normalize("NFKD", title))
    slugs = (_VITEPRESS_SEPARATORS.sub("-", text).strip("-").lower() for text in (_SHORTCODE.sub("", plain), plain))
    return tuple(re.sub(r"^(?=[0-9])", "_", slug) for slug in slugs)


def _vuepress(title: str) -> tuple[str, ...]:
    """Version 1 takes dashes for separators too."""
    return (*_vitepress(title), *_vitepress(re.sub("[–—]", "-", title)))


def zola_slug(text: str) -> str:
    """Zola goes on to spell other scripts in Latin letters. Here they stay as they are."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return "-".join(re.findall(r"[^\W_]+", plain.lower()))


def _mintlify(title: str) -> tuple[str, ...]:
    """Mintlify's slugs keep whatever a URL would encode, except for some punctuation and emoji."""
    slugs = []
    for text in (re.sub(r"(?<=\w)'", "’", title), title):
        slug = re.sub(r"[\s.!~*'()-]+", "-", text.lower()).strip("-")
        slugs.append(re.sub(r"""[?,;:"\[\]{}\u200d\ufe0f\u2600-\u27bf\U0001f000-\U0001faff]""", "", slug))
    return (*slugs, github_slug(title))


def _gitbook(title: str) -> tuple[str, ...]:
    """It rewrites GitHub's anchors when it imports a page, and writes its own when it exports one."""
    words = "".join(_GITBOOK_WORDS.get(letter, letter) for letter in title.lower().replace("'", "").replace("’", ""))
    slug = re.sub(r"[^\w.]+", "-", words).strip("-.")[:100]
    return github_slug(title), slug, f"id-{slug}" if slug[:1].isdigit() else slug


STYLES = {
    "github": Style(_github),
    "astro": Style(_astro, is_smart=True),
    "jekyll": Style(_smart, is_smart=True),
    "kramdown": Style(_kramdown, is_smart=True),
    "vitepress": Style(_vitepress),
    "vuepress": Style(_vuepress),
    "zola": Style(lambda title: (zola_slug(title),)),
    "mintlify": Style(_mintlify, counts_from=2),
    "gitbook": Style(_gitbook),
}


def add_headings(found: Collector, titles: Iterable[Title], style: str) -> None:
    slugs_of, counts_from, is_smart = STYLES[style]
    numbering, seen = Numbering(), Counter[str]()
    for start, title, level, explicit in titles:
        is_literal = is_smart and "--" in title and "--" not in without_code_spans(source_line(found, start))
        slug, *others = (explicit,) if explicit else slugs_of(title.replace("-", "-\u200b") if is_literal else title)
        repeats = seen[slug]
        seen[slug] += 1
        suffix = f"-{repeats + counts_from - 1}" if repeats else ""
        numbered = slug + suffix if counts_from > 1 else slug  # `Numbering` itself counts from 1.
        found.heading(start, title, explicit or numbering.unique(numbered), level)
        for other in sorted(set(others) - {slug}):
            found.anchor(other + suffix)


def letters(anchor: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", anchor.removeprefix("id-")))).lower()
