// The explorer's charts, as Vega-Lite specifications. Each point carries its row, for the tooltip.

import { page, toNumber } from "explorer/data.js";
import { byId } from "explorer/elements.js";

const MOST_LINES = 40;
const MOST_INTERVALS = 600;
const SERIES = ["study", "backend", "label", "kind", "operation", "timing", "hardware_aes"];
const VARIANTS = ["aad_bytes", "tag_bytes", "nonce_bytes", "copy", "extra_work"];
const QUANTITIES = {
  mb_per_s: { title: "Throughput (MB/s)", ends: ["mb_per_s_lo", "mb_per_s_hi"] },
  time_ns: { title: "Time (ns)", ends: ["time_lo_ns", "time_hi_ns"] },
};

function extent(values) {
  const known = values.filter(Number.isFinite).sort((a, b) => a - b);
  return [known[0], known.at(-1)];
}

// A logarithmic axis around the values. An interval of many decades runs off the frame.
function logAxis(points, title, marks = []) {
  const [least, most] = extent(points.map((point) => point.value));
  const near = (end) => Math.min(Math.max(end, least / 3), most * 3);
  const ends = points.flatMap((point) => [point.value, near(point.low), near(point.high)]);
  const [low, high] = extent([...ends, ...marks]);
  const scale = { type: "log", domain: [low / 1.1, high * 1.1], nice: false, clamp: true };
  const axis = { format: ",~r", labelOverlap: true, labelSeparation: 8, tickCount: 6 };
  return { field: "value", type: "quantitative", title, scale, axis };
}

function keyed(points, factor) {
  const domain = [...new Set(points.map((point) => point.key))].sort();
  const range = domain.map((value) => page.colours[factor][value]);
  const legend = { title: null, columns: Math.max(1, Math.floor(byId("chart").clientWidth / 130)) };
  return {
    color: { field: "key", type: "nominal", scale: { domain, range }, legend },
    shape: { field: "key", type: "nominal", scale: { domain }, legend },
  };
}

function measured(row, name, [low, high]) {
  return { row, value: toNumber(row[name]), low: toNumber(row[low]), high: toNumber(row[high]) };
}

// All rows against their size; or, if they have only one, this page's rows one below the other.
export function times(rows, shown) {
  const [quantity, factor] = [byId("quantity").value, byId("colour").value];
  if (rows.some((row) => row.bytes !== rows[0].bytes)) return againstSize(rows, quantity, factor);
  const { title, ends } = QUANTITIES[quantity];
  const common = (piece) => shown.every((row) => row.cell.split("/").includes(piece));
  const points = shown.map((row) => {
    const own = row.cell.split("/").filter((piece) => !common(piece));
    return { ...measured(row, quantity, ends), key: row[factor], name: own.join(" ") };
  });
  return dots(points, title, factor);
}

function againstSize(rows, quantity, factor) {
  const points = rows
    .map((row) => ({
      ...measured(row, quantity, QUANTITIES[quantity].ends),
      x: toNumber(row.bytes),
      key: row[factor],
      series: [...SERIES, ...VARIANTS].map((name) => row[name]).join(),
    }))
    .filter((point) => point.value > 0 && point.x > 0);
  if (!points.length) return null;
  const { color, shape } = keyed(points, factor);
  const sizes = [...new Set(points.map((point) => point.x))].sort((a, b) => a - b);
  const axis = {
    values: sizes,
    labelExpr: `${JSON.stringify(page.sizes)}[datum.value]`,
    labelOverlap: "greedy",
    labelSeparation: 10,
  };
  const scale = { type: "log", nice: false, padding: 24 };
  const x = { field: "x", type: "quantitative", title: "Message size", scale, axis };
  const y = logAxis(points, QUANTITIES[quantity].title);
  const layer = [{ mark: "point", encoding: { y, shape } }];
  if (points.length <= MOST_INTERVALS) {
    layer.unshift({ mark: "rule", encoding: { y: { ...y, field: "low" }, y2: { field: "high" } } });
  }
  if (new Set(points.map((point) => point.series)).size <= MOST_LINES) {
    layer.unshift({ mark: "line", encoding: { y, detail: { field: "series" } } });
  }
  return { data: { values: points }, height: 400, encoding: { x, color }, layer };
}

// "gcm / cbc (what the two have in common)", from the cells' ids.
function pairName(row) {
  const [a, b] = [row.a.split("/"), row.b.split("/")];
  const only = (own, other) => own.filter((piece) => !other.includes(piece)).join(" ") || "default";
  return `${only(a, b)} / ${only(b, a)} (${a.filter((piece) => b.includes(piece)).join(" ")})`;
}

export function ratios(rows, name, factor, band) {
  const points = rows.map((row) => ({
    ...measured(row, name, [`${name}_lo`, `${name}_hi`]),
    key: row[factor],
    name: pairName(row),
    band: band(row),
  }));
  return dots(points, "Ratio of times", factor);
}

function dots(all, title, factor) {
  const shown = all.filter((point) => point.value > 0);
  if (!shown.length) return null;
  const marks = shown.flatMap((point) => point.band ?? []).filter((mark) => mark > 0);
  const x = logAxis(shown, title, marks);
  const [least, most] = x.scale.domain;
  const points = shown.map(({ band, ...point }, place) => ({
    ...point,
    ...(band && { from: Math.max(band[0], least), to: Math.min(band[1], most) }),
    y: `${place + 1}. ${point.name}`,
  }));
  const { color, shape } = keyed(points, factor);
  const axis = { labelLimit: byId("chart").clientWidth * 0.45, ticks: false };
  const span = (from, to) => ({ x: { ...x, field: from }, x2: { field: to } });
  const bands = {
    mark: { type: "bar", color: page.tints.reproduced },
    encoding: span("from", "to"),
  };
  return {
    data: { values: points },
    height: 17 * points.length + 80,
    encoding: { y: { field: "y", type: "nominal", sort: null, title: null, axis } },
    layer: [
      ...(marks.length ? [bands] : []),
      { mark: "rule", encoding: { ...span("low", "high"), color } },
      { mark: "point", encoding: { x, color, shape } },
    ],
  };
}
