"""Builds the text that the search and index benchmarks use, from Debian's documentation packages."""

import argparse
import json
import zlib
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from bench.corpus.queries import draw_queries
from bench.corpus.text import Page, passages_of, read_page, words_of
from bench.report import add_corpus_option, run_benchmark
from rig import doc_sites
from rig.doc_sites import DocSite

SOURCES = [
    doc_sites.POSTGRESQL,
    doc_sites.PYTHON,
    doc_sites.DJANGO,
    doc_sites.CPPREFERENCE,
    DocSite("debian-handbook", "doc/debian-handbook/html/en-US"),
    DocSite("linux-doc", "doc/linux-doc*/html"),
    DocSite("openjdk-17-doc", "doc/openjdk-17-jre-headless/api"),
    DocSite("rust-doc", "doc/rust-doc/html"),
    DocSite("libboost-doc", "doc/libboost1.8?-doc/doc/html"),
    DocSite("racket-doc", "doc/racket"),
    DocSite("erlang-doc", "doc/erlang-doc/lib"),
    DocSite("qtbase5-doc-html", "qt5/doc", "qtgui/qtgui-index.html"),
]

# One page in 100 goes to each of these query sets, and is never indexed.
QUERY_SETS = ["tuning", "held-out"]


class CorpusWriter:
    """Writes pages as they were (text.jsonl), pages as words (pages.jsonl) and passages as words."""

    def __init__(self, folder: Path, stack: ExitStack) -> None:
        names = ["text", "pages", "passages"]
        self.files = {name: stack.enter_context((folder / f"{name}.jsonl").open("w")) for name in names}
        self.counts: Counter[str] = Counter()
        self.vocabulary: Counter[str] = Counter()
        self.seen: set[str] = set()

    def new_passages(self, page: Page) -> list[str]:
        """Those not met before: menus and footers would otherwise be most of the corpus."""
        passages = [passage for passage in dict.fromkeys(passages_of(page)) if passage not in self.seen]
        self.seen.update(passages)
        return passages

    def add(self, page: Page, passages: list[str]) -> None:
        title = " ".join(words_of(page.title))
        text = "\n".join(page.paragraphs)
        self._write("text", page.title, text)
        self._write("pages", title, " ".join(words_of(text)))
        for passage in passages:
            self._write("passages", title, passage)
            self.vocabulary.update(passage.split())

    def _write(self, name: str, title: str, content: str) -> None:
        record = {"id": f"{self.counts[name]:07}", "title": title, "content": content}
        self.files[name].write(json.dumps(record, ensure_ascii=False) + "\n")
        self.counts[name] += 1


def main() -> None:
    parser = argparse.ArgumentParser("bench/run corpus", description=__doc__)
    add_corpus_option(parser)
    parser.add_argument("--seed", type=int, default=1, help="for drawing queries")
    args = parser.parse_args()

    files = [file for source in SOURCES for file in sorted(source.root.rglob("*.html")) if file.is_file()]
    args.corpus.mkdir(parents=True, exist_ok=True)
    query_text: list[list[str]] = [[] for _ in QUERY_SETS]
    with ExitStack() as stack, ProcessPoolExecutor() as pool:
        writer = CorpusWriter(args.corpus, stack)
        for file, page in zip(files, pool.map(read_page, files, chunksize=64), strict=True):
            passages = writer.new_passages(page)
            share = zlib.crc32(bytes(file)) % 100
            if share < len(QUERY_SETS):
                query_text[share] += passages
            elif passages:
                writer.add(page, passages)
    for name, passages in zip(QUERY_SETS, query_text, strict=True):
        queries = draw_queries(passages, writer.vocabulary, args.seed)
        (args.corpus / f"queries-{name}.txt").write_text("".join(query + "\n" for query in queries))
    pages, passage_count = writer.counts["pages"], writer.counts["passages"]
    print(
        f"{args.corpus}: {pages:,} pages, {passage_count:,} passages of {writer.vocabulary.total():,} words"
    )


if __name__ == "__main__":
    run_benchmark(main)
