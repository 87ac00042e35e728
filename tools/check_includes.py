"""Checks that the C++ files given include only the folders that theirs may use, from the project's root."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Every folder may also use itself, base and the public headers. docs/architecture.md gives the reasons.
MAY_USE: dict[str, set[str]] = {
    "base": set(),
    "segment": set(),
    "mapreduce": {"segment"},
    "crawler": {"segment", "mapreduce"},
    "shard": set(),
    "indexer": {"segment", "mapreduce", "crawler", "shard"},
    "archive": {"segment", "mapreduce", "crawler", "shard"},
    "api": {"segment", "crawler", "shard"},
    "searcher": {"shard"},
    "rpc": {"shard", "searcher"},
    "deploy": {"segment", "shard", "searcher", "rpc"},
    "nuthatch": set(),  # The public headers, in include/.
}
PRODUCT = {*MAY_USE, "cli"}
MAY_USE |= {"cli": PRODUCT, "bench": PRODUCT, "tests": PRODUCT, "examples": set()}

INCLUDE = re.compile(r'\s*#\s*include\s*(["<])([^">]+)')


def faults_in(file: Path) -> Iterator[str]:
    folder = file.parts[1 if file.parts[0] == "include" else 0]
    if folder not in MAY_USE:
        yield f"{file}: {folder}/ is not in tools/check_includes.py's table"
        return
    for number, line in enumerate(file.read_text().split("\n"), 1):
        if include := INCLUDE.match(line):
            used = include[2].split("/")[0]
            if used in MAY_USE and used not in {folder, "base", "nuthatch", *MAY_USE[folder]}:
                yield f"{file}:{number}: {folder}/ may not use {used}/"
            elif include[1] == '"' and (used not in MAY_USE or ".." in include[2]):
                yield f"{file}:{number}: name {include[2]} from the root, or in <> if it is a library's"


if __name__ == "__main__":
    sys.exit("\n".join(fault for name in sys.argv[1:] for fault in faults_in(Path(name))) or 0)
