"""The citations that can be written in the prose or code spans of any format."""

from citecheck.extract.collector import Collector
from citecheck.extract.identifiers import scan_identifiers
from citecheck.extract.keys import scan_keys
from citecheck.extract.mentions import scan_mentions
from citecheck.extract.reference_lists import scan_reference_lists
from citecheck.extract.regions import Regions


def scan_prose(found: Collector, text: str, regions: Regions) -> None:
    """`text` is `found.text`, or a masked copy. The regions must already mark bare URLs as links."""
    scan_mentions(found, text, regions)
    scan_keys(found, text, regions)
    scan_reference_lists(found, text, regions, scan_identifiers(found, text, regions))
