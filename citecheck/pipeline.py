"""The check, from a project to its report. It uses no network and no clock, and writes only to the cache."""

from collections import Counter
from dataclasses import dataclass, replace

from citecheck.checks.excerpts import with_excerpts
from citecheck.checks.exemptions import Exemptions
from citecheck.checks.local import check_local
from citecheck.checks.notices import unread_files
from citecheck.checks.outcome import Page
from citecheck.checks.pages import load_pages
from citecheck.checks.url_findings import count_vouched, url_findings
from citecheck.checks.url_status import cited_urls, load_records
from citecheck.checks.works import check_works, with_bibliographies
from citecheck.discovery import find_documents
from citecheck.errors import CitecheckError
from citecheck.gate import GateResult, evaluate_gate
from citecheck.model import CitedUrl, Finding, Report, Skipped, Tally
from citecheck.project import Project
from citecheck.sites.detect import Sites


@dataclass(frozen=True)
class Options:
    gate: bool = True
    allow_no_urls: bool = False
    strict: bool = False
    fixtures: str | None = None
    online: bool = False  # Only said in the report: fetching comes before the check.


@dataclass(frozen=True)
class Scan:
    """The documents in scope."""

    sites: Sites
    whole_pages: list[Page]
    pages: list[Page]  # Less the citations that are exempt from everything.
    exemptions: Exemptions
    unreadable: list[Finding]
    skipped: list[Skipped]


def scan_project(project: Project, fixtures: str | None = None) -> Scan:
    paths, skipped = find_documents(project)
    if not paths:
        raise CitecheckError(_no_documents(project, skipped))
    sites, exemptions = Sites(project), Exemptions(project.settings)
    whole_pages, unreadable, unfetched = load_pages(project, sites, paths)
    whole_pages, damaged = with_bibliographies(project, sites, whole_pages, fixtures)
    pages = [exemptions.without_exempt_citations(page) for page in whole_pages]
    return Scan(sites, whole_pages, pages, exemptions, unreadable + damaged, skipped + unfetched)


def run_check(project: Project, options: Options) -> Report:
    scan = scan_project(project, options.fixtures)
    records = load_records(project, options.fixtures)
    local, from_checkout = check_local(project, scan.sites, scan.pages)
    urls = cited_urls(scan.pages, records, from_checkout)
    urls = check_works(project, scan.pages, urls, records, local, use_records=options.gate and project.settings.gate)
    gate = _judge_gate(project, options, urls)

    found = [*scan.unreadable, *local.findings, *url_findings(project, urls, records, gate)]
    findings = sorted(scan.exemptions.applied_to(found), key=lambda f: (f.path, f.line, f.column, f.rule))
    unchecked = Counter(item.path for item in local.unchecked)
    if gate.status == "off":
        unchecked.update(
            path
            for url in urls
            if not url.reason or url.occurrences[0][1].flaw == "private"
            for path, _ in url.occurrences
        )
    tallies = (
        Tally(path, len(document.references) + len(document.links), unchecked[path], scan.exemptions.counts[path], 0)
        for path, _, document in scan.whole_pages
    )
    report = Report(
        passed=gate.passed,
        findings=tuple(with_excerpts(project, scan.whole_pages, findings)),
        gate=gate,
        urls=tuple(urls),
        documents=tuple(tallies),
        unchecked=tuple(sorted(local.unchecked)),
        skipped=tuple(scan.skipped),
        notices=tuple(unread_files(project)),
        root=project.root,
        mode=f"{'online' if options.online else 'offline'}, {project.snapshot.source}",
        strict=options.strict,
        vouched=count_vouched(urls, records) if gate.status != "off" else 0,
    )
    return replace(report, passed=gate.passed and not any(map(report.blocks, findings)))


def _judge_gate(project: Project, options: Options, urls: list[CitedUrl]) -> GateResult:
    settings = project.settings
    gate = evaluate_gate(
        {url.normalized_url: url.status for url in urls},
        min_validated_rate=settings.min_validated_rate,
        max_invalid_rate=settings.max_invalid_rate,
        allow_no_urls=options.allow_no_urls or settings.allow_no_urls,
    )
    return gate if options.gate and settings.gate else replace(gate, status="off", reasons=())


def _no_documents(project: Project, skipped: list[Skipped]) -> str:
    where = ", ".join(project.scope) or project.root
    lines = [f"No documents were found in {where} ({project.snapshot.source})."]
    lines += [f"  skipped {path} ({reason})" for path, reason in skipped[:5]]
    return "\n".join([*lines, "Check the path, `include` and `exclude`, and that git tracks or may track the files."])
