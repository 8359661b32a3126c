// The buttons and keys that go through a game.

import { button, html } from "./dom.js";
import { lineThrough, mainChild, pathTo } from "./tree.js";

/** @import { Step } from "./tree.js" */
/** @typedef {{current: () => Step, go: (step: Step) => void, flip: () => void}} Stepped */

/** The move's next or previous alternative. @param {Step} step @param {number} by */
function sibling(step, by) {
  const siblings = step.parent?.children ?? [];
  return siblings.length > 1 ? siblings.at((siblings.indexOf(step) + by) % siblings.length) : undefined;
}

/** @type {Record<string, (step: Step) => Step | undefined>} */
const KEYS = {
  Home: (step) => pathTo(step)[0],
  ArrowLeft: (step) => step.parent,
  ArrowRight: (step) => mainChild(step) ?? step.children[0],
  End: (step) => lineThrough(step).at(-1),
  ArrowUp: (step) => sibling(step, -1),
  ArrowDown: (step) => sibling(step, 1),
};
const BUTTONS = [
  ["Home", "«", "To the start"],
  ["ArrowLeft", "‹", "One move back"],
  ["ArrowRight", "›", "One move on"],
  ["End", "»", "To the end"],
];

/** Whether a key is meant for the page, and not for a field or the browser. @param {KeyboardEvent} event */
export function isShortcut({ target, key, altKey, ctrlKey, metaKey }) {
  const field = target instanceof Element && target.closest("input, textarea, select, dialog");
  // An empty line of text has no use for the arrows.
  const isIdle = field instanceof HTMLInputElement && field.type === "text" && !field.value && key.startsWith("Arrow");
  return !((field && !isIdle) || altKey || ctrlKey || metaKey);
}

export class Stepper {
  element = html("div", { class: "buttons stepper" });
  #stepped;

  /** @param {Stepped} stepped */
  constructor(stepped) {
    this.#stepped = stepped;
    this.element.append(
      ...BUTTONS.map(([key, text, label]) => button(text, () => this.#move(key), { "aria-label": label })),
      button("⇅", stepped.flip, { "aria-label": "Flip the board", title: "Flip (F)" }),
    );
  }

  /** @param {string} key */
  #move(key) {
    const step = KEYS[key]?.(this.#stepped.current());
    if (step) this.#stepped.go(step);
    return Boolean(step);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (!isShortcut(event)) return;
    if (event.key === "f") this.#stepped.flip();
    else if (this.#move(event.key)) event.preventDefault();
  }
}
