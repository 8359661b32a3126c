// A board with its eval bar.

import { Board } from "./board.js";
import { html } from "./dom.js";

/** @import { Scene } from "./board.js" */

export class Stage {
  board = new Board();
  #white = html("div");
  #bar = html("div", { class: "evalbar", role: "img", hidden: "" }, this.#white);
  element = html("div", { class: "stage" }, this.#bar, this.board.element);

  /** Where the eval is not known, the bar stays as it was, and is pale. @param {Scene} scene @param {boolean} hasBar */
  show(scene, hasBar) {
    const { lead } = scene.step.marks;
    this.board.show(scene);
    this.#bar.hidden = !hasBar;
    this.#bar.classList.toggle("flipped", scene.flipped);
    this.#bar.classList.toggle("unknown", lead === undefined);
    this.#bar.setAttribute("aria-label", `White's winning chance: ${lead === undefined ? "not known" : `${lead}%`}`);
    if (lead !== undefined) this.#white.style.height = `${lead}%`;
  }
}
