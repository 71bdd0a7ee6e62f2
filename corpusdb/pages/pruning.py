"""Chooses the few dozen terms and links that make a legible picture of a graph."""

import polars as pl

from corpusdb.render.network import Edge, Network
from corpusdb.results.result import Tables


def prune(tables: Tables, nodes: int) -> Network:
    """The part of a graph that is drawn, with about so many terms."""
    terms = tables["terms"]
    focus = terms.filter("is_focus")["term"].to_list()
    links = _best_links(tables["links"], terms, nodes)
    drawn = Network()

    def attach(term: str, among: list[Edge], count: int) -> None:
        own = [link for link in among if term in (link.a, link.b)]
        _grow(drawn, own, min(nodes, len(drawn.degree) + drawn.new_terms(term) + count), nodes)

    if focus:
        # Each focus word gets several links, and each phrase that holds one gets its best link.
        words = [term for term in focus if " " not in term]
        for word in words:
            attach(word, links, max(1, min(8, nodes // 3 // len(words))))
        phrases = [term for term in focus if " " in term]
        # They get a fifth of the picture, unless they are all that there is to draw.
        most = nodes // 5 if len(focus) < terms.height else nodes
        every = _edges(tables["links"])
        for phrase in phrases[:most]:
            if len(drawn.degree) < nodes * 4 // 5:
                own = [link for link in every if phrase in (link.a, link.b)][:12]
                own.sort(key=lambda link: drawn.new_terms(link.a, link.b))
                _grow(drawn, own, len(drawn.degree) + 1, 6)
                attach(phrase, own, drawn.new_terms(phrase))
    else:
        # A reader looks for the main characters first.
        for name in terms.filter(pl.col("term").str.contains(r"^\p{Lu}"))["term"].head(nodes // 12):
            attach(name, links, 1)
        _grow(drawn, links, nodes * 4 // 5, 4)
    _add_bridges(drawn, tables["bridges"], links, nodes)
    # The remaining room goes to clusters that are already drawn, rather than to more lone pairs.
    attached = [link for link in links if drawn.new_terms(link.a, link.b) < 2]
    _grow(drawn, attached[: 2 * nodes], nodes, 4)
    _grow(drawn, links, nodes, 4)
    _add_whispers(drawn, tables["passages"])
    return drawn


def _best_links(links: pl.DataFrame, terms: pl.DataFrame, nodes: int) -> list[Edge]:
    """Rank the links for drawing, keeping only those that recur if there are enough of them.

    Terms with a high echo come first, since association alone rewards idioms like `open the door`.
    """
    weight = terms["echo"].clip(0) + 0.02
    echo_a, echo_b = (
        pl.col(end).replace_strict(terms["term"], weight) for end in ("term_a", "term_b")
    )
    links = links.sort(
        pl.col("association") * echo_a * echo_b, descending=True, maintain_order=True
    )
    positive = pl.col("association") > 0
    for fewest in (3, 2, 0):
        if (chosen := links.filter(positive, pl.col("meetings") >= fewest)).height >= nodes:
            break
    return _edges(chosen if chosen.height else links)


def _edges(links: pl.DataFrame) -> list[Edge]:
    return [Edge("link", *row) for row in links["rank", "term_a", "term_b", "association"].rows()]


def _grow(drawn: Network, links: list[Edge], nodes: int, most_links: int) -> None:
    """Add the best links until there are enough terms."""
    there = {frozenset((edge.a, edge.b)) for edge in drawn.edges}
    for link in links:
        if len(drawn.degree) >= nodes:
            return
        ends = (link.a, link.b)
        fits = len(drawn.degree) + drawn.new_terms(*ends) <= nodes
        # A bridge stays the only way between its sides.
        spans = drawn.bridges and not drawn.new_terms(*ends)
        crowded = max(drawn.degree[end] for end in ends) >= most_links or drawn.bridges & {*ends}
        if fits and not spans and not crowded and frozenset(ends) not in there:
            drawn.add(link)


def _add_bridges(drawn: Network, bridges: pl.DataFrame, links: list[Edge], nodes: int) -> None:
    """Draw up to four bridges, where they fit and are the only path between their sides."""
    rows = bridges.select("rank", "term", "term_a", "term_b", "association").rows()
    for rank, term, a, b, association in sorted(rows, key=lambda row: drawn.new_terms(*row[2:4])):
        room = len(drawn.degree) + drawn.new_terms(term) + 2 * drawn.new_terms(a, b) <= nodes
        others = [edge for edge in drawn.edges if term in (edge.a, edge.b)]
        simple = all({edge.a, edge.b} <= {term, a, b} for edge in others)
        if len(drawn.bridges) >= 4 or not room or not simple or drawn.bridges & {a, b}:
            continue
        if len(others) < 2 and drawn.connects(a, b):
            continue
        for edge in others:
            drawn.edges.remove(edge)
            drawn.degree.subtract([edge.a, edge.b])
        drawn.bridges.add(term)
        for side in (a, b):
            drawn.add(Edge("bridge", rank, term, side, association))
        for side in (a, b):
            # Each side is a part of the graph, so it shows at least one more of its terms.
            own = [k for k in links if side in (k.a, k.b) and drawn.new_terms(k.a, k.b) == 1]
            if drawn.degree[side] == 1 and own:
                drawn.add(own[0])


def _add_whispers(drawn: Network, passages: pl.DataFrame) -> None:
    """Draw up to three whispers, each between the two terms of its best passage."""
    best = passages.filter(kind="whisper").unique("rank", keep="first", maintain_order=True)
    added = 0
    for rank, a, b in best.select("rank", "first_term", "second_term").iter_rows():
        if added < 3 and not drawn.new_terms(a, b) and not drawn.connects(a, b):
            drawn.add(Edge("whisper", rank, a, b, 0))
            added += 1
