import pytest
from helpers import column, story

PLANTED = {"wolf": range(100, 170), "owl": range(400, 412), "1850": range(300, 360), "hare": [7]}


@pytest.fixture
def corpus(corpus, write):
    corpus.ingest(write("tale.txt", story(planted=PLANTED)))
    return corpus


def test_planted_words_lead(corpus):
    found = corpus.keywords()
    wolf, owl = found.head(2).rows(named=True)
    assert (wolf["lemma"], wolf["word_type"], wolf["sentences"]) == ("wolf", "I", 70)
    assert wolf["rate"] == pytest.approx(70 / 600)
    assert (owl["lemma"], owl["word_type"], owl["delta_bic"], owl["gamma"]) == (
        "owl",
        None,
        None,
        None,
    )
    assert owl["q_value"] < 0.001
    assert not {"the", "1850", "hare"} & set(found["lemma"])
    curve = corpus.sql(
        "SELECT lag, autocorrelation FROM autocorrelations WHERE lemma = 'wolf' ORDER BY lag"
    )
    assert curve["lag"].to_list() == list(range(101))
    assert curve["autocorrelation"][10] == pytest.approx(600 / (70 * 590) * 60)


def test_only_new_documents_and_new_options_are_computed(corpus, write):
    corpus.keywords()
    corpus.ingest(write("other.txt", story(seed=5)))
    assert set(corpus.keywords()["document"]) == {"tale", "other"}
    runs = corpus.sql("FROM runs ORDER BY run")
    assert runs["selection"].to_list() == [["tale"], ["other"]]
    corpus.keywords()
    assert corpus.sql("FROM runs ORDER BY run").equals(runs)

    corpus.keywords(doc="tale", stopwords=write("stop.txt", "# mine\nWolf, owl\n"))
    stored = column(corpus, "SELECT lemma FROM keywords WHERE document = 'tale'")
    assert "the" in stored
    assert "wolf" not in stored
    assert len(stored) == len(set(stored))


def test_a_changed_document_loses_its_results(corpus, write):
    corpus.keywords()
    corpus.ingest(write("tale.txt", story()))
    for view in ("keywords", "autocorrelations", "bursts", "runs"):
        assert corpus.sql(f"FROM {view}").is_empty()


def test_bursts_of_a_form_agree_with_the_keywords(corpus, write):
    corpus.ingest(write("pack.txt", story(planted={"wolves": [1, *range(300, 330), 600]})))
    found = corpus.bursts("Wolves", doc="pack", by="language")
    assert found.row(0) == ("en", "pack", "wolf", 1, 300, 329)
    assert corpus.keywords(doc="pack").filter(lemma="wolf")["transitions"][0] == 2 * found.height
    assert corpus.sql("FROM bursts WHERE lemma = 'wolf'").height == found.height


@pytest.mark.parametrize("length", [1, 3, 12, 70])
def test_short_texts(corpus, write, length):
    corpus.ingest(write("short.txt", story(length)))
    found = corpus.keywords(doc="short", min_sentences=1)
    assert found.height >= 2
    assert found["word_type"].null_count() == (found.height if length < 6 else 0)
    assert "nan" not in found.write_csv().lower()
