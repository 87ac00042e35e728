# Searching through `nutch serve`. Version 1 only ever gains fields and methods, so its clients keep working.
@0xd6f1a3c95b7e4201;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("nuthatch::wire");

# The bootstrap capability. A connection that is not opened within ten seconds is closed.
interface SearchGate {
  open @0 (token :Text) -> (service :SearchService);
}

# A request that is malformed or past a limit gets a `refusal`. A full queue raises an `overloaded` exception.
interface SearchService {
  search @0 (request :Request) -> (results :Results, refusal :Text);
  complete @1 (text :Text, count :UInt32 = 10) -> (completions :List(Text), refusal :Text);
}

struct Request {
  query @0 :Text;
  clauses @1 :List(Clause);
  filters @2 :List(Text);           # In strict Lucene syntax. Each must match, and adds no score.
  fields @3 :List(WeightedField);   # If any, they replace the default fields.
  raw @4 :Bool;
  anyWord @5 :Bool;
  offset @6 :Int32;
  count @7 :Int32 = 10;
  exactTotal @8 :Bool;
  sortField @9 :Text;               # A date or number field; empty for the score.
  ascending @10 :Bool;
  facets @11 :List(Text);
  facetSize @12 :Int32 = 10;
  hitsPerSite @13 :Int32;           # 0 for no limit.
  snippets @14 :Bool = true;
  suggest @15 :Bool = true;
  longFields @16 :Bool;             # Whether hits bring their content and anchors.
  explain @17 :Bool;

  # Keywords for one field, or for the default ones. They are never read as query syntax.
  struct Clause {
    field @0 :Text;
    keywords @1 :Text;
    need @2 :Need;
    phrase @3 :Bool;

    enum Need {
      must @0;
      should @1;
      mustNot @2;
    }
  }

  struct WeightedField {
    name @0 :Text;
    weight @1 :Float32 = 1;
  }
}

struct Results {
  total @0 :Int64;                  # A lower bound unless totalIsExact.
  totalIsExact @1 :Bool;
  tookMicros @2 :Int64;
  hits @3 :List(Hit);
  facets @4 :List(Facet);
  didYouMean @5 :Text;
  missingShards @6 :List(Text);     # If there are any, the results are partial.
}

struct Hit {
  id @0 :Text;
  url @1 :Text;
  title @2 :HighlightedText;
  snippet @3 :HighlightedText;
  score @4 :Float32;
  fields @5 :List(NamedText);
  explanation @6 :Explanation;
}

struct HighlightedText {
  text @0 :Text;
  highlights @1 :List(Highlight);

  # Bytes of the text's UTF-8.
  struct Highlight {
    begin @0 :UInt32;
    end @1 :UInt32;
  }
}

struct NamedText {
  name @0 :Text;
  value @1 :Text;
}

struct Explanation {
  score @0 :Float32;
  description @1 :Text;
  details @2 :List(Explanation);
}

struct Facet {
  name @0 :Text;
  counts @1 :List(Count);

  struct Count {
    value @0 :Text;
    count @1 :Int64;
  }
}
