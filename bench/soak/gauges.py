"""What must stay flat, and the judgment of whether it has."""

import contextlib
import os
import statistics
from collections.abc import Mapping, Sequence
from pathlib import Path

from bench.measure import private_bytes
from bench.report import print_table

# A subject and a quantity, such as ("broker", "threads"), to its value.
Sample = dict[tuple[str, str], float]

# A late mean may pass the early one by a tenth, and by this much more.
SLACK = {"memory, MB": 1, "descriptors": 2, "threads": 1, "mappings": 10, "disk, MB": 0.1, "files": 10}


def family_of(pid: int) -> list[int]:
    """With its descendants."""
    family = [pid]
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        with contextlib.suppress(OSError):  # The thread or the child has just ended.
            for child in children.read_text().split():
                family += family_of(int(child))
    return family


def cpu_seconds(pid: int) -> float:
    """With that of its descendants, living or not."""
    ticks = 0
    for member in family_of(pid):
        ticks += sum(map(int, Path(f"/proc/{member}/stat").read_text().rpartition(")")[2].split()[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def _of_process(pid: int) -> dict[str, float]:
    total = dict.fromkeys(["memory, MB", "descriptors", "threads", "mappings"], 0.0)
    for member in family_of(pid):
        folder = Path(f"/proc/{member}")
        with contextlib.suppress(OSError, IndexError):  # It has just ended.
            total["memory, MB"] += private_bytes(member) / 1e6
            total["descriptors"] += len(list((folder / "fd").iterdir()))
            total["threads"] += len(list((folder / "task").iterdir()))
            total["mappings"] += (folder / "maps").read_bytes().count(b"\n")
    return total


def _of_folder(folder: Path) -> dict[str, float]:
    """Folders count as files, and a file with several names takes room once."""
    sizes, names = {}, 0
    for parent, folders, files in os.walk(folder):
        names += len(folders) + len(files)
        for name in files:
            with contextlib.suppress(FileNotFoundError):
                facts = Path(parent, name).stat()
                sizes[facts.st_ino] = facts.st_size
    return {"disk, MB": sum(sizes.values()) / 1e6, "files": names}


def take_sample(processes: Mapping[str, int], folders: Mapping[str, Path]) -> Sample:
    readings = [(name, _of_process(pid)) for name, pid in processes.items()]
    readings += [(name, _of_folder(folder)) for name, folder in folders.items()]
    return {(name, quantity): value for name, values in readings for quantity, value in values.items()}


def report_growth(samples: Sequence[Sample]) -> list[str]:
    """Prints the means of the second and the last quarter, and returns what is not flat.

    The first quarter fills the history and the caches. Means, because compaction and merges make sawteeth.
    """
    quarter = len(samples) // 4
    rows: dict[str, dict[str, str]] = {}
    grown = []
    for key in samples[0]:
        subject, quantity = key
        early = statistics.mean(sample[key] for sample in samples[quarter : 2 * quarter])
        late = statistics.mean(sample[key] for sample in samples[-quarter:])
        digits = 1 if quantity.endswith("MB") else 0
        row = rows.setdefault(subject, dict.fromkeys(SLACK, ""))
        row[quantity] = f"{early:,.{digits}f} → {late:,.{digits}f}"
        if late > 1.1 * early + SLACK[quantity]:
            grown.append(f"{subject}: {quantity}")
    table = [[subject, *row.values()] for subject, row in rows.items()]
    print_table("Means of the second quarter → the last", ["", *SLACK], table)
    return grown
