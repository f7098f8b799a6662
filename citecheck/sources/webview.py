"""URLs into this repository's own pages on GitHub or GitLab."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from citecheck.repo.git import Git, GitError
from citecheck.sites.base import Target

_USUAL_BRANCHES = ("main", "master", "HEAD")
_REMOTE = re.compile(
    r"(?:(?:https?|ssh|git)://)?(?:[^/]*@)?(?P<host>[\w-]+(?:\.[\w-]+)+)(?::\d+/|[:/])(?P<path>[\w.-]+(?:/[\w.-]+?)+?)(?:\.git)?/?"
)


class WebView(NamedTuple):
    pattern: re.Pattern[str]

    def target(self, url: str) -> Target | None:
        """The path, from the top of the repository, that a link to the default branch shows."""
        found = self.pattern.match(url)
        if not found:
            return None
        return Target(unquote(found["path"]).strip("/"), unquote(url.partition("#")[2].partition(":~:")[0]))


def web_view(repository: str) -> WebView:
    """`repository` may end in `/tree/BRANCH` to name a default branch other than main or master."""
    address, *named = re.split(r"(?:/-)?/tree/", repository.partition("://")[2], maxsplit=1)
    branches = "|".join(map(re.escape, (*named, "HEAD") if named else _USUAL_BRANCHES))
    views = rf"(?:www\.)?{re.escape(address.removeprefix('www.'))}(?:/-)?/(?:blob|tree|raw|blame)"
    if address.startswith("github.com/"):
        views += rf"|raw\.githubusercontent\.com{re.escape(address.removeprefix('github.com'))}"
    return WebView(re.compile(rf"(?i:https?://(?:{views}))/(?:refs/heads/)?(?:{branches})(?P<path>/[^?#]*)"))


def remote_address(git: Git, remote: str) -> str | None:
    """The web address that a remote's URL suggests, without any credentials in it."""
    try:
        url = git.text("config", "--get", f"remote.{remote}.url").strip()
    except GitError:
        return None
    found = _REMOTE.fullmatch(url)
    return found and f"https://{found['host'].lower()}/{found['path']}"


def remote_web_views(git: Git) -> list[WebView]:
    """In a fork, the documents' links lead to `upstream`."""
    return [web_view(address) for name in ("origin", "upstream") if (address := remote_address(git, name))]
