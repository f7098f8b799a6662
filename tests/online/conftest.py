import pytest

from tests.online.server import web

__all__ = ["web"]


@pytest.fixture
def site(web):
    return web.site()
