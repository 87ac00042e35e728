"""Documents other than HTML, from the server to the search results."""

import datetime
import json
import os
import random
import signal
import time
from pathlib import Path

import docx
import pptx
import pytest
import xlsxwriter
from odf import dc, opendocument, table, text
from reportlab.pdfgen.canvas import Canvas

from documents import OCTETS, IndexedSite, pdf, saved, typed, zipped
from fetching import Crawl, fetch_once
from rig.cluster import wait_until
from rig.scripted_server import Reply

MARCH = datetime.datetime(2021, 3, 4, 5, 6, 7, tzinfo=datetime.UTC)


def word_file():
    document = docx.Document()
    document.core_properties.title = "Orchard plan"
    document.core_properties.comments = "Where the trees go"
    document.core_properties.created = MARCH
    document.sections[0].footer.paragraphs[0].text = "Registered charity"
    paragraph = document.add_paragraph("Graft the quin")
    paragraph.add_run("ce\tin spring").bold = True
    for cell, word in zip(document.add_table(1, 2).rows[0].cells, ["left", "right"], strict=True):
        cell.text = word
    return saved(document.save)


def workbook(**options):
    def save(file):
        with xlsxwriter.Workbook(file, options) as book:
            day = book.add_format({"num_format": "dd/mm/yyyy"})
            for number in range(11):
                book.add_worksheet(f"Plot{number}")
            sheet = book.worksheets()[1]
            sheet.write_row(0, 0, ["Medlar", 12, 0.1 + 0.7, True])
            sheet.write_datetime(1, 0, datetime.date(2024, 3, 1), day)
            sheet.write_formula(1, 1, "=B1*2", None, 24)
            book.worksheets()[10].write(0, 0, "Last")

    return saved(save)


def slides():
    show = pptx.Presentation()
    for heading in ["Damson", "Pruning"]:
        slide = show.slides.add_slide(show.slide_layouts[0])
        slide.shapes.title.text = heading
    slide.notes_slide.notes_text_frame.text = "Say it slowly"
    order = show.element.sldIdLst
    order.append(order[0])
    return saved(show.save)


def open_text():
    document = opendocument.OpenDocumentText()
    document.meta.addElement(dc.Title(text="Hedge survey"))
    paragraph = text.P(text="Haw")
    paragraph.addElement(text.Span(text="thorn"))
    paragraph.addElement(text.S())
    paragraph.addElement(text.A(href="/hedges", text="grows"))
    document.text.addElement(paragraph)
    return saved(document.write)


def open_sheet():
    document = opendocument.OpenDocumentSpreadsheet()
    sheet, row = table.Table(name="Yield"), table.TableRow()
    for word in ["Sloe", "42"]:
        row.addElement(cell := table.TableCell(numbercolumnsrepeated=16000))
        cell.addElement(text.P(text=word))
    sheet.addElement(row)
    document.spreadsheet.addElement(sheet)
    return saved(document.write)


MARKDOWN = (
    '\ufeff---\r\ntitle: "Pear notes"\r\ndate: 2020-05-06\r\n---\r\n'
    "# Pears\r\n\r\nA **war**den [keeps](keep)."
)
RTF = (
    r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset134 SimSun;}}"
    r"\f0 Cr\'e8me {\f1\'c6\'bb\'b9\'fb} \u1089?\u-10179?\u-8704?{\*\generator x}\par \{end\}}"
)
SHEETS = "Plot0\nPlot1\nMedlar 12 0.8 TRUE\n2024-03-01 24\n" + "".join(f"Plot{n}\n" for n in range(2, 11))
COLUMNS = [
    (x, 700 - 14 * n, f"{side} line {n}") for n in range(3) for x, side in [(50, "west"), (350, "east")]
]


