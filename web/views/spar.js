// Spar: a game against the model of a person, with a coach if one is wanted. The address has all of it.

import { address, addressOf, change, go } from "../app/address.js";
import * as api from "../app/api.js";
import { Form } from "../app/forms.js";
import { Game, lineValues } from "../app/game.js";
import { lineOf } from "../app/lines.js";
import { complain } from "../app/notices.js";
import { Table } from "../app/table.js";
import { find, html, ignoreSecondClicks, onPick, setText } from "../parts/dom.js";
import { MoveList } from "../parts/movelist.js";
import { isWhitesMove, moveName, pathTo } from "../parts/tree.js";

/** @import { Cause, Changes, Values } from "../app/address.js" */
/** @import { Mark } from "../parts/board.js" */
/** @import { Step } from "../parts/tree.js" */

/** A reply that comes at once is easy to miss. */
const LEAST_THINKING = 350;
const USUAL_RATING = 1500;

export class Spar {
  #root = find(document, "#spar-view", HTMLElement);
  #form = new Form(
    find(this.#root, "form[data-game]", HTMLFormElement),
    ({ rating, coach }) => change("spar", { rating, coach }),
    () => this.#begin(),
  );
  #status = find(this.#root, "#spar-status", HTMLElement);
  #better = find(this.#root, "#spar-better", HTMLElement);
  #playOn = find(this.#root, "[data-action=on]", HTMLElement);
  #table = new Table();
  #list = new MoveList((step) => location.assign(this.#analysisOf(step, address.values)));
  #game = Game.usual();
  /** The state of the address that is being acted on. */
  #state = "";
  #thinking = new AbortController();
  #usualRating;

  /** @param {api.Engines} daemon */
  constructor(daemon) {
    this.#usualRating = daemon.rating ?? USUAL_RATING;
    this.#form.field("rating").setAttribute("placeholder", String(this.#usualRating));
    find(this.#root, ".seat", HTMLElement).append(this.#table.element);
    find(this.#root, ".controls", HTMLElement).append(this.#table.form);
    find(this.#root, ".along", HTMLElement).append(this.#list.element);
    ignoreSecondClicks(find(this.#root, ".controls", HTMLElement));
    onPick(this.#root, "[data-action=back]", () => this.#takeBack());
    this.#playOn.addEventListener("click", () => {
      this.leave();
      change("spar", { heard: this.#game.current.ply });
    });
  }

  /** @param {Values} values @param {Cause} cause */
  show(values, cause) {
    // An address without values is a new game, which has its coach.
    if (Object.keys(values).length === 0)
      return (change("spar", { side: "white", coach: true }), this.#form.show(address.values));
    if (cause !== "own") this.#form.show(values);
    setText(find(this.#root, ".summary h2", HTMLElement), `Against a player rated ${this.#rating(values)}`);
    const { fen, moves, side, heard, coach } = values;
    const state = JSON.stringify([fen, moves, side, heard, coach]);
    if (state === this.#state) return;
    this.leave();
    this.#state = state;
    const { signal } = (this.#thinking = new AbortController());
    this.#goOn(values, signal).catch((error) => {
      if (signal.aborted) return;
      complain(error);
      this.#draw(values, "The game cannot go on from here.", false);
      this.#playOn.hidden = false;
    });
  }

  leave() {
    this.#state = "";
    this.#thinking.abort();
  }

  async #begin() {
    const { start, ...values } = this.#form.values;
    const { current } = new Game((await api.games({ moves: start })).game);
    go("spar", { ...values, start, ...lineValues(current), heard: current.ply });
  }

  /** A field that is empty or half typed does not stop the game. @param {Values} values */
  #rating({ rating }) {
    return Number(rating) >= 100 && Number(rating) <= 4000 ? Math.round(Number(rating)) : this.#usualRating;
  }

  /** @param {Step} step @param {Values} values */
  #analysisOf(step, values) {
    const line = { ...lineValues(this.#game.current), ply: pathTo(step).length - 1 };
    return addressOf("analyse", { ...line, flip: values.side === "black", rating: this.#rating(values) });
  }

  /** @param {Step} step @param {Changes} [more] */
  #moveTo(step, more = {}) {
    this.#game.current = step;
    step.children = [];
    change("spar", { ...lineValues(step), heard: "", ...more });
  }

  /** Has the coach look at our move, lets the model reply if it is its turn, and says how the game stands. @param {Values} values @param {AbortSignal} signal */
  async #goOn(values, signal) {
    const { fen = "", moves = "", side, coach, heard } = values;
    if (JSON.stringify(lineValues(this.#game.current)) !== JSON.stringify({ fen, moves })) {
      this.#draw(values, "", false);
      const { game } = await api.games({ moves: `${fen} ${moves}`.trim() });
      signal.throwIfAborted();
      this.#game = new Game(game);
    }
    const game = this.#game;
    const {
      current,
      current: { parent },
    } = game;
    const isOurs = isWhitesMove(current) === (side === "black");
    const last = parent ? `${moveName(current)}. ` : "";
    this.#draw(values, last + (isOurs ? "Your move." : ""), isOurs);
    const { ending } = await this.#table.choices(game, current);
    signal.throwIfAborted();
    if (ending) return this.#draw(values, last + ending, false);
    if (isOurs) return;
    if (coach && parent && heard !== String(current.ply)) {
      this.#draw(values, "The coach is looking.", false);
      const { played } = await api.verdict(
        { ...game.query(parent), move: current.uci, rating: this.#rating(address.values), likely: true },
        signal,
      );
      if (played?.warning) {
        this.#draw(values, `Coach: ${played.headline}. ${played.cost}.`, false, ["bad", "?"]);
        const instead = () => {
          parent.children = [];
          this.#moveTo(Game.follow(parent, played.better[0]));
        };
        this.#better.replaceChildren(
          html("span", {}, "Better is "),
          lineOf(parent.ply, played.better.slice(0, 1), instead),
        );
        this.#playOn.hidden = false;
        return;
      }
    }
    this.#draw(values, "Your opponent is thinking.", false);
    const [reply] = await Promise.all([
      api.reply({ ...game.query(current), rating: this.#rating(address.values) }, signal),
      api.pause(LEAST_THINKING),
    ]);
    signal.throwIfAborted();
    this.#moveTo(Game.follow(current, reply));
  }

  /** The game as it was stays in the history. */
  #takeBack() {
    const isBlack = address.values.side === "black";
    const ours = pathTo(this.#game.current)
      .slice(0, -1)
      .findLast((step) => isWhitesMove(step) === isBlack);
    if (!ours) return;
    this.#game.current = ours;
    ours.children = [];
    go("spar", { ...address.values, ...lineValues(ours), heard: "" });
  }

  /** @param {Values} values @param {string} status @param {boolean} isOpen @param {Mark} [mark] */
  #draw(values, status, isOpen, mark) {
    const game = this.#game;
    setText(this.#status, status);
    this.#status.className = mark?.[0] ?? "";
    this.#better.replaceChildren();
    this.#playOn.hidden = true;
    /** @type {import("../app/table.js").Play} */
    const play = (from, move) =>
      void (from === this.#game.current && address.view === "spar" && this.#moveTo(Game.follow(from, move)));
    this.#table.show({ game, flipped: values.side === "black", play: isOpen ? play : undefined, mark });
    this.#list.build(game.start);
    this.#list.point(game.current);
    find(this.#root, ".controls a", HTMLAnchorElement).href = this.#analysisOf(game.current, values);
  }
}
