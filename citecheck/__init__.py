"""Check the citations in a repository's documents. The names in `__all__` are the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from citecheck.api import check
    from citecheck.errors import CitecheckError
    from citecheck.gate import evaluate_gate
    from citecheck.model import Finding, Report
    from citecheck.urls.normalize import compute_cid, normalize_url

__version__ = "0.1.0"

__all__ = ["CitecheckError", "Finding", "Report", "check", "compute_cid", "evaluate_gate", "normalize_url"]

# Loaded on first use, so that the hook and the pytest plugin pay only for what they touch.
_HOMES = {
    "api": ["check"],
    "errors": ["CitecheckError"],
    "gate": ["evaluate_gate"],
    "model": ["Finding", "Report"],
    "urls.normalize": ["compute_cid", "normalize_url"],
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"citecheck.{module}"), name)
    raise AttributeError(f"module 'citecheck' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
