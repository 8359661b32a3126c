// A game as a tree of steps. Each move comes with the squares that it changes, so no rules are needed here.

/**
 * @typedef {"ok" | "inaccurate" | "bad"} MoveClass
 * @typedef {{san: string, uci: string, change: string, onto?: string}} Move
 * @typedef {{glyphs: number[], after: string[], before: string[]}} Written
 * @typedef {object} Marks
 * @property {string} [fen] At the start, and after a null move.
 * @property {MoveClass} [class]
 * @property {"unjudged" | "provisional"} [doubt] Why the class is not to be relied on.
 * @property {string} [comment] The game's own.
 * @property {string} [remark] Ours.
 * @property {boolean} [aside] The move is the engine's, not the game's.
 * @property {string} [eval]
 * @property {number} [lead] White's winning chance, out of 100.
 * @property {number} [gauge] The sharpness or the risk, out of 100.
 * @property {Written} [written]
 * @typedef {Move & {parent?: Step, children: Step[], ply: number, marks: Marks}} Step
 * @typedef {[number, string, string, string, Marks]} PackedStep
 * @typedef {{title?: string, flipped?: boolean, steps: PackedStep[]}} Playthrough
 */

/** @type {Record<MoveClass, string>} */
export const SIGNS = { ok: "", inaccurate: "?!", bad: "?" };

/** The first is the start. @param {Playthrough} playthrough @returns {Step[]} */
export function unpack({ steps: [[, , , , marks], ...moves] }) {
  const [, turn, , , , number] = (marks.fen ?? "").split(" ");
  const ply = 2 * (Number(number) - 1) + (turn === "b" ? 1 : 0);
  /** @type {Step[]} */
  const steps = [{ san: "", uci: "", change: "", children: [], ply, marks }];
  for (const [parent, san, uci, change, marks] of moves) {
    steps.push(addStep(steps[parent], { san, uci, change }, marks));
  }
  return steps;
}

/** @param {Step} parent @param {Move} move @param {Marks} marks */
export function addStep(parent, { san, uci, change }, marks = {}) {
  /** @type {Step} */
  const step = { san, uci, change, parent, children: [], ply: parent.ply + 1, marks };
  parent.children.push(step);
  return step;
}

/** From the start to this step. @param {Step} last */
export function pathTo(last) {
  const path = [last];
  for (let step = last.parent; step; step = step.parent) path.push(step);
  return path.reverse();
}

/** The path, and the main line from there on. @param {Step} step */
export function lineThrough(step) {
  const line = pathTo(step);
  for (let next = mainChild(step); next; next = mainChild(next)) line.push(next);
  return line;
}

/** A game does not go on into an engine's line. @param {Step} step @returns {Step | undefined} */
export function mainChild(step) {
  return step.children.find((child) => step.marks.aside || !child.marks.aside);
}

/** A step's name in an address or an edit: its moves in UCI. A second move that is the same gets "~1". @param {Step} last */
export function wordsTo(last) {
  return pathTo(last).slice(1).map(wordOf);
}

/** @param {Step} step */
function wordOf(step) {
  const copy = step.parent?.children.filter(({ uci }) => uci === step.uci).indexOf(step) ?? 0;
  return (step.uci || "0000") + (copy > 0 ? `~${copy}` : "");
}

/** As far along the words as the game goes. @param {Step} step @param {string[]} words @param {(step: Step) => string} nameOf */
export function reach(step, words, nameOf = wordOf) {
  for (const word of words) {
    const next = step.children.find((child) => nameOf(child) === word);
    if (!next) break;
    step = next;
  }
  return step;
}

/** @param {Step} step */
export function isWhitesMove(step) {
  return step.ply % 2 === 1;
}

/** "12." or "12...". @param {Step} step */
export function moveNumber(step) {
  return Math.ceil(step.ply / 2) + (isWhitesMove(step) ? "." : "...");
}

/** @param {Step} step */
export function moveName(step) {
  return step.parent ? `${moveNumber(step)} ${step.san}` : "The start";
}

/** The piece's letter on each square that has one. @param {Step} last */
export function placement(last) {
  const [start, ...moves] = pathTo(last);
  /** @type {Map<string, string>} */
  const pieces = new Map();
  const ranks = (start.marks.fen ?? "").split(" ")[0].split("/");
  for (const [row, rank] of ranks.entries()) {
    const letters = rank.replace(/\d/g, (gap) => "-".repeat(Number(gap)));
    for (const [file, letter] of [...letters].entries()) pieces.set("abcdefgh"[file] + (8 - row), letter);
  }
  for (const { change } of moves) {
    for (const [, square, letter] of change.matchAll(/(..)(.)/g)) pieces.set(square, letter);
  }
  return new Map([...pieces].filter(([, letter]) => letter !== "-"));
}
