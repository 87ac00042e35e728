"""The fuzz targets without libFuzzer: on their seeds, on seeded changes to those, and on past finds."""

import random
import resource
import subprocess

import pytest

from fuzz.seeds import KEPT, SEEDS
from rig.paths import BUILD


def changed(seed, chance):
    data = bytearray(seed)
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(data) + 1)
        data[at : at + 1] = chance.choice(
            [b"", b"\0", b"\x7f", b"\xff", chance.randbytes(1), seed[at : at + 9]]
        )
    return data


@pytest.mark.parametrize("target", SEEDS)
def test_any_input_is_read_or_refused(target, tmp_path):
    seeds = list(SEEDS[target]())
    chance = random.Random(target)
    inputs = [*seeds, *(changed(chance.choice(seeds), chance) for _ in range(300))]
    for number, data in enumerate(inputs):
        (tmp_path / str(number)).write_bytes(data)
    result = subprocess.run(
        [BUILD / "bin/fuzz_replay", target, *KEPT.glob(f"{target}/*"), *map(str, range(len(inputs)))],
        cwd=tmp_path,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30)),
        capture_output=True,
        timeout=60,
    )
    assert result.returncode == 0, result.stderr[-500:]
    assert result.stderr.count(b"\n") >= len(inputs)
