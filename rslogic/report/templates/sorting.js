// A click on a heading sorts its table; a second click reverses it. Empty numbers stay last.
const collator = new Intl.Collator(undefined, { numeric: true });

function sortBy(heading) {
  const table = heading.closest("table");
  const body = table.tBodies[0];
  const cell = (row) => row.cells[heading.cellIndex];
  const rows = [...body.rows];
  const numeric = rows.some((row) => "value" in cell(row).dataset);
  const before = heading.getAttribute("aria-sort");
  const descending = before ? before === "ascending" : numeric;
  const sign = descending ? -1 : 1;
  rows.sort((one, other) => {
    const [a, b] = [cell(one), cell(other)];
    if (!numeric) return sign * collator.compare(a.textContent, b.textContent);
    const [x, y] = [parseFloat(a.dataset.value), parseFloat(b.dataset.value)];
    return isNaN(x) - isNaN(y) || sign * (x - y) || 0;
  });
  body.append(...rows);
  for (const each of table.querySelectorAll("th")) each.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
}

for (const heading of document.querySelectorAll("thead th")) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
  heading.addEventListener("click", () => sortBy(heading));
}
