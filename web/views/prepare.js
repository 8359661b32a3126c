// Prepare: a repertoire against an opponent, or a search for sharp lines.

import { attempt } from "../app/notices.js";
import { Study } from "../app/study.js";
import { find } from "../parts/dom.js";

export function prepare() {
  const study = new Study("prepare", "positions");
  study.complete = (query, form) =>
    query.task === "prepare" ? { ...query, no_repertoire: form.field("keep").value === "nothing" } : query;
  find(study.root, "[data-action=practise]", HTMLElement).addEventListener("click", () =>
    attempt(() => study.practise("pgn", "there is no line to practise")),
  );
  return study;
}
