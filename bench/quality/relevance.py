"""nDCG@10 and recall on SciFact's judged queries."""

import json
import math
import statistics
from collections import defaultdict

from bench.report import WORK, fresh_folder, print_table
from rig.nutch import Nutch
from rig.paths import CONFORMANCE, MissingError

SCIFACT = CONFORMANCE / "relevance/scifact"


def ndcg_at_10(ranking: list[str], relevant: set[str]) -> float:
    """For judgments that are all 0 or 1."""
    gains = [1 / math.log2(rank + 2) for rank in range(10)]
    found = sum(gain for gain, name in zip(gains, ranking, strict=False) if name in relevant)
    return found / sum(gains[: len(relevant)])


def _read_lines(name: str) -> list[dict[str, str]]:
    with (SCIFACT / name).open() as lines:
        return [json.loads(line) for line in lines]


def build_index(nutch: Nutch) -> None:
    with (nutch.cwd / "corpus.jsonl").open("w") as out:
        for paper in _read_lines("corpus.jsonl"):
            print(
                json.dumps({"id": paper["id"], "title": paper["title"], "content": paper["text"]}), file=out
            )
    nutch("index", "-jsonl", "corpus.jsonl", "-out", "index")


def score_queries(nutch: Nutch, flags: list[str]) -> list[tuple[float, float]]:
    """nDCG@10 and recall at 100, for each query in the order of the file."""
    relevant = defaultdict(set)
    for line in (SCIFACT / "qrels.txt").read_text().splitlines():
        query_id, _, name, _ = line.split()
        relevant[query_id].add(name)
    queries = _read_lines("queries.jsonl")
    answers = nutch.search_batch(
        "index", [q["text"] for q in queries], "-any", "-n", 100, "-noSnippets", *flags
    )
    scores = []
    for query, answer in zip(queries, answers, strict=True):
        ranking, wanted = [hit["id"] for hit in answer["hits"]], relevant[str(query["id"])]
        scores.append((ndcg_at_10(ranking, wanted), len(wanted.intersection(ranking)) / len(wanted)))
    return scores


def report(flags: list[str], reuse: bool) -> None:
    if not SCIFACT.is_dir():
        raise MissingError(f"the public conformance data is not at {CONFORMANCE}")
    nutch = Nutch(WORK / "scifact")
    if not reuse:
        fresh_folder(nutch.cwd)
        build_index(nutch)
    scores = score_queries(nutch, flags)
    parts = {"all": scores, "odd lines (for tuning)": scores[0::2], "even lines (held out)": scores[1::2]}
    rows = [
        [label, str(len(part)), *(f"{statistics.mean(column):.4f}" for column in zip(*part, strict=True))]
        for label, part in parts.items()
    ]
    print_table("SciFact, nutch search -any", ["queries", "number", "nDCG@10", "recall@100"], rows)
