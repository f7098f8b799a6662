import pytest

from citecheck.extract import extract


@pytest.mark.parametrize(
    ("heading", "anchor"),
    [
        ("## ![logo](a.svg) Usage", "-usage"),
        ('## <img src="a.svg"> Usage', "-usage"),
        ('<h2><img src="a.svg"> Usage</h2>', "-usage"),
        ("## Usage [![build](a.svg)](b.md)", "usage-"),
        ("## Usage <!-- omit in toc -->", "usage-"),
        ("## Usage<!-- omit in toc -->", "usage"),
        ("##   Usage  ##  ", "usage"),
        ("  Usage  \n---", "usage"),
        ("<h2>\n  Usage\n</h2>", "usage"),
    ],
)
def test_github_keeps_the_space_beside_what_has_no_text(heading, anchor):
    assert [(found.text, found.anchor) for found in extract(heading, "markdown").headings] == [("Usage", anchor)]