def readable():
    """Each file by its name, with its text."""
    return {
        "a.pdf": (pdf([(50, 700, "Russet apples")], [(50, 700, "keep well")]), "Russet apples\nkeep well"),
        "open.pdf": (pdf([(50, 700, "Greengage")], password="", title="Plums"), "Greengage"),
        "zh.pdf": (pdf([(50, 700, "苹果的种"), (50, 686, "植方法")], font="STSong-Light"), "苹果的种植方法"),
        "columns.pdf": (
            pdf(COLUMNS),
            "west line 0 west line 1 west line 2\neast line 0 east line 1 east line 2",
        ),
        "a.docx": (word_file(), "Graft the quince in spring\nleft right\nRegistered charity"),
        "a.xlsx": (workbook(), SHEETS + "Last"),
        "b.xlsx": (workbook(constant_memory=True, date_1904=True), SHEETS + "Last"),
        "a.pptx": (slides(), "Pruning\nDamson\nSay it slowly"),
        "a.odt": (open_text(), "Hawthorn grows"),
        "a.ods": (open_sheet(), "Sloe 42"),
        "a.rtf": (RTF, "Crème 苹果 с😀\n{end}"),
        "a.md": (MARKDOWN, "Pears\nA warden keeps."),
        "a.txt": ("Rowan\r\nberries\r\rripen".encode("utf-16"), "Rowan berries\nripen"),
    }


@pytest.mark.parametrize("label", [OCTETS, "application/zip", "text/html"])
def test_text_whatever_the_label(nutch, serve, label):
    files = readable()
    if label != OCTETS:  # With no name to go by either, only a signature tells.
        files = {name.replace(".", "-"): file for name, file in files.items() if name[-3:] not in ".md txt"}
    server = serve({f"/{name}": typed(body, label) for name, (body, _) in files.items()})
    result = fetch_once(nutch, *map(server.url, server.routes))
    assert {name: result.text(server.url(f"/{name}")) for name in files} == {
        name: words for name, (_, words) in files.items()
    }


@pytest.mark.parametrize("inline_strings", [False, True])
def test_cells_read_as_they_are_shown(nutch, serve, inline_strings):
    cells = [
        ("line\r\nbreak", "@", "line break"),
        ("a_x000D_b _x12", "@", "a_x000D_b _x12"),
        (0.4375, "h:mm", "10:30"),
        (0.4375, "hh:mm:ss AM/PM", "10:30:00"),
        (45352.4375, "d/m/yy hh:mm", "2024-03-01 10:30"),
        (45352.4375, "d/m/yy", "2024-03-01"),
        (1.25, "[h]:mm", "30:00"),
        (501, "00000", "00501"),
        (1234567, "00000", "1234567"),
        (5011234, "00000\\-0000", "00501-1234"),
        (12.5, '[Red]0.0 "days"', "12.5"),
        (12, "0_s", "12"),
    ]

    def save(file):
        with xlsxwriter.Workbook(file, {"constant_memory": inline_strings}) as book:
            sheet = book.add_worksheet("Cells")
            for row, (value, code, _) in enumerate(cells):
                sheet.write(row, 0, value, book.add_format({"num_format": code}))

    url = serve({"/a.xlsx": typed(saved(save), OCTETS)}).url("/a.xlsx")
    assert fetch_once(nutch, url).text(url).split("\n") == ["Cells", *(shown for *_, shown in cells)]


def test_documents_are_found_with_their_titles_types_and_dates(nutch, serve):
    site = IndexedSite(nutch, serve({f"/{name}": typed(body) for name, (body, _) in readable().items()}))
    hits = site.hits("*:*")
    titles = {
        "/a.pdf": "Russet apples",
        "/open.pdf": "Plums",
        "/a.docx": "Orchard plan",
        "/a.pptx": "Pruning",
        "/a.odt": "Hedge survey",
        "/a.md": "Pear notes",
        "/a.txt": "Rowan",
    }
    assert {path: hits[path]["title"] for path in titles} == titles
    assert hits["/a.docx"]["fields"]["published"] == "2021-03-04T05:06:07Z"
    assert hits["/a.docx"]["fields"]["description"] == "Where the trees go"
    assert hits["/open.pdf"]["fields"]["published"] == "2000-01-01T00:00:00Z"
    assert site.paths("date:2020-05-06") == ["/a.md"]
    assert site.paths("type:pdf 种植") == ["/zh.pdf"]
    assert site.paths("type:docx") == site.paths("charity") == ["/a.docx"]
    assert "charity" not in site.hits("quince")["/a.docx"]["snippet"]
    assert {"/hedges", "/keep"} <= set(site.server.paths())


