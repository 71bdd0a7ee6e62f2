// Draws each .chart from its Vega-Lite spec and the columns of data inside it.
(async () => {
  const { theme, charts } = JSON.parse(document.getElementById("specs").textContent);
  const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
  const labels = { labelColor: colour("--faint"), titleColor: colour("--faint") };
  const rules = { gridColor: colour("--wash"), domainColor: colour("--rule"), tickColor: colour("--rule") };
  const config = {
    axis: { ...labels, ...rules },
    legend: labels,
    header: { labelColor: colour("--ink") },
  };

  function toRows(columns) {
    const names = Object.keys(columns);
    return columns[names[0]].map((_, row) => Object.fromEntries(names.map((name) => [name, columns[name][row]])));
  }

  function fitted(spec, width) {
    if (!spec.facet) return { ...spec, width, autosize: { type: "fit-x", contains: "padding" } };
    const columns = Math.max(1, Math.floor(width / 270));
    return { ...spec, columns, spec: { ...spec.spec, width: (width - 50) / columns - 35 } };
  }

  for (const element of document.querySelectorAll(".chart")) {
    const data = Object.entries(JSON.parse(element.firstElementChild.textContent));
    const spec = fitted(structuredClone(charts[element.dataset.spec]), element.clientWidth);
    spec.datasets = Object.fromEntries(data.map(([name, columns]) => [name, toRows(columns)]));
    spec.layer &&= spec.layer.filter((layer) => !layer.data || spec.datasets[layer.data.name]?.length);
    // Vega-Lite cannot fit a chart's width unless its height is a plain number.
    if (spec.height?.step) spec.height = spec.height.step * new Set(spec.datasets.rows.map((row) => row[spec.encoding.y.field])).size;
    await vegaEmbed(element, { ...spec, config: theme }, { config, actions: false, renderer: "svg" });
    element.dataset.drawn = "true";
    await new Promise((resume) => setTimeout(resume)); // Lets the reader scroll meanwhile.
  }
})();
