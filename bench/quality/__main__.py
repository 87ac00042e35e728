"""How well the default ranking does: judged queries on SciFact, and pages sought by their own titles."""

import argparse

from bench.quality import relevance, titles
from bench.report import run_benchmark


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run quality", description=__doc__)
    parser.add_argument("--only", choices=["relevance", "titles"])
    parser.add_argument("--reuse", action="store_true", help="search the indexes of the last run")
    parser.add_argument(
        "-D", dest="settings", action="append", default=[], metavar="NAME=VALUE", help="a search setting"
    )
    options = parser.parse_args()
    flags = [f"-D{setting}" for setting in options.settings]
    if options.only != "titles":
        relevance.report(flags, options.reuse)
    if options.only != "relevance":
        titles.report(flags, options.reuse)


run_benchmark(main)
