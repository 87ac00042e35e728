"""The search page and the dashboard, in Chromium."""

import pytest
from playwright.sync_api import expect

from fetching import links_to
from records import index_records
from rig.browser import chromium
from rig.cluster import Cluster, wait_until
from rig.nutch import FULL_SPEED, Nutch
from rig.scripted_server import Reply, ScriptedServer

HOSTILE = '<img src=x onerror="window.hacked=1"><script>window.hacked=1</script>'


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        page = context.new_page()
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        assert errors == []


@pytest.fixture(scope="module")
def crawl(tmp_path_factory):
    """Two sites: one of 25 pages about finches, and one whose pages misbehave."""
    nutch = Nutch(tmp_path_factory.mktemp("pages"))
    finches = {f"/{n}": f"<title>Finch {n}</title><p>A finch eats seeds, {n} a day." for n in range(25)}
    escaped = HOSTILE.replace("<", "&lt;")
    odd = {
        "/": f'<a href="/hostile">{escaped}</a>' + links_to("/secret", "/shy", "/gone"),
        "/hostile": f"<title>finch {escaped}</title><p>hostile {escaped}{HOSTILE}"
        "<script>top.hacked=1</script><img src='/beacon'>",
        "/secret": "<meta name=robots content=noindex>secret<a href=/hostile>whisper</a>",
        "/shy": "<meta name=nuthatch content='NoArchive'>shy",
        "/gone": Reply(status=404),
    }
    with ScriptedServer({"/": links_to(*finches)} | finches) as one, ScriptedServer(odd, "127.0.0.2") as two:
        nutch("crawl", "crawl", one.url(), two.url(), "-shards", 4, props=FULL_SPEED)
        return nutch.cwd / "crawl", two.url("")


@pytest.fixture(scope="module")
def server(crawl):
    with Cluster(crawl[0].parent) as cluster:
        yield cluster.serve(crawl[0], "-prefix", "/find", "-cors", "*")


def type_in_the_box(page, text):
    """Without a click. A browser applies autofocus when it first draws, which may be after loading."""
    expect(page.locator("input[name=q]")).to_be_focused()
    page.keyboard.type(text)


def test_searching_paging_and_facets_work_without_javascript(browser, server):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(server.url)
        type_in_the_box(page, "finch\n")
        expect(page.locator(".nh-summary")).to_contain_text("26 results")
        expect(page.locator(".nh-hit h2 mark").first).to_have_text("Finch")
        page.get_by_role("link", name="3", exact=True).click()
        expect(page.locator(".nh-hit")).to_have_count(6)
        page.locator(".nh-facets").get_by_text("127.0.0.2").click()
        expect(page.locator(".nh-hit")).to_have_count(1)
        page.get_by_text("Clear").click()
        page.get_by_text("More from 127.0.0.1").first.click()
        expect(page.locator(".nh-summary")).to_contain_text("25 results")
        page.get_by_text("Explain").nth(2).click()
        expect(page.locator(".nh-explanation")).to_contain_text("finch")
        page.goto(server.url + "/?q=fimch+seeds")
        page.locator(".nh-suggestion a").click()
        expect(page.locator("input")).to_have_value("finch seeds")


def test_completion_and_the_keyboard(page, server):
    page.goto(server.url)
    type_in_the_box(page, "finch see")
    expect(page.get_by_role("option")).to_have_text(["finch seeds"])
    page.keyboard.press("ArrowDown")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    page.keyboard.type("jjjk")
    expect(page.locator(".nh-hit h2 a").nth(1)).to_be_focused()
    page.keyboard.press("/")
    expect(page.get_by_role("combobox")).to_be_focused()
    expect(page.get_by_role("combobox")).to_have_value("finch seeds")


def test_it_fits_a_phone_and_follows_the_colour_scheme(page, server):
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto(server.url + "/?q=finch")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light


def test_crawled_text_and_queries_stay_text(page, server):
    page.goto(server.url)
    page.get_by_role("combobox").fill('">' + HOSTILE + "{{results}} OR hostile")
    page.keyboard.press("Enter")
    expect(page.locator(".nh-summary")).to_be_visible()
    assert page.locator("img, body script").count() == 0
    page.goto(server.url + "/?q=hostile")
    hit = page.locator(".nh-hit").first
    expect(hit.locator("h2")).to_have_text("finch " + HOSTILE)
    hit.get_by_text("Inlinks").click()
    expect(page.locator(".nh-inlinks")).to_contain_text(HOSTILE)
    assert page.locator("img, body script").count() == 0


