"""docs/limits.md gives the values that the code has."""

import re

from rig.paths import ROOT

UNITS = {"KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30}
NOT_PRODUCT = re.compile(r"tests|bench|examples|build.*|\..*")


def value_of(expression):
    """Of `10'000`, `size_t{50} << 20` or `10 * kj::SECONDS`."""
    number, *shift = map(int, re.findall(r"\b\d+\b", expression.replace("'", "")))
    return number << sum(shift)


def test_each_named_limit_has_the_value_in_the_code():
    folders = [folder for folder in ROOT.iterdir() if not NOT_PRODUCT.fullmatch(folder.name)]
    files = [file for folder in folders for pattern in ("*.h", "*.cc") for file in folder.rglob(pattern)]
    source = "".join(file.read_text() for file in files)
    rows = re.findall(r"\| ([\d,]+) ?(\w*) \| `([\w.]+)` \|", (ROOT / "docs/limits.md").read_text())
    assert len(rows) > 60
    wrong = {}
    for number, unit, name in rows:
        pattern = rf'"{re.escape(name)}",\s+(\d[\d\' <]*)' if "." in name else rf" {name} = ([^;]+);"
        values = {value_of(found) for found in re.findall(pattern, source)}
        if int(number.replace(",", "")) * UNITS.get(unit, 1) not in values:
            wrong[name] = values
    assert wrong == {}
