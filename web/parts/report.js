// Brings a written report to life. Its boards are drawn as they come into view, so a long one opens at once.

import { Board } from "./board.js";
import { find, onPick } from "./dom.js";
import { sortBy } from "./sort.js";
import { Viewer } from "./viewer.js";

/** @import { Arrow } from "./board.js" */
/** @import { Playthrough } from "./tree.js" */
/** @import { LinkTo } from "./viewer.js" */

/** @param {HTMLElement} link */
function destination({ dataset: { game, step, arrows = "" } }) {
  return {
    game: Number(game ?? 0),
    step: Number(step ?? 0),
    arrows: /** @type {Arrow[]} */ (
      arrows
        .split(" ")
        .filter(Boolean)
        .map((arrow) => arrow.split(":"))
    ),
  };
}

/** One viewer's games, and the links into them. @param {Element} scope @param {LinkTo} [linkTo] */
function enlivenScope(scope, linkTo) {
  /** @type {Playthrough[]} */
  const games = JSON.parse(find(scope, "script", HTMLScriptElement).text);
  const holder = find(scope, ".viewer", HTMLElement);
  holder.hidden = games.length === 0;
  if (holder.hidden) return;
  const viewer = new Viewer(holder, games, linkTo);
  const opening = destination(holder);
  viewer.show(opening.game, opening.step, opening.arrows);

  /** @param {HTMLElement} link */
  const follow = (link) => {
    const { game, step, arrows } = destination(link);
    viewer.show(game, step, arrows, link.closest("td") ? undefined : (link.textContent ?? ""));
    holder.querySelector(".board")?.scrollIntoView({ block: "nearest" });
  };
  for (const figure of scope.querySelectorAll("figure")) {
    const link = find(figure, "button[data-step]", HTMLElement);
    const { game, step, arrows } = destination(link);
    const board = new Board();
    board.show({ step: viewer.stepsOf(game)[step], flipped: games[game].flipped ?? false, arrows });
    board.element.addEventListener("click", () => link.click());
    figure.prepend(board.element);
  }
  onPick(scope, "button[data-step]", follow);
  if (scope instanceof HTMLElement) {
    scope.tabIndex = -1;
    scope.addEventListener("keydown", (event) => viewer.stepper.press(event));
  }
}

/** @param {Element} report @param {LinkTo} [linkTo] */
export function enliven(report, linkTo) {
  const waiting = new Set(report.querySelectorAll("[data-scope]"));
  /** @param {Element} scope */
  const wake = (scope) => waiting.delete(scope) && enlivenScope(scope, linkTo);
  const observer = new IntersectionObserver(
    (entries) => entries.forEach(({ isIntersecting, target }) => isIntersecting && wake(target)),
    { rootMargin: "100%" },
  );
  [...waiting].slice(0, 1).forEach(wake);
  waiting.forEach((scope) => observer.observe(scope));
  onPick(report, "th", sortBy);
  addEventListener("beforeprint", () => {
    waiting.forEach(wake);
    for (const details of report.querySelectorAll("details")) details.open = true;
  });
}
