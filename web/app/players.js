// Who the players are, and which of them this browser was last looking at.

import { html } from "../parts/dom.js";
import * as api from "./api.js";

/** @type {string[]} */
export let names = [];

/** The one that is wanted, or else the last that was chosen. Empty if there is none. @param {string} [wanted] */
export function current(wanted) {
  const chosen = [wanted, sessionStorage.getItem("player"), localStorage.getItem("player")];
  return chosen.find((name) => name && names.includes(name)) ?? names[0] ?? "";
}

/** @param {string} name */
export function choose(name) {
  for (const storage of [sessionStorage, localStorage]) storage.setItem("player", name);
  fill();
}

/** Every form's choice of a player gets the names. A choice that needs a player is offered only if there is one. */
function fill() {
  for (const select of document.querySelectorAll("select[data-players]")) {
    if (!(select instanceof HTMLSelectElement)) continue;
    const before = select.value;
    select.replaceChildren(...names.map((name) => html("option", { value: name }, name)));
    select.dataset.usual = current();
    select.value = current(before);
  }
  for (const option of document.querySelectorAll("option[value=player]")) {
    option.toggleAttribute("hidden", names.length === 0);
    option.toggleAttribute("disabled", names.length === 0);
    const select = option.closest("select");
    if (select && option.hasAttribute("data-first"))
      select.dataset.usual = names.length > 0 ? "player" : select.options[0].value;
  }
}

export async function load() {
  names = (await api.players()).players;
  fill();
}
