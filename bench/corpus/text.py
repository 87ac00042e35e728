"""From an HTML file to paragraphs, words and passages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

BLOCK_TAGS = (
    *("blockquote", "br", "caption", "dd", "div", "dt", "h1", "h2", "h3", "h4", "h5", "h6", "li", "p"),
    *("pre", "section", "summary", "td", "th"),
)
PARAGRAPH_BREAK = "\u2029"
WORD = re.compile(r"[a-z0-9]+")
LONGEST_WORD = 40
SHORTEST_PASSAGE = 16
LONGEST_PASSAGE = 64


@dataclass
class Page:
    title: str
    paragraphs: list[str]


def read_page(file: Path) -> Page:
    root = etree.fromstring(file.read_bytes() or b"<p>", etree.HTMLParser(encoding="utf-8", huge_tree=True))
    title = root.findtext(".//title", "")
    etree.strip_elements(root, "head", "script", "style", with_tail=False)
    for block in root.iter(*BLOCK_TAGS):
        block.text = PARAGRAPH_BREAK + printable(block.text)
        block.tail = PARAGRAPH_BREAK + printable(block.tail)
    text = etree.tostring(root, method="text", encoding="unicode")
    paragraphs = (" ".join(paragraph.split()) for paragraph in text.split(PARAGRAPH_BREAK))
    return Page(" ".join(title.split()), [paragraph for paragraph in paragraphs if paragraph])


def printable(text: str | None) -> str:
    """lxml reads control characters but refuses to store them."""
    return re.sub("[\0-\x1f\ufffe\uffff]", " ", text) if text else ""


def words_of(text: str) -> list[str]:
    """Lower-case ASCII words, which every engine's analyzer leaves as they are."""
    return [word for word in WORD.findall(text.lower()) if len(word) <= LONGEST_WORD]


def passages_of(page: Page) -> Iterator[str]:
    """Paragraphs as words, with short ones joined and long ones cut."""
    words: list[str] = []
    for paragraph in page.paragraphs:
        words += words_of(paragraph)
        start = 0
        while len(words) - start >= SHORTEST_PASSAGE:
            yield " ".join(words[start : start + LONGEST_PASSAGE])
            start += LONGEST_PASSAGE
        del words[:start]
