"""Draws queries from running text, so that common words are as common in them as they are in writing."""

import random
from collections import Counter

KINDS = ["term", "AND", "OR", "phrase"]
QUERIES_OF_EACH_KIND = 300
LENGTHS = [2] * 6 + [3] * 3 + [4]
COMMON_WORDS = 30  # A query may hold these, but not only these.


def kind_of(query: str) -> str:
    if query.startswith('"'):
        return "phrase"
    if query.startswith("+"):
        return "AND"
    return "OR" if " " in query else "term"


def _draw_words(kind: str, passage: list[str], rng: random.Random) -> list[str]:
    length = 1 if kind == "term" else rng.choice(LENGTHS)
    if kind == "phrase":
        start = rng.randrange(len(passage) - length + 1)
        return passage[start : start + length]
    return rng.sample(passage, length)


def _in_lucene_syntax(kind: str, words: list[str]) -> str:
    if kind == "phrase":
        return '"' + " ".join(words) + '"'
    return " ".join("+" + word if kind == "AND" else word for word in words)


def draw_queries(passages: list[str], vocabulary: Counter[str], seed: int) -> list[str]:
    """As many distinct queries of each kind, shuffled. Every word is one that the index holds."""
    rng = random.Random(seed)
    common = {word for word, _ in vocabulary.most_common(COMMON_WORDS)}
    queries = []
    for kind in KINDS:
        drawn: set[str] = set()
        while len(drawn) < QUERIES_OF_EACH_KIND:
            words = _draw_words(kind, rng.choice(passages).split(), rng)
            real_words = all(word.isalpha() and word in vocabulary for word in words)
            if real_words and len(set(words)) == len(words) and not common.issuperset(words):
                drawn.add(_in_lucene_syntax(kind, words))
        queries += sorted(drawn)
    rng.shuffle(queries)
    return queries
