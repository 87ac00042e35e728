"""Indexes JSON Lines records and reads the answers."""

import json


def index_records(nutch, records, *flags, out="index", props=None):
    (nutch.cwd / "in.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    nutch("index", "-jsonl", "in.jsonl", "-out", out, *flags, props=props)
    return nutch.cwd / out


def ids(answer):
    return [hit["id"] for hit in answer["hits"]]


def assert_manifest_lists_its_files(index):
    """The manifest names just the files that are there, with their sizes and a hash for each content."""
    hashed = set()
    for shard in json.loads((index / "manifest.json").read_text())["shards"]:
        for key, folder in ("files", index / shard["name"]), ("side_files", index / f"{shard['name']}.side"):
            found = {file.name: file.stat().st_size for file in folder.glob("*")}
            assert {file["name"]: file["bytes"] for file in shard[key]} == found
            hashed |= {(file["hash"], (folder / file["name"]).read_bytes()) for file in shard[key]}
    assert len(hashed) == len(dict(hashed)) == len({data for _, data in hashed})