def test_the_conformance_documents(nutch, serve, conformance):
    folder = conformance / "documents"
    cases = [json.loads(line) for line in (folder / "expected.jsonl").read_text().splitlines()]
    server = serve({f"/{case['file']}": typed((folder / case["file"]).read_bytes()) for case in cases})
    server.routes["/rsstest.rss"] = typed((folder / "rsstest.rss").read_bytes(), "application/rss+xml")
    # The feed's links are only read from the segment, since this one round fetches the seeds alone.
    result = fetch_once(nutch, *map(server.url, server.routes), props={"crawl.scope": "web"})
    assert len(cases) == 7
    for case in cases:
        url = server.url(f"/{case['file']}")
        words = " ".join(result.text(url).split())
        assert case.get("contains", "") in words
        assert words.startswith(case.get("starts_with", ""))
        assert f"Title: {case.get('title', '')}" in result.records[url]
        if "subject" in case:
            assert f"subject = {case['subject']}" in result.records[url]
        if "outlinks" in case:
            assert sorted(result.outlinks(url)) == sorted(case["outlinks"])
        if "reference_text" in case:
            reference = (folder / case["reference_text"]).read_text("utf-8-sig").replace("?", "")
            assert set(reference.split()) <= set(words.split())


def docx_of(*xml):
    return zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": list(xml)})


def test_a_bad_document_costs_only_itself_and_says_why(nutch, serve):
    nested = zipped({"a.txt": "deep"})
    for _ in range(9):
        nested = zipped({"a.txt": "deep", "in.zip": nested})
    repeats = {
        "[Content_Types].xml": "<Types/>",
        "xl/sharedStrings.xml": ["<sst><si><t>", "x" * 1_000_000, "</t></si></sst>"],
        "xl/worksheets/sheet1.xml": ["<w>", "<c t='s'><v>0</v></c>" * 200, "</w>"],
    }
    bad = {
        "a PDF that needs a password": pdf([(50, 700, "secret")], password="key"),
        "a damaged PDF": b"%PDF-1.4\nno more",
        "a damaged ZIP or Office file": word_file()[:3000],
        "it unpacks to over 512 MiB": docx_of("<d>", *[b" " * (1 << 20)] * 513),
        "it holds over 128 MiB of text": zipped(repeats),
        "an Office file whose XML declares entities": docx_of('<!DOCTYPE d [<!ENTITY a "b">]><d>&a;</d>'),
        "an Office file whose XML is over 1,000 elements deep": docx_of("<d>" * 100_000),
        "files lie over 8 deep within it": nested,
        "an RTF file that is over 1,000 groups deep": rb"{\rtf1" + b"{" * 100_000,
    }
    server = serve({f"/{n}": typed(body) for n, body in enumerate(bad.values())})
    server.routes |= {"/scan": typed(pdf([])), "/login.pdf": typed("<html>Sign in", "application/pdf")}
    result = fetch_once(nutch, *map(server.url, server.routes))
    for number, reason in enumerate(bad):
        assert reason in result.records[server.url(f"/{number}")]
        assert reason in result.report
    assert "Text not read: 1\n        1  a PDF with no text, such as a scan" in result.report
    assert result.text(server.url("/login.pdf")) == "Sign in"


