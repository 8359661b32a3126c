// Brings a report to life. Its boards and moves are drawn as they come into view, so a long one opens at once.

import { Board } from "./board.js";
import { find, html, onPick } from "./dom.js";
import { linkMoves } from "./notation.js";
import { sortBy } from "./sort.js";
import { unpack } from "./tree.js";
import { Viewer } from "./viewer.js";

/** @import { Arrow } from "./board.js" */
/** @import { Playthrough, Step } from "./tree.js" */
/** @import { Analyse } from "./viewer.js" */

/** @type {WeakMap<Element, Viewer>} */
const viewers = new WeakMap();
/** The part of a report that was pressed last. @type {Element | undefined} */
let active;

/** @param {HTMLElement} link */
function destination({ dataset: { game, step, arrows = "" } }) {
  const pairs = arrows.split(" ").filter(Boolean);
  return {
    game: Number(game ?? 0),
    step: Number(step ?? 0),
    arrows: /** @type {Arrow[]} */ (pairs.map((arrow) => arrow.split(":"))),
  };
}

/** Acts on each element once, when it is near the screen. It gives a function that acts on the rest at once.
 * @param {Iterable<Element>} elements @param {(element: Element) => void} action */
function whenNear(elements, action) {
  const waiting = new Set(elements);
  /** @param {Element} element */
  const wake = (element) => {
    observer.unobserve(element);
    if (waiting.delete(element)) action(element);
  };
  const observer = new IntersectionObserver(
    (entries) => entries.forEach(({ isIntersecting, target }) => isIntersecting && wake(target)),
    { rootMargin: "100%" },
  );
  waiting.forEach((element) => observer.observe(element));
  [...waiting].slice(0, 1).forEach(wake);
  return () => waiting.forEach(wake);
}

/**
 * One viewer's games, and the links into them. Without a viewer, the links lead to the analysis board.
 * @param {Element} scope @param {Playthrough[]} games @param {Analyse} [analyse]
 */
function enlivenScope(scope, games, analyse) {
  const holder = scope.querySelector(".viewer");
  if (games.length === 0) return holder?.remove();
  /** @type {Step[][]} */
  const unpacked = [];
  /** @param {number} game */
  const stepsOf = (game) => (unpacked[game] ??= unpack(games[game]));
  const viewer = holder instanceof HTMLElement ? new Viewer(holder, games, stepsOf, analyse) : undefined;
  if (viewer && holder instanceof HTMLElement) {
    // A board that would only show the start shows the first finding.
    const isAtStart = destination(holder).step === 0 && scope.matches(".desk");
    const first = isAtStart ? scope.querySelector("section:first-child figure button[data-step]") : null;
    const { game, step, arrows } = destination(first instanceof HTMLElement ? first : holder);
    viewer.show(game, stepsOf(game)[step], arrows, first?.textContent ?? undefined);
    viewers.set(scope, viewer);
  }
  /** @param {number} game @param {Step} step @param {Arrow[]} [arrows] @param {string} [words] */
  const open = (game, step, arrows, words) => {
    if (!viewer) return analyse?.(step, games[game]);
    viewer.show(game, step, arrows, words);
    holder?.querySelector(".board")?.scrollIntoView({ block: "nearest" });
  };
  onPick(scope, "button[data-step]", (link) => {
    const { game, step, arrows } = destination(link);
    open(game, stepsOf(game)[step], arrows, link.closest("td") ? undefined : (link.textContent ?? ""));
  });

  /** @param {Element} entry */
  const linkWords = (entry) => {
    const link = entry.querySelector("button[data-step]");
    if (!(link instanceof HTMLElement)) return;
    const { game, step, arrows } = destination(link);
    // An entry that is only a line has each of its moves to press.
    if (entry.matches("li") && arrows.length === 0) {
      const line = html("span", { class: "line" }, ...[...link.childNodes].map((node) => node.cloneNode(true)));
      linkMoves(line, stepsOf(game)[step], (other) => open(game, other));
      if (line.querySelectorAll(".move").length > 1) link.replaceWith(line);
    }
    /** @param {Text} text */
    const isLink = (text) => Boolean(text.parentElement?.closest("button, a"));
    linkMoves(entry, stepsOf(game)[step], (other) => open(game, other), isLink);
  };
  for (const figure of scope.querySelectorAll("figure")) {
    const link = find(figure, "button[data-step]", HTMLElement);
    const { game, step, arrows } = destination(link);
    const board = new Board();
    board.show({ step: stepsOf(game)[step], flipped: games[game].flipped ?? false, arrows });
    board.element.addEventListener("click", () => link.click());
    figure.prepend(board.element);
  }
  whenNear(scope.querySelectorAll("figure, li"), linkWords);
  for (const kind of ["pointerdown", "focusin"]) scope.addEventListener(kind, () => (active = scope));
}

/** The keys go to the board that was pressed last, or else to the first on the screen. @param {Element} report @param {KeyboardEvent} event */
export function press(report, event) {
  /** @param {Element} scope */
  const isInSight = (scope) => {
    const { top, bottom } = scope.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  };
  const scopes = [...report.querySelectorAll("[data-scope]")].filter((scope) => viewers.has(scope));
  const scope = scopes.find((one) => one === active && isInSight(one)) ?? scopes.find(isInSight) ?? scopes[0];
  viewers.get(scope)?.stepper.press(event);
}

/** Gives a function that draws all that is still waiting.
 * @param {Element} report @param {(scope: Element) => Playthrough[]} gamesOf @param {Analyse} [analyse] */
export function enliven(report, gamesOf, analyse) {
  onPick(report, "th", sortBy);
  return whenNear(report.querySelectorAll("[data-scope]"), (scope) => enlivenScope(scope, gamesOf(scope), analyse));
}

/** For a written page, which has its games in its own text. */
export function enlivenPage() {
  const drawAll = enliven(document.body, (scope) => JSON.parse(find(scope, "script", HTMLScriptElement).text));
  addEventListener("keydown", (event) => press(document.body, event));
  addEventListener("beforeprint", () => {
    drawAll();
    for (const details of document.querySelectorAll("details")) details.open = true;
  });
}
