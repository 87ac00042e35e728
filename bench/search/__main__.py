"""Query latency beside Lucene and Tantivy, on the same terms in the same order."""

import argparse
import math
import statistics
import time
from contextlib import ExitStack
from pathlib import Path

from bench.corpus.queries import kind_of
from bench.report import add_corpus_option, folder_size, megabytes, note, print_table, run_benchmark
from bench.search import command
from bench.search.engines import PEERS, Answer, Engine, index_of
from bench.search.latency import LATENCY_COLUMNS, summarize

TASKS = {"top-10": 10, "top-100": 100, "count": 0}


def warm_up(engine: Engine, depth: int, seconds: float) -> list[Answer]:
    """Runs passes for long enough that a JIT compiler has settled; native code needs one."""
    deadline = time.monotonic() + (seconds if engine.name == "Lucene" else 0)
    while True:
        answers = engine.run_pass(depth)
        if time.monotonic() >= deadline:
            return answers


def check_agreement(queries: list[str], answers: dict[str, list[Answer]]) -> None:
    """All engines must find as many hits. Tantivy scales BM25 differently, so its scores are left out."""
    for number, query in enumerate(queries):
        found = {name: answers[name][number] for name in answers}
        scores = [answer.scores for name, answer in found.items() if name != "Tantivy"] or [0]
        same_hits = len({answer.hits for answer in found.values()}) == 1
        if not same_hits or not math.isclose(min(scores), max(scores), rel_tol=1e-5):
            raise SystemExit(f"bench: the engines disagree on {query}: {found}")


def time_task(
    engines: list[Engine], queries: list[str], depth: int, args: argparse.Namespace
) -> list[list[str]]:
    check_agreement(queries, {engine.name: warm_up(engine, depth, args.warm_up) for engine in engines})
    passes: dict[str, list[list[Answer]]] = {engine.name: [] for engine in engines}
    for _ in range(args.passes):  # In turns, so that a slow spell of the machine falls on all alike.
        for engine in engines:
            passes[engine.name].append(engine.run_pass(depth))
    kinds = [kind_of(query) for query in queries]
    figures = {}
    for name, runs in passes.items():
        medians = [statistics.median(a.microseconds for a in each) for each in zip(*runs, strict=True)]
        figures[name] = summarize(kinds, medians)
    rows = [[name, *(f"{figure:,.1f}" for figure in row)] for name, row in figures.items()]
    if (ours := figures.pop("Nuthatch", None)) and figures:
        ratios = [min(peers) / our for our, *peers in zip(ours, *figures.values(), strict=True)]
        rows.append(["faster peer / ours", *(f"{ratio:.2f}×" for ratio in ratios)])
    return rows


def compare(records: Path, query_file: Path, args: argparse.Namespace) -> None:
    writers = {
        name: "Lucene" if name == "Nuthatch" and args.lucene_written else name for name in args.engines
    }
    indexes = {name: index_of(writer, records) for name, writer in writers.items()}
    sizes = [[name, megabytes(folder_size(index))] for name, index in indexes.items()]
    print_table(f"{records.stem}: size on disk", ["engine", "index"], sizes)
    queries = query_file.read_text().splitlines()
    with ExitStack() as stack:
        engines = [stack.enter_context(Engine(name, index, query_file)) for name, index in indexes.items()]
        for task in (task for task in args.tasks if task in TASKS):
            note(f"{records.stem}: {task}")
            rows = time_task(engines, queries, TASKS[task], args)
            print_table(f"{records.stem}: {task}, µs", ["engine", *LATENCY_COLUMNS], rows)
    if "command" in args.tasks and "Nuthatch" in indexes:
        command.report_latency(records.stem, indexes["Nuthatch"], queries)
        command.report_start_up(records.stem, indexes["Nuthatch"], queries)


def main() -> None:
    tasks = [*TASKS, "command", "snippets"]
    parser = argparse.ArgumentParser("bench/run search", description=__doc__)
    add_corpus_option(parser)
    parser.add_argument("--sets", nargs="+", choices=["passages", "pages"], default=["passages", "pages"])
    parser.add_argument("--queries", choices=["held-out", "tuning"], default="held-out")
    parser.add_argument("--engines", nargs="+", choices=PEERS, default=list(PEERS))
    parser.add_argument("--tasks", nargs="*", choices=tasks, default=tasks)
    parser.add_argument("--passes", type=int, default=7, help="a query's time is its median over these")
    parser.add_argument("--warm-up", type=float, default=10, help="seconds of each task for Lucene's JIT")
    parser.add_argument("--lucene-written", action="store_true", help="we search the index that Lucene wrote")
    args = parser.parse_args()

    for name in args.sets:
        compare(args.corpus / f"{name}.jsonl", args.corpus / f"queries-{args.queries}.txt", args)
    if "snippets" in args.tasks and "Nuthatch" in args.engines:
        command.report_snippets(args.corpus / "text.jsonl")


if __name__ == "__main__":
    run_benchmark(main)
