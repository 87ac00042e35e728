"""A site of steady size whose pages change, appear and vanish, and which remembers what it said when."""

import random
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler

from rig.scripted_server import Reply, ScriptedServer

VOCABULARY = 2000
WORDS_ON_A_PAGE = 600
LINKS_ON_A_PAGE = 5
CHANGES_FOR_A_NEW_PAGE = 5


def word(rank: int) -> str:
    return f"w{rank}"


def name_of(number: int) -> str:
    """A word that only this page has."""
    return f"p{number}n"


def words_of(number: int, version: int) -> list[str]:
    """Low ranks are the commonest."""
    chance = random.Random(f"{number} {version}")
    return [word(int(VOCABULARY ** chance.random())) for _ in range(WORDS_ON_A_PAGE)]


@dataclass(frozen=True)
class Change:
    time: float
    number: int
    version: int | None  # None if the page has vanished. Its URL is never used again.


class ChangingSite(ScriptedServer):
    """The home page links to every page. A page's title is its name and its version."""

    def __init__(self, size: int, seed: int) -> None:
        super().__init__()
        self.chance = random.Random(seed)
        self.versions = dict.fromkeys(range(size), 0)
        self.changes = 0
        self.next_number = size
        for number in self.versions:
            self._publish(number)
        self._publish_home()

    def page_url(self, number: int) -> str:
        return self.url(f"/{number}")

    def change(self) -> list[Change]:
        self.visits.clear()
        self.changes += 1
        now = time.monotonic()
        number = self.chance.choice(list(self.versions))
        if self.changes % CHANGES_FOR_A_NEW_PAGE:
            self.versions[number] += 1
            self._publish(number)
            return [Change(now, number, self.versions[number])]
        del self.versions[number], self.routes[f"/{number}"]
        new, self.next_number = self.next_number, self.next_number + 1
        self.versions[new] = 0
        self._publish(new)
        self._publish_home()
        return [Change(now, number, None), Change(now, new, 0)]

    def _publish(self, number: int) -> None:
        version = self.versions[number]
        links = self._links(self.chance.sample(list(self.versions), LINKS_ON_A_PAGE))
        text = " ".join(words_of(number, version))
        body = f"<title>{name_of(number)} {version}</title><p>every {text}</p>{links}"
        tag = f'"{version}"'

        def answer(request: BaseHTTPRequestHandler) -> Reply:
            if request.headers["If-None-Match"] == tag:
                return Reply(status=304)
            return Reply(body, headers={"ETag": tag})

        self.routes[f"/{number}"] = answer

    def _publish_home(self) -> None:
        self.routes["/"] = "<title>Home</title>" + self._links(list(self.versions))

    @staticmethod
    def _links(numbers: list[int]) -> str:
        return " ".join(f'<a href="/{number}">see</a>' for number in numbers)
