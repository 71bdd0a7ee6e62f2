"""Selections by the fields of spans."""

import random
from collections import Counter, defaultdict
from itertools import groupby

import polars as pl
import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from benchmarks.serving import serving
from corpusdb import Corpus, CorpusError
from corpusdb.errors import NotApplicable
from corpusdb.feedback import collecting
from corpusdb.index import index, ranges

# Each word with its values of the fields, from the public views alone.
WORDS = """
WITH covered AS (
    SELECT *, unnest(range(first_position, last_position + 1)) AS position FROM spans
    WHERE kind IN ('speech', 'quotation', 'annotation')
),
fields AS (
    SELECT document, position,
        any_value(label) FILTER (kind = 'speech') AS speaker,
        any_value(attributes ->> 'sex') FILTER (kind = 'speech') AS speaker_sex,
        bool_or(kind != 'annotation') AS is_spoken,
        string_agg(DISTINCT label, ' + ' ORDER BY label) FILTER (kind = 'annotation') AS label,
        any_value(first_position) FILTER (kind = 'speech') AS speech,
        any_value(first_position) FILTER (kind = 'quotation') AS quotation
    FROM covered GROUP BY ALL
)
SELECT o.*, f.* EXCLUDE (document, position), section,
    if(is_spoken, 'dialogue', 'narration') AS voice, joined
FROM occurrences AS o
JOIN sentences USING (document, sentence)
LEFT JOIN fields AS f USING (document, position)
JOIN (
    SELECT name AS document, position, joined
    FROM _store.occurrences JOIN _store.documents ON id = document_id
) USING (document, position)
ORDER BY document, position
"""
# A condition, and the columns that tell its spans apart.
SELECTIONS = {
    "speaker_sex = 'female'": ["speech"],
    "speaker IN ('Marinelli', 'Helena')": ["speech"],
    "voice = 'dialogue'": ["speech", "quotation"],
    "voice = 'narration' AND section % 2 = 0": ["section"],
    "section BETWEEN 2 AND 5": ["section"],
    "label IS NOT NULL": [],
}
QUERY = '[lemma="the|der|be|sein"] []{0,2} [word=".*e"]'
# These take a document's selected words as one text.
ALONG_THE_TEXT = [
    ("frequencies", {}, ()),
    ("profile", {}, ()),
    ("keywords", {"min_sentences": 20}, ()),
    ("bursts", {"word": '[lemma="i|ich|you|the"]'}, ("first_sentence", "last_sentence")),
    ("growth", {"step": 20, "by": "language"}, ()),
    ("growth", {"step": 20, "by": "language", "rises": True}, ()),
    ("diversity", {"window": 50, "step": 25, "by": "language"}, ()),
    (
        "segments",
        {"window": 20, "segments": 2, "by": "language"},
        ("^first_(word|sentence|section)$",),
    ),
    ("distances", {}, ()),
    ("keyness", {"by": "name"}, ()),
]
# These do not reach from one span into the next.
WITHIN_SPANS = [
    ("search", {"query": QUERY, "count": True}, ("documents",)),
    ("search", {"query": '[word="[a-f].*"] []* [word=".*n"]', "count": True}, ("documents",)),
    ("frequencies", {"ngram": 3, "min_frequency": 2}, ("documents", "dispersion")),
    ("collocates", {"word": QUERY}, ()),
    ("collocates", {"word": QUERY, "sentence": True}, ()),
    ("links", {"terms": 60, "unit": "lemma"}, ()),  # Names are those of the whole document.
]


@pytest.fixture(scope="module")
def mixed(data, tmp_path_factory):
    """A play and a novel, with overlapping labels. The novel is cut over several segments."""
    path = tmp_path_factory.mktemp("spans") / "c.duckdb"
    with pytest.MonkeyPatch.context() as patch, Corpus(path) as corpus:
        patch.setattr(index, "SEGMENT_WORDS", 24_000)
        patch.setattr(ranges, "BATCH_WORDS", 7000)
        corpus.ingest(
            data / "formats/tei-drama/lessing-emilia-galotti.xml",
            data / "formats/tei-novel/ENG18652_Carroll.xml",
        )
        corpus.annotate('[lemma="the|der"] [] [] []', "article")
        corpus.annotate('[lemma="and|und"] [] []', "and")
        yield corpus, corpus.sql(WORDS)


