"""Citations and passages that are easily taken for others."""

import pytest

from tests.citations.lines.history import EDIT, LINK, PATH, SHIFT, fixed, start

PARAGRAPH = "The tank then [empties](lib/tank.py#L9-L13) very slowly.\n"
SPLIT = {"doc.md": "# Tanks\n", "other.md": f"# Draining\n\n{PARAGRAPH}"}


@pytest.mark.parametrize("existing", [{}, {"other.md": "# Draining\n"}])
def test_moving_a_paragraph_to_another_document_does_not_make_it_new(repo, existing):
    start(repo, f"# Tanks\n\n{PARAGRAPH}", SHIFT, **existing).write(SPLIT)
    assert repo.findings() == [("stale-moved", "other.md", 3)]
    repo.commit()
    assert repo.findings() == repo.findings("--no-cache") == [("stale-moved", "other.md", 3)]
    assert "#L12-L16" in fixed(repo, "other.md")


def test_the_same_words_in_a_second_document_are_a_new_citation(repo):
    start(repo, PARAGRAPH, EDIT, {"doc.md": f"{PARAGRAPH}\nMore.\n", "other.md": PARAGRAPH})
    assert repo.findings() == [("stale-changed", "doc.md", 1)]


def test_reordering_a_bare_list_does_not_make_it_new(repo):
    start(repo, f"- `{PATH}:4`\n- `{PATH}:9`\n", SHIFT, {"doc.md": f"- `{PATH}:9`\n- `{PATH}:4`\n"})
    assert fixed(repo) == f"- `{PATH}:12`\n- `{PATH}:7`\n"


def test_a_pin_does_not_pass_the_same_lines_in_the_next_function(repo):
    first, second = (f"func {name}() {{\n\tif err != nil {{\n\t\treturn err\n\t}}\n\tdone()\n}}\n\n" for name in "AB")
    start(repo, "`m.go:4-6`\n", **{"m.go": f"package m\n\n{first}{second}"}).run("accept", "--all")
    repo.commit({"m.go": f"package m\n\n{second}"})
    assert repo.rules() == ["stale-changed"]


def test_the_name_that_heads_a_table_row_is_a_claim(repo):
    rows = f"| Name | At |\n|-|-|\n| `seal` | `{PATH}:4` |\n| `fill` | `{PATH}:4` |\n| x | `seal` | `{PATH}:4` |\n"
    assert start(repo, rows).findings() == [("claim-mismatch", "doc.md", 3)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "The `seal` function (lib/tank.py:{}) tightens."),
        ("a.md", "`seal`, at `lib/tank.py:{}`, tightens."),
        ("a.md", "`lib/tank.py:{}` defines `seal`."),
        ("a.rst", "`seal() <lib/tank.py#L{}>`_"),
        ("a.html", '<a href="lib/tank.py#L{}"><code>seal</code></a>'),
        ("a.html", "<p><code>seal</code> (<code>lib/tank.py:{}</code>)</p>"),
    ],
)
def test_claims_in_other_words_and_formats(repo, name, text):
    assert start(repo, "", **{name: text.format(16)}).rules() == []
    assert repo.write({name: text.format(4)}).rules() == ["claim-mismatch"]


def test_a_number_continues_within_an_html_paragraph(repo):
    text = "<p><code>tank.py:{}</code> and <code>:{}</code></p><p><code>:9</code></p>"
    assert fixed(start(repo, "", SHIFT, **{"a.html": text.format(4, 9)}), "a.html") == text.format(7, 12)


@pytest.mark.parametrize("name", ["bin/run", "pages/[id].tsx", "a,b.md"])
def test_cite_refuses_a_style_that_would_not_be_read_back(repo, name):
    start(repo, LINK, **{name: "text\n"})
    refusal = repo.run("cite", name, "--style", "inline")
    assert (refusal.status, refusal.out) == (2, "")
    assert "--style link" in refusal.words
    repo.write({"doc.md": repo.run("cite", name).out})
    assert [entry["file"] for entry in repo.run("list", "--format", "json").json["citations"]] == [name]


def test_a_citation_from_a_branch_that_knew_the_document_by_its_old_name(repo):
    text = "# Tanks\n\n" + "They hold water.\n\n" * 9
    start(repo, text).git("checkout", "-qb", "topic")
    repo.commit({"doc.md": text + PARAGRAPH})
    repo.git("checkout", "-q", "main")
    repo.commit({"doc.md": None, "tanks.md": text, **SHIFT})
    repo.git("merge", "--no-commit", "topic")
    assert repo.findings() == [("stale-moved", "tanks.md", 21)]
    repo.commit()
    assert repo.findings("--no-cache") == [("stale-moved", "tanks.md", 21)]


def test_a_line_stays_intact_when_its_class_is_renamed_on_a_branch_that_main_merges(repo):
    code = "class BaseSource:\n    kind = 1\n\n    def prepare_the_download(self):\n        pass\n"
    repo.commit({"README.md": "# Sources\n"})
    repo.git("checkout", "-qb", "work")
    repo.commit({"base.py": code, "doc.md": "See `base.py:4`.\n"})
    repo.commit({"base.py": code.replace("BaseSource", "Source")})
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-edit", "work")
    assert repo.rules() == []
