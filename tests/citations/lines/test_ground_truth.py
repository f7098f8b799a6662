"""No repair is wrong and no stale citation passes, whatever is done to the code and the documents.

docs/measurements.md has the command for a long run.
"""

import os
from collections import Counter

import pytest

from tests.citations.lines.rewriting import RewritingWorld
from tests.citations.lines.truth import World
from tests.support import Repo

SEEDS = int(os.environ.get("CITECHECK_TEST_SEEDS", "10"))
FIRST_SEED = int(os.environ.get("CITECHECK_TEST_FIRST_SEED", "0"))


# Each of these found a fault of its own kind in a long run.
ONCE_WRONG = (14, 149, 203, 282, 455, 634, 717, 769, 802, 836, 1132, 1177, 2137, 2321)
ONCE_WRONG += (2247, 2617, 3023, 3762, 3799)
ONCE_WRONG_REWRITTEN = (10142, 20046, 30017, 30068, 30074, 40048, 40057, 40072, 60062, 80111, 80530, 80686)
ONCE_WRONG_REWRITTEN += (910042, 910539, 910587, 920166, 930139, 930208, 940267, 940614)
ONCE_WRONG_REWRITTEN += (950088, 950199, 950329, 950429, 950618, 970406)


@pytest.mark.parametrize("seed", ONCE_WRONG)
def test_a_history_that_was_once_misread(tmp_path, seed):
    assert not World(Repo(tmp_path / "repo").init(), seed, pins=seed % 2).run(steps=8).faults


@pytest.mark.parametrize("seed", ONCE_WRONG_REWRITTEN)
def test_a_rewritten_history_that_was_once_misread(tmp_path, seed):
    assert not RewritingWorld(Repo(tmp_path / "repo").init(), seed, pins=seed % 2).run(steps=8).faults


def test_every_pass_and_every_repair_is_true(tmp_path):
    tally, faults = Counter(), {}
    for seed in range(FIRST_SEED, FIRST_SEED + SEEDS):
        world = RewritingWorld(Repo(tmp_path / str(seed)).init(), seed, pins=seed % 2).run(steps=8)
        if world.faults:
            faults[seed] = world.faults
        tally += world.tally
        print(seed, [fault[0] for fault in world.faults], dict(tally), flush=True)
    assert not faults
    assert tally["moved intact"] > 20 * SEEDS
    assert tally["abstained"] <= 0.05 * tally["moved intact"]
    assert tally["false alarm"] <= 0.01 * tally["verdicts"]
