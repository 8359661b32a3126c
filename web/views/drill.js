// Train: the day's queue, homework or a repertoire, asked move by move. The daemon keeps the drill and the progress.

import { address, addressOf, change, go } from "../app/address.js";
import * as api from "../app/api.js";
import { notesOf } from "../app/document.js";
import { Form } from "../app/forms.js";
import { Game, lineValues } from "../app/game.js";
import { attempt, messageOf } from "../app/notices.js";
import { Table } from "../app/table.js";
import { find, ignoreSecondClicks, onPick, setText } from "../parts/dom.js";
import { addStep, isWhitesMove, moveNumber, pathTo } from "../parts/tree.js";

/** @import { Cause, Values } from "../app/address.js" */
/** @import { Mark } from "../parts/board.js" */
/** @import { Move } from "../parts/tree.js" */

/** How long the board shows a move that it then leaves by itself. */
const LINGER_MILLISECONDS = 700;
/** @type {Record<string, Mark>} */
const MARKS = {
  right: ["ok", "✓"],
  also_good: ["ok", "✓"],
  wrong: ["bad", "✗"],
  not_in_repertoire: ["inaccurate", "≠"],
};

export class Drill {
  #root = find(document, "#train-view", HTMLElement);
  #form = new Form(
    find(this.#root, "form[data-drill]", HTMLFormElement),
    (values) => change("train", values),
    () => this.#begin(),
  );
  #feedback = find(this.#root, "#feedback", HTMLElement);
  #next = find(this.#root, "[data-action=next]", HTMLButtonElement);
  #table = new Table();
  #id = "";
  /** @type {api.Question | null} */
  #question = null;
  #game = Game.usual();
  #flipped = false;
  #isOpen = false;
  #asking = new AbortController();
  /** Takes a wrong move off the board. @type {(() => void) | undefined} */
  #reopen;

