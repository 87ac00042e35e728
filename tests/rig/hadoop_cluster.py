"""Hadoop's own daemons from Maven Central's jars, each a process on loopback."""

import json
import os
import random
import shlex
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self
from xml.sax.saxutils import escape

from rig import java

# Few cores share many short-lived JVMs.
JVM_FLAGS = [
    *java.QUICK_START,
    "--add-opens=java.base/java.lang=ALL-UNNAMED",
    "-Djava.net.preferIPv4Stack=true",
]
MAIN_CLASSES = {
    "namenode": "hdfs.server.namenode.NameNode",
    "datanode": "hdfs.server.datanode.DataNode",
    "resourcemanager": "yarn.server.resourcemanager.ResourceManager",
    "nodemanager": "yarn.server.nodemanager.NodeManager",
    "history": "mapreduce.v2.hs.JobHistoryServer",
}
DATA_NODES = 3
LOGGING = """log4j.rootLogger=WARN,console
log4j.appender.console=org.apache.log4j.ConsoleAppender
log4j.appender.console.target=System.err
log4j.appender.console.layout=org.apache.log4j.PatternLayout
log4j.appender.console.layout.ConversionPattern=%d %p %c{1}: %m%n
"""


def free_addresses(count: int) -> list[str]:
    """Below the ports that the kernel hands out, which a daemon or a connection could take meanwhile."""
    found: list[str] = []
    for port in random.sample(range(20_000, 32_000), 1000):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            found.append(f"127.0.0.1:{port}")
        if len(found) == count:
            break
    return found


def write_site_file(path: Path, properties: Mapping[str, object]) -> None:
    rows = [
        f"<property><name>{k}</name><value>{escape(str(v))}</value></property>" for k, v in properties.items()
    ]
    path.write_text("\n".join(["<configuration>", *rows, "</configuration>\n"]))


def get_json(url: str) -> Any:
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=30) as reply:
        return json.load(reply)


