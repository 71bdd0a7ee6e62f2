"""`correct`, `metadata` and `annotate`."""

import shutil

import polars as pl
import pytest
from helpers import column, story

from corpusdb import Corpus, CorpusError
from corpusdb.feedback import collecting
from corpusdb.options import HTTP_COMMANDS
from corpusdb.store.edits.relocation import Text, relocate

MILL = (
    "Long ago the miller took his old saw down to the river and cut the wood. "
    "Shew me the wheel, said Will, and I will shew you what it shewed to me. "
    "That night they saw a white owl above the roof of the mill, and then they slept."
)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("edits")
    (folder / "t").mkdir()
    (folder / "t/mill.txt").write_text(MILL)
    (folder / "t/007.txt").write_text("They show the owl, and shew the fox. It shows.")
    (folder / "t/metadata.csv").write_text(
        "file,title,author,year,genre\nmill,The Mill,Anon,1800,tale\n007,Show,Anon,1900,poem"
    )
    corpus = Corpus(folder / "corpus.duckdb")
    corpus.ingest(folder / "t", language="en")
    return folder


@pytest.fixture
def corpus(built, tmp_path):
    shutil.copytree(built, tmp_path, dirs_exist_ok=True)
    with Corpus(threads=1) as corpus:
        yield corpus


def everything(corpus):
    views = "documents occurrences vocabulary spans corrections metadata_edits annotations"
    return [corpus.sql(f"FROM {view} ORDER BY ALL").rows() for view in views.split()]


def matches(corpus, query, **selection):
    return sorted(corpus.search(query, **selection)["match"])


def lemmas(corpus, form):
    query = (
        f"SELECT lemma FROM occurrences WHERE lower(form) = '{form}' ORDER BY document, position"
    )
    return column(corpus, query)


def labelled(corpus):
    return corpus.sql(
        "SELECT label, string_agg(form, ' ' ORDER BY position) FROM spans s JOIN occurrences o "
        "ON o.document = s.document AND position BETWEEN first_position AND last_position "
        "WHERE kind = 'annotation' GROUP BY label, s.document, first_position, last_position "
        "ORDER BY ALL"
    ).rows()


def said_by(job, *arguments, **options):
    with collecting() as notices:
        job(*arguments, **options)
    return " ".join(notices)


def test_a_spelling_variant_is_joined_and_parted_again(corpus):
    before, profile = everything(corpus), corpus.profile()
    assert matches(corpus, "show") == ["show", "shows"]
    with collecting() as said:
        assert corpus.correct("shew", "Show").rows() == [("shew", "show", 3)]
    assert "shewed (lemma shew)" in said[0]
    assert matches(corpus, "show") == ["Shew", "shew", "shew", "show", "shows"]
    assert matches(corpus, "shew") == ["Shew", "shew", "shew", "shewed", "show", "shows"]
    assert matches(corpus, '[word="shew"]') == ["shew", "shew"]
    assert corpus.profile(doc="007")["types"][0] == profile.filter(document="007")["types"][0] - 1
    assert corpus.correct("shew", undo=True).rows() == [("shew", "show", 3)]
    assert everything(corpus) == before
    assert corpus.profile().equals(profile)


def test_case_selections_and_replacement(corpus):
    corpus.correct("Will", "william")
    assert lemmas(corpus, "will") == ["william", "will"]
    corpus.correct("shew", "show", doc="mill")
    assert lemmas(corpus, "shew") == ["shew", "show", "show"]
    assert matches(corpus, "shew", doc="007") == ["shew"]
    assert "replaces your earlier shew → show" in said_by(corpus.correct, "shew", "display")
    assert "more than this selection" in said_by(corpus.correct, "shew", doc="007", undo=True)
    assert "No word in the corpus matches “zebra”" in said_by(corpus.correct, "zebra", "horse")
    assert corpus.sql("SELECT form, lemma, occurrences FROM corrections").rows() == [
        ("Will", "william", 1),
        ("shew", "display", 3),
        ("zebra", "horse", 0),
    ]


def test_one_passage_is_corrected_and_keeps_that_when_it_shifts(corpus, write):
    corpus.correct("saw", "see")
    corpus.annotate("old saw", "tool")
    corpus.annotate("his old", "tool")
    tool = {"where": "label = 'tool'"}
    assert corpus.annotate("his|the", "inner", **tool)["text"].to_list() == ["his"]
    assert corpus.annotate("inner", position=["6-8", "8-9"], **tool).height == 1
    assert corpus.correct("saw", "saw", **tool).rows() == [("saw", "saw", 1)]
    with pytest.raises(CorpusError, match="corpusdb annotate"):
        corpus.metadata(set="a=b", **tool)
    write("t/mill.txt", f"We saw it. {MILL}")
    assert "1 corrected word in mill" in said_by(corpus.ingest, "t")
    assert lemmas(corpus, "saw") == ["see", "saw", "see"]
    assert corpus.correct("saw", undo=True, **tool).rows() == [("saw", "saw", 1)]
    assert lemmas(corpus, "saw") == ["see"] * 3


