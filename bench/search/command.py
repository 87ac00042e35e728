"""What a user of `nutch search` waits for: parsing, ranking, stored fields, snippets and start-up."""

import json
import statistics
import time
from pathlib import Path

from bench.corpus.queries import kind_of
from bench.report import WORK, fresh_folder, print_table
from bench.search.latency import LATENCY_COLUMNS, summarize
from rig.nutch import Nutch

REPEATS = 3


def _as_typed(query: str) -> str:
    """The same query for a search box, where all words are required unless it says OR."""
    return query.replace(" ", " OR ") if kind_of(query) == "OR" else query.replace("+", "")


def _took_microseconds(index: Path, queries: list[str], *flags: str) -> list[float]:
    answers = Nutch(WORK).search_batch(index, queries * REPEATS, *flags)
    return [statistics.median(a["took_us"] for a in answers[n :: len(queries)]) for n in range(len(queries))]


def report_latency(name: str, index: Path, queries: list[str]) -> None:
    """The default query searches every text field, with stems and proximity, and makes snippets."""
    kinds = [kind_of(query) for query in queries]
    typed = [_as_typed(query) for query in queries]
    times = {"-raw": _took_microseconds(index, queries, "-raw"), "default": _took_microseconds(index, typed)}
    rows = [[mode, *(f"{figure:,.0f}" for figure in summarize(kinds, took))] for mode, took in times.items()]
    print_table(
        f"{name}: nutch search -batch, top 10 with their fields, µs", ["query", *LATENCY_COLUMNS], rows
    )


def report_start_up(name: str, index: Path, queries: list[str]) -> None:
    milliseconds = []
    for query in queries[:100]:
        start = time.perf_counter()
        Nutch(WORK)("search", index, _as_typed(query))
        milliseconds.append((time.perf_counter() - start) * 1000)
    row = ["nutch search", f"{statistics.median(milliseconds):.1f}", f"{max(milliseconds):.1f}"]
    print_table(f"{name}: from starting the process to its end, ms", ["command", "median", "slowest"], [row])


def report_snippets(pages: Path) -> None:
    """The same sentence is found at the end of a short page and of a 1 MB page of real text."""
    folder = fresh_folder(WORK / "snippets")
    text = ""
    with pages.open() as lines:
        while len(text) < 1_000_000:
            text += json.loads(next(lines))["content"] + "\n"
    sizes = {"1 kB": 1_000, "1 MB": 1_000_000}
    with (folder / "pages.jsonl").open("w") as out:
        for size in sizes.values():
            content = f"{text[:size]} The table of the marker{size} is here."
            print(json.dumps({"id": str(size), "title": "A page", "content": content}), file=out)
    Nutch(folder)("index", "-jsonl", "pages.jsonl", "-out", "index")
    rows = []
    for label, size in sizes.items():
        queries = [f"marker{size}", f"the table marker{size}"]
        took = _took_microseconds(folder / "index", queries * 20)
        rows.append([label, *(f"{statistics.median(took[n::2]):,.0f}" for n in range(2))])
    print_table("One hit with its snippet, µs", ["page", "a rare word", "with two common words"], rows)
