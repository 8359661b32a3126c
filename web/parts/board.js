// Draws a position. Only the outer element takes the pointer, so redrawing loses no click.

import { setAttributes, svg } from "./dom.js";
import { moveName, placement, SIGNS } from "./tree.js";

/** @import { MoveClass, Step } from "./tree.js" */
/**
 * @typedef {[uci: string, kind: MoveClass]} Arrow
 * @typedef {[kind: MoveClass, sign: string]} Mark
 * @typedef {object} Scene
 * @property {Step} step
 * @property {boolean} flipped
 * @property {Arrow[]} [arrows]
 * @property {string | null} [check] The king's square.
 * @property {string} [selected]
 * @property {Mark} [mark] On the last move's square. By default it is that of its class.
 * @property {[square: string, kind: string, sign: string][]} [targets]
 */

const SQUARE = 100;
const BOARD = 8 * SQUARE;
const SLIDE_MILLISECONDS = 160;
/** @type {Record<string, string>} */
export const PIECE_NAMES = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };

/** @param {string} letter */
export function pieceShape(letter, x = 0, y = 0) {
  const role = letter.toLowerCase();
  return svg("use", { href: `#piece-${role}`, class: role === letter ? "black" : "white", x, y });
}

/** @param {Step} step @returns {Mark | undefined} */
function markOf({ marks: { class: kind = "ok", doubt } }) {
  return kind === "ok" || doubt ? undefined : [kind, SIGNS[kind]];
}

/** For those who cannot see the board. @param {Map<string, string>} pieces */
function piecesInWords(pieces) {
  /** @param {RegExp} letters */
  const side = (letters) =>
    [...pieces]
      .filter(([, letter]) => letters.test(letter))
      .map(([square, letter]) => `${PIECE_NAMES[letter.toLowerCase()]} ${square}`)
      .join(", ");
  return `White: ${side(/[A-Z]/)}. Black: ${side(/[a-z]/)}.`;
}

export class Board {
  #under = svg("g");
  #men = svg("g");
  #over = svg("g");
  element = svg(
    "svg",
    { class: "board", viewBox: `0 0 ${BOARD} ${BOARD}`, role: "img" },
    svg("rect", { width: BOARD, height: BOARD, fill: "url(#squares)" }),
    this.#under,
    this.#men,
    this.#over,
  );
  /** @type {Map<string, string>} */
  pieces = new Map();
  /** @type {Map<string, SVGUseElement>} */
  #shapes = new Map();
  /** @type {Step | undefined} */
  #step;
  #flipped = false;
  #selected = "";
  /** The square of a piece that was dragged last. It has come to its place by hand, and does not slide. */
  #dragged = "";

