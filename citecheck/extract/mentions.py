"""Source citations that are not links."""

from citecheck.extract.collector import Collector
from citecheck.extract.regions import Regions


def scan_mentions(found: Collector, text: str, regions: Regions) -> None:
    """No form is recognised yet."""
