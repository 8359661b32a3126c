// The rating, depth and engine of the analysis board. They start as the daemon's own.

import { find, html, setText } from "../parts/dom.js";

/** @import { Engines } from "./api.js" */

const USUAL_RATING = 1500;
const DEPTHS = [8, 10, 12, 15, 18, 21, 24];

export class Settings {
  #rating = find(document, "#rating", HTMLInputElement);
  #depth = find(document, "#depth", HTMLSelectElement);
  #engine = find(document, "#engine", HTMLSelectElement);
  #daemon;

  /** @param {Engines} daemon @param {() => void} onChange */
  constructor(daemon, onChange) {
    this.#daemon = daemon;
    this.#engine.append(...daemon.engines.map(({ name }) => html("option", {}, name)));
    find(document, "#engine-choice", HTMLElement).hidden = daemon.engines.length < 2;
    this.#setRating(daemon.rating ?? USUAL_RATING);
    this.#setDepth(daemon.depth ?? 0);
    this.#rating.addEventListener("input", () => this.#setRating(Number(this.#rating.value)));
    for (const field of [this.#rating, this.#depth, this.#engine]) field.addEventListener("change", onChange);
  }

  /** The slider has only round ratings, and an address or the daemon may have any. @param {number} rating */
  #setRating(rating) {
    this.#rating.value = String(rating);
    setText(find(document, "#rating-shown", HTMLElement), String(rating));
  }

  /** 0 is the daemon's own limit, where that is no depth. @param {number} depth */
  #setDepth(depth) {
    const most = this.#daemon.max_depth;
    const depths = new Set([...DEPTHS, this.#daemon.depth ?? 0, depth].map((one) => Math.min(one, most)));
    const options = [...depths].sort((one, other) => one - other);
    this.#depth.replaceChildren(...options.map((value) => html("option", { value }, String(value || "Default"))));
    this.#depth.value = String(Math.min(depth, most));
  }

  get values() {
    return {
      rating: Number(find(document, "#rating-shown", HTMLElement).textContent),
      depth: Number(this.#depth.value) || undefined,
      engine: this.#engine.selectedIndex > 0 ? this.#engine.value : undefined,
    };
  }

  /** What the address does not give stays as it is. @param {Record<string, string>} values */
  restore(values) {
    const [rating, depth] = ["rating", "depth"].map((key) => Math.round(Number(values[key])));
    if (rating > 0) this.#setRating(Math.min(4000, Math.max(100, rating)));
    if (depth > 0) this.#setDepth(depth);
    if (this.#daemon.engines.some(({ name }) => name === values.engine)) {
      this.#engine.value = values.engine;
    }
  }
}
