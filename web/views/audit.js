// Audit: what is wrong with a repertoire. It is changed in the library, and the user's own file only by a download.

import { Additions } from "../app/additions.js";
import { go } from "../app/address.js";
import * as api from "../app/api.js";
import { download } from "../app/files.js";
import { attempt } from "../app/notices.js";
import { Study } from "../app/study.js";
import { find, onPick } from "../parts/dom.js";

export function audit() {
  const study = new Study("audit", "positions");
  /** The route of the repertoire as it now is. */
  let pgn = "";

  // The same files are the same edit, so a new audit has what was added to them.
  study.complete = async (query, form) => {
    if (!query.input) return query;
    const files = form.files("input");
    const [[first, , isEdit]] = files;
    const name = files.map(([, name]) => name).join(", ");
    return { ...query, input: isEdit ? first : (await api.beginEdit({ input: query.input, name })).id };
  };

  study.prepare = async ({ request: { input, player }, report: { side } }) => {
    const owner = input ? api.route`edits/${String(input)}` : api.route`players/${String(player)}`;
    const additions = new Additions(owner);
    // The file or the player may have been deleted since.
    const isThere = await additions.exchange().then(
      () => true,
      () => false,
    );
    pgn = input ? `${owner}/pgn` : `${owner}/repertoires/${side}`;
    for (const part of study.root.querySelectorAll("[data-action]")) part.toggleAttribute("hidden", !isThere);
    find(study.root, ".added", HTMLElement).replaceChildren(additions.element);
    return isThere ? (place) => additions.offer(place) : undefined;
  };

  /** @type {Record<string, () => unknown>} */
  const actions = {
    again: () => study.form().element.requestSubmit(),
    save: async () => download("repertoire.pgn", await api.file(pgn)),
    practise: async () => {
      const { report: { side, rating } = {}, request: { player } = {} } = study.shown ?? {};
      const { id } = await api.beginDrill({ input: await api.upload(await api.file(pgn)), side, rating, player });
      go("train", { drill: id, rating });
    },
  };
  onPick(study.root, "[data-action]", ({ dataset }) => attempt(actions[dataset.action ?? ""]));
  return study;
}
