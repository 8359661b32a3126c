// A game that moves can be added to.

import { addStep, lineThrough, pathTo, unpack } from "../parts/tree.js";

/** @import { Move, Step } from "../parts/tree.js" */
/** @import { WholeGame } from "./api.js" */

export const USUAL_START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

export class Game {
  /** It stands at the end of its main line. @param {WholeGame} whole */
  constructor(whole) {
    this.start = unpack(whole)[0];
    this.current = lineThrough(this.start).at(-1) ?? this.start;
    this.tags = new Map(whole.tags.filter(([, value]) => !/^[?*]|^$/.test(value)));
    this.isOver = this.tags.has("Result") || (whole.result ?? "*") !== "*";
    this.chess960 = whole.chess960;
  }

  static usual() {
    return new Game({ steps: [[0, "", "", "", { fen: USUAL_START }]], tags: [], result: null, chess960: false });
  }

  /** The line up to a step, as the daemon takes it. It has no null move, so it starts after the last. @param {Step} step */
  query(step) {
    const path = pathTo(step);
    const first = path.findLastIndex(({ marks }) => marks.fen);
    const moves = path.slice(first + 1).map(({ uci }) => uci);
    return { fen: path[first].marks.fen, moves, chess960: this.chess960 };
  }

  /** A move that is new becomes a variation, and replaces nothing. @param {Step} from @param {Move} move */
  static follow(from, move) {
    return from.children.find(({ uci }) => uci === move.uci) ?? addStep(from, move);
  }
}

/** A step and all that follow it, parents first. @param {Step} start */
export function allSteps(start) {
  const steps = [start];
  for (const step of steps) steps.push(...step.children);
  return steps;
}

/** The line that ends with a step, as values of an address. @param {Step} last */
export function lineValues(last) {
  const [start, ...moves] = pathTo(last);
  return { fen: start.marks.fen === USUAL_START ? "" : start.marks.fen, moves: moves.map(({ san }) => san).join(" ") };
}
