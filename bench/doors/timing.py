"""What is measured of one interface on one input."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Timing:
    label: str
    seconds: float
    memory: int


Timings = Iterator[Timing]


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.1 else f"{seconds * 1000:.{2 if seconds < 0.01 else 0}f} ms"
