"""Wall time, CPU time and peak memory of a command with all its descendants."""

import contextlib
import os
import re
import resource
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.report import megabytes
from rig.nutch import clean_environment

SAMPLE_SECONDS = 0.02
COST_COLUMNS = ["wall", "CPU", "peak memory"]


@dataclass(frozen=True)
class Cost:
    wall: float = 0
    cpu: float = 0
    memory: int = 0  # The largest sum of resident sets; pages that processes share count once for each.
    exit_code: int = 0

    def __add__(self, later: Cost) -> Cost:
        return Cost(self.wall + later.wall, self.cpu + later.cpu, max(self.memory, later.memory))

    def cells(self) -> list[str]:
        return [f"{self.wall:.2f} s", f"{self.cpu:.2f} s", megabytes(self.memory)]


def private_bytes(pid: int) -> int:
    """Anonymous memory: mapped index files are the kernel's cache."""
    return int(re.findall(r"RssAnon:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) * 1024


def _resident_bytes(pid: int) -> int:
    total = 0
    with contextlib.suppress(OSError):  # It has just ended.
        total += int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * resource.getpagesize()
        threads = list(Path(f"/proc/{pid}/task").iterdir())
        program = Path(f"/proc/{pid}/exe").readlink()
        # A JVM has many threads to ask, and a child that it has just forked would show its heap again.
        for thread in threads if program.name != "java" else []:
            total += sum(_resident_bytes(int(child)) for child in (thread / "children").read_text().split())
    return total


def measure(
    command: Sequence[object],
    log: Path,
    env: Mapping[str, str] | None = None,
    good_codes: Sequence[int] = (0,),
    sample_seconds: float = SAMPLE_SECONDS,
    stdin: Path = Path(os.devnull),
) -> Cost:
    """Runs `command` in the folder of `log`, and appends its output there."""
    samples = [0]
    done = threading.Event()

    def sample(pid: int) -> None:
        while not done.wait(sample_seconds):
            samples.append(_resident_bytes(pid))

    os.sync()  # Writes left over from earlier work are no part of this cost.
    with log.open("a") as output, stdin.open() as typed:
        start = time.perf_counter()
        process = subprocess.Popen(
            [str(word) for word in command],
            cwd=log.parent,
            env=clean_environment() | dict(env or {}),
            stdin=typed,
            stdout=output,
            stderr=output,
        )
        threading.Thread(target=sample, args=(process.pid,), daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        done.set()
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode in good_codes, f"{command} exited {process.returncode}; see {log}"
    return Cost(wall, usage.ru_utime + usage.ru_stime, max(samples), process.returncode)
