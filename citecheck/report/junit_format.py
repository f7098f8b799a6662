"""`--format junit`: a test case for each document, and one for Gate C."""

import posixpath
from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from citecheck.core.lazy import regex
from citecheck.core.model import Report
from citecheck.report.cases import Case, document_cases, gate_case
from citecheck.report.ci import root_from_top
from citecheck.report.layout import printable

_NOT_XML = regex("[\ufffe\uffff]")  # `printable` has spelt out all else that XML 1.0 forbids.


def render(report: Report) -> str:
    prefix = root_from_top(report)
    left_out = [Case(path, "skipped", printable(reason), "") for path, reason in report.skipped]
    cases = [gate_case(report), *document_cases(report), *left_out]
    outcomes = Counter(case.outcome for case in cases)
    counts = {
        "tests": len(cases),
        "failures": outcomes["failed"],
        "errors": 0,
        "skipped": outcomes["skipped"],
        "time": 0,
    }
    attributes = {"name": "citecheck"} | {name: str(count) for name, count in counts.items()}
    suites = Element("testsuites", attributes)
    SubElement(suites, "testsuite", attributes).extend(_element(case, prefix) for case in cases)
    indent(suites)
    text = _NOT_XML.sub("\ufffd", tostring(suites, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


def _element(case: Case, prefix: str) -> Element:
    # GitLab keeps only the first case of a name, so each project of a repository needs its own.
    name = printable(posixpath.join(prefix, case.path or "Gate C"))
    element = Element("testcase", {"classname": "citecheck", "name": name, "time": "0"})
    if case.path:
        element.set("file", name)
    if case.outcome != "passed":
        tag = "failure" if case.outcome == "failed" else "skipped"
        SubElement(element, tag, message=case.headline).text = case.detail or case.headline
    elif case.detail:
        SubElement(element, "system-out").text = case.detail
    return element
