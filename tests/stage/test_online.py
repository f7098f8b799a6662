"""`stage --online`, against servers on loopback."""

import json

import pytest

from tests.online.server import page, redirect, web
from tests.stage.support import files_under
from tests.support import CHECKOUT

__all__ = ["web"]

LATEST = "citations/online-fixtures.latest.json"


@pytest.fixture
def site(web):
    site = web.site()
    site.routes = {"/a": page("Pump curves"), "/moved/": redirect("/a", 301), "/wall": page(status=402)}
    return site


def pool(run):
    return {name: data for name, data in files_under(run.path / "citations").items() if "online-" not in name}


def test_the_saved_answers_replay_the_run(run, site, web):
    paths = {"/a": "valid", "/gone": "invalid", "/moved/": "valid", "/wall": "paywalled"}
    run.cite(dict.fromkeys([*map(site.url, paths), "https://zoe@docs.example/private", "https://docs.example:99999/"]))
    result = run.run("stage", ".", "--online", "--format", "json").json["steps"]["validate"]
    statuses = [row["status"] for row in run.rows()]
    assert (result["mode"], statuses) == ("online", ["valid", "invalid", "valid", "invalid", "paywalled", "invalid"])
    assert set(site.paths) == set(paths) and run.rows()[2]["url"] == site.url("/a")
    assert run.read(result["online_fixtures_path"]) == run.read(LATEST)

    fetched, gate, web.is_down = pool(run), run.gate["notes"], True
    assert run.run("stage", ".", "--fixtures", LATEST).status == 1
    assert (pool(run), run.gate["notes"]) == (fetched, gate)


def test_the_environment_asks_for_the_network_and_fixtures_are_not_fetched(run, site, monkeypatch):
    monkeypatch.setenv("PAI_DR_NO_WEB", "0")
    assert run.cite({site.url("/a"): None, site.url("/given"): "valid"}).stage("--advance").status == 0
    assert site.paths == ["/a"] and len(run.load(LATEST)["items"]) == 2


def test_a_url_is_fetched_with_its_secret_which_is_never_saved(run, site):
    report = f"{site.url('/a?token=elsewhere')}\n## Sources\n{site.url('/a?token=hunter22')}"
    run.write({"wave-1/p.md": report})
    assert [run.stage("--online", "--step", step).status for step in ("extract", "normalize", "validate")] == [0] * 3
    assert site.paths == ["/a?token=hunter22"] and run.rows()[0]["status"] == "valid"
    assert [name for name, data in files_under(run.path).items() if b"hunter22" in data] == ["wave-1/p.md"]

    run.write({"wave-1/p.md": None}).stage("--online", "--step", "validate")
    assert (len(site.paths), run.rows()) == (1, [])


@pytest.mark.parametrize(
    "forbid",
    [
        lambda run, _: run.edit("manifest.json", "query.sensitivity", "no_web"),
        lambda run, _: run.edit("manifest.json", "query.sensitivity", "restricted"),
        lambda run, _: run.edit(
            "manifest.json", "query.constraints", {"deep_research_cli_flags": {"PAI_DR_CLI_NO_WEB": True}}
        ),
        lambda run, _: run.write({"run-config.json": json.dumps({"effective": {"citations": {"mode": "offline"}}})}),
        lambda _, monkeypatch: monkeypatch.setenv("PAI_DR_NO_WEB", "1"),
    ],
)
def test_what_forbids_the_network_beats_the_flag(run, site, web, monkeypatch, forbid):
    forbid(run.cite({site.url("/a"): None}), monkeypatch)
    result, bare = run.stage("--online"), run.run("stage", ".", "--online")
    assert result.status == 1 and "stayed offline, because" in result.words
    assert bare.status == 2 and "Pass --fixtures FILE, since" in bare.err
    assert web.lookups == web.connections == []


def test_a_run_cannot_ask_for_the_network(run, site, web):
    run.edit("manifest.json", "query.constraints", {"deep_research_cli_flags": {"PAI_DR_CLI_NO_WEB": False}})
    run.write({"run-config.json": json.dumps({"effective": {"citations": {"mode": "online"}}})})
    assert run.cite({site.url("/a"): None}).stage().status == 1
    assert web.lookups == web.connections == []


def test_the_tier_is_the_flags_the_environments_or_the_manifests(run, site, monkeypatch):
    def tier(*options):
        return run.stage("--online", "--format", "json", *options).json["steps"]["validate"]["tier"]

    flags = {"deep_research_cli_flags": {"PAI_DR_CLI_CITATION_VALIDATION_TIER": "basic"}}
    run.cite({site.url("/a"): None}).edit("manifest.json", "query.constraints", flags)
    assert tier() == "basic" and "title" not in run.rows()[0]
    monkeypatch.setenv("PAI_DR_CITATION_VALIDATION_TIER", "standard")
    assert (tier("--tier", "basic"), tier()) == ("basic", "standard")
    assert run.rows()[0]["title"] == "Pump curves"


def test_with_the_network_down_nothing_is_written(run, site, web):
    before, web.is_down = files_under(run.cite({site.url("/a"): None}).path), True
    result = run.stage("--online", "--format", "json")
    assert (result.status, result.json["error"]["code"], files_under(run.path)) == (2, "NETWORK_DOWN", before)


def test_what_the_pipeline_writes_during_the_fetch_is_kept(run, site):
    def meanwhile(request):
        run.edit("gates.json", "gates.B.notes", "new").edit("manifest.json", "metrics", {"new": 1})
        return page()

    site.routes["/slow"] = meanwhile
    assert run.cite({site.url("/slow"): None}).stage("--online", "--advance").status == 0
    assert (run.load("gates.json")["gates"]["B"]["notes"], run.load("manifest.json")["metrics"]) == ("new", {"new": 1})


def test_answers_saved_by_an_earlier_release_still_replay(run):
    run.cite(dict.fromkeys(f"https://docs.example/{path}" for path in ("a", "gone", "wall")))
    run.run("stage", ".", "--fixtures", CHECKOUT / "tests/stage/samples/online-fixtures.json")
    found = [(row["status"], row["http_status"]) for row in run.rows()]
    assert found == [("valid", 200), ("invalid", 404), ("paywalled", 402)]
