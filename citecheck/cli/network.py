"""The flags of every command that can go online."""

import argparse
from typing import TYPE_CHECKING

from citecheck.config import environment
from citecheck.config.settings import Tier

if TYPE_CHECKING:
    from citecheck.online.options import NetworkOptions


def add_network_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("when online")
    group.add_argument("--tier", choices=environment.TIERS, help="how closely to look; default: standard")
    group.add_argument(
        "--allow-host", action="append", metavar="HOST|CIDR", help="also fetch from this private host or range"
    )
    group.add_argument("--header", action="append", metavar="'HOST=NAME: VALUE'", help="send a header to one host")


def network_options(arguments: argparse.Namespace | None = None, tier: Tier = "standard") -> "NetworkOptions":
    """The flags, then the environment. `tier` is for when neither names one."""
    from citecheck.online.options import NetworkOptions, allow_hosts, host_headers

    flags = vars(arguments) if arguments else {}
    return NetworkOptions(
        flags.get("tier") or environment.default_tier() or tier,
        allow_hosts([*environment.allowed_hosts(), *(flags.get("allow_host") or ())]),
        host_headers([*environment.headers(), *(flags.get("header") or ())]),
    )
