// The board: it draws a position, and turns clicks and drags into legal moves.

import { byId, html, onPick, svg } from "./dom.js";
import { MARKS, pieces, whiteToMove } from "./notation.js";

/** @import { Move, Position, Report } from "./api.js" */
/** @typedef {{position: Position, lastMove?: Move | null, report?: Report, flipped: boolean}} View */

const GOOD_ARROWS = 3;
/** A mistake that fewer play gets no arrow. */
const TEMPTING = 0.04;
/** @type {Record<string, string>} */
const PIECE_NAMES = { q: "Queen", r: "Rook", b: "Bishop", n: "Knight" };

/** @param {string} letter @param {number} x @param {number} y */
function piece(letter, x, y) {
  const role = letter.toLowerCase();
  return svg("use", { href: `#piece-${role}`, class: role === letter ? "black" : "white", x, y });
}

export class Board {
  #element = byId("board", SVGSVGElement);
  #promotion = byId("promotion", HTMLElement);
  /** @type {View | undefined} */
  #view;
  #selected = "";
  /** Where the selected piece is held, in the board's units. @type {[number, number] | undefined} */
  #held;
  #wasSelected = false;
  #play;

  /** @param {(uci: string) => void} play */
  constructor(play) {
    this.#play = play;
    this.#element.addEventListener("pointerdown", (event) => this.#press(event));
    this.#element.addEventListener("pointermove", (event) => {
      if (!this.#held) return;
      this.#held = this.#point(event);
      this.#draw();
    });
    this.#element.addEventListener("pointerup", (event) => this.#release(event));
    this.#element.addEventListener("pointercancel", () => this.deselect());
    onPick("promotion", "uci", (uci) => {
      this.deselect();
      play(uci);
    });
  }

  /** @param {View} view */
  show(view) {
    const hasMoved = view.position.fen !== this.#view?.position.fen;
    this.#view = view;
    if (hasMoved) this.deselect();
    else this.#draw();
  }

  deselect() {
    this.#selected = "";
    this.#held = undefined;
    this.#promotion.hidden = true;
    this.#draw();
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const square = this.#squareAt(event);
    if (event.button !== 0 || this.#moveTo(square)) return;
    this.#wasSelected = square === this.#selected;
    this.deselect();
    if (!this.#view?.position.legal.some(({ uci }) => uci.startsWith(square))) return;
    this.#selected = square;
    this.#held = this.#point(event);
    this.#element.setPointerCapture(event.pointerId);
    this.#draw();
  }

  /** @param {PointerEvent} event */
  #release(event) {
    if (!this.#held) return;
    this.#held = undefined;
    const square = this.#squareAt(event);
    if (this.#moveTo(square)) return;
    if (square === this.#selected && !this.#wasSelected) this.#draw();
    else this.deselect();
  }

  /** Plays the selected piece's move to a square, or asks what it promotes to. @param {string} square */
  #moveTo(square) {
    if (!this.#view || !this.#selected) return false;
    const { legal, fen } = this.#view.position;
    const moves = legal.filter(({ uci }) => uci.startsWith(this.#selected + square));
    if (moves.length === 0) return false;
    this.deselect();
    if (moves.length === 1) {
      this.#play(moves[0].uci);
      return true;
    }
    const choices = Object.entries(PIECE_NAMES).map(([role, name]) => {
      const picture = svg("svg", { class: "board", viewBox: "0 0 100 100" }, piece(whiteToMove(fen) ? role.toUpperCase() : role, 0, 0));
      return html("button", { "data-uci": moves[0].uci.slice(0, 4) + role, "aria-label": name }, picture);
    });
    this.#promotion.replaceChildren(...choices);
    this.#promotion.hidden = false;
    choices[0].focus();
    return true;
  }

  /** @param {PointerEvent} event @returns {[number, number]} */
  #point({ clientX, clientY }) {
    const { left, top, width } = this.#element.getBoundingClientRect();
    return [((clientX - left) * 800) / width, ((clientY - top) * 800) / width];
  }

  /** Off the board, it is no square's name. @param {PointerEvent} event */
  #squareAt(event) {
    const [column, row] = this.#point(event).map((at) => Math.floor((this.#view?.flipped ? 800 - at : at) / 100));
    return `${"abcdefgh"[column]}${8 - row}`;
  }

  /** @param {string} square @returns {[number, number]} */
  #corner(square) {
    const [x, y] = [(square.charCodeAt(0) - 97) * 100, (8 - Number(square[1])) * 100];
    return this.#view?.flipped ? [700 - x, 700 - y] : [x, y];
  }

  #draw() {
    if (!this.#view) return;
    const { position, lastMove, report } = this.#view;
    const placed = [...pieces(position.fen)];
    const king = placed.find(([, letter]) => letter === (whiteToMove(position.fen) ? "K" : "k"));
    /** @param {string | false | undefined} square @param {string} kind */
    const tint = (square, kind) => {
      if (!square) return [];
      const [x, y] = this.#corner(square);
      return [svg("rect", { class: kind, x, y, width: 100, height: 100 })];
    };
    const coordinates = [..."abcdefgh"].flatMap((file, index) => {
      const [x, y] = this.#corner(file + (index + 1));
      return [svg("text", { class: "coordinate", x: x + 85, y: 794 }, file), svg("text", { class: "coordinate", x: 3, y: y + 19 }, String(index + 1))];
    });
    const held = this.#held;
    const inHand = (/** @type {[string, string]} */ [square]) => held && square === this.#selected;
    this.#element.replaceChildren(
      svg("rect", { width: 800, height: 800, fill: "url(#squares)" }),
      ...[tint(lastMove?.uci.slice(0, 2), "last"), tint(lastMove?.uci.slice(2, 4), "last")].flat(),
      ...[tint(position.check && king?.[0], "check"), tint(this.#selected, "selected")].flat(),
      ...coordinates,
      ...placed.filter((one) => !inHand(one)).map(([square, letter]) => piece(letter, ...this.#corner(square))),
      ...(this.#selected ? this.#targets(position, report) : this.#arrows(report)),
      ...(held ? placed.filter(inHand).map(([, letter]) => piece(letter, held[0] - 50, held[1] - 50)) : []),
    );
    this.#element.ariaLabel = `The board: ${position.fen}`;
  }

  /** Where the selected piece can go, each with the class of that move. @param {Position} position @param {Report} [report] */
  #targets(position, report) {
    const moves = position.legal.filter(({ uci }) => uci.startsWith(this.#selected) && !/[rbn]/.test(uci.slice(4)));
    return moves.map(({ uci }) => {
      const [x, y] = this.#corner(uci.slice(2, 4));
      const kind = report?.moves.find((move) => move.uci === uci)?.class;
      const mark = svg("text", { x: x + 50, y: y + 59 }, kind ? MARKS[kind] || "✓" : "");
      return svg("g", { class: `target ${kind ?? ""}` }, svg("circle", { cx: x + 50, cy: y + 50, r: 21 }), mark);
    });
  }

  /** @param {Report} [report] */
  #arrows(report) {
    const good = report?.moves.filter((move) => move.class === "ok").slice(0, GOOD_ARROWS) ?? [];
    const tempting = report?.risk?.traps.filter((trap) => trap.probability >= TEMPTING) ?? [];
    return [...tempting, ...good].map((move) => {
      const [[x, y], [toX, toY]] = [this.#corner(move.uci.slice(0, 2)), this.#corner(move.uci.slice(2, 4))];
      const [angle, neck] = [(Math.atan2(toY - y, toX - x) * 180) / Math.PI, Math.hypot(toX - x, toY - y) - 42];
      const shape = [svg("line", { x1: 22, x2: neck }), svg("path", { d: `M${neck} -22l36 22-36 22z` })];
      return svg("g", { class: `arrow ${move.class}`, transform: `translate(${x + 50} ${y + 50}) rotate(${angle})` }, ...shape);
    });
  }
}
