"""Reads a SequenceFile of version 6, plain or with zlib, by other code than the program's."""

import io
import zlib
from collections.abc import Iterator
from pathlib import Path


class _Input(io.BytesIO):
    def number(self, size: int) -> int:
        data = self.read(size)
        assert len(data) == size, "the file is cut short"
        return int.from_bytes(data, signed=True)

    def size(self) -> int:
        first = self.number(1)
        return first if first >= 0 else int.from_bytes(self.read(-112 - first))

    def text(self) -> bytes:
        return self.read(self.size())


def read(path: Path) -> tuple[str, list[tuple[str, bytes]]]:
    """The last word of the values' class, and the records."""
    data = path.read_bytes()
    file = _Input(data)
    assert file.read(4) == b"SEQ\x06", path
    _, value_class = file.text(), file.text()
    is_compressed, in_blocks = file.read(2)
    if is_compressed:
        file.text()
    for _ in range(2 * file.number(4)):
        file.text()
    file.read(16)

    def block() -> Iterator[tuple[bytes, bytes]]:
        count = file.size()
        key_sizes, keys, value_sizes, values = (_Input(zlib.decompress(file.text())) for _ in range(4))
        return ((keys.read(key_sizes.size()), values.read(value_sizes.size())) for _ in range(count))

    records: list[tuple[bytes, bytes]] = []
    while file.tell() < len(data):
        if (size := file.number(4)) < 0:
            file.read(16)
            records += block() if in_blocks and file.tell() < len(data) else []
        else:
            key = file.read(file.number(4))
            value = file.read(size - len(key))
            records.append((key, zlib.decompress(value) if is_compressed else value))
    return value_class.decode().rpartition(".")[2], [(_Input(k).text().decode(), v) for k, v in records]
