"""One step of the story: its run without faults, and the judgement of a run with one."""

import contextlib
import os
import re
import signal
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from faults import durability
from faults.state import State, state_of
from faults.story import Step, site_routes
from rig.nutch import FULL_SPEED, Nutch
from rig.paths import BUILD
from rig.scripted_server import ScriptedServer

PROPS = dict(FULL_SPEED) | {"parser.workers": 1}


@dataclass
class Outcome:
    code: int
    errors: str
    calls: list[durability.Call]
    ended: float


class Scene:
    """A step, with the folder as it finds it."""

    faults: tuple[str, ...] = ("kill",) * 8 + ("full",) * 4 + ("write", "rename") * 3 + ("interrupt", "pause")

    def __init__(self, step: Step, home: Path, site: ScriptedServer) -> None:
        self.step = step
        self.site = site
        self.home = home
        self.start = home / step.name
        self.folder = home / "trial"

    def reset(self) -> None:
        copy_folder(self.start, self.folder)
        self.site.routes = site_routes(self.step.site, self.site.url(""))

    @cached_property
    def words(self) -> list[str]:
        segment = max((path.relative_to(self.start) for path in self.start.glob("c/segments/2*")), default="")
        return self.step.command.format(site=self.site.url(""), segment=segment).split()

    def prepare(self) -> None:
        self.step.prepare(self.start)

    def run(self, folder: Path) -> subprocess.CompletedProcess[str]:
        """Without the shim."""
        return Nutch(folder)(*self.words, props=PROPS, check=False, timeout=60)

    def shim(self, fault: str, at: int) -> dict[str, str]:
        log = self.home / "calls.log"
        log.write_text("")
        shim = {"LD_PRELOAD": f"{BUILD}/tests/libfault_shim.so", "FAULT_ROOT": str(self.folder)}
        return shim | {"FAULT_LOG": str(log), "FAULT": fault, "FAULT_AT": str(at)}

    def launch(self, fault: str = "", at: int = 0) -> subprocess.Popen[str]:
        return Nutch(self.folder).start(*self.words, props=PROPS, env=self.shim(fault, at))

    def finish(self, process: subprocess.Popen[str]) -> Outcome:
        with process:
            try:
                errors = process.communicate(timeout=60)[1]
            finally:
                process.kill()
        calls = [line.split("\t") for line in (self.home / "calls.log").read_text().splitlines()]
        return Outcome(process.returncode, errors, calls, time.monotonic())

    def rehearse(self) -> None:
        """Leaves the folder as the step does."""
        self.reset()
        self.clean = self.finish(self.launch())
        assert self.clean.code == 0, f"{self.step.name}: {self.clean.errors}"
        copy_folder(self.folder, self.start.with_suffix(".after"))

    def state(self, folder: Path | None = None) -> State:
        state = state_of(folder or self.folder)
        return {name: value for name, value in state.items() if not re.search(self.step.varying, name)}

    @cached_property
    def before(self) -> State:
        return self.state(self.start)

    @cached_property
    def after(self) -> State:
        return self.state(self.start.with_suffix(".after"))

    @cached_property
    def twice(self) -> tuple[int, State]:
        """The exit code and the state when the step is run once more."""
        folder = self.start.with_suffix(".twice")
        copy_folder(self.start.with_suffix(".after"), folder)
        return self.run(folder).returncode, self.state(folder)

    def require_before_or_after(self, state: State) -> None:
        passing = re.compile(self.step.passing)
        for name in (name for name in self.before | self.after | state if not passing.search(name)):
            allowed = (self.before.get(name), self.after.get(name))
            assert state.get(name) in allowed, f"{name} is {state.get(name)}, not one of {allowed}"
        assert not self.step.is_atomic or state in (self.before, self.after), (
            f"it is half done: {differences(state, self.after)}"
        )

    def strike(self, fault: str, at: int) -> bool:
        """False if the run had too few calls for the fault to come about."""
        self.reset()
        process = self.launch(fault, at)
        if fault == "pause":
            with paused(process):
                self.require_before_or_after(self.state())
        outcome = self.finish(process)
        struck = next((call for call in outcome.calls if call[0] == "fault"), None)
        try:
            self.judge(fault, outcome, float(struck[1]) if struck else outcome.ended)
        except AssertionError as error:
            raise AssertionError(f"at {struck and struck[2:]}: {error}") from error
        return struck is not None

    def judge(self, fault: str, outcome: Outcome, struck_at: float) -> None:
        state = self.state()
        assert fault != "interrupt" or outcome.ended - struck_at < 2, "Ctrl-C took over 2 s"
        if outcome.code == 0:
            assert state == self.after, f"it claims success: {differences(state, self.after)}"
            return
        if fault not in ("kill", "interrupt"):
            cause = "No space left on device" if fault == "full" else "Input/output error"
            assert outcome.code == 255 and cause in outcome.errors, f"exit {outcome.code}: {outcome.errors}"
        self.require_before_or_after(state)
        again = self.run(self.folder)
        result = again.returncode, self.state()
        assert result == (0, self.after) or (state == self.after and result == self.twice), (
            f"run again, it exits {again.returncode}: {again.stderr} {differences(result[1], self.after)}"
        )

    def meet_rival(self) -> str:
        """What a second writer is told while the first is at work."""
        self.reset()
        at = next(n for n, call in enumerate(self.clean.calls) if call[0] == "write")
        process = self.launch("pause", at)
        with paused(process):
            refusal = self.run(self.folder)
        assert self.finish(process).code == 0
        assert self.state() == self.after
        return refusal.stderr if refusal.returncode == 255 else ""


def differences(state: State, expected: State) -> str:
    names = sorted(name for name in state | expected if state.get(name) != expected.get(name))
    return "; ".join(f"{name} is {state.get(name)}, not {expected.get(name)}" for name in names)


def copy_folder(source: Path, target: Path) -> None:
    subprocess.run(["sh", "-c", 'rm -rf "$2" && cp -a "$1" "$2"', "sh", source, target], check=True)


@contextlib.contextmanager
def paused(process: subprocess.Popen[str]) -> Iterator[None]:
    os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
    try:
        yield
    finally:
        process.send_signal(signal.SIGCONT)
