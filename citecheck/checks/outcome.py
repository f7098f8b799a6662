"""What the checks pass to one another."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from citecheck.document import Document, Reference, WebLink
from citecheck.model import Finding, Unchecked, finding_at
from citecheck.sites.base import Missing, Site, Unknown
from citecheck.sources.cited import Cited, Position, Spot
from citecheck.stores.jsonl import Row

if TYPE_CHECKING:
    from citecheck.sources.baselines import Baseline
    from citecheck.sources.drift import Drift


class Page(NamedTuple):
    """A document in scope, with the site whose rules it follows."""

    path: str
    site: Site
    document: Document


@dataclass
class Outcome:
    findings: list[Finding] = field(default_factory=list)
    unchecked: list[Unchecked] = field(default_factory=list)

    def add(self, document: str, place: Reference | WebLink, problem: Missing | Unknown) -> None:
        if isinstance(problem, Missing):
            self.findings.append(finding_at(document, place, *problem))
        else:
            target = place.url if isinstance(place, WebLink) else place.target
            self.unchecked.append(Unchecked(document, place.line, place.column, target, problem.reason))


@dataclass
class LocalOutcome(Outcome):
    citations: list[Cited] = field(default_factory=list)
    statuses: dict[str, str] = field(default_factory=dict)  # Of the URLs that the checkout settles.
    just_text: Counter[str] = field(default_factory=Counter)  # By document: what only looked like a citation.
    baselines: "Mapping[Position, Baseline]" = field(default_factory=dict)
    drifts: "Mapping[Position, Drift]" = field(default_factory=dict)
    destinations: dict[Position, Spot] = field(default_factory=dict)  # Where each fix points its citation.
    pins: Sequence[Row] = ()
    documents: Container[str] = ()

    @cached_property
    def by_position(self) -> dict[Position, Cited]:
        return {cited.position: cited for cited in self.citations}

    def pin_of(self, cited: Cited) -> Row | None:
        baseline = self.baselines.get(cited.position)
        return baseline.pin if baseline else None
