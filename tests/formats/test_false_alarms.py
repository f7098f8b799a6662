"""What looks like a broken citation, and is none."""

import json

import pytest

from citecheck.formats import extract
from tests.sites.support import problems, urls


def targets(text):
    return [reference.target for reference in extract(text, "markdown").references]


@pytest.mark.parametrize(
    "text",
    [
        "So $K[f](x)$ holds.",
        r"So \(K[f](x/2)\) holds.",
        "$$\nK[f](0.5)\n$$",
        "$$\na\n\nK[f](x)\n$$",
        "\\[\nK[f](x)\n\\]",
        "\\begin{align}\na\n\nK[f](x)\n\\end{align}",
    ],
)
def test_mathematics_is_no_link(text):
    assert targets(text) == []


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("For $5 see [a](prices), or $6.", "prices"),
        ("Set $HOME, see [a](env), then use $PATH.", "env"),
        (r"\[[a](notes)\]", "notes"),
        ("$a$ [a](proof) $b$", "proof"),
        ("$ see [a](b.md) x$", "b.md"),
        ("$$a$$\n\n[a](proof)\n\n$$b$$", "proof"),
    ],
)
def test_a_link_near_mathematics_is_one(text, target):
    assert targets(text) == [target]


@pytest.mark.parametrize("part", ["{{org}}", "{{ org }}", "${ORG}", "{org}", "{%raw%}"])
def test_a_url_with_an_expression_stays_out_of_the_gate(folder, part):
    folder.write({"a.md": f"[a](<https://example.com/{part}/b>)\n\nhttps://example.com/{part}/c\n"})
    assert urls(folder) == []
    assert set(problems(folder).values()) == {"unchecked"}


def test_but_its_password_is_still_reported(folder):
    assert folder.write({"a.md": "[a](https://me:hunter2@example.com/{org})\n"}).rules() == ["url-credentials"]


def test_a_definition_that_nothing_uses_only_warns(folder):
    text = (
        "[Used  One] [b][two] ![c][three]\n\n[used one]: 1.md\n[two]: 2.md\n[three]: 3.png\n[two]: 4.md\n[idle]: #5\n"
    )
    for _ in range(2):  # The second is from the cache.
        findings = folder.write({"a.md": text}).report("--no-gate")["findings"]
        assert [finding["severity"] for finding in findings] == ["error"] * 3 + ["warning"] * 2


def test_an_included_files_definitions_are_used(folder):
    folder.write({"book.toml": "", "src/a.md": "[one]\n\n{{#include links.md}}\n", "src/links.md": "[one]: gone.md\n"})
    assert folder.run("--no-gate").status == 1


def test_the_list_of_contributors(folder):
    block = "<!-- ALL-CONTRIBUTORS-LIST:START - Do not remove -->\n[a](#ideas-a) https://example.com/a\n"
    folder.write({"README.md": f"{block}<!-- ALL-CONTRIBUTORS-LIST:END -->\n\n[b](#gone)\n"})
    assert (problems(folder), urls(folder)) == ({"#gone": "missing-anchor"}, [])


DATA = """lib/src/jvmTest/resources/a.md
tests/goldens/a.md tests/cases/a.rst tests/expected.md tests/fixtures/app/README.md pkg/testdata/a.md
docs/__snapshots__/a.md src/test/resources/a.md demo/index.html demo/deep/a.html web/public/index.html
docs/_template.md mac/Base.lproj/Main.html""".split()
DOCUMENTS = """tests/README.md tests/unit/README.md tests/writing.md docs/tests/deep/a.md
book/src/tests/deep/a.md demo/docs/a.html plain/index.html latest/a/b.md""".split()


def test_test_data_and_apps_are_no_documents(folder):
    folder.write(dict.fromkeys([*DATA, *DOCUMENTS, "demo/vite.config.js"], "") | {"book/src/SUMMARY.md": ""})
    folder.write({"web/package.json": '{"dependencies": {"react-scripts": "5"}}', "plain/package.json": "{}"})
    assert [item["path"] for item in folder.report("--no-gate")["skipped"]] == sorted(DATA)


def test_the_cells_of_a_myst_notebook_are_one_page(folder):
    cells = [
        {"cell_type": "markdown", "source": text} for text in ("A[^n] [b][label] c[^gone]", "[^n]: N\n\n[label]: #")
    ]
    folder.write({"a.ipynb": json.dumps({"cells": cells})})
    assert sorted(problems(folder)) == ["[^gone]", "[label]"]
    assert sorted(problems(folder.write({"conf.py": "extensions = ['myst_nb']", "index.md": ""}))) == ["[^gone]"]


def test_a_glossary_term_may_be_a_link(folder):
    page = "{term}`Bisque` {term}`Frit`\n\n```{glossary}\n[**Bisque**](https://example.com/)\n    Fired once.\n```\n"
    folder.write({"conf.py": "extensions = ['myst_parser']", "index.md": page})
    assert problems(folder) == {"Frit": "undefined-reference"}


@pytest.mark.parametrize(
    ("conf", "prefixed", "bare"),
    [
        ("extensions = ['sphinx.ext.todo']", "undefined-reference", "undefined-reference"),
        ("extensions = ['a_package']", "unchecked", "undefined-reference"),
        ("extensions = ['house']", "unchecked", "unchecked"),
        ("house_intersphinx_enable = ['glaze']", "unchecked", "unchecked"),
    ],
)
def test_an_extension_may_set_the_inventories(folder, conf, prefixed, bare):
    folder.write({"conf.py": conf, "_ext/house.py": "config.intersphinx_mapping['glaze'] = x"})
    folder.write({"index.rst": ":ref:`glaze:mixing` :ref:`mixing` :doc:`./gone`\n"})
    assert problems(folder) == {"glaze:mixing": prefixed, "mixing": bare, "./gone": "missing-file"}


def test_a_pattern_for_other_documents_may_have_placeholders(folder):
    folder.write({".claude/skills/a/SKILL.md": "[a](url) [b](gone.md)\n", "README.md": "[a](link)\n"})
    assert problems(folder) == {"url": "unchecked", "gone.md": "missing-file", "link": "missing-file"}


def test_tags_side_by_side_in_a_changelog(folder):
    folder.write({"CHANGELOG.md": "- [cli][docs] Mend it.\n", "a/CHANGELOG.md": "[a][gone]\n\n[b]: #top\n"})
    assert problems(folder) == {"[docs]": "unchecked", "[gone]": "undefined-reference"}
