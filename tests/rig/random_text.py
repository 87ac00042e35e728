"""Seeded documents, and queries of every kind in Lucene's syntax."""

import itertools
import random
from collections.abc import Callable


class RandomText:
    """Words have Zipf's distribution and few letters, so phrases, patterns and fuzzy words match often."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        spelt = ("".join(self.random.choices("abdeisé", k=self.random.randint(1, 7))) for _ in range(3000))
        self.words = list(dict.fromkeys(spelt))
        self.weights = list(itertools.accumulate(1 / rank for rank in range(1, len(self.words) + 1)))

    def text(self, length: int) -> str:
        return " ".join(self.random.choices(self.words, cum_weights=self.weights, k=length))

    def document(self, number: int) -> dict[str, str]:
        title = self.text(self.random.randint(1, 6))
        return {
            "id": f"d{number}",
            "title": title,
            "content": self.text(1 + int(self.random.lognormvariate(3, 1))),
        }

    def queries(self, of_each_kind: int) -> list[str]:
        kinds = [*self._leaves(), self._conjunction, self._disjunction, self._group]
        return [kind() for kind in kinds for _ in range(of_each_kind)]

    def _word(self) -> str:
        return self.text(1)

    def _leaves(self) -> list[Callable[[], str]]:
        pick, between = self.random.choice, self.random.randint
        return [
            self._word,
            lambda: f"title:{self._word()}",
            lambda: f'"{self.text(between(2, 3))}"',
            lambda: f'"{self.text(between(2, 4))}"~{between(1, 6)}',
            lambda: f"{self._word()[:3]}*",
            lambda: f"{self._word()[:2]}{pick('?*')}{self._word()[:1]}{pick(['', '?', '*'])}",
            lambda: f"{self._word()}~{pick(['', '0', '1', '2', '0.6'])}",
            lambda: f"{pick('[{')}{self._word()} TO {pick([self._word(), self._word(), '*'])}{pick(']}')}",
        ]

    def _conjunction(self) -> str:
        return self.text(self.random.randint(2, 4)).replace(" ", " AND ")

    def _disjunction(self) -> str:
        return self.text(self.random.randint(2, 8)).replace(" ", self.random.choice([" ", " OR "]))

    def _group(self, depth: int = 0) -> str:
        pick = self.random.choice
        query = ""
        for _ in range(self.random.randint(1, 4)):
            query += pick([" ", " ", " AND ", " OR ", " && ", " || "]) if query else ""
            query += pick(["", "", "", "", "+", "+", "-", "NOT "])
            if depth < 2 and self.random.random() < 0.25:
                query += f"{pick(['', '', 'title:'])}({self._group(depth + 1)})"
            else:
                query += pick([self._word, pick(self._leaves())])()
            query += pick(["", "", "", "^2", "^0.3"])
        return query