def test_later_documents_are_corrected_by_their_own_rules_of_case(corpus, write):
    corpus.correct(file=write("c.csv", "Form;Lemma;note\nılık;sıcak;\nIlık;ad;a name\nowl;;\n"))
    corpus.ingest(write("tr.txt", "ILIK su, Ilık su."), language="tr", lemmatizer="none")
    query = "SELECT lemma FROM occurrences WHERE document = 'tr' ORDER BY position"
    assert column(corpus, query) == ["sıcak", "su", "ad", "su"]
    assert matches(corpus, "sıcak", doc="tr") == ["ILIK"]


def test_fields_win_over_the_ingest_until_they_are_undone(corpus, write):
    before = corpus.documents()
    changed = corpus.metadata(set=["set=early", "genre=", "Year=c. 1790"], where="year < 1850")
    assert changed.rows() == [("mill", "early", None, 1790)]
    assert corpus.documents(where="set = 'early'")["name"].to_list() == ["mill"]
    corpus.ingest("t", metadata=write("more.csv", "file,year,genre\nmill,1801,epic"))
    assert corpus.documents(doc="mill")["year", "genre"].row(0) == (1790, None)
    assert corpus.metadata(set="year", undo=True).rows() == [("mill", 1801)]
    corpus.metadata(doc="*", undo=True)
    assert corpus.documents().columns == before.columns
    assert corpus.documents()["genre"].to_list() == ["epic", "poem"]


@pytest.mark.parametrize(
    ("table", "sales"),
    [
        ("Name;Sales\nmill;1.200,5\n7;3\nlost;4", [1200.5, 3]),
        ("sales,file\n1,t\\Mill.txt", [1, None]),
        ("Books\n\ntitle,year,sales\nShow,1800,2\nthe mill,1801,1", [2, 1]),
        ("author,sales\nAnon,5", [5, 5]),
    ],
)
def test_any_column_is_a_key(corpus, write, table, sales):
    corpus.metadata(write("m.csv", table))
    assert corpus.documents()["sales"].to_list() == sales


def test_saved_documents_can_be_edited_and_read_back(corpus):
    corpus.documents().with_columns(words=0, rank=pl.Series([2, 1])).write_csv("d.csv")
    assert "passed over: language, source, words" in said_by(corpus.metadata, "d.csv")
    assert corpus.documents(order_by="rank")["name", "words"].row(0) == ("007", 10)


def test_hits_and_lines_are_labelled_once(corpus, cli):
    assert corpus.annotate("owl", "bird").height == 2
    corpus.annotate("owl", "bird", doc="mill")
    corpus.annotate("saw", "tool", doc="mill", position=8)
    corpus.annotate("opening", doc="mill", position="1-2")
    lines = corpus.search("the wheel , said|the fox|the wood").with_columns(
        label=pl.Series([None, "speech", "beast"])
    )
    lines.write_csv("lines.csv")
    assert cli("annotate", "--file", "lines.csv").returncode == 0
    assert labelled(corpus) == [
        ("beast", "the fox"),
        ("bird", "owl"),
        ("bird", "owl"),
        ("opening", "Long ago"),
        ("speech", "the wheel said"),
        ("tool", "saw"),
    ]
    corpus.annotate(file="lines.csv", undo=True)
    corpus.annotate("owl", "bird", doc="mill", undo=True)
    corpus.annotate("opening", doc="mill", position=1, undo=True)
    corpus.annotate("tool", undo=True)
    assert labelled(corpus) == [("bird", "owl")]


def test_annotations_move_openly_and_return_with_their_text(corpus, write):
    corpus.annotate("white owl", "omen")
    corpus.annotate("miller", "man")
    write("t/mill.txt", "A preface. " + MILL.replace("white", "brown"))
    said = said_by(corpus.ingest, "t")
    assert "have shifted: 1 annotation in mill" in said
    assert "changed or is ambiguous: 1 annotation in mill" in said
    states = "SELECT text, status, first_position - original_position FROM annotations ORDER BY 1"
    assert corpus.sql(states).rows() == [("miller", "moved", 2), ("white owl", "changed", 0)]
    assert labelled(corpus) == [("man", "miller")]
    write("t/mill.txt", MILL)
    corpus.ingest("t")
    assert corpus.sql(states).rows() == [("miller", "intact", 0), ("white owl", "intact", 0)]


