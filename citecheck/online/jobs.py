"""One fetch that is to be made."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from citecheck.online.options import AllowedHosts
from citecheck.urls.inspect import FLAWS, host_name, inspect_url
from citecheck.urls.normalize import parse, split


class Job(NamedTuple):
    key: str  # The normalised URL that its record will have.
    url: str  # As written, secrets included.
    fragments: Sequence[str] = ()  # Those to look for: redacted, sorted, and without `#`.


def job_for(key: str, spellings: Iterable[str], fragments: Iterable[str] = ()) -> Job:
    """One fetch stands for all the spellings of a normalised URL. One with credentials condemns the rest."""
    seen = {written: inspect_url(written) for written in spellings}
    first = min(seen, key=lambda url: (seen[url].flaw != "credentials", url))
    return Job(key, first, sorted({*fragments, *fragments_of(inspection.url for inspection in seen.values())}))


def fragments_of(urls: Iterable[str]) -> set[str]:
    return {url.partition("#")[2] for url in urls} - {""}


def refusal(url: str, allowed: AllowedHosts) -> str:
    """Why a URL is not fetched at all, if it is not."""
    flaw = inspect_url(url).flaw
    if flaw == "private" and not allowed.refuses_outright(host_name(authority_of(url))):
        return ""
    return FLAWS.get(flaw, "")


def authority_of(url: str) -> str:
    return split(parse(url))[2]
