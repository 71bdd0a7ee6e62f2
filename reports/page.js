// A link to a finding opens it.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  const target = link?.getAttribute("href") ?? link?.getAttribute("xlink:href");
  const finding = target?.startsWith("#") && document.getElementById(target.slice(1));
  if (finding?.tagName === "DETAILS") finding.open = true;
});
