// Draws a report from the daemon's JSON, with the same elements as a written page has.

import { button, html, svg } from "../parts/dom.js";
import { enliven } from "../parts/report.js";
import { analyse } from "./draft.js";
import { attempt, inOurWords } from "./notices.js";
import { linesPlot } from "./plots.js";

/** @import { Arrow } from "../parts/board.js" */
/** @import { Playthrough } from "../parts/tree.js" */
/** @import { Addition } from "./api.js" */
/** @import { LinesPlot } from "./plots.js" */
/**
 * @typedef {{kind: "words", text: string, tone: string} | {kind: "bar", share: number} | {kind: "ratio", low: number, ratio: number, high: number, tone: string}} Span
 * @typedef {{section?: string, position?: {game: number, step: number, arrows: Arrow[]}}} Link
 * @typedef {{level: number, text: Span[], facts: Span[], details: Span[][], caption: Span[][], link: Link | null, addition: Addition | null}} Entry
 * @typedef {{title: Span[], entries: Entry[], total: number, boards: number}} List
 * @typedef {{text: Span[], value: number | null, link: Link | null}} Cell
 * @typedef {{title: string, is_folded: boolean, columns: {name: string, is_numeric: boolean}[], rows: Cell[][]}} Table
 * @typedef {{paragraph?: Span[], fields?: [string, Span[]][], table?: Table, list?: List, plot?: LinesPlot, page_only?: Block[]}} Block
 * @typedef {{games: Playthrough[], gauge: string, opens_at: Link | null}} Games
 * @typedef {{id: string, heading: string, viewer: Games | null, blocks: Block[], is_detail: boolean}} Section
 * @typedef {{title: string, lead: string[], notes: string[], viewer: Games | null, sections: Section[], rating: number | null, side: string | null}} Report
 * @typedef {(addition: Addition) => Node} Offer The controls that add to a repertoire.
 */

const NOTES_IN_SIGHT = 2;

/** Where a ratio from a quarter to four lies on a logarithmic scale. @param {number} ratio */
const place = (ratio) => `${50 + 24 * Math.max(-2, Math.min(2, Math.log2(ratio)))}%`;

/** @param {Span} span @returns {Node | string} */
function spanOf(span) {
  if (span.kind === "bar") return html("meter", { value: span.share, "aria-hidden": "true" });
  if (span.kind === "ratio") {
    const peers = svg("line", { class: "peers", x1: "50%", x2: "50%", y2: "100%" });
    const interval = svg("line", { x1: place(span.low), x2: place(span.high), y1: "50%", y2: "50%" });
    const ratio = svg("circle", { cx: place(span.ratio), cy: "50%", r: 5 });
    return svg("svg", { class: `gauge ${span.tone}`, "aria-hidden": "true" }, peers, interval, ratio);
  }
  if (span.tone === "fen") return "";
  if (span.tone === "address")
    return html("a", { href: span.text, rel: "noreferrer", target: "_blank" }, "Open on its site");
  return span.tone === "plain" ? span.text : html("span", { class: span.tone }, span.text);
}

/** @param {Span[]} text @param {string} [kind] */
const paragraph = (text, kind = "") => html("p", { class: kind }, ...text.map(spanOf));

/** @param {Link | null} link @returns {Record<string, string | number>} */
function placeOf(link) {
  if (!link?.position) return {};
  const { game, step, arrows } = link.position;
  return { "data-game": game, "data-step": step, "data-arrows": arrows.map((arrow) => arrow.join(":")).join(" ") };
}

/** @param {Span[]} text @param {Link | null} link */
function linked(text, link) {
  const words = text.map(spanOf);
  if (link?.position) return [html("button", { type: "button", ...placeOf(link) }, ...words)];
  if (!link?.section) return words;
  // The address is the page's state, so it cannot name a section.
  const jump = button(
    "",
    () => jump.closest(".report")?.querySelector(`[data-id="${link.section}"]`)?.scrollIntoView(),
    { class: "link" },
  );
  jump.append(...words);
  return [jump];
}

/** @param {Table} table */
function tableOf({ title, is_folded, columns, rows }) {
  /** @param {number} column */
  const kind = (column) => (columns[column].is_numeric ? "" : "words");
  const head = columns.map(({ name }, column) =>
    html("th", { class: kind(column) }, html("button", { type: "button" }, name)),
  );
  /** @param {Cell} cell @param {number} column */
  const cellOf = ({ text, value, link }, column) =>
    html("td", { class: kind(column), ...(value !== null && { "data-value": value }) }, ...linked(text, link));
  const body = html("tbody", {}, ...rows.map((row) => html("tr", {}, ...row.map(cellOf))));
  const table = html(
    "div",
    { class: "scroll", tabindex: 0 },
    html("table", {}, html("thead", {}, html("tr", {}, ...head)), body),
  );
  return title ? html("details", is_folded ? {} : { open: "" }, html("summary", {}, title), table) : table;
}

