import json

import pytest

from tests.formats.support import notebook, references, urls, verdicts, written

CODE = {"cell_type": "code", "source": ["get('https://example.com/code')"], "outputs": [{"source": ["[a](b)"]}]}


@pytest.mark.parametrize("indent", [1, None])
def test_places_are_in_the_raw_json(indent):
    text = notebook(CODE, 'Say "é😀"\\\n\t[a](one.md) and\n[b](café.md#x)', "[c](two.md)", indent=indent)
    assert written(text, "notebook") == ["one.md", "caf\\u00e9.md#x", "two.md"]
    assert references(text, "notebook")[1] == ("link", "café.md#x")


def test_a_finding_names_the_cell_and_the_line_of_the_file(folder):
    text = notebook("# Title", CODE, "Text\n\n[a](gone.csv)")
    [finding] = folder.write({"a.ipynb": text}).report("--no-gate")["findings"]
    assert finding["cell"] == 3
    assert "gone.csv" in text.split("\n")[finding["line"] - 1]


def test_a_source_may_be_one_string_with_any_line_ends():
    cell = {"source": "a\r\nhttps:\\/\\/x https://example.com/a\r\n\ud83d", "cell_type": "markdown"}
    assert urls(notebook(cell).replace("/a", "\\/a"), "notebook") == ["https://example.com/a"]


def test_each_cell_is_rendered_alone():
    assert references(notebook("```\nopen", "[a](b)", ""), "notebook") == [("link", "b")]


def test_format_3():
    cells = [
        {"cell_type": "heading", "level": 1, "source": ["[a](b)"]},
        {"cell_type": "markdown", "source": ["[c](d)"]},
    ]
    assert written(json.dumps({"worksheets": [{"cells": cells}]}), "notebook") == ["b", "d"]


def test_anchors_and_attachments(folder):
    links = "[a](#Why-not?) [b](#why-not) [c](#Why) [d](#scrollTo=k1) ![e](attachment:a%20b.png) ![f](attachment:c.png)"
    cell = {"cell_type": "markdown", "metadata": {"id": "k1"}, "attachments": {"a b.png": {}}, "source": links}
    folder.write({"a.ipynb": notebook("## Why not?", cell)})
    assert verdicts(folder) == {"#Why": "missing-anchor", "c.png": "undefined-reference"}


def test_comments_exempt_lines_of_a_cell(folder):
    cells = (
        "<!-- citecheck: ignore -->\n\n[a](a)\n[b](b)",
        "<!-- citecheck: off -->",
        "[c](c)",
        "<!-- citecheck: on -->",
    )
    assert set(verdicts(folder.write({"n.ipynb": notebook(*cells, "[d](d)")}))) == {"b", "d"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"cells": [\n<<<<<<< HEAD\n', "line 2 is a merge conflict"),
        ('{"cells": [\n\n{', "line 3 is not valid JSON"),
        ("[1]", "no list of cells"),
        ("[" * 100_000, "too deep"),
    ],
    ids=["conflict", "cut", "other", "deep"],
)
def test_a_damaged_notebook_is_one_finding(folder, content, cause):
    [finding] = folder.write({"a.ipynb": content}).report("--no-gate")["findings"]
    assert finding["rule"] == "unreadable"
    assert cause in finding["message"]


def test_a_new_empty_notebook_is_fine(folder):
    assert folder.write({"a.ipynb": ""}).findings() == []
