"""Decide which site each document belongs to."""

from citecheck.project import Project
from citecheck.sites.base import Site


class Sites:
    def __init__(self, project: Project) -> None:
        self.github = Site(project)

    def site_of(self, document: str) -> Site:
        return self.github
