import os
import random
import re
from collections import Counter
from math import log2, prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpusdb import Corpus, CorpusError, UsageError
from corpusdb.analyses.wordlists import ngrams
from corpusdb.feedback import collecting
from corpusdb.index import index, segment
from corpusdb.search import matches, sequences

EXAMPLES = int(os.environ.get("CORPUSDB_TEST_EXAMPLES", 30))
FORMS = ["man", "men", "Men", "old", "older", "the", "séa"]
GAPS = [" "] * 5 + [", ", ", (", " -- "]


def prose(rng, forms, sentences):
    def sentence():
        words = rng.choices(forms, k=rng.randint(1, 7))
        text = "".join(word + rng.choice(GAPS) for word in words[:-1]) + words[-1]
        return rng.choice(["", "", "("]) + text + rng.choice([".", ".", "?", "?)"])

    return "\n\n".join(sentence() for _ in range(sentences))


def stored(corpus):
    """Each sentence's document, and its tokens as (position, form, lemma, start).

    A mark has no lemma, and the position of the word before it.
    """
    rows = corpus.sql(
        "SELECT document, text, list((position, form, lemma) ORDER BY position) "
        "FROM occurrences JOIN sentences USING (document, sentence) "
        "GROUP BY document, sentence, text ORDER BY document, sentence"
    )
    for name, text, each in rows.rows():
        words = [tuple(word.values()) for word in each]
        tokens, position = [], words[0][0]
        for token in re.finditer(r"\w+|--|\S", text):
            position, form, lemma = (
                words.pop(0) if token[0].isalpha() else (position, token[0], None)
            )
            tokens.append((position, form, lemma, token.start()))
        yield name, text, tokens


@pytest.fixture(scope="module", params=[10_000, 250, 40], ids=["one segment", "some", "cut"])
def generated(tmp_path_factory, request):
    folder, rng = tmp_path_factory.mktemp("generated"), random.Random(0)
    for name in "abc":
        (folder / f"{name}.txt").write_text(prose(rng, FORMS[: 5 + "abc".index(name)], 25))
    with Corpus(folder / "c.duckdb") as corpus, pytest.MonkeyPatch.context() as patch:
        patch.setattr(index, "SEGMENT_WORDS", request.param)
        patch.setattr(segment, "MARGIN", 3)
        patch.setattr(sequences, "TOKENS", 60)
        patch.setattr(matches, "_FEW", 5)
        for name in "bca":  # Stored in another order than they are searched in.
            corpus.ingest(folder / f"{name}.txt", language="en")
        yield corpus, list(stored(corpus))


def words_of(sentences):
    return [(name, [t[:3] for t in tokens if t[2]]) for name, _, tokens in sentences]


def atom(attribute, negated, pattern, flag):
    """A test's text, whether a word passes it, and the marks that do."""

    def passes(token):
        value = token[1] if attribute == "word" else token[2]
        value = value.replace("é", "e") if "d" in flag else value
        return bool(re.fullmatch(pattern, value, re.I if "c" in flag else 0)) != negated

    return f'{attribute}{"!=" if negated else "="}"{pattern}"{flag}', passes, set()


def joined(one, operator, other):
    combine = all if operator == "&" else any
    text = f"({one[0]} {operator} {other[0]})"
    return text, lambda token: combine([one[1](token), other[1](token)]), one[2] | other[2]


