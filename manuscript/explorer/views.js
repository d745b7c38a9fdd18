// What the explorer can show: for each table its columns, its cells and its chart.

import { ratios, times } from "explorer/charts.js";
import { page, toNumber } from "explorer/data.js";
import { make } from "explorer/elements.js";
import { duration, interval, number } from "explorer/numbers.js";

function words(title, name, show = (row) => row[name]) {
  return { title, key: (row) => row[name], show };
}

function figures(title, name, show) {
  return { title, key: (row) => toNumber(row[name]), show, numeric: true };
}

function estimate(title, name) {
  return figures(title, name, (row) => interval(row[name], row[`${name}_lo`], row[`${name}_hi`]));
}

export function tinted(word) {
  const element = make("span", { className: "tinted" }, word);
  element.style.background = page.tints[word] ?? "";
  return element;
}

// A cell's id may break after each of its factors.
function cellId(title, name) {
  const pieces = (row) => row[name].split(/(?<=\/)/).flatMap((piece) => [piece, make("wbr")]);
  return words(title, name, (row) => make("span", {}, ...pieces(row)));
}

function claimLink(row) {
  const href = `#claim=${encodeURIComponent(row.study)}/${encodeURIComponent(row.claim)}`;
  return make("a", { href }, row.claim);
}

function bounds(row) {
  if (row.bound_hi === "inf") return `≥ ${number(row.bound_lo)}`;
  const open = row.bound_lo === "-inf" || (row.bound_lo === "0" && isRatio(row));
  return `${open ? "≤" : `${number(row.bound_lo)} to`} ${number(row.bound_hi)}`;
}

function isRatio(row) {
  return row.quantity.startsWith("time ratio");
}

// What a cell's id says beyond the columns: the factors that are not at their defaults.
function variant(row) {
  const rest = row.cell
    .slice(row.cell.lastIndexOf(`/${row.operation}`))
    .split("/")
    .slice(2);
  return rest.filter((piece) => piece !== row.timing).join(", ");
}

const study = words("Study", "study");
const claim = words("Claim", "claim", claimLink);
const verdict = words("Verdict", "verdict", (row) => tinted(row.verdict));
const pair = [cellId("a", "a"), cellId("b", "b")];

export const VIEWS = {
  summary: {
    title: "Times",
    about: "The time for one message, and the throughput. Brackets hold 95% intervals.",
    cells: (row) => [row.cell],
    chart: times,
    columns: [
      study,
      words("Library", "backend"),
      words("Algorithm", "label"),
      { ...words("Input", "input"), key: (row) => toNumber(row.bytes) },
      words("Operation", "operation"),
      words("Timing", "timing"),
      { title: "Variant", key: variant, show: variant },
      figures("Time", "time_ns", (row) => duration(row.time_ns, row.time_lo_ns, row.time_hi_ns)),
      estimate("Throughput (MB/s)", "mb_per_s"),
    ],
  },
  comparisons: {
    title: "Comparisons",
    about:
      "The time of a over that of b, with its 95% interval. A pair passes the filters if one of " +
      "its cells does. The chart has this page's rows, with the margin shaded.",
    cells: (row) => [row.a, row.b],
    chart: (_, shown) =>
      ratios(shown, "ratio", "verdict", (row) => [1 / (1 + +row.margin), 1 + +row.margin]),
    columns: [
      study,
      words("Factor", "factor"),
      ...pair,
      estimate("Ratio", "ratio"),
      figures("Adjusted p", "p_adjusted", (row) => number(row.p_adjusted)),
      verdict,
    ],
  },
  claims: {
    title: "Claims",
    about: "Each claim links to the comparisons that decide it.",
    cells: (row) => row.measured.flatMap((part) => [part.a, part.b]),
    chart: () => null,
    columns: [
      study,
      claim,
      words("Statement", "statement"),
      verdict,
      words("Evidence", "evidence"),
    ],
  },
  claim_parts: {
    title: "Parts of claims",
    about:
      "What each claim bounds, with 95% intervals. The chart has this page's ratios of times, " +
      "a over b, with the bounds shaded.",
    cells: (row) => [row.a, row.b],
    chart: (_, shown) =>
      ratios(shown.filter(isRatio), "estimate", "outcome", (row) =>
        [row.bound_lo, row.bound_hi].map(toNumber),
      ),
    columns: [
      claim,
      words("Quantity", "quantity"),
      ...pair,
      estimate("Measured", "estimate"),
      figures("Bounds", "bound_hi", bounds),
      words("Outcome", "outcome"),
    ],
  },
};
