"""The card that `citecheck review` shows for one finding."""

from collections.abc import Mapping

from citecheck.model import Finding
from citecheck.report.blocks import COLORS, draw_candidates, draw_details, draw_excerpt, location
from citecheck.report.layout import Sheet
from citecheck.rules import RULES

_STALE = ("⚠️ ", "(!)", "Source may have changed", "yellow")
_HEADLINES = {
    "stale-moved": _STALE,
    "stale-changed": _STALE,
    "missing-file": ("❌", "(x)", "Source file not found", "red"),
}


def draw_card(sheet: Sheet, finding: Finding, progress: str, facts: Mapping[str, str]) -> None:
    plain = ("", "", RULES[finding.rule].summary.removesuffix("."), COLORS[finding.severity])
    emoji, stand_in, headline, color = _HEADLINES.get(finding.rule, plain)
    icon = emoji if sheet.encoding.lower().startswith("utf") else stand_in
    sheet.add()
    sheet.rule(f"{progress}: {finding.rule} at {location(finding)}", "-", "dim")
    sheet.add((f"{icon} {headline}".strip(), f"bold {color}"))
    for name, value in facts.items():
        sheet.paragraph(value, (f"    {name + ':':<10}", "dim"))
    sheet.add()
    if finding.excerpt:
        draw_excerpt(sheet, finding.line, finding.excerpt, color)
    sheet.paragraph(finding.message, ("    ", ""), color)
    draw_details(sheet, [line for line in finding.details if not line.startswith(("Cited ", "Changed "))])
    draw_candidates(sheet, finding.candidates)
    if finding.fix:
        sheet.add(f"    Fix: {finding.fix.replacement}")
    elif not finding.rule.startswith("stale-") and not finding.candidates:
        sheet.paragraph(finding.hint, ("    ", ""))
    sheet.add()


def draw_keys(sheet: Sheet, keys: Mapping[str, str]) -> None:
    sheet.add(*(piece for key, action in keys.items() for piece in ((f"[{key}]", "bold"), f" {action}  ")))
