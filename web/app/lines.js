// A line as moves to press.

import { button, html } from "../parts/dom.js";
import { SIGNS } from "../parts/tree.js";

/** @import { Move, MoveClass } from "../parts/tree.js" */

/**
 * @param {number} ply So many plies come before it.
 * @param {Move[]} moves
 * @param {(index: number) => unknown} pick
 * @param {MoveClass} [kind] That of the first move.
 */
export function lineOf(ply, moves, pick, kind = "ok") {
  const buttons = moves.flatMap(({ san }, index) => {
    const isWhites = (ply + index) % 2 === 0;
    const number = isWhites || index === 0 ? `${Math.floor((ply + index) / 2) + 1}${isWhites ? "." : "..."}` : "";
    const sign = index === 0 ? SIGNS[kind] : "";
    return [button(number + san + sign, () => pick(index), { class: sign ? `move ${kind}` : "move" }), " "];
  });
  return html("span", { class: "line" }, ...buttons);
}
