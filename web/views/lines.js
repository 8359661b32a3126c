// Lines: openings side by side, or the choices after one.

import * as api from "../app/api.js";
import { complain } from "../app/notices.js";
import { Study } from "../app/study.js";
import { button, find, html, onPick } from "../parts/dom.js";

const MOST_SUGGESTED = 12;

export function lines() {
  const study = new Study("lines", "positions");
  const field = study.form().field("lines");
  const search = find(study.root, "[type=search]", HTMLInputElement);
  const found = find(study.root, ".found", HTMLElement);
  const usual = [...found.children];
  const typed = () =>
    field.value
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);

  study.complete = (query) => {
    if (field.value.trim().startsWith("[")) return { ...query, lines: [field.value] };
    return typed().length > 1 ? { ...query, lines: typed() } : { ...query, lines: [], after: typed()[0] };
  };
  onPick(found, "button", ({ textContent }) => {
    field.value = [...new Set([...typed(), textContent?.trim()])].join("\n");
    field.dispatchEvent(new Event("input", { bubbles: true }));
  });
  const suggest = async () => {
    const words = search.value.trim();
    if (!words) return found.replaceChildren(...usual);
    const names = new Set((await api.openings(words)).openings.map(({ name }) => name));
    if (words !== search.value.trim()) return;
    const shortest = [...names].sort((one, other) => one.length - other.length).slice(0, MOST_SUGGESTED);
    found.replaceChildren(...shortest.map((name) => button(name, () => {}, { class: "chip" })));
    if (names.size === 0) found.append(html("p", { class: "faint" }, "No opening has such a name."));
  };
  search.addEventListener("input", () => suggest().catch(complain));
  search.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    found.querySelector("button")?.click();
  });
  return study;
}