  constructor() {
    find(this.#root, ".seat", HTMLElement).append(this.#table.element);
    find(this.#root, ".controls", HTMLElement).append(this.#table.form);
    // A player who tries again at once does not wait for the wrong move to be taken back.
    this.#table.form.addEventListener("submit", () => this.#reopen?.(), { capture: true });
    this.#table.element.addEventListener("pointerdown", () => this.#reopen?.(), { capture: true });
    ignoreSecondClicks(find(this.#root, ".controls", HTMLElement));
    onPick(this.#root, "[data-answer]", ({ dataset }) => attempt(() => this.#answer(dataset.answer ?? "")));
    this.#next.addEventListener("click", () => attempt(() => this.#ask()));
  }

  /** @param {Values} values @param {Cause} cause */
  async show(values, cause) {
    if (cause === "own") return;
    this.#form.show(values);
    const id = values.drill ?? "";
    if (id !== this.#id || !id) {
      [this.#id, this.#question, this.#game, this.#flipped] = [id, null, Game.usual(), false];
      this.#say("", "");
      for (const part of ["#so-far", "#tally"]) setText(find(this.#root, part, HTMLElement), "");
      setText(find(this.#root, "#task", HTMLElement), id ? "Finding the next question…" : "Choose what to practise.");
      find(this.#root, ".asking", HTMLDetailsElement).open = !id;
    }
    this.#draw(false);
    if (id) await this.#ask();
  }

  leave() {
    this.#asking.abort();
  }

  async #begin() {
    const { id, notes } = await api.beginDrill(this.#form.query());
    find(this.#root, "#drill-notes", HTMLElement).replaceChildren(notesOf(notes));
    go("train", { ...this.#form.values, drill: id });
  }

  /** @param {string} text @param {string} outcome */
  #say(text, outcome) {
    setText(this.#feedback, text);
    this.#feedback.className = MARKS[outcome]?.[0] ?? "";
  }

  /** @param {api.Tally} tally @param {number} [due] */
  #showTally({ right, missed }, due) {
    const part = find(this.#root, "#tally", HTMLElement);
    if (due !== undefined) part.dataset.rest = due > 0 ? `, ${due} ${due === 1 ? "move" : "moves"} to go` : "";
    const { source, player } = address.values;
    setText(
      part,
      `${source === "player" && player ? `${player}: ` : ""}${right} right, ${missed} missed${part.dataset.rest ?? ""}`,
    );
  }

  async #ask() {
    this.leave();
    const { signal } = (this.#asking = new AbortController());
    try {
      this.#present(await api.question(this.#id, signal));
    } catch (error) {
      if (!api.isRefusal(error, 410) || signal.aborted) throw error;
      setText(find(this.#root, "#task", HTMLElement), messageOf(error));
      find(this.#root, ".asking", HTMLDetailsElement).open = true;
    }
  }

  /** @param {api.Drill} drill */
  #present({ standing, tally, due, question }) {
    if (question?.id !== this.#question?.id || !question) this.#say(question ? "" : standing, "");
    this.#question = question;
    this.#showTally(tally, due);
    setText(find(this.#root, "#task", HTMLElement), question?.task ?? "That is all for now.");
    let words = "";
    if (question) {
      const game = new Game(question.game);
      // A line that goes on keeps its steps, so that the opponent's move slides.
      if (this.#goesOnTo(game))
        this.#game.current = pathTo(game.current).slice(1).reduce(Game.follow, this.#game.start);
      else this.#game = game;
      this.#flipped = isWhitesMove(game.current);
      const moves = pathTo(game.current).slice(1);
      words = moves
        .map((step, index) => (index === 0 || isWhitesMove(step) ? moveNumber(step) : "") + step.san)
        .join(" ");
    }
    setText(find(this.#root, "#so-far", HTMLElement), [question?.title, words].filter(Boolean).join("\n"));
    this.#draw(Boolean(question));
  }

  /** @param {Game} next */
  #goesOnTo(next) {
    const [ours, theirs] = [lineValues(this.#game.current), lineValues(next.current)];
    return ours.fen === theirs.fen && theirs.moves.startsWith(`${ours.moves} `);
  }

  /** @param {string} word "hint", "show", "drop" or a move. @param {Move} [move] */
  async #answer(word, move) {
    if (!this.#isOpen || !this.#question) return;
    const [{ signal }, game, { id, kind }] = [this.#asking, this.#game, this.#question];
    const from = game.current;
    if (move) game.current = addStep(from, move);
    this.#draw(false);
    // Another tab may have answered this question, and then the open one is asked.
    const reaction = await api.answer(this.#id, id, word).catch(async (error) => {
      if (!signal.aborted) await this.#ask();
      if (!api.isRefusal(error, 409)) throw error;
    });
    if (!reaction || signal.aborted) return;
    const { text, outcome, played, tally } = reaction;
    if (word === "drop") return this.#ask();
    this.#say(text, outcome ?? "");
    this.#showTally(tally);
    if (played) game.current = Game.follow(from, played);
    this.#draw(false, MARKS[outcome ?? ""]);
    if (!played) {
      const reopen = (this.#reopen = () => {
        [this.#reopen, game.current] = [undefined, from];
        if (!signal.aborted) this.#draw(true);
      });
      if (move) await api.pause(LINGER_MILLISECONDS);
      return this.#reopen === reopen && reopen();
    }
    const [next] = await Promise.all([api.question(this.#id, signal), api.pause(LINGER_MILLISECONDS)]);
    signal.throwIfAborted();
    // What there is to read stays until the player goes on.
    const goesOn = next.question && this.#goesOnTo(new Game(next.question.game));
    if (outcome === "right" && (kind === "repertoire" ? text.length < 40 : goesOn)) return this.#present(next);
    this.#next.hidden = false;
    this.#next.focus({ preventScroll: true });
  }

  /** @param {boolean} isOpen Whether a question waits for its answer. @param {Mark} [mark] */
  #draw(isOpen, mark) {
    const [game, flipped] = [this.#game, this.#flipped];
    this.#isOpen = isOpen;
    if (isOpen && document.activeElement === this.#next && matchMedia("(hover)").matches)
      find(this.#table.form, "input", HTMLElement).focus({ preventScroll: true });
    this.#next.hidden = true;
    for (const button of this.#root.querySelectorAll("[data-answer]")) button.toggleAttribute("disabled", !isOpen);
    /** @type {import("../app/table.js").Play} */
    const play = (from, move) =>
      from === game.current && game === this.#game ? this.#answer(move.uci, move).then(() => undefined) : undefined;
    this.#table.show({ game, flipped, play: isOpen ? play : undefined, mark });
    const terms = { flip: flipped, rating: address.view === "train" && address.values.rating };
    find(this.#root, ".controls a", HTMLAnchorElement).href = addressOf("analyse", {
      ...lineValues(game.current),
      ...terms,
    });
  }
}
