"""Where things are."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("NUTHATCH_BUILD", ROOT / "build")).resolve()
NUTCH_BIN = Path(os.environ.get("NUTCH_BIN", BUILD / "bin/nutch")).resolve()
GOLDEN = ROOT / "tests/data/nutch-golden"
CONFORMANCE = ROOT.parent / "shared/conformance"

# Downloads and tools live outside the source tree. tools/common.sh names the same folder.
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "nuthatch"


class MissingError(Exception):
    """Something that a test or a benchmark needs is not installed. The message says how to get it."""
