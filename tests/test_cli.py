import csv
import io
import json
from pathlib import Path

import polars as pl
import pytest
from helpers import story

from corpusdb.options import COMMANDS
from corpusdb.render.terminal import table

ROOT = Path(__file__).parent.parent


def test_a_session(cli, write):
    write("t/tale.txt", story(planted={"wolf": [1, *range(200, 260), 600]}))
    write("t/empty.txt", "")
    ingested = cli("ingest", "t")
    assert (ingested.returncode, ingested.stdout) == (1, "")
    assert "t/empty.txt: the file is empty" in ingested.stderr
    assert "1 added, 0 replaced, 0 unchanged, 1 failed" in ingested.stderr

    best = json.loads(cli("keywords", "--format", "json", "--limit", "1").stdout)
    assert [(row["lemma"], row["word_type"]) for row in best] == [("wolf", "I")]
    cli("bursts", "Wolf", "--output", "b.parquet")
    assert pl.read_parquet("b.parquet")["first_sentence", "last_sentence"].row(0) == (200, 259)

    shown = cli("sql", "FROM sentences")
    assert len(shown.stdout.splitlines()) == 42
    assert "560 more rows" in shown.stderr
    assert len(cli("sql", "FROM sentences", "--format", "csv").stdout.splitlines()) == 601
    assert cli("remove", "tale").stderr.endswith("Removed tale.\n")
    assert cli("documents", "--format", "json").stdout == "[]\n"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["sql", "SELEC 1"], 1, "syntax error"),
        (["documents", "--db", "none.duckdb"], 1, "no corpus"),
        (["documents", "--output", "corpus.duckdb", "--format", "csv"], 1, "database"),
        (["documents", "--output", "a.txt"], 1, "a source of the corpus"),
        (["documents", "--output", "d.json", "--format", "csv"], 2, "is CSV, not .json"),
        (["sql", "--file", "q.txt", "--output", "q.txt"], 1, "this command reads"),
        (["keywords", "--stopwords", "none.txt"], 1, "Cannot read none.txt"),
        (["keywords", "--max-lag", "1"], 2, "at least 5"),
        (["ingest", "a.txt", "--language", "Elvish"], 2, "not a language"),
        (["documents", "--format", "xml"], 2, "csv"),
        (["bursts", "foxx"], 1, "Did you mean fox"),
    ],
)
def test_errors(cli, corpus, write, arguments, status, message):
    corpus.ingest(write("a.txt", "The fox."))
    write("q.txt", "SELECT 1")
    done = cli(*arguments)
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr


def test_text_stays_text(cli, corpus, write):
    corpus.ingest(write("a.txt", "The fox."))
    query = "SELECT '=1+1' AS f, -2 AS n, '[bold]' || chr(27) AS t, [1] AS l, 1.5 AS d"
    as_csv = list(csv.reader(io.StringIO(cli("sql", query, "--format", "csv").stdout)))
    assert as_csv[1] == ["'=1+1", "-2", "[bold]\x1b", "[1]", "1.5"]
    as_json = json.loads(cli("sql", query, "--format", "json").stdout)
    assert as_json == [{"f": "=1+1", "n": -2, "t": "[bold]\x1b", "l": [1], "d": 1.5}]
    assert "[bold]\\x1b" in cli("sql", query).stdout


def test_a_narrow_table_shortens_text_and_never_numbers():
    text, hidden = table({"text": ["long " * 20], "n": [123456789], "m": [1]}, {"n", "m"}, 26)
    assert text.splitlines()[2] == "long long long…  123456789"
    assert hidden == ["m"]


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_help_and_is_in_the_manual(cli, name):
    assert f"Example:\n    corpusdb {name}" in cli(name, "--help").stdout
    assert f"`{name}" in (ROOT / "docs/commands.md").read_text()
