"""Reads the text that `readdb`, `readlinkdb` and `readseg` dump, Nutch's or ours."""

import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from rig.nutch import Nutch


def dump_text(folder: Path) -> str:
    """All the text of a dump's folder. Nutch hides checksums and marks beside it."""
    files = sorted(file for file in folder.iterdir() if file.name[0] not in "._")
    return "".join(file.read_text(errors="replace") for file in files)


def dump(nutch: Nutch, command: str, source: Path | str) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "dump")
        nutch(command, *(["-dump", source] if command == "readseg" else [source, "-dump"]), out)
        return dump_text(out)


def records(text: str) -> dict[str, str]:
    """A crawldb's or linkdb's dump, by URL."""
    pieces = re.split(r"^(\w+:\S+)\t", text, flags=re.MULTILINE)
    return dict(zip(pieces[1::2], (piece.strip() for piece in pieces[2::2]), strict=True))


@dataclass
class Datum:
    status: str
    score: float
    retries: int
    interval: int
    signature: str


def datums(text: str) -> dict[str, Datum]:
    found = {}
    for url, record in records(text).items():
        fields = dict(re.findall(r"^(\w[\w ]+): (.*)", record, re.MULTILINE))
        found[url] = Datum(
            status=fields["Status"].split()[1].strip("()"),
            score=float(fields["Score"]),
            retries=int(fields["Retries since fetch"]),
            interval=int(fields["Retry interval"].split()[0]),
            signature=fields["Signature"],
        )
    return found


def statuses(nutch: Nutch, crawldb: Path | str) -> dict[str, str]:
    return {url: datum.status for url, datum in datums(dump(nutch, "readdb", crawldb)).items()}


def links(text: str) -> set[tuple[str, str, str]]:
    """A linkdb's dump as (from, to, anchor)."""
    inlink = re.compile(r"fromUrl: (\S+) anchor: (.*?) ?(?:metadata:.*)?$", re.MULTILINE)
    return {
        (origin, url, anchor)
        for url, text in records(text).items()
        for origin, anchor in inlink.findall(text)
    }


def without_times(text: str) -> list[str]:
    """A dump's lines, sorted, with no dates, times or segments' names."""
    times = r"\w{3} \w{3} \d\d [\d:]{8} \w+ \d{4}|\d{4}-\d\d-\d\d [\d:]{8}|\d{13,14}"
    return sorted(re.sub(times, "", text).splitlines())
