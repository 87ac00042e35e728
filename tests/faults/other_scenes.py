"""The steps that the usual judgement does not fit."""

import contextlib
import socket
import subprocess
from collections.abc import Iterator
from pathlib import Path

from faults.scene import Outcome, Scene
from faults.state import State
from rig.cluster import Cluster, wait_until
from rig.nutch import Nutch

NODE_HOST = "127.0.8.2"


class DeployScene(Scene):
    """The faults strike the node, and the state is what it serves when it has been started again."""

    faults = ("kill", "kill", "full", "write", "rename")

    def prepare(self) -> None:
        with socket.create_server((NODE_HOST, 0)) as probe:
            self.address = f"{NODE_HOST}:{probe.getsockname()[1]}"
        inputs = Nutch(self.home / "inputs")
        (inputs.cwd / "servers").write_text(self.address.replace(":", " "))
        for name in ("first", "second"):
            inputs("index", "-jsonl", name, "-out", f"{name}.index")
        with self.node(self.start):
            inputs("deploy", "first.index", "-servers", "servers")

    def start_node(self, folder: Path, env: dict[str, str] | None = None) -> subprocess.Popen[str]:
        node = Nutch(folder).start("node", "-data", "node", "-listen", self.address, env=env)
        assert node.stdout
        node.stdout.readline()
        return node

    @contextlib.contextmanager
    def node(self, folder: Path) -> Iterator[None]:
        with self.start_node(folder) as node:
            try:
                yield
            finally:
                node.kill()

    def run(self, folder: Path) -> subprocess.CompletedProcess[str]:
        with self.node(folder):
            return super().run(folder)

    def launch(self, fault: str = "", at: int = 0) -> subprocess.Popen[str]:
        return self.start_node(self.folder, self.shim(fault, at))

    def finish(self, process: subprocess.Popen[str]) -> Outcome:
        try:
            deploy = super().run(self.folder)
        finally:
            process.kill()
        node = super().finish(process)
        return Outcome(deploy.returncode, deploy.stderr + node.errors, node.calls, node.ended)

    def state(self, folder: Path | None = None) -> State:
        with self.node(folder or self.folder), Cluster(self.home) as cluster:
            broker = cluster.serve("-servers", "inputs/servers")
            wait_until(broker.generation)
            return {"served": sorted(hit["id"] for hit in broker.search("bird")["hits"])}


class RepairScene(Scene):
    """Until it has finished there is damage, which may not grow."""

    faults = ("kill", "kill", "full", "write", "rename")

    def damage(self, folder: Path) -> set[str]:
        lines = Nutch(folder)("check", "c", check=False).stdout.splitlines()
        return {line for line in lines if line.startswith("Damaged")}

    def judge(self, fault: str, outcome: Outcome, struck_at: float) -> None:
        assert fault == "kill" or outcome.code in (0, 1, 255), outcome.errors
        assert self.damage(self.folder) <= (set() if outcome.code == 0 else self.damage(self.start))
        again = self.run(self.folder)
        assert again.returncode == 0, again.stdout + again.stderr
        assert self.state() == self.after
        assert len(list(self.folder.glob("**/.damaged/*/*"))) >= 3, "an original is gone"
