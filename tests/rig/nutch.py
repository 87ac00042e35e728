"""Runs the `nutch` binary as a user would."""

import json
import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rig.paths import NUTCH_BIN

Properties = Mapping[str, object]

# Lifts the crawler's own pace, for servers that are ours.
FULL_SPEED: Properties = {"fetcher.server.delay": 0, "fetcher.threads.per.queue": 8}


def defines(properties: Properties | None) -> list[str]:
    """{"a": 1, "b": True} as ["-D", "a=1", "-D", "b=true"]."""
    words = []
    for name, value in (properties or {}).items():
        words += ["-D", f"{name}={str(value).lower() if isinstance(value, bool) else value}"]
    return words


def clean_environment() -> dict[str, str]:
    """The caller's environment in UTC, less whatever would configure a crawl or send it through a proxy."""
    kept = {k: v for k, v in os.environ.items() if k != "NUTCH_CONF_DIR" and not k.lower().endswith("_proxy")}
    return kept | {"TZ": "UTC"}


class Nutch:
    """Runs commands in the folder `cwd`. Arguments may be paths or numbers; `props` become -D options."""

    launcher: Sequence[str] = ()

    def __init__(self, cwd: Path) -> None:
        self.cwd = cwd

    def start(
        self, *args: object, props: Properties | None = None, env: Mapping[str, str] | None = None
    ) -> subprocess.Popen[str]:
        """Starts a command with piped streams. The caller must wait for it or kill it."""
        words = [str(arg) for arg in args]
        return subprocess.Popen(
            [*self.launcher, str(NUTCH_BIN), *words[:1], *defines(props), *words[1:]],
            cwd=self.cwd,
            env=clean_environment() | dict(env or {}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )

    def __call__(
        self,
        *args: object,
        props: Properties | None = None,
        env: Mapping[str, str] | None = None,
        stdin: str = "",
        check: bool = True,
        timeout: float = 120,
    ) -> subprocess.CompletedProcess[str]:
        """Runs a command to its end. With `check`, any exit code but 0 fails the test."""
        with self.start(*args, props=props, env=env) as process:
            try:
                stdout, stderr = process.communicate(stdin, timeout)
            finally:
                process.kill()
        assert not check or process.returncode == 0, (
            f"{process.args!r} exited {process.returncode}:\n{stderr}"
        )
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def fails(self, *args: object, props: Properties | None = None) -> str:
        """Runs a command that must refuse in good order, not crash. Returns its standard error."""
        result = self(*args, props=props, check=False)
        assert result.returncode > 0, f"{result.args} exited {result.returncode}:\n{result.stderr}"
        return result.stderr

    def search(self, index: object, query: str, *flags: object) -> Any:
        """The answer of `nutch search -json`."""
        return json.loads(self("search", index, query, "-json", *flags).stdout)

    def search_batch(self, index: object, queries: list[str], *flags: object) -> list[Any]:
        """One answer for each query, from one process."""
        batch = self.cwd / "batch-queries.txt"
        batch.write_text("".join(query + "\n" for query in queries))
        output = self("search", index, "-batch", batch, *flags).stdout
        return [json.loads(line) for line in output.split("\n") if line]
