"""What the checks pass to one another."""

from dataclasses import dataclass, field
from typing import NamedTuple

from citecheck.document import Document
from citecheck.model import Finding, Unchecked
from citecheck.sites.base import Site


class Page(NamedTuple):
    """A document in scope, with the site whose rules it follows."""

    path: str
    site: Site
    document: Document


@dataclass
class Outcome:
    findings: list[Finding] = field(default_factory=list)
    unchecked: list[Unchecked] = field(default_factory=list)
