"""The shape of a line of .citecheck/urls.jsonl."""

from typing import Annotated

from pydantic import Field

from citecheck.stores.validation import StoredRow


class Failing(StoredRow):
    since: str
    runs: int


class Vouched(StoredRow):
    reason: str
    over: str | None = None


class RecordRow(StoredRow):
    normalized_url: Annotated[str, Field(min_length=1)]
    cid: str | None = None
    url: str | None = None
    url_original: str | None = None
    status: str | None = None
    checked_at: str | None = None
    notes: str | None = None
    http_status: int | None = None
    title: str | None = None
    publisher: str | None = None
    evidence_snippet: str | None = None
    tier: str | None = None
    moved_to: str | None = None
    fragments: list[str] | None = None
    missing_fragments: list[str] | None = None
    unseen_fragments: list[str] | None = None
    archived_url: str | None = None
    forbidden: str | None = None
    failing: Failing | None = None
    vouched: Vouched | None = None
