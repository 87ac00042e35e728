"""Compiles the Java files given with every warning on, as errors."""

import subprocess
import sys
import tempfile
from pathlib import Path

from rig import java
from rig.paths import ROOT, MissingError

SHIM = ROOT / "mapreduce/hadoop/shim"


def shim_compiles_cleanly() -> bool:
    """Its classes refer to each other, and must keep to Java 8."""
    try:
        javac = [java.HADOOP.jdk / "bin/javac", "--release", "8", "-proc:none", "-cp", java.HADOOP.class_path]
    except MissingError as error:
        print(f"{SHIM}: skipped: {error}")
        return True
    with tempfile.TemporaryDirectory() as classes:
        flags = ["-Xlint:all,-path,-classfile,-options", "-Werror", "-d", classes]
        return subprocess.run([*map(str, javac), *flags, *map(str, SHIM.glob("*.java"))]).returncode == 0


def compiles_cleanly(source: Path) -> bool:
    text = source.read_text()
    marks = {"org.apache.lucene": java.NEWEST_LUCENE, ".minikdc.": java.HADOOP, ".solrj.": java.SOLRJ}
    jars = next((jars for mark, jars in marks.items() if mark in text), java.NUTCH)
    try:
        jars.compile(source, "-Xlint:all,-path", "-Werror")
    except MissingError as error:
        print(f"{source}: skipped: {error}")
    except AssertionError as error:
        print(error)
        return False
    return True


if __name__ == "__main__":
    sources = [Path(name).resolve() for name in sys.argv[1:]]
    results = [compiles_cleanly(source) for source in sources if source.parent != SHIM]
    if len(results) < len(sources):
        results.append(shim_compiles_cleanly())
    sys.exit(not all(results))
