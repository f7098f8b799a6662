"""What validating a citation found."""

from dataclasses import dataclass
from datetime import datetime
from enum import Enum

from citecheck.library.citation import Citation


class ValidationStatus(Enum):
    VALID = "valid"
    STALE = "stale"
    MISSING = "missing"
    ERROR = "error"


@dataclass(frozen=True, slots=True)
class ValidationResult:
    citation: Citation
    status: ValidationStatus
    current_modified_at: datetime | None = None
    error_message: str | None = None
    moved_to: Citation | None = None  # For a stale citation whose passage is intact elsewhere in the file.

    @property
    def is_valid(self) -> bool:
        return self.status is ValidationStatus.VALID

    @property
    def is_stale(self) -> bool:
        return self.status is ValidationStatus.STALE

    @property
    def is_missing(self) -> bool:
        return self.status is ValidationStatus.MISSING

    @property
    def has_error(self) -> bool:
        return self.status is ValidationStatus.ERROR

    @property
    def status_message(self) -> str:
        if self.is_stale:
            modified = self.current_modified_at
            return f"Source modified {f'{modified.astimezone():%x %H:%M}' if modified else 'recently'}"
        if self.has_error:
            return self.error_message or "Validation failed"
        return "Citation is current" if self.is_valid else "Source file not found"
