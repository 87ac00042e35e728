"""Plays the story once without faults, and then tries its steps with one each."""

import contextlib
import os
import random
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from faults.other_scenes import DeployScene, RepairScene
from faults.scene import Scene, copy_folder
from faults.story import STORY, write_inputs
from rig.scripted_server import ScriptedServer

# The calls that these faults can strike, as in shim.cc. The others strike any.
STRIKES = {
    "full": ("write", "create", "mkdir", "link"),
    "write": ("write", "sync"),
    "rename": ("rename", "exchange"),
}
SCENE_KINDS: dict[str, type[Scene]] = {"deploy": DeployScene, "repair": RepairScene}


@contextlib.contextmanager
def rehearsed() -> Iterator[list[Scene]]:
    # Real syncs would only take time: they are judged from the log.
    memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
    with tempfile.TemporaryDirectory(dir=memory) as scratch, ScriptedServer() as site:
        home = Path(scratch).resolve()
        write_inputs(home / "inputs", site.url(""))
        latest = home / "empty"
        latest.mkdir()
        scenes = [SCENE_KINDS.get(step.name, Scene)(step, home, site) for step in STORY]
        for scene in scenes:
            copy_folder(latest, scene.start)
            scene.prepare()
            scene.rehearse()
            latest = scene.start.with_suffix(".after") if scene.step.is_kept else latest
        yield scenes


def run_trial(scenes: list[Scene], seed: int) -> bool:
    """Seeds take the scenes in turn. Half of the kills are at a rename or just after it."""
    chance = random.Random(seed)
    scene = scenes[seed % len(scenes)]
    fault = chance.choice(scene.faults)
    names = [call[0] for call in scene.clean.calls if call[0] in STRIKES.get(fault, call[:1])]
    near = [n + d for n, name in enumerate(names) if name in STRIKES["rename"] for d in (0, 1)]
    at = chance.choice(
        near if near and fault not in STRIKES and chance.random() < 0.5 else range(len(names) or 1)
    )
    try:
        return scene.strike(fault, at)
    except (AssertionError, subprocess.TimeoutExpired) as error:
        raise AssertionError(f"seed {seed}, {scene.step.name}, {fault} {at} {error}") from error
