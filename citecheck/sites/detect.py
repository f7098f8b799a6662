"""Decide which site each document belongs to."""

from citecheck.project import Project
from citecheck.sites.base import Resolution, Site


class Sites:
    def __init__(self, project: Project) -> None:
        self.github = Site(project)

    def site_of(self, document: str) -> Site:
        return self.github

    def remapped(self, url: str) -> tuple[Site, Resolution] | None:
        """Where the `remap` setting sends a URL, and the site whose anchors hold there."""
        return None
