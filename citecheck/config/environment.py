"""Whether the network may be used. Only flags and the environment decide: never a file in the repository."""

import os

from citecheck.errors import CitecheckError

NO_WEB = "PAI_DR_NO_WEB"


def no_web() -> bool | None:
    """True if the environment forbids the network, False if it asks for it, and None if it is silent."""
    value = os.environ.get(NO_WEB, "").strip().lower()
    if value in ("1", "true", "yes", "y", "on"):
        return True
    return False if value in ("0", "false", "no", "n", "off") else None


def is_online(asked: bool) -> bool:
    """For commands that are offline unless asked. `PAI_DR_NO_WEB=1` beats every flag."""
    forbidden = no_web()
    return asked if forbidden is None else not forbidden


def require_network(what: str) -> None:
    if no_web():
        raise CitecheckError(f"{what} needs the network, which {NO_WEB} forbids. Unset it to go online.")