/** @param {List} list @param {Offer} [offer] */
function listOf({ title, entries, total, boards }, offer) {
  /** @param {Entry} entry */
  const wordsOf = ({ text, link, facts, details, addition }) => [
    ...linked(text, link),
    ...(facts.length > 0 ? [" ", html("span", { class: "facts" }, ...facts.map(spanOf))] : []),
    ...details.map((detail) => paragraph(detail)),
    ...(addition && offer ? [offer(addition)] : []),
  ];
  const withoutBoard = entries.findIndex(({ link }, index) => index === boards || !link?.position);
  const drawn = entries.slice(0, withoutBoard < 0 ? undefined : withoutBoard);
  const figures = drawn.map((one) =>
    html("figure", {}, html("figcaption", {}, ...wordsOf(one), ...one.caption.map((line) => paragraph(line)))),
  );
  const items = entries.slice(drawn.length).map((one) => html("li", { "data-level": one.level }, ...wordsOf(one)));
  return [
    title.length > 0 && paragraph(title, "title"),
    figures.length > 0 && html("div", { class: "moments" }, ...figures),
    items.length > 0 && html("ul", { class: "entries", tabindex: 0 }, ...items),
    total > entries.length &&
      html("p", { class: "faint" }, `There are ${total - entries.length} more, which are rarer.`),
  ].filter((part) => part !== false);
}

/** @param {Block} block @param {Offer} [offer] @returns {Node[]} */
function blockOf(block, offer) {
  if (block.paragraph) return [paragraph(block.paragraph)];
  if (block.table) return [tableOf(block.table)];
  if (block.list) return listOf(block.list, offer);
  if (block.plot) return [linesPlot(block.plot)];
  if (!block.fields) return block.page_only?.flatMap((inner) => blockOf(inner, offer)) ?? [];
  const fields = block.fields.flatMap(([name, value]) => [
    ...(name ? [html("dt", {}, name)] : []),
    html("dd", {}, ...value.map(spanOf)),
  ]);
  return [html("dl", { class: "fields" }, ...fields)];
}

/** @type {WeakMap<Element, Playthrough[]>} */
const gamesOf = new WeakMap();

/** Links inside the element lead to these games. @template {HTMLElement} Scope @param {Scope} scope @param {Games | null} viewer */
export function withGames(scope, viewer) {
  if (viewer) gamesOf.set(scope, viewer.games);
  scope.toggleAttribute("data-scope", Boolean(viewer));
  return scope;
}

/** @param {Games} viewer */
const viewerOf = ({ gauge, opens_at }) => html("div", { class: "viewer", "data-gauge": gauge, ...placeOf(opens_at) });

/** @param {Section} section @param {Offer} [offer] */
export function sectionOf({ id, heading, viewer, blocks, is_detail }, offer) {
  const title = heading ? [html("h2", {}, heading)] : [];
  const body = [...(viewer ? [viewerOf(viewer)] : []), ...blocks.flatMap((block) => blockOf(block, offer))];
  const parts = is_detail ? [html("details", {}, html("summary", {}, ...title), ...body)] : [...title, ...body];
  return withGames(html("section", { class: "card", "data-id": id }, ...parts), viewer);
}

/** The first are always in sight, since one may say that the result is not whole. @param {string[]} notes */
export function notesOf(notes) {
  const all = notes.map((note) => html("p", { class: "note" }, inOurWords(note)));
  const rest = all.length > NOTES_IN_SIGHT + 1 ? all.splice(NOTES_IN_SIGHT) : [];
  const folded = html("details", {}, html("summary", {}, `${rest.length} more notes`), ...rest);
  return html("div", { class: "notes" }, ...all, rest.length > 0 ? folded : "");
}

/** It must be on the page already. @param {Element} root @param {Report} report */
export function bringToLife(root, { rating }) {
  enliven(
    root,
    (scope) => gamesOf.get(scope) ?? [],
    (step, game) => attempt(() => analyse(step, game, rating)),
  );
}

/** All but its title. @param {Report} report @param {Offer} [offer] */
export function reportOf({ lead, notes, viewer, sections }, offer) {
  const cards = sections.map((section) => sectionOf(section, offer));
  const desk =
    viewer &&
    withGames(html("div", { class: "desk" }, viewerOf(viewer), html("div", { class: "lists" }, ...cards)), viewer);
  const top = html("section", { class: "lead" }, ...lead.map((words) => html("p", {}, words)), notesOf(notes));
  return html("div", { class: "report" }, top, ...(desk ? [desk] : cards));
}
