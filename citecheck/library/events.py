"""Events, which go to the `on_event` callable that a caller passes, and the library's logger."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from citecheck.library.citation import Citation
from citecheck.library.results import ValidationResult

logger = logging.getLogger("citecheck")
logger.addHandler(logging.NullHandler())

Listener = Callable[[Any], object]


@dataclass(frozen=True, slots=True)
class CitationCreatedEvent:
    citation: Citation
    timestamp: datetime = field(default_factory=lambda: datetime.now(UTC))


@dataclass(frozen=True, slots=True)
class CitationValidationFailedEvent:
    """For a stale or missing source. An error in reading one raises no event."""

    citation: Citation
    result: ValidationResult
    timestamp: datetime = field(default_factory=lambda: datetime.now(UTC))


def publish(listener: Listener | None, event: CitationCreatedEvent | CitationValidationFailedEvent) -> None:
    try:
        if listener:
            listener(event)
    except Exception:
        logger.exception("The listener failed on %s", type(event).__name__)
