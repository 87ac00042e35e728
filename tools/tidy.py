"""Runs clang-tidy on the C++ sources given, on every core.

Most of clang-tidy's time goes into libraries' headers, so each folder is read as one translation unit.
File-local names must therefore be unique within a folder.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from rig.compilers import use_gccs_library
from rig.paths import BUILD, ROOT

# A program's main, and SIMD code that includes itself once for each instruction set, cannot share a unit.
STANDS_ALONE = re.compile(r"^int main\(|hwy/foreach_target\.h", re.MULTILINE)


def folder_of(source: Path) -> str:
    return "/".join(source.parts[: 2 if source.parts[0] == "tests" else 1])


def joined_in(file: Path) -> set[Path]:
    """The sources that the build compiles as that file."""
    names = re.findall(r'#include "(.*)"', file.read_text()) if file.parent.name == "Unity" else [file]
    return {Path(name).resolve() for name in names}


def preprocessor_flags(sources: list[Path]) -> list[str]:
    """The include paths and definitions with which the build compiles any of `sources`."""
    wanted = {ROOT / source for source in sources}
    flags = [f"-I{ROOT}", f"-I{ROOT}/include"]
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        if joined_in(Path(entry["file"])) & wanted:
            words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
            flags += [word for word in words if word.startswith(("-I", "-D", "-isystem", "--include="))]
    return [flag for flag in dict.fromkeys(flags) if flag != "-DNDEBUG"]


def is_tidy(sources: list[Path]) -> bool:
    unit = BUILD / "lint" / "-".join(sources[0].parts)
    unit.write_text("".join(f'#include "{source}"\n' for source in sources))
    command = ["clang-tidy-22", "--quiet", f"--config-file={ROOT}/.clang-tidy", str(unit)]
    command += [f"--header-filter=^{re.escape(str(ROOT))}/{folder_of(sources[0])}/"]
    command += [
        "--",
        "-std=c++23",
        "-fno-caret-diagnostics",
        use_gccs_library(),
        *preprocessor_flags(sources),
    ]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    print(result.stdout, end="", flush=True)
    return result.returncode == 0


def main() -> int:
    units = defaultdict(list)
    for source in map(Path, sys.argv[1:]):
        units[str(source) if STANDS_ALONE.search(source.read_text()) else folder_of(source)].append(source)
    (BUILD / "lint").mkdir(exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(is_tidy, sorted(units.values(), key=len, reverse=True)))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
