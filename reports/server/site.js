// Uploads, removal, and the progress of slow pages.
function send(file, bar) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest(); // fetch() does not report an upload's progress.
    request.open("POST", `/api/upload?name=${encodeURIComponent(file.name)}`);
    request.responseType = "json";
    request.upload.onprogress = (event) => (bar.value = event.loaded / event.total);
    request.upload.onload = () => bar.removeAttribute("value"); // Now it is being read.
    request.onloadend = () => resolve(request.response ?? { error: `${file.name} could not be sent. It may be too large.` });
    request.send(file);
  });
}

async function upload(files) {
  const list = document.getElementById("uploads");
  let quiet = true;
  for (const file of [...files]) {
    const bar = Object.assign(document.createElement("progress"), { value: 0 });
    const item = list.appendChild(document.createElement("li"));
    item.append(`${file.name} `, bar);
    const { error, rows = [], notices = [] } = await send(file, bar);
    const remarks = rows.filter((row) => row.status !== "added").map((row) => `${row.file}: ${row.status}. ${row.note}`);
    const said = [error, ...remarks, ...notices].filter(Boolean);
    item.textContent = said.join(" ") || `${file.name}: added.`;
    quiet &&= !said.length;
  }
  if (quiet) location.assign("/");
  else list.appendChild(document.createElement("li")).append(Object.assign(document.createElement("a"), { href: "/", textContent: "Show the documents" }));
}

const drop = document.getElementById("drop");
if (drop) {
  drop.querySelector("input").addEventListener("change", (event) => upload(event.target.files));
  for (const kind of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(kind, (event) => {
      event.preventDefault();
      drop.classList.toggle("over", kind === "dragover");
      if (kind === "drop" && event.dataTransfer.files.length) upload(event.dataTransfer.files);
    });
  }
}

for (const remover of document.querySelectorAll("[data-remove]")) {
  remover.addEventListener("click", async () => {
    if (!confirm(`Remove ${remover.dataset.remove} and its results from the corpus?`)) return;
    const response = await fetch(`/api/documents?name=${encodeURIComponent(remover.dataset.remove)}`, { method: "DELETE" });
    const { error, notices = [] } = await response.json();
    if (error) remover.replaceWith(error);
    else if (notices.length) remover.replaceWith(`Removed. ${notices.join(" ")}`);
    else location.reload();
  });
}

document.querySelector("textarea")?.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form.requestSubmit();
});

(async (waiting) => {
  while (waiting) {
    const state = await (await fetch(location.href, { headers: { "X-Progress": "1" }, cache: "no-store" })).json();
    if (state.ready) {
      document.cookie = "resume=1; path=/; max-age=10; samesite=strict"; // Fetch the finished page, not a new one.
      return location.reload();
    }
    const [bar, label] = waiting.children;
    label.textContent = state.error ?? state.task;
    if (state.error) return;
    if (state.done < state.total) bar.value = state.done / state.total;
    else bar.removeAttribute("value");
  }
})(document.getElementById("waiting"));
