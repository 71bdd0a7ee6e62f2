"""Word sketches, against counts made here and across schemes of labels."""

import html
import re
from collections import Counter, defaultdict
from itertools import pairwise
from math import log2
from types import SimpleNamespace

import pytest

from benchmarks.serving import serving
from corpusdb import Corpus, CorpusError

# A word is form/lemma/pos/tag/head/relation.
SCHEMES = {
    "ud": """
        Young/young/ADJ/JJ/2/amod women/woman/NOUN/NNS/4/nsubj have/have/AUX/VBP/4/aux
        read/read/VERB/VBN/0/root her/her/PRON/PRP$/6/nmod:poss books/book/NOUN/NNS/4/obj
        in/in/ADP/IN/8/case town/town/NOUN/NN/4/obl

        Women/woman/NOUN/NNS/3/nsubj:pass were/be/AUX/VBD/3/aux:pass seen/see/VERB/VBN/0/root
        by/by/ADP/IN/5/case men/man/NOUN/NNS/3/obl:agent ,/,/PUNCT/,/7/punct
        boys/boy/NOUN/NNS/5/conj and/and/CCONJ/CC/9/cc girls/girl/NOUN/NNS/5/conj

        Men/man/NOUN/NNS/4/nsubj are/be/AUX/VBP/4/cop very/very/ADV/RB/4/advmod
        old/old/ADJ/JJ/0/root

        Boys/boy/NOUN/NNS/4/nsubj are/be/AUX/VBP/4/cop in/in/ADP/IN/4/case town/town/NOUN/NN/0/root
    """,
    "clear": """
        Young/young/ADJ/JJ/2/amod women/woman/NOUN/NNS/4/nsubj have/have/AUX/VBP/4/aux
        read/read/VERB/VBN/0/ROOT her/her/PRON/PRP$/6/poss books/book/NOUN/NNS/4/dobj
        in/in/ADP/IN/4/prep town/town/NOUN/NN/7/pobj

        Women/woman/NOUN/NNS/3/nsubjpass were/be/AUX/VBD/3/auxpass seen/see/VERB/VBN/0/ROOT
        by/by/ADP/IN/3/agent men/man/NOUN/NNS/4/pobj ,/,/PUNCT/,/5/punct
        boys/boy/NOUN/NNS/5/conj and/and/CCONJ/CC/7/cc girls/girl/NOUN/NNS/7/conj

        Men/man/NOUN/NNS/2/nsubj are/be/AUX/VBP/0/ROOT very/very/ADV/RB/4/advmod
        old/old/ADJ/JJ/2/acomp

        Boys/boy/NOUN/NNS/2/nsubj are/be/AUX/VBP/0/ROOT in/in/ADP/IN/2/prep town/town/NOUN/NN/3/pobj
    """,
    # With English lemmas, so that the sketches can be compared.
    "tiger": """
        Junge/young/ADJ/ADJA/2/nk Frauen/woman/NOUN/NN/3/sb haben/have/AUX/VAFIN/0/ROOT
        ihre/her/DET/PPOSAT/5/nk Bücher/book/NOUN/NN/9/oa in/in/ADP/APPR/9/mo der/the/DET/ART/6/nk
        Stadt/town/NOUN/NN/6/nk gelesen/read/VERB/VVPP/3/oc

        Frauen/woman/NOUN/NN/2/sb sind/be/AUX/VAFIN/0/ROOT von/by/ADP/APPR/9/sbp
        Männern/man/NOUN/NN/3/nk ,/,/PUNCT/$,/4/punct Jungen/boy/NOUN/NN/4/cj
        und/and/CCONJ/KON/6/cd Mädchen/girl/NOUN/NN/7/cj gesehen/see/VERB/VVPP/10/oc
        worden/werden/AUX/VAPP/2/oc

        Männer/man/NOUN/NN/2/sb sind/be/AUX/VAFIN/0/ROOT sehr/very/ADV/ADV/4/mo
        alt/old/ADV/ADJD/2/pd

        Jungen/boy/NOUN/NN/2/sb sind/be/AUX/VAFIN/0/ROOT in/in/ADP/APPR/2/mo
        Städten/town/NOUN/NN/3/nk
    """,
}
SPEECHES = {
    "Anne": "old/old/ADJ/JJ/3/amod old/old/ADJ/JJ/3/amod cats/cat/NOUN/NNS/4/nsubj "
    "sleep/sleep/VERB/VBP/0/root",
    "Paul": "old/old/ADJ/JJ/2/amod cats/cat/NOUN/NNS/0/root and/and/CCONJ/CC/5/cc "
    "young/young/ADJ/JJ/5/amod dogs/dog/NOUN/NNS/2/conj",
}


