"""Set a repository up, so that the next commit passes and new rot is blocked.

It writes the settings, .gitattributes and the hook entry, and then offers
ways past what is wrong today. It keeps what people wrote, and can be run again.
"""

import argparse
import gc
import os
from collections.abc import Mapping
from difflib import unified_diff

from citecheck.adopt import survey
from citecheck.adopt.files import held_back, merge_stores_by_union, writing_nothing
from citecheck.adopt.next_commit import add_command, untracked_but_needed
from citecheck.adopt.settings_file import SettingsFile
from citecheck.checking.notices import OWN_FILES, unread_files
from citecheck.checking.pipeline import Examination
from citecheck.cli.init.agents import add_agents_option, mend_agents, set_up_agents
from citecheck.cli.init.comments import add_comments_offer, offer_comments
from citecheck.cli.init.findings import add_finding_offers, offer_to_freeze, offer_to_raise_rules, settle_findings
from citecheck.cli.init.gate import add_gate_offers, settle_gate
from citecheck.cli.init.hook import add_hook_option, add_verify_hook, set_up_hook
from citecheck.cli.network import add_network_options
from citecheck.cli.parser import add_color_option
from citecheck.cli.terminal import new_printout, say, show
from citecheck.core.text import decode
from citecheck.discovery.documents import find_documents
from citecheck.project import Project, open_project
from citecheck.repo.files import read_file
from citecheck.repo.root import relative_path
from citecheck.report.text import closing_line
from citecheck.web.redact import redact_text

EXAMPLES = (
    "citecheck init                      asks before each step",
    "citecheck init --dry-run            shows what it would write",
    "citecheck init --yes                stays offline, and switches Gate C off if it must",
    "citecheck init --yes --verify       fetches the URLs too",
    "citecheck init --agents             sets up coding agents too",
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-y", "--yes", action="store_true", help="take every offer except going online and --comments")
    parser.add_argument("--dry-run", action="store_true", help="show what --yes would do, and write nothing")
    add_gate_offers(parser)
    add_finding_offers(parser)
    add_comments_offer(parser)
    add_hook_option(parser)
    add_agents_option(parser)
    add_color_option(parser)
    add_network_options(parser)


def run(arguments: argparse.Namespace) -> int:
    if not arguments.dry_run:
        return _adopt(arguments)
    arguments.yes = True
    say("This is a dry run, which writes nothing. `citecheck init --yes` would say:", "")
    with writing_nothing():
        status = _adopt(arguments)
        _show_edits(held_back())
    return status


def _adopt(arguments: argparse.Namespace) -> int:
    with open_project() as project:
        settings = SettingsFile(project)
        _set_up_files(project, settings)
        offer_comments(project, settings, arguments)
        hook_files, about_hook = set_up_hook(project, arguments)
        written = [settings.name, ".gitattributes", *hook_files, *mend_agents(project)]
        written += set_up_agents(project) if arguments.agents else []
    if not _decide_settings(settings, arguments):
        return 1
    gc.collect()  # Or the history that was read for that would stay in memory beside the check's.
    repaired, result = settle_findings(settings, arguments)
    if arguments.verify:
        with open_project() as project:
            written += add_verify_hook(project, arguments)
    return 0 if arguments.dry_run else _conclude(result, written + repaired, about_hook)


def _decide_settings(settings: SettingsFile, arguments: argparse.Namespace) -> bool:
    """It comes before the check, since a change to one would have all documents judged again."""
    with settings.open_project() as project:
        if not (documents := find_documents(project)[0]):
            say("There are no documents yet, and the hook refuses a commit until there is one. Add a README.md.")
            return False
        if unread := unread_files(project):
            say(*unread, "Then run `citecheck init` again.")
            return False
        offer_to_freeze(project, documents, settings, arguments)
        settle_gate(project, settings, arguments)
        offer_to_raise_rules(project, settings, arguments)
    return True


def _set_up_files(project: Project, settings: SettingsFile) -> None:
    git = project.snapshot.git
    if git and (address := survey.web_address(git)) and settings.set_default("repository", address):
        say(f"Wrote repository = {address} to {settings.name}.")
    if settings.ignore_urls([survey.LOCALHOST]):
        say(f"Listed {survey.LOCALHOST} under ignore-urls in {settings.name}.")
    if git and merge_stores_by_union(project.root):
        say("Wrote a line to .gitattributes, so that `git merge` joins the files in .citecheck/ with no conflict.")


def _show_edits(files: Mapping[str, bytes]) -> None:
    printout = new_printout()
    for location, data in files.items():
        printout.add()
        printout.add((f"It would write to {relative_path(location)}:", "bold"))
        old = decode(read_file(location)) if os.path.lexists(location) else ""
        for line in list(unified_diff(old.splitlines(), decode(data).splitlines(), lineterm="", n=0))[2:]:
            if not line.startswith("@@"):
                printout.add(f"  {redact_text(line)}")
    show(printout)


def _conclude(result: Examination, written: list[str], about_hook: str) -> int:
    with open_project() as project:
        say("", closing_line(result.report), *result.report.notices)
        if not result.report.passed:
            remedy = "After that, run `citecheck init` again."
            if any(one.rule == "url-credentials" for one in result.report.findings):
                remedy = "Remove the credentials that are listed above."
            elif not result.report.notices:
                remedy = "`citecheck` says why, and `citecheck init --yes` sets it aside."
            say(f"The next commit would be refused. {remedy}")
            return 1
        if project.snapshot.git:
            paths = list(dict.fromkeys([*written, *OWN_FILES]))
            paths += untracked_but_needed(project, result, paths)
            say(f"The next commit will pass. Next: `{add_command(project, paths)}`")
        else:
            say("The check passes.")
    if about_hook:
        say(about_hook)
    return 0
