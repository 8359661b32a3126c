// Asks for a game's verdicts: first quick ones, then deep ones, and those at the board before the rest.
// One answer judges a position and every move that the game plays in it, so a screen has one verdict for a move.

import { lineThrough } from "../parts/tree.js";
import * as api from "./api.js";
import { complain } from "./notices.js";

/** @import { Step } from "../parts/tree.js" */
/** @import { Game } from "./game.js" */
/** @typedef {{rating: number, depth?: number, engine?: string}} Terms */

/** From the least reliable to the most. Without a depth, a look has that of the settings. */
const LOOKS = [
  { depth: 6, likely: true },
  { depth: 10, likely: false },
  { depth: undefined, likely: true },
  { depth: undefined, likely: false },
];
const [QUICK, WIDE, DEEP, FULL] = LOOKS.keys();

/** The moves that the game plays after a step, but for a null move. @param {Step} step */
const playedAfter = (step) => step.children.map(({ uci }) => uci).filter(Boolean);

export class Judge {
  /**
   * On the position after each step. `best` is the most reliable look that the position has had.
   * @type {WeakMap<Step, {look: number, best: number, asked: string[], verdict: api.Verdict}>}
   */
  #answers = new WeakMap();
  #near = new AbortController();
  #far = new AbortController();
  /** @type {Terms} */
  #terms = { rating: 0 };
  #onNews;

  /** @param {(step: Step) => void} onNews */
  constructor(onNews) {
    this.#onNews = onNews;
  }

  /** @param {Step} step */
  onPosition(step) {
    const known = this.#answers.get(step);
    return known && { ...known.verdict, isFinal: known.look === FULL };
  }

  /** @param {Step} step */
  onMove(step) {
    const known = step.parent && this.#answers.get(step.parent);
    if (!known) return undefined;
    const played = [known.verdict.played, ...known.verdict.others].find((one) => one?.uci === step.uci);
    return played ? { ...played, isFinal: known.look >= DEEP } : undefined;
  }

  stop() {
    this.#near.abort();
    this.#far.abort();
  }

  /** Other terms void every verdict. @param {Game} game @param {Terms} terms */
  setTerms(game, terms) {
    if (JSON.stringify(terms) !== JSON.stringify(this.#terms)) {
      this.stop();
      this.#terms = terms;
      this.#answers = new WeakMap();
    }
    for (const step of game.steps()) this.#mark(step);
  }

  /** Looks at the current position and the move that led to it. @param {Game} game */
  async lookNear(game) {
    this.#near.abort();
    const { signal } = (this.#near = new AbortController());
    const step = game.current;
    try {
      await Promise.all([this.#position(game, step, QUICK, signal), this.#move(game, step, QUICK, signal)]);
      await this.#position(game, step, WIDE, signal);
      await this.#move(game, step, DEEP, signal);
      await this.#position(game, step, FULL, signal);
    } catch (error) {
      complain(error);
    }
  }

  /** Looks at the current line and the main one, and then at the variations. @param {Game} game */
  async lookFar(game) {
    this.#far.abort();
    const { signal } = (this.#far = new AbortController());
    const lines = [...lineThrough(game.current), ...lineThrough(game.start)];
    try {
      for (const steps of [lines, game.steps()]) {
        for (const look of [QUICK, DEEP]) {
          for (const step of steps) {
            await this.#move(game, step, look, signal);
            if (step.children.length === 0) await this.#position(game, step, look, signal);
          }
        }
      }
    } catch (error) {
      complain(error);
    }
  }

  /** Whether the answer on a position is at least this reliable, and judges these moves. @param {Step} step @param {number} look @param {string[]} moves */
  #knows(step, look, moves) {
    const known = this.#answers.get(step);
    return known && known.look >= look && moves.every((uci) => known.asked.includes(uci));
  }

  /** @param {Game} game @param {Step} step @param {number} look @param {AbortSignal} signal */
  async #move(game, step, look, signal) {
    if (step.parent && step.uci) await this.#position(game, step.parent, look, signal);
  }

  /** @param {Game} game @param {Step} step @param {number} look @param {AbortSignal} signal */
  async #position(game, step, look, signal) {
    const asked = playedAfter(step);
    if (this.#knows(step, look, asked)) return;
    // A new move takes nothing back. Only the first move in a position gets a quick look before the best one.
    const known = this.#answers.get(step);
    if (known && (known.asked.length > 0 || look > QUICK)) look = Math.max(look, known.best);
    const { depth: shallow, likely } = LOOKS[look];
    const depth = shallow ? Math.min(shallow, this.#terms.depth ?? shallow) : this.#terms.depth;
    const background = signal === this.#far.signal;
    const [move, ...others] = asked;
    const query = { ...game.query(step), ...this.#terms, depth, likely, background, move, others };
    const verdict = await api.verdict(query, signal);
    signal.throwIfAborted();
    if (this.#knows(step, look, asked)) return;
    const best = Math.max(look, this.#answers.get(step)?.best ?? look);
    this.#answers.set(step, { look, best, asked, verdict });
    for (const changed of [step, ...step.children]) {
      this.#mark(changed);
      this.#onNews(changed);
    }
  }

  /** @param {Step} step */
  #mark(step) {
    const position = this.onPosition(step);
    const move = this.onMove(step);
    step.marks.lead = position?.lead;
    step.marks.gauge = position?.gauge ?? undefined;
    step.marks.class = move?.is_mistake ? move.class : undefined;
    step.marks.doubt = move ? (move.isFinal ? undefined : "provisional") : "unjudged";
  }
}
