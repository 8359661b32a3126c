// Makes the moves in a report's words lead to their positions. A word becomes a link only if the game has that move there.

import { html } from "./dom.js";
import { pathTo } from "./tree.js";

/** @import { Step } from "./tree.js" */

const MOVE =
  /(?<![\w-])(?:(\d+)(\.\.\.|\.) ?)?(O-O(?:-O)?|[KQRBN]?[a-h]?[1-8]?x?[a-h][1-8](?:=[QRBN])?)(?!\w)[+#]?[?!]*/g;
/** A move without a number goes on from the last. After other words than these it may be a square's name. */
const GOES_ON = /^(\s|\([^)]*\))*$|\b(to|allows) $/;
const IS_INSTEAD = /\bBetter is $/;

/** @param {Step | undefined} step @param {string} san */
const childOf = (step, san) => step?.children.find((child) => child.san.replace(/[+#]/, "") === san);

/**
 * @param {Element} words
 * @param {Step} place The position that the words are about.
 * @param {(step: Step) => void} go
 * @param {(text: Text) => boolean} isLeft Such text is read, and stays as it is.
 */
export function linkMoves(words, place, go, isLeft = () => false) {
  const texts = [];
  for (const walker = document.createTreeWalker(words, NodeFilter.SHOW_TEXT); walker.nextNode();) {
    texts.push(/** @type {Text} */ (walker.currentNode));
  }
  /** The moves that were found, the latest first. @type {Step[]} */
  const found = [];
  let between = "";
  let isInLine = false;
  for (const text of texts) {
    const parts = [];
    let end = 0;
    for (const { 0: whole, 1: number, 2: dots, 3: san, index } of text.data.matchAll(MOVE)) {
      between += text.data.slice(end, index);
      const ply = 2 * Number(number) - (dots === "." ? 2 : 1);
      /** @type {(Step | undefined)[]} */
      let parents = [];
      if (number)
        parents = [...found.slice(0, 1), ...pathTo(place), ...found, ...place.children].filter(
          (one) => one.ply === ply,
        );
      else if (IS_INSTEAD.test(between)) parents = [found.length > 0 ? place : place.parent, place.parent];
      else if (GOES_ON.test(between) && isInLine) parents = [found[0]];
      const step = parents.map((parent) => childOf(parent, san)).find(Boolean);
      parts.push(text.data.slice(end, index), step ? linkTo(step, whole, go) : whole);
      if (step) found.unshift(step);
      [between, end, isInLine] = ["", index + whole.length, Boolean(step)];
    }
    between += text.data.slice(end);
    if (parts.length > 0 && !isLeft(text)) text.replaceWith(...parts, text.data.slice(end));
  }
}

/** @param {Step} step @param {string} name @param {(step: Step) => void} go */
function linkTo(step, name, go) {
  const link = html("button", { type: "button", class: "move" }, name);
  link.addEventListener("click", () => go(step));
  return link;
}
