"use strict";
// Laying out thousands of rows on every keystroke is slow, so the rest wait behind a button.
const ROWS_AT_FIRST = 500;
const [table, search, filter, count, all] =
  ["table", "search", "filter", "count", "all"].map((id) => document.getElementById(id));
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const collator = new Intl.Collator(undefined, { numeric: true });
const rows = Array.from(table.tBodies[0].rows, (element) => ({
  element,
  text: plain(element.textContent),
  tags: element.dataset.tags.split(" "),
}));

function show(limit = ROWS_AT_FIRST) {
  const words = plain(search.value).split(/\s+/);
  let found = 0;
  for (const { element, text, tags } of rows) {
    const fits = (!filter.value || tags.includes(filter.value)) && words.every((word) => text.includes(word));
    element.hidden = !fits;
    element.classList.toggle("beyond", fits && ++found > limit);
  }
  all.hidden = found <= limit;
  count.textContent = `${found} of ${rows.length}` + (all.hidden ? "" : `; the first ${limit} are shown`);
}

function sortBy(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  for (const row of rows) {
    const cell = row.element.cells[heading.cellIndex];
    row.key = "value" in cell.dataset ? Number(cell.dataset.value) : cell.textContent;
  }
  rows.sort((a, b) => sign * (typeof a.key === "number" ? a.key - b.key : collator.compare(a.key, b.key)));
  table.tBodies[0].replaceChildren();
  show();
  for (const row of rows) table.tBodies[0].append(row.element);
}

search.addEventListener("input", () => show());
filter.addEventListener("change", () => show());
all.addEventListener("click", () => {
  const next = table.querySelector(".beyond a");
  show(Infinity);
  next.focus();
});
for (const heading of table.tHead.rows[0].cells) {
  heading.firstElementChild.addEventListener("click", () => sortBy(heading));
}
for (const button of document.querySelectorAll("[data-show]")) {
  button.addEventListener("click", () => {
    search.value = "";
    filter.value = button.dataset.show;
    show();
    document.getElementById("students").scrollIntoView();
    filter.focus({ preventScroll: true });
  });
}
show();
