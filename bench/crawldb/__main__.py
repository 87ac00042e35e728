"""inject, generate and updatedb on millions of URLs, beside Apache Nutch. Nothing is fetched."""

import argparse
import random
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from bench.apache_nutch import ApacheNutch, add_nutch_option
from bench.measure import COST_COLUMNS, Cost, measure
from bench.report import WORK, fresh_folder, note, print_table, run_benchmark
from rig.paths import BUILD, NUTCH_BIN, MissingError

STEPS = ["inject", "generate", "updatedb"]


def write_seeds(file: Path, count: int) -> None:
    """The same URLs as pretend_fetch.cc links to, in random order."""
    numbers = list(range(count))
    random.Random(1).shuffle(numbers)
    with file.open("w") as seeds:
        seeds.writelines(
            f"https://www.site{n % 10007}.test/section{n % 53}/article-{n}.html\n" for n in numbers
        )


def run_steps(run: Callable[..., Cost], folder: Path, seeds: Path, count: int) -> list[Cost]:
    """Generates a tenth of the URLs. Returns the cost of each step, then their sum."""
    costs = [run("inject", "crawldb", seeds)]
    costs.append(run("generate", "crawldb", "segments", "-topN", count // 10, "-noFilter", "-noNorm"))
    segment = max((folder / "segments").iterdir())
    subprocess.run([BUILD / "bin/pretend_fetch", segment, str(count)], check=True)
    costs.append(run("updatedb", "crawldb", segment))
    return [*costs, sum(costs, Cost())]


def count_urls(folder: Path) -> str:
    stats = subprocess.check_output([NUTCH_BIN, "readdb", folder / "crawldb", "-stats"], text=True)
    return next(line.split()[-1] for line in stats.splitlines() if line.startswith("TOTAL urls"))


def compare(count: int, nutch_home: Path | None, with_nutch: bool) -> None:
    folder = fresh_folder(WORK / "crawldb")
    seeds, ours, theirs = folder / "seeds.txt", fresh_folder(folder / "ours"), fresh_folder(folder / "nutch")
    write_seeds(seeds, count)
    note(f"{count:,} URLs")
    our_costs = run_steps(
        lambda *args: measure([NUTCH_BIN, *args], ours / "nuthatch.log"), ours, seeds, count
    )
    head = ["step", *COST_COLUMNS]
    rows = [[step, *cost.cells()] for step, cost in zip([*STEPS, "all three"], our_costs, strict=True)]
    try:
        if with_nutch:
            their_costs = run_steps(ApacheNutch(nutch_home, theirs, ".").run, theirs, seeds, count)
            assert count_urls(ours) == count_urls(theirs), "the two crawldbs differ in size"
            head += [*(f"Nutch's {column}" for column in COST_COLUMNS), "wall / ours"]
            for row, our, their in zip(rows, our_costs, their_costs, strict=True):
                row += [*their.cells(), f"{their.wall / our.wall:.1f}×"]
    except MissingError as error:
        print(f"Apache Nutch was not measured: {error}")
    print_table(f"{count:,} URLs", head, rows)
    shutil.rmtree(folder)


def main() -> None:
    parser = argparse.ArgumentParser("bench/run crawldb", description=__doc__)
    add_nutch_option(parser)
    parser.add_argument("--urls", type=int, nargs="+", default=[10**6, 10**7], help="Nutch runs on the first")
    args = parser.parse_args()
    for count in args.urls:
        compare(count, args.nutch_home, with_nutch=count == args.urls[0])


if __name__ == "__main__":
    run_benchmark(main)
