"""The three papers' results beside ours."""

from pathlib import Path

import polars as pl

from benchmarks.harness import data
from corpusdb import Corpus


def show(result: str, paper: object, ours: object) -> None:
    print(f"| {result} | {paper} | {ours} |")


def ogura(corpus: Corpus) -> None:
    found = corpus.keywords(
        sort="delta_bic", where="source LIKE '%ogura%'", stopwords=data() / "smart-stopwords.txt"
    )
    paper, key = pl.read_csv(data() / "expected/ogura-top-words.csv"), ["document", "lemma"]
    type_i, darwin = found.filter(word_type="I"), found.filter(document="darwin")
    show(
        "Ogura: words of Table 5 among the top 20 of their book",
        200,
        paper.join(type_i.group_by("document").head(20), on=key).height,
    )
    r = paper.join(found, on=key).select(pl.corr("delta_bic", "delta_bic_right")).item()
    show("Correlation of their ΔBIC with the paper's", "", f"{r:.2f}")
    show(
        "Frequent words; Type-I words",
        "2,576; 1,164",
        f"{found['word_type'].count():,}; {type_i.height:,}",
    )
    bic = dict(darwin["lemma", "delta_bic"].rows())
    words = ["intermediate", "seed", "organ", "instinct"]
    show(
        f"Darwin: ΔBIC of {', '.join(words)}",
        "237, 185, 175, 160",
        ", ".join(f"{bic[w]:.0f}" for w in words),
    )
    gamma, rate = darwin.filter(word_type="II")["gamma", "rate"].mean().row(0)
    show("Darwin's Type-II words: mean γ, mean rate", "0.0416, 0.0274", f"{gamma:.4f}, {rate:.4f}")
    steps = dict(darwin["lemma", "transitions"].rows())
    show("Darwin: transitions of organ, reason", "30, 0", f"{steps['organ']}, {steps['reason']}")
    large = (
        type_i.filter(pl.len().over("document") >= 50)
        .group_by("document")
        .agg(r=pl.corr("delta_bic", "transitions"))["r"]
    )
    show(
        "ΔBIC against transitions, in books with 50 Type-I words",
        "0.75 to 0.87",
        f"{large.min():.2f} to {large.max():.2f}",
    )


def labbe(corpus: Corpus) -> None:
    racine = "author = 'Jean Racine' AND genre = 'tragedy'"
    growth, windows = corpus.growth(where=racine), corpus.diversity(where=racine)
    words, types, p = growth["position", "observed", "partition_coefficient"].row(-1)
    show(
        "Labbé: Racine's tragedies: words, types, p",
        "158,585; 3,814; 0.33",
        f"{words:,}; {types:,}; {p:.2f}",
    )
    show("Diversity", "360 ± 12.3", f"{windows['mean'][0]:.0f} ± {windows['sd'][0]:.1f}")
    show("Lowest growth", "end of Iphigénie, or Phèdre", growth["document"][growth["z"].arg_min()])
    show("Lowest diversity", "La Thébaïde", windows["document"][windows["types"].arg_min()])
    lengths = dict(corpus.documents()["name", "words"].rows())
    cuts = corpus.segments(where=racine)["first_document", "first_word"].rows()[1:]
    ours = "; ".join(f"{word / lengths[play]:.0%} into {play}" for play, word in cuts)
    show("Cuts", "after La Thébaïde; two at Andromaque; end of Iphigénie", ours)
    corneille = corpus.growth(where="author = 'Pierre Corneille'")
    turn = corneille["document"][corneille["z"].arg_min()]
    show(
        "Corneille: p; turning point",
        "0.02; Œdipe",
        f"{corneille['partition_coefficient'][0]:.3f}; {turn}",
    )
    author = dict(corpus.documents()["name", "author"].rows())
    for measure in ("labbe", "burrows", "cosine"):
        pairs = corpus.distances(where="language = 'fr'", measure=measure)
        both = pl.concat(
            [pairs, pairs.select(part_a="part_b", part_b="part_a", distance="distance")]
        )
        nearest = both.sort("distance").unique("part_a", keep="first").rows()
        alike = sum(author[a] == author[b] for a, b, _ in nearest)
        show(
            f"Plays whose nearest is by their author, `{measure}`", "", f"{alike} of {len(nearest)}"
        )


def hatton(corpus: Corpus) -> None:
    links = corpus.links(doc="three*", unit="lemma")
    rank = links.filter(term_a="Montmorency", term_b="cat")["rank"][0]
    best = ", ".join(f"{a}–{b}" for a, b in links["term_a", "term_b"].head(5).rows())
    show(
        "Hatton: Three Men in a Boat",
        "a graph of its incidents",
        f"{best}; Montmorency–cat is link {rank}",
    )
    phrases = corpus.terms(doc="king*", focus=["ark", "covenant"], only_focus=True, unit="lemma")[
        "term"
    ]
    show(
        "Phrases with ark or covenant",
        "a graph of them",
        f"{len(phrases)}, led by {', '.join(phrases[:5])}",
    )


def run(scratch: Path) -> None:
    corpus = Corpus(scratch / "papers.duckdb")
    corpus.ingest([data() / folder for folder in ("ogura", "racine", "corneille", "hatton")])
    print("| Result | Paper | corpusdb |\n|---|---|---|")
    for paper in (ogura, labbe, hatton):
        paper(corpus)
