"""Debian's documentation packages, as real web sites to crawl."""

from dataclasses import dataclass
from pathlib import Path

from rig.paths import MissingError


@dataclass(frozen=True)
class DocSite:
    package: str
    folder: str  # A glob, for each release of Debian and Ubuntu has other versions.
    front_pages: str = "index.html"  # Likewise a glob.

    @property
    def root(self) -> Path:
        for folder in sorted(Path("/usr/share").glob(self.folder)):
            if any(folder.glob(self.front_pages)):
                return folder
        raise MissingError(f"the pages of the package {self.package} are not in /usr/share/{self.folder}")

    @property
    def seed_paths(self) -> list[str]:
        return sorted(f"/{page.relative_to(self.root)}" for page in self.root.glob(self.front_pages))


POSTGRESQL = DocSite("postgresql-doc", "doc/postgresql-doc-1?/html")
PYTHON = DocSite("python3-doc", "doc/python3.1?/html")
DJANGO = DocSite("python-django-doc", "doc/python-django-doc/html")
CPPREFERENCE = DocSite("cppreference-doc-en-html", "cppreference/doc/html", "en/index.html")
HANDBOOK = DocSite("debian-handbook", "doc/debian-handbook/html", "*/index.html")

FIVE_SITES = [POSTGRESQL, PYTHON, DJANGO, CPPREFERENCE, HANDBOOK]
