"""An installed Apache Nutch, tuned to be as quick as it can on one machine."""

import argparse
import os
import shutil
from collections.abc import Mapping
from pathlib import Path
from xml.sax.saxutils import escape

from bench.measure import Cost, measure
from bench.report import absolute_path
from rig import java
from rig.nutch import defines
from rig.paths import MissingError

CORES = len(os.sched_getaffinity(0))

TUNING = {
    "http.agent.name": "bench",
    # indexer-dummy only lists the URLs, so Nutch is spared the cost of Solr.
    "plugin.includes": "protocol-http|urlfilter-regex|parse-html|index-(basic|anchor)|indexer-dummy"
    "|scoring-opic|urlnormalizer-basic",
    # As quickly as the server allows, parsing while it fetches.
    "fetcher.server.delay": 0,
    "fetcher.threads.fetch": 16,
    "fetcher.threads.per.queue": 8,
    "fetcher.max.exceptions.per.queue": -1,
    "fetcher.queue.depth.multiplier": 1000,
    "fetcher.parse": "true",
    # The same pages and links as ours.
    "http.content.limit": -1,
    "db.max.outlinks.per.page": -1,
    "db.ignore.external.links": "true",
    "linkdb.ignore.internal.links": "false",
    # Hadoop's local runner otherwise uses one core and sleeps between jobs.
    "mapreduce.local.map.tasks.maximum": CORES,
    "mapreduce.local.reduce.tasks.maximum": CORES,
    "mapreduce.job.reduces": CORES,
    "mapreduce.client.progressmonitor.pollinterval": 50,
    "mapreduce.client.completion.pollinterval": 50,
}


MAIN_CLASSES = {"parse": "parse.ParseSegment", "updatedb": "crawl.CrawlDb"}


def add_nutch_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--nutch-home",
        type=absolute_path,
        default=os.environ.get("NUTCH_HOME"),
        help="an installed Apache Nutch 1.x, the folder with bin/ and plugins/ (default: $NUTCH_HOME)",
    )


class ApacheNutch:
    """Runs bin/nutch in `folder`, with a configuration of its own that admits only URLs matching `accept`."""

    def __init__(self, home: Path | None, folder: Path, accept: str) -> None:
        if not home or not (home / "plugins").is_dir():
            raise MissingError("no Apache Nutch to compare with; give its folder with --nutch-home")
        self._home = home
        self._program = home / "bin/nutch"
        self._log = folder / "nutch.log"
        conf = shutil.copytree(home / "conf", folder / "conf")
        (conf / "regex-urlfilter.txt").write_text(f"+{accept}\n-.\n")
        properties = "".join(
            f"<property><name>{name}</name><value>{escape(str(value))}</value></property>\n"
            for name, value in (TUNING | {"hadoop.tmp.dir": folder / "tmp"}).items()
        )
        (conf / "nutch-site.xml").write_text(f"<configuration>\n{properties}</configuration>\n")
        self._environment = {
            "JAVA_HOME": str(java.NUTCH.jdk),
            "NUTCH_CONF_DIR": str(conf),
            "NUTCH_LOG_DIR": str(folder / "logs"),
            "NUTCH_OPTS": "-XX:+UseParallelGC",
        }

    def command_for_yarn(
        self, hadoop: Mapping[str, str], reducers: int, command: str, *args: object
    ) -> list[str]:
        """Its tasks find its jars in place, and get the optimising compiler and room to sort."""
        newer = map(str, (self._home / "lib").glob("commons-*.jar"))  # Than Hadoop's, which otherwise win.
        class_path = [hadoop["HADOOP_CONF_DIR"], self._environment["NUTCH_CONF_DIR"], *newer]
        class_path += [hadoop["HADOOP_CLASSPATH"], f"{self._home}/lib/*"]
        flags = "-Xmx1500m -XX:+UseSerialGC -XX:-UsePerfData --add-opens=java.base/java.lang=ALL-UNNAMED"
        tuning: dict[str, object] = {
            "plugin.folders": self._home / "plugins",
            "mapreduce.application.classpath": ",".join(class_path),
            "mapreduce.job.reduces": reducers,
            "mapreduce.task.io.sort.mb": 600,
            "mapreduce.input.fileinputformat.split.minsize": 256 << 20,
            "io.file.buffer.size": 128 << 10,
        }
        for kind in ("map", "reduce"):
            tuning |= {
                f"mapreduce.{kind}.java.opts": flags,
                f"mapreduce.{kind}.memory.mb": 2048,
                f"mapreduce.{kind}.speculative": False,
                f"mapreduce.{kind}.log.level": "WARN",
            }
        java_words = [f"{hadoop['JAVA_HOME']}/bin/java", *java.QUICK_START, "-cp", ":".join(class_path)]
        java_words.append(f"-Dhadoop.log.dir={self._environment['NUTCH_LOG_DIR']}")  # Else ./logs.
        return [*java_words, f"org.apache.nutch.{MAIN_CLASSES[command]}", *defines(tuning), *map(str, args)]

    def run(self, *args: object, stdin: Path = Path(os.devnull)) -> Cost:
        good_codes = (0, 1) if args[0] == "generate" else (0,)  # 1: nothing is due.
        return measure([self._program, *args], self._log, self._environment, good_codes, stdin=stdin)
