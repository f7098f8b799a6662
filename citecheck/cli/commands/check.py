"""Check citations offline. This is the default command.

Exit status: 0 passed, 1 blocked, 2 bad usage, settings or store, 3 a bug.
"""

import argparse

from citecheck.cli.output import add_output_options, deliver
from citecheck.cli.parser import add_common_options
from citecheck.pipeline import Options, run_check
from citecheck.project import open_project
from citecheck.repo.listing import staged_changes

EXAMPLES = (
    "citecheck                       the whole repository",
    "citecheck docs --no-gate        only local citations, under docs/",
    "citecheck --format json         for programs",
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="documents or folders; default: the whole root")
    view = parser.add_mutually_exclusive_group()
    view.add_argument("--tracked", action="store_true", help="leave out untracked files")
    view.add_argument("--staged", action="store_true", help="read names and contents from git's index")
    parser.add_argument("--strict", action="store_true", help="make warnings block")
    parser.add_argument("--no-gate", action="store_true", help="do not judge URLs or Gate C")
    parser.add_argument("--allow-no-urls", action="store_true", help="let Gate C pass when no URL is cited")
    parser.add_argument("--fixtures", metavar="FILE", help="take URL statuses from this JSON file")
    parser.add_argument("--artifacts", metavar="DIR", help="also write the citation files and Gate C's result here")
    add_output_options(parser)
    add_common_options(parser)


def run(arguments: argparse.Namespace) -> int:
    options = Options(not arguments.no_gate, arguments.allow_no_urls, arguments.strict, arguments.fixtures)
    with open_project(
        arguments.paths,
        view="staged" if arguments.staged else "tracked" if arguments.tracked else "work tree",
        config=arguments.config,
        use_cache=not arguments.no_cache,
    ) as project:
        report = run_check(project, options)
        if arguments.artifacts:
            from citecheck.stage.artifacts import write_artifacts

            write_artifacts(project, report, arguments.fixtures, arguments.artifacts)
        # A hook speaks of warnings only in the documents being committed, or old ones would drown the new.
        is_hook = arguments.quiet and (arguments.staged or arguments.tracked)
        focus = staged_changes(project.snapshot) if is_hook and report.findings else None
    deliver(report, arguments, focus)
    return 0 if report.passed else 1
