"""The three engines behind one interface.

Each runs as a process that parses the query file once and then answers passes. A pass is asked for with a
line that holds a depth. The engine runs every query, in order, on one thread, and prints for each the
nanoseconds taken, the number of hits and the sum of their scores. A depth of 0 asks for a count of matches.
"""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from bench.report import WORK, note
from rig import java
from rig.paths import BUILD, NUTCH_BIN, MissingError

HERE = Path(__file__).parent
OUR_PEER = str(BUILD / "bin/engine_peer")


def lucene_peer() -> list[str]:
    flags = ["--add-modules=jdk.incubator.vector", "--enable-native-access=ALL-UNNAMED"]
    flags += ["-XX:+UseParallelGC", "-Xms2g", "-Xmx2g"]
    return java.NEWEST_LUCENE.command(HERE / "LucenePeer.java", *flags)


def tantivy_peer() -> list[str]:
    if not shutil.which("cargo"):
        raise MissingError("Tantivy needs Rust 1.100 or newer; install it, or leave Tantivy out of --engines")
    settings = {"RUSTFLAGS": "-C target-cpu=native", "CARGO_TARGET_DIR": str(WORK / "tantivy")}
    build = ["cargo", "build", "--release", "--quiet"]
    subprocess.run(build, cwd=HERE / "tantivy", env=os.environ | settings, check=True)
    return [str(WORK / "tantivy/release/tantivy-peer")]


PEERS = {"Nuthatch": lambda: [OUR_PEER], "Lucene": lucene_peer, "Tantivy": tantivy_peer}


def index_of(engine: str, records: Path) -> Path:
    """The engine's index of `records`, as one segment. It is kept until they, or our program, change."""
    index = records.with_suffix("." + engine.lower())
    sources = [records, NUTCH_BIN] if engine == "Nuthatch" else [records]
    finished = index.with_name(index.name + ".finished")
    if finished.exists() and all(source.stat().st_mtime < finished.stat().st_mtime for source in sources):
        return index
    note(f"{engine} indexes {records}")
    shutil.rmtree(index, ignore_errors=True)
    if engine == "Nuthatch":
        subprocess.run([NUTCH_BIN, "index", "-jsonl", records, "-out", index], check=True)
    else:
        subprocess.run([*PEERS[engine](), "index", records, index], check=True)
    finished.touch()
    return index


@dataclass(frozen=True)
class Answer:
    microseconds: float
    hits: int
    scores: float


class Engine:
    """A running engine, inside a `with` block."""

    def __init__(self, name: str, index: Path, queries: Path) -> None:
        self.name = name
        self._query_count = len(queries.read_text().splitlines())
        command = [*PEERS[name](), "search", str(index), str(queries)]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.communicate()

    def run_pass(self, depth: int) -> list[Answer]:
        assert self._process.stdin and self._process.stdout
        print(depth, file=self._process.stdin, flush=True)
        lines = [self._process.stdout.readline().split() for _ in range(self._query_count)]
        return [
            Answer(int(nanoseconds) / 1000, int(hits), float(scores)) for nanoseconds, hits, scores in lines
        ]
