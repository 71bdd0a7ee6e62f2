// Sorting, filtering, downloads and passages. Without it the page can still be read.
function button(label, action) {
  const element = Object.assign(document.createElement("button"), { type: "button", textContent: label });
  element.addEventListener("click", action);
  return element;
}

function tools(figure) {
  const found = figure.querySelector(".tools");
  return found ?? figure.querySelector("figcaption").appendChild(Object.assign(document.createElement("div"), { className: "tools" }));
}

function download(figure, extension, href) {
  const name = figure.querySelector("h3").textContent.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-");
  Object.assign(document.createElement("a"), { href, download: `${name}.${extension}` }).click();
}

const asUrl = (text, type) => URL.createObjectURL(new Blob([text], { type }));
const isNumber = (cell) => cell.classList.contains("n");
const plain = (cell) => (isNumber(cell) && cell.tagName === "TD" ? cell.textContent.replaceAll(",", "") : cell.textContent);

function asCsv(table) {
  const field = (cell) => {
    const isFormula = (cell.tagName === "TH" || !isNumber(cell)) && /^\s*[=+\-@]/.test(plain(cell));
    return `"${isFormula ? "'" : ""}${plain(cell).replaceAll('"', '""')}"`;
  };
  const rows = [...table.rows].filter((row) => !row.hidden);
  return "\ufeff" + rows.map((row) => [...row.cells].map(field).join(",") + "\r\n").join("");
}

function sortBy(table, header) {
  const direction = header.ariaSort ? (header.ariaSort === "ascending" ? -1 : 1) : isNumber(header) ? -1 : 1;
  for (const other of header.parentElement.cells) other.ariaSort = null;
  header.ariaSort = direction > 0 ? "ascending" : "descending";
  const compare = isNumber(header) ? (a, b) => a - b : new Intl.Collator(undefined, { numeric: true }).compare;
  const rows = [...table.tBodies[0].rows].map((row) => [plain(row.cells[header.cellIndex]), row]);
  rows.sort(([a], [b]) => (a === "") - (b === "") || direction * compare(a, b));
  table.tBodies[0].append(...rows.map(([, row]) => row));
}

for (const table of document.querySelectorAll("figure table")) {
  const figure = table.closest("figure");
  for (const header of table.tHead.rows[0].cells) {
    header.replaceChildren(button(header.textContent, () => sortBy(table, header)));
  }
  if (table.rows.length > 9) {
    const filter = Object.assign(document.createElement("input"), { type: "search", placeholder: "Filter", ariaLabel: "Filter the rows" });
    filter.addEventListener("input", () => {
      for (const row of table.tBodies[0].rows) row.hidden = !row.textContent.toLowerCase().includes(filter.value.toLowerCase());
    });
    tools(figure).append(filter);
  }
  tools(figure).append(button("CSV", () => download(figure, "csv", asUrl(asCsv(table), "text/csv"))));
}

// A picture is saved as it is drawn, on the page's own background.
function asSvg(figure) {
  const svg = figure.querySelector("svg").cloneNode(true);
  svg.style.background = getComputedStyle(document.body).backgroundColor;
  return asUrl(new XMLSerializer().serializeToString(svg), "image/svg+xml");
}

async function asPng(figure) {
  const image = Object.assign(new Image(), { src: asSvg(figure) });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: 2 * image.width, height: 2 * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return URL.createObjectURL(await new Promise((done) => canvas.toBlob(done)));
}

for (const picture of document.querySelectorAll(".chart, .graph-picture")) {
  const figure = picture.closest("figure");
  tools(figure).append(
    button("SVG", () => download(figure, "svg", asSvg(figure))),
    button("PNG", async () => download(figure, "png", await asPng(figure))),
  );
}

// A link to a finding opens it.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  const target = link?.getAttribute("href") ?? link?.getAttribute("xlink:href");
  const finding = target?.startsWith("#") && document.getElementById(target.slice(1));
  if (finding?.tagName === "DETAILS") finding.open = true;
});
