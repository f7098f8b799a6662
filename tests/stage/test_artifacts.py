"""`citecheck --artifacts DIR`."""

import json

import pytest

from tests.stage.support import Run, files_under

A, B, C = (f"https://example.com/{name}" for name in "abc")
TIME = "2026-03-02T09:00:00.000Z"


@pytest.fixture
def project(repo):
    repo.record(
        {A: {"status": "valid", "title": "Page A", "checked_at": TIME}, B: {"status": "invalid", "notes": "gone"}}
    )
    repo.commit({"README.md": f"See [a]({A}/#top) and <{B}>.\n", "docs/more.md": f"<{A}>\n"})
    return Run(repo.path)


def test_the_files_are_written_even_when_the_check_fails(project):
    assert project.run("--artifacts", "out").status == 1
    first, second = project.rows("out/citations/citations.jsonl")
    assert (first["title"], first["checked_at"], second["checked_at"]) == ("Page A", TIME, "1970-01-01T00:00:00.000Z")
    assert [(finder["artifact_path"], finder["source_line"]) for finder in first["found_by"]] == [
        ("docs/more.md", f"<{A}>"),
        ("README.md", f"See [a]({A}/#top) and <{B}>."),
    ]
    result = project.load("out/gate-c-result.json")
    assert (result["status"], result["metrics"]) == ("fail", project.report()["gate"]["metrics"])
    assert "- Reason: gone" in project.read("out/citations/validated-citations.md")


def test_the_stage_reaches_the_same_result_from_them(project, run):
    project.write({"new.md": f"<{C}> <http://localhost/> <https://zoe@example.com/z>"}).run("--artifacts", run.path)
    written = files_under(run.path / "citations")
    run.edit("manifest.json", "run_id", "citecheck")
    results = [run.stage("--step", step, "--format", "json").json for step in ("normalize", "gate", "render")]
    assert files_under(run.path / "citations") == written and len(written) == 6
    expected = run.load("gate-c-result.json")
    assert (results[1]["inputs_digest"], run.gate["notes"]) == (
        expected["inputs_digest"],
        expected["update"]["C"]["notes"],
    )


def test_they_do_not_change_the_next_check(project):
    before = project.report("--artifacts", "out")
    written = files_under(project.path / "out")
    after = project.report("--artifacts", "out")
    assert (after["urls"], after["findings"], files_under(project.path / "out")) == (
        before["urls"],
        before["findings"],
        written,
    )


def test_they_follow_the_settings_and_fixtures(project):
    settings = f'ignore-urls = ["{B}"]\nmin-validated-rate = 0.5'
    project.write({"citecheck.toml": settings, "given.json": json.dumps({A: "paywalled"})})
    assert project.run("--artifacts", "out", "--fixtures", "given.json").status == 0
    assert [row["status"] for row in project.rows("out/citations/citations.jsonl")] == ["paywalled"]
    assert "not the standard ones" in project.load("out/gate-c-result.json")["update"]["C"]["notes"]


def test_a_gate_that_is_off_has_not_passed(project):
    assert project.run("--artifacts", "out", "--no-gate").status == 0
    assert project.load("out/gate-c-result.json")["status"] == "not_run"


def test_an_ignored_neighbours_secret_is_not_in_the_source_line(project):
    project.write({"citecheck.toml": f'ignore-urls = ["{C}*"]', "README.md": f"<{A}> [c](<{C}?token=a hunter22>)"})
    project.run("--artifacts", "out")
    assert [name for name, data in files_under(project.path / "out").items() if b"hunter22" in data] == []
    assert "REDACTED" in project.read("out/citations/found-by.json")


def test_a_folder_that_cannot_be_made(project):
    result = project.run("--artifacts", "README.md")
    assert result.status == 2 and "README.md" in result.err and "could not be written" in result.err