def saved(folder, words, keys):
    """A corpus with a document for each run of words that have the same keys."""
    files = defaultdict(list)
    rows = words.with_columns(
        text=pl.struct(keys).rle_id(), sentence=pl.struct(*keys, "sentence").rle_id()
    )
    for _, text in groupby(rows.iter_rows(named=True), lambda row: row["text"]):
        text = list(text)
        lines = files[text[0]["document"]]
        lines.append(f"# newdoc id = {text[0]['text']:06}")
        for _, sentence in groupby(text, lambda row: row["sentence"]):
            tokens = []
            for word in sentence:
                if tokens and not word["joined"]:
                    tokens.append(",\t,\tPUNCT")
                tokens.append(f"{word['form']}\t{word['lemma']}\tX")
            lines += [*(f"{n}\t{token}" for n, token in enumerate(tokens, 1)), ""]
    for name, lines in files.items():
        (folder / f"{name}.conllu").write_text("\n".join(lines) + "\n")
    table = [f"{name},{'de,1772' if 'lessing' in name else 'en,1865'}" for name in files]
    (folder / "metadata.csv").write_text("\n".join(["file,language,year", *table]))
    corpus = Corpus(folder / "saved.duckdb")
    corpus.ingest(folder)
    return corpus


def assert_same(corpus, where, other, jobs):
    compared = 0
    for name, options, ignored in jobs:
        try:
            expected = getattr(other, name)(**options)
        except NotApplicable:  # The text is too short.
            with pytest.raises(NotApplicable):
                getattr(corpus, name)(**options, where=where)
            continue
        found = getattr(corpus, name)(**options, where=where)
        assert_frame_equal(found.select(pl.exclude(ignored)), expected.select(pl.exclude(ignored)))
        compared += found.height > 0
    assert compared >= len(jobs) / 2


@settings(max_examples=1, phases=[Phase.explicit, Phase.generate])
@given(st.sampled_from(sorted(SELECTIONS)), st.sampled_from(["section < 6", "section > 9"]))
@example("voice = 'dialogue'", "section < 4")
@example("speaker_sex = 'female'", "section < 14")
@example("label IS NOT NULL", "section < 3")
def test_spans_equal_the_same_spans_saved_as_documents(mixed, tmp_path_factory, first, second):
    corpus, words = mixed
    where = f"{first} AND {second}"
    words = words.filter(pl.sql_expr(where))
    if words.is_empty():
        with pytest.raises(CorpusError, match="no word is selected"):
            corpus.frequencies(where=where)
        return
    with saved(tmp_path_factory.mktemp("joined"), words, ["document"]) as joined:
        assert_same(corpus, where, joined, ALONG_THE_TEXT)
    words = words.with_columns(gap=pl.col("position") - pl.int_range(pl.len()))
    keys = ["document", "gap", "speech", *SELECTIONS[first], *["section"] * ("section" in where)]
    has_speech_cuts = "speech" in SELECTIONS[first] or "voice" in first
    jobs = WITHIN_SPANS if has_speech_cuts else WITHIN_SPANS[:-1]  # Links do cross speeches.
    with saved(tmp_path_factory.mktemp("apart"), words, list(dict.fromkeys(keys))) as apart:
        assert_same(corpus, where, apart, jobs)


@pytest.mark.parametrize("by", ["speaker", "speaker_sex", "section", "voice", "label"])
def test_the_parts_add_up_to_the_whole(mixed, by):
    corpus, words = mixed
    rows = corpus.documents(by=by)
    assert sorted(rows["name", "part", "words", "sentences"].rows(), key=str) == sorted(
        words.group_by("document", by).agg(pl.len(), pl.n_unique("sentence")).rows(), key=str
    )
    counted = corpus.frequencies(by=by)["part", "term", "frequency"]
    assert {(p, t): n for p, t, n in counted.rows()} == Counter(words[by, "lemma"].rows())
    for query in ('[lemma="you|ich"]', '","'):
        parts, whole = (corpus.search(query, count=True, by=each) for each in (by, None))
        assert parts["hits", "words"].sum().rows() == whole["hits", "words"].rows()


def test_lines_and_passages_point_into_the_document(mixed):
    corpus, words = mixed
    where, novel = "voice = 'dialogue'", "ENG18652_Carroll"
    spoken = words.filter(voice="dialogue", document=novel)
    lines = corpus.search('[lemma="you"]', where=where, doc=novel)
    assert (
        lines["sentence", "position"].rows()
        == spoken.filter(lemma="you")["sentence", "position"].rows()
    )
    everything = corpus.search('[lemma="you"]', by="voice")
    assert_frame_equal(everything.filter(part="dialogue", document=novel).drop("part"), lines)
    for offset in (0, everything.height - 30):
        page = corpus.search('[lemma="you"]', by="voice", limit=20, offset=offset)
        assert_frame_equal(page, everything.slice(offset, 20))
    bursts = corpus.bursts("dance", where=where, doc=novel)
    assert bursts.height
    assert {*bursts["first_sentence"], *bursts["last_sentence"]} <= set(
        spoken.filter(lemma="dance")["sentence"]
    )
    cuts = corpus.segments(where=where, doc=novel, window=200, segments=3)
    assert (
        cuts["first_word"].to_list()
        == spoken["position"].gather(cuts["first_position"] - 1).to_list()
    )
    for a, text in (
        corpus.links(where=where, doc=novel, passages=True)["term_a", "text"].head(20).rows()
    ):
        assert a.lower()[:2] in text.lower()


