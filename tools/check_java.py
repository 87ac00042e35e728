"""Compiles the Java files given with every warning on, as errors."""

import sys
from pathlib import Path

from rig import java
from rig.paths import MissingError


def compiles_cleanly(source: Path) -> bool:
    jars = java.LUCENE if "org.apache.lucene" in source.read_text() else java.NUTCH
    try:
        jars.compile(source, "-Xlint:all", "-Werror")
    except MissingError as error:
        print(f"{source}: skipped: {error}")
    except AssertionError as error:
        print(error)
        return False
    return True


if __name__ == "__main__":
    results = [compiles_cleanly(Path(name)) for name in sys.argv[1:]]
    sys.exit(not all(results))
