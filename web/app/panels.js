// What the analysis board says of the current position and move. What has not changed is not drawn again, so no click is lost.

import { button, find, html, setText } from "../parts/dom.js";
import { moveName, SIGNS } from "../parts/tree.js";
import { lineOf } from "./lines.js";
import { inOurWords } from "./notices.js";
import { riskByRating } from "./plots.js";

/** @import { Move, Step } from "../parts/tree.js" */
/** @import { Choices, Forecast, Played, Row, Trap, Verdict } from "./api.js" */
/** @typedef {(from: Step, moves: Move[], index: number) => unknown} Follow Adds a line to the game, and goes to one of its moves. */

/** @param {string} id */
const part = (id) => find(document, `#${id}`, HTMLElement);
/** @type {Map<string, [Step, string]>} */
const drawn = new Map();

/** @param {string} id @param {Step} step @param {unknown} facts @param {() => (Node | string)[]} draw */
function fill(id, step, facts, draw) {
  const [[lastStep, lastFacts] = [], text] = [drawn.get(id), JSON.stringify([facts])];
  if (lastStep !== step || lastFacts !== text) part(id).replaceChildren(...draw());
  drawn.set(id, [step, text]);
}

/** @param {Step} from @param {Move[]} before @param {Trap} trap @param {Follow} follow */
function trapOf(from, before, { line, class: kind, chance, reason }, follow) {
  const moves = lineOf(
    from.ply + before.length,
    line,
    (index) => follow(from, [...before, ...line], before.length + index),
    kind,
  );
  moves.firstChild?.after(html("span", {}, ` ${chance ? `(${chance}) ` : ""}${reason}${line.length > 1 ? ":" : ""}`));
  return html("p", {}, moves);
}

/**
 * @param {Step} step @param {(Verdict & {isFinal: boolean, warnings: string[]}) | undefined} verdict
 * @param {Choices | undefined} choices @param {number} rating @param {Follow} follow
 */
export function showPosition(step, verdict, choices, rating, follow) {
  const isOpen = Boolean(verdict?.eval);
  part("figures").classList.toggle("provisional", !verdict?.isFinal);
  setText(part("sharpness"), verdict?.sharpness?.toFixed(2) ?? "–");
  setText(part("risk"), verdict?.risk ?? "–");
  setText(part("peers"), verdict?.peers ? `at ${rating}` : "");
  part("peers").title = verdict?.peers ?? "";
  setText(part("eval"), verdict?.eval ?? "–");
  setText(part("reached"), isOpen ? `depth ${verdict?.depth}${verdict?.isFinal ? "" : "…"}` : "");
  part("reached").title = verdict?.engine ?? "";
  setText(
    part("counts"),
    verdict && verdict.sharpness !== null ? `${verdict.counts.ok} ok, ${verdict.counts.bad} bad` : "",
  );
  if (choices) setText(part("opening-name"), choices.opening ?? (step.parent ? "No named opening" : "The start"));
  const notes = [
    ...(choices?.ending ? [choices.ending] : (verdict?.circumstances ?? [])),
    ...(verdict?.warnings.map(inOurWords) ?? []),
  ];
  const traps = verdict?.traps ?? [];
  fill("traps", step, [notes, traps], () => [
    ...notes.map((note) => html("p", {}, note)),
    ...(traps.length > 0 ? [html("h3", {}, "Tempting mistakes here")] : []),
    ...traps.map((trap) => trapOf(step, [], trap, follow)),
  ]);
  fill("by-rating", step, [verdict?.by_rating, rating], () => [riskByRating(verdict?.by_rating ?? [], rating)]);
}

