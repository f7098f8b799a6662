"""`--fix` follows a rename, and keeps the spelling that the site needs."""

import pytest

BODY = "# B\n\nSome text.\n\n## Part\n\nMore text.\n"


@pytest.mark.parametrize(
    ("config", "folder_name", "page"),
    [
        ("mkdocs.yml", "docs", "[a]({}.md#part)\n"),
        ("book.toml", "src", "[a]({}.html#part)\n"),
        ("book.toml", "src", "{{#include {}.md}}\n"),
        ("hugo.toml", "content", '[a]({{< ref "{}.md#part" >}})\n'),
        ("docusaurus.config.js", "docs", '<div>\n    <Link to="./{}#part">a</Link>\n</div>\n'),
        ("docusaurus.config.js", "docs", "import B from './{}.md';\n"),
    ],
)
def test_a_renamed_page(repo, config, folder_name, page):
    repo.commit({config: "", f"{folder_name}/a.md": page.replace("{}", "old"), f"{folder_name}/old.md": BODY})
    repo.commit({f"{folder_name}/old.md": None, f"{folder_name}/new.md": BODY})
    assert repo.run("--no-gate", "--fix").status == 0
    assert repo.read(f"{folder_name}/a.md") == page.replace("{}", "new")


def test_a_moved_passage_cited_from_an_admonition(repo):
    page = "!!! note\n\n    See [it](../pump.py#L{}).\n"
    repo.commit(
        {"mkdocs.yml": "markdown_extensions: [admonition]", "docs/a.md": page.format(1), "pump.py": "start()\n"}
    )
    repo.commit({"pump.py": "import os\nstart()\n"})
    assert repo.run("--no-gate", "--fix").status == 0
    assert repo.read("docs/a.md") == page.format(2)