class HadoopCluster:
    """HDFS with three DataNodes, and after `start_yarn` YARN with one NodeManager."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.conf = self.folder / "conf"
        self.daemons: dict[str, subprocess.Popen[bytes]] = {}
        names = (
            "fs hdfs_web rm scheduler tracker admin yarn_web nm localizer nm_web shuffle history history_web"
        )
        self.at = dict(zip(names.split(), free_addresses(len(names.split())), strict=True))
        self.env = {
            "HADOOP_CONF_DIR": str(self.conf),
            "HADOOP_CLASSPATH": f"{self.folder}/jars/*",
            "JAVA_HOME": str(java.HADOOP.jdk),
        }

    def __enter__(self) -> Self:
        for name in ("conf", "logs", "jars"):
            (self.folder / name).mkdir(parents=True, exist_ok=True)
        for jar in map(Path, java.HADOOP.class_path.split(":")):
            # The NameNode's pages are only in HDFS's test jar. The others bring settings of their own.
            if "-tests" not in jar.name or jar.name.startswith("hadoop-hdfs"):
                (self.folder / "jars" / jar.name).unlink(missing_ok=True)
                (self.folder / "jars" / jar.name).symlink_to(jar)
        self._configure()
        with ExitStack() as undo:
            undo.callback(self.__exit__)
            if not (self.folder / "names").exists():
                assert self._start("namenode", "-format", "-nonInteractive").wait() == 0, self._logs()
            self._start("namenode")
            for number in range(DATA_NODES):
                self.start_data_node(number)
            state = f"http://{self.at['hdfs_web']}/jmx?qry=Hadoop:service=NameNode,name=FSNamesystemState"
            self._await(
                lambda: (
                    (bean := get_json(state)["beans"][0])["NumLiveDataNodes"] == DATA_NODES
                    and bean["FSState"] == "Operational"
                )
            )
            undo.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        # A NodeManager ends its containers only if it is asked nicely.
        if manager := self.daemons.get("nodemanager"):
            manager.terminate()
            with suppress(subprocess.TimeoutExpired):
                manager.wait(15)
        for name in list(self.daemons):
            self.kill(name)

    def start_data_node(self, number: int) -> None:
        data = f"-Ddfs.datanode.data.dir={self.folder}/blocks-{number}"
        self._start("datanode", data, name=f"datanode-{number}")

    def start_yarn(self) -> None:
        if "nodemanager" in self.daemons:
            return
        for daemon in ("resourcemanager", "nodemanager", "history"):
            self._start(daemon)
        metrics = f"http://{self.at['yarn_web']}/ws/v1/cluster/metrics"
        self._await(lambda: get_json(metrics)["clusterMetrics"]["activeNodes"] == 1)
        self._await(lambda: get_json(f"http://{self.at['history_web']}/ws/v1/history"))

    def kill(self, name: str) -> None:
        daemon = self.daemons.pop(name)
        daemon.kill()
        daemon.wait()

    def _start(self, daemon: str, *arguments: str, name: str = "") -> subprocess.Popen[bytes]:
        command = [f"{self.env['JAVA_HOME']}/bin/java", *JVM_FLAGS, "-Xmx512m", "-cp", self._class_path()]
        with (self.folder / "logs" / f"{name or daemon}.log").open("a") as log:
            self.daemons[name or daemon] = subprocess.Popen(
                [*command, f"org.apache.hadoop.{MAIN_CLASSES[daemon]}", *arguments],
                env=os.environ | self.env,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        return self.daemons[name or daemon]

    def _class_path(self) -> str:
        return f"{self.conf}:{self.env['HADOOP_CLASSPATH']}"

    def _logs(self) -> str:
        return "".join(f"\n{log}:\n{log.read_text()[-1500:]}" for log in (self.folder / "logs").glob("*.log"))

    def _await(self, is_ready: Callable[[], object]) -> None:
        deadline = time.monotonic() + 300
        while True:
            with suppress(OSError, LookupError, ValueError):
                if is_ready():
                    return
            alive = all(daemon.poll() is None for daemon in self.daemons.values())
            assert alive and time.monotonic() < deadline, f"Hadoop did not start:{self._logs()}"
            time.sleep(0.3)

    def _configure(self) -> None:
        (self.conf / "log4j.properties").write_text(LOGGING)
        write_site_file(
            self.conf / "core-site.xml",
            {"fs.defaultFS": f"hdfs://{self.at['fs']}", "hadoop.tmp.dir": self.folder / "tmp"},
        )
        any_port = "127.0.0.1:0"
        write_site_file(
            self.conf / "hdfs-site.xml",
            {
                "dfs.namenode.http-address": self.at["hdfs_web"],
                "dfs.namenode.name.dir": self.folder / "names",
                "dfs.namenode.safemode.extension": 0,
                "dfs.replication": 2,
                "dfs.datanode.hostname": "127.0.0.1",
                "dfs.datanode.address": any_port,
                "dfs.datanode.http.address": any_port,
                "dfs.datanode.ipc.address": any_port,
                "dfs.client.block.write.replace-datanode-on-failure.best-effort": "true",
                "dfs.client.block.write.locateFollowingBlock.initial.delay.ms": 20,
                "dfs.client.block.write.locateFollowingBlock.retries": 10,
            },
        )
        write_site_file(
            self.conf / "yarn-site.xml",
            {
                "yarn.resourcemanager.address": self.at["rm"],
                "yarn.resourcemanager.scheduler.address": self.at["scheduler"],
                "yarn.resourcemanager.resource-tracker.address": self.at["tracker"],
                "yarn.resourcemanager.admin.address": self.at["admin"],
                "yarn.resourcemanager.webapp.address": self.at["yarn_web"],
                "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms": 100,
                "yarn.nodemanager.hostname": "127.0.0.1",
                "yarn.nodemanager.bind-host": "127.0.0.1",
                "yarn.nodemanager.address": self.at["nm"],
                "yarn.nodemanager.localizer.address": self.at["localizer"],
                "yarn.nodemanager.webapp.address": self.at["nm_web"],
                "yarn.nodemanager.resourcemanager.connect.retry-interval.ms": 500,
                "yarn.nodemanager.log-dirs": self.folder / "logs/containers",
                "yarn.nodemanager.aux-services": "mapreduce_shuffle",
                "yarn.nodemanager.resource.memory-mb": 6144,
                "yarn.nodemanager.admin-env": "MALLOC_ARENA_MAX=4",  # As Hadoop's own scripts have it.
                "yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage": 99.5,
                "yarn.scheduler.minimum-allocation-mb": 256,
            },
        )
        write_site_file(
            self.conf / "capacity-scheduler.xml",
            {
                "yarn.scheduler.capacity.root.queues": "default",
                "yarn.scheduler.capacity.root.default.capacity": 100,
                "yarn.scheduler.capacity.maximum-am-resource-percent": 0.6,
                "yarn.scheduler.capacity.node-locality-delay": -1,
            },
        )
        flags = " ".join(JVM_FLAGS)
        write_site_file(
            self.conf / "mapred-site.xml",
            {
                "mapreduce.framework.name": "yarn",
                "mapreduce.application.classpath": self._class_path().replace(":", ","),
                "mapreduce.shuffle.port": self.at["shuffle"].split(":")[1],
                "mapreduce.jobhistory.address": self.at["history"],
                "mapreduce.jobhistory.webapp.address": self.at["history_web"],
                "mapreduce.jobhistory.admin.address": any_port,
                "mapreduce.client.submit.file.replication": 2,
                "mapreduce.map.java.opts": flags,
                "mapreduce.reduce.java.opts": flags,
                "yarn.app.mapreduce.am.command-opts": f"-Xmx512m -XX:CompressedClassSpaceSize=128m {flags}",
                "yarn.app.mapreduce.am.resource.mb": 1024,
                "yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms": 100,
            },
        )


def main(folder: Path) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), HadoopCluster(folder) as cluster:
        cluster.start_yarn()
        settings = cluster.folder / "env.sh"
        settings.write_text(
            "".join(f"export {name}={shlex.quote(value)}\n" for name, value in cluster.env.items())
        )
        print(f"HDFS is at http://{cluster.at['hdfs_web']}/ and YARN at http://{cluster.at['yarn_web']}/")
        print(f"In another terminal:\n  . {settings}\n  nutch crawl hdfs:///mycrawl URL", flush=True)
        signal.pause()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
