import pytest

from tests.stage.support import Run


@pytest.fixture
def run(tmp_path):
    """A run at the citations stage whose wave 1 is empty."""
    copy = Run.copy_of("halts", tmp_path)
    return copy.write({"wave-1/costs.md": None, "url-checks.json": "{}"})


@pytest.fixture
def passing(tmp_path):
    return Run.copy_of("advances", tmp_path)


@pytest.fixture
def failing(tmp_path):
    return Run.copy_of("halts", tmp_path)
