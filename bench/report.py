"""What every benchmark shares: where it works, and how it prints."""

import argparse
import os
import re
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from rig.paths import CACHE, MissingError

WORK = CACHE / "bench"


def absolute_path(text: str) -> Path:
    """For options: the programs measured run in folders of their own."""
    return Path(text).resolve()


def add_corpus_option(parser: argparse.ArgumentParser) -> None:
    default = WORK / "corpus"
    parser.add_argument(
        "--corpus", type=absolute_path, default=default, help="the folder of `bench/run corpus`"
    )


def note(text: str) -> None:
    """Progress, kept apart from the results."""
    print(text, file=sys.stderr, flush=True)


def print_table(title: str, head: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """A Markdown table with its columns lined up: labels to the left, figures to the right."""
    widths = [max(4, *map(len, column)) for column in zip(head, *rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    print(f"\n{title}\n")
    for label, *figures in [head, rule, *rows]:
        cells = [label.ljust(widths[0]), *map(str.rjust, figures, widths[1:], strict=True)]
        print("| " + " | ".join(cells) + " |", flush=True)


def fresh_folder(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def folder_size(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.0f} MB"


def run_benchmark(main: Callable[[], None]) -> None:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    note(f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else os.uname().machine}")
    WORK.mkdir(parents=True, exist_ok=True)
    try:
        main()
    except (MissingError, FileNotFoundError) as error:
        sys.exit(f"bench: {error}")
