"""The .deb, unpacked outside the checkout, and the ways to build against Nuthatch."""

import os
import re
import shutil
import subprocess

import pytest

from rig.nginx import Site
from rig.nutch import clean_environment
from rig.paths import BUILD, ROOT


def run(*command, cwd=None, stdin="", **env):
    words = list(map(str, command))
    environment = clean_environment() | env
    result = subprocess.run(words, cwd=cwd, env=environment, input=stdin, capture_output=True, text=True)
    assert result.returncode == 0, f"{words} exited {result.returncode}:\n{result.stdout}{result.stderr}"
    return result.stdout + result.stderr


@pytest.fixture(scope="module")
def deb(tmp_path_factory):
    if not shutil.which("dpkg-shlibdeps"):
        pytest.skip("dpkg-dev is not installed")
    folder = tmp_path_factory.mktemp("deb")
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
    return next(folder.glob("nuthatch_*.deb"))


@pytest.fixture(scope="module")
def usr(deb):
    run("dpkg-deb", "--extract", deb, deb.parent / "root")
    return deb.parent / "root/usr"


def build_and_run_example(example, options, nutch_program, nginx, tmp_path):
    run("cmake", "-S", example, "-B", tmp_path / "build", "-G", "Ninja", *options)
    run("cmake", "--build", tmp_path / "build", "--parallel", len(os.sched_getaffinity(0)))
    site = Site(ROOT / "examples/site")
    server = nginx(site)
    assert "Round 2: " in run(tmp_path / "build/crawler", "crawl", 5, 0, site.url("/"), cwd=tmp_path)
    assert not [request for request in server.requests() if "drafts" in request.path]
    run(nutch_program, "crawl", "crawl", cwd=tmp_path)
    assert site.url("/birds/wren.html") in run(nutch_program, "search", "crawl", "wren", cwd=tmp_path)


def test_the_package_crawls_and_searches_and_names_what_it_needs(deb, usr, nginx, tmp_path):
    site = Site(usr / "share/doc/nuthatch/examples/site")
    nginx(site)
    run(usr / "bin/nutch", "crawl", "-D", "fetcher.server.delay=0", "crawl", site.url("/"), cwd=tmp_path)
    assert site.url("/birds/wren.html") in run(usr / "bin/nutch", "search", "crawl", "wren", cwd=tmp_path)
    depends = run("dpkg-deb", "--field", deb, "Depends")
    assert all(name in depends for name in ["libgumbo", "libpoppler-cpp", "ca-certificates"])
    for unit in (usr / "lib/systemd/system").iterdir():
        assert "/usr/local" not in unit.read_text()


@pytest.mark.parametrize("name", ["bin/nutch", "lib/libnuthatch.so", "lib/nuthatch/nutch-parser"])
def test_the_compilers_library_comes_from_the_package_or_from_one_that_it_names(deb, usr, name):
    found = re.search(r"libstdc\+\+\.so\.6 => (\S+)", run("ldd", usr / name))[1]
    assert found.startswith(str(usr)) or "libstdc++6 (>= 16" in run("dpkg-deb", "--field", deb, "Depends")
    for file in usr / name, BUILD / name:
        folders = re.search(r"R(?:UN)?PATH.*\[(.*)\]", run("readelf", "--dynamic", file))[1]
        assert all(folder.startswith("$ORIGIN") for folder in folders.split(":")), folders


def test_the_example_crawler_builds_against_the_package(usr, nginx, tmp_path):
    example = usr / "share/doc/nuthatch/examples/crawler"
    build_and_run_example(example, [f"-DCMAKE_PREFIX_PATH={usr}"], usr / "bin/nutch", nginx, tmp_path)
    assert str(usr) in run("ldd", tmp_path / "build/crawler")


def test_the_c_example_builds_with_pkg_config(usr, tmp_path):
    flags = run("pkg-config", "--cflags", "--libs", "nuthatch", PKG_CONFIG_PATH=str(usr / "lib/pkgconfig"))
    source = usr / "share/doc/nuthatch/examples/crawler/add_page.c"
    run("cc", "-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", source, *flags.split(), cwd=tmp_path)
    for title in ["Wren", "Jay"]:
        command = ["./a.out", "segments", "http://a.test/"]
        history = run(*command, cwd=tmp_path, stdin=f"<title>{title}", LD_LIBRARY_PATH=str(usr / "lib"))
    assert [line.split("\t")[2] for line in history.splitlines()] == ["Wren", "Jay"]


def test_find_package_gives_the_search_client(usr, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.25)
        project(Search CXX)
        find_package(Nuthatch REQUIRED COMPONENTS client)
        add_executable(search {usr}/share/doc/nuthatch/examples/clients/search.cc)
        target_link_libraries(search PRIVATE Nuthatch::client)""")
    run("cmake", "-S", tmp_path, "-B", tmp_path / "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={usr}")
    run("cmake", "--build", tmp_path / "build")
    assert (tmp_path / "build/search").exists()


@pytest.mark.skipif(
    not os.environ.get("NUTHATCH_TEST_FETCHCONTENT"),
    reason="it compiles the library afresh, which takes minutes: set NUTHATCH_TEST_FETCHCONTENT=1",
)
def test_the_example_crawler_builds_through_fetchcontent(usr, nginx, tmp_path):
    commit = run("git", "rev-parse", "HEAD", cwd=ROOT).strip()
    example = shutil.copytree(ROOT / "examples/crawler", tmp_path / "example")
    options = [f"-DNUTHATCH_GIT={ROOT.as_uri()}", f"-DNUTHATCH_GIT_TAG={commit}"]
    build_and_run_example(example, options, usr / "bin/nutch", nginx, tmp_path)
    assert "_deps/nuthatch-build" in run("ldd", tmp_path / "build/crawler")


def test_the_man_page_has_every_command(usr):
    page = run("groff", "-man", "-Tascii", "-ww", "-P-cbou", usr / "share/man/man1/nutch.1")
    assert "warning" not in page.split("NAME")[0] and "troff:" not in page
    commands = re.findall(r"^  (\S+)  +\S", run(usr / "bin/nutch", "help"), re.MULTILINE)
    assert len(commands) > 20
    assert [command for command in commands if f"\n   {command}\n" not in page] == []
    assert "[-onlySuccessfulResponses]" in page


@pytest.mark.parametrize(
    ("typed", "offers"),
    [
        ("imp", ["import"]),
        ("help war", ["warc"]),
        ("warc out -incl", ["-includeParseData", "-includeParseText"]),
        ("crawl c -scope ''", ["domain", "host", "prefix", "web"]),
        ("import ''", []),
    ],
)
def test_shell_completion(usr, typed, offers):
    path = f"{usr}/bin:{os.environ['PATH']}"
    bash = f"""source {usr}/share/bash-completion/completions/nutch
        COMP_WORDS=(nutch {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
        _nutch nutch; echo "${{COMPREPLY[@]}}" """
    assert run("bash", "-c", bash, PATH=path).split() == offers
    zsh = f"""fpath=({usr}/share/zsh/vendor-completions); autoload _nutch
        compadd() {{ echo ${{(P)2}} }}; _files() {{ }}; words=(nutch {typed}); CURRENT=$#words; _nutch"""
    assert run("zsh", "-fc", zsh, PATH=path).split() == offers
