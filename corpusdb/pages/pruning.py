"""Chooses the few dozen terms and links that make a legible picture of a graph."""

import polars as pl

from corpusdb.analyses.discovery.findings import IS_TOPICAL
from corpusdb.render.network import Edge, Network
from corpusdb.results.result import Tables
from corpusdb.stats.significance import IS_SIGNIFICANT

_OFTEN = 0.6  # The strength, by default that of about two meetings, that counts as one.
_MOST_LINKS = 4  # Of a term, but for the focus.


def prune(tables: Tables, nodes: int) -> Network:
    """The part of a graph that is drawn, with about so many terms."""
    terms, drawn = tables["terms"], Network()
    links, every = _best_links(tables["links"], terms, nodes), _edges(tables["links"])
    topical = set(terms.filter(IS_TOPICAL)["term"])
    names = []
    if terms["is_focus"].any():
        _add_focus(drawn, terms, links, every, nodes)
    else:  # A reader looks for the main characters first.
        names = _main_names(terms, nodes // 4)
        drawn.leading = names[: nodes // 7]
        drawn.degree.update(dict.fromkeys(drawn.leading, 0))
    _add_findings(drawn, tables, topical, nodes)
    telling = [link for link in links if {link.a, link.b} <= topical]
    for name in names:
        own = _own(name, telling)
        among = [link for link in own if {link.a, link.b} <= {*names}]
        _grow(
            drawn, among[:1] + own[:2] if name in drawn.leading else own[:1], nodes, _MOST_LINKS + 1
        )
        if not drawn.degree[name]:
            _grow(drawn, (own or _own(name, links) or _own(name, every))[:1], nodes, nodes)

    def extend(among: list[Edge], most: int) -> None:
        attached = [link for link in among if drawn.new_terms(link.a, link.b) == 1]
        _grow(drawn, attached[: 2 * nodes], most, _MOST_LINKS)

    if drawn.centre:
        extend(telling, nodes * 4 // 5)
    else:
        _grow(drawn, telling, nodes * 4 // 5, _MOST_LINKS)
    # The remaining room goes to clusters that are already drawn, rather than to more lone pairs.
    extend(telling, nodes)
    _grow(drawn, telling, nodes, _MOST_LINKS)
    # Plain words only make up for a lack of others.
    extend(links, nodes * 4 // 5)
    _grow(drawn, links, max(2, nodes * 4 // 5), _MOST_LINKS)
    return drawn


def _main_names(terms: pl.DataFrame, count: int) -> list[str]:
    """The commonest names or, where there are none, capitalised terms."""
    names = terms.filter(kind="name")
    if names.is_empty():
        names = terms.filter(pl.col("term").str.contains(r"^\p{Lu}"))
    return names.sort("frequency", descending=True, maintain_order=True)["term"][:count].to_list()


def _add_focus(
    drawn: Network, terms: pl.DataFrame, links: list[Edge], every: list[Edge], nodes: int
) -> None:
    """Draw the main terms of the focus with several links each, and lesser phrases with one."""
    focus = terms.filter("is_focus").sort("frequency", descending=True, maintain_order=True)
    is_main = (pl.col("kind") == "word") | (pl.col("frequency") * 3 >= pl.max("frequency"))
    drawn.leading = focus.filter(is_main)["term"][: max(1, nodes // 2)].to_list()
    drawn.centre = drawn.leading[0]
    share = max(1, min(12, nodes // 3 // len(drawn.leading)))
    for term in drawn.leading:
        drawn.degree[term] += 0
        own = _own(term, links)
        own += _own(term, every)[: max(0, 3 - len(own))]  # A rare word has few that recur.
        _grow(drawn, own[:share], nodes, nodes)
    # They get a fifth of the picture, unless they are all that there is to draw.
    most = nodes // 5 if focus.height < terms.height else nodes
    is_common = (pl.col("frequency") * 200 >= pl.max("frequency")) | (most == nodes)
    for phrase in focus.filter(~is_main, is_common)["term"][:most]:
        own = sorted(_own(phrase, every)[:12], key=lambda link: drawn.new_terms(link.a, link.b))
        _grow(drawn, own[:1], nodes * 4 // 5, nodes)


def _add_findings(drawn: Network, tables: Tables, topical: set[str], nodes: int) -> None:
    """Draw the best significant bridges and whispers that share no term, and concern any focus."""
    used: set[str] = set()

    def fits(*terms: str) -> bool:
        new = drawn.new_terms(*terms)
        is_wanted = (topical >= {*terms} or not used) and (not drawn.centre or new < len(terms) - 1)
        return is_wanted and used.isdisjoint(terms) and len(drawn.degree) + new <= nodes

    def insist(edge: Edge) -> None:
        for old in [each for each in drawn.edges if {each.a, each.b} == {edge.a, edge.b}]:
            drawn.edges.remove(old)
            drawn.degree.subtract([old.a, old.b])
        drawn.add(edge)

    bridges = tables["bridges"].filter(IS_SIGNIFICANT)
    for rank, term, a, b, strength in bridges[
        "rank", "term", "term_a", "term_b", "association"
    ].rows():
        if len(drawn.bridges) < max(1, nodes // 14) and fits(term, a, b):
            used.update((term, a, b))
            drawn.bridges.add(term)
            insist(Edge("bridge", rank, term, a, strength))
            insist(Edge("bridge", rank, term, b, strength))
    # A whisper's line joins the two terms of its best passage.
    best = (
        tables["passages"].filter(kind="whisper").unique("rank", keep="first", maintain_order=True)
    )
    whispers = (
        tables["whispers"].filter(IS_SIGNIFICANT).join(best, on="rank", maintain_order="left")
    )
    left = max(1, nodes // 24)
    for row in whispers.iter_rows(named=True):
        a, b, c, d = (row[f"term_{letter}"] for letter in "abcd")
        if left and fits(a, b, c, d):
            left -= 1
            used.update((a, b, c, d))
            insist(Edge("whisper", row["rank"], row["first_term"], row["second_term"], 0))
            _grow(
                drawn,
                [e for e in _edges(tables["links"]) if {e.a, e.b} in ({a, b}, {c, d})],
                nodes,
                nodes,
            )


def _best_links(links: pl.DataFrame, terms: pl.DataFrame, nodes: int) -> list[Edge]:
    """Rank the links for drawing, keeping only those that recur if there are enough of them.

    Names and terms of high echo come first, since association alone rewards idioms; and so do two
    terms of the same stretch of the text, unless one is the focus.
    """
    weight = (terms["echo"].clip(0) + 0.02) * (1 + (terms["kind"] == "name").cast(pl.Float64))

    def both(values: pl.Series) -> list[pl.Expr]:
        return [pl.col(end).replace_strict(terms["term"], values) for end in ("term_a", "term_b")]

    (weight_a, weight_b), (place_a, place_b) = both(weight), both(terms["place"])
    apart = pl.when(pl.any_horizontal(both(terms["is_focus"]))).then(0).otherwise(place_a - place_b)
    worth = pl.col("association") * weight_a * weight_b / (1 + (5 * apart) ** 2)
    links = links.sort(worth, descending=True, maintain_order=True)
    for least, fewest in ((1, 3), (0, 3), (0, 2), (0, 0)):
        # In dialogue, sentences are so short that terms mostly meet across them.
        recurs = (pl.col("meetings") >= fewest) | (pl.col("strength") >= _OFTEN * fewest)
        chosen = links.filter(pl.col("association") > least, recurs)
        if chosen.height >= nodes:
            break
    return _edges(chosen if chosen.height else links)


def _edges(links: pl.DataFrame) -> list[Edge]:
    return [Edge("link", *row) for row in links["rank", "term_a", "term_b", "association"].rows()]


def _own(term: str, links: list[Edge]) -> list[Edge]:
    return [link for link in links if term in (link.a, link.b)]


def _grow(drawn: Network, links: list[Edge], nodes: int, most_links: int) -> None:
    """Add the best links until there are enough terms."""
    for link in links:
        new = drawn.new_terms(link.a, link.b)
        if new and len(drawn.degree) >= nodes:
            return
        is_crowded = max(drawn.degree[link.a], drawn.degree[link.b]) >= most_links
        # Lines that bring no term soon make a tangle.
        is_extra = (
            not new and most_links == _MOST_LINKS and len(drawn.edges) >= len(drawn.degree) - 2
        )
        if len(drawn.degree) + new <= nodes and not is_crowded and not is_extra:
            drawn.add(link)
