// The page's plots. Each has a value axis on its left, and draws itself to the width that it is given.

import { html, svg } from "../parts/dom.js";

/** @import { Errors, Verdict } from "./api.js" */
/** @typedef {{number: number, label: string, pawns: number, index: number, error: number}} PlottedLine */
/** @typedef {{points: PlottedLine[], most_pawns: number, most_index: number}} LinesPlot */

const [WIDTH, LEFT, RIGHT, TOP, BELOW] = [360, 36, 14, 10, 20];

/** @param {string} label @param {number} height @param {number[]} ticks From 0 up. @param {(tick: number) => string} name */
function frame(label, height, ticks, name) {
  const most = ticks[ticks.length - 1];
  /** @param {number} share */
  const x = (share) => LEFT + (WIDTH - LEFT - RIGHT) * Math.min(1, Math.max(0, share));
  /** @param {number} value */
  const y = (value) => TOP + (height - TOP - BELOW) * (1 - Math.min(1, Math.max(0, value / most)));
  const plot = svg("svg", { class: "plot", viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": label });
  for (const tick of ticks) {
    plot.append(svg("path", { class: "rule", d: `M${LEFT} ${y(tick)}H${x(1)}` }));
    plot.append(svg("text", { class: "end", x: LEFT - 5, y: y(tick) + 4 }, name(tick)));
  }
  /** @param {number} share @param {string} text */
  const tick = (share, text) => plot.append(svg("text", { x: x(share), y: height - 5 }, text));
  /** @param {string} text */
  const usual = (text) => {
    plot.append(svg("path", { class: "usual", d: `M${LEFT} ${y(1)}H${x(1)}` }));
    plot.append(svg("text", { class: "start", x: LEFT + 3, y: y(1) - 4 }, text));
  };
  return { plot, x, y, tick, usual };
}

/** @param {number} most */
function ticksUpTo(most) {
  const step = Math.ceil(most / 2) / 2;
  return Array.from({ length: Math.ceil(most / step) + 1 }, (_, count) => count * step);
}

/** @param {Verdict["by_rating"]} risks @param {number} rating */
export function riskByRating(risks, rating) {
  const words = risks.map(({ rating, blunder }) => `${Math.round(100 * blunder)}% at ${rating}`);
  const most = Math.max(0.1, Math.ceil(10 * Math.max(...risks.map(({ blunder }) => blunder))) / 10);
  const label = `The risk by rating: ${words.join(", ") || "not known yet"}`;
  const { plot, x, y, tick } = frame(label, 120, [0, most / 2, most], (risk) => `${Math.round(100 * risk)}%`);
  if (risks.length < 2) return plot;
  const [lowest, highest] = [risks[0].rating, risks[risks.length - 1].rating];
  /** @param {number} at */
  const place = (at) => x((at - lowest) / (highest - lowest));
  for (const share of [0, 0.25, 0.5, 0.75, 1]) tick(share, String(Math.round(lowest + share * (highest - lowest))));
  const points = risks.map((one) => `${place(one.rating)},${y(one.blunder)}`).join(" ");
  plot.append(
    svg("path", { class: "usual", d: `M${place(rating)} ${y(most)}V${y(0)}` }),
    svg("polyline", { class: "curve", points }),
  );
  return plot;
}

/** A month with less than one error to expect is left out. @param {[month: string, errors: Errors][]} all */
export function errorsByMonth(all) {
  const months = all.flatMap(([month, { actual, expected, interval }]) =>
    interval && expected >= 1 ? { month, ratio: actual / expected, interval } : [],
  );
  const words = months.map(({ month, ratio }) => `${ratio.toFixed(2)} in ${month}`).join(", ");
  const most = Math.max(1.5, ...months.map(({ ratio }) => ratio + 0.3));
  const { plot, x, y, tick, usual } = frame(
    `Your errors over your peers': ${words || "not known yet"}`,
    150,
    ticksUpTo(most),
    (ratio) => `${ratio}×`,
  );
  usual("your peers");
  /** @param {number} index */
  const share = (index) => (index + 0.5) / months.length;
  plot.append(
    svg("polyline", {
      class: "curve",
      points: months.map(({ ratio }, index) => `${x(share(index))},${y(ratio)}`).join(" "),
    }),
  );
  for (const [
    index,
    {
      month,
      ratio,
      interval: [low, high],
    },
  ] of months.entries()) {
    const at = x(share(index));
    const title = svg("title", {}, `${month}: ${ratio.toFixed(2)} (${low.toFixed(2)} to ${high.toFixed(2)})`);
    plot.append(
      svg(
        "g",
        { class: "point" },
        title,
        svg("path", { d: `M${at} ${y(low)}V${y(high)}` }),
        svg("circle", { cx: at, cy: y(ratio), r: 3.5 }),
      ),
    );
    if ((months.length - 1 - index) % Math.ceil(months.length / 4) === 0) tick(share(index), month);
  }
  return plot;
}

/** @param {LinesPlot} lines */
export function linesPlot({ points, most_pawns, most_index }) {
  const { plot, x, y, tick, usual } = frame(
    "Each line's sharpness against its eval",
    210,
    ticksUpTo(most_index),
    (index) => `${index}×`,
  );
  usual("a usual game");
  for (const share of [0, 0.25, 0.5, 0.75, 1]) tick(share, String((2 * share - 1) * most_pawns));
  for (const { number, label, pawns, index, error } of points) {
    const at = x(0.5 + pawns / most_pawns / 2);
    const bar = svg("path", { d: `M${at} ${y(index - error)}V${y(index + error)}` });
    const mark = [
      svg("circle", { cx: at, cy: y(index), r: 8 }),
      svg("text", { x: at, y: y(index) + 3.5 }, String(number)),
    ];
    plot.append(svg("g", { class: "point" }, svg("title", {}, label), bar, ...mark));
  }
  const key = html("ol", {}, ...points.map(({ number, label }) => html("li", { value: number }, label)));
  const axes = html("p", { class: "legend" }, "Higher is sharper. Further right is better for White, in pawns.");
  return html("div", { class: "plotted" }, html("div", {}, plot, axes), key);
}
