"""Heads, relations, tags and entities, from files and from a parser's tokens to the view."""

from dataclasses import replace
from types import SimpleNamespace

import polars as pl
import pytest

from corpusdb.ingest.pieces import stitched
from corpusdb.readers import conllu, tei, vertical
from corpusdb.readers.grammar import ROOT, word_head
from corpusdb.text.annotated import annotated_frames
from corpusdb.text.frames import concatenate
from corpusdb.text.tagging import _links

TREEBANK = """\
1	«	«	PUNCT	_	_	2	punct	_	_
2	Anne	Anne	PROPN	NP	_	3	nsubj	_	NER=B-PER
3	parle	parler	VERB	V	_	0	root	_	NER=O
3.1	dit	dire	VERB	V	_	_	_	_	_
4-5	du	_	_	_	_	_	_	_	_
4	de	de	ADP	P	_	7	case	_	_
5	le	le	DET	D	_	7	det	_	_
6	10	10	NUM	_	_	7	nummod	_	_
7	%	%	SYM	_	_	3	obl:arg	_	_

1	Oh	oh	INTJ	_	_	2	discourse	_	_
2	!	!	PUNCT	_	_	0	root	_	_
"""


def grammar_of(documents):
    """Each word's form, head, relation, tag and entity."""
    frames = annotated_frames(documents, "en")
    forms = frames.words["form"].gather(frames.occurrences["word"])
    return [
        (forms[position - 1], distance and position + distance, *labels)
        for _, _, position, distance, *labels in frames.dependencies.rows()
    ]


def test_heads_count_words_and_pass_over_punctuation():
    assert grammar_of(conllu.read(TREEBANK.encode())) == [
        ("Anne", 2, "nsubj", "NP", "PER"),
        ("parle", 0, "root", "V", None),
        ("de", 2, "case", "P", None),
        ("le", 2, "det", "D", None),
        ("10", 2, "nummod", None, None),
        ("Oh", 0, "discourse", None, None),
    ]


def test_a_broken_tree_loses_its_heads_only():
    text = "".join(
        f"{id_}\t{form}\t{form}\t{pos}\t_\t_\t{head}\tdep\t_\t_\n"
        for id_, (form, pos, head) in enumerate(
            [("a", "X", 9), ("b", "X", 2), ("c", "X", 4), (",", "PUNCT", 5), (";", "PUNCT", 4)], 1
        )
    )
    assert [row[:3] for row in grammar_of(conllu.read(text.encode()))] == [
        (form, None, "dep") for form in "abc"
    ]


def test_a_long_chain_of_punctuation_is_followed_once():
    size = 50_000
    heads = [size] * size + [*range(size + 1, 2 * size), ROOT]
    words = {at: at + 1 for at in range(size)}
    assert {word_head(at, heads, words) for at in words} == {0}


TEI = '<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body><p>{}</p></body></text></TEI>'
ANNE = [("Anne", 2, "nsubj", "NNP", "PER"), ("sings", 0, "root", "VBZ", None)]


