// Opens games: a pasted text, a link of this page, or a file of many. What was on the board stays in the history.

import { find, html } from "../parts/dom.js";
import { lineThrough } from "../parts/tree.js";
import * as api from "./api.js";
import { onChoice } from "./files.js";
import { onSubmit } from "./forms.js";
import { allSteps, Game, lineValues } from "./game.js";
import { attempt } from "./notices.js";
import * as outbox from "./outbox.js";

/** @import { Changes } from "./address.js" */
/** @import { Draft } from "./draft.js" */

/** A longer text is a file's. */
const LONGEST_GAME = 200_000;
const OWN_LINK = /^https?:\S*(#(?:analyse\b|(?:fen|moves|rating|ply)=)\S*)$/;

export class Opener {
  #text;
  #choice;
  #open;
  #edit = "";

  /** @param {HTMLElement} root @param {(game: Changes) => void} open */
  constructor(root, open) {
    this.#open = open;
    this.#text = find(root, "#pasted", HTMLTextAreaElement);
    this.#choice = find(root, "#games", HTMLSelectElement);
    const form = find(root, "#opener", HTMLFormElement);

    onSubmit(form, () => attempt(() => this.#openField()));
    this.#text.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey) return;
      event.preventDefault();
      form.requestSubmit();
    });
    onChoice(find(form, "[type=file]", HTMLInputElement), ([file]) => attempt(() => this.#openFile(file, file.name)));
    this.#choice.addEventListener("change", () => {
      open({ edit: this.#edit, game: this.#choice.selectedIndex, ply: 0 });
      this.#choice.blur();
    });
    addEventListener("paste", ({ target, clipboardData }) => {
      if (root.hidden || (target instanceof Element && target.closest("input, textarea"))) return;
      this.#text.value = clipboardData?.getData("text") ?? "";
      form.requestSubmit();
    });
  }

  /** Lists the games of its file. @param {Draft} draft */
  show({ id, titles, place }) {
    if (id !== this.#edit) this.#choice.replaceChildren(...titles.map((title) => html("option", {}, title)));
    this.#edit = id;
    this.#choice.hidden = titles.length < 2;
    this.#choice.selectedIndex = place;
  }

  /** The text stays in its field unless it opens. Then the keys are the board's again. */
  async #openField() {
    const typed = this.#text.value;
    if (!typed.trim()) return;
    await this.#openText(typed.trim());
    if (this.#text.value !== typed) return;
    this.#text.value = "";
    this.#text.blur();
  }

  /** @param {string} text */
  async #openText(text) {
    const link = text.match(OWN_LINK);
    if (link) return location.assign(link[1]);
    if (text.length > LONGEST_GAME) return this.#openFile(new Blob([text]));
    const read = await api.games({ moves: text }).catch(async (error) => {
      // It may be several games, which only a file's reader takes.
      const several = await api.games({ input: text }).catch(() => undefined);
      if (!several || several.titles.length < 2) throw error;
    });
    if (!read) return this.#openFile(new Blob([text]));
    const game = new Game(read.game);
    const steps = allSteps(game.start);
    const isPlain =
      steps.length === lineThrough(game.start).length &&
      steps.every(({ marks, uci, parent }) => !marks.written && (uci || !parent));
    if (isPlain && game.tags.size === 0 && !game.isOver)
      return this.#open({ ...lineValues(game.current), chess960: game.chess960 });
    await this.#keep({ moves: text }, {});
  }

  /** @param {Blob} file @param {string} [name] */
  async #openFile(file, name) {
    await this.#keep({ input: [await api.upload(file)], name }, { ply: 0 });
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  }

  /** @param {api.Query} origin @param {Changes} place */
  async #keep(origin, place) {
    const edit = outbox.newId();
    await api.changeEdit(edit, { origin });
    this.#open({ edit, ...place });
  }
}
