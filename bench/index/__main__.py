"""From JSON Lines to a finished index on every core, beside Lucene with its standard analyzer."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from bench.measure import COST_COLUMNS, Cost, measure
from bench.report import (
    WORK,
    add_corpus_option,
    folder_size,
    fresh_folder,
    megabytes,
    note,
    print_table,
    run_benchmark,
)
from bench.search.engines import OUR_PEER, lucene_peer
from rig.paths import NUTCH_BIN


def run_once(commands: dict[str, Sequence[object]]) -> dict[str, tuple[Cost, int]]:
    """The cost of each command, and how much it added to the disk."""
    folder = fresh_folder(WORK / "index")
    results = {}
    for name, command in commands.items():
        size_before = folder_size(folder)
        cost = measure(command, folder / "index.log")
        results[name] = cost, folder_size(folder) - size_before
    return results


def compare(records: Path, args: argparse.Namespace) -> None:
    plain = ["-D", "index.accelerators=false"]
    commands: dict[str, Sequence[object]] = {
        "Nuthatch": [NUTCH_BIN, "index", *plain, "-jsonl", records, "-out", "ours"],
        "its accelerators": [OUR_PEER, "accelerate", "ours"],
    }
    if not args.only_ours:
        commands["Lucene"] = [*lucene_peer(), "index-fast", records, "lucene"]
    note(f"Indexing {records}")
    runs = [run_once(commands) for _ in range(args.runs)]
    rows = []
    for name in commands:
        cost, size = min((run[name] for run in runs), key=lambda result: result[0].wall)
        rows.append([name, *cost.cells(), megabytes(size)])
    title = f"{records.name}, {megabytes(records.stat().st_size)}, the quickest of {args.runs} runs"
    print_table(title, ["indexer", *COST_COLUMNS, "on disk"], rows)


def main() -> None:
    parser = argparse.ArgumentParser("bench/run index", description=__doc__)
    add_corpus_option(parser)
    parser.add_argument("--sets", nargs="+", choices=["text", "passages"], default=["text", "passages"])
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only-ours", action="store_true")
    args = parser.parse_args()
    for name in args.sets:
        compare(args.corpus / f"{name}.jsonl", args)


if __name__ == "__main__":
    run_benchmark(main)
