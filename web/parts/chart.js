// A line's chart: White's winning chance as a curve, and how hard each position is as bars.

import { html, setAttributes, svg } from "./dom.js";
import { isWhitesMove } from "./tree.js";

/** @import { Step } from "./tree.js" */

/** A short line does not get fat bars. */
const LEAST_COLUMNS = 24;
const COLUMN = 10;

export class Chart {
  #plot = svg("svg", { class: "chart", preserveAspectRatio: "none", role: "img" });
  element = html("div", { class: "charted" }, this.#plot);
  /** @type {Step[]} */
  #line = [];

  /** @param {string} gauge What the bars measure. @param {(step: Step) => void} go */
  constructor(gauge, go) {
    this.#plot.setAttribute("aria-label", `The ${gauge} and White's winning chance along the line`);
    this.element.append(
      html(
        "p",
        { class: "legend" },
        html("span", { class: "key bars" }),
        ` The ${gauge} (pale for Black) `,
        html("span", { class: "key curve" }),
        " White's winning chance",
      ),
    );
    this.#plot.addEventListener("click", ({ clientX }) => {
      const { left, width } = this.#plot.getBoundingClientRect();
      const step = this.#line[Math.floor(((clientX - left) / width) * this.#columns())];
      if (step) go(step);
    });
  }

  #columns() {
    return Math.max(LEAST_COLUMNS, this.#line.length);
  }

  /** @param {Step[]} line @param {Step} current */
  show(line, current) {
    this.#line = line;
    const width = this.#columns() * COLUMN;
    const bars = line.flatMap((step, index) => {
      const height = step.marks.gauge;
      const mover = isWhitesMove(step) ? "black" : "white";
      const x = index * COLUMN + 1;
      return height ? svg("rect", { class: `bar ${mover}`, x, y: 100 - height, width: COLUMN - 2, height }) : [];
    });
    const points = line.flatMap(({ marks: { lead } }, index) =>
      lead === undefined ? [] : `${(index + 0.5) * COLUMN},${98 - 0.96 * lead}`,
    );
    setAttributes(this.#plot, { viewBox: `0 0 ${width} 100` });
    this.#plot.replaceChildren(
      svg("rect", { class: "current", x: line.indexOf(current) * COLUMN, width: COLUMN, height: 100 }),
      svg("path", { class: "rule", d: `M0 50H${width}` }),
      ...bars,
      svg("polyline", { class: "curve", points: points.join(" ") }),
    );
  }
}
