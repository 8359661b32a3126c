// Changes to a repertoire: an answer to a gap, or a move in place of an unsound one. Each is saved at once.

import { button, find, html, setText } from "../parts/dom.js";
import * as api from "./api.js";
import { Game } from "./game.js";
import { ask, attempt } from "./notices.js";
import { Table } from "./table.js";

/** @import { Move } from "../parts/tree.js" */

const dialog = find(document, "#own-move", HTMLDialogElement);
const table = new Table();
find(dialog, ".seat", HTMLElement).append(table.element, table.form);

/**
 * Has the user play a move after these. One that the coach would warn of must be confirmed.
 * @param {api.Addition} place @param {(move: Move) => void} onChosen @returns {Promise<Move | undefined>}
 */
async function askForMove({ fen, moves, side }, onChosen) {
  const game = new Game((await api.games({ fen, moves: moves.slice(0, -1) })).game);
  dialog.showModal();
  /** @type {Move | undefined} */
  const move = await new Promise((resolve) => {
    dialog.onclose = () => resolve(undefined);
    /** @param {unknown} _ @param {Move} move */
    const play = (_, move) => {
      resolve(move);
      dialog.close();
      return undefined;
    };
    table.show({ game, flipped: side === "black", play });
  });
  if (!move) return undefined;
  onChosen(move);
  const { played } = await api.verdict({ ...game.query(game.current), move: move.uci }, new AbortController().signal);
  const isWanted = !played?.warning || (await ask(`${played.headline}. ${played.cost}.`, "Keep it anyway"));
  return isWanted ? move : undefined;
}

/** Whether both are about one place. @param {api.Addition} one @param {api.Addition} other */
function isSamePlace(one, other) {
  /** @param {api.Addition} addition */
  const placeOf = ({ side, fen, moves }) => [side, ...fen.split(" ").slice(0, 4), ...moves.slice(0, -1)].join();
  return placeOf(one) === placeOf(other);
}

export class Additions {
  /** Lists all that was added, each with a way to take it out. */
  element = html("div", { class: "chips" });
  /** @type {api.Additions["additions"]} */
  #all = [];
  /** @type {(() => void)[]} */
  #drawers = [];
  #owner;

  /** @param {string} owner The route of the player or the edit that has the repertoire. */
  constructor(owner) {
    this.#owner = owner;
  }

  /** @param {api.Addition & {remove?: boolean}} [wish] */
  async exchange(wish) {
    this.#all = (await api.additions(this.#owner, wish)).additions;
    /** @param {api.Additions["additions"][0]} addition */
    const chip = ({ text, ...place }) => {
      const name = `${place.side === "white" ? "White" : "Black"}: ${text}`;
      const remove = () => attempt(() => this.exchange({ ...place, remove: true }));
      return button(`${name} ×`, remove, { class: "chip", "aria-label": `Take out ${name}` });
    };
    this.element.replaceChildren(...(this.#all.length > 0 ? ["Your changes:"] : []), ...this.#all.map(chip));
    for (const draw of this.#drawers) draw();
  }

  /** The controls for one suggestion. @param {api.Addition} place */
  offer(place) {
    const [suggested, replaces] = [place.moves.at(-1), place.moves.length === 1];
    const chooseOwn = async () => {
      const move = await askForMove(place, ({ san }) => setText(saved, `The engine is checking ${san}…`)).finally(draw);
      if (move) await this.exchange({ ...place, moves: [...place.moves.slice(0, -1), move.san] });
    };
    const accept = button(
      `${replaces ? "Replace it with" : "Answer with"} ${suggested}`,
      () => attempt(() => this.exchange(place)),
      { class: "accept" },
    );
    const own = button("My own move…", () => attempt(chooseOwn), { class: "own" });
    const undo = button("Take it out", () => attempt(() => this.exchange({ ...place, remove: true })), {
      class: "undo",
    });
    const saved = html("span", { class: "ok", role: "status" });
    const draw = () => {
      const added = this.#all.find((one) => isSamePlace(one, place));
      setText(saved, added ? `✓ Saved: ${added.text}` : "");
      [accept.hidden, undo.hidden] = [Boolean(added), !added];
    };
    this.#drawers.push(draw);
    draw();
    return html("div", { class: "buttons addition" }, saved, accept, own, undo);
  }
}