def test_one_label_does_not_cut_another(mixed):
    corpus, words = mixed
    query, article = '[lemma="the|der"] [] [] []', "label = 'article'"
    assert (
        corpus.search(query, count=True, where=article)["hits"].item()
        == corpus.search(query).height
    )
    both = corpus.documents(where=[article, "label = 'and'"], by="label")
    assert set(both["part"]) == {"and + article"}
    assert both["words"].sum() == words.filter(label="and + article").height


def test_acts_hold_their_scenes(mixed):
    acts = mixed[0].documents(doc="lessing*", by="outer_section")
    assert acts.height == 5
    assert acts["words"].sum() == mixed[0].documents(doc="lessing*")["words"].item()


def test_turns_pass_over_unknown_speakers(corpus, write):
    turns = [(1, who, "Yes.") for who in ["#A", "", "#B", "", "#A"]]
    write("t/talk.xml", play(turns, {"A": "FEMALE", "B": "MALE"}))
    write("t/news.csv", "section,text\nsport,The match was won.\n")
    corpus.ingest("t")
    assert corpus.speakers(pairs=True)["meetings", "unit"].rows() == [(2, "turns")]
    for where, words in (("section = 1", 5), ("section = 'sport'", 4)):
        assert corpus.documents(where=where)["words"].to_list() == [words]


def test_a_stored_result_is_of_its_own_words(mixed):
    corpus, _ = mixed
    conditions = ["voice = 'dialogue'", None, "voice = 'narration'", "voice = 'dialogue'"]
    found = [corpus.growth(doc="ENG*", where=each)["position"].max() for each in conditions]
    assert found[0] + found[2] == found[1]
    assert found[3] == found[0]
    corpus.profile(by="voice")
    assert corpus.sql("FROM profile").is_empty()


def test_export_writes_the_selected_words(mixed, tmp_path):
    corpus, words = mixed
    corpus.export(tmp_path / "out", where="speaker_sex = 'female'")
    chosen = words.filter(speaker_sex="female")
    written = {file.stem: pl.read_parquet(file) for file in (tmp_path / "out").glob("*.parquet")}
    assert_frame_equal(written["occurrences"], chosen[written["occurrences"].columns])
    assert written["sentences"].height == chosen["sentence"].n_unique()
    assert written["vocabulary"]["frequency"].sum() == chosen.height


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "speakr"}, "Did you mean speaker.*inside documents speaker, speaker_sex"),
        ({"where": "sex = 'female'"}, "The fields are name.*speaker_sex"),
        ({"by": "speaker", "doc": "ENG*"}, "no speakers. Speakers come from TEI"),
        ({"where": "speaker_sex = 'female'", "doc": "ENG*"}, "has a known sex"),
        ({"where": "speaker = 'MARINELLI'"}, "no word is selected. Did you mean Marinelli"),
        ({"order_by": "speaker"}, "whole documents"),
    ],
)
def test_bad_selections(mixed, options, message):
    with pytest.raises(CorpusError, match=f"(?s){message}"):
        mixed[0].frequencies(**options)


def test_the_server_selects_spans_and_names_speakers(mixed):
    corpus, options = mixed[0], {"where": "speaker_sex = 'female'", "by": "outer_section"}
    with serving(corpus.path) as client:
        rows = client.get("/api/speakers", params=options).json()["rows"]
        assert rows == corpus.speakers(**options).to_dicts()
        assert "speaker_sex" in client.get("/api/speakers", params={"where": "sex = 1"}).text
        page = client.get("/read", params={"doc": "lessing*"}).text
        assert page.count('class="speaker"') > 10
        assert 'class="direction"' in page


def test_a_subquery_keeps_its_own_columns(mixed):
    scope = mixed[0].scope({"where": "name IN (SELECT document FROM sections WHERE section > 20)"})
    assert (scope.documents["name"].to_list(), scope.excerpts) == (["lessing-emilia-galotti"], None)


def play(speeches, sexes):
    """TEI for (scene, speaker, text) triples."""
    people = "".join(
        f'<person xml:id="{name}" sex="{sex}"><persName>{name}</persName></person>'
        for name, sex in sexes.items()
    )
    scenes = "".join(
        f"<div><head>Scene {scene}</head>"
        + "".join(f'<sp who="{who}"><p>{text}</p></sp>' for _, who, text in own)
        + "</div>"
        for scene, own in groupby(speeches, lambda each: each[0])
    )
    cast = f"<particDesc><listPerson>{people}</listPerson></particDesc>"
    return (
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:lang="en"><teiHeader><profileDesc>{cast}'
        f"</profileDesc></teiHeader><text><body>{scenes}</body></text></TEI>"
    )


