// The overview: sorting, grouping, and taking tables and plots away.

function sortBy(heading) {
  const table = heading.closest("table");
  const isText = heading.classList.contains("text");
  const before = heading.getAttribute("aria-sort");
  const descending = before ? before === "ascending" : !isText;
  for (const other of table.querySelectorAll("[aria-sort]")) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  table.classList.add("sorted");
  const key = (row) => {
    const cell = row.cells[heading.cellIndex];
    return isText ? cell.textContent.trim() : cell.dataset.value;
  };
  const order = (a, b) => {
    if (a === "" || b === "") return (a === "") - (b === "");
    return (isText ? a.localeCompare(b, "en", { numeric: true }) : a - b) * (descending ? -1 : 1);
  };
  const body = table.tBodies[0];
  body.append(...[...body.rows].sort((a, b) => order(key(a), key(b))));
}

function groupBy(chosen) {
  for (const button of document.querySelectorAll("[data-group]")) {
    button.setAttribute("aria-pressed", button === chosen);
  }
  for (const table of document.querySelectorAll("[data-grouped]")) {
    table.hidden = table.dataset.grouped !== chosen.dataset.group;
  }
}

const save = (name, href) => el("a", { download: name, href }).click();

// With its rows in the order in which the page shows them.
function textToCopy(button) {
  const lines = button.dataset.copy.split("\n");
  const cuts = button.dataset.cuts.split(" ").map(Number);
  const shown = [...button.closest("section").querySelectorAll("[data-row]")].map((row) => +row.dataset.row);
  if (!shown.length) return button.dataset.copy;
  const rows = shown.flatMap((row) => lines.slice(cuts[row], cuts[row + 1]));
  return [...lines.slice(0, cuts[0]), ...rows, ...lines.slice(cuts.at(-1))].join("\n");
}

// From the card's title, and numbered where titles are alike.
function fileName(card, suffix) {
  const stem = (each) =>
    [...each.querySelector("h3").textContent.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-")].slice(0, 60).join("").replace(/^-|-$/g, "");
  const alike = [...document.querySelectorAll(`${card.tagName}.card:has(h3)`)].filter((each) => stem(each) === stem(card));
  return `${stem(card)}${alike.length > 1 ? `-${alike.indexOf(card) + 1}` : ""}.${suffix}`;
}

async function copy(button) {
  const text = textToCopy(button);
  try {
    await navigator.clipboard.writeText(text);
    toast(`Copied as ${button.textContent}`);
  } catch {
    // Some browsers keep the clipboard from local files.
    const suffix = { Markdown: "md", LaTeX: "tex", CSV: "csv" }[button.textContent];
    save(fileName(button.closest("section"), suffix), `data:text/plain;charset=utf-8,${encodeURIComponent(text)}`);
  }
}

// On the page a plot's title is its card's. A file needs it inside.
function savePlot(card) {
  const title = card.querySelector("h3").textContent;
  const bytes = Uint8Array.from(atob(card.querySelector("img").src.split(",")[1]), (c) => c.charCodeAt(0));
  const plot = new DOMParser().parseFromString(new TextDecoder().decode(bytes), "image/svg+xml").documentElement;
  const [, , width, height] = plot.getAttribute("viewBox").split(" ").map(Number);
  const lines = title.match(/.{1,50}(?= |$)|.{50}/gu);
  const band = 15 * lines.length + 8;
  fill(plot, { viewBox: `0 ${-band} ${width} ${height + band}`, height: `${height + band}pt` }, [
    svg("rect", { y: -band, width, height: band + 1, fill: "#fff" }),
    lines.map((line, at) => svg("text", { x: width / 2, y: 15 * (at + 1) - band, "text-anchor": "middle", style: "font: bold 11px sans-serif" }, line.trim())),
  ]);
  plot.prepend(svg("title", {}, title));
  save(fileName(card, "svg"), `data:image/svg+xml;charset=utf-8,${encodeURIComponent(new XMLSerializer().serializeToString(plot))}`);
}

byId("overview-page").addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  if (button.closest("thead")) sortBy(button.parentElement);
  else if (button.dataset.group) groupBy(button);
  else if (button.dataset.copy) copy(button);
  else if ("save" in button.dataset) savePlot(button.closest("figure"));
});