ATOMS = st.builds(
    atom,
    st.sampled_from(["word", "lemma"]),
    st.booleans(),
    st.sampled_from(["man", "m.n", "old.*", "the|sea", "men", "none"]),
    st.sampled_from(["", "%c", "%d"]),
)
MARKS = st.sampled_from(
    [
        (f'word="{pattern}"', lambda token: False, set(marks.split()))
        for pattern, marks in [(",", ","), (r"\?", "?"), ("[()]|--", "( ) --"), (r"\(", "(")]
    ]
)
TESTS = st.one_of(
    st.just(("", lambda token: True, set())),
    ATOMS,
    MARKS,
    st.builds(joined, ATOMS, st.sampled_from("&|"), ATOMS),
    st.builds(joined, ATOMS, st.just("|"), MARKS),
)
BOUNDED = {"": (1, 1), "{1}": (1, 1), "?": (0, 1), "{0,2}": (0, 2), "{2}": (2, 2)}
REPEATS = BOUNDED | {"*": (0, 99), "+": (1, 99), "{2,}": (2, 99)}
TOKEN = st.tuples(TESTS.map(lambda test: [test]), st.sampled_from(list(REPEATS)))
GROUP = st.tuples(st.lists(TESTS, min_size=2, max_size=2), st.sampled_from(list(REPEATS)))
QUERIES = st.lists(TOKEN | TOKEN.map(tuple) | GROUP, min_size=1, max_size=3).filter(
    lambda items: any(REPEATS[repeat][0] for _, repeat in items)
)


def written(items):
    return " ".join(f"({' '.join(f'[{t[0]}]' for t in tests)}){repeat}" for tests, repeat in items)


def ends(items, tokens, start):
    """Where the matches from a token end. Marks may be passed over, but not before the first step."""

    def step(test, places):
        for at in places:
            while at < len(tokens):
                if test[1](tokens[at]) if tokens[at][2] else tokens[at][1] in test[2]:
                    yield at + 1
                if tokens[at][2] or at == start:
                    break
                at += 1

    places = {start}
    for tests, repeat in items:
        (least, most), reached = REPEATS[repeat], set()
        for times in range(most + 1):
            reached |= places if times >= least else set()
            for test in tests:
                places = set(step(test, places))
        places = reached
    return places


def plain_hits(items, sentences):
    """Each hit's document, position and text, and its words and named marks."""
    named = {mark for tests, _ in items for test in tests for mark in test[2]}
    for name, text, tokens in sentences:
        taken = set()
        for at, (position, _, _, start) in enumerate(tokens):
            if (found := ends(items, tokens, at)) and (end := min(found)) not in taken:
                taken.add(end)
                stop = tokens[end - 1][3] + len(tokens[end - 1][1])
                forms = [t[1].lower() for t in tokens[at:end] if t[2] or t[1] in named]
                yield name, position, text[start:stop], " ".join(forms)


def check(corpus, sentences, items):
    query, hits = written(items), list(plain_hits(items, sentences))
    expected, columns = [hit[:3] for hit in hits], ["document", "position", "match"]
    assert corpus.search(query)[columns].rows() == expected
    assert corpus.search(query, count=True)["hits"][0] == len(expected)
    assert corpus.search(query, offset=20, limit=7)[columns].rows() == expected[20:27]
    counts, holders = Counter(h[3] for h in hits), Counter(m for _, m in {h[::3] for h in hits})
    listed = sorted(((m, n, holders[m]) for m, n in counts.items()), key=lambda r: (-r[1], r[0]))
    assert (
        corpus.search(query, count=True, by="match")["match", "hits", "documents"].rows() == listed
    )


@settings(max_examples=EXAMPLES)
@given(QUERIES)
def test_search_equals_a_plain_matcher(generated, items):
    check(*generated, items)


