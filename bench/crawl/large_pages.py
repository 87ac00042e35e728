"""Many very large pages at once, to see whether the memory budget holds."""

from pathlib import Path

from bench.crawl.crawlers import ADDRESS_PREFIX, crawl_with_nuthatch
from bench.measure import COST_COLUMNS
from bench.report import print_table
from rig import doc_sites
from rig.nginx import Nginx, Site

PAGE_BYTES = 60_000_000


def report_large_pages(folder: Path, count: int) -> None:
    """Each page has a host of its own, so that nothing but the crawler's budget keeps them apart."""
    paragraphs = [
        "<p>" + paragraph.partition("</p>")[0] + "</p>\n"
        for file in sorted(doc_sites.POSTGRESQL.root.glob("*.html"))
        for paragraph in file.read_text().split("<p>")[1:]
        if "href" not in paragraph
    ]
    text = "".join(paragraphs).encode()
    (folder / "site").mkdir()
    page = b"<meta charset=utf-8><title>A large page</title>" + text * (PAGE_BYTES // len(text) + 1)
    (folder / "site/large.html").write_bytes(page[:PAGE_BYTES])
    sites = [Site(folder / "site", f"{ADDRESS_PREFIX}{n + 1}") for n in range(count)]
    with Nginx(folder / "nginx", sites) as server:
        cost = crawl_with_nuthatch(folder, [site.url("/large.html") for site in sites])
        whole = sum(request.size == PAGE_BYTES for request in server.requests())
    row = ["Nuthatch", str(whole), *cost.cells()]
    print_table(f"{count} pages of 60 MB at once", ["crawler", "fetched whole", *COST_COLUMNS], [row])
