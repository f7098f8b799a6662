"""`--advance`."""

import pytest

from tests.stage.support import files_under


def test_a_passing_run_advances(passing):
    before = (
        passing.edit("manifest.json", "status", "paused")
        .edit("manifest.json", "agents", {"x": 1})
        .load("manifest.json")
    )
    result = passing.stage("--advance")
    after, gates = passing.load("manifest.json"), passing.load("gates.json")
    time = after["stage"]["started_at"]
    move = {"from": "citations", "to": "summaries", "ts": time, "reason": "citecheck stage"}
    history = [move | {"inputs_digest": gates["inputs_digest"], "gates_revision": 2}]
    stage = {"current": "summaries", "started_at": time, "history": history, "last_progress_at": time}
    assert after == before | {"status": "running", "revision": 4, "stage": stage}
    assert result.status == 0 and "advanced" in result.out and time != before["stage"]["started_at"]


def test_a_failing_run_halts_with_its_gate_recorded(failing):
    before = failing.read("manifest.json")
    text, result = failing.stage("--advance"), failing.stage("--advance", "--format", "json")
    assert text.status == result.status == 1 and "GATE_BLOCKED" in text.out
    assert (result.json["ok"], result.json["error"]["code"]) == (False, "GATE_BLOCKED")
    assert (failing.read("manifest.json"), failing.gate["status"]) == (before, "fail")


def test_alone_it_judges_the_records_that_the_run_has(passing):
    passing.stage()
    records = passing.read("citations/citations.jsonl")
    assert passing.run("stage", ".", "--advance").status == 0
    assert passing.load("manifest.json")["stage"]["current"] == "summaries"
    assert passing.read("citations/citations.jsonl") == records


@pytest.mark.parametrize("options", [(), ("--step", "gate"), ("--step", "render")])
@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("citations/citations.jsonl", '"paywalled"', '"invalid"'),
        ("citations/extracted-urls.txt", "wells/wear", "wells/other"),
        ("wave-2/sand.md", "wells/wear", "wells/other"),
        ("wave-2/sand.md", "//example.net/wells/wear", "//zoe@example.net/wells/wear"),
        ("wave-2/sand.md", "## Sources", "## Notes"),
    ],
)
def test_a_stored_pass_is_not_trusted(passing, options, name, old, new):
    assert passing.stage().status == 0
    before = passing.read("manifest.json")
    result = passing.write({name: passing.read(name).replace(old, new)}).run("stage", ".", "--advance", *options)
    assert (result.status, passing.read("manifest.json")) == (1, before) and "GATE_BLOCKED" in result.out


def test_a_pass_typed_into_gates_json_is_not_enough(passing):
    passing.edit("gates.json", "gates.C.status", "pass").edit("gates.json", "gates.C.checked_at", "today")
    before = files_under(passing.path)
    result = passing.run("stage", ".", "--advance")
    assert (result.status, files_under(passing.path)) == (1, before) and "has not run yet" in result.words


def test_a_run_advances_once(passing):
    passing.stage("--advance")
    before = files_under(passing.path)
    result = passing.stage("--advance", "--format", "json")
    assert (result.status, result.json["error"]["code"], files_under(passing.path)) == (2, "INVALID_STATE", before)