/** @param {Step} step @param {Forecast | null | undefined} forecast @param {Follow} follow */
export function showForecast(step, forecast, follow) {
  setText(part("ahead"), forecast ? `${forecast.index.toFixed(1)}×` : "–");
  setText(
    part("ahead-words"),
    forecast?.verdict.replace(/ (than|as) a usual game/, "").replace("about as sharp", "as usual") ??
      (forecast === null ? "" : "waiting…"),
  );
  fill("forecast", step, forecast, () => {
    if (!forecast)
      return [
        html(
          "p",
          { class: "faint" },
          forecast === null
            ? "The game is over."
            : "The engine plays on from here, as people of this rating would. That takes a few seconds.",
        ),
      ];
    // The position on the board has its own verdict, from a deeper search.
    const ahead = forecast.critical.filter(({ line }) => line.length > 0);
    const positions = ahead.map(({ line, reach, risk, trap, best }) => {
      const way = [`In ${reach} of games, after `, lineOf(step.ply, line, (index) => follow(step, line, index))];
      const better = lineOf(step.ply + line.length, [best], () => follow(step, [...line, best], line.length));
      const open = button("Open", () => follow(step, line, line.length - 1), { class: "open" });
      const words = html("p", {}, ...way, html("strong", {}, `${risk} go wrong. `), open);
      return html("li", {}, words, trapOf(step, line, trap, follow), html("p", {}, "Better is ", better));
    });
    const summary = html("p", {}, html("strong", {}, `It is ${forecast.verdict}. `), forecast.summary);
    return [
      summary,
      ...(positions.length > 0 ? [html("h3", {}, "Critical positions"), html("ol", {}, ...positions)] : []),
    ];
  });
}

/** @param {Step} step @param {(Played & {isFinal: boolean}) | undefined} played @param {Follow} follow */
export function showMove(step, played, follow) {
  const waiting = step.uci ? `${moveName(step)} is not judged yet.` : "Play a move, or open a game.";
  const words = played?.headline ? `${played.headline}.` : played?.remark;
  setText(part("remark"), played?.isFinal ? (words ?? "") : words ? `At a glance: ${words}` : waiting);
  part("remark").className = played?.isFinal ? (played.is_mistake ? played.class : "") : "faint";
  fill("lines", step, played, () => {
    const { parent } = step;
    if (!parent || !played?.is_mistake) return [];
    const [refutation, { better }] = [played.refutation.slice(1), played];
    const punishment = lineOf(step.ply, refutation, (index) => follow(step, refutation, index));
    return [
      html("p", { id: "refutation" }, `${played.cost}${refutation.length > 0 ? " after " : "."}`, punishment),
      html(
        "p",
        { id: "better" },
        "Better is ",
        lineOf(parent.ply, better, (index) => follow(parent, better, index)),
      ),
    ];
  });
}

/** @param {Step} start @param {Step[]} worst @param {(step: Step) => void} go */
export function showWorst(start, worst, go) {
  const names = worst.map((step) => moveName(step) + SIGNS[step.marks.class ?? "ok"]);
  fill("worst", start, names, () => [
    ...(worst.length > 0 ? ["Worst: "] : []),
    ...worst.flatMap((step, index) => [
      button(names[index], () => go(step), { class: `move ${step.marks.class}` }),
      " ",
    ]),
  ]);
}

/** Moves can be played before they are scored. @param {Choices | undefined} choices @param {Row[]} scored */
export function showChoices(choices, scored) {
  const body = find(document, "#choices tbody", HTMLTableSectionElement);
  const unscored = choices?.legal.filter(({ uci }) => scored.every((row) => row.uci !== uci)) ?? [];
  /** @type {(Partial<Row> & {san: string, uci: string})[]} */
  const moves = [...scored, ...unscored];
  while (body.rows.length < moves.length) {
    const cells = [html("td", {}, html("button", { type: "button" })), ...[1, 2, 3].map(() => html("td"))];
    body.append(html("tr", {}, ...cells));
  }
  for (const [index, row] of [...body.rows].entries()) {
    const move = moves[index];
    row.hidden = !move;
    if (!move) continue;
    row.dataset.uci = move.uci;
    row.className = move.class ?? "faint";
    row.style.setProperty("--share", `${parseInt(move.chance ?? "") || 0}%`);
    setText(find(row, "button", HTMLElement), move.san + SIGNS[move.class ?? "ok"]);
    for (const [cell, text] of [move.eval, move.loss, move.chance].entries()) setText(row.cells[cell + 1], text ?? "");
  }
}
