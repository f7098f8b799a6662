"""The shape of a line of .citecheck/pins.jsonl and of .citecheck/dismissed.jsonl."""

from typing import Annotated

from pydantic import Field

from citecheck.stores.validation import StoredRow

Count = Annotated[int, Field(ge=1)]


class PinRow(StoredRow):
    document: str
    path: str
    selector: str
    wording: str
    pinned_at: str
    digest: str
    first_line: Count
    is_unique: bool
    has_copies: bool = False
    before: list[str]
    text: list[str]
    after: list[str]


class DismissalRow(StoredRow):
    document: str
    rule: str
    target: str
    state: str = ""
    wording: str = ""
    count: Count = 1
    reason: str = ""
    dismissed_at: str = ""
