"""Scrapy's side: titles, text and links go to pages.jsonl. It builds no link graph and no index.

Usage: spider.py (link-extractor | by-hand) ACCEPTED_URL_PATTERN SEED...
"""

import re
import sys
from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin

from scrapy import Request, Spider
from scrapy.crawler import CrawlerProcess
from scrapy.linkextractors import LinkExtractor

SETTINGS = {
    "CONCURRENT_REQUESTS": 32,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 8,
    "DOWNLOAD_DELAY": 0,
    "ROBOTSTXT_OBEY": True,
    "COOKIES_ENABLED": False,
    "REDIRECT_ENABLED": False,
    "METAREFRESH_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "RETRY_ENABLED": False,
    "REFERER_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
    "LOG_LEVEL": "WARNING",
    "FEEDS": {"pages.jsonl": {"format": "jsonlines", "encoding": "utf-8"}},
}


class DocSpider(Spider):  # type: ignore[misc]
    name = "docs"

    def __init__(self, method: str, accept: str, seeds: list[str]) -> None:
        super().__init__(start_urls=seeds)
        self.accept = re.compile(accept)
        self.extractor = LinkExtractor(allow=accept) if method == "link-extractor" else None
        self.seen = set(seeds)

    def links_of(self, response: Any) -> set[str]:
        if self.extractor:
            return {link.url.partition("#")[0] for link in self.extractor.extract_links(response)}
        targets = {href.partition("#")[0] for href in response.selector.root.xpath("//a/@href")}
        return {url for target in targets if self.accept.match(url := urljoin(response.url, target))}

    def parse(self, response: Any) -> Iterator[object]:
        root = response.selector.root
        links = self.links_of(response)
        title, text = root.findtext(".//title"), root.xpath("string(//body)")
        yield {"url": response.url, "title": title, "text": text, "links": list(links)}
        yield from map(Request, links - self.seen)
        self.seen |= links


if __name__ == "__main__":
    process = CrawlerProcess(SETTINGS)
    process.crawl(DocSpider, sys.argv[1], sys.argv[2], sys.argv[3:])
    process.start()
