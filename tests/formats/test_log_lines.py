"""A quoted line of a log names the place where some version printed it, and cites nothing."""

import pytest

from citecheck.formats import extract


@pytest.mark.parametrize(
    ("span", "cited"),
    [
        ("WARNING: the pull failed (kiln.go:143:0s)", []),
        ("[ERROR] kiln.py:12 it is too hot", []),
        ("panic: too hot at kiln.go:12", []),
        ("E0102 10:00:00.000 1 kiln.go:12] too hot", []),
        ("level=error caller=kiln.go:12", []),
        ("ERROR.md:12", ["ERROR.md:12"]),
        ("fire() in kiln.go:12", ["kiln.go:12"]),
    ],
)
def test_a_code_span(span, cited):
    assert [reference.target for reference in extract(f"It says `{span}`.\n", "markdown").references] == cited
