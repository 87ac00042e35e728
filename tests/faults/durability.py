"""Judges a log of the shim's by what a power cut could undo: bytes and names that have not been synced."""

import os
import re
from collections.abc import Iterator

Call = list[str]  # Its name, then its paths.

# Nothing that readers or later runs rely on. A node's releases have their own links to its files.
UNSEEN = re.compile(r"/\.(?![^/]*\.crc$)|/old(/|$)|^/node/(partial|files)/")


def _within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder}/")


def _moved(paths: set[str], moves: list[tuple[str, str]], with_own_name: bool) -> set[str]:
    def place(path: str) -> str:
        for old, new in moves:
            if _within(path, old) and (with_own_name or path != old):
                return new + path[len(old) :]
        return path

    return set(map(place, paths))


def lapses(calls: list[Call], root: str) -> Iterator[str]:
    written: set[str] = set()  # Files whose bytes are not yet safe.
    named: set[str] = set()  # Paths whose entries in their folders are not.
    published: set[str] = set()  # Those of them that a rename put in sight.

    def seen(paths: set[str]) -> list[str]:
        return sorted(path for path in paths if not UNSEEN.search(path))

    for name, *places in calls:
        path, *rest = (os.path.normpath(place).removeprefix(root) for place in places)
        if name in ("write", "cut"):
            written.add(path)
        elif name in ("create", "mkdir"):
            named.add(path)
        elif name == "link":
            named.add(rest[0])
            written |= {rest[0]} if path in written else set()
        elif name == "sync":
            written.discard(path)
            named = {each for each in named if each.rpartition("/")[0] != path}
            published &= named
        elif name == "remove":
            if published and (seen({path}) or "journal" in path):
                yield f"{path} is removed before the name {min(published)} is synced"
            written.discard(path)
            named.discard(path)
        else:
            target = rest[0]
            moves = [(path, target), (target, path)][: 2 if name == "exchange" else 1]
            written, named = _moved(written, moves, True), _moved(named, moves, False) - {path}
            # A shard's files are published by the manifest, with all else that lies beside it.
            if seen({target}) and "/shard-" not in target:
                scope = target.rpartition("/")[0] if target.endswith(".json") else target
                unsafe = [each for each in seen(written | named - {target}) if _within(each, scope)]
                yield from (f"{target} is published before {each} is synced" for each in unsafe[:1])
                published.add(target)
            named.add(target)
    yield from (f"the command ends before {path} is synced" for path in seen(written | named))
