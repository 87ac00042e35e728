"""Indexes JSON Lines records and reads the answers."""

import json


def index_records(nutch, records, *flags, out="index", props=None):
    (nutch.cwd / "in.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    nutch("index", "-jsonl", "in.jsonl", "-out", out, *flags, props=props)
    return nutch.cwd / out


def ids(answer):
    return [hit["id"] for hit in answer["hits"]]
