// Train: homework or a repertoire, asked move by move. The daemon keeps the progress.

import { analysisAddress, writeAddress } from "../app/address.js";
import * as api from "../app/api.js";
import { choose } from "../app/files.js";
import { onSubmit, queryOf, restore, valuesOf } from "../app/forms.js";
import { Game } from "../app/game.js";
import { attempt } from "../app/notices.js";
import { Table } from "../app/table.js";
import { find, html, onPick, setText } from "../parts/dom.js";
import { isWhitesMove, lineThrough, moveNumber } from "../parts/tree.js";

/** How long the board shows a move before the next question, by its outcome. @type {Record<string, number>} */
const LINGERING = { right: 500, also_good: 1500, shown: 1500 };
const REMARKS_KEPT = 4;

export class Drill {
  #root = find(document, "#train-view", HTMLElement);
  #form = find(this.#root, "form", HTMLFormElement);
  #remarks = find(this.#root, "[role=log]", HTMLElement);
  #table = new Table(({ uci }) => this.#answer(uci));
  #id = "";
  #question = 0;
  #game = Game.usual();
  #flipped = false;
  #isOpen = false;

  constructor() {
    find(this.#root, ".seat", HTMLElement).append(this.#table.element);
    find(this.#root, ".controls", HTMLElement).prepend(this.#table.form);
    onSubmit(this.#form, () => attempt(() => this.#begin()));
    onPick(this.#root, "[data-answer]", ({ dataset }) => attempt(() => this.#answer(dataset.answer ?? "")));
  }

  /** Begins with a file that another view has made. @param {File} file @param {string} [side] */
  practise(file, side = "") {
    history.pushState(null, "", "#train");
    dispatchEvent(new PopStateEvent("popstate"));
    choose(find(this.#form, "[type=file]", HTMLInputElement), file);
    find(this.#form, "[name=side]", HTMLSelectElement).value = side;
    this.#form.requestSubmit();
  }

  /** @param {URLSearchParams} values */
  async enter(values) {
    this.#id = values.get("drill") ?? "";
    restore(this.#form, values);
    this.#draw(false);
    if (this.#id) await this.#ask();
  }

  async #begin() {
    const { id, notes } = await api.beginDrill(await queryOf(this.#form));
    writeAddress("train", { ...valuesOf(this.#form), drill: id }, { isNew: !this.#id });
    this.#id = id;
    this.#remarks.replaceChildren(...notes.map((note) => html("p", {}, note)));
    await this.#ask();
    this.#table.element.scrollIntoView({ block: "nearest" });
  }

  /**
   * A question that another tab has answered gives way to the next. A drill that the daemon has forgotten begins
   * again, if the form still has its file.
   * @param {unknown} error
   * @returns {Promise<undefined>}
   */
  async #recover(error) {
    if (error instanceof api.Refusal && error.status === 409) {
      await this.#ask();
      return undefined;
    }
    if (!api.isGone(error) || !find(this.#form, "[type=file]", HTMLInputElement).files?.length) throw error;
    await this.#begin();
    return undefined;
  }

  async #ask() {
    const state = await api.question(this.#id).catch((error) => this.#recover(error));
    if (!state) return;
    const { standing, question } = state;
    setText(find(this.#root, "#standing", HTMLElement), standing);
    setText(find(this.#root, "#task", HTMLElement), question?.task ?? "That is all for now.");
    if (question) {
      this.#question = question.id;
      this.#game = new Game(question.game);
      const [start, ...moves] = lineThrough(this.#game.start);
      this.#game.current = moves.at(-1) ?? start;
      this.#flipped = isWhitesMove(this.#game.current);
      const words = moves.map((step, index) => (index === 0 || isWhitesMove(step) ? moveNumber(step) : "") + step.san);
      setText(find(this.#root, "#so-far", HTMLElement), [question.title, words.join(" ")].filter(Boolean).join("\n"));
    }
    this.#draw(Boolean(question));
  }

  /** @param {string} move Or "hint", or "show". */
  async #answer(move) {
    if (!this.#isOpen) return;
    this.#draw(false);
    let reaction;
    try {
      reaction = await api.answer(this.#id, this.#question, move).catch((error) => this.#recover(error));
    } catch (error) {
      this.#draw(true);
      throw error;
    }
    if (!reaction) return;
    if (!reaction.played) this.#draw(true);
    const { text, outcome, played } = reaction;
    this.#remarks.prepend(html("p", { class: outcome ?? "" }, text));
    this.#remarks.children[REMARKS_KEPT]?.remove();
    if (!played) return;
    this.#game.current = Game.follow(this.#game.current, played);
    this.#draw(false);
    await api.pause(LINGERING[outcome ?? ""]);
    await this.#ask();
  }

  /** @param {boolean} isOpen Whether a question waits for its answer. */
  #draw(isOpen) {
    this.#isOpen = isOpen;
    this.#table.show({ game: this.#game, flipped: this.#flipped, isLocked: !isOpen });
    find(this.#root, ".controls a", HTMLAnchorElement).href = analysisAddress(this.#game.current, this.#flipped);
  }
}