def test_a_cached_page_runs_nothing_and_has_no_origin(page, server, crawl):
    loaded = []
    page.on("response", lambda response: loaded.append(response.url))
    page.goto(server.url + "/?q=hostile")
    page.get_by_text("Cached").first.click()
    expect(page.frame_locator("iframe").locator("p")).to_contain_text("hostile")
    page.goto(page.frames[1].url)
    assert page.evaluate("[window.hacked, window.origin]") == [None, "null"]
    assert not any("beacon" in url for url in loaded)
    for path in "/secret", "/shy", "/gone":
        assert server.get("/cached/body", url=crawl[1] + path).status == 404
    assert server.get("/inlinks", url=crawl[1] + "/secret").status == 404
    assert "whisper" not in server.get("/inlinks", url=crawl[1] + "/hostile").text
    assert "content" not in server.search("shy", content=True)["hits"][0]["fields"]


def test_the_users_own_template(page, cluster, crawl, tmp_path):
    (tmp_path / "ours.html").write_text(
        "<!DOCTYPE html><title>{{title}}</title>{{head}}<h1>Our club</h1>{{form}}{{results}}"
    )
    page.goto(cluster.serve(crawl[0], "-template", "ours.html", "-title", "Birds").url)
    type_in_the_box(page, "finch\n")
    expect(page).to_have_title("finch – Birds")
    expect(page.locator("h1")).to_have_text("Our club")
    expect(page.locator(".nh-hit")).to_have_count(10)


def test_the_snippet_to_embed_works_on_another_site(page, server, serve):
    other = serve(
        {"/": f'<!DOCTYPE html><body><script src="{server.url}/static/embed.js"></script>'}, "127.0.0.2"
    )
    page.goto(other.url())
    page.locator("input").fill("title:finch hostile")
    page.keyboard.press("Enter")
    expect(page.locator(".nh-hit h2")).to_have_text("finch " + HOSTILE)
    expect(page.locator(".nh-hit p mark")).to_have_text("hostile")
    assert page.locator("img").count() == 0


def test_the_dashboard_shows_queries_and_the_crawl(page, server):
    for query in [HOSTILE + " nowhere"] * 20:
        server.search(query)
    page.goto(server.url + "/admin")
    expect(page.locator("#login")).to_be_visible()
    page.goto(server.admin_link)
    expect(page.locator("#zero")).to_contain_text(HOSTILE)
    assert "token" not in page.url
    page.reload()
    expect(page.locator("#top tr").nth(1)).to_contain_text("20")
    expect(page.locator("#failures")).to_contain_text("HTTP 404")
    expect(page.locator("#hosts")).to_contain_text("127.0.0.2")
    expect(page.locator("#map .chip", has_text="gen 1")).to_have_count(4)
    expect(page.locator("#rate polyline, #latency polyline")).to_have_count(3)
    assert page.locator("img").count() == 0


def test_the_dashboard_deploys_drains_and_rolls_back(page, nutch, cluster):
    index_records(nutch, [{"id": str(n), "content": "first"} for n in range(30)], "-shards", 3)
    for _ in range(3):
        cluster.add_node()
    broker = cluster.serve("-servers", cluster.servers_file, "-index", "index")
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(broker.admin_link)

    def act(label, outcome):
        page.get_by_role("button", name=label).first.click()
        expect(page.locator("#outcome")).to_contain_text(f"{outcome}: done")

    act("Plan", "plan")
    expect(page.locator("#health")).to_have_text("Nothing to serve yet")
    act("Deploy", "deploy")
    expect(page.locator("#map .chip", has_text="gen 1")).to_have_count(6)
    act("Drain", "drain")
    expect(page.locator("#map tr").nth(1).locator(".chip")).to_have_text(["drained"])
    index_records(nutch, [{"id": "1", "content": "second"}])
    act("Deploy", "deploy")
    wait_until(lambda: broker.search("second")["total"] == 1)
    act("Roll back", "rollback")
    wait_until(lambda: broker.search("second")["total"] == 0)
    act("Restore", "restore")
    act("Rebalance", "rebalance")
    cluster.nodes[0].kill()
    expect(page.locator("#health")).to_contain_text("node down")
