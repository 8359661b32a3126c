// Review: a player against their peers, and their mistakes.

import * as api from "../app/api.js";
import { Study } from "../app/study.js";
import { attempt } from "../app/notices.js";
import { find } from "../parts/dom.js";

export function review() {
  const study = new Study("review", "moves");
  study.prepare = async ({ id }) => {
    const isEmpty = (await api.result(id, "homework")).size === 0;
    for (const part of study.root.querySelectorAll(".homework")) part.toggleAttribute("hidden", isEmpty);
    find(study.root, ".no-homework", HTMLElement).hidden = !isEmpty;
    return undefined;
  };
  find(study.root, "[data-action=practise]", HTMLElement).addEventListener("click", () =>
    attempt(() => study.practise("homework", "no mistake in these games makes a puzzle")),
  );
  return study;
}
