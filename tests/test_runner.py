"""The one runner: reuse, publishing, read-only files, and an analysis from outside."""

import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import httpx
import polars as pl
import pytest
from helpers import column, everything, story

from corpusdb import analysis
from corpusdb.analysis import Analysis, ResultTable
from corpusdb.feedback import notice
from corpusdb.options import Selection
from corpusdb.results.runner import run
from corpusdb.store.results import KEPT_RESULTS

EXAMPLE = [sys.executable, Path(__file__).with_name("example_analysis.py")]


@pytest.fixture
def corpus(corpus, write):
    write("t/a.txt", story(300, {"elephant": range(20, 60), "hatter": range(100, 140)}))
    write("t/b.txt", story(300, {"crocodile": range(5, 9)}, seed=1))
    corpus.ingest("t")
    return corpus


def test_an_analysis_from_outside_gets_a_command_a_view_and_a_route(corpus):
    done = subprocess.run(
        [*EXAMPLE, "long_words", "--by", "name", "--format", "csv"], capture_output=True, text=True
    )
    assert done.stdout.split() == ["part,lemma,frequency", "a,elephant,40", "b,crocodile,4"], (
        done.stderr
    )
    published = [("a", "elephant", 40), ("b", "crocodile", 4)]
    assert corpus.sql("FROM long_words ORDER BY part").rows() == published
    with subprocess.Popen(
        [*EXAMPLE, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            address, token = re.search(r"(http\S+)/\?(\S+)", server.stderr.readline()).groups()
            answer = httpx.get(f"{address}/api/long_words?letters=9&{token}", timeout=60)
            assert answer.json()["rows"] == [{"lemma": "crocodile", "frequency": 4}]
            assert httpx.get(f"{address}/api/private?{token}").status_code == 404
        finally:
            server.terminate()
    assert corpus.sql("FROM long_words ORDER BY part").rows() == published
    assert column(corpus, "SELECT count(DISTINCT run) FROM by_run.long_words") == [2]
    corpus.remove("b")
    assert corpus.sql("FROM by_run.long_words").is_empty()


def test_only_the_owners_commands_change_the_views(corpus):
    corpus.links(focus="hatter")
    corpus.keywords(doc="a", min_sentences=20)
    before = everything(corpus)
    corpus.report("r.html")
    assert all(rows.equals(before[view]) for view, rows in everything(corpus).items())
    [run_id] = re.findall(r"keywords (\d+)", Path("r.html").read_text().rpartition("by_run")[2])
    stored = corpus.sql(f"SELECT lemma FROM by_run.keywords WHERE run = {run_id}")
    last = column(corpus, "SELECT max(run) FROM runs")
    found = corpus.keywords(unit="term")
    assert found.height == stored.height == corpus.sql("FROM keywords").height
    assert column(corpus, "SELECT max(run) FROM runs") == last


@pytest.mark.parametrize("name", ["keywords", "profile", "distances", "links"])
def test_a_read_only_database_computes_without_storing(corpus, monkeypatch, name):
    corpus.keywords(doc="b")
    before = corpus.path.read_bytes()
    with monkeypatch.context() as patch:  # Permissions do not bind the superuser.
        patch.setattr(os, "access", lambda *arguments: False)
        rows = getattr(corpus, name)()
        if name == "keywords":
            corpus.report("r.html")
    assert corpus.path.read_bytes() == before
    assert rows.equals(getattr(corpus, name)())


@pytest.fixture
def declare(monkeypatch):
    known = dict(analysis.ANALYSES)

    def declared(name, version=1, type_="INTEGER"):
        table = ResultTable(name, "One row.", {"value": (type_, "A value.")})
        return Analysis(name, version, Selection, "selection", [table])

    yield declared
    analysis.ANALYSES.clear()
    analysis.ANALYSES.update(known)


def test_reuse_follows_the_version_and_the_columns(corpus, declare, caplog):
    calls = []

    def compute(scope):
        calls.append(1)
        notice("Mind this.")
        return {"mine": pl.DataFrame({"value": [len(calls)]})}

    def value(declared):
        return run(declared, corpus.scope({}), {}, compute)["mine"].item()

    assert [value(declare("mine")), value(declare("mine")), value(declare("mine", 2))] == [1, 1, 2]
    assert caplog.text.count("Mind this.") == 3
    assert value(declare("mine", 3, "VARCHAR")) == "3"
    assert column(corpus, "SELECT value FROM by_run.mine") == ["3"]


def test_old_unpublished_results_go_and_a_users_table_stays(corpus, declare, caplog):
    corpus.sql("CREATE TABLE mine AS SELECT 'own' AS note", write=True)
    declared, owner = declare("mine"), corpus.scope({})
    for number in range(KEPT_RESULTS + 3):
        rows = {"mine": pl.DataFrame({"value": [number]})}
        run(
            declared, replace(owner, publishes=not number), {"n": number}, lambda _, rows=rows: rows
        )
    assert sorted(column(corpus, "SELECT value FROM by_run.mine")) == [
        0,
        *range(3, KEPT_RESULTS + 3),
    ]
    assert column(corpus, "FROM mine") == ["own"]
    assert "only in by_run.mine" in caplog.text


def test_the_macros_pass_on_null_and_take_large_counts(corpus, write):
    corpus.ingest(write("a.txt", "The mill turned."))
    calls = {"log_dice": [5, 50, 70], "mutual_information": [5, 50, 70, 1000]}
    calls |= {"log_ratio": [0, 5, 1000, 3000], "log_likelihood": [0, 5, 1000, 3000]}
    for name, values in calls.items():
        for at in range(len(values)):
            arguments = ", ".join("NULL" if i == at else str(v) for i, v in enumerate(values))
            assert corpus.sql(f"SELECT {name}({arguments})").item() is None, (name, at)
    large = 1_500_000_000
    row = corpus.sql(
        f"SELECT log_dice({large}, {large}, {large}), log_likelihood(10, 0, {large}, {large})"
    ).row(0)
    assert row == pytest.approx((14, 20 * 0.693147), rel=1e-5)


def test_a_run_outlives_its_place_in_the_view(corpus, write):
    corpus.ingest(write("a.txt", story(planted={"wolf": range(100, 160)})))
    shown = []
    for fewest in (50, 70, 50):
        corpus.keywords(min_sentences=fewest)
        shown.append(corpus.sql("FROM keywords ORDER BY lemma").rows())
    assert shown[0] == shown[2] != shown[1]
    assert corpus.sql("SELECT count(*) FROM by_run.keywords").item() == len(shown[0] + shown[1])