def as_conllu(text):
    return "".join(
        "".join(
            "{}\t{}\t{}\t{}\t{}\t_\t{}\t{}\t_\t_\n".format(number, *word.split("/"))
            for number, word in enumerate(sentence.split(), 1)
        )
        + "\n"
        for sentence in text.split("\n\n")
    )


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sketch")
    for name, text in SCHEMES.items():
        (folder / f"{name}.conllu").write_text(as_conllu(text))
    talk = "".join(f"# speaker = {who}\n{as_conllu(text)}" for who, text in SPEECHES.items())
    (folder / "talk.conllu").write_text(talk)
    (folder / "plain.txt").write_text("The old cats have no grammar.")
    corpus = Corpus(tmp_path_factory.mktemp("db") / "small.duckdb")
    corpus.ingest(folder, language="en")
    corpus.annotate("cats sleep", "rest")
    return corpus


def test_the_schemes_give_the_same_sketches(small):
    expected = {
        "woman": {"modifier young", "subject_of read", "object_of see"},
        "read": {"subject woman", "object book", "with_preposition in town"},
        "man": {"subject_of see", "and_or boy", "predicate old"},
        "boy": {"and_or man", "and_or girl", "subject_of be"},
        "book": {"object_of read", "possessor her"},
        "town": {"after_preposition read in", "after_preposition be in"},
        "old": {"adverb very", "predicate_of man"},
    }
    for word, rows in expected.items():
        found = small.sketch(f'[lemma="{word}"]', doc=list(SCHEMES), by="name")
        pairs = found.select("part", found["relation"] + " " + found["term"]).rows()
        assert sorted(pairs) == sorted((name, row) for name in SCHEMES for row in rows)


def test_a_row_has_as_many_lines_as_it_counts(small, caplog):
    rows = small.sketch("cats")
    assert "leaves out 1 selected document" in caplog.text
    # Two hits, and six times `old` in the documents that have grammar. The macro caps at the hits.
    assert rows.row(0) == ("modifier", "old", 3, pytest.approx(14 + log2(2 * 2 / (2 + 6))))
    lines = small.sketch("cats", relation="modifier", term="Old", lines=True)
    assert lines["position", "match"].rows() == [(3, "cats"), (3, "cats"), (6, "cats")]
    assert small.sketch("cats", relation="object", lines=True).is_empty()


def test_two_words(small):
    rows = small.sketch("cat", "dog", doc="talk", relation="modifier")
    assert rows["term", "frequency", "other_frequency"].rows() == [("young", 0, 1), ("old", 3, 0)]
    assert rows["log_dice"][0] is None
    assert rows["log_ratio"][0] < 0 < rows["log_ratio"][1]
    lines = small.sketch("cat", "dog", doc="talk", relation="modifier", lines=True)
    assert lines["word"].to_list() == ["cat"] * 3 + ["dog"]


def test_a_phrase_is_sketched_by_its_head(small):
    assert small.sketch("young women", doc="ud")["term"].to_list() == ["read"]


def test_spans(small):
    rows = small.sketch("cat", doc="talk", by="speaker", relation="modifier")
    assert rows["part", "frequency"].rows() == [("Anne", 2), ("Paul", 1)]
    assert rows["log_dice"][1] == 14
    # Both words must be selected.
    assert small.sketch("cat", where="label = 'rest'")["term"].to_list() == ["sleep"]
    assert small.sketch("cat", where="label = 'rest'", lines=True).height == 1


def test_a_selection_without_grammar_says_how_to_get_it(small):
    with pytest.raises(CorpusError, match=r"--lemmatizer spacy.*spacy download en_core_web_sm"):
        small.sketch("cat", doc="plain")


def test_the_server_leads_from_a_row_to_its_lines(small):
    with serving(small.path) as client:
        rows = client.get("/api/sketch", params={"word": "cat", "other": "dog"}).json()["rows"]
        assert rows == small.sketch("cat", "dog").to_dicts()
        for page in ("/word?word=cat&doc=talk", "/sketch?word=cat&other=dog"):
            [link] = re.findall(r'href="([^"]*)">modifier: old<', client.get(page).text)
            assert client.get(html.unescape(link)).text.count(">cats</a>") == 3
        assert "modifier" not in client.get("/word?word=cat&doc=plain").text
        assert "--lemmatizer spacy" in client.get("/sketch?word=cat&doc=plain").text
        assert client.get("/sketch?word=cat&relation=none").status_code == 400


