// A board on which the games of a report are played through.

import { Board } from "./board.js";
import { Chart } from "./chart.js";
import { html, setText } from "./dom.js";
import { MoveList } from "./movelist.js";
import { Stepper } from "./stepper.js";
import { lineThrough, moveName, SIGNS, unpack } from "./tree.js";

/** @import { Arrow } from "./board.js" */
/** @import { Playthrough, Step } from "./tree.js" */
/** @typedef {(step: Step, flipped: boolean) => string} LinkTo The address at which a step is analysed. */

/** The move's name, and what the report says of it. @param {Step} step */
function wordsOn(step) {
  const { class: kind = "ok", eval: score, remark } = step.marks;
  const name = moveName(step) + SIGNS[kind] + (score ? ` (${score})` : "");
  if (!remark) return name;
  return remark.startsWith(moveName(step)) ? remark : `${name}: ${remark}`;
}

export class Viewer {
  #board = new Board();
  #list = new MoveList((step) => this.#go(step));
  #chart;
  #choice = html("select", { "aria-label": "Game" });
  #words = html("p", { class: "remark", "aria-live": "polite" });
  #link = html("a", { class: "button" }, "Analyse");
  #linkTo;
  #games;
  /** @type {Step[][]} */
  #unpacked = [];
  #game = -1;
  #flipped = false;
  #step;
  stepper = new Stepper({
    current: () => this.#step,
    go: (step) => this.#go(step),
    flip: () => {
      this.#flipped = !this.#flipped;
      this.#go(this.#step);
    },
  });

  /** @param {HTMLElement} element @param {Playthrough[]} games @param {LinkTo} [linkTo] */
  constructor(element, games, linkTo) {
    this.#games = games;
    this.#linkTo = linkTo;
    this.#step = this.stepsOf(0)[0];
    this.#chart = new Chart(element.dataset.gauge ?? "risk", (step) => this.#go(step));
    this.#choice.append(...games.map(({ title }) => html("option", {}, title ?? "")));
    this.#choice.hidden = games.length < 2;
    this.#choice.addEventListener("change", () => this.show(this.#choice.selectedIndex, 0));
    if (linkTo) this.stepper.element.append(this.#link);
    element.append(
      html("div", { class: "stage" }, this.#board.element, this.stepper.element),
      html("div", { class: "beside" }, this.#choice, this.#words, this.#chart.element, this.#list.element),
    );
  }

  /** @param {number} game */
  stepsOf(game) {
    return (this.#unpacked[game] ??= unpack(this.#games[game]));
  }

  /** @param {number} game @param {number} step @param {Arrow[]} [arrows] @param {string} [words] */
  show(game, step, arrows, words) {
    const steps = this.stepsOf(game);
    if (game !== this.#game) {
      this.#game = game;
      this.#choice.selectedIndex = game;
      this.#flipped = this.#games[game].flipped ?? false;
      this.#chart.element.hidden = steps.filter(({ marks }) => marks.lead !== undefined).length < 2;
      this.#list.build(steps[0]);
    }
    this.#go(steps[step], arrows, words);
  }

  /** @param {Step} step @param {Arrow[]} [arrows] @param {string} [words] */
  #go(step, arrows, words) {
    this.#step = step;
    setText(this.#words, words ?? wordsOn(step));
    this.#board.show({ step, flipped: this.#flipped, arrows });
    this.#chart.show(lineThrough(step), step);
    this.#list.point(step);
    if (this.#linkTo) this.#link.href = this.#linkTo(step, this.#flipped);
  }
}
