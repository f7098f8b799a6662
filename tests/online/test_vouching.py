"""Vouching for a page that refuses robots."""

import pytest

from tests.online.helpers import STORE, citing, statuses, stored
from tests.online.server import Response, page, redirect
from tests.online.test_command import A, B, days_ago, edit


def accept(folder, *urls, reason="opens in a browser"):
    return folder.run("accept", *urls, "--reason", reason)


@pytest.fixture
def vouched(folder, site):
    site.default = page(status=403, headers={"cf-mitigated": "challenge"})
    folder.write({"a.md": citing(A)}).run("verify")
    assert folder.run().status == 1
    assert accept(folder, f"{A}/#part").status == 0
    return folder


def test_the_record_says_so_and_the_summary_counts_it(vouched):
    assert stored(vouched)[A]["vouched"] == {"reason": "opens in a browser", "over": "blocked"}
    result = vouched.run()
    assert (result.status, "1 vouched" in result.out) == (0, True)


def test_it_outlasts_the_wall_until_it_expires(vouched):
    before = vouched.read(STORE)
    assert "it is vouched for" in vouched.run("verify", "--all").words
    assert vouched.read(STORE) == before
    edit(vouched, A, checked_at=days_ago(91))
    assert vouched.run().status == 0
    vouched.run("verify")
    assert (statuses(vouched)[A], "vouched" in stored(vouched)[A]) == ("blocked", False)


@pytest.mark.parametrize(
    ("response", "status"), [(page(), "valid"), (Response(404), "invalid"), (redirect("http://10.0.0.1/"), "invalid")]
)
def test_a_real_answer_replaces_it(vouched, site, response, status):
    site.default = response
    vouched.run("verify", A)
    assert (statuses(vouched)[A], "vouched" in stored(vouched)[A]) == (status, False)


def test_it_needs_no_network_and_no_earlier_record(folder, web, monkeypatch):
    monkeypatch.setenv("PAI_DR_NO_WEB", "1")
    accept(folder.write({"a.md": citing(f"{A}?token=abcdef123")}), f"{A}?token=abcdef123")
    assert (folder.run().status, web.lookups, "abcdef123" in folder.read(STORE)) == (0, [], False)


@pytest.mark.parametrize("url", ["http://127.0.0.1/", "https://me:pw@docs.example/c", "https://trap.example/", B])
def test_a_forbidden_address_cannot_be_vouched_for(folder, web, site, url):
    web.names["trap.example"], site.routes["/b"] = ["10.0.0.1"], redirect("http://localhost/")
    folder.write({"a.md": citing(A, url)}).run("verify")
    before = folder.read(STORE)
    result = accept(folder, A, url)
    assert (result.status, "cannot be vouched for" in result.err, folder.read(STORE)) == (2, True, before)


def test_a_missing_reason_or_a_mistyped_url_is_refused(vouched):
    before = vouched.read(STORE)
    assert "needs a reason" in vouched.run("accept", A).err
    assert "no document cites" in accept(vouched, B).err
    assert vouched.read(STORE) == before


def test_a_private_host_can_be_vouched_for_once_it_was_verified_under_allow_host(folder, site):
    site.default = Response(405)
    folder.write({"a.md": citing(site.local())}).run("verify", "--allow-host", "127.0.0.1")
    assert (accept(folder, site.local()).status, folder.run().status) == (0, 0)


def test_it_drops_all_that_an_earlier_answer_said_of_fragments(folder, site):
    site.default = page()
    folder.write({"a.md": citing(f"{A}#gone", f"{A}#/route")}).run("verify")
    accept(folder, A)
    assert [key for key in stored(folder)[A] if "fragments" in key] == []
    assert folder.report()["summary"]["unchecked"] == 2
