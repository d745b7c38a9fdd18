// The explorer's state: which table, filters, order and page. Any change redraws it.

import { csvText, download, page, read, toCsv } from "explorer/data.js";
import { button, byId, make } from "explorer/elements.js";
import { Filters } from "explorer/filters.js";
import { plot } from "explorer/plot.js";
import { enliven } from "explorer/printed.js";
import { makeSortable, sorted } from "explorer/sorting.js";
import { tinted, VIEWS } from "explorer/views.js";

const PAGE_ROWS = 25;

for (const table of document.querySelectorAll("figure table")) enliven(table);

const tables = {};
for (const name of ["cells", ...Object.keys(VIEWS)]) tables[name] = await read(name);
for (const { rows } of [tables.summary, tables.comparisons]) {
  rows.sort((a, b) => (a.study === "controls") - (b.study === "controls"));
}
const isOf = (claim) => (row) => row.study === claim.study && row.claim === claim.claim;
for (const claim of tables.claims.rows)
  claim.measured = tables.claim_parts.rows.filter(isOf(claim));

const state = { view: "summary", claim: null, order: null, first: 0, rows: [] };
const filters = new Filters(byId("filters"), tables.cells.rows, select);
let drawing = Promise.resolve();

function open(name, claim = null) {
  Object.assign(state, { view: name, claim, order: null });
  const headers = VIEWS[name].columns.map((column) => {
    const className = column.numeric ? "number" : "";
    const header = make("th", { scope: "col", className }, column.title);
    makeSortable(header, (direction) => {
      state.order = [column.key, direction];
      select();
    });
    return header;
  });
  byId("rows").tHead.replaceChildren(make("tr", {}, ...headers));
  byId("views").querySelector(`[value=${name}]`).checked = true;
  byId("about").textContent = VIEWS[name].about;
  byId("drawing").hidden = name !== "summary";
  byId("claim").hidden = !claim;
  if (claim) {
    const statement = make("b", {}, claim.statement);
    const all = button("Show all claims", () => {
      open("claims");
      byId("views").querySelector(":checked").focus();
    });
    const evidence = make("p", {}, claim.evidence);
    byId("claim").replaceChildren(statement, " ", tinted(claim.verdict), evidence, all);
  }
  select();
}

function select() {
  const { cells } = VIEWS[state.view];
  const all = state.claim?.measured ?? tables[state.view].rows;
  const rows = all.filter((row) => filters.pass(row.study, cells(row)));
  state.rows = state.order ? sorted(rows, ...state.order) : rows;
  show(0);
}

function show(first) {
  const { columns, chart } = VIEWS[state.view];
  const { rows } = Object.assign(state, { first });
  const shown = rows.slice(first, first + PAGE_ROWS);
  const cell = (row) => (column) =>
    make("td", { className: column.numeric ? "number" : "" }, column.show(row));
  const lines = shown.map((row) => make("tr", {}, ...columns.map(cell(row))));
  byId("rows").tBodies[0].replaceChildren(...lines);
  const [from, to, all] = [first + 1, first + shown.length, rows.length].map((count) =>
    count.toLocaleString("en-GB"),
  );
  byId("count").textContent = rows.length ? `Rows ${from} to ${to} of ${all}` : "No row matches";
  // Not `disabled`, which would drop the keyboard's focus.
  byId("previous").ariaDisabled = first === 0;
  byId("next").ariaDisabled = first + PAGE_ROWS >= rows.length;

  // Charts are drawn one at a time, and one that is already out of date is not drawn.
  byId("explorer").ariaBusy = true;
  const turn = drawing.then(async () => {
    if (drawing === turn) await plot(chart(rows, shown), columns);
    if (drawing === turn) byId("explorer").ariaBusy = false;
  });
  drawing = turn;
}

function turnPage(step) {
  const first = state.first + step * PAGE_ROWS;
  if (first >= 0 && first < state.rows.length) show(first);
}

function follow(hash) {
  const [, study, id] = /^#claim=(.*)\/(.*)$/.exec(hash) ?? [];
  const names = new URLSearchParams(`study=${study}&claim=${id}`);
  const claim = tables.claims.rows.find(isOf(Object.fromEntries(names)));
  if (!claim) return;
  filters.clear();
  open("claim_parts", claim);
  byId("claim").focus({ preventScroll: true });
  byId("explorer").scrollIntoView();
}

for (const [name, view] of Object.entries(VIEWS)) {
  const choice = make("input", { type: "radio", name: "view", value: name });
  choice.onchange = () => open(name);
  if (tables[name].rows.length || name === "summary") {
    byId("views").append(make("label", {}, choice, view.title));
  }
}
for (const name of Object.keys(page.tables).filter((each) => each !== "cells")) {
  const save = button(`${name}.csv`, async () => download(name, await csvText(name)));
  byId("whole").append(" ", save);
}
if (page.leftOut.length) {
  const names = page.leftOut.join(", ");
  byId("views").before(make("p", {}, `Too large for this page: ${names}. See results/tables/.`));
}
byId("previous").onclick = () => turnPage(-1);
byId("next").onclick = () => turnPage(1);
byId("drawing").onchange = () => show(state.first);
byId("download").onclick = () => {
  const { columns } = tables[state.view];
  const lines = state.rows.map((row) => columns.map((name) => row[name]));
  download(`${state.view}-selection`, toCsv([columns, ...lines]));
};
window.addEventListener("hashchange", () => follow(location.hash));
document.addEventListener("click", (event) => {
  // A link to the address that the page already has changes no hash.
  if (event.target.closest("a")?.hash === location.hash) follow(location.hash);
});
window.addEventListener("resize", () => show(state.first));

open("summary");
follow(location.hash);
