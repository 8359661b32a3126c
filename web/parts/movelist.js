// A game's moves, with its variations and comments. Marks change in place, so no click is lost.

import { html, onPick, setText } from "./dom.js";
import { isWhitesMove, mainChild, moveNumber, SIGNS } from "./tree.js";

/** @import { Step } from "./tree.js" */

/** @type {Record<number, string>} */
const GLYPHS = { 1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!" };
/** Deeper variations are not indented further, or a phone would have no room for them. */
const MOST_INDENTS = 6;

export class MoveList {
  element = html("div", { class: "moves", role: "group", "aria-label": "Moves", tabindex: 0 });
  /** @type {Map<Step, {button: HTMLElement, number: string}>} */
  #shown = new Map();
  /** @type {WeakMap<HTMLElement, Step>} */
  #steps = new WeakMap();
  /** @type {HTMLElement | undefined} */
  #current;

  /** @param {(step: Step) => void} go */
  constructor(go) {
    onPick(this.element, "button", (picked) => {
      const step = this.#steps.get(picked);
      if (step) go(step);
    });
  }

  /** @param {Step} start */
  build(start) {
    const hadFocus = this.element.contains(document.activeElement);
    this.#shown.clear();
    this.element.replaceChildren();
    this.#comment(this.element, start);
    this.#addLine(this.element, start, true, 0);
    if (hadFocus) this.element.focus({ preventScroll: true });
  }

  /** Adds all that follows a step. @param {HTMLElement} holder @param {Step} from @param {boolean} isFresh @param {number} depth */
  #addLine(holder, from, isFresh, depth) {
    for (let /** @type {Step | undefined} */ step = from; step; step = mainChild(step)) {
      const main = mainChild(step);
      if (main) isFresh = this.#addMove(holder, main, isFresh);
      for (const other of step.children.filter((child) => child !== main)) {
        const variation = html("div", { class: depth < MOST_INDENTS ? "variation indented" : "variation" });
        this.#addLine(variation, other, this.#addMove(variation, other, true), depth + 1);
        holder.append(variation);
        isFresh = true;
      }
    }
  }

  /** Says whether a comment follows the move. @param {HTMLElement} holder @param {Step} step @param {boolean} isFresh */
  #addMove(holder, step, isFresh) {
    // The arrow keys go through the moves, so that Tab need not.
    const button = html("button", { type: "button", tabindex: -1 });
    this.#shown.set(step, { button, number: isFresh || isWhitesMove(step) ? moveNumber(step) : "" });
    this.#steps.set(button, step);
    this.mark(step);
    holder.append(button);
    return this.#comment(holder, step);
  }

  /** @param {HTMLElement} holder @param {Step} step */
  #comment(holder, { marks: { comment } }) {
    if (comment) holder.append(html("span", { class: "comment" }, comment));
    return Boolean(comment);
  }

  /** @param {Step} step */
  mark(step) {
    const shown = this.#shown.get(step);
    if (!shown) return;
    const { class: kind = "ok", doubt, aside, written } = step.marks;
    const own = written?.glyphs.map((glyph) => GLYPHS[glyph] ?? "").join("") ?? "";
    const sign = doubt && kind !== "ok" ? `(${SIGNS[kind]})` : SIGNS[kind];
    // The file's own mark stays, and ours stands beside it.
    const ours = own && sign ? (own === SIGNS[kind] ? "" : ` [${SIGNS[kind]}]`) : sign;
    setText(shown.button, shown.number + step.san + own + ours);
    shown.button.className = [doubt ?? (kind === "ok" ? "" : kind), aside ? "aside" : ""].join(" ").trim();
    shown.button.title = doubt ?? "";
  }

  /** @param {Step} step */
  point(step) {
    this.#current?.removeAttribute("aria-current");
    this.#current = this.#shown.get(step)?.button;
    this.#current?.setAttribute("aria-current", "step");
    const top = this.#current?.offsetTop ?? 0;
    const { scrollTop, clientHeight } = this.element;
    const bottom = top + (this.#current?.offsetHeight ?? 0);
    if (top < scrollTop || bottom > scrollTop + clientHeight) this.element.scrollTop = top - clientHeight / 3;
  }
}