@settings(max_examples=EXAMPLES // 15)
@given(
    st.lists(
        st.tuples(st.sampled_from("abcd"), st.integers(0, 12), QUERIES), min_size=4, max_size=7
    )
)
def test_the_index_follows_any_history(tmp_path_factory, history):
    """Documents are added, replaced and removed."""
    folder = tmp_path_factory.mktemp("history")
    with Corpus(folder / "c.duckdb") as corpus, pytest.MonkeyPatch.context() as patch:
        patch.setattr(index, "SEGMENT_WORDS", 45)
        (folder / "z.txt").write_text("The old man.")
        corpus.ingest(folder / "z.txt", language="en")
        for seed, (name, size, items) in enumerate(history):
            if size % 4 == 0 and name in corpus.documents()["name"]:
                corpus.remove(name)
            else:
                (folder / f"{name}.txt").write_text(
                    prose(random.Random(seed), FORMS[seed % 3 :], size + 1)
                )
                corpus.ingest(folder / f"{name}.txt", language="en")
            check(corpus, list(stored(corpus)), items)


@pytest.mark.parametrize("distance", [1, 3])
def test_near_equals_its_patterns(generated, distance):
    corpus, _ = generated
    gap, man, others = f"[]{{0,{distance - 1}}}", '[lemma="man"]', '[word="the|séa"]'
    expected = corpus.search(f"{man} {gap} {others} | {others} {gap} {man}")
    assert expected.height > 10
    assert corpus.search(f"men NEAR/{distance} the|séa").equals(expected)


@pytest.mark.parametrize("side", ["left", "right"])
def test_sorting_and_paging(generated, side):
    corpus, _ = generated
    rows = corpus.search("man", sort=side, context=3)
    texts = rows["before" if side == "left" else "after"].str.replace_all("é", "e")
    keys = [re.findall(r"\w+", text.lower())[:: -1 if side == "left" else 1] for text in texts]
    assert keys == sorted(keys)
    assert corpus.search("man", sort=side, context=3, offset=30, limit=10).equals(rows[30:40])
    assert corpus.search("man", sort=side, context=3, limit=10**12).equals(rows)


@pytest.mark.parametrize("window", [(1, 1), (3, 3), (0, 2), (3, 1), None])
@pytest.mark.parametrize("query", ["séa", "old man"])
def test_collocates_equal_a_plain_count(generated, query, window):
    corpus, sentences = generated[0], words_of(generated[1])
    words = {(name, at): (lemma, n) for n, (name, s) in enumerate(sentences) for at, _, lemma in s}
    hits = corpus.search(query)["document", "position"].rows()
    inside = {(name, at + i) for name, at in hits for i in range(len(query.split()))}
    if window:
        near = {(name, at + i) for name, at in inside for i in range(-window[0], window[1] + 1)}
        found = corpus.collocates(query, left=window[0], window=window[1])
    else:
        near = {place for place in words if words[place][1] in {words[hit][1] for hit in hits}}
        found = corpus.collocates(query, sentence=True)
    expected = Counter(words[place][0] for place in near - inside if place in words)
    assert dict(found["term", "frequency"].rows()) == expected != {}


@pytest.mark.parametrize(("size", "unbroken"), [(2, False), (3, True), (5, False)])
@pytest.mark.parametrize("bits", [2, 20])
def test_ngrams_equal_a_plain_count(generated, monkeypatch, size, unbroken, bits):
    """With few bits, many share a bucket."""
    corpus, sentences = generated
    monkeypatch.setattr(ngrams, "_MOST_BITS", bits)
    monkeypatch.setattr(ngrams, "RUNS_AT_ONCE", 50)
    monkeypatch.setattr(ngrams, "STRETCH", 37)
    chosen = [[t[2] for t in s if t[2] or unbroken] for name, _, s in sentences if name != "c"]
    runs = (s[i : i + size] for s in chosen for i in range(len(s) - size + 1))
    counts = Counter(" ".join(run) for run in runs if all(run))
    expected = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
    options = {"ngram": size, "doc": "[ab]", "stop_at_punctuation": unbroken}
    for limit, floor in [(None, 1), (None, 2), (3, 1), (1000, 1), (0, 1)]:
        found = corpus.frequencies(**options, limit=limit, min_frequency=floor)
        assert found["term", "frequency"].rows() == [e for e in expected if e[1] >= floor][:limit]
    words = Counter(lemma for each in chosen for lemma in each if lemma)
    scores = {
        run: log2(n / words.total() / prod(words[each] / words.total() for each in run.split()))
        for run, n in counts.items()
    }
    ranked = corpus.frequencies(**options, sort="mi", min_frequency=1)
    assert dict(ranked["term", "mi"].rows()) == pytest.approx(scores)
    assert ranked["mi"].is_sorted(descending=True)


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
        ('"howl" []* "!"', ["howl, “don’t run!"]),
        (r'"\"" []', ["“do"]),
        ('"--" [lemma="wolf"]', ["—wolf"]),
        ('"Now" [pos="PUNCT"]', ["Now."]),
        ('[word="[[:punct:]]" & word!="[.—“”]"]', [",", "!"]),
        ('"(,|woman)"', [",", "woman"]),
        ('".*-.*|[a-z,]+s|[^,]"', []),
        ('"wólf"%d', ["wolf"]),
        ("the []* wolves", ["The old—grey—wolf"]),
        ("[] don't (run)+", ["howl, “don’t run"]),
        ('howl ","', ["howl,"]),
        (r'run "\?"', []),
        ('"THE"%c old', ["The old"]),
        ("[] wom?n", ["the woman"]),
        ("[] gre* *olf", ["old—grey—wolf"]),
        ("wolf NEAR/2 old", ["old—grey—wolf"]),
        ('"wolf" near/9 howl', []),
        ('"wolves" near/9 run', ["Wolves howl, “don’t run"]),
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
        ('"old" []{3,2} "man"', "character 9: bounds must rise"),
        ('(("a" "b")* "c")+', "cannot hold another"),
        ('"a"{0,9} "b"{0,9} "c"{1,2} ","', "too wide for one with"),
        ('"old" "?"', "write this mark as"),
        ('"[à-ÿ]+"%d', "accented letter"),
        ("wolf NEAR/51 old", "1 to 50"),
        ("wolf NEAR/2", "between two words"),
        ('<s> "old"', "not supported"),
        ('a:[] :: a.word="x"', "not supported"),
        ('"old" within text', "not supported"),
        ('"old"%x', "only the flags"),
        ('"(?=old)"', "regular expression"),
        ('"a)(b"', "regular expression"),
        ("[]?", "no word at all"),
        ("[]*", "no word at all"),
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


def test_a_list_of_matches_by_part(corpus):
    rows = corpus.search("wolf|gull", count=True, by=["match", "name"])
    expected = [("a", "wolf", 1), ("a", "wolves", 1), ("b", "gull", 2)]
    assert rows["part", "match", "hits"].rows() == expected
    assert rows["per_million"][2] == pytest.approx(2 / 6 * 1e6)
    with pytest.raises(UsageError, match="needs --count"):
        corpus.search("gull", by="match")


def test_adjectives_before_a_word(corpus, write):
    rows = ["old\tADJ", "woman\tNOUN", "and\tCCONJ", "wise\tADJ", "woman\tNOUN", "old\tADJ"]
    lines = [f"{n}\t{row.split()[0]}\t{row}" + "\t_" * 6 for n, row in enumerate(rows, 1)]
    corpus.ingest(write("c.conllu", "\n".join(lines) + "\n"), language="en")
    listed = corpus.search('[pos="ADJ"] woman', count=True, by="match", doc="c")
    assert listed["match"].to_list() == ["old woman", "wise woman"]
    near = corpus.collocates("woman", pos="adj", left=0, right=2, doc="c")
    assert sorted(near["term", "frequency"].rows()) == [("old", 1), ("wise", 1)]
    with pytest.raises(CorpusError, match="The tags are ADJ, CCONJ"):
        corpus.collocates("woman", pos="JJ", doc="c")


def test_an_endless_sentence_takes_no_quadratic_time(corpus, write):
    corpus.ingest(write("long.txt", "so it is " * 60_000 + "over"), language="en")
    assert corpus.search('"so" []* "over"', count=True, doc="long")["hits"].item() == 1
    with pytest.raises(UsageError, match="repeats over 1,000 times"):
        corpus.search('([] [] [])+ "over"', count=True, doc="long")


def test_accents_are_ignored_in_turkish(corpus, write):
    corpus.ingest(write("tr.txt", "Bu şarkı İSTANBUL için."), language="tr")
    for query in ('"İstanbul"%cd', '"istanbul"%cd', '"İSTANBUL"%d', '"sarki"%d'):
        assert corpus.search(query, doc="tr").height == 1, query


def test_a_negated_mark_gets_a_notice(corpus):
    with collecting() as notices:
        assert corpus.search('"Wolves" [word!=","]* "run"').height == 1
    assert "does not keep them out" in notices[0]
