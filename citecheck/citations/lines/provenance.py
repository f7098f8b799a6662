"""When a passage was cited, and which commit changed it."""

import time
from contextlib import suppress
from functools import lru_cache

from citecheck.citations.lines.followed import Followed
from citecheck.citations.lines.measure import Measurer
from citecheck.core.errors import NotFetchedError, UnreadableError
from citecheck.core.lines import occurrences
from citecheck.core.model import Finding
from citecheck.history.history import history_of
from citecheck.history.past import JOURNAL, Past
from citecheck.project import Project
from citecheck.repo.log import Commit
from citecheck.stores.jsonl import seconds

UNCOMMITTED_CHANGE = "since the last commit"


class Provenance:
    def __init__(self, project: Project) -> None:
        self._project, self._past = project, Past(project)
        self._measurer = Measurer(project, self._past)
        self._blob = lru_cache(8)(self._past.data)

    def added_to(self, finding: Finding, followed: Followed | None) -> Finding:
        cited_at, changed_at = self.of(followed) if followed else ("", "")
        when = [f"{event} {moment}." for event, moment in (("Cited", cited_at), ("Changed", changed_at)) if moment]
        return finding._replace(details=(*when, *finding.details), history_lines=len(when))

    def of(self, followed: Followed) -> tuple[str, str]:
        """Completes "Cited ..." and "Changed ...". Each is empty if it is not known."""
        if not (followed.drift and (then := followed.drift.then)) or then.commit.startswith(JOURNAL):
            return "", ""
        cited, pin, history = followed.cited, then.pin, history_of(self._project)
        when = f"{_date(seconds(pin['pinned_at']))} (pinned)" if pin else ""
        if history is None or not history.tips:
            return when, ""

        def search() -> tuple[str, str]:
            if pin:
                return when, self._change(cited.path, pin["text"], "")
            passage = self._measurer.passage(cited, then)
            change = ""
            with suppress(NotFetchedError):  # A rebase may have left that commit behind.
                change = self._change(cited.path, passage.text, then.commit) if passage and any(passage.text) else ""
            return f"{_date(history.time_of(then.commit))} in {then.commit[:8]}", change

        try:
            if history.git.is_shallow or history.git.is_partial():
                return search()
            key = (cited.path, str(cited.selector), then.commit, when, pin["digest"] if pin else "", *history.tips)
            cited_at, changed_at = self._project.cache.memo(("provenance", *key), search)
        except UnreadableError:
            return when, ""
        return cited_at, changed_at

    def _change(self, path: str, text: list[str], origin: str) -> str:
        history, probe = self._past.history, max(text, key=len, default="")

        def copies(blob: str) -> int:
            data = self._blob(blob) if blob else b""
            if not data or (probe.isascii() and probe.encode() not in data and b"\0" not in data):
                return 0  # Far quicker than cutting it into lines.
            return len(occurrences(text, self._past.lines_of(blob)))

        def loses(commit: Commit) -> bool:
            old, new = commit.changes[path]
            return copies(old) > at_head and copies(old) > copies(new)

        if not text:
            return ""
        at_head = copies(history.committed_blob(path))
        if at_head >= max(copies(history.blob_at(origin, path)) if origin else 0, 1):
            return UNCOMMITTED_CHANGE
        commit = self._past.losing_commit(path, origin, loses)
        return f"{_date(commit.time)} in {history.label(commit.id)}" if commit else ""


def _date(moment: float) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(moment)) if 0 <= moment < 2**37 else "at an unknown time"
