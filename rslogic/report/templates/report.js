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

// The summary's rules are read from the top, so they keep their order.
for (const heading of document.querySelectorAll("section:not(#summary) thead th")) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
  heading.addEventListener("click", () => sortBy(heading));
}

// Each class's rules are a group. A filter hides the rules, and then the groups, that do not fit.
const filters = document.querySelector("#filters");

function filterRules() {
  const [group, attribute] = [...filters.querySelectorAll("select")].map((each) => each.value);
  let shown = 0;
  for (const each of document.querySelectorAll("#rules .group")) {
    const rows = [...each.querySelectorAll("tbody tr")];
    for (const row of rows) {
      row.hidden = attribute !== "" && !row.dataset.attributes.split(" ").includes(attribute);
    }
    const fitting = rows.filter((row) => !row.hidden).length;
    each.hidden = (group !== "" && each.dataset.group !== group) || (attribute !== "" && !fitting);
    shown += each.hidden ? 0 : fitting;
  }
  filters.querySelector("output").textContent = `${shown} shown`;
}

if (filters) {
  filters.hidden = false;
  filters.addEventListener("change", filterRules);
  filterRules();
}

// Paper cannot be clicked open.
let opened = [];
addEventListener("beforeprint", () => {
  opened = [...document.querySelectorAll("details:not([open])")];
  for (const each of opened) each.open = true;
});
addEventListener("afterprint", () => {
  for (const each of opened) each.open = false;
});
