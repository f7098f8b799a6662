"""The address policy. The resolver and the connector are fakes, so a forbidden address is only ever a string."""

import socket
from ipaddress import ip_address

import pytest

from citecheck.core.errors import CitecheckError
from citecheck.online.options import allow_hosts
from citecheck.online.verifier import NetworkDownError, verify_urls
from citecheck.web.addresses import is_public_address
from tests.online.helpers import get, options, record
from tests.online.server import page, redirect

FORBIDDEN_ADDRESSES = """0.0.0.0 10.0.0.1 100.64.0.1 127.0.0.1 168.63.129.16 169.254.169.254 172.16.0.1 192.0.0.8
    192.88.99.1 192.168.1.1 198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 ::127.0.0.1 ::ffff:127.0.0.1 ::ffff:100.64.0.1
    ::ffff:0:7f00:1 64:ff9b::7f00:1 64:ff9b:1::1 2001::1 2001:db8::1 2002:7f00:1:: 3fff::1 5f00::1 fd00:ec2::254
    fe80::1 fec0::1 ff02::1""".split()
SPELLINGS = """2130706433 0x7f000001 017700000001 0177.0.0.1 0x7f.1 127.1 0 ①②⑦。0。0。1 %31%32%37.0.0.1 127.0.0.1.
    localhost LOCALHOST. a.localhost metadata.google.internal user:pw@docs.example docs.example@10.0.0.1""".split()
FORBIDDEN_URLS = [
    *(f"http://{f'[{address}]' if ':' in address else address}/" for address in FORBIDDEN_ADDRESSES),
    *(f"http://{host}/" for host in SPELLINGS),
    "http://10.0.0.1\\@docs.example/",
    "file:///etc/passwd",
    "ftp://docs.example/",
]


def test_a_forbidden_url_is_neither_looked_up_nor_connected_to(web):
    for url in FORBIDDEN_URLS:
        assert get(url).fault.kind == "forbidden", url
        assert record(url)["status"] == "invalid", url
    assert (web.lookups, web.connections) == ([], [])


def test_one_forbidden_answer_condemns_a_name(web, site):
    for address in FORBIDDEN_ADDRESSES:
        web.names["trap.example"] = [*web.names[site.name], address]
        row = record("http://trap.example/")
        assert (row["status"], row["forbidden"]) == ("invalid", "host"), address
    assert web.connections == []


def test_redirects_and_refreshes_meet_the_same_policy(web, site):
    web.names["trap.example"] = ["10.0.0.1"]
    for url in [*FORBIDDEN_URLS, "http://trap.example/"]:
        routes = [redirect(url.encode().decode("latin-1"))]
        if url.startswith("http"):
            routes.append(page(head=f'<meta http-equiv="refresh" content="0;url={url}">'))
        for site.default in routes:
            row = record("http://docs.example/a")
            assert (row["status"], row["forbidden"]) == ("invalid", "redirect"), url
    assert set(web.connections) == {(*web.names[site.name], 80)}


def test_so_does_the_probe(web, site):
    site.routes["/a"], site.default = page(), redirect("http://10.0.0.1/")
    assert record("http://docs.example/a", tier="thorough")["status"] == "valid"
    assert len(site.requests) == 2
    assert set(web.connections) == {(*web.names[site.name], 80)}


def test_a_name_that_changes_its_address_is_resolved_once(web, site):
    (first,) = web.names[site.name]
    answers = iter([[first]])
    web.names[site.name] = lambda: next(answers, ["10.0.0.1"])
    site.routes = {"/a": redirect(site.url("/b"), headers={"Connection": "close"}), "/b": page()}
    assert record("http://docs.example/a")["status"] == "valid"
    assert (web.lookups, web.connections) == ([site.name], [(first, 80), (first, 443)])


@pytest.mark.parametrize("address", ["11.0.0.1", "172.32.0.1", "2600::1", "::ffff:11.0.0.1", "64:ff9b::b00:1"])
def test_public_addresses(address):
    assert is_public_address(ip_address(address))


@pytest.mark.parametrize("entry", ["wiki.example", "WIKI.example.", "10.1.2.3", "10.1.0.0/16"])
def test_allowing_a_host_opens_it_and_nothing_else(web, entry):
    wiki = web.site("wiki.example", "10.1.2.3")
    web.names |= {"db.example": ["10.2.0.1"], "sub.wiki.example": ["10.2.0.1"]}
    wiki.routes["/a"] = page()
    assert record(wiki.url("/a"), allow=[entry])["status"] == "valid"
    for other in ("db.example", "sub.wiki.example", "10.2.0.1", "localhost", "[::1]"):
        wiki.default = redirect(f"http://{other}/")
        assert record(wiki.url("/b"), allow=[entry])["forbidden"] == "redirect"
    assert set(web.connections) == {("10.1.2.3", 443)}


@pytest.mark.parametrize("address", ["169.254.169.254", "::ffff:169.254.169.254", "fd00:ec2::254"])
def test_an_allowed_name_does_not_open_a_metadata_address(web, address):
    web.names["wiki.example"] = [address]
    assert record("http://wiki.example/", allow=["wiki.example"])["forbidden"] == "host"
    assert web.connections == []


@pytest.mark.parametrize("entry", ["", "*", "*.example", "https://a.example", "a.example:80", "10.0.0.0/99"])
def test_what_cannot_be_allowed(entry):
    with pytest.raises(CitecheckError, match="cannot be allowed"):
        allow_hosts([entry])


def test_no_such_host_is_invalid_only_beside_a_host_that_answers(web, site):
    site.default = page()
    web.names["slow.example"] = socket.gaierror(socket.EAI_AGAIN, "Try again")
    web.names["shut.example"] = ["11.9.9.9"]
    dead = ["https://gone.example/", "https://shut.example/", "https://slow.example/", "https://x.invalid/"]
    with pytest.raises(NetworkDownError, match="4 URLs got no answer"):
        verify_urls(dead, options())
    assert set(web.lookups) == {"gone.example", "shut.example", "slow.example"}
    rows = verify_urls([site.url(), *dead], options())
    assert [row["status"] for row in rows] == ["valid", "invalid", "blocked", "blocked", "invalid"]
    assert rows[1]["notes"] == "no such host: gone.example"
