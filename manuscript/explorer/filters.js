// The filters: a list of tick boxes for each factor. With nothing ticked, everything passes.

import { page } from "explorer/data.js";
import { button, make } from "explorer/elements.js";
import { sorted } from "explorer/sorting.js";

const FACTORS = {
  study: "Study",
  backend: "Library",
  cipher: "Cipher",
  mode: "Mode",
  bytes: "Size",
  operation: "Operation",
  timing: "Timing",
};

export class Filters {
  constructor(container, cells, changed) {
    this.container = container;
    this.cells = new Map(cells.map((cell) => [`${cell.study}/${cell.cell}`, cell]));
    this.chosen = [];
    for (const [factor, title] of Object.entries(FACTORS)) {
      container.append(menu(factor, title, [...new Set(cells.map((cell) => cell[factor]))]));
    }
    container.append(
      button("Clear filters", () => {
        this.clear();
        changed();
      }),
    );
    container.onchange = () => {
      this.update();
      changed();
    };
    document.addEventListener("click", (event) => this.closeMenus(event.target));
    document.addEventListener("keyup", (event) => this.closeMenus(event.target));
  }

  closeMenus(target) {
    for (const menu of this.container.querySelectorAll("details[open]")) {
      menu.open = menu.contains(target);
    }
  }

  clear() {
    for (const box of this.container.querySelectorAll("input")) box.checked = false;
    this.update();
  }

  update() {
    this.chosen = [];
    for (const menu of this.container.querySelectorAll("details")) {
      const ticked = [...menu.querySelectorAll("input:checked")];
      const names = ticked.map((box) => box.parentElement.textContent);
      const said = names.length > 2 ? `${names.length} chosen` : names.join(", ");
      menu.querySelector("summary span").textContent = said || "all";
      if (ticked.length) this.chosen.push([ticked[0].name, ticked.map((box) => box.value)]);
    }
  }

  // Whether one of these cells of the study passes every filter.
  pass(study, ids) {
    const cells = ids.map((id) => this.cells.get(`${study}/${id}`) ?? { study });
    const passes = (cell) => this.chosen.every(([factor, values]) => values.includes(cell[factor]));
    return (cells.length ? cells : [{ study }]).some(passes);
  }
}

function menu(factor, title, values) {
  const boxes = sorted(values, String, 1).map((value) => {
    const box = make("input", { type: "checkbox", name: factor, value });
    return make("label", {}, box, factor === "bytes" ? page.sizes[value] : value);
  });
  const summary = make("summary", {}, `${title}: `, make("span", {}, "all"));
  const details = make("details", {}, summary, make("fieldset", { ariaLabel: title }, ...boxes));
  details.onkeydown = (event) => {
    if (event.key !== "Escape") return;
    details.open = false;
    summary.focus();
  };
  return details;
}
