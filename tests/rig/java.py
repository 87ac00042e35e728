"""Compiles and runs single-file Java programs against the real Nutch, Hadoop and Lucene jars."""

import fcntl
import functools
import hashlib
import os
import re
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from rig.paths import CACHE, ROOT, MissingError

JUDGES = ROOT / "tests/judges"
QUICK_START = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"]


def _cached(name: str, key: bytes, make: Callable[[Path], object]) -> Path:
    """The cache entry for `key`, which `make` writes the first time. Safe across processes."""
    entry = CACHE / "java" / f"{name}-{hashlib.sha256(key).hexdigest()[:16]}"
    entry.parent.mkdir(parents=True, exist_ok=True)
    with entry.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not entry.exists():
            make(entry.with_suffix(".new"))
            entry.with_suffix(".new").rename(entry)
    return entry


def _run(command: list[str], stdin: str = "") -> str:
    result = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", timeout=900)
    assert result.returncode == 0, f"{command[0]} exited {result.returncode}:\n{result.stdout}{result.stderr}"
    return result.stdout


def find_jdk(versions: range) -> Path:
    """The home of the newest installed JDK whose major version is in `versions`."""
    homes = [*Path("/usr/lib/jvm").glob("*"), Path(os.environ.get("JAVA_HOME", "/"))]
    if javac := shutil.which("javac"):
        homes.append(Path(javac).resolve().parents[1])
    found = {}
    for home in homes:
        if (home / "bin/javac").exists() and (home / "release").exists():
            version = re.search(r'JAVA_VERSION="(\d+)', (home / "release").read_text())
            if version and int(version[1]) in versions:
                found[int(version[1])] = home
    if not found:
        raise MissingError(f"no JDK of version {versions[0]} to {versions[-1]}; see docs/testing.md")
    return found[max(found)]


@dataclass(frozen=True)
class Jars:
    """A profile of tests/judges/pom.xml, and the Java versions on which its jars run."""

    profile: str
    versions: range

    @functools.cached_property
    def jdk(self) -> Path:
        return find_jdk(self.versions)

    @functools.cached_property
    def class_path(self) -> str:
        if not shutil.which("mvn"):
            raise MissingError("Maven is not installed")
        pom = JUDGES / "pom.xml"
        goal = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath"
        maven = ["mvn", "-B", "-q", "-f", str(pom), "-P", self.profile, goal]
        listing = _cached(
            self.profile, pom.read_bytes(), lambda out: _run([*maven, f"-Dmdep.outputFile={out}"])
        )
        if not all(Path(jar).exists() for jar in listing.read_text().split(":")):
            _run([*maven, f"-Dmdep.outputFile={listing}"])  # Maven's own cache has been emptied since.
        return listing.read_text()

    def compile(self, source: Path, *flags: str) -> Path:
        """The folder of classes made from `source`."""
        javac = [str(self.jdk / "bin/javac"), *(f"-J{flag}" for flag in QUICK_START), "-proc:none", *flags]
        javac += ["-encoding", "UTF-8", "-cp", self.class_path, str(source)]
        key = source.read_bytes() + "\0".join(javac[:-1]).encode()
        return _cached(source.stem, key, lambda out: _run([*javac, "-d", str(out)]))

    def command(self, source: Path, *jvm_flags: str) -> list[str]:
        """The command that runs the class named like `source`."""
        class_path = f"{self.compile(source)}:{self.class_path}"
        utf8 = ["-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-Duser.timezone=UTC"]
        return [str(self.jdk / "bin/java"), *utf8, *jvm_flags, "-cp", class_path, source.stem]

    def judge(self, name: str, *args: object, stdin: str = "") -> str:
        """Runs tests/judges/NAME.java, which must exit with 0, and returns what it printed."""
        return _run([*self.command(JUDGES / f"{name}.java", *QUICK_START), *map(str, args)], stdin)


NUTCH = Jars("nutch", range(17, 23))  # Hadoop 3.4.2 calls Subject.getSubject, which Java 23 disables.
HADOOP = Jars("hadoop", range(17, 22))
SOLRJ = Jars("solrj", range(25, 100))
LUCENE = Jars("lucene", range(25, 100))
NEWEST_LUCENE = Jars("lucene-newest", range(25, 100))
