// Offers Stockfish to a user on the daemon's own machine, while the built-in engine stands in for it.

import { find, setText } from "../parts/dom.js";
import * as api from "./api.js";
import { attempt } from "./notices.js";

/** @param {api.Engines} daemon */
export function offerStockfish(daemon) {
  const offer = find(document, "#install", HTMLElement);
  const button = find(offer, ".primary", HTMLButtonElement);
  offer.hidden = !daemon.can_install || sessionStorage.getItem("no install") !== null;
  find(offer, ".quiet", HTMLElement).addEventListener("click", () => {
    sessionStorage.setItem("no install", "");
    offer.hidden = true;
  });
  button.addEventListener("click", () =>
    attempt(async () => {
      const label = button.textContent ?? "";
      button.disabled = true;
      setText(button, "Downloading…");
      try {
        await api.installStockfish();
        // What the page shows was judged by the other engine.
        location.reload();
      } finally {
        button.disabled = false;
        setText(button, label);
      }
    }),
  );
}
