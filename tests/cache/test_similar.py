"""Guesses at a name that is not there."""

import pytest

from citecheck.cache.similar import similar
from citecheck.cache.store import Cache


@pytest.mark.parametrize("written", ["xonnection-Pool", "connection-pool-x", "conneciton-pool"])
def test_a_slip_at_either_end_is_found_among_very_many_names(written):
    names = {f"{letter}-step-{n}-{letter}" for letter in "acdkxz" for n in range(2000)} | {"Connection-pool"}
    assert similar(Cache(), written, names) == "Connection-pool"