VERSE = "a b c d e f g h X i j k l m n o p"


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        (VERSE, f"{VERSE} {VERSE}", 9),
        (VERSE, VERSE.replace("h", "typo"), 9),
        (VERSE, VERSE.replace("h", "typo").replace("i", "typo"), 9),
        (VERSE, VERSE.replace("h", "h more"), 10),
        (VERSE, VERSE.replace("X", "Y"), "changed"),
        (VERSE, "z z z z z z z z X z z", "changed"),
        (VERSE, f"z {VERSE} {VERSE}", "ambiguous"),
        (
            VERSE,
            VERSE.replace("h X", "h more X").replace("a", "z a b c d e f g h X a"),
            "ambiguous",
        ),
        (f"{VERSE} z {VERSE}", f"z {VERSE}", "ambiguous"),
        (f"{VERSE} {story(30)} {VERSE}", f"z {VERSE} {story(30)} {VERSE}", 10),
        (f"{VERSE} {story(30)} {VERSE}", f"{story(30)} {VERSE}", "ambiguous"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_passage_moves_only_where_that_is_certain(old, new, found):
    passage = Text(old.split(), []).at(9, 1)
    assert relocate(passage, 9, *(Text(t.split(), [passage]) for t in (old, new))) == found


def test_edits_follow_a_row_and_wait_for_a_split_to_end(corpus, write):
    rows = [f"{story(3, {name: [2]}, seed)}" for seed, name in enumerate(["wolf", "bear", "lynx"])]
    corpus.ingest(write("r.csv", "\n".join(["text", *rows[1:]])), language="en")
    corpus.metadata(set="beast=bear", doc=corpus.search("bear")["document"].to_list())
    corpus.ingest(write("r.csv", "\n".join(["text", *rows])))
    assert matches(corpus, "wolf|bear|lynx", where="beast = 'bear'") == ["bear"]

    corpus.annotate("owl", "bird", doc="mill")
    assert "no document mill" in said_by(corpus.ingest, "t/mill.txt", split="^Long")
    assert labelled(corpus) == []
    corpus.ingest("t/mill.txt", split="none")
    assert labelled(corpus) == [("bird", "owl")]


def test_remove_erases_the_edits_too(corpus):
    corpus.annotate("miller", "secretlabel")
    corpus.correct("wheel", "secretlemma", doc="mill")
    corpus.metadata(set="note=secretvalue", doc="mill")
    assert "edits of mill are erased" in said_by(corpus.remove, "mill")
    assert not any(word in corpus.path.read_bytes() for word in (b"secret", b"miller"))


def test_bad_input_changes_nothing(corpus, write):
    before = everything(corpus)
    stale = "document,position,match,label\nmill,1,Long,a\nmill,2,owl,a"
    for job, arguments, options, message in [
        ("correct", ["shew"], {}, "a form and its lemma"),
        ("correct", [], {"undo": True}, "Name the form"),
        ("correct", [], {"file": "none.csv"}, "Cannot read none.csv"),
        ("correct", [], {"file": write("a.csv", "shew,show\nx,y")}, "no column is named form"),
        ("correct", [], {"file": write("b.csv", "form,lemma\na,b\na,c")}, "row 3 gives a"),
        ("metadata", [], {"set": "words=3"}, "words cannot be set"),
        ("metadata", [], {"set": "language=fr"}, "ingest --language"),
        ("metadata", [], {"set": "year=soon"}, "is not one year"),
        ("metadata", [], {"set": "early"}, "FIELD=VALUE"),
        ("metadata", [write("c.csv", "name,x\nmill,1\nmill,2")], {}, "must be unique"),
        ("metadata", [write("d.csv", "book,x\nmill,1")], {}, "as the key"),
        ("annotate", ["owl"], {}, "a query and a label"),
        ("annotate", ["x"], {"position": 1}, "needs one document"),
        ("annotate", ["x"], {"position": "9-11", "doc": "007"}, "007 has 10 words"),
        ("annotate", ["x"], {"position": "0", "doc": "007"}, "from 1"),
        ("annotate", [], {"file": write("e.csv", stale)}, "match of row 3"),
    ]:
        with pytest.raises(CorpusError, match=message):
            getattr(corpus, job)(*arguments, **options)
    assert everything(corpus) == before
    assert not {"correct", "metadata", "annotate"} & set(HTTP_COMMANDS)
