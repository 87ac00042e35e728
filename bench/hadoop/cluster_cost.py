"""What a command costs a whole cluster that this process started."""

import contextlib
import ctypes
import os
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rig.cluster import wait_until
from rig.hadoop import Hdfs
from rig.nutch import clean_environment

PR_SET_CHILD_SUBREAPER = 36


@dataclass(frozen=True)
class ClusterCost:
    wall: float
    cpu: float  # Of the driver, Hadoop's daemons and every container.
    log: str


def keep_orphans() -> None:
    """YARN ends a container's shell before its JVM, whose CPU time would then go to init."""
    assert ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0


def _cpu_of_tree(pid: int) -> float:
    seconds = 0.0
    with contextlib.suppress(OSError):
        fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
        seconds = sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            with contextlib.suppress(OSError):
                seconds += sum(_cpu_of_tree(int(child)) for child in children.read_text().split())
    return seconds


def measure_on(hdfs: Hdfs, command: Sequence[object]) -> ClusterCost:
    cpu, start = _cpu_of_tree(os.getpid()), time.perf_counter()
    words = [str(word) for word in command]
    result = subprocess.run(words, env=clean_environment() | hdfs.env, capture_output=True, text=True)
    wall = time.perf_counter() - start
    assert result.returncode == 0, f"{words} exited {result.returncode}:\n{result.stdout}{result.stderr}"
    wait_until(lambda: hdfs.yarn("metrics")["clusterMetrics"]["containersAllocated"] == 0, 120)
    return ClusterCost(wall, _cpu_of_tree(os.getpid()) - cpu, result.stdout + result.stderr)
