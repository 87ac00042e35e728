"""Seeded pages of a hundred sites, with queries that find them."""

import itertools
import json
import random
from pathlib import Path

SITES = 100
VOCABULARY = 100_000
PARAGRAPHS = 16
WORDS_IN_A_PARAGRAPH = 30
LINKS = 10
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def url_of(number: int) -> str:
    return f"https://site{number % SITES}.test/pages/{number}"


class Sample:
    """Words have Zipf's distribution. Paragraphs are cut at random from a text that grows with the sample."""

    def __init__(self, folder: Path, pages: int, seed: int) -> None:
        self.folder = folder
        self.pages = pages
        self.chance = random.Random(seed)
        spelt = (
            "".join(self.chance.choices(SYLLABLES, k=self.chance.randint(1, 4))) for _ in range(VOCABULARY)
        )
        words = list(dict.fromkeys(spelt))
        self.commonest = words[:100]
        weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
        self.text = self.chance.choices(words, cum_weights=weights, k=30 * pages)

    def words(self, count: int) -> str:
        start = int(self.chance.random() * (len(self.text) - count))
        return " ".join(self.text[start : start + count])

    def query(self) -> str:
        return self.words(self.chance.randint(1, 3))

    def common_word(self) -> str:
        return self.chance.choice(self.commonest[:10])

    def misspelt_word(self) -> str:
        while len(word := self.words(1)) < 6:
            pass
        return word[:3] + "x" + word[3:]

    def url(self) -> str:
        return url_of(self.chance.randrange(self.pages))

    def write_lines(self, name: str, lines: list[str]) -> Path:
        (self.folder / name).write_text("".join(line + "\n" for line in lines))
        return self.folder / name

    def write_pages(self) -> None:
        """As pages.jsonl, and as pages.tsv for the programs that call the library."""
        with (
            (self.folder / "pages.jsonl").open("w") as records,
            (self.folder / "pages.tsv").open("w") as rows,
        ):
            for number in range(self.pages):
                url, body = url_of(number), self._page()
                print(json.dumps({"url": url, "content_type": "text/html", "body": body}), file=records)
                print(url, body, sep="\t", file=rows)

    def _page(self) -> str:
        between = self.chance.randint
        date = f"{between(2000, 2024)}-{between(1, 12):02}-{between(1, 28):02}"
        language = self.chance.choice(["en", "de", "fr"])
        text = "".join(f"<p>{self.words(WORDS_IN_A_PARAGRAPH)}.</p>" for _ in range(PARAGRAPHS))
        links = "".join(f"<li><a href='{self.url()}'>{self.words(2)}</a>" for _ in range(LINKS))
        return (
            f"<!DOCTYPE html><html lang='{language}'><title>{self.words(4)}</title>"
            f"<meta property='article:published_time' content='{date}'><main>{text}</main><ul>{links}</ul>"
        )
