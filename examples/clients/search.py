"""search.py HOST:PORT QUERY asks `nutch serve` by Cap'n Proto RPC. Needs `pip install pycapnp`."""

import asyncio
import os
import sys
from pathlib import Path

import capnp

# An installation has the schema in share/nuthatch.
SCHEMA = Path(__file__).parents[2] / "rpc/schema/search_v1.capnp"


async def search(address: str, query: str) -> None:
    schema = capnp.load(str(SCHEMA), imports=[str(Path(capnp.__file__).parents[1])])
    host, _, port = address.rpartition(":")
    stream = await capnp.AsyncIoStream.create_connection(host=host, port=int(port))
    client = capnp.TwoPartyClient(stream)
    gate = client.bootstrap().cast_as(schema.SearchGate)
    service = (await gate.open(os.environ.get("NUTCH_SEARCH_TOKEN", ""))).service
    answer = await service.search({"query": query, "count": 5})
    if answer.refusal:
        sys.exit(answer.refusal)
    for hit in answer.results.hits:
        print(f"{hit.score:.2f}\t{hit.id}\t{hit.title.text}")


if __name__ == "__main__":
    asyncio.run(capnp.run(search(*sys.argv[1:])))
