// A game's verdicts, as the daemon sends them. It decides what to look at, and how deeply.

import { lineThrough, pathTo } from "../parts/tree.js";
import * as api from "./api.js";
import { allSteps } from "./game.js";
import { complain } from "./notices.js";

/** @import { Step } from "../parts/tree.js" */
/** @import { Game } from "./game.js" */
/** @typedef {{rating: number, depth?: number, engine?: string}} Terms */

/** From the least reliable to the most. */
const LOOKS = ["glance", "wide", "deep", "full"];
const MOST_STEPS = 5000;
const RETRY_MILLISECONDS = 500;

/** @type {WeakMap<Step, string>} */
const keys = new WeakMap();

/** It stays the same when a game is read again. @param {Step} last */
function keyOf(last) {
  if (!keys.has(last)) {
    for (const step of pathTo(last)) {
      if (!keys.has(step)) keys.set(step, step.marks.fen ?? `${step.parent && keys.get(step.parent)} ${step.uci}`);
    }
  }
  return keys.get(last) ?? "";
}

export class Judge {
  /** @type {Map<string, api.Judged>} */
  #answers = new Map();
  /** @type {Map<string, api.Forecast | null>} */
  #forecasts = new Map();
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
    const answer = this.#answers.get(keyOf(step));
    return answer && { ...answer.verdict, warnings: answer.warnings, isFinal: answer.known.look === "full" };
  }

  /** @param {Step} step */
  onMove(step) {
    const answer = step.parent && this.#answers.get(keyOf(step.parent));
    const played = answer?.verdict.others.find(({ uci }) => uci === step.uci);
    return played && { ...played, isFinal: ["deep", "full"].includes(answer?.known.look ?? "") };
  }

  /** Null where the game is over. @param {Step} step */
  forecast(step) {
    return this.#forecasts.get(keyOf(step));
  }

  stop() {
    this.#near.abort();
    this.#far.abort();
  }

  /** Other terms void every verdict. @param {Game} game @param {Terms} terms */
  setTerms(game, terms) {
    if (JSON.stringify(terms) !== JSON.stringify(this.#terms) || this.#answers.size > 2 * MOST_STEPS) {
      this.stop();
      this.#terms = terms;
      this.#answers.clear();
      this.#forecasts.clear();
    }
    for (const step of allSteps(game.start)) this.#mark(step);
  }

  /** Asks about the current position and the move that led to it. @param {Game} game */
  lookNear(game) {
    const { current } = game;
    this.#near.abort();
    this.#near = new AbortController();
    const steps = [...pathTo(current.parent ?? current), ...(current.parent?.children ?? []), ...current.children];
    this.#listen(game, steps, { forecast: this.forecast(current) === undefined }, this.#near.signal).catch(complain);
  }

  /** Asks about the whole game. Of a very large one, it takes the moves nearest to the start. @param {Game} game */
  lookFar(game) {
    this.#far.abort();
    this.#far = new AbortController();
    const all = allSteps(game.start);
    const wanted = new Set([...lineThrough(game.current), ...all.slice(0, MOST_STEPS)]);
    this.#listen(
      game,
      all.filter((step) => wanted.has(step)),
      { whole: true },
      this.#far.signal,
    ).catch(complain);
  }

  /** @param {Game} game @param {Step[]} steps Parents first. @param {api.Query} scope @param {AbortSignal} signal */
  async #listen({ current, chess960 }, steps, scope, signal) {
    const places = new Map(steps.map((step, place) => [step, place]));
    /** @param {Step} step */
    const described = (step) => {
      const { parent, uci, marks } = step;
      return {
        parent: parent && places.get(parent),
        uci,
        fen: marks.fen,
        known: this.#answers.get(keyOf(step))?.known,
      };
    };
    for (; ; await api.pause(RETRY_MILLISECONDS)) {
      const query = { steps: steps.map(described), current: places.get(current), chess960, ...scope, ...this.#terms };
      for await (const news of api.verdicts(query, signal)) {
        signal.throwIfAborted();
        if ("done" in news) return;
        if ("error" in news) throw new Error(news.error.message);
        const step = steps[news.step];
        if ("forecast" in news) this.#forecasts.set(keyOf(step), news.forecast);
        else if (this.#isNew(step, news.known)) this.#answers.set(keyOf(step), news);
        // A move that repeats its neighbour has the same verdicts.
        const alike = step.parent?.children.filter(({ uci }) => uci === step.uci) ?? [step];
        for (const changed of alike.flatMap((one) => [one, ...one.children])) {
          this.#mark(changed);
          this.#onNews(changed);
        }
      }
    }
  }

  /** The other request may have brought a better answer meanwhile. @param {Step} step @param {api.Known} news */
  #isNew(step, { look, moves }) {
    const known = this.#answers.get(keyOf(step))?.known;
    return !known || LOOKS.indexOf(look) > LOOKS.indexOf(known.look) || moves.some((uci) => !known.moves.includes(uci));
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
