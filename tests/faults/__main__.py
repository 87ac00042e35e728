"""PYTHONPATH=tests python3.14 -m faults [--trials N] [--first SEED] [STEP...]: runs seeded trials."""

import argparse
import sys

from faults.trials import rehearsed, run_trial


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steps", nargs="*", help="only these of story.py")
    parser.add_argument("--trials", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0)
    arguments = parser.parse_args()
    struck = failed = 0
    with rehearsed() as scenes:
        chosen = [scene for scene in scenes if scene.step.name in arguments.steps or not arguments.steps]
        if not chosen:
            parser.error("no such step")
        for seed in range(arguments.first, arguments.first + arguments.trials):
            try:
                struck += run_trial(chosen, seed)
            except AssertionError as error:
                failed += 1
                print(error, flush=True)
    print(f"{arguments.trials} trials: {struck} struck and survived, {failed} failed")
    return 1 if failed else 0


sys.exit(main())
