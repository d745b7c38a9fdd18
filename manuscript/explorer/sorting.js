// Sorting by a column, for the explorer's table and the paper's own.

import { button } from "explorer/elements.js";

const words = new Intl.Collator("en", { numeric: true });

// Missing numbers come last in either direction.
export function sorted(rows, key, direction) {
  const keyed = rows.map((row) => [key(row), row]);
  keyed.sort(([a], [b]) => {
    if (typeof a === "string") return direction * words.compare(a, b);
    if (Number.isNaN(a) || Number.isNaN(b)) return Number.isNaN(a) - Number.isNaN(b);
    return direction * ((a > b) - (a < b));
  });
  return keyed.map(([, row]) => row);
}

export function makeSortable(header, sort) {
  const turn = () => {
    const ascending = header.ariaSort !== "ascending";
    for (const other of header.parentElement.children) other.ariaSort = null;
    header.ariaSort = ascending ? "ascending" : "descending";
    sort(ascending ? 1 : -1);
  };
  header.replaceChildren(button(header.textContent, turn));
}
