"""Builds one Typer command for each command of `Corpus`."""

import atexit
import gc
import inspect
import os
import signal
import sys
from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise
from typing import Annotated, Any, Literal

import typer

from corpusdb.application import Corpus
from corpusdb.cli import console, output, summaries
from corpusdb.errors import CorpusError, UsageError, listing
from corpusdb.feedback import collecting
from corpusdb.options import COMMANDS, Option, Parameter, parameters
from corpusdb.version import __version__

_DATABASE = [
    Parameter("db", str, Option("The database. [default: $CORPUSDB, else corpus.duckdb]", "FILE")),
    Parameter("threads", int, Option("Cores to use. [default: all]", minimum=1, maximum=1024)),
    Parameter("memory", str, Option("The memory that DuckDB may use. [default: 1GB]", "SIZE")),
]
_SCHEDULER = Parameter("scheduler", str, Option("A Dask cluster to do the work.", "ADDRESS"))
_Format = Literal["table", "csv", "json", "parquet"]
_OUTPUT = [
    Parameter("format", _Format, Option("[default: from the output's extension, else table]")),
    Parameter("output", str, Option("Write the rows to this file.", "FILE")),
    Parameter("limit", int, Option("Give at most this many rows.", minimum=0)),
]


def build_app(first_word: str = "") -> typer.Typer:
    """Build the command line. If `first_word` names a command, only that is built, for speed."""
    # Plain help: Rich's would take three times as long, and read [brackets] as markup.
    app = typer.Typer(rich_markup_mode=None, add_completion=False, no_args_is_help=True)
    app.callback()(_root)
    for name in [first_word] if first_word in COMMANDS else COMMANDS:
        method = COMMANDS[name]
        summary, _, example = inspect.cleandoc(method.__doc__ or "").partition("\n\nExample: ")
        app.command(
            name,
            help=summary,
            short_help=summary.partition("\n")[0],
            epilog=f"\b\nExample:\n  {example}",
        )(_command(name, method))
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"corpusdb {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Books in; SQL, keywords and reports out. Start with `corpusdb ingest FOLDER`."""


def _command(name: str, method: Callable[..., Any]) -> Callable[..., None]:
    """Wrap a method of `Corpus` as a Typer command, with the options that commands share."""
    own = parameters(method)
    gives_rows = name not in summaries.SUMMARIES
    shared = [*_DATABASE, *(p for p in _OUTPUT if gives_rows and p.name not in own)]
    shared += [_SCHEDULER] if name in ("ingest", "keywords", "report") else []

    def run(**values: Any) -> None:
        _refuse_repeats(own.values())
        for parameter in shared:
            parameter.check(values[parameter.name])
        database, threads, memory = (values.pop(parameter.name) for parameter in _DATABASE)
        if name == "demo":  # The sample would otherwise be in the way of the user's first corpus.
            database = database or os.environ.get("CORPUSDB") or "demo.duckdb"
        if threads:
            os.environ["POLARS_MAX_THREADS"] = str(threads)
        scheduler = values.pop("scheduler", None)
        settings = {"threads": threads, "memory": memory, "scheduler": scheduler}
        listed = [values.pop(p.name) for p in own.values() if p.kind is p.kind.VAR_POSITIONAL]
        with (
            console.feedback() as progress,
            Corpus(database, **settings, progress=progress) as corpus,
        ):
            if gives_rows:
                finish = _rows(corpus, name, values)
            else:
                finish = partial(summaries.SUMMARIES[name], method(corpus, *listed, **values))
        finish()

    run.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [_for_typer(parameter) for parameter in [*own.values(), *shared]]
    )
    return run


def _refuse_repeats(options: Iterable[Parameter]) -> None:
    """Refuse different values for a single-valued option. Typer would silently keep the last."""
    words = [
        piece for word in sys.argv for piece in (word.split("=", 1) if word[:2] == "--" else [word])
    ]
    for option in options:
        values = {value for word, value in pairwise(words) if word == option.flag}
        if len(values) > 1 and not option.repeatable and option.scalar is not bool:
            raise UsageError(
                f"{option.flag} takes one value, but was given {listing(sorted(values))}."
            )


def _rows(corpus: Corpus, name: str, values: dict[str, Any]) -> Callable[[], None]:
    """Run a command, and return what shows its rows once the progress bar is gone."""
    method = COMMANDS[name]
    own = parameters(method)
    if "chart" in own and str(values["output"]).lower().endswith(own["chart"].option.suffixes):
        values["chart"], values["output"] = values["output"], None
    writer = output.RowWriter(name, *(values.pop(p.name) for p in _OUTPUT))
    writer.check(corpus.path, values)
    if name == "sql" and not values["write"] and writer.prints_table:
        from corpusdb.store.queries import preview

        most = output.TOP if writer.limit is None else writer.limit
        return partial(
            writer.table, *preview(corpus.database, values["query"], values["file"], most)
        )
    if "limit" in own:
        values["limit"] = writer.rows_to_fetch(grouped=bool(values["by"]) and name != "search")
    rows = method(corpus, **values)
    if name == "search" and writer.is_cut(rows) and not values["count"]:
        with collecting():  # The search has given the same notices.
            hits = method(corpus, **values | {"count": True})["hits"].sum()
        writer.total = min(hits, values["sample"] or hits) - values["offset"]
    return partial(writer.write, rows)


def _for_typer(parameter: Parameter) -> inspect.Parameter:
    help_, metavar = parameter.option.help, parameter.option.metavar
    if parameter.kind is inspect.Parameter.KEYWORD_ONLY or parameter.name == "output":
        return parameter.declared(typer.Option(parameter.flag, help=help_, metavar=metavar))
    return parameter.declared(typer.Argument(help=help_, metavar=metavar))


def _tune_process() -> None:
    """Tune Python for one short command. A program that imports corpusdb keeps its settings."""
    # BLAS threads spin beside ours, and our matrices are too small to gain from them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)  # Skips the garbage collection at exit.
    # A thread that returns from Polars or NumPy should not wait 5 ms for the interpreter.
    sys.setswitchinterval(0.0002)


def main() -> None:
    _tune_process()
    interrupts = []

    def interrupt(*_: object) -> None:
        interrupts.append(True)
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    try:
        _run()
    except BaseException:
        # Libraries turn an interrupt into errors of their own.
        if not interrupts:
            raise
        console.say("Interrupted. What was stored is kept; the same command goes on from there.")
        sys.exit(130)


def _run() -> None:
    try:
        typer.main.get_command(build_app(*sys.argv[1:2]))(
            prog_name="corpusdb",
            windows_expand_args=False,  # Or `whal*` would become the name of a file.
        )
    except CorpusError as error:
        console.say(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except BrokenPipeError:
        # The reader, such as `head`, has closed the pipe; Python would complain again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
