// Sorts a table by the column whose heading is pressed.
document.addEventListener("click", ({ target }) => {
  const heading = target instanceof Element ? target.closest("th") : null;
  const table = heading?.closest("table");
  if (!heading || !table) return;
  const descending = heading.ariaSort !== "descending";
  for (const other of table.querySelectorAll("th")) other.ariaSort = null;
  heading.ariaSort = descending ? "descending" : "ascending";

  /** @param {HTMLTableRowElement} row */
  const value = (row) => {
    const cell = row.cells[heading.cellIndex];
    return cell.dataset.value ?? cell.textContent ?? "";
  };
  /** @param {string} a @param {string} b */
  const compare = (a, b) => Number(a) - Number(b) || (isNaN(Number(a) + Number(b)) ? a.localeCompare(b) : 0);
  const body = table.tBodies[0];
  const rows = [...body.rows].sort((a, b) => compare(value(a), value(b)) * (descending ? -1 : 1));
  for (const row of rows) body.append(row);
});
