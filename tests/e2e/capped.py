"""Runs commands under a cap on memory and time."""

from rig.nutch import Nutch

CPU_SECONDS = 10  # Several times what any command here takes: it only tells bounded work from unbounded.


class Capped(Nutch):
    """The kernel ends a process that outruns CPU_SECONDS, and none may grow past `megabytes`."""

    def __init__(self, cwd, megabytes=200):
        super().__init__(cwd)
        self.megabytes = megabytes
        # Asking the kernel ourselves would count the memory that a child has from pytest until it starts.
        self.launcher = ["time", "-qf", "%x %M", "-o", f"{cwd}/.cost", "prlimit", f"--cpu={CPU_SECONDS}"]

    def __call__(self, *args, **options):
        result = super().__call__(*args, **options)
        code, kilobytes = map(int, (self.cwd / ".cost").read_text().split())
        assert code == result.returncode, f"{args[0]} was killed by signal {result.returncode - 128}"
        assert kilobytes >> 10 < self.megabytes, f"{args[0]} took {kilobytes >> 10} MB"
        return result
