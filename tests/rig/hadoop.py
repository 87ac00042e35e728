"""A test's own corner of HDFS. It speaks WebHDFS itself, so the product does not judge the product."""

import getpass
import http.client
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from rig.hadoop_cluster import get_json


class Hdfs:
    """`hdfs / "crawl"` is a URL there. The methods take such URLs, or paths within the corner."""

    def __init__(self, env: Mapping[str, str], root: str) -> None:
        self.env = dict(env)
        self.root = root
        self.url = self.setting("fs.defaultFS") + root
        self.ask("PUT", "", "MKDIRS")

    def __truediv__(self, path: str) -> str:
        return f"{self.url}/{path}"

    def setting(self, name: str) -> str:
        text = "".join(file.read_text() for file in Path(self.env["HADOOP_CONF_DIR"]).glob("*-site.xml"))
        found = re.search(f"<name>{re.escape(name)}</name><value>(.*?)</value>", text)
        assert found, name
        return found[1]

    def ask(self, method: str, path: str, operation: str, body: bytes | None = None, **more: object) -> bytes:
        """Raises FileNotFoundError for a missing path."""
        within = quote(f"{self.root}/{path.removeprefix(self.url).lstrip('/')}")
        query = urlencode({"op": operation, "user.name": getpass.getuser(), **more})
        url = f"http://{self.setting('dfs.namenode.http-address')}/webhdfs/v1{within}?{query}"
        for sent in (None, body):
            connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=120)
            try:
                connection.request(method, url[url.index("/webhdfs") :], sent)
                reply = connection.getresponse()
                data = reply.read()
            finally:
                connection.close()
            if reply.status != 307:
                break
            url = reply.headers["Location"]
        if reply.status == 404:
            raise FileNotFoundError(path)
        assert reply.status < 300, data
        return data

    def read(self, path: str) -> bytes:
        return self.ask("GET", path, "OPEN")

    def write(self, path: str, data: bytes) -> str:
        self.ask("PUT", path, "CREATE", data, overwrite="true")
        return self / path.removeprefix(self.url).lstrip("/")

    def entries(self, path: str) -> dict[str, Any]:
        """WebHDFS's status of each name in a directory. A file has the one name ""."""
        listing = json.loads(self.ask("GET", path, "LISTSTATUS"))["FileStatuses"]["FileStatus"]
        return {status["pathSuffix"]: status for status in listing}

    def names(self, path: str = "") -> list[str]:
        """Empty for a missing directory."""
        try:
            return sorted(self.entries(path))
        except FileNotFoundError:
            return []

    def remove(self, path: str) -> None:
        self.ask("DELETE", path, "DELETE", recursive="true")

    def put(self, local: Path, path: str) -> str:
        """Uploads a file or a tree, and returns its URL."""
        if not local.is_dir():
            return self.write(path, local.read_bytes())
        self.ask("PUT", path, "MKDIRS")
        for child in local.iterdir():
            self.put(child, f"{path}/{child.name}")
        return self / path.removeprefix(self.url).lstrip("/")

    def get(self, path: str, local: Path) -> Path:
        """Downloads a file or a tree."""
        names = self.entries(path)
        if "" in names:
            local.write_bytes(self.read(path))
            return local
        local.mkdir(parents=True, exist_ok=True)
        for name in names:
            self.get(f"{path}/{name}", local / name)
        return local

    def yarn(self, query: str) -> Any:
        """Asks the ResourceManager's REST interface, as in `yarn("apps?states=RUNNING")`."""
        return get_json(f"http://{self.setting('yarn.resourcemanager.webapp.address')}/ws/v1/cluster/{query}")

    def history(self, query: str) -> Any:
        """Likewise the history server's, as in `history("jobs/ID/counters")`."""
        address = self.setting("mapreduce.jobhistory.webapp.address")
        return get_json(f"http://{address}/ws/v1/history/mapreduce/{query}")
