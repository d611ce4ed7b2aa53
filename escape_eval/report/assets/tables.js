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

async function copy(button) {
  try {
    await navigator.clipboard.writeText(button.dataset.copy);
    toast(`Copied as ${button.textContent}`);
  } catch {
    // Some browsers keep the clipboard from local files.
    save("table.txt", `data:text/plain;charset=utf-8,${encodeURIComponent(button.dataset.copy)}`);
  }
}

byId("overview-page").addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  if (button.closest("thead")) sortBy(button.parentElement);
  else if (button.dataset.group) groupBy(button);
  else if (button.dataset.copy) copy(button);
  else if (button.dataset.save) save(button.dataset.save, button.closest("figure").querySelector("img").src);
});
