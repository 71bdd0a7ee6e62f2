"""A page as one self-contained HTML file."""

from functools import cache
from typing import Any

import jinja2
from markupsafe import Markup

from corpusdb import resources
from corpusdb.render import charts, graphs
from corpusdb.render.blocks import Chart, Page, Section
from corpusdb.render.numbers import readable
from corpusdb.version import __version__


def render(page: Page, shared_script: str = "") -> str:
    """Render a page as HTML. It loads Vega from `shared_script` if given, and else embeds it."""
    specs = chart_specs(page.sections + page.details)
    script = charts.vega_script() if specs["charts"] and not shared_script else ""
    inline = script.replace("</script", "<\\/script")
    return template(
        "report.html", page=page, specs=specs, vega=Markup(inline), shared_script=shared_script
    )


def template(name: str, /, **values: object) -> str:
    return _environment().get_template(name).render(version=__version__, **values)


def chart_specs(sections: list[Section]) -> dict[str, Any]:
    """The theme, and the Vega-Lite spec of each kind of chart in these sections."""
    blocks = (block for section in sections for block in section.blocks)
    names = sorted({block.spec for block in blocks if isinstance(block, Chart)})
    return {"theme": charts.spec("theme"), "charts": {name: charts.spec(name) for name in names}}


def _cell(value: Any, column: str) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return readable(value)
    # Years and identifiers are numbers too, but are written without separators.
    is_count = type(value) is int and not column.strip().endswith(("year", "id"))
    return f"{value:,}" if is_count else str(value)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(resources.ROOT / "reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.filters["cell"] = _cell
    environment.filters["svg"] = lambda dot: Markup(graphs.inline_svg(dot))
    environment.filters["kind"] = lambda block: type(block).__name__.lower()
    environment.filters["datasets"] = lambda data: {n: charts.columns(f) for n, f in data.items()}
    environment.globals["asset"] = lambda name: Markup(resources.text(f"reports/{name}"))
    return environment