def test_damage_never_crashes_our_own_readers(nutch, serve, conformance):
    chance = random.Random(5)
    samples = [(conformance / "documents" / name).read_bytes() for name in ["word97.doc", "test.rtf"]]
    routes = {}
    for number in range(300):
        body = bytearray(chance.choice([*samples, open_text()] if number % 10 == 0 else samples))
        for _ in range(chance.choice([1, 10, 100])):
            body[chance.randrange(100 if body.startswith(b"PK") else 8, len(body))] = chance.choice(
                b"\0\1\x7f\xff{}\\"
            )
        routes[f"/{number}"] = typed(bytes(body[: chance.choice([-1, len(body) // 2])]), "application/msword")
    result = fetch_once(nutch, *map(serve(routes).url, routes))
    assert list(result.statuses().values()) == ["success"] * 300
    assert "a damaged Word file" in result.report
    assert "the parser" not in result.report


def test_a_suspended_run_does_not_time_its_parsers_out(nutch, tmp_path):
    body = "<div><p>word <a href='/x'>more</a> text</p></div>" * 5000
    pages = ({"url": f"http://a.test/{n}", "content_type": "text/html", "body": body} for n in range(60))
    (tmp_path / "pages.jsonl").write_text("\n".join(map(json.dumps, pages)))
    with nutch.start("import", "segments", "pages.jsonl", props={"parser.timeout": 3}) as process:
        tasks = Path(f"/proc/{process.pid}/task")
        wait_until(lambda: any(map(Path.read_text, tasks.glob("*/children"))))
        family = [*map(int, " ".join(map(Path.read_text, tasks.glob("*/children"))).split()), process.pid]
        for sent, seconds in (signal.SIGSTOP, 3.5), (signal.SIGCONT, 0):
            for pid in family:
                os.kill(pid, sent)
                time.sleep(0.05)
            time.sleep(seconds)
        assert "Parsed: 60\n" in process.communicate()[0]


def test_a_long_pdf_keeps_the_pages_read_in_time(nutch, serve):
    canvas = Canvas(None)
    canvas.beginForm("words")
    for line in range(90):
        canvas.drawString(50, 20 + 8 * line, "Beginning " * 10)
    canvas.endForm()
    for _ in range(10_000):
        canvas.doForm("words")
        canvas.showPage()
    server = serve({"/": typed(canvas.getpdfdata())})
    result = fetch_once(nutch, server.url(), props={"parser.timeout": 4})
    assert result.text(server.url()).startswith("Beginning")
    assert "a PDF's last pages, for want of time" in result.report


def test_commands_take_other_types_and_crawled_text_stays_text(nutch, serve):
    tricky = "/a;touch$IFS'made';$(touch$IFS'made')"
    server = serve(
        {
            tricky: typed("$(touch made) `touch made`", "text/x-odd"),
            "/picture": typed(b"\x89PNG" * 100_000, "image/png"),
            "/fails": typed("x", "audio/ogg"),
            "/endless": typed("x", "audio/flac"),
            "/unwanted": typed(b"\0" * 1000, "video/mp4"),
            "/software": typed(zipped({"setup.exe": b"\0" * 1000}), "application/zip"),
        }
    )
    props = {
        "parser.command.text/x-odd": 'tr a-z A-Z; echo " $NUTCH_URL"',
        "parser.command.image/*": 'echo "<html><title>$NUTCH_TYPE</title>"; wc -c < "$1"',
        "parser.command.audio/ogg": "echo no codec >&2; exit 3",
        "parser.command.audio/flac": "yes",
    }
    result = fetch_once(nutch, *map(server.url, server.routes), props=props)
    [url] = [url for url in result.records if "touch" in url]
    assert result.text(url) == f"$(TOUCH MADE) `TOUCH MADE` {url}"
    assert not list(nutch.cwd.rglob("made"))
    assert result.text(server.url("/picture")) == "image/png\n400000"
    assert "the command for audio/ogg failed (exit code 3): no codec" in result.report
    assert "the command for audio/flac wrote over 64 MiB" in result.report
    for path in ["/unwanted", "/software"]:
        assert "Content::" not in result.records[server.url(path)]
    assert "names no media type" in nutch.fails(
        "crawl", "c", server.url(), props={"parser.command.png": "cat"}
    )


def has_ended(pid):
    try:
        return ") Z " in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return True


@pytest.mark.parametrize("worker_is_killed", [False, True])
def test_a_command_ends_with_its_children(nutch, serve, worker_is_killed):
    server = serve({"/slow": typed("x", "image/png"), "/page": Reply("<p>Page")})
    command = "sleep 60 & echo $$ $! > pids.new; mv pids.new pids; "
    command += f"kill -{signal.SIGKILL.value} $PPID; wait" if worker_is_killed else "wait"
    props = {"parser.command.image/png": command, "parser.timeout": 2}
    result = Crawl(nutch, *map(server.url, server.routes), props=props).round()
    assert ("the parser crashed (Killed)" if worker_is_killed else "took too long") in result.report
    assert result.text(server.url("/page")) == "Page"
    wait_until(lambda: all(map(has_ended, (nutch.cwd / "pids").read_text().split())))


def test_a_command_does_not_outlive_a_killed_crawl(nutch, serve):
    server = serve({"/": typed("x", "image/png")})
    command = "sleep 60 & echo $$ $! > pids.new; mv pids.new pids; wait"
    crawl = Crawl(nutch, server.url(), props={"parser.command.image/png": command, "parser.timeout": -1})
    crawl.generate()
    with crawl.start_fetch() as fetch:
        wait_until((nutch.cwd / "pids").exists)
        fetch.kill()
    wait_until(lambda: all(map(has_ended, (nutch.cwd / "pids").read_text().split())))