def trees(path):
    """Each sentence's words. One under punctuation goes to the next word above."""
    for block in path.read_text().strip().split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n") if line.split("\t")[0].isdigit()]
        words = {
            row[0]: SimpleNamespace(lemma=row[2].lower(), label=row[7], above=row[6], below=[])
            for row in rows
            if row[3] != "PUNCT" and any(map(str.isalnum, row[1]))
        }
        for id_, word in words.items():
            if word.lemma == "_":
                word.lemma = rows[int(id_) - 1][1].lower()
            while word.above != "0" and word.above not in words:
                word.above = rows[int(word.above) - 1][6]
            if word.above in words:
                words[word.above].below.append(word)
        yield list(words.values())


def below(word, *kinds):
    return [each for each in word.below if each.label.split(":")[0] in kinds]


def relations_of(head):
    """The (governor, relation, dependent, preposition) that a word and its dependents make."""
    simple = {
        "amod": "modifier", "compound": "noun_modifier", "advmod": "adverb",
        "obj": "object", "obj:lvc": "object", "obj:agent": "object", "nsubj:pass": "object",
        "obl:agent": "subject", "nmod:poss": "possessor", "det:poss": "possessor",
        "iobj": "indirect_object", "iobj:agent": "indirect_object", "compound:prt": "particle",
    }  # fmt: skip
    copulas, cases = below(head, "cop"), below(head, "case")
    if copulas and cases:
        yield copulas[0], "with_preposition", head, cases[-1].lemma
    for a, b in pairwise([head, *below(head, "conj")]):
        yield a, "and_or", b, None
    for word in head.below:
        if word.label in simple:
            yield head, simple[word.label], word, None
        elif word.label in ("nsubj", "nsubj:caus") and copulas and not cases:
            yield word, "predicate", head, None
        elif word.label in ("nsubj", "nsubj:caus"):
            yield [*copulas, head][0], "subject", word, None
        elif word.label.startswith(("nmod", "obl")) and below(word, "case"):
            yield head, "with_preposition", word, below(word, "case")[-1].lemma
        elif word.label == "obl:arg":
            yield head, "indirect_object", word, None
        elif (word.label == "nmod" and below(word, "det")) or (
            word.label == "det" and word.lemma in ("mon", "ton", "son", "notre", "votre", "leur")
        ):
            yield head, "possessor", word, None


def counted_by_hand(path):
    """Each lemma's frequency, and its count of each (relation, term, the term's lemma)."""
    totals, sketches = Counter(), defaultdict(Counter)
    for words in trees(path):
        totals.update(word.lemma for word in words)
        for a, relation, b, preposition in (each for w in words for each in relations_of(w)):
            a, b = a.lemma, b.lemma
            if preposition:
                sketches[a][relation, f"{preposition} {b}", b] += 1
                sketches[b]["after_preposition", f"{a} {preposition}", a] += 1
                continue
            back = "modifies" if relation.endswith(("modifier", "adverb")) else f"{relation}_of"
            sketches[a][relation, b, b] += 1
            sketches[b][relation if relation == "and_or" else back, a, a] += 1
    return totals, sketches


@pytest.mark.parametrize(
    ("name", "lemmas"),
    [("en_gum", "person have"), ("fr_gsd", "ville faire"), ("de_gsd", "jahr gut")],
)
def test_treebanks_against_an_independent_count(data, corpus, name, lemmas):
    path = data / f"gold/{name}-ud-dev.conllu"
    totals, sketches = counted_by_hand(path)
    totals["*"], sketches["*"] = totals.total(), Counter()
    for lemma in list(sketches)[:-1]:
        sketches["*"].update(sketches[lemma])
    with corpus:
        corpus.ingest(path)
        for lemma in ["*", *lemmas.split()]:
            query = "[]" if lemma == "*" else f'[lemma="{lemma}"]'
            rows, hits = corpus.sketch(query), totals[lemma]
            expected = {
                (relation, term): (n, min(n, hits, totals[other]) * 2 / (hits + totals[other]))
                for (relation, term, other), n in sketches[lemma].items()
            }
            assert rows.height == len(expected) > 30
            for relation, term, frequency, log_dice in rows.iter_rows():
                count, dice = expected[relation, term]
                assert frequency == count, (relation, term)
                assert abs(log_dice - 14 - log2(dice)) < 1e-9, (relation, term)
        relation, term, frequency, _ = rows.sort("frequency").row(-1)
        assert corpus.sketch(query, relation=relation, term=term, lines=True).height == frequency
