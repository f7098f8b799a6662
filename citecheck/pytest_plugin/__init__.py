"""`pytest --citecheck`. pytest loads this in every run, so without the flag it imports and does nothing."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("citecheck")
    group.addoption("--citecheck", action="store_true", help="add a test for each document's citations, and for Gate C")
    group.addoption("--citecheck-strict", action="store_true", help="as --citecheck, and warnings fail too")


def pytest_configure(config: pytest.Config) -> None:
    strict = config.getoption("citecheck_strict")
    if strict or config.getoption("citecheck"):
        from citecheck.pytest_plugin.collection import Collection

        config.addinivalue_line("markers", "citecheck: a test that --citecheck added")
        config.pluginmanager.register(Collection(config, strict), "citecheck-collection")