  /** @param {Scene} scene */
  show({ step, flipped, arrows = [], check, selected = "", targets = [], mark = markOf(step) }) {
    const isNew = step !== this.#step || flipped !== this.#flipped;
    const isNext = flipped === this.#flipped && (step.parent === this.#step || this.#step?.parent === step);
    this.#flipped = flipped;
    // A verdict that comes in leaves the pieces alone, so that they slide on.
    if (isNew || selected || this.#selected) this.#setUp(placement(step), isNew && isNext);
    if (isNew || selected) this.#dragged = "";
    this.#step = step;
    this.#selected = selected;
    this.#under.replaceChildren(
      ...this.#tint(step.uci.slice(0, 2), "last"),
      ...this.#tint(step.uci.slice(2, 4), "last"),
      ...this.#tint(check, "check"),
      ...this.#tint(selected, "selected"),
      ...this.#coordinates(),
    );
    this.#over.replaceChildren(
      ...arrows.map((arrow) => this.#arrow(arrow)),
      ...targets.map((target) => this.#target(target)),
      ...(mark && step.uci && !selected ? [this.#mark(step.uci.slice(2, 4), mark)] : []),
    );
    this.element.setAttribute("aria-label", `${moveName(step)}. ${piecesInWords(this.pieces)}`);
  }

  /** @param {Map<string, string>} pieces @param {boolean} slides */
  #setUp(pieces, slides) {
    const left = [...this.pieces].filter(([square, letter]) => pieces.get(square) !== letter);
    const arrived = [...pieces].filter(([square, letter]) => this.pieces.get(square) !== letter);
    this.pieces = pieces;
    this.#shapes = new Map(
      [...pieces].map(([square, letter]) => [square, pieceShape(letter, ...this.#corner(square))]),
    );
    this.#men.replaceChildren(...this.#shapes.values());
    if (!slides || matchMedia("(prefers-reduced-motion)").matches) return;
    for (const [square, letter] of arrived) {
      const [from] = left.find(([, other]) => other === letter) ?? [];
      if (!from || from === this.#dragged) continue;
      const [[x, y], [fromX, fromY]] = [this.#corner(square), this.#corner(from)];
      const transform = [`translate(${fromX - x}px, ${fromY - y}px)`, "none"];
      this.#shapes.get(square)?.animate({ transform }, { duration: SLIDE_MILLISECONDS, easing: "ease-out" });
    }
  }

  /** @param {string} square @param {Mark} mark */
  #mark(square, [kind, sign]) {
    const [left, top] = this.#corner(square);
    const [x, y] = [Math.min(left + 90, BOARD - 22), Math.max(top + 10, 22)];
    const badge = [svg("circle", { cx: x, cy: y, r: 20 }), svg("text", { x, y: y + 9 }, sign)];
    return svg("g", { class: `target mark ${kind}` }, ...badge);
  }

  /** Holds the selected piece under the pointer. @param {PointerEvent} event */
  drag(event) {
    const [x, y] = this.#point(event);
    const piece = this.#shapes.get(this.#selected);
    if (!piece) return;
    setAttributes(piece, { x: x - SQUARE / 2, y: y - SQUARE / 2 });
    // What is drawn last is on top.
    if (this.#men.lastChild !== piece) this.#men.append(piece);
    this.#dragged = this.squareAt(event) === this.#selected ? "" : this.#selected;
  }

  /** Off the board, it is no square's name. @param {PointerEvent} event */
  squareAt(event) {
    const [column, row] = this.#point(event).map((at) => Math.floor((this.#flipped ? BOARD - at : at) / SQUARE));
    return `${"abcdefgh"[column]}${8 - row}`;
  }

  /** @param {PointerEvent} event */
  #point({ clientX, clientY }) {
    const { left, top, width } = this.element.getBoundingClientRect();
    return [((clientX - left) * BOARD) / width, ((clientY - top) * BOARD) / width];
  }

  /** @param {string} square @returns {[number, number]} */
  #corner(square) {
    const x = "abcdefgh".indexOf(square[0]) * SQUARE;
    const y = (8 - Number(square[1])) * SQUARE;
    return this.#flipped ? [BOARD - SQUARE - x, BOARD - SQUARE - y] : [x, y];
  }

  /** @param {string | null | undefined} square @param {string} kind */
  #tint(square, kind) {
    if (!square) return [];
    const [x, y] = this.#corner(square);
    return [svg("rect", { class: kind, x, y, width: SQUARE, height: SQUARE })];
  }

  #coordinates() {
    return [..."abcdefgh"].flatMap((file, index) => {
      const rank = String(index + 1);
      const [x, y] = this.#corner(file + rank);
      return [
        svg("text", { class: "coordinate", x: x + 85, y: BOARD - 6 }, file),
        svg("text", { class: "coordinate", x: 3, y: y + 19 }, rank),
      ];
    });
  }

  /** @param {Arrow} arrow */
  #arrow([uci, kind]) {
    const [x, y] = this.#corner(uci.slice(0, 2));
    const [toX, toY] = this.#corner(uci.slice(2, 4));
    const angle = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
    const neck = Math.hypot(toX - x, toY - y) - 42;
    return svg(
      "g",
      { class: `arrow ${kind}`, transform: `translate(${x + 50} ${y + 50}) rotate(${angle})` },
      svg("line", { x1: 22, x2: neck }),
      svg("path", { d: `M${neck} -22l36 22-36 22z` }),
    );
  }

  /** @param {[string, string, string]} target */
  #target([square, kind, sign]) {
    const [x, y] = this.#corner(square);
    return svg(
      "g",
      { class: `target ${kind}` },
      svg("circle", { cx: x + 50, cy: y + 50, r: sign ? 21 : 14 }),
      svg("text", { x: x + 50, y: y + 59 }, sign),
    );
  }
}
