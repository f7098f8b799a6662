"""Check the citations that point into the repository."""

from citecheck.checks.outcome import Outcome, Page
from citecheck.checks.targets import Targets
from citecheck.document import Reference, WebLink
from citecheck.model import Unchecked, finding_at
from citecheck.project import Project
from citecheck.sites.base import Missing, Resolution, Target, Unknown
from citecheck.sites.detect import Sites
from citecheck.sources.webview import web_view


def check_local(project: Project, sites: Sites, pages: list[Page]) -> tuple[Outcome, dict[str, str]]:
    """Also returns the status of each URL that the checkout settles."""
    outcome, targets = Outcome(), Targets(project)
    statuses: dict[str, str] = {}

    def judge(page: Page, place: Reference | WebLink, resolution: Resolution) -> Missing | Unknown | None:
        site = page.site if isinstance(place, Reference) else sites.github
        problem = targets.problem(page.path, place, site, resolution) if isinstance(resolution, Target) else resolution
        if isinstance(problem, Missing):
            outcome.findings.append(finding_at(page.path, place, *problem))
        elif problem and isinstance(place, Reference):
            outcome.unchecked.append(Unchecked(page.path, place.line, place.column, place.target, problem.reason))
        return problem

    view = web_view(project.settings.repository) if project.settings.repository else None
    for page in pages:
        for reference in page.document.references:
            judge(page, reference, _resolve(page, reference))
        for link in page.document.links if view else ():
            if view and (target := view.target(link.url)):
                path = project.snapshot.frame.from_top(target.path)
                problem = judge(page, link, target._replace(path=path))
                is_dead = isinstance(problem, Missing) and problem.rule == "missing-file"
                statuses[link.normalized] = "invalid" if is_dead else "valid"
    return outcome, statuses


def _resolve(page: Page, reference: Reference) -> Resolution:
    if reference.kind == "unknown":
        return Unknown(reference.note)
    if reference.kind == "undefined":
        return page.site.resolve_undefined(page.path, reference)
    return page.site.resolve(page.path, reference)
