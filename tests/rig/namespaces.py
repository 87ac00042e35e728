"""A host of our own on this machine: a network namespace at the end of a link that can be cut."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from rig.paths import MissingError


def _ip(*words: str) -> None:
    subprocess.run(["ip", *words], check=True)


@dataclass
class OwnHost:
    name: str
    address: str

    @property
    def launcher(self) -> list[str]:
        return ["ip", "netns", "exec", self.name]

    def set_link(self, state: str) -> None:
        """At the far end, so that the route stays and packets are lost without a word."""
        _ip("-n", self.name, "link", "set", "far", state)


@contextmanager
def own_host() -> Iterator[OwnHost]:
    name = f"nuthatch{os.getpid() % 100000}"
    if not shutil.which("ip") or subprocess.run(["ip", "netns", "add", name], capture_output=True).returncode:
        raise MissingError("network namespaces need root and iproute2")
    subnet = f"198.18.{os.getpid() % 256}"  # Set aside for tests by RFC 2544.
    try:
        _ip("link", "add", name, "type", "veth", "peer", "name", "far", "netns", name)
        _ip("address", "add", f"{subnet}.1/30", "dev", name)
        _ip("link", "set", name, "up")
        _ip("-n", name, "address", "add", f"{subnet}.2/30", "dev", "far")
        _ip("-n", name, "link", "set", "lo", "up")
        host = OwnHost(name, f"{subnet}.2")
        host.set_link("up")
        yield host
    finally:
        subprocess.run(["ip", "link", "delete", name], check=False)
        _ip("netns", "delete", name)
