"""Check the citations that point into the repository."""

from citecheck.checks.outcome import Outcome, Page
from citecheck.checks.targets import Targets
from citecheck.document import Reference, WebLink
from citecheck.model import Unchecked, finding_at
from citecheck.project import Project
from citecheck.sites.base import Missing, Resolution, Site, Target, Unknown
from citecheck.sites.detect import Sites
from citecheck.sources.webview import web_view


def check_local(project: Project, sites: Sites, pages: list[Page]) -> tuple[Outcome, dict[str, str]]:
    """Also returns the status of each URL that the checkout settles."""
    outcome, targets = Outcome(), Targets(project)
    statuses: dict[str, str] = {}

    def judge(page: Page, place: Reference | WebLink, site: Site, found: Resolution) -> Missing | Unknown | None:
        problem = targets.problem(page.path, place, site, found) if isinstance(found, Target) else found
        if isinstance(problem, Missing):
            outcome.findings.append(finding_at(page.path, place, *problem))
        elif problem and isinstance(place, Reference):
            outcome.unchecked.append(Unchecked(page.path, place.line, place.column, place.target, problem.reason))
        return problem

    view = web_view(project.settings.repository) if project.settings.repository else None
    for page in pages:
        for reference in page.document.references:
            if reference.kind not in ("key", "work"):
                judge(page, reference, page.site, _resolve(page, reference))
        for link in page.document.links if view or project.settings.remap else ():
            local = sites.remapped(link.url)
            if not local and view and (target := view.target(link.url)):
                local = sites.github, target._replace(path=project.snapshot.frame.from_top(target.path))
            if local and not isinstance(local[1], Unknown):
                problem = judge(page, link, *local)
                is_dead = isinstance(problem, Missing) and problem.rule == "missing-file"
                statuses[link.normalized] = "invalid" if is_dead else "valid"
    return outcome, statuses


def _resolve(page: Page, reference: Reference) -> Resolution:
    if reference.kind == "unknown":
        return Unknown(reference.note)
    if reference.kind == "undefined":
        return page.site.resolve_undefined(page.path, reference)
    return page.site.resolve(page.path, reference)
