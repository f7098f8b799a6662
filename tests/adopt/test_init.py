import tomllib

import pytest
import yaml

from citecheck.adopt.hooks import PLAIN_HOOK
from tests.adopt.terminal import converse
from tests.hooking import manifest_hook, try_commit
from tests.online.server import page, web
from tests.sources.history import EDIT, LINK, MOVED, PATH, SHIFT, start
from tests.support import CHECKOUT, Repo

__all__ = ["web"]

HOOKS = ".pre-commit-config.yaml"
UNRECORDED = "https://docs.example.io/a"


def settings(repo):
    return tomllib.loads(repo.read("citecheck.toml"))


def files(repo):
    return {name: repo.read(name) for name in repo.git("ls-files", "-co").split()}


def test_from_old_rot_to_a_refused_commit_and_back(repo):
    start(repo, f"{LINK}\n[old](gone.md) {UNRECORDED}\n", {"old.md": "`tank.py:99`"})
    status, shown = converse(repo, ["init"], [("[y/N]", "\n"), ("[Y/n]", "y\n"), ("[Y/n]", "\n")])
    assert (status, "The next commit will pass" in shown) == (0, True)
    repo.call("pre-commit", "install")
    repo.git("add", "-A")
    passed = try_commit(repo)
    assert (passed.status, "2 dismissed, Gate C off" in passed.words) == (0, True)

    refused = try_commit(repo.write(SHIFT), "-a")
    assert (refused.status, "stale-moved" in refused.words, "gone.md" in refused.words) == (1, True, False)
    assert converse(repo, ["review"], [("quit", "f")])[0] == 0
    assert MOVED in repo.read("doc.md")
    assert try_commit(repo, "-a").status == 0


def test_branches_that_both_changed_the_stores_merge_cleanly(repo):
    start(repo, LINK, **{"other.md": "`tank.py:5`\n"}).run("init", "--yes")
    repo.commit()
    repo.git("switch", "-qc", "side")
    repo.write(EDIT | {"a.md": "[a](gone.md)"}).run("accept", "doc.md:1")
    repo.run("dismiss", "--all")
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.write({PATH: repo.read(PATH).replace("+= litres", "+= 2 * litres"), "b.md": "[b](lost.md)"}).run(
        "accept", "other.md"
    )
    repo.run("dismiss", "--all")
    repo.commit()
    repo.git("merge", "-q", "side", "-m", "Merge")
    report = repo.report()
    assert (report["passed"], report["findings"], report["summary"]["dismissed"]) == (True, [], 2)


def test_what_it_writes(repo):
    urls = [
        "http://localhost:3000/",
        "https://api.example.com/v1",
        "http://192.168.0.1/",
        "https://github.com/{owner}/x",
    ]
    start(repo, "\n".join(urls) + "\nhttps://github.com/acme/widget/blob/main/doc.md?token=abc")
    repo.git("remote", "add", "origin", "https://me:hunter2@github.com/acme/widget.git")
    assert repo.run("init").status == 0
    assert settings(repo) == {
        "repository": "https://github.com/acme/widget",
        "ignore-urls": [
            "http://localhost*",
            "http://192.168.0.1/*",
            "https://api.example.com/*",
            "https://github.com/%7Bowner%7D/x",
        ],
    }
    assert repo.read(".gitattributes") == ".citecheck/*.jsonl merge=union\n"
    (entry,) = yaml.safe_load(repo.read(HOOKS))["repos"][0]["hooks"]
    assert {key: manifest_hook("citecheck")[key] for key in entry} | {"language": "system"} == entry


def test_no_urls_are_allowed_when_there_are_none(repo):
    start(repo).run("init")
    assert settings(repo)["allow-no-urls"]


def test_with_nobody_to_ask_it_decides_nothing_and_says_it_did_not_get_there(repo):
    result = start(repo, f"[x](gone.md) {UNRECORDED}").run("init")
    assert (result.status, "would be refused" in result.words) == (1, True)
    assert "gate" not in settings(repo)
    assert not (repo.path / ".citecheck").exists()


