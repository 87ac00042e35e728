"""Fixtures for tests of the real binary. docs/testing.md describes them."""

from contextlib import ExitStack

import pytest

from rig import java, paths
from rig.cluster import Cluster
from rig.nginx import Nginx
from rig.nutch import Nutch
from rig.scripted_server import ScriptedServer


@pytest.hookimpl(wrapper=True)
def skip_when_missing():
    try:
        return (yield)
    except paths.MissingError as error:
        pytest.skip(str(error))


pytest_runtest_setup = pytest_runtest_call = skip_when_missing


@pytest.fixture
def nutch(tmp_path):
    """Runs the binary in the test's own folder: `nutch("inject", "db", "seeds", props={...})`."""
    return Nutch(tmp_path)


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def nginx(tmp_path_factory, cleanup):
    """`nginx(Site(...), ...)` serves those sites until the test ends."""
    return lambda *sites: cleanup.enter_context(Nginx(tmp_path_factory.mktemp("nginx") / "run", list(sites)))


@pytest.fixture
def serve(cleanup):
    """`serve({"/": "<p>Hello"}, address="127.0.0.2")` starts a ScriptedServer until the test ends."""
    return lambda *args, **options: cleanup.enter_context(ScriptedServer(*args, **options))


@pytest.fixture
def cluster(tmp_path, cleanup):
    """Starts nodes and brokers in the test's folder: `.add_node()`, `.deploy("index")`, `.serve()`."""
    return cleanup.enter_context(Cluster(tmp_path))


@pytest.fixture(scope="session")
def conformance():
    if not paths.CONFORMANCE.is_dir():
        pytest.skip(f"the public conformance data is not at {paths.CONFORMANCE}")
    return paths.CONFORMANCE


@pytest.fixture(scope="session")
def nutch_judge():
    """`nutch_judge("Name", args...)` runs tests/judges/Name.java on Nutch 1.22 and returns its output."""
    return java.NUTCH.judge


@pytest.fixture(scope="session")
def lucene_judge():
    """Likewise on Lucene 10.3, with its analyzers and query parser."""
    return java.LUCENE.judge


@pytest.fixture(scope="session")
def newest_lucene_judge():
    """Likewise on the newest Lucene 10, with its backward codecs."""
    return java.NEWEST_LUCENE.judge
