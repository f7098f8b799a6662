"""Which hosts are not on the public internet."""

from functools import lru_cache

_METADATA_HOST = "metadata.google.internal"
_INTRANET_SUFFIXES = (".internal", ".local", ".localdomain", ".lan", ".corp", ".home", ".home.arpa", ".intranet")


@lru_cache(maxsize=4096)
def is_forbidden_host(host: str) -> bool:
    """Judge a host as `normalize.parse` spells it, without its port. No name is looked up."""
    host = host.rstrip(".")
    if host.startswith("[") or host.replace(".", "").isdigit():
        from citecheck.web.addresses import is_public_literal

        return not is_public_literal(host)
    return host in ("localhost", _METADATA_HOST) or host.endswith(".localhost")


def is_intranet_name(host: str) -> bool:
    """Whether a name can only mean something inside a private network."""
    host = host.rstrip(".")
    return "." not in host or host.endswith(_INTRANET_SUFFIXES)
