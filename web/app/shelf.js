// Earlier work: plans, audits, reviews, comparisons and games, to open, rename or delete.

import { button, html } from "../parts/dom.js";
import { addressOf } from "./address.js";
import * as api from "./api.js";
import { ask, attempt } from "./notices.js";

/** What each kind is called, and the view that shows it. @type {Record<string, [string, string]>} */
const KINDS = {
  prepare: ["Plan", "prepare"],
  find: ["Lines", "prepare"],
  audit: ["Audit", "audit"],
  review: ["Review", "review"],
  compare: ["Comparison", "lines"],
  edit: ["Game", "analyse"],
};
const AT_FIRST = 6;

export class Shelf {
  #list = html("ul", { class: "shelf" });
  #more = button("Show all", () => attempt(() => this.show((this.#most = Infinity))));
  element = html("section", { class: "card", hidden: "" }, html("h2", {}, "Earlier work"), this.#list, this.#more);
  #most = AT_FIRST;

  /** Gives all that the daemon keeps. */
  async show(most = this.#most) {
    const { work } = await api.allWork();
    const listed = work.filter(({ kind, state }) => kind in KINDS && state !== "failed");
    this.#list.replaceChildren(...listed.slice(0, most).map((one) => this.#row(one)));
    this.element.hidden = listed.length === 0;
    this.#more.hidden = listed.length <= most;
    return work;
  }

  /** @param {api.Work} work */
  #row({ id, kind, name, changed, state }) {
    const [label, view] = KINDS[kind];
    const title = name === kind ? label : name;
    const day = new Date(1000 * changed).toLocaleDateString(undefined, { dateStyle: "medium" });
    const remark = { running: ", still running", cancelled: ", stopped", done: "", failed: "" }[state];
    const rename = async () => {
      const chosen = await ask("What should it be called?", "Rename", title);
      if (chosen) await api.work(id, { name: chosen });
      await this.show();
    };
    const remove = async () => {
      if (await ask(`Delete “${title}”? This cannot be undone.`, "Delete")) await api.remove(api.route`work/${id}`);
      await this.show();
    };
    return html(
      "li",
      {},
      html(
        "div",
        {},
        html("a", { href: addressOf(view, { [kind === "edit" ? "edit" : "job"]: id }) }, title),
        html("p", { class: "legend" }, `${label}, ${day}${remark}`),
      ),
      button("Rename", () => attempt(rename), { class: "quiet", "aria-label": `Rename ${title}` }),
      button("Delete", () => attempt(remove), { class: "quiet", "aria-label": `Delete ${title}` }),
    );
  }
}
