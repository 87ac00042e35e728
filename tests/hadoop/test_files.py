"""HDFS as the driver and the readers meet it: names, errors, redirects, locks and replacing a table."""

import json
import signal

import pytest

from rig import dumps
from rig.cluster import wait_until
from rig.hadoop_cluster import write_site_file
from rig.paths import GOLDEN
from rig.scripted_server import Reply


@pytest.fixture
def crawldb(hdfs):
    return hdfs.put(GOLDEN / "crawl/crawldb", "a b%20+ü&/crawldb")


def test_each_way_to_name_a_path(nutch, hdfs, crawldb):
    expected = nutch("readdb", GOLDEN / "crawl/crawldb", "-stats").stdout.splitlines()[1:]
    within = crawldb.removeprefix(hdfs.setting("fs.defaultFS"))
    web = f"webhdfs://{hdfs.setting('dfs.namenode.http-address')}{within}"
    for path in (crawldb, f"hdfs://{within}", f"{crawldb}/../crawldb//", web):
        assert nutch("readdb", path, "-stats").stdout.splitlines()[1:] == expected
    assert nutch("readdb", web, "-stats", env={"HADOOP_CONF_DIR": ""}).stdout.splitlines()[1:] == expected


def test_errors_name_their_cause(nutch, hdfs, crawldb):
    def error(*words, **env):
        result = nutch(*words, env=env, check=False)
        assert result.returncode == 255
        return result.stderr

    assert f"no crawldb at {hdfs / 'absent'}" in error("readdb", hdfs / "absent", "-stats")
    assert "names no NameNode" in error("readdb", "hdfs:///db", "-stats", HADOOP_CONF_DIR="")
    assert "HADOOP_CONF_DIR" in error("readdb", "hdfs:///db", "-stats", HADOOP_CONF_DIR="absent")
    assert "127.0.0.1 port 1" in error("readdb", "webhdfs://127.0.0.1:1/db", "-stats")
    assert "Permission denied: user=visitor" in error("dedup", crawldb, HADOOP_USER_NAME="visitor")
    assert "for a variable" in error("mergedb", hdfs / "${user.name}", crawldb)
    for path in ("hdfs:/db", "viewfs://cluster/db", "file:///db"):
        assert f"{path} is neither a plain local path" in error("mergedb", path, crawldb)
    assert not list(nutch.cwd.iterdir())
    assert "no Hadoop here" in error("dedup", crawldb, HADOOP_CLASSPATH="", PATH="/usr/bin:/bin")


def test_a_standby_is_passed_over(nutch, hdfs, crawldb, serve, tmp_path):
    refusal = {"exception": "StandbyException", "message": "Operation category READ is not supported"}
    standby = serve()
    standby.default = Reply(json.dumps({"RemoteException": refusal}), status=403)
    addresses = ["127.0.0.1:1", standby.url("")[len("http://") :], hdfs.setting("dfs.namenode.http-address")]
    write_site_file(
        tmp_path / "hdfs-site.xml",
        {"dfs.ha.namenodes.pair": "n0, n1, n2"}
        | {f"dfs.namenode.http-address.pair.n{n}": address for n, address in enumerate(addresses)},
    )
    path = crawldb.replace(hdfs.setting("fs.defaultFS"), "hdfs://pair")
    assert "TOTAL urls" in nutch("readdb", path, "-stats", env={"HADOOP_CONF_DIR": str(tmp_path)}).stdout
    assert len(standby.paths()) == 1


def test_a_replacement_cut_short_is_finished_by_the_next_command(nutch, hdfs):
    """The state between the two renames that swap a table."""
    hdfs.put(GOLDEN / "crawl-block/crawldb/current", "db/.nuthatch-swap-current/previous")
    hdfs.put(GOLDEN / "crawl/crawldb/current", "db/.nuthatch-swap-current/next")
    assert dumps.dump(nutch, "readdb", hdfs / "db") == dumps.dump(nutch, "readdb", GOLDEN / "crawl/crawldb")
    nutch("mergedb", hdfs / "db", hdfs / "db")
    assert hdfs.names("db") == ["current", "old"]


def test_writers_take_turns(nutch, hdfs, crawldb, cleanup, tmp_path):
    """A JDK that never starts keeps the first writer where it has the lock."""
    (tmp_path / "jdk/bin").mkdir(parents=True)
    for name in ("java", "javac"):
        (tmp_path / "jdk/bin" / name).write_text("#!/bin/sh\nexec cat >/dev/null\n")
        (tmp_path / "jdk/bin" / name).chmod(0o755)

    def start_holder():
        env = {"JAVA_HOME": str(tmp_path / "jdk"), "XDG_CACHE_HOME": str(tmp_path), "TMPDIR": str(tmp_path)}
        holder = cleanup.enter_context(nutch.start("dedup", crawldb, env=env))
        cleanup.callback(holder.kill)
        wait_until(lambda: hdfs.names(f"{crawldb}/.work"))
        return holder

    holder = start_holder()
    assert "another nutch command is writing to" in nutch.fails("dedup", crawldb)
    assert "TOTAL urls" in nutch("readdb", crawldb, "-stats").stdout
    holder.kill()
    holder.wait()
    assert "Waiting" not in nutch("dedup", crawldb).stderr

    # A holder that has stopped looks the same as one whose machine has.
    start_holder().send_signal(signal.SIGSTOP)
    assert "Waiting to see that the last writer" in nutch("dedup", crawldb).stderr
    assert not [name for name in hdfs.names(crawldb) if name.startswith((".nuthatch", ".work"))]
