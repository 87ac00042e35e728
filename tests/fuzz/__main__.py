"""PYTHONPATH=tests python3.14 -m fuzz [--seconds N] [TARGET...]: builds the fuzzer, and runs each target.

The inputs that it has found, and any that show a fault, stay in build-fuzz/.
"""

import argparse
import os
import subprocess
import sys

from fuzz.seeds import KEPT, SEEDS
from rig.compilers import use_gccs_library
from rig.paths import ROOT

FOLDER = ROOT / "build-fuzz"


def build() -> None:
    options = ["-DCMAKE_CXX_COMPILER=clang++-22", f"-DCMAKE_CXX_FLAGS={use_gccs_library()}"]
    source = ROOT / "tests/fuzz/libfuzzer"
    subprocess.run(
        ["cmake", "-S", source, "-B", FOLDER, "-GNinja", "-DCMAKE_BUILD_TYPE=None", *options], check=True
    )
    subprocess.run(["cmake", "--build", FOLDER], check=True)


def runs_clean(target: str, seconds: int) -> bool:
    corpus = FOLDER / "corpus" / target
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(
        [*SEEDS[target](), *(file.read_bytes() for file in KEPT.glob(f"{target}/*"))]
    ):
        (corpus / f"seed-{number}").write_bytes(seed)
    limits = [f"-max_total_time={seconds}", "-timeout=20", "-rss_limit_mb=3000", "-malloc_limit_mb=1100"]
    command = [f"{FOLDER}/bin/fuzzer", *limits, f"-artifact_prefix={FOLDER}/{target}-", str(corpus)]
    settings = {"NUTHATCH_FUZZ_TARGET": target, "UBSAN_OPTIONS": "print_stacktrace=1"}
    return subprocess.run(command, env=os.environ | settings).returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=list(SEEDS), help=", ".join(SEEDS))
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--no-build", action="store_true")
    arguments = parser.parse_args()
    if unknown := set(arguments.targets) - set(SEEDS):
        parser.error(f"no such target: {', '.join(unknown)}")
    if not arguments.no_build:
        build()
    if failed := [target for target in arguments.targets if not runs_clean(target, arguments.seconds)]:
        sys.exit(f"Faults in: {', '.join(failed)}")


main()
