"""The offers of `init` that concern today's findings: freeze, then repair, and only then dismiss."""

import argparse
from collections import Counter
from collections.abc import Sequence

from citecheck.actions.dismiss import dismiss, prune
from citecheck.adopt.settings_file import SettingsFile
from citecheck.checking.finished import choices_for
from citecheck.checking.pipeline import Examination, examine
from citecheck.citations.context import Context
from citecheck.cli.fixing import Fixer
from citecheck.cli.keyboard import agrees
from citecheck.cli.terminal import new_printout, say, show
from citecheck.core.model import Finding
from citecheck.core.options import Options
from citecheck.core.rules import RULES
from citecheck.core.text import plural
from citecheck.project import Project
from citecheck.report.causes import causes_of
from citecheck.report.layout import Printout

_LISTED = 12
_SECRETS = ("url-secret", "url-credentials")


def add_finding_offers(parser: argparse.ArgumentParser) -> None:
    choice = argparse.BooleanOptionalAction
    parser.add_argument("--freeze", action=choice, help="stop watching plans and records that describe the past")
    parser.add_argument("--fix", action=choice, help="repair citations that have only moved, now and in the hook")
    parser.add_argument("--dismiss", action=choice, help="dismiss today's local findings")


def settle_findings(settings: SettingsFile, arguments: argparse.Namespace) -> tuple[list[str], Examination]:
    """Returns the documents that it repaired, and the check as it stands afterwards."""
    options = Options(thorough=True, list_urls=False)
    with settings.open_project() as project:
        result = examine(project, options)
        fixer = Fixer()
        is_wanted = arguments.fix is not False and _offer_to_fix(result.report.findings, arguments)
        has_changed = is_wanted and not arguments.dry_run and fixer.act_on(project, result)
    while has_changed:
        with settings.open_project() as project:
            has_changed = fixer.act_on(project, result := examine(project, options))
    if documents := sorted({finding.path for finding in fixer.fixed}):
        say(f"Repaired {plural(len(fixer.fixed), 'citation')} in {plural(len(documents), 'document')}.")
    findings = [one for one in result.report.findings if not (is_wanted and arguments.dry_run and one.fix)]
    known = _offer_to_dismiss(findings, arguments)
    if not arguments.dry_run and (known or result.dismissed.unused):
        with settings.open_project() as project:
            dismiss(project, known, "present when citecheck was adopted")
            prune(project, [] if is_wanted else result.dismissed.unused)
        with settings.open_project() as project:
            result = examine(project, Options(list_urls=False))
    return documents, result


def _offer_to_dismiss(findings: Sequence[Finding], arguments: argparse.Namespace) -> list[Finding]:
    faults = [one for one in findings if one.severity != "note" and RULES[one.rule].is_dismissable]
    faults = [one for one in faults if not RULES[one.rule].is_status]
    printout = new_printout()
    if secrets := [one for one in faults if one.rule in _SECRETS]:
        printout.paragraph("These may publish a secret, so they stay. Remove each, or dismiss it yourself:")
        _list(printout, [(one, one.message) for one in secrets])
    if faults := [one for one in faults if one.rule not in _SECRETS]:
        counts = Counter(one.rule for one in faults).most_common()
        printout.paragraph(f"Wrong today: {', '.join(f'{count} {rule}' for rule, count in counts)}.")
        _list(printout, [(cause.first, cause.message) for cause in causes_of(faults)])
    show(printout, arguments.color)
    question = f"Set {plural(len(faults), 'finding')} aside, so that a commit is blocked only by what it breaks?"
    if not (faults and agrees(arguments.dismiss, arguments.yes, question)):
        return []
    say(f"Dismissed {plural(len(faults), 'finding')}. `citecheck review --dismissed` works through them.")
    return faults


def _list(printout: Printout, rows: Sequence[tuple[Finding, str]]) -> None:
    for finding, text in rows[:_LISTED]:
        printout.paragraph(text, (f"  {finding.path}:{finding.line} ", "dim"), indent="      ")
    if more := len(rows[_LISTED:]):
        printout.add((f"  ... and {more} more", "dim"))


def offer_to_freeze(
    project: Project, documents: Sequence[str], settings: SettingsFile, arguments: argparse.Namespace
) -> None:
    if arguments.freeze is False:
        return
    if not (choices := choices_for(Context(project, gate=False), documents)):
        if arguments.freeze:
            say("No more documents look finished. To freeze some all the same, list them under `frozen`.")
        return
    printout = new_printout()
    printout.paragraph("A plan or a record describes the code of its own day. History says that:")
    for choice in choices[:_LISTED]:
        state = "is finished" if choice.is_frozen else "is still in use"
        printout.paragraph(f"{choice.path} {state}: {choice.reason}.", ("  ", ""), indent="      ")
    if more := len(choices[_LISTED:]):
        printout.add(f"  ... and {more} more")
    show(printout, arguments.color)
    question = "Spare the finished ones from renumbering and from blocking commits? Their links are still checked."
    if not agrees(arguments.freeze, arguments.yes, question):
        say("Nothing was frozen. `citecheck init --freeze` does it later.")
        return
    settings.extend("frozen", [choice.pattern for choice in choices])
    count = sum(len(choice.documents) for choice in choices if choice.is_frozen)
    say(f"Wrote that under `frozen` in {settings.name}, which freezes {plural(count, 'more document')}.")


def _offer_to_fix(findings: Sequence[Finding], arguments: argparse.Namespace) -> bool:
    if not (fixable := [(finding, finding.fix) for finding in findings if finding.fix]):
        return False
    printout = new_printout()
    printout.paragraph("These citations point at what has only moved:")
    for finding, fix in fixable:
        printout.add((f"  {finding.path}:{finding.line} ", "dim"), f"{finding.target} -> {fix.replacement}")
    show(printout, arguments.color)
    return agrees(arguments.fix, arguments.yes, f"Repair {plural(len(fixable), 'citation')} as shown?")


def offer_to_raise_rules(project: Project, settings: SettingsFile, arguments: argparse.Namespace) -> None:
    names = [name for name, rule in RULES.items() if rule.is_raised_by_init and name not in project.settings.rules]
    question = (
        "Block a commit that leaves a document naming a file that is gone, a source that is not listed, or a writing "
        "tool's citation marker? Otherwise those only warn."
    )
    if names and agrees(None, arguments.yes, question):
        for name in names:
            settings.set_level(name, "error")
        say(f"Made {', '.join(names)} errors, under [rules] in {settings.name}.")
