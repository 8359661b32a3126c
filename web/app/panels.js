// What the analysis board says of the current position and move. Elements are kept, and only their text changes.

import { find, html, setText, svg } from "../parts/dom.js";
import { moveName, SIGNS } from "../parts/tree.js";

/** @import { MoveClass, Step } from "../parts/tree.js" */
/** @import { Choices, Played, Row, Verdict } from "./api.js" */

/** @type {MoveClass[]} */
const CLASSES = ["ok", "inaccurate", "bad"];
const PLOT = { left: 38, width: 282, top: 8, height: 64 };

/** @param {string} id */
const part = (id) => find(document, `#${id}`, HTMLElement);

/** @param {(Verdict & {isFinal: boolean}) | undefined} verdict @param {Choices | undefined} choices @param {number} rating */
export function showPosition(verdict, choices, rating) {
  const isOpen = Boolean(verdict?.eval);
  part("verdict").classList.toggle("provisional", !verdict?.isFinal);
  setText(part("sharpness"), verdict?.sharpness?.toFixed(2) ?? "–");
  setText(part("risk"), verdict?.risk ?? "–");
  setText(part("peers"), verdict?.peers ?? "");
  setText(part("eval"), verdict?.eval ?? "–");
  setText(part("reached"), isOpen ? `depth ${verdict?.depth}${verdict?.isFinal ? "" : ", provisional"}` : "");
  part("reached").title = verdict?.engine ?? "";
  setText(part("fen"), choices?.fen ?? "");
  const counts = verdict && verdict.sharpness !== null ? CLASSES.map((kind) => `${verdict.counts[kind]} ${kind}`) : [];
  setText(part("counts"), counts.join(", "));
  const notes = choices?.ending ? [choices.ending] : (verdict?.notes ?? []);
  setText(part("notes"), [...notes, ...(verdict?.warnings ?? [])].join("\n"));
  showRisks(verdict?.by_rating ?? [], rating);
}

/** @param {Verdict["by_rating"]} risks @param {number} rating */
function showRisks(risks, rating) {
  const plot = find(document, "#by-rating", SVGSVGElement);
  const words = risks.map(({ rating, blunder }) => `${Math.round(100 * blunder)}% at ${rating}`);
  plot.setAttribute("aria-label", `The risk by rating: ${words.join(", ") || "not known yet"}`);
  if (risks.length < 2) return plot.replaceChildren();
  const lowest = risks[0].rating;
  const highest = risks[risks.length - 1].rating;
  const top = Math.max(0.1, Math.ceil(10 * Math.max(...risks.map(({ blunder }) => blunder))) / 10);
  /** @param {number} at */
  const x = (at) => PLOT.left + PLOT.width * Math.min(1, Math.max(0, (at - lowest) / (highest - lowest)));
  /** @param {number} risk */
  const y = (risk) => PLOT.top + PLOT.height * (1 - risk / top);
  plot.replaceChildren(
    ...[0, top].flatMap((risk) => [
      svg("path", { class: "rule", d: `M${PLOT.left} ${y(risk)}h${PLOT.width}` }),
      svg("text", { class: "end", x: PLOT.left - 4, y: y(risk) + 4 }, `${Math.round(100 * risk)}%`),
    ]),
    ...[0, 0.25, 0.5, 0.75, 1].map((share) => {
      const at = Math.round(lowest + share * (highest - lowest));
      return svg("text", { x: x(at), y: y(0) + 14 }, String(at));
    }),
    svg("path", { class: "chosen", d: `M${x(rating)} ${PLOT.top}v${PLOT.height}` }),
    svg("polyline", { class: "curve", points: risks.map((one) => `${x(one.rating)},${y(one.blunder)}`).join(" ") }),
  );
}

/** @param {Step} step @param {(Played & {isFinal: boolean}) | undefined} played */
export function showMove(step, played) {
  const waiting = step.uci ? `${moveName(step)} is not judged yet.` : "Play a move, or open a game.";
  const remark = played && (played.isFinal ? played.remark : `At a glance: ${played.remark}`);
  setText(part("remark"), remark ?? waiting);
  part("remark").className = played?.isFinal ? (played.is_mistake ? played.class : "") : "faint";
  for (const id of ["refutation", "better"]) {
    find(document, `#${id}`, HTMLButtonElement).disabled = !played?.better.length;
  }
}

/** Fills a list of buttons, keeping those that it has. @param {Step[]} worst */
export function showWorst(worst) {
  const buttons = part("worst").querySelectorAll("button");
  part("worst").hidden = worst.length === 0;
  for (const [index, button] of buttons.entries()) {
    const step = worst[index];
    button.hidden = !step;
    if (!step) continue;
    const kind = step.marks.class ?? "ok";
    button.className = kind;
    setText(button, moveName(step) + SIGNS[kind]);
  }
}

/** Moves can be played before they are scored. @param {Choices | undefined} choices @param {Row[]} scored */
export function showChoices(choices, scored) {
  const body = find(document, "#choices tbody", HTMLTableSectionElement);
  const unscored = choices?.legal.filter(({ uci }) => scored.every((row) => row.uci !== uci)) ?? [];
  /** @type {(Partial<Row> & {san: string, uci: string})[]} */
  const moves = [...scored, ...unscored];
  while (body.rows.length < moves.length) {
    const cells = [html("td", {}, html("button", { type: "button" })), ...[1, 2, 3, 4].map(() => html("td"))];
    body.append(html("tr", {}, ...cells));
  }
  for (const [index, row] of [...body.rows].entries()) {
    const move = moves[index];
    row.hidden = !move;
    if (!move) continue;
    row.dataset.uci = move.uci;
    row.className = move.class ?? "faint";
    setText(find(row, "button", HTMLElement), move.san + SIGNS[move.class ?? "ok"]);
    const texts = [move.class ?? "not judged", move.eval, move.loss, move.chance];
    for (const [cell, text] of texts.entries()) setText(row.cells[cell + 1], text ?? "");
  }
}