@pytest.mark.parametrize(
    ("reader", "text"),
    [
        (
            conllu,
            "# global.columns = FORM XPOS DEPREL HEAD CONLL:NE\n"
            '"\t``\tpunct\t3\tO\nAnne\tNNP\tnsubj\t3\tS-PER\nsings\tVBZ\troot\t0\tO\n',
        ),
        (
            vertical,
            "<!-- #vrt positional-attributes: word ref lemma pos xpos dephead deprel ner -->\n<s>\n"
            '"\t1\t"\tPUNCT\t_\t3\tpunct\t_\nAnne\t2\tAnne\tPROPN\tNNP\t3\tnsubj\tB-PER\n'
            "sings\t3\tsing\tVERB\tVBZ\t0\tROOT\t_\n</s>",
        ),
        (
            tei,
            TEI.format(
                '<s><pc n="1">"</pc><persName><w n="2" xpos="NNP" head="3" deprel="nsubj">Anne</w>'
                '</persName> <w n="3" lemma="sing" xpos="VBZ" head="0" deprel="root">sings</w></s>'
            ),
        ),
        (
            tei,
            TEI.format(
                '<s xml:id="s"><name type="PER"><w xml:id="a" msd="UPosTag=PROPN|XPosTag=NNP">Anne'
                '</w></name> <pc xml:id="p">-</pc> <w xml:id="b" msd="UPosTag=VERB|XPosTag=VBZ">'
                'sings</w><linkGrp targFunc="head argument" type="UD-SYN">'
                '<link ana="ud-syn:nsubj" target="#p #a"/><link ana="ud-syn:punct" target="#b #p"/>'
                '<link ana="ud-syn:root" target="#s #b"/></linkGrp></s>'
            ),
        ),
    ],
)
def test_other_formats(reader, text):
    assert grammar_of(reader.read(text.encode())) == ANNE


def test_heads_follow_their_words_among_unannotated_ones():
    text = (
        '<s>Then <w xml:id="a" lemma="Anne" head="#b" deprel="nsubj">Anne</w> very often '
        '<w xml:id="b" lemma="sing" deprel="root">sings</w></s>'
    )
    frames = annotated_frames(tei.read(TEI.format(text).encode()), "en")
    assert frames.dependencies["position", "distance"].rows() == [(2, 3), (5, 0)]


def test_tags_alone_are_no_grammar():
    assert grammar_of(vertical.read(b"<s>\nAnne\tNP\tAnne\nsings\tVVZ\tsing\n</s>")) == []


def test_a_parsers_tokens_that_differ_from_our_words():
    class Parsed(list):
        def has_annotation(self, name):
            return True

    # Our words are well-known, cats, dogs and bark.
    given = [(0, 2, "advmod"), (4, 2, "punct"), (5, 3, "amod"), (11, 4, "nsubj"), (21, 4, "ROOT")]
    tokens = Parsed(
        SimpleNamespace(i=i, idx=at, dep_=label, ent_type_="")
        for i, (at, _, label) in enumerate(given)
    )
    for token, (_, head, _) in reversed(list(zip(tokens, given, strict=True))):
        token.head = tokens[head]
        token.ancestors = [] if token.head is token else [token.head, *token.head.ancestors]
    found = _links(tokens, [(0, 10), (11, 4), (16, 4), (21, 4)], 1)
    assert [row[:2] for row in found] == [(2, "amod"), (4, "nsubj"), (2, "dep"), (0, "root")]


def test_pieces_of_a_long_document():
    [document] = conllu.read(TREEBANK.encode())
    whole = annotated_frames([replace(document, sentences=document.sentences * 2)])
    joined = concatenate(list(stitched([annotated_frames([document])] * 2)))
    assert joined.dependencies.equals(whole.dependencies)


def test_the_view_follows_its_documents(corpus, write):
    def heads():
        rows = corpus.sql("FROM dependencies ORDER BY ALL")
        return dict(rows.group_by("document").agg(pl.col("head")).rows())

    write("a.conllu", TREEBANK)
    write("b.conllu", TREEBANK.replace("Anne", "Paul") + "\n" + TREEBANK)
    write("c.txt", "Un texte sans grammaire.")
    corpus.ingest(".", language="fr")
    once = [2, 0, 2, 2, 2, 0]
    assert heads() == {"a": once, "b": [*once, 8, 0, 8, 8, 8, 0]}
    corpus.correct("Anne", "annie")
    write("b.conllu", TREEBANK.replace("Oh", "Ah"))
    corpus.ingest(".")
    assert heads() == {"a": once, "b": once}
    corpus.remove("a")
    assert corpus.sql("SELECT count(*) FROM _store.dependencies").item() == len(once)
    assert corpus.sketch("parler")["relation", "term"].row(0) == ("subject", "annie")
