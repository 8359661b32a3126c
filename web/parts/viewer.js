// A board on which the games of a report are played through.

import { Chart } from "./chart.js";
import { button, html } from "./dom.js";
import { MoveList } from "./movelist.js";
import { linkMoves } from "./notation.js";
import { Stage } from "./stage.js";
import { Stepper } from "./stepper.js";
import { lineThrough, moveName, SIGNS } from "./tree.js";

/** @import { Arrow } from "./board.js" */
/** @import { Playthrough, Step } from "./tree.js" */
/** @typedef {(step: Step, game: Playthrough) => unknown} Analyse Opens a game on the analysis board. */

/** The move's name, and what the report says of it. @param {Step} step */
function wordsOn(step) {
  const { class: kind = "ok", eval: score, remark, comment } = step.marks;
  const name = moveName(step) + SIGNS[kind] + (score ? ` (${score})` : "");
  const words = remark ?? comment;
  if (!words) return name;
  return words.startsWith(moveName(step)) ? words : `${name}: ${words}`;
}

export class Viewer {
  #stage = new Stage();
  #list = new MoveList((step) => this.#go(step));
  #chart;
  #choice = html("select", { "aria-label": "Game" });
  #words = html("p", { class: "remark", "aria-live": "polite", tabindex: 0 });
  #games;
  #stepsOf;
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

  /** @param {HTMLElement} element @param {Playthrough[]} games @param {(game: number) => Step[]} stepsOf @param {Analyse} [analyse] */
  constructor(element, games, stepsOf, analyse) {
    this.#games = games;
    this.#stepsOf = stepsOf;
    this.#step = stepsOf(0)[0];
    this.#chart = new Chart(element.dataset.gauge ?? "risk", (step) => this.#go(step));
    this.#choice.append(...games.map(({ title }) => html("option", {}, title ?? "")));
    this.#choice.hidden = games.length < 2;
    this.#choice.addEventListener("change", () => {
      this.show(this.#choice.selectedIndex, stepsOf(this.#choice.selectedIndex)[0]);
      this.#choice.blur();
    });
    const open = () => analyse?.(this.#step, { ...games[this.#game], flipped: this.#flipped });
    if (analyse) this.stepper.element.append(button("Analyse", open, { class: "analyse" }));
    element.append(
      this.#stage.element,
      this.stepper.element,
      this.#words,
      html("div", { class: "beside" }, this.#choice, this.#chart.element, this.#list.element),
    );
  }

  /** @param {number} game @param {Step} step @param {Arrow[]} [arrows] @param {string} [words] */
  show(game, step, arrows, words) {
    if (game !== this.#game) {
      const steps = this.#stepsOf(game);
      this.#game = game;
      this.#choice.selectedIndex = game;
      this.#flipped = this.#games[game].flipped ?? false;
      this.#chart.element.hidden = steps.filter(({ marks }) => marks.lead !== undefined).length < 2;
      this.#list.build(steps[0]);
    }
    this.#go(step, arrows, words);
  }

  /** @param {Step} step @param {Arrow[]} [arrows] @param {string} [words] */
  #go(step, arrows, words) {
    this.#step = step;
    this.#words.replaceChildren(words ?? wordsOn(step));
    linkMoves(this.#words, step, (other) => this.#go(other));
    this.#stage.show({ step, flipped: this.#flipped, arrows }, !this.#chart.element.hidden);
    this.#chart.show(lineThrough(step), step);
    this.#list.point(step);
  }
}
