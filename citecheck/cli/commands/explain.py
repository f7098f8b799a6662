"""Say what a rule means and what to do about it."""

import argparse
from difflib import get_close_matches

from citecheck.cli.parser import add_color_option
from citecheck.cli.terminal import new_sheet, show
from citecheck.errors import CitecheckError
from citecheck.rules import RULES

EXAMPLES = ("citecheck explain missing-anchor", "citecheck explain                  list every rule")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rule", nargs="?", metavar="RULE", help="a rule's id, as the report shows it")
    add_color_option(parser)


def run(arguments: argparse.Namespace) -> int:
    sheet, name = new_sheet(), arguments.rule
    if name is None:
        for name, rule in RULES.items():
            sheet.paragraph(rule.summary, (f"{name:<21}", "bold"))
    elif name in RULES:
        rule = RULES[name]
        sheet.add((name, "bold"), f" ({rule.severity} by default)")
        sheet.add()
        sheet.paragraph(f"{rule.summary} {rule.why}")
        sheet.add()
        sheet.paragraph(rule.remedy, ("Next: ", "bold"))
        sheet.add()
        sheet.paragraph(
            f"To exempt one line, add the comment `citecheck: ignore[{name}]`. To change the level everywhere, "
            f'set `{name} = "error"`, "warning", "note" or "off" under [rules].'
        )
    else:
        nearest = get_close_matches(name.lower(), list(RULES), n=1, cutoff=0)[0]
        raise CitecheckError(f"there is no rule {name}. Did you mean {nearest}? `citecheck explain` lists them all.")
    show(sheet, arguments.color)
    return 0
