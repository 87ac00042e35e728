"""What only a real YARN shows: the shipped program, failed attempts, and a driver or a DataNode that dies."""

import contextlib
import os
import re
import signal
from pathlib import Path

import pytest

from rig import dumps
from rig.cluster import wait_until
from rig.paths import GOLDEN

URLS = 300_000
PATIENCE = 300


@pytest.fixture
def seeds(yarn):
    return yarn.write("seeds.txt", "".join(f"http://host{n % 997}.test/{n}\n" for n in range(URLS)).encode())


def total_urls(nutch, crawldb):
    return int(re.search(r"TOTAL urls:\t(\d+)", nutch("readdb", crawldb, "-stats").stdout)[1])


def children_of(pid):
    with contextlib.suppress(OSError):
        return [
            int(child)
            for file in Path(f"/proc/{pid}/task").glob("*/children")
            for child in file.read_text().split()
        ]
    return []


def descendants(pid):
    return [each for child in children_of(pid) for each in (child, *descendants(child))]


def freeze_a_task(hadoop_cluster, role):
    """Stops the native program of a running attempt, and returns its id."""
    found = []

    def look():
        for pid in descendants(hadoop_cluster.daemons["nodemanager"].pid):
            with contextlib.suppress(OSError):
                words = Path(f"/proc/{pid}/cmdline").read_text().split("\0")
                if words[0].endswith("/loader") and role in words:
                    os.kill(pid, signal.SIGSTOP)
                    found.append(pid)
                    return True
        return False

    wait_until(look, PATIENCE)
    return found[0]


def running_jobs(yarn):
    return (yarn.yarn("apps?states=ACCEPTED,RUNNING")["apps"] or {}).get("app", [])


def test_a_killed_attempt_is_run_again(nutch, yarn, seeds, hadoop_cluster):
    with nutch.start("inject", yarn / "db", seeds, props={"mapreduce.job.reduces": 2}) as inject:
        task = freeze_a_task(hadoop_cluster, "map")
        mapped = set(re.findall(r" (/\S+)$", Path(f"/proc/{task}/maps").read_text(), re.MULTILINE))
        os.kill(task, signal.SIGKILL)
        output, log = inject.communicate(timeout=PATIENCE)
    assert mapped and all(path.startswith(str(hadoop_cluster.folder)) for path in mapped), (
        "it uses what was shipped"
    )
    assert f"Seeds: {URLS:,} new" in output, log
    assert re.search(r"attempt_\S+_m_\S+ failed: the task's program was ended by signal 9", log)
    assert f"added {URLS:,}" in log
    assert total_urls(nutch, yarn / "db") == URLS

    job = re.search(r"job_\d+_\d+", log)[0]
    groups = yarn.history(f"jobs/{job}/counters")["jobCounters"]["counterGroup"]
    (ours,) = (group["counter"] for group in groups if group["counterGroupName"] == "Nuthatch")
    assert {counter["name"]: counter["totalCounterValue"] for counter in ours}["added"] == URLS


def test_a_failed_job_names_its_cause(nutch, yarn, unhurried):
    crawl = yarn.put(GOLDEN / "crawl", "crawl")
    part = "crawl/crawldb/current/part-r-00000/data"
    yarn.write(part, yarn.read(part)[:-20])
    result = nutch(
        "dedup", f"{crawl}/crawldb", props={"mapreduce.map.maxattempts": 1}, check=False, timeout=PATIENCE
    )
    assert f"nutch dedup: dedup failed: {yarn / part} is damaged at byte" in result.stderr.splitlines()[-1]


@pytest.mark.parametrize("with_its_java", [False, True])
def test_a_killed_driver_leaves_nothing_and_is_resumed(
    nutch, yarn, seeds, hadoop_cluster, with_its_java, unhurried
):
    crawldb = yarn.put(GOLDEN / "crawl/crawldb", "db")
    before = dumps.statuses(nutch, crawldb)
    with nutch.start("inject", crawldb, seeds, env={"TMPDIR": str(nutch.cwd)}) as inject:
        freeze_a_task(hadoop_cluster, "reduce")
        (orphan,) = running_jobs(yarn)
        for pid in [*(descendants(inject.pid) if with_its_java else []), inject.pid]:
            os.kill(pid, signal.SIGKILL)
    if not with_its_java:
        wait_until(lambda: not running_jobs(yarn), PATIENCE)
    assert dumps.statuses(nutch, crawldb) == before

    nutch("inject", crawldb, seeds, timeout=PATIENCE)
    assert yarn.yarn(f"apps/{orphan['id']}")["app"]["finalStatus"] == "KILLED"
    assert total_urls(nutch, crawldb) == len(before) + URLS
    assert [name for name in yarn.names("db") if name.startswith((".work", ".nuthatch"))] == []


def test_a_lost_data_node_loses_nothing(nutch, yarn, seeds, hadoop_cluster, cleanup, unhurried):
    """It comes last, as the tests' own client does not pass over a dead DataNode."""
    with nutch.start("inject", yarn / "db", seeds, props={"mapreduce.job.reduces": 2}) as inject:
        task = freeze_a_task(hadoop_cluster, "map")
        hadoop_cluster.kill("datanode-0")
        cleanup.callback(hadoop_cluster.start_data_node, 0)
        os.kill(task, signal.SIGCONT)
        output, log = inject.communicate(timeout=PATIENCE)
    assert f"Seeds: {URLS:,} new" in output, log
    for _ in range(5):  # The NameNode goes on sending readers to the dead one.
        assert total_urls(nutch, yarn / "db") == URLS