def test_speakers_and_an_own_field(corpus, write):
    speeches = [
        (1, "#A", "The mill turns."),
        (1, "#B", "Stone grinds."),
        (2, "#A #B", "Yes."),
        (2, "#C", "The mill stands still."),
        (3, "#A", "Go."),
        (3, "#C", "No."),
    ]
    write("t/play.xml", play(speeches, {"A": "FEMALE", "B": "MALE", "C": "FEMALE"}))
    write("t/talk.txt", "The mill is old.")
    write("t/metadata.csv", "file,speaker\ntalk,D\n")
    corpus.ingest("t")
    assert corpus.speakers(graph="cast.dot", doc="play").drop("share").rows() == [
        ("play", "C", "female", 2, 5, 2),
        ("play", "A", "female", 2, 4, 2),
        ("play", "B", "male", 1, 2, 1),
        ("play", "A & B", None, 1, 1, 1),
    ]
    assert corpus.speakers(pairs=True)["speaker_a", "speaker_b", "meetings"].rows() == [
        ("A", "B", 2),
        ("A", "C", 2),
        ("B", "C", 1),
    ]
    assert corpus.speakers(doc="talk")["speaker", "speeches", "words"].rows() == [("D", 1, 4)]
    assert corpus.search("mill", by="speaker")["part"].to_list() == ["A", "C", "D"]
    assert set(corpus.collocates("turns")["term"]) == {"the", "mill"}
    with pytest.raises(CorpusError, match="Choose one with --doc"):
        corpus.speakers(graph="cast.svg")


def test_a_plays_topic_is_not_put_down_to_its_women(corpus, write):
    """Everyone in the first play says `loom`; every woman of both says `alas`."""
    rng, filler = (
        random.Random(0),
        ["the", "mill", "stone", "water", "wheel", "turns", "and", "grinds"],
    )
    for name, women in (("one", 24), ("two", 8)):
        sexes = {f"{name}{n}": "FEMALE" if n < women else "MALE" for n in range(32)}
        speeches = [
            (1, f"#{who}", " ".join(rng.choices(words, k=200)))
            for who, sex in sexes.items()
            for words in [filler + ["loom"] * (name == "one") + ["alas"] * (sex == "FEMALE")]
        ]
        write(f"t/{name}.xml", play(speeches, sexes))
    corpus.ingest("t")
    for options in ({"by": "speaker_sex"}, {"target": "speaker_sex = 'female'"}):
        rows = corpus.keyness(**options).filter(pl.col("log_ratio") > 1, pl.col("frequency") > 200)
        q = dict(rows["term", "q_value"].rows())
        assert q["alas"] < 0.05 < q["loom"]
        assert dict(rows["term", "documents"].rows()) == {"alas": 2, "loom": 1}


@pytest.mark.parametrize("one_in", [2, 10, 30])
def test_random_scenes_have_no_key_words(plays, one_in):
    found = plays.keyness(target=f"hash(name || section) % {one_in} = 0")
    assert found["q_value"].min() > 0.05
    assert (found["p_value"] < 0.01).mean() < 0.01


def test_shuffled_sexes_have_no_key_words(data, corpus):
    corpus.ingest(data / "racine")
    cast = corpus.sql(
        "SELECT DISTINCT document_id, label, attributes ->> 'sex' FROM _store.spans "
        "WHERE kind = 'speech' AND (attributes ->> 'sex') IS NOT NULL ORDER BY ALL"
    ).rows()
    finds = 0
    for seed in range(20):
        # In turn across the plays, within each play, and with a tenth of the speakers as women.
        rng, pools = random.Random(seed), defaultdict(list)
        for document, _, sex in cast:
            small = "female" if rng.random() < 0.1 else "male"
            pools[document * (seed % 3 == 1)].append(small if seed % 3 == 2 else sex)
        for pool in pools.values():
            rng.shuffle(pool)
        rows = ", ".join(
            f"({d}, $${name}$$, '{pools[d * (seed % 3 == 1)].pop()}')" for d, name, _ in cast
        )
        corpus.sql(
            "UPDATE _store.spans AS s SET attributes = json_object('sex', sex) "
            f"FROM (VALUES {rows}) AS v(id, name, sex) WHERE document_id = id AND label = name",
            write=True,
        )
        with collecting():
            found = corpus.keyness(by="speaker_sex", where="speaker_sex IS NOT NULL")
        assert found["q_value"].count() > 3000
        finds += found["q_value"].min() < 0.05
    assert finds <= 1
