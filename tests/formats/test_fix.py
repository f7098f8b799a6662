"""`--fix` and source citations work in every format, and leave it valid."""

import json

import pytest

from tests.formats.support import notebook

SOURCE = "def first():\n    return 1\n\n\ndef second():\n    return 2\n"
DOCUMENTS = {
    "a.rst": "See ``src/net.py:5``, `it <src/net.py#L5>`_ and :file:`src/net.py:5`::\n\n    src/net.py:1\n\n"
    "+-------------------+\n| src/net.py:5 here |\n+-------------------+\n",
    "a.html": '<code>src/net.py:5</code> <a href="src/net.py#L5">it</a><pre>src/net.py:1</pre>',
    "a.txt": "See src/net.py:5.\n",
    "a.ipynb": notebook('"é" `src/net.py:5`\n[it](src/net.py#L5)', {"cell_type": "code", "source": "# src/net.py:1"}),
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_moved_lines_are_renumbered(repo, name):
    repo.commit({"src/net.py": SOURCE, name: DOCUMENTS[name]})
    repo.write({"src/net.py": f"import os\n\n{SOURCE}"})
    assert set(repo.rules()) == {"stale-moved"}
    assert repo.run("--no-gate", "--fix").status == 0
    assert repo.read(name) == DOCUMENTS[name].replace("py:5", "py:7").replace("#L5", "#L7")


def test_a_renamed_file_in_a_notebook(repo):
    repo.commit({"café.csv": "a,b\n1,2\n", "a.ipynb": notebook("[data](café.csv)")})
    repo.git("mv", "café.csv", 'new "data".csv')
    assert repo.run("--no-gate", "--fix").status == 0
    assert json.loads(repo.read("a.ipynb"))["cells"][0]["source"] == ["[data](new%20%22data%22.csv)"]


def test_a_longer_number_widens_its_table(repo):
    table = "+--------------+---+\n| src/net.py:5 | a |\n+--------------+---+\n"
    repo.commit({"src/net.py": SOURCE, "a.rst": table.replace("\n", "\r\n")})
    repo.write({"src/net.py": "import os\n" * 10 + SOURCE})
    assert repo.run("--no-gate", "--fix").status == 0
    assert repo.read("a.rst") == "+---------------+---+\r\n| src/net.py:15 | a |\r\n+---------------+---+\r\n"


def test_a_renamed_page_keeps_the_spelling_of_each_reference(repo):
    index = ":doc:`old` :doc:`A </old>` `b <old.html>`__\n\n.. toctree::\n\n   old\n\n.. include:: /old.rst\n"
    repo.commit({"docs/conf.py": "project = 'A'", "docs/index.rst": index, "docs/old.rst": "Title\n=====\n"})
    repo.git("mv", "docs/old.rst", "docs/new.rst")
    assert repo.run("--no-gate", "--fix").status == 0
    assert repo.read("docs/index.rst") == index.replace("old", "new")


def test_a_hint_names_a_page_as_the_role_must(folder):
    folder.write({"docs/conf.py": "project = 'A'", "docs/index.rst": ":doc:`instal`", "docs/install.rst": ""})
    assert folder.report("--no-gate")["findings"][0]["hint"] == "Did you mean install?"
