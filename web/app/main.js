// Shows the view that the address names.

import { find } from "../parts/dom.js";
import { Analyse } from "../views/analyse.js";
import { audit } from "../views/audit.js";
import { Drill } from "../views/drill.js";
import { Home } from "../views/home.js";
import { lines } from "../views/lines.js";
import { prepare } from "../views/prepare.js";
import { review } from "../views/review.js";
import { Spar } from "../views/spar.js";
import { address, flush, follow, lastAddressOf } from "./address.js";
import * as api from "./api.js";
import { onDrop } from "./files.js";
import { offerStockfish } from "./install.js";
import { attempt, clearProblem, complain } from "./notices.js";
import { sendLeftovers } from "./outbox.js";
import * as players from "./players.js";

/** @import { Cause, View } from "./address.js" */

/** Parts that several forms have are written once, as templates. */
function fillInTemplates() {
  for (const slot of document.querySelectorAll("[data-part]")) {
    slot.replaceWith(
      find(document, `template#${slot.getAttribute("data-part")}`, HTMLTemplateElement).content.cloneNode(true),
    );
  }
}

async function start() {
  fillInTemplates();
  const daemon = await api.engines();
  offerStockfish(daemon);
  await players.load().catch(complain);
  sendLeftovers();
  /** @type {Map<string, View>} */
  const views = new Map(
    Object.entries({
      home: new Home(),
      analyse: new Analyse(daemon),
      lines: lines(),
      prepare: prepare(),
      audit: audit(),
      review: review(),
      train: new Drill(),
      spar: new Spar(daemon),
    }),
  );
  let open = "";

  /** @param {Cause} cause */
  const show = (cause) => {
    const { view, values } = address;
    if (!views.has(view)) return location.replace("#home");
    if (view !== open) {
      const left = views.get(open);
      open = view;
      left?.leave?.();
      if (left) clearProblem();
      scrollTo(0, 0);
    }
    for (const name of views.keys()) {
      find(document, `#${name}-view`, HTMLElement).hidden = name !== view;
      const link = find(document, `nav [data-view=${name}]`, HTMLAnchorElement);
      link.href = lastAddressOf(name);
      link.setAttribute("aria-current", name === view ? "page" : "false");
      if (name === view) document.title = `${link.textContent} – line_sharpness`;
    }
    (async () => views.get(view)?.show(values, cause))().catch(complain);
  };

  // A link is followed from the address as it now is, and to where its view now is.
  addEventListener("click", ({ target }) => {
    const link = target instanceof Element && target.closest("a[href^='#']");
    if (!(link instanceof HTMLAnchorElement)) return;
    flush();
    if (link.dataset.view) link.href = lastAddressOf(link.dataset.view);
  });
  // A browser has few connections to one daemon, so a tab that is hidden gives its own up.
  document.addEventListener("visibilitychange", () => (document.hidden ? views.get(open)?.leave?.() : show("back")));
  addEventListener("pagehide", () => views.get(open)?.leave?.());
  addEventListener("focus", () => (async () => views.get(open)?.refresh?.())().catch(complain));
  addEventListener("keydown", (event) => views.get(open)?.press?.(event));
  onDrop((files) => {
    const inputs = [...document.querySelectorAll(`#${open}-view [type=file][data-drop]`)];
    const input = inputs.find((one) => !one.closest("form")?.closest("[hidden]"));
    if (!(input instanceof HTMLInputElement)) return;
    input.closest(".asking")?.setAttribute("open", "");
    input.files = files;
    input.dispatchEvent(new Event("change"));
  });
  follow(show);
}

attempt(start);
