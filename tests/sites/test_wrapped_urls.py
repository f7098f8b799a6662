"""A URL in a second pair of brackets or in quotes is a path to every renderer."""

import pytest

URL = "https://example.org/a_(b)"


@pytest.mark.parametrize("destination", [f"({URL})", f"[text]({URL})", f'"{URL}"'])
def test_the_report_gives_the_url_to_write(folder, destination):
    (finding,) = folder.write({"a.md": f"See [this]({destination}).\n"}).report("--no-gate")["findings"]
    assert finding["rule"] == "missing-file"
    assert finding["hint"].endswith(f": {URL}")


def test_its_secret_is_not_shown(folder):
    result = folder.write({"a.md": "[a]((https://example.org/?token=abcdef123456))\n"}).run("--no-gate")
    assert result.status == 1
    assert "abcdef123456" not in result.out
