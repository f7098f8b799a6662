"""A damaged run is refused with the file and the field, and is left as it was."""

import errno
import os
import subprocess
import sys

import pytest

from tests.stage.support import files_under

SCHEMA = "SCHEMA_VALIDATION_FAILED"


def refusal(run, *arguments):
    before = files_under(run.path.parent)
    result = run.stage("--format", "json", *arguments)
    assert (result.status, result.json["ok"]) == (2, False)
    assert result.json["error"]["message"] in result.err
    assert files_under(run.path.parent) == before
    return result.json["error"]


@pytest.mark.parametrize("name", ["manifest.json", "gates.json", "url-checks.json"])
@pytest.mark.parametrize(
    ("content", "code"),
    [(None, "NOT_FOUND"), ("", "INVALID_JSON"), ('{\n"a": }', "INVALID_JSON"), ("3", SCHEMA), (b"\0\1\0\0\7", SCHEMA)],
)
def test_a_missing_or_damaged_file(passing, name, content, code):
    error = refusal(passing.write({name: content}))
    assert (error["code"], error["details"]["file"]) == (code, name) and name in error["message"]


@pytest.mark.parametrize(
    "content", ["[" * 100_000, '{"revision": NaN}', '{"revision": 1e999}'], ids=["deep", "nan", "inf"]
)
def test_json_that_could_not_be_written_back(passing, content):
    assert refusal(passing.write({"gates.json": content}))["code"] == "INVALID_JSON"


@pytest.mark.parametrize(
    ("name", "field", "value", "path"),
    [
        ("manifest.json", "schema_version", "manifest.v2", None),
        ("manifest.json", "run_id", " ", None),
        ("manifest.json", "revision", True, None),
        ("manifest.json", "query.sensitivity", "NO_WEB", None),
        ("manifest.json", "limits.max_summary_kb", ..., None),
        ("manifest.json", "stage.history", [{}], "stage.history[0].from"),
        ("gates.json", "revision", "1", None),
        ("gates.json", "gates.C", ..., None),
        ("gates.json", "gates.E.class", ..., None),
        ("gates.json", "gates.A.id", "B", "gates.A"),
        ("gates.json", "gates.B.status", "pass", "gates.B"),
    ],
)
def test_a_wrong_field(passing, name, field, value, path):
    error = refusal(passing.edit(name, field, value))
    assert (error["code"], error["details"]) == (SCHEMA, {"file": name, "path": f"$.{path or field}"})
    assert error["message"].startswith(f"{name}: $.{path or field} ")


@pytest.mark.parametrize("key", ["wave1_dir", "wave2_dir", "citations_dir", "citations_file", "logs_dir", "gates_file"])
@pytest.mark.parametrize("name", ["../outside", "a/../../outside", "..\\outside", "{outside}", "link/x", "a\0b"])
def test_a_manifest_cannot_point_outside_its_run(passing, tmp_path, key, name):
    (tmp_path / "outside").mkdir()
    (passing.path / "link").symlink_to(tmp_path / "outside")
    passing.edit("manifest.json", f"artifacts.paths.{key}", name.format(outside=tmp_path / "outside"))
    assert refusal(passing)["details"]["path"] == f"$.artifacts.paths.{key}"


@pytest.mark.parametrize("name", ["citations/url-map.json", "logs/audit.jsonl", "manifest.json"])
def test_nor_can_a_symbolic_link(passing, tmp_path, name):
    (tmp_path / "victim").write_text(passing.read("manifest.json"))
    passing.write({name: ""}).write({name: None})
    (passing.path / name).symlink_to(tmp_path / "victim")
    assert refusal(passing)["details"]["file"] == name


def test_linked_reports_are_skipped(passing, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/x.md").write_text("## Sources\nhttps://example.com/outside")
    (passing.path / "wave-1/folder").symlink_to(tmp_path / "outside")
    (passing.path / "wave-1/file.md").symlink_to(tmp_path / "outside/x.md")
    result = passing.stage()
    assert result.status == 0 and "2 skipped" in result.out


@pytest.mark.parametrize("name", ["manifest.json", "gates.json", "wave-1/solar.md", "citations/url-map.json"])
def test_an_output_cannot_take_another_files_place(passing, name):
    assert "two uses" in refusal(passing.edit("manifest.json", "artifacts.paths.citations_file", name))["message"]


def test_wave_1_must_exist_and_be_readable(run):
    assert "wave-1/p.md is binary" in refusal(run.write({"wave-1/p.md": b"\0\1\0\0\7"}))["message"]
    run.write({"wave-1/p.md": None})
    (run.path / "wave-1").rmdir()
    assert refusal(run)["code"] == "NOT_FOUND"


@pytest.mark.parametrize(
    ("step", "earlier"), [("normalize", "extract"), ("validate", "normalize"), ("render", "validate")]
)
def test_a_step_out_of_turn_names_the_one_before(passing, step, earlier):
    error = refusal(passing, "--step", step)
    assert error["code"] == "NOT_FOUND" and f"--step {earlier}" in error["message"]


@pytest.mark.parametrize(
    ("name", "line", "code"),
    [
        ("extracted-urls.txt", "not a URL", SCHEMA),
        ("citations.jsonl", "{", "INVALID_JSONL"),
        ("citations.jsonl", '{"url": "https://example.com/x"}', SCHEMA),
        ("citations.jsonl", '{"normalized_url": "https://example.org/panels/2019", "status": "valid"}', SCHEMA),
    ],
)
def test_a_damaged_line(passing, name, line, code):
    passing.stage()
    text = passing.read(f"citations/{name}")
    error = refusal(passing.write({f"citations/{name}": text + line}), "--step", "gate")
    assert error["code"] == code and error["message"].startswith(f"citations/{name}:{text.count(chr(10)) + 1}:")


def test_the_map_of_another_run(passing):
    passing.stage()
    passing.edit("citations/url-map.json", "run_id", "another")
    assert refusal(passing, "--step", "validate")["details"]["path"] == "$.run_id"


def test_without_fixtures_the_records_are_not_replaced_by_nothing(passing):
    passing.stage()
    before = files_under(passing.path)
    result = passing.run("stage", ".")
    assert (result.status, files_under(passing.path)) == (2, before) and "--fixtures FILE" in result.err


def test_a_disk_that_fills_up_changes_nothing(passing, monkeypatch):
    room = iter(range(6, -1, -1))

    def fsync(descriptor):
        if not next(room):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    error = refusal(passing, "--advance")
    assert error["code"] == "WRITE_FAILED" and "No space left" in error["message"] and ".tmp" not in error["message"]


def test_stages_on_one_run_lose_no_update(passing):
    command = [sys.executable, "-m", "citecheck", "stage", ".", "--fixtures", "url-checks.json", "-q"]
    stages = [subprocess.Popen(command, cwd=passing.path, stdout=subprocess.DEVNULL) for _ in range(4)]
    assert [stage.wait() for stage in stages] == [0] * 4
    writes = [row["new_revision"] for row in passing.rows("logs/audit.jsonl") if row["kind"] == "gates_write"]
    assert (writes, passing.load("gates.json")["revision"]) == ([2, 3, 4, 5], 5)
