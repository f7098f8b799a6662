"""What became of a heading that is gone."""

import pytest

from tests.citations.lines.history import fixed

BODY = "\n\nIt opens the valve slowly.\n\n"


@pytest.mark.parametrize(
    ("old", "new", "anchor", "repaired"),
    [
        ("## run([Valve][v]) now", "## start([Valve][v]) now", "runvalve-now", "startvalve-now"),
        ("Slow start\n---", "Gentle start\n---", "slow-start", "gentle-start"),
        ("## Notes\n\nFirst.\n\n## Notes", "## Notes\n\nFirst.\n\n## Remarks", "notes-1", "remarks"),
    ],
)
def test_a_rename_is_found_below_later_edits(repo, old, new, anchor, repaired):
    page = "# Manual\n\n{}" + BODY + "## End\n\n[v]: #end\n"
    repo.commit({"page.md": page.format(old), "doc.md": f"[It](page.md#{anchor})"})
    for count in range(4):
        repo.commit({"page.md": page.format(new) + "\nMore.\n" * count})
    assert fixed(repo) == f"[It](page.md#{repaired})"
