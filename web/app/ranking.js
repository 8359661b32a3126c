// The candidate moves of a position, ranked by how sharp the game is after each.

import { button, find, html } from "../parts/dom.js";
import * as api from "./api.js";
import { Progress } from "./job.js";
import { attempt, messageOf } from "./notices.js";

/** @import { Game } from "./game.js" */
/** @import { Terms } from "./judge.js" */
/** @typedef {{san: string[], eval: {cp?: number, mate?: number} | null, forecast: {index: number, mistakes: {white: number, black: number}} | null}} Line */

export class Ranking {
  #progress = new Progress("positions");
  #start;
  #table;
  /** What is asked about the position on the board. The tab keeps its job under this. */
  #question = "";
  /** @type {() => Promise<api.Choices>} */
  #choices = () => Promise.reject(new Error("there is no position"));
  #following = new AbortController();
  #play;

  /** @param {HTMLElement} root @param {(uci: string) => void} play */
  constructor(root, play) {
    this.#play = play;
    this.#start = find(root, ".primary", HTMLButtonElement);
    this.#table = find(root, "table", HTMLTableElement);
    this.#start.after(this.#progress.element);
    this.#start.addEventListener("click", () =>
      attempt(async () => {
        const question = this.#question;
        sessionStorage.setItem(question, (await api.submit(JSON.parse(question))).id);
        if (question === this.#question) this.#follow();
      }),
    );
  }

  /** @param {Game} game @param {Terms} terms */
  show(game, terms) {
    const line = game.query(game.current);
    const question = JSON.stringify({ task: "compare", after: [line.fen, ...line.moves].join(" "), ...terms });
    if (question === this.#question) return;
    [this.#question, this.#choices] = [question, () => api.moves(line)];
    this.#follow();
  }

  leave() {
    this.#question = "";
    this.#following.abort();
  }

  #follow() {
    this.#following.abort();
    const { signal } = (this.#following = new AbortController());
    const id = sessionStorage.getItem(this.#question);
    this.#progress.say("");
    this.#table.hidden = true;
    this.#start.hidden = Boolean(id);
    if (!id) return;
    this.#draw(id, signal).catch((error) => {
      if (signal.aborted) return;
      this.#progress.say(messageOf(error));
      this.#start.hidden = false;
    });
  }

  /** @param {string} id @param {AbortSignal} signal */
  async #draw(id, signal) {
    const { state } = await this.#progress.follow(id, signal);
    this.#start.hidden = state === "done";
    if (state === "failed") return;
    /** @type {{lines: Line[]}} */
    const { lines } = JSON.parse(await (await api.result(id, "json")).text());
    const { legal } = await this.#choices();
    signal.throwIfAborted();
    lines.sort((one, other) => (other.forecast?.index ?? 0) - (one.forecast?.index ?? 0));
    const rows = lines.map(({ san, eval: score, forecast }) => {
      const move = legal.find((one) => one.san === san.at(-1));
      const pawns =
        score?.cp === undefined ? `#${score?.mate ?? ""}` : `${score.cp > 0 ? "+" : ""}${(score.cp / 100).toFixed(2)}`;
      const figures = [
        forecast && `${forecast.index.toFixed(2)}×`,
        pawns,
        forecast?.mistakes.white.toFixed(1),
        forecast?.mistakes.black.toFixed(1),
      ];
      const name = button(san.at(-1) ?? "", () => move && this.#play(move.uci));
      return html("tr", {}, html("td", {}, name), ...figures.map((figure) => html("td", {}, figure ?? "")));
    });
    this.#table.tBodies[0].replaceChildren(...rows);
    this.#table.hidden = false;
  }
}
