import random
import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpusdb import Corpus, CorpusError, UsageError
from corpusdb.analyses.wordlists import ngrams
from corpusdb.search import blocks

FORMS = ["man", "men", "Men", "old", "older", "the", "sea"]


@pytest.fixture(scope="module", params=[10_000, 150, 15], ids=["one block", "some", "cut"])
def generated(tmp_path_factory, request):
    folder, rng = tmp_path_factory.mktemp("generated"), random.Random(0)
    for name in "abc":
        sentences = (
            " ".join(rng.choices(FORMS[: 5 + "abc".index(name)], k=rng.randint(1, 7)))
            for _ in range(25)
        )
        (folder / f"{name}.txt").write_text(".\n\n".join(sentences))
    with Corpus(folder / "c.duckdb") as corpus, pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "BLOCK_WORDS", request.param)
        patch.setattr(blocks, "HELD_WORDS", 200)
        patch.setattr(blocks, "_MARGIN", 3)
        for name in "bca":  # Stored in another order than they are searched in.
            corpus.ingest(folder / f"{name}.txt", language="en")
        words = corpus.sql(
            "SELECT document, list((position, form, lemma) ORDER BY position) FROM occurrences "
            "GROUP BY document, sentence ORDER BY document, sentence"
        )
        yield corpus, [(name, [tuple(w.values()) for w in each]) for name, each in words.rows()]


def atom(attribute, negated, pattern, flag):
    def passes(word):
        value = word[1] if attribute == "word" else word[2]
        return bool(re.fullmatch(pattern, value, re.I if flag else 0)) != negated

    return f'{attribute}{"!=" if negated else "="}"{pattern}"{flag}', passes


def joined(one, operator, other):
    combine = all if operator == "&" else any
    return f"({one[0]} {operator} {other[0]})", lambda word: combine([one[1](word), other[1](word)])


ATOMS = st.builds(
    atom,
    st.sampled_from(["word", "lemma"]),
    st.booleans(),
    st.sampled_from(["man", "m.n", "old.*", "the|sea", "men", "none"]),
    st.sampled_from(["", "%c"]),
)
TESTS = (
    st.just(("", lambda word: True))
    | ATOMS
    | st.builds(joined, ATOMS, st.sampled_from("&|"), ATOMS)
)
REPEATS = st.sampled_from([(1, 1), (1, 1), (0, 1), (0, 2), (2, 2), (1, 3)])


def ends(items, words, at):
    if not items:
        return {at}
    ((_, passes), (least, most)), rest, found = items[0], items[1:], set()
    for times in range(least, most + 1):
        if at + times <= len(words) and all(map(passes, words[at : at + times])):
            found |= ends(rest, words, at + times)
    return found


@settings(max_examples=100)
@given(
    st.lists(st.tuples(TESTS, REPEATS), min_size=1, max_size=3).filter(
        lambda q: any(r[0] for _, r in q)
    )
)
def test_search_equals_a_plain_matcher(generated, items):
    corpus, sentences = generated
    query = " ".join(f"[{text}]{{{least},{most}}}" for (text, _), (least, most) in items)
    expected = []
    for name, words in sentences:
        taken = set()
        for at in range(len(words)):
            if (found := ends(items, words, at)) and min(found) not in taken:
                taken.add(min(found))
                expected.append(
                    (name, words[at][0], " ".join(w[1] for w in words[at : min(found)]))
                )
    assert corpus.search(query)["document", "position", "match"].rows() == expected
    assert corpus.search(query, count=True)["hits"][0] == len(expected)
    assert (
        corpus.search(query, offset=20, limit=7)["document", "position", "match"].rows()
        == expected[20:27]
    )


@pytest.mark.parametrize("side", ["left", "right"])
def test_sorting_and_paging(generated, side):
    corpus, _ = generated
    rows = corpus.search("man", sort=side, context=3)
    texts = rows["before" if side == "left" else "after"]
    keys = [re.findall(r"\w+", text.lower())[:: -1 if side == "left" else 1] for text in texts]
    assert keys == sorted(keys)
    assert corpus.search("man", sort=side, context=3, offset=30, limit=10).equals(rows[30:40])
    assert corpus.search("man", sort=side, context=3, limit=10**12).equals(rows)


@pytest.mark.parametrize("window", [1, 3, None])
@pytest.mark.parametrize("query", ["sea", "old man"])
def test_collocates_equal_a_plain_count(generated, query, window):
    corpus, sentences = generated
    words = {(name, at): (lemma, n) for n, (name, s) in enumerate(sentences) for at, _, lemma in s}
    hits = corpus.search(query)["document", "position"].rows()
    inside = {(name, at + i) for name, at in hits for i in range(len(query.split()))}
    near = {(name, at + i) for name, at in inside for i in range(-(window or 0), (window or 0) + 1)}
    if window is None:
        near = {place for place in words if words[place][1] in {words[hit][1] for hit in hits}}
    expected = Counter(words[place][0] for place in near - inside if place in words)
    found = corpus.collocates(query, window=window or 1, sentence=window is None)
    assert dict(found["term", "frequency"].rows()) == expected != {}


@pytest.mark.parametrize("size", [2, 5])
@pytest.mark.parametrize("bits", [2, 20])
def test_ngrams_equal_a_plain_count(generated, monkeypatch, size, bits):
    """With few bits, many share a bucket."""
    corpus, sentences = generated
    monkeypatch.setattr(ngrams, "_MOST_BITS", bits)
    monkeypatch.setattr(ngrams, "RUNS_AT_ONCE", 50)
    runs = (
        s[i : i + size] for name, s in sentences for i in range(len(s) - size + 1) if name != "c"
    )
    counts = Counter(" ".join(word[2] for word in run) for run in runs)
    expected = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
    for limit, floor in [(None, 1), (None, 2), (3, 1), (1000, 1), (0, 1)]:
        found = corpus.frequencies(ngram=size, doc="[ab]", limit=limit, min_frequency=floor)
        assert found["term", "frequency"].rows() == [e for e in expected if e[1] >= floor][:limit]


