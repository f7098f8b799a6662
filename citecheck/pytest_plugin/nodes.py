"""The pytest nodes that show a report's cases."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from citecheck.report.cases import Case


class CitationWarning(UserWarning):
    """A finding that does not block."""


class CitationError(Exception):
    """A case that failed."""


class CaseItem(pytest.Item):
    def __init__(self, *, case: Case, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.case = case
        self.add_marker("citecheck")
        if case.outcome == "skipped":
            self.add_marker(pytest.mark.skip(reason=case.headline))

    def runtest(self) -> None:
        for line, text in self.case.cautions:
            # Recorded, and not raised: `-W error` must not turn a warning into another verdict than the command's.
            message = warnings.WarningMessage(CitationWarning(text), CitationWarning, str(self.path), line, line="")
            arguments = {"warning_message": message, "when": "runtest", "nodeid": self.nodeid, "location": None}
            self.ihook.pytest_warning_recorded.call_historic(kwargs=arguments)
        if self.case.outcome == "failed":
            raise CitationError
        self.add_report_section("call", "citecheck", self.case.detail)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, CitationError):
            return f"{self.case.headline}\n\n{self.case.detail.rstrip()}"
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"citations in {self.nodeid.partition('::')[0]}" if self.case.path else "Gate C"


class DocumentFile(pytest.File):
    def __init__(self, *, case: Case, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.case = case

    def collect(self) -> Iterator[pytest.Item]:
        yield CaseItem.from_parent(self, name="citecheck", case=self.case)


class Gate(pytest.Collector):
    """Given a message in place of a case, it fails to collect. Unlike a usage error, that also works under xdist."""

    def __init__(self, *, case: Case | str, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.case = case

    def collect(self) -> Iterator[pytest.Item]:
        if isinstance(self.case, str):
            raise self.CollectError(self.case)
        yield CaseItem.from_parent(self, name="gate-c", case=self.case)
