"""The offers of `init` that concern URLs, which end with Gate C passing or switched off."""

import argparse
from contextlib import ExitStack

from citecheck.adopt import blocked_hosts, survey
from citecheck.adopt.settings_file import SettingsFile
from citecheck.cli.keyboard import agrees
from citecheck.cli.terminal import complain, say
from citecheck.config.environment import no_web
from citecheck.core.errors import CitecheckError
from citecheck.core.text import plural
from citecheck.online.recorder import stored_rows
from citecheck.project import Project
from citecheck.stores.records import stored_by_url


def add_gate_offers(parser: argparse.ArgumentParser) -> None:
    choice = argparse.BooleanOptionalAction
    parser.add_argument("--verify", action=choice, help="fetch the URLs that have no record, or were blocked")
    parser.add_argument(
        "--ignore-walls", action=choice, help="list hosts that refuse robots, and changelog links, under ignore-urls"
    )
    parser.add_argument("--ignore-dead", action=choice, help="list dead URLs under ignore-urls if they fail the gate")
    parser.add_argument("--gate", action=choice, help="--no-gate: write `gate = false` if the gate still fails")


def settle_gate(project: Project, settings: SettingsFile, arguments: argparse.Namespace) -> None:
    """If the user lets it go online, it sets `arguments.verify`."""
    with ExitStack() as stack:
        _GateOffers(project, settings, arguments, stack).make()


class _GateOffers:
    def __init__(
        self, project: Project, settings: SettingsFile, arguments: argparse.Namespace, stack: ExitStack
    ) -> None:
        self._project, self._settings, self._arguments, self._stack = project, settings, arguments, stack
        self._look()

    def make(self) -> None:
        patterns = survey.placeholder_patterns(self._survey, keep_private=bool(self._arguments.allow_host))
        if patterns and self._ignore(patterns):
            say(f"Listed {plural(len(patterns), 'pattern')} for placeholder and private URLs under ignore-urls.")
        self._offer_changelog_links()
        has_progressed = self._offer_to_verify()
        self._offer_refusing_hosts()
        self._offer_dead_urls()
        if self._survey.gate.total == 0 and self._settings.set_default("allow-no-urls", True):
            say("Wrote allow-no-urls = true, as the documents cite no URL yet.")
            self._look()
        self._switch_gate(has_progressed)

    def _look(self) -> None:
        project = self._settings.applied_to(self._project)
        self._survey, self._current = survey.survey_urls(project), project.settings

    def _ignore(self, patterns: list[str], comment: str = "") -> bool:
        if is_changed := self._settings.ignore_urls(patterns, comment):
            self._look()
        return is_changed

    def _offer_changelog_links(self) -> None:
        patterns = blocked_hosts.changelog_links(self._survey.urls, self._current)
        what = f"{plural(sum(patterns.values()), 'link')} to the project's own issues, pull requests and commits"
        question = f"There are {what}, most of them in changelogs. They seldom break. Leave them unfetched?"
        if patterns and agrees(self._arguments.ignore_walls, self._arguments.yes, question):
            self._ignore(list(patterns), "The project's own history, which its changelogs link to.")
            say(f"Listed {plural(len(patterns), 'pattern')} under ignore-urls, for {what}.")

    def _offer_to_verify(self) -> bool | None:
        """Whether fewer URLs lack a record afterwards, or None if there was no run."""
        arguments, (urls, gate, _) = self._arguments, self._survey
        blocked = 0 if gate.passed else sum(url.status == "blocked" for url in urls)
        if not (count := gate.uncategorized + blocked):
            return None
        what = f"{plural(count, 'URL')} with no record{', or blocked last time' if blocked else ''}"
        question = f"{what}. Go online to find the dead ones, now and whenever a commit adds a URL?"
        arguments.verify = agrees(arguments.verify, arguments.yes or bool(no_web()), question, default=False)
        if not arguments.verify:
            return None
        if arguments.dry_run:
            say(f"Would fetch {what}.")
            return True
        from citecheck.cli.verifying import verify_project
        from citecheck.online.plan import UrlSelection

        try:
            verify_project([], arguments, UrlSelection(which="due" if blocked else "new", searches_titles=False))
        except CitecheckError as error:
            complain(str(error))
            return None
        self._project = self._stack.enter_context(self._settings.open_project())  # It has the new records.
        self._look()
        return self._survey.gate.uncategorized < gate.uncategorized

    def _offer_refusing_hosts(self) -> None:
        patterns = blocked_hosts.refusing_hosts(self._survey.urls, stored_by_url(stored_rows(self._project.root)))
        hosts = ", ".join(f"{pattern} ({plural(count, 'URL')})" for pattern, count in patterns.items())
        question = f"These refuse all robots: {hosts}. Leave them out, so that links to them never block a commit?"
        if patterns and agrees(self._arguments.ignore_walls, self._arguments.yes, question):
            self._ignore(list(patterns), "These refuse all robots, so links to them are not checked.")
            say(f"Listed what refuses all robots under ignore-urls: {hosts}.")

    def _offer_dead_urls(self) -> None:
        urls, gate, _ = self._survey
        if gate.fails_on_invalid_urls and not gate.uncategorized and (dead := survey.dead_urls(urls)):
            question = f"{plural(len(dead), 'dead URL')} would block every commit. List them, to mend later?"
            if agrees(self._arguments.ignore_dead, self._arguments.yes, question):
                self._ignore(dead, "Dead or unreachable when citecheck was adopted. Mend them and remove them.")
                say(f"Listed {plural(len(dead), 'dead URL')} under ignore-urls.")

    def _switch_gate(self, has_progressed: bool | None) -> None:
        arguments, gate, is_on = self._arguments, self._survey.gate, self._current.gate
        if gate.passed:
            if not is_on and self._settings.switch_gate_back_on():
                say("The URLs pass Gate C now, so it was switched back on.")
            return
        is_unfinished = has_progressed is not None and gate.uncategorized
        question = "The URLs do not pass (Gate C), which would block every commit. Check everything but URLs for now?"
        if is_on and agrees(None if arguments.gate is None else not arguments.gate, arguments.yes, question):
            self._settings.switch_gate_off()
            later = "" if is_unfinished else " When you can go online, `citecheck init --verify` switches it back on."
            say(f"Wrote gate = false, so URLs are not judged.{later}")
        if is_unfinished and not arguments.dry_run:
            command = f"`citecheck init --verify{' --yes' if arguments.yes else ''}`"
            step = f"To go on, run {command} again."
            if not has_progressed:
                step = f"Their hosts let this run ask about none. Follow the advice above, and then run {command}."
            say(f"Gate C needs a record for {plural(gate.uncategorized, 'more URL')}. {step}")
