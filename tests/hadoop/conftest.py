"""One cluster for all of these tests: their own, or the running one whose directory NUTHATCH_HADOOP names."""

import os
import shlex
import uuid
from pathlib import Path

import pytest

from rig.hadoop import Hdfs
from rig.hadoop_cluster import HadoopCluster, write_site_file


@pytest.fixture(scope="session")
def hadoop_cluster(tmp_path_factory):
    if "NUTHATCH_HADOOP" in os.environ:
        pytest.skip("it starts or stops daemons, so it needs a cluster of its own")
    with HadoopCluster(tmp_path_factory.mktemp("hadoop")) as cluster:
        yield cluster


@pytest.fixture(scope="session")
def hadoop_env(request):
    if folder := os.environ.get("NUTHATCH_HADOOP"):
        words = shlex.split(Path(folder, "env.sh").read_text())
        return dict(word.split("=", 1) for word in words if word != "export")
    return request.getfixturevalue("hadoop_cluster").env


@pytest.fixture(scope="session")
def local_runner_env(hadoop_env, tmp_path_factory):
    conf = tmp_path_factory.mktemp("local-runner")
    for name in ("core-site.xml", "hdfs-site.xml", "log4j.properties"):
        (conf / name).symlink_to(Path(hadoop_env["HADOOP_CONF_DIR"], name))
    write_site_file(
        conf / "mapred-site.xml",
        {
            "mapreduce.jobtracker.staging.root.dir": conf / "staging",
            "mapreduce.local.map.tasks.maximum": 4,
            "mapreduce.local.reduce.tasks.maximum": 4,
        },
    )
    return hadoop_env | {"HADOOP_CONF_DIR": str(conf)}


def corner(env, monkeypatch):
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("HADOOP_HOME", raising=False)
    return Hdfs(env, f"/tests/{uuid.uuid4().hex[:8]}")


@pytest.fixture
def hdfs(local_runner_env, monkeypatch):
    """An empty directory on HDFS. Jobs go through the bridge to Hadoop's local runner, which is quick."""
    return corner(local_runner_env, monkeypatch)


@pytest.fixture
def yarn(request, hadoop_env, monkeypatch):
    """The same, but jobs run on YARN."""
    if "NUTHATCH_HADOOP" not in os.environ:
        request.getfixturevalue("hadoop_cluster").start_yarn()
    return corner(hadoop_env, monkeypatch)


@pytest.fixture
def unhurried():
    if "NUTHATCH_TEST_YARN" not in os.environ:
        pytest.skip("it takes minutes on YARN; `tests/run hadoop` runs it")
