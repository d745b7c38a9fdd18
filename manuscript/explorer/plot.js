// Draws a chart, and shows a point's row when it is pointed at or reached with the arrow keys.

import { page } from "explorer/data.js";
import { byId, make } from "explorer/elements.js";

const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
const LARGER = { labelFontSize: 12, titleFontSize: 12 };
const CONFIG = {
  ...page.config,
  axis: { ...page.config.axis, ...LARGER },
  legend: { ...page.config.legend, ...LARGER },
  point: { ...page.config.point, size: 45 },
};
const [chart, tooltip] = [byId("chart"), byId("tooltip")];
let [drawn, points, current, columns] = [null, [], null, []];

export async function plot(spec, shownColumns) {
  point(null);
  drawn?.finalize();
  chart.replaceChildren();
  chart.hidden = !spec;
  [drawn, points, columns] = [null, [], shownColumns];
  if (!spec) return;
  const size = { width: chart.clientWidth, autosize: { type: "fit", contains: "padding" } };
  const options = { renderer: "svg", actions: false, tooltip: false, defaultStyle: false };
  const frame = chart.appendChild(make("div"));
  drawn = await window.vegaEmbed(frame, { ...spec, ...size, config: CONFIG }, options);
  points = [...chart.querySelectorAll(".mark-symbol.role-mark path")];
}

function point(mark) {
  current?.classList.remove("current");
  current = mark;
  tooltip.replaceChildren();
  if (!mark) return;
  mark.classList.add("current");
  for (const column of columns) {
    const value = column.show(mark.__data__.datum.row);
    if (value) tooltip.append(make("div", {}, make("b", {}, `${column.title}: `), value));
  }
  const [at, frame] = [mark, tooltip.offsetParent].map((each) => each.getBoundingClientRect());
  const right = at.right + 10 + tooltip.offsetWidth < frame.right;
  const left = right ? at.right + 10 : at.left - 10 - tooltip.offsetWidth;
  tooltip.style.left = `${Math.max(0, left - frame.left)}px`;
  tooltip.style.top = `${at.top - frame.top}px`;
}

chart.onpointermove = (event) => point(points.includes(event.target) ? event.target : null);
chart.onpointerleave = chart.onblur = () => point(null);
chart.onkeydown = (event) => {
  if (event.key === "Escape") point(null);
  if (!(event.key in STEPS)) return;
  event.preventDefault();
  point(points.at(current ? (points.indexOf(current) + STEPS[event.key]) % points.length : 0));
};
