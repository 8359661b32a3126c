// A board that is played on, by pointer or by typing. The daemon says which moves are legal.

import { PIECE_NAMES, pieceShape } from "../parts/board.js";
import { button, html, svg } from "../parts/dom.js";
import { Stage } from "../parts/stage.js";
import { isWhitesMove, SIGNS } from "../parts/tree.js";
import * as api from "./api.js";
import { onSubmit } from "./forms.js";
import { attempt, complain } from "./notices.js";
import { Pointer } from "./pointer.js";

/** @import { Arrow, Mark } from "../parts/board.js" */
/** @import { Move, Step } from "../parts/tree.js" */
/** @import { Game } from "./game.js" */
/**
 * A move belongs to the position in which it was entered, wherever the board is by the time that it is known.
 * It gives the step from which the next move that was typed goes on.
 * @typedef {(from: Step, move: Move) => Step | undefined | Promise<Step | undefined>} Play
 * @typedef {{game: Game, flipped: boolean, play?: Play, arrows?: Arrow[], rows?: api.Row[], mark?: Mark, hasBar?: boolean}} Setting
 */

/** @param {Move} move @param {string} from @param {string} to */
function joins({ uci, onto }, from, to) {
  return uci.startsWith(from) && (uci.slice(2, 4) === to || onto === to);
}

export class Table {
  #stage = new Stage();
  #board = this.#stage.board;
  #promotion = html("div", { class: "promotion card", role: "group", "aria-label": "Promote to", hidden: "" });
  #input = html("input", {
    "aria-label": "A move to play",
    placeholder: "Type a move",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  element = html("div", { class: "playable" }, this.#stage.element, this.#promotion);
  form = html("form", { class: "buttons typing" }, this.#input, html("button", {}, "Play"));
  /** @type {WeakMap<Step, Promise<api.Choices>>} */
  #asked = new WeakMap();
  /** Of the step that is shown, once they have come. @type {api.Choices | undefined} */
  #choices;
  /** @type {Setting | undefined} */
  #setting;
  /** @type {Step | undefined} */
  #step;
  /** The moves that were typed in a position, and are still on their way. @type {Map<Step, Promise<Step | undefined>>} */
  #typed = new Map();
  #pointer = new Pointer(this.#board, {
    mayPick: (square) => this.#isMovers(square),
    drop: (from, to) => this.#drop(from, to),
    redraw: () => this.#draw(),
  });

  constructor() {
    onSubmit(this.form, () => {
      const typed = this.#input.value.trim();
      this.#input.value = "";
      if (typed) attempt(() => this.#type(typed));
    });
    this.#board.element.addEventListener("pointerdown", () => (this.#promotion.hidden = true), { capture: true });
    addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || this.#promotion.hidden) return;
      event.preventDefault();
      this.#promotion.hidden = true;
    });
  }

  /** @param {Game} game @param {Step} step */
  choices(game, step) {
    const asked = this.#asked.get(step) ?? api.moves(game.query(step));
    this.#asked.set(step, asked);
    return asked;
  }

  /** Without `play`, no move can be made. @param {Setting} setting */
  show(setting) {
    this.#setting = setting;
    const step = setting.game.current;
    if (step !== this.#step) {
      this.#step = step;
      this.#choices = this.#pointer.held = undefined;
      this.#pointer.selected = "";
      this.#promotion.hidden = true;
      this.choices(setting.game, step).then((choices) => {
        if (step !== this.#step) return;
        this.#choices = choices;
        this.#draw();
      }, complain);
    }
    this.#draw();
  }

  /** @param {string} uci */
  playUci(uci) {
    return this.#playMatching((move) => move.uci === uci);
  }

  #draw() {
    if (!this.#setting || !this.#step) return;
    const { flipped, arrows, rows, mark, hasBar = false } = this.#setting;
    const { selected, held } = this.#pointer;
    const moves = selected ? (this.#choices?.legal ?? []).filter(({ uci }) => uci.startsWith(selected)) : [];
    /** @type {[string, string, string][]} */
    const targets = moves
      .filter(({ uci }) => ["", "q"].includes(uci.slice(4)))
      .map(({ uci }) => {
        const kind = rows?.find((row) => row.uci === uci)?.class;
        return [uci.slice(2, 4), kind ?? "", kind ? SIGNS[kind] || "✓" : ""];
      });
    const check = this.#choices?.check;
    this.#stage.show(
      { step: this.#step, flipped, arrows: selected ? [] : arrows, check, selected, targets, mark },
      hasBar,
    );
    if (held) this.#board.drag(held);
  }

  /** @param {string} square */
  #isMovers(square) {
    const letter = this.#board.pieces.get(square);
    if (!letter || !this.#step || !this.#setting?.play) return false;
    return /[a-z]/.test(letter) === isWhitesMove(this.#step);
  }

  /** @param {string} from @param {string} to */
  #drop(from, to) {
    // Until the legal moves have come, anything may be one that does not pick up another piece.
    const mayBeLegal = this.#choices?.legal.some((move) => joins(move, from, to)) ?? !this.#isMovers(to);
    if (mayBeLegal) this.#playMatching((move) => joins(move, from, to));
    return mayBeLegal;
  }

  /** @param {(move: Move) => boolean} isMeant */
  #playMatching(isMeant) {
    const [step, setting] = [this.#step, this.#setting];
    attempt(async () => {
      if (!setting || !step) return;
      const moves = (await this.choices(setting.game, step)).legal.filter(isMeant);
      if (moves.length === 1) await setting.play?.(step, moves[0]);
      else if (moves.length > 1 && step === this.#step) this.#askForPromotion(moves, step);
    });
  }

  /** @param {Move[]} moves @param {Step} step */
  #askForPromotion(moves, step) {
    const choices = [..."qrbn"].map((role) => {
      const choice = button("", () => this.playUci(moves[0].uci.slice(0, 4) + role), {
        "aria-label": PIECE_NAMES[role],
      });
      const letter = isWhitesMove(step) ? role : role.toUpperCase();
      choice.append(svg("svg", { class: "board", viewBox: "0 0 100 100", "aria-hidden": "true" }, pieceShape(letter)));
      return choice;
    });
    this.#promotion.replaceChildren(...choices);
    this.#promotion.hidden = false;
    choices[0].focus();
  }

  /** Several moves may be typed at once, or one after another before the first is known. @param {string} typed */
  async #type(typed) {
    const [shown, setting] = [this.#step, this.#setting];
    if (!shown || !setting) return;
    const isOneMove =
      /^(\d+\.+)?\s*[a-h][1-8]\s+[a-h][1-8]\w?$/.test(typed) &&
      this.#isMovers(typed.replace(/^[\d.\s]+/, "").slice(0, 2));
    const words = isOneMove ? [typed] : typed.split(/\s+/).filter((word) => !/^\d+\.+$/.test(word));
    const earlier = this.#typed.get(shown) ?? Promise.resolve(shown);
    const playing = earlier.then(async (step) => {
      for (const [index, move] of words.entries()) {
        try {
          if (!step || !setting.play) throw new Error("no move can be played now");
          step = await setting.play(step, (await api.moves({ ...setting.game.query(step), move })).named);
          if (step) this.#typed.set(step, end);
        } catch (error) {
          // What is refused goes back into the field.
          this.#input.value ||= words.slice(index).join(" ");
          throw error;
        }
      }
      return step;
    });
    /** @type {Promise<Step | undefined>} */
    const end = playing.catch(() => undefined);
    this.#typed.set(shown, end);
    try {
      await playing;
    } finally {
      for (const [step, pending] of this.#typed) if (pending === end) this.#typed.delete(step);
    }
  }
}
