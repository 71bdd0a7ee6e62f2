// Draws each .chart from its Vega-Lite spec and the columns of data inside it.
(async () => {
  const { theme, charts } = JSON.parse(document.getElementById("specs").textContent);
  const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
  const labels = { labelColor: colour("--faint"), titleColor: colour("--faint") };
  const rules = { gridColor: colour("--wash"), domainColor: colour("--rule"), tickColor: colour("--rule") };
  const config = { axis: { ...labels, ...rules }, legend: labels, header: { labelColor: colour("--ink") } };

  if (matchMedia("(prefers-color-scheme: dark)").matches) theme.mark.color = theme.range.category[0] = "#3d9be0";

  function toRows(columns) {
    const names = Object.keys(columns);
    return columns[names[0]].map((_, row) => Object.fromEntries(names.map((name) => [name, columns[name][row]])));
  }

  function fit(spec, width) {
    if (spec.facet || spec.repeat) {
      const { panel = 270, margin = 45 } = spec.usermeta ?? {};
      const panels = spec.repeat?.length ?? new Set(spec.datasets.rows.map((row) => row[spec.facet.field])).size;
      spec.columns = Math.max(1, Math.min(panels, Math.floor(width / panel)));
      spec.spec.width = (width - 30) / spec.columns - margin;
      return;
    }
    // Vega-Lite cannot fit a chart's width unless its height is a plain number.
    if (spec.height?.step) spec.height = spec.height.step * new Set(spec.datasets.rows.map((row) => row[spec.usermeta.rows])).size;
    Object.assign(spec, { width, autosize: { type: "fit-x", contains: "padding" } });
  }

  // Those nearest the reader come first.
  const waiting = [...document.querySelectorAll(".chart")];
  while (waiting.length) {
    const distances = waiting.map((element) => Math.abs(element.getBoundingClientRect().top));
    const [element] = waiting.splice(distances.indexOf(Math.min(...distances)), 1);
    const data = Object.entries(JSON.parse(element.firstElementChild.textContent));
    const spec = { ...structuredClone(charts[element.dataset.spec]), config: theme };
    spec.datasets = Object.fromEntries(data.map(([name, columns]) => [name, toRows(columns)]));
    spec.layer &&= spec.layer.filter((layer) => !layer.data || spec.datasets[layer.data.name]?.length);
    for (const layer of spec.datasets.parts ? (spec.layer ?? [spec.spec ?? spec]) : []) {
      for (const channel of [layer.encoding.color, layer.encoding.shape].filter(Boolean)) {
        channel.scale = { domain: spec.datasets.parts.map((row) => row.part) };
        if (spec.datasets.parts.length === 1) channel.legend = null;
      }
    }
    fit(spec, element.clientWidth);
    const legend = { ...config.legend, columns: element.clientWidth < 500 ? 2 : 8 };
    await vegaEmbed(element, spec, { config: { ...config, legend }, actions: false, renderer: "svg", ast: true });
    element.dataset.drawn = "true";
    await new Promise((resume) => setTimeout(resume)); // Lets the reader scroll meanwhile.
  }
})();
