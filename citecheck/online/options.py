"""What one online run may do. It comes from flags and the environment, never from a file in the repository."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from citecheck.config.settings import Tier
from citecheck.core.errors import CitecheckError
from citecheck.web.addresses import is_public_address
from citecheck.web.normalize import parse, split
from citecheck.web.policy import is_forbidden_host

GITHUB_API = "api.github.com"  # The only host that is sent `github_token`.
TIMEOUT = 20.0
MAX_WAIT = 600.0
MAX_WAIT_FOR_NEW = 30.0  # `verify --new` runs as a hook, with someone waiting to commit.

Address = IPv4Address | IPv6Address

_HOST = re.compile(r"[\w.-]+|\[[\da-fA-F:.]+\]")
_HEADER = re.compile(r"\s*([^\s=]+)\s*=\s*([\w!#$%&'*+.^`|~-]+)\s*:\s*([ -~\t]*)", re.ASCII)
_FRAMING_HEADERS = ("host", "content-length", "transfer-encoding", "connection", "upgrade")


@dataclass(frozen=True)
class AllowedHosts:
    """The exceptions to the address policy."""

    names: frozenset[str] = frozenset()
    networks: tuple[IPv4Network | IPv6Network, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.names or self.networks)

    def has_name(self, host: str) -> bool:
        return host.rstrip(".") in self.names

    def has_address(self, address: Address) -> bool:
        return any(address in network for network in self.networks)

    def refuses_outright(self, host: str) -> bool:
        """Whether a host is forbidden by its spelling alone."""
        if address := literal_address(host):
            return not (is_public_address(address) or self.has_address(address))
        return is_forbidden_host(host) and not self.has_name(host)


@dataclass(frozen=True)
class NetworkOptions:
    tier: Tier = "standard"
    allowed: AllowedHosts = field(default_factory=AllowedHosts)
    headers: Mapping[str, Mapping[str, str]] = field(default_factory=dict, repr=False)  # By host. They are secrets.
    timeout: float = TIMEOUT  # Seconds for one reply.
    max_wait: float = MAX_WAIT  # Seconds for one host's rate limits, in all.
    github_token: str = field(default="", repr=False)
    tell: Callable[[str], object] = lambda _: None  # For what the user should hear at once, such as a wait.


def allow_hosts(entries: Iterable[str]) -> AllowedHosts:
    """Each entry is a host name, an address or a CIDR range."""
    names, networks = set(), []
    for entry in entries:
        host = _canonical_host(entry)
        try:
            networks.append(ip_network((host or entry).strip("[]"), strict=False))
        except ValueError:
            if not host:
                raise CitecheckError(
                    f"{entry} cannot be allowed: give a host name, an address or a range such as 10.1.0.0/16, "
                    "with no scheme, port or wildcard."
                ) from None
            names.add(host)
    return AllowedHosts(frozenset(names), tuple(networks))


def host_headers(entries: Iterable[str]) -> dict[str, dict[str, str]]:
    """Each entry is `HOST=Name: value`. No message quotes one, since it holds a secret."""
    headers: dict[str, dict[str, str]] = {}
    for entry in entries:
        found = _HEADER.fullmatch(entry.strip())
        if not (found and (host := _canonical_host(found[1]))):
            raise CitecheckError("a header should read `HOST=Name: value`, in ASCII, with no scheme or port in HOST.")
        if found[2].lower() in _FRAMING_HEADERS:
            raise CitecheckError(f"the {found[2]} header is set by citecheck, and cannot be given.")
        headers.setdefault(host, {})[found[2].lower()] = found[3]
    return headers


@lru_cache(maxsize=4096)
def literal_address(host: str) -> Address | None:
    try:
        return ip_address(host.strip("[]"))
    except ValueError:
        return None


def _canonical_host(text: str) -> str:
    """The host as it is spelt in a parsed URL, or nothing if the text is no host."""
    try:
        return split(parse(f"http://{text}/"))[2].rstrip(".") if _HOST.fullmatch(text) else ""
    except ValueError:
        return ""
