"""A sample of the crash trials, and what holds of each writing command's run without faults."""

import pytest

from faults import durability, trials
from faults.story import STORY

STEPS = {step.name: number for number, step in enumerate(STORY)}


@pytest.fixture(scope="module")
def scenes():
    with trials.rehearsed() as rehearsed:
        yield rehearsed


@pytest.mark.parametrize("step", STEPS)
def test_all_is_synced_before_it_is_published(scenes, step):
    scene = scenes[STEPS[step]]
    assert any(call[0] == "write" for call in scene.clean.calls)
    assert list(durability.lapses(scene.clean.calls, str(scene.folder))) == []


def test_a_missing_sync_would_be_seen(scenes):
    scene = scenes[STEPS["updatedb-again"]]
    for ending in ("/data", "/part-r-00000", "/crawldb"):
        calls = [call for call in scene.clean.calls if call[0] != "sync" or not call[1].endswith(ending)]
        assert list(durability.lapses(calls, str(scene.folder)))


@pytest.mark.parametrize("step", [step.name for step in STORY if step.is_exclusive])
def test_a_second_writer_is_refused(scenes, step):
    assert "another nutch command is writing to" in scenes[STEPS[step]].meet_rival()


def test_seeded_faults_lose_nothing(scenes):
    struck = [trials.run_trial(scenes, seed) for seed in range(2 * len(scenes))]
    assert sum(struck) > 0.9 * len(struck)
