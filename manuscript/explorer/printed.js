// Gives each of the paper's own tables sorting and a download.

import { download, toCsv } from "explorer/data.js";
import { button } from "explorer/elements.js";
import { leadingNumber } from "explorer/numbers.js";
import { makeSortable, sorted } from "explorer/sorting.js";

export function enliven(table) {
  const body = table.tBodies[0];
  for (const header of table.tHead.rows[0].cells) {
    const text = (row) => row.cells[header.cellIndex].textContent;
    const key = header.classList.contains("number") ? (row) => leadingNumber(text(row)) : text;
    makeSortable(header, (direction) => body.append(...sorted([...body.rows], key, direction)));
  }
  const lines = () => [...table.rows].map((row) => [...row.cells].map((cell) => cell.textContent));
  const figure = table.closest("figure");
  const name = figure.parentElement.id.replace("tbl-", "");
  const save = button("CSV", () => download(name, toCsv(lines())));
  save.ariaLabel = `Download ${name} as CSV`;
  figure.querySelector("figcaption").append(" ", save);
}