def test_search_follows_the_corpus_as_it_changes(corpus, write):
    """Compacting moves the stored rows without changing any document."""
    with corpus:
        assert corpus.search("gull").height == 2
        corpus.remove("a")
        lines = corpus.search("gull")
        corpus.compact()
        assert corpus.search("gull").equals(lines)
        corpus.ingest(write("t/b.txt", "Éa, 東京 🌊 — a gull’s cry."), language="en")
        assert corpus.search("gull", context=2).row(0)[3:] == ("東京 🌊 — a", "gull’s", "cry.")


def test_search_does_not_depend_on_the_stored_order(corpus):
    expected = corpus.search("* *", sort="right")
    for table in ("_store.occurrences", "_store.sentences"):
        corpus.sql(
            f"CREATE OR REPLACE TABLE {table} AS FROM {table} t ORDER BY hash(t)", write=True
        )
    assert corpus.search("* *", sort="right").equals(expected)


def test_a_sample_is_seeded(generated):
    corpus, _ = generated
    one, again, other = (corpus.search("man", sample=9, seed=seed) for seed in (1, 1, 2))
    assert one.height == 9
    assert one.equals(again)
    assert not one.equals(other)


@pytest.fixture
def corpus(corpus, write):
    write(
        "t/a.txt", "Wolves howl, “don’t run!” Go. Now. The old—grey—wolf didn't run from the woman"
    )
    write("t/b.txt", "One gull two gull three. L'arbre.")
    corpus.ingest("t", language="en")
    return corpus


@pytest.mark.parametrize(
    ("query", "matches"),
    [
        ("wolf", ["Wolves", "wolf"]),
        ("WOLVES", ["Wolves", "wolf"]),
        ("don't run", ["don’t run"]),
        ("old * wolf", ["old—grey—wolf"]),
        ("wo*n|gr?y", ["grey", "woman"]),
        ('"the woman"', ["the woman"]),
        ("run go", []),
        ("l’arbre?", ["L'arbre"]),
        ('("one"%c | "two") "gull" within s;', ["One gull", "two gull"]),
        ("[!(lemma='wolf') & lc=\"W.*\"]", ["woman"]),
        ("x'); DROP TABLE words; --", []),
    ],
)
def test_queries(corpus, query, matches):
    assert corpus.search(query)["match"].to_list() == matches


def test_context(corpus):
    def lines(query, **options):
        return corpus.search(query, **options)["before", "match", "after"].rows()

    assert lines("gull", context=1) == [("One", "gull", "two"), ("two", "gull", "three.")]
    assert lines("woman", context=2) == [("from the", "woman", "")]
    assert lines("one", context=1) == [("", "One", "gull")]
    assert lines("old", context=4)[0][0] == "run!” Go. Now. The"
    assert lines("howl", sentences=0) == [("Wolves", "howl", ", “don’t run!”")]
    assert lines("now", sentences=1)[0][0] == "Go."


def test_counts_by_part(corpus):
    counts = corpus.search("gull", count=True, by="name")
    assert counts["part", "hits", "documents"].rows() == [("a", 0, 0), ("b", 2, 1)]
    assert counts["per_million"][1] == pytest.approx(2 / 6 * 1e6)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ('[lemma="old"', "character 13: expected.*\\]"),
        ("[lemma=old]", "character 8: expected a value in quotes"),
        ('[colour="red"]', "expected word, lemma or pos"),
        ('"old" []* "man"', "character 9: a repeat needs an upper bound"),
        ('<s> "old"', "not supported"),
        ('a:[] :: a.word="x"', "not supported"),
        ('"old" within text', "not supported"),
        ('"old"%d', "only the flags"),
        ('"(?=old)"', "regular expression"),
        ('"a)(b"', "regular expression"),
        ('"old" ","', "punctuation"),
        ("[]?", "no word at all"),
        ("[]{0,40} []{0,40} []", "too wide"),
        ("(" * 400 + '"a"' + ")" * 400, "brackets"),
        ("wh.*", "wildcards"),
        ("...", "no word"),
    ],
)
def test_bad_queries(corpus, query, message):
    with pytest.raises(UsageError, match=message):
        corpus.search(query)


def test_pos_needs_tags(corpus):
    with pytest.raises(CorpusError, match="--lemmatizer spacy"):
        corpus.search('[pos="NOUN"]')


def test_the_command_line_says_how_many_are_left(cli, generated):
    corpus, _ = generated
    total = corpus.search("man", count=True)["hits"][0]
    assert f"{total - 40} more rows" in cli("search", "man", "--db", corpus.path).stderr
    assert (
        len(cli("search", "man", "--db", corpus.path, "--format", "csv").stdout.splitlines())
        == total + 1
    )


def test_quoted_wording_may_hold_clitics_and_punctuation(corpus, write):
    text = "I don't know, old man. Yes, sir. Who is it? It cost $3.50 here."
    corpus.ingest(write("quoted.txt", text), language="en")
    for query in ['"don\'t"', '"Yes, sir"', '"old man."', '"Who is it?"', "“old man”", "$3.50"]:
        assert corpus.search(query, doc="quoted").height == 1, query
    assert corpus.search('"old men."', doc="quoted").is_empty()