def test_verifying_lists_the_dead_and_switches_the_gate_back_on(repo, web):
    web.site("docs.example.io").routes = {"/a": page()}
    start(repo, f"{UNRECORDED} https://docs.example.io/dead").run("init", "--yes")
    assert settings(repo)["gate"] is False
    assert repo.run("init", "--yes", "--verify").status == 0
    assert "gate" not in settings(repo)
    assert "https://docs.example.io/dead" in settings(repo)["ignore-urls"]
    assert repo.report()["gate"] | {"status": "pass", "total": 1} == repo.report()["gate"]


def test_a_forbidden_network_still_leaves_a_way_to_pass(repo, monkeypatch):
    monkeypatch.setenv("PAI_DR_NO_WEB", "1")
    result = start(repo, UNRECORDED).run("init", "--yes", "--verify")
    assert (result.status, "PAI_DR_NO_WEB" in result.err) == (0, True)


def test_it_keeps_what_people_wrote_and_can_be_run_twice(repo):
    theirs = {
        "pyproject.toml": '# Ours\r\n[tool.citecheck]\r\nignore-urls = [ "https://a.example.io/*" ]  # why\r\n'
        "\r\n[tool.x]\r\ny=1\r\n",
        ".gitattributes": "*.png binary",
        HOOKS: "# Hooks\nrepos:\n-   repo: meta  # theirs\n    hooks:\n    -   id: identity\n"
        "\n# About ci\nci:\n    skip: []\n",
    }
    start(repo, f"[x](gone.md) {UNRECORDED}", **theirs).run("init", "--yes")
    once = files(repo)
    for name, text in theirs.items():
        written = iter(once[name])
        assert all(character in written for character in text), name  # Nothing was taken out or reordered.
    assert once["pyproject.toml"].count("\n") == once["pyproject.toml"].count("\r\n")
    assert "citecheck.toml" not in once
    assert [entry["repo"] for entry in yaml.safe_load(once[HOOKS])["repos"]] == ["meta", "local"]
    assert repo.run("init", "--yes").status == 0
    assert files(repo) == once


@pytest.mark.parametrize(
    "text",
    ["", "# Nothing yet\n", "repos: []\n", "fail_fast: true", "repos:\n  - repo: meta\n    hooks: [{id: identity}]"],
)
def test_the_entry_fits_any_configuration(repo, text):
    start(repo, **{HOOKS: text}).run("init")
    assert yaml.safe_load(repo.read(HOOKS))["repos"][-1]["hooks"][0]["id"] == "citecheck"


def test_a_configuration_that_it_cannot_edit_is_left_alone(repo):
    result = start(repo, **{HOOKS: "repos: [oops"}).run("init")
    assert (repo.read(HOOKS), "Add this under `repos`" in result.err) == ("repos: [oops", True)
    assert "hook is not set up" in result.words


def test_the_plain_hook_for_a_nested_project(repo):
    repo.commit({"pkg/citecheck.toml": "", "pkg/a.md": "# A\n", "b.md": "[x](gone.md)"})
    Repo(repo.path / "pkg").run("init", "--hook", "git")
    repo.git("add", "-A")
    assert try_commit(repo).status == 0
    assert "missing-anchor" in try_commit(repo.write({"pkg/a.md": "[x](#b)"}), "-a").words
    assert (CHECKOUT / "hooks/pre-commit").read_text() == PLAIN_HOOK


def test_another_git_hook_is_left_alone(repo):
    result = start(repo).write({".git/hooks/pre-commit": "#!/bin/sh\nmake lint\n"}).run("init", "--hook", "git")
    assert (repo.read(".git/hooks/pre-commit"), "citecheck check --staged" in result.err) == (
        "#!/bin/sh\nmake lint\n",
        True,
    )
