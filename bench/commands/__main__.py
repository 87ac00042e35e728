"""Each command on a made-up web at two sizes, beside Apache Nutch."""

import argparse
import json
import re
import shutil
from collections.abc import Callable
from pathlib import Path

from bench.apache_nutch import ApacheNutch, add_nutch_option
from bench.commands.steps import CRAWL, STEPS, Step
from bench.made_up_web import MadeUpWeb
from bench.measure import Cost, measure
from bench.report import WORK, fresh_folder, megabytes, note, print_table, run_benchmark
from rig.cluster import Cluster
from rig.nutch import FULL_SPEED, Nutch, defines
from rig.paths import NUTCH_BIN, MissingError

Costs = dict[str, Cost]


def write_inputs(folder: Path, web: MadeUpWeb, with_records: bool) -> None:
    for name, lines in ("seeds", web.seeds), ("urls", web.urls), ("sitemaps", web.sitemaps):
        (folder / name).write_text("".join(line + "\n" for line in lines))
    (folder / "robots.txt").write_text(
        "User-agent: *\n" + "".join(f"Disallow: /*{word}/\n" for word in web.words[:50])
    )
    if with_records:
        paragraphs = [web.text(55) for _ in range(9973)]
        with (folder / "records.jsonl").open("w") as records:
            for number, url in enumerate(web.urls):
                text = " ".join(paragraphs[number * step % len(paragraphs)] for step in range(1, 11))
                print(json.dumps({"id": url, "title": web.text(6), "content": text}), file=records)


def run_steps(steps: list[Step], run: Callable[..., Cost], folder: Path, web: MadeUpWeb) -> Costs:
    costs = {}
    for step in steps:
        segment = max(folder.glob("c/segments/2*"), default="")
        words = step.command.format(url=web.urls[-1], word=web.words[100], segment=segment).split()
        costs[step.label] = run(*words, stdin=folder.parent / "urls")
        note(f"{step.label}: {', '.join(costs[step.label].cells())}")
        shutil.rmtree(folder / "out", ignore_errors=True)
    return costs


def measure_size(pages: int, args: argparse.Namespace) -> tuple[int, Costs, Costs]:
    """The number of pages, our costs and Nutch's."""
    folder = fresh_folder(WORK / f"commands-{pages}")
    ours, theirs = fresh_folder(folder / "ours"), fresh_folder(folder / "nutch")
    web = MadeUpWeb(pages, args.seed)
    steps = [step for step in STEPS if step == CRAWL or not args.only or step.label in args.only]
    write_inputs(folder, web, with_records=any("records" in step.command for step in steps))

    def run_ours(name: str, *words: str, stdin: Path) -> Cost:
        command = [NUTCH_BIN, name, *defines(FULL_SPEED), *words]
        return measure(command, ours / "nuthatch.log", sample_seconds=0.01, stdin=stdin)

    their_costs = {}
    with web.server(folder / "nginx"), Cluster(folder) as cluster:
        cluster.add_node()
        our_costs = run_steps(steps, run_ours, ours, web)
        try:
            if not args.alone:
                run = ApacheNutch(args.nutch_home, theirs, ".").run
                their_costs = run_steps([step for step in steps if step.is_nutchs], run, theirs, web)
                if any(step.label == "readdb -stats" for step in steps):
                    log = (theirs / "nutch.log").read_text()
                    assert f"(db_fetched):\t{len(web.urls)}\n" in log, "Nutch has not fetched every page"
        except MissingError as error:
            print(f"Apache Nutch was not measured: {error}")
    removed = sum(step.label == "remove" for step in steps)
    found = Nutch(ours).search("whole", "*:*", "-count")["total"]
    # In a million pages, nginx's 32-bit hash gives a few dozen the same text as another.
    copies = re.findall(r"hides (\d+) duplicate", (ours / "nuthatch.log").read_text())
    assert found + int(copies[0] if copies else 0) == len(web.urls) - removed, (
        f"the index has {found:,} of {len(web.urls):,} pages"
    )
    if not args.keep:
        shutil.rmtree(folder)
    return len(web.urls), our_costs, their_costs


def main() -> None:
    parser = argparse.ArgumentParser("bench/run commands", description=__doc__)
    add_nutch_option(parser)
    parser.add_argument("--pages", type=int, nargs="+", default=[9_999, 99_990])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", nargs="+", metavar="LABEL", help="these rows; `crawl` is always run")
    parser.add_argument("--alone", action="store_true", help="leave Nutch out")
    parser.add_argument("--keep", action="store_true", help="leave the crawls in place, to profile")
    args = parser.parse_args()
    head = ["command"]
    rows: dict[str, list[str]] = {}
    for pages, ours, theirs in (measure_size(pages, args) for pages in args.pages):
        head += [f"{pages:,} pages", "memory", "Nutch / ours"]
        for label, cost in ours.items():
            ratio = f"{theirs[label].wall / cost.wall:.1f}×" if label in theirs else ""
            rows.setdefault(label, [label]).extend([f"{cost.wall:.2f} s", megabytes(cost.memory), ratio])
    print_table("Wall time and peak memory", head, list(rows.values()))


if __name__ == "__main__":
    run_benchmark(main)
