import pytest

from tests.formats.support import references, urls

URL = "https://example.com/a"


@pytest.mark.parametrize(
    "form",
    ["/* {}*/", "<!-- {}-->", "x = '{}'.strip()", 'print("{}\\n")', "`{}`", "[text]({})", "_{}_", "({}).", "{}|b"],
)
def test_where_a_url_ends(form):
    assert urls(form.format(URL), "plain") == [URL]


def test_urls_side_by_side():
    assert urls(f"['{URL}','{URL}b'] {URL}c,{URL}d's", "plain") == [URL, f"{URL}b", f"{URL}c", f"{URL}d's"]


@pytest.mark.parametrize("rest", ["/{name}/b", "/${NAME}", "/%s/b", "/<name>"])
def test_a_url_with_a_placeholder_is_unchecked(rest):
    assert [kind for kind, _ in references(URL + rest, "plain")] == ["unknown"]


def test_include_gates_the_urls_in_source_code(folder):
    code = (
        f"# {URL}/1\n# citecheck: ignore\nget('{URL}/2')\nget('{URL}/3')  # citecheck: ignore\nget('{URL}/4')\n"
        f"/* citecheck: off */\n{URL}/5\nREM citecheck: on\n{URL}/6\n"
    )
    report = folder.write({"citecheck.toml": 'include = ["*.py"]', "a.py": code}).report()
    assert [url["normalized_url"] for url in report["urls"]] == [f"{URL}/{number}" for number in (1, 4, 6)]
