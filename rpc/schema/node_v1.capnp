# What brokers and deployers ask of a search node. Version 1 only ever gains fields and methods.
# A `status`, `release` or `deployment` is JSON, as a node stores it: see rpc/node/deployment.h.
@0xd6f1a3c95b7e4202;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("nuthatch::wire");

using Search = import "search_v1.capnp";

interface NodeGate {
  open @0 (token :Text) -> (node :Node);
}

interface Node {
  status @0 () -> (status :Text);
  ask @1 (question :Question) -> (answer :Answer, refusal :Text);

  # The source of a copy from node to node.
  release @2 (id :Text) -> (release :Text);
  read @3 (hash :Text, offset :UInt64) -> (bytes :Data);

  # The sole right to change the node. It ends when `hold` is dropped, when it has not been used for a while,
  # or, for a repair, when a deploy asks for it.
  lease @4 (isRepair :Bool) -> (lease :UInt64, hold :Capability);
  renew @5 (lease :UInt64);
  # Names the files that the node lacks for those shards, and how much of each it has.
  stage @6 (lease :UInt64, release :Text, shards :List(UInt32)) -> (wanted :List(WantedFile));
  write @7 (lease :UInt64, hash :Text, offset :UInt64, bytes :Data);
  # In place of a write, the node reads up to 16 MiB of a staged file from the index at `origin`. That must be
  # on HDFS, in a file system that the node's own Hadoop configuration names.
  pull @10 (lease :UInt64, hash :Text, offset :UInt64, count :UInt32, origin :Text);
  # Checks, opens and warms what was staged. Damaged files are dropped, to be sent again.
  install @8 (lease :UInt64) -> (damaged :List(Text));
  # Makes a deployment the current one, and removes what neither it nor the previous one needs.
  activate @9 (lease :UInt64, deployment :Text, address :Text);

  struct WantedFile {
    hash @0 :Text;
    offset @1 :UInt64;
  }
}

# One phase of a search, over some shards of one release.
struct Question {
  phase @0 :Phase;
  release @1 :Text;
  shards @2 :List(UInt32);
  settings @3 :List(Search.NamedText);  # The broker's search.* properties.
  request @4 :Search.Request;
  survey @5 :Survey;                    # Of all shards, for rank and describe.
  winners @6 :List(RankedHit);          # For describe.
  ticket @7 :UInt64;                    # Random, and the same for one query's rank and describe; or 0.
  words @8 :List(Text);                 # For surveyWords.
  describesLikely @9 :Bool;             # For rank: the node may also describe its first few hits.

  enum Phase {
    whole @0;
    survey @1;
    rank @2;
    describe @3;
    respell @4;
    complete @5;
    commonWords @6;  # As many as the request's count, about the commonest first.
    surveyWords @7;  # The words' forms, and their own counts in every text field.
  }
}

struct Answer {
  # For whole. Its hits for describe. For rank its counts and facets, and hits for the first few of `ranked`.
  results @0 :Search.Results;
  survey @1 :Survey;
  ranked @2 :List(RankedHit);
  texts @3 :List(Text);        # For respell, complete and commonWords.
}

struct RankedHit {
  shard @0 :UInt32;
  segment @1 :UInt32;
  doc @2 :UInt32;
  score @3 :Float32;
  meritScore @4 :Float32;
  hasValue @5 :Bool;
  value @6 :Int64;
  tie @7 :Text;
  site @8 :Text;
}

struct Survey {
  forms @0 :List(Forms);
  near @1 :List(Near);
  fields @2 :List(FieldCounts);
  terms @3 :List(TermCount);
  linkBits @4 :UInt64;
  linkCount @5 :UInt64;
  nowMillis @6 :Int64;

  struct Forms {
    word @0 :Text;
    forms @1 :List(Text);
  }

  struct Near {
    fields @0 :List(Text);
    word @1 :Text;
    edits @2 :Int32;
    terms @3 :List(Search.Request.WeightedField);
  }

  struct FieldCounts {
    field @0 :Text;
    documents @1 :Int64;
    length @2 :Int64;
  }

  struct TermCount {
    field @0 :Text;
    term @1 :Text;
    documents @2 :Int64;
  }
}
