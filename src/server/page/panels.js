// What is said of the current position: the verdict, and the table of moves.

import { fill, html, refill, svg } from "./dom.js";
import { evalText, MARKS, numbered, percent, whiteToMove } from "./notation.js";

/** @import { MoveClass, Position, Report, ScoredMove } from "./api.js" */

/** @type {MoveClass[]} */
const CLASSES = ["ok", "inaccurate", "bad"];
/** @type {Record<string, string>} */
const FLAGS = {
  forced: "Forced: there is only one legal move.",
  only_move: "Only move: just one move is ok.",
  recapture: "Recapture: every ok move takes back, so it is easier than the ratio says.",
  decided: "Decided: one side is three pawns or more ahead, so the ratio says little.",
};

/** @param {Position} position */
function ending({ status, fen }) {
  if (status === "checkmate") return `Checkmate: ${whiteToMove(fen) ? "Black" : "White"} wins.`;
  return status === "stalemate" ? "Stalemate." : "Draw by the rules.";
}

/** @param {Position} position @param {Report | undefined} report @param {number} fullDepth */
export function showVerdict(position, report, fullDepth) {
  const [low, high] = report?.sharpness_range ?? [0, 0];
  fill("sharpness", report?.sharpness?.toFixed(2) ?? "–");
  fill("range", high > low ? `likely ${low.toFixed(2)} to ${high.toFixed(2)}` : "");
  fill("risk", report?.risk ? percent(report.risk.blunder) : "–");
  fill("expected-loss", report?.risk ? `expected loss ${report.risk.expected_loss.toFixed(2)}` : "");
  fill("eval", report?.eval ? evalText(report.eval) : "–");
  fill("depth-reached", report?.eval ? `${report.engine.name}, depth ${report.depth}${report.depth < fullDepth ? "…" : ""}` : "");
  fill("fen", position.fen);

  const counts = report?.counts.legal ? report.counts : undefined;
  let x = 0;
  const shares = CLASSES.flatMap((kind) => {
    if (!counts) return [];
    const width = (100 * counts[kind]) / counts.legal;
    x += width;
    return svg("rect", { class: kind, x: x - width, width, height: 1 });
  });
  fill("shares", ...shares);
  const turn = position.status === "playing" ? `${whiteToMove(position.fen) ? "White" : "Black"} to move` : ending(position);
  fill("counts", html("span", {}, turn), ...CLASSES.flatMap((kind) => (counts ? html("span", { class: kind }, `${counts[kind]} ${kind}`) : [])));

  const traps = (report?.risk?.traps ?? []).slice(0, 2).map((trap) => {
    const name = html("b", { class: trap.class }, numbered(position.fen, 0, [trap.san + MARKS[trap.class]]));
    const answer = trap.refutation.length > 0 ? ` to ${numbered(position.fen, 1, trap.refutation.slice(0, 4))}` : "";
    return html("li", {}, name, ` tempts ${percent(trap.probability)} and loses ${trap.loss.toFixed(2)}${answer}`);
  });
  fill("notes", ...(report?.flags ?? []).map((flag) => html("li", {}, FLAGS[flag] ?? flag)), ...traps);
}

/** @param {ScoredMove} move */
function figures(move) {
  const numbers = [evalText(move.eval), move.loss.toFixed(2), move.probability === undefined ? "" : percent(move.probability), String(move.depth)];
  return [html("td", { class: move.class }, move.class), ...numbers.map((text) => html("td", { class: "number" }, text))];
}

/** Moves can be played before they are scored. @param {Position} position @param {Report} [report] */
export function showMoves(position, report) {
  /** @param {string} uci @param {string} name @param {string} kind @param {Node[]} cells */
  const row = (uci, name, kind, cells) => html("tr", { "data-uci": uci }, html("td", {}, html("button", { class: kind, "data-key": uci }, name)), ...cells);
  const rows = report?.moves.length
    ? report.moves.map((move) => row(move.uci, move.san + MARKS[move.class], move.class, figures(move)))
    : position.legal.map(({ uci, san }) => row(uci, san, "", [html("td", { colspan: 5 })]));
  refill("moves", rows);
}
