"""Which IP addresses are not on the public internet.

The tables are explicit because `ipaddress.is_global` is wrong for several ranges, and differently wrong
in different Python versions.
"""

from functools import cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

_SPECIAL_V4 = (
    "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24 "
    "192.31.196.0/24 192.52.193.0/24 192.88.99.0/24 192.168.0.0/16 192.175.48.0/24 198.18.0.0/15 "
    "198.51.100.0/24 203.0.113.0/24 224.0.0.0/4 240.0.0.0/4 "
    "168.63.129.16/32"  # Azure's platform address, which is in no special range.
)
_SPECIAL_V6 = "2001::/23 2001:db8::/32 2002::/16 2620:4f:8000::/48 3fff::/20"
_METADATA_RANGES = "169.254.0.0/16 100.100.100.200/32 168.63.129.16/32 fd00:ec2::254/128 fe80::/10"


def is_public_literal(host: str) -> bool:
    """False too if it is no address."""
    try:
        return is_public_address(ip_address(host.strip("[]")))
    except ValueError:
        return False


def is_public_address(address: IPv4Address | IPv6Address) -> bool:
    special_v4, special_v6 = _special_networks()
    if isinstance(address, IPv4Address):
        return not any(address in network for network in special_v4)
    if address.ipv4_mapped or address in IPv6Network("64:ff9b::/96"):  # IPv6-only networks need NAT64.
        return is_public_address(IPv4Address(int(address) & 0xFFFFFFFF))
    return address in IPv6Network("2000::/3") and not any(address in network for network in special_v6)


def is_metadata_address(address: IPv4Address | IPv6Address) -> bool:
    """Link-local, or another address at which a cloud hands out credentials. Allowing a name does not open these."""
    if isinstance(address, IPv6Address) and (address.ipv4_mapped or address in IPv6Network("64:ff9b::/96")):
        address = IPv4Address(int(address) & 0xFFFFFFFF)
    return any(address in ip_network(network) for network in _METADATA_RANGES.split())


@cache
def _special_networks() -> tuple[list[IPv4Network], list[IPv6Network]]:
    return list(map(IPv4Network, _SPECIAL_V4.split())), list(map(IPv6Network, _SPECIAL_V6.split()))
