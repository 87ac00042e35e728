"""The search page and the dashboard in Chromium, by the page's own clock."""

import statistics
from collections.abc import Callable

from playwright.sync_api import Page

from bench.doors.sample import Sample
from bench.doors.timing import Timing, Timings
from bench.measure import private_bytes
from rig.cluster import Cluster, Server

VISITS = 5

# Gives the time since navigation began, once a frame has been drawn with such an element.
WHEN_DRAWN = """selector => new Promise(done => {
  const look = () => document.querySelector(selector)
    ? setTimeout(() => done(performance.now())) : requestAnimationFrame(look);
  requestAnimationFrame(look);
})"""


def _seconds_to_show(page: Page, url: str, selector: str) -> float:
    page.goto(url, wait_until="commit")
    return float(page.evaluate(WHEN_DRAWN, selector)) / 1000


def _seconds_to_complete(page: Page, server: Server, letter: str) -> float:
    page.goto(server.url)
    page.evaluate("addEventListener('keydown', event => { window.typed = event.timeStamp; })")
    page.locator("input[name=q]").press(letter)
    return float(page.evaluate(WHEN_DRAWN, "#nh-completions li") - page.evaluate("window.typed")) / 1000


def time_search_page(sample: Sample, server: Server, page: Page) -> Timings:
    visits: dict[str, Callable[[], float]] = {
        "results": lambda: _seconds_to_show(page, f"{server.url}/?q={sample.query()}", ".nh-facets"),
        "a key to its completions": lambda: _seconds_to_complete(page, server, sample.words(1)[0]),
    }
    for label, visit in visits.items():
        seconds = statistics.median(visit() for _ in range(VISITS))
        yield Timing(f"Search page: {label}", seconds, private_bytes(server.process.pid))


def time_dashboard(cluster: Cluster, page: Page) -> Timings:
    """The first visit to a new service waits while the crawldb is counted."""
    server = cluster.serve("crawl")
    first, *later = (_seconds_to_show(page, server.admin_link, "#hosts td") for _ in range(1 + VISITS))
    for label, seconds in ("first visit", first), ("later visits", statistics.median(later)):
        yield Timing(f"Dashboard: {label}", seconds, private_bytes(server.process.pid))
