"""Vega-Lite specs, their data, and the script that draws them."""

import json
from importlib.metadata import version
from textwrap import wrap
from typing import Any

import polars as pl
from polars import selectors

from corpusdb import resources
from corpusdb.caching import cached
from corpusdb.files import check_output, write_files
from corpusdb.options import FilePath
from corpusdb.render.blocks import Chart


def spec(name: str) -> Any:
    """Load a Vega-Lite spec by name. A layer that is a string is replaced by the spec so named."""
    found = json.loads(resources.text(f"reports/charts/{name}.json"))
    if "layer" in found:
        found["layer"] = [spec(each) if isinstance(each, str) else each for each in found["layer"]]
    return found


def columns(frame: pl.DataFrame) -> dict[str, list[Any]]:
    """A frame as rounded columns for a page's JSON, which is a fifth of the size of plain rows."""
    return frame.with_columns(selectors.float().round_sig_figs(4)).to_dict(as_series=False)


def export(charts: list[Chart], file: FilePath) -> None:
    """Write charts, one under the other, as SVG, PNG or PDF."""
    import vl_convert

    path = check_output(file)
    views = [
        _with_data(spec(chart.spec), chart.data)
        | {"width": 760, "title": {"text": chart.title, "subtitle": wrap(chart.caption, 125)}}
        for chart in charts
    ]
    whole = {"vconcat": views, "spacing": 30, "background": "white", "config": spec("theme")}
    whole["resolve"] = {"scale": {"color": "independent"}}
    if path.suffix.lower() == ".svg":
        data = vl_convert.vegalite_to_svg(whole, allowed_base_urls=[]).encode()
    elif path.suffix.lower() == ".png":
        data = vl_convert.vegalite_to_png(whole, scale=2, allowed_base_urls=[])
    else:
        data = vl_convert.vegalite_to_pdf(whole, allowed_base_urls=[])
    write_files({path: data})


def _with_data(view: dict[str, Any], data: dict[str, pl.DataFrame]) -> dict[str, Any]:
    """Put a chart's rows into its spec, since data names would clash among a picture's charts."""
    if "data" in view:
        rows = data.get(view["data"]["name"], pl.DataFrame()).to_dicts()
        view = view | {"data": {"values": rows}}
    if "layer" in view:
        view = view | {"layer": [_with_data(layer, data) for layer in view["layer"]]}
    return view


def vega_script() -> str:
    """Vega, Vega-Lite and Vega-Embed in one script. Bundling takes seconds, so it is cached."""

    def bundle() -> bytes:
        import vl_convert

        return vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;").encode()

    return cached(f"vega-{version('vl-convert-python')}.js", bundle).decode()
