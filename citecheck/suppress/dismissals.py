"""Set dismissed findings aside, and notice dismissals that no longer match anything."""

from collections import Counter
from collections.abc import Container, Sequence

from citecheck.core.gate import GateResult
from citecheck.core.model import Finding, Unchecked
from citecheck.core.rules import RULES
from citecheck.core.tuples import NamedTuple
from citecheck.project import Project
from citecheck.stores.dismissals import DISMISSALS, read_dismissals
from citecheck.stores.schemas import Dismissal
from citecheck.suppress.known import recognise


class Dismissed(NamedTuple):
    remaining: list[Finding]
    covered: list[tuple[Finding, Dismissal]]
    unused: list[Dismissal]  # With the part of their `count` that is unused.


def fails_gate(finding: Finding, gate: GateResult) -> bool:
    """Dismissing such a finding would not unblock anything, and would hide why the gate fails."""
    return RULES[finding.rule].is_status and (
        "UNCATEGORIZED_URLS" in gate.reasons if finding.rule == "url-unrecorded" else gate.fails_on_invalid_urls
    )


def apply_dismissals(
    project: Project,
    findings: Sequence[Finding],
    gate: GateResult,
    documents: Container[str],
    unchecked: Sequence[Unchecked],
) -> Dismissed:
    rows = read_dismissals(project.snapshot, project.stores)
    if not rows:
        return Dismissed(list(findings), [], [])
    result = Dismissed([], [], [])
    covers = recognise(project, findings, rows)
    for finding, row in zip(findings, covers, strict=True):
        if row and not fails_gate(finding, gate):
            result.covered.append((finding, row))
        else:
            result.remaining.append(finding)

    uses = Counter(map(id, covers))
    not_judged = {(item.path, item.target) for item in unchecked}
    unread = {finding.path for finding in findings if finding.rule == "unreadable" and finding.target == finding.path}
    for row in rows:
        # A dismissal is unused only if this run could have made its finding.
        is_in_scope = (row["document"] in documents or not project.scope) and row["document"] not in unread
        needs_records = row["rule"] in RULES and RULES[row["rule"]].needs_records
        was_judged = (row["document"], row["target"]) not in not_judged and not (needs_records and gate.status == "off")
        spare = row.get("count", 1) - uses[id(row)]
        if spare > 0 and is_in_scope and was_judged and row["rule"] != "history-unavailable":
            result.unused.append(row | {"count": spare} if uses[id(row)] else row)
    return result


def unused_finding(row: Dismissal, documents: Container[str]) -> Finding:
    path = row["document"] if row["document"] in documents else DISMISSALS.path
    message = f"A dismissal of {row['rule']} for {row['target']} in {row['document']} matches nothing now."
    return Finding(
        "unused-dismissal", "warning", path, 1, 1, row["target"], message, "Run `citecheck dismiss --prune`."
    )
