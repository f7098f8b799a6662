"""Where Jekyll serves a page, a post or a document of a collection."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date

from citecheck.core.lazy import regex
from citecheck.core.paths import folder_of, name_of, stem

POST_NAME = regex(r"(\d{2,4}-\d\d?-\d\d?)-(.*)")
_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "weekdate": "/:categories/:year/W:week/:short_day/:title:output_ext",
    "none": "/:categories/:title:output_ext",
}
_DATE_PARTS = {"year": "%Y", "month": "%m", "day": "%d", "short_year": "%y", "y_day": "%j", "week": "%V"}
_DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_MONTHS = "January February March April May June July August September October November December".split()


def page_route(path: str, template: str, style: str) -> str:
    """`path` is from the source folder, and `template` is the page's own permalink, if it has one."""
    name = stem(name_of(path))
    usual = "/:path/" if name == "index" else f"/:path/:basename{_ending(style)}"
    return _filled(template or usual, {"path": folder_of(path), "basename": name})


def document_route(collection: str, path: str, template: str, style: str, matter: Mapping[str, Sequence[str]]) -> str:
    """`path` is from the collection's folder. A post's has the folders above `_posts` before it."""
    name = stem(name_of(path))
    dated = POST_NAME.fullmatch(name)
    title = matter["slug"][0] if "slug" in matter else dated[2] if dated else name
    above = path.partition("_posts/")[0].split("/") if collection == "posts" else []
    categories = [*above, *matter.get("category", ()), *matter.get("categories", ())]
    categories = list(dict.fromkeys(filter(None, map(str.lower, categories))))
    values = {
        "collection": collection,
        "path": stem(path.rpartition("_posts/")[2]),
        "name": _slug(name),
        "title": re.sub(r"(?:[^\w.~!$&'()+,;=@])+", "-", title).strip("-"),
        "slug": _slug(title),
        "categories": "/".join(categories),
        "slugified_categories": "/".join(map(_slug, categories)),
    }
    for written in (*matter.get("date", ()), *(dated.groups() if dated else ())):
        if parts := _date_parts(written):
            values |= parts
            break
    usual = _STYLES.get(style, style) if collection == "posts" else f"/:collection/:path{_ending(style)}"
    return _filled(_STYLES.get(template, template) or usual, values)


def _date_parts(written: str) -> dict[str, str]:
    with suppress(ValueError, TypeError, OverflowError):
        day = date(*map(int, re.findall(r"[0-9]{1,4}", written)[:3]))
        month = _MONTHS[day.month - 1]
        named = {"short_day": _DAYS[day.weekday()], "short_month": month[:3], "long_month": month}
        numbers = {"i_month": str(day.month), "i_day": str(day.day)}
        return {name: day.strftime(code) for name, code in _DATE_PARTS.items()} | named | numbers
    return {}


def _ending(style: str) -> str:
    template = _STYLES.get(style, style)
    return "/" if template.endswith("/") else ":output_ext" if template.endswith(":output_ext") else ""


def _slug(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", text.lower()))


def _filled(template: str, values: dict[str, str]) -> str:
    values = values | {"output_ext": ".html"}
    names = "|".join(sorted(values, key=len, reverse=True))
    route = re.sub(f":({names})", lambda part: values[part[1]], template)
    path = posixpath.normpath(f"/{route.lstrip('/')}").lstrip("/")
    return f"{path}/" if path and route.endswith("/") else path
