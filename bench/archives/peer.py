"""peer (warcio | fastwarc) WARC OFFSET...: writes each page's title, text and links as JSON Lines.

A process on each core takes the records between one offset and the next. Neither peer stores the bodies,
resolves the links or sorts anything.
"""

import json
import multiprocessing
import os
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO

Page = tuple[str | None, str | None, str, object]


def with_warcio(file: BinaryIO, size: int) -> Iterator[Page]:
    from lxml import etree
    from warcio.archiveiterator import ArchiveIterator
    from warcio.limitreader import LimitReader

    parser = etree.HTMLParser(remove_comments=True, collect_ids=False)
    for record in ArchiveIterator(LimitReader(file, size), block_size=1 << 16):
        tree = etree.fromstring(record.content_stream().read(), parser)
        etree.strip_elements(tree, "script", "style", with_tail=False)
        links = [
            (link.get("href"), etree.tostring(link, method="text", encoding=str, with_tail=False))
            for link in tree.iter("a")
        ]
        text = etree.tostring(tree, method="text", encoding=str)
        yield record.rec_headers["WARC-Target-URI"], tree.findtext("head/title"), text, links


def with_fastwarc(file: BinaryIO, size: int) -> Iterator[Page]:
    from fastwarc.warc import ArchiveIterator
    from resiliparse.extract.html2text import extract_plain_text
    from resiliparse.parse.html import HTMLTree
    from warcio.limitreader import LimitReader

    for record in ArchiveIterator(LimitReader(file, size)):
        tree = HTMLTree.parse_from_bytes(record.reader.read(), record.http_charset or "utf-8")
        assert tree.document is not None
        # Iterating over the collection itself takes quadratic time.
        links = [(link.getattr("href"), link.text) for link in tree.document.query_selector_all("a").values()]
        text = extract_plain_text(tree, preserve_formatting=False)
        yield record.headers["WARC-Target-URI"], tree.title, text, links


def convert(peer: str, warc: str, start: int, end: int) -> None:
    with Path(warc).open("rb") as file, Path(f"pages-{start}.jsonl").open("w") as out:
        file.seek(start)
        for page in {"warcio": with_warcio, "fastwarc": with_fastwarc}[peer](file, end - start):
            out.write(json.dumps(page) + "\n")


if __name__ == "__main__":
    ranges = list(pairwise(map(int, sys.argv[3:])))
    children = multiprocessing.get_context("fork")  # The CPU time of a fork server's would not be counted.
    with ProcessPoolExecutor(len(os.sched_getaffinity(0)), children) as pool:
        for task in [pool.submit(convert, sys.argv[1], sys.argv[2], *each) for each in ranges]:
            task.result()
