"""Vega-Lite specs, their data, and the script that draws them."""

import json
from contextlib import suppress
from importlib.metadata import version
from typing import Any

import polars as pl
from platformdirs import user_cache_path
from polars import selectors

from corpusdb import resources
from corpusdb.errors import CorpusError
from corpusdb.render.files import replacing


def spec(name: str) -> Any:
    return json.loads(resources.text(f"reports/charts/{name}.json"))


def columns(frame: pl.DataFrame) -> dict[str, list[Any]]:
    """A frame for a page: by column and rounded, which is a fifth of the size of plain rows."""
    return frame.with_columns(selectors.float().round_sig_figs(4)).to_dict(as_series=False)


def vega_script() -> str:
    """Vega, Vega-Lite and Vega-Embed in one script. Bundling takes seconds, so it is cached."""
    cached = user_cache_path("corpusdb") / f"vega-{version('vl-convert-python')}.js"
    with suppress(OSError):
        return cached.read_text(encoding="utf-8")
    import vl_convert

    script = vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")
    with suppress(OSError, CorpusError):
        cached.parent.mkdir(parents=True, exist_ok=True)
        with replacing(cached) as file:
            file.write(script.encode())
    return script
