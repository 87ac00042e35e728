"""Lets Clang's tools read the code as the build's compiler does."""

import functools
import os
import subprocess
from pathlib import Path


@functools.cache
def use_gccs_library() -> str:
    """The flag for that. Left alone, Clang takes the C++ library of the system's own, older GCC."""
    libgcc = subprocess.check_output([os.environ.get("CXX", "c++"), "-print-libgcc-file-name"], text=True)
    return f"--gcc-install-dir={Path(libgcc.strip()).resolve().parent}"
