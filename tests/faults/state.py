"""What a folder holds for its readers, less what differs from run to run: times, and the names they give."""

import re
import struct
from pathlib import Path
from typing import Any

from rig import sequence_file
from rig.nutch import Nutch

State = dict[str, Any]  # By the path of each table, index or other file.

STAMP = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+Z|\b\d{13,14}\b|urn:uuid:[\w-]+")
QUERIES = ["*:*", "bird", "acorns", "anchor:about"]


def _essence(java_class: str, value: bytes) -> object:
    if java_class == "CrawlDatum":
        status, _, retries, _, score, _, size = struct.unpack_from(">xbqbifqb", value)
        return status, retries, round(score, 4), value[28 : 28 + size]
    return None if java_class in ("Content", "ParseData", "ExportMark") else value


def _table(folder: Path, parts: list[str]) -> object:
    rows = []
    for part in (folder / name for name in parts):
        java_class, records = sequence_file.read(part / "data" if part.is_dir() else part)
        rows += [(key, _essence(java_class, value)) for key, value in records]
    return sorted(rows, key=repr)


def _is_table(part: Path) -> bool:
    return part.is_dir() or part.read_bytes().startswith(b"SEQ")


def _published(folder: Path) -> list[str]:
    names = {path.name for path in folder.iterdir() if not path.name.startswith(".")} - {"old"}
    if "crawl_parse" not in names:
        names -= {"parse_text", "parse_data"}
    if "crawl_generate" in names and "crawl_fetch" not in names:
        names &= {"crawl_generate", "scope"}
    return sorted(names)


def _collect(nutch: Nutch, folder: Path, label: str, state: State) -> None:
    names = _published(folder)
    parts = [name for name in names if name.startswith("part-")]
    if "manifest.json" in names:
        answers = nutch.search_batch(folder, QUERIES, "-n", 100)
        state[label] = [sorted((hit["id"], hit["title"]) for hit in answer["hits"]) for answer in answers]
    elif any(name.startswith("shard-") for name in names):
        assert "no index at" in nutch.fails("search", folder, "bird")
    elif parts and _is_table(folder / parts[0]):
        state[label] = _table(folder, parts)
    elif "segments.gen" in names:
        state[label] = "a Lucene 2.3 index"
    else:
        segments = [name for name in names if STAMP.match(name)]
        for name in names:
            inner = f"{label}/{segments.index(name) if name in segments else name}".lstrip("/")
            if (folder / name).is_dir():
                _collect(nutch, folder / name, inner, state)
            else:
                text = (folder / name).read_bytes().decode("latin1")
                state[inner] = len(text) if name == "imported" else sorted(STAMP.sub("", text).splitlines())


def state_of(folder: Path) -> State:
    """Fails if anything there does not open."""
    nutch = Nutch(folder.parent)
    state: State = {}
    check = nutch("check", folder, check=False)
    assert check.returncode == 0 or "no crawl, segment" in check.stderr, check.stdout + check.stderr
    _collect(nutch, folder, "", state)
    # However they are spread over segments, and whatever their schedule:
    state["texts"] = {row for name, rows in state.items() if name.endswith("/parse_text") for row in rows}
    state["signatures"] = {url: datum[-1] for url, datum in state.get("c/crawldb/current", [])}
    return state
