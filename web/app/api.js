// The daemon's routes, and the shapes of their answers. A call outlasts a restart, a full queue and a missing token.

import { askForToken, showConnection } from "./notices.js";

/** @import { Arrow } from "../parts/board.js" */
/** @import { Move, MoveClass, Playthrough } from "../parts/tree.js" */
/** @import { Report } from "./document.js" */
/**
 * @typedef {Record<string, unknown>} Query
 * @typedef {Playthrough & {tags: [string, string][], result: string | null, chess960: boolean}} WholeGame
 * @typedef {{id: string, game: number, path: string[], action: string, text?: string}} Change
 * @typedef {{revision: number, name: string, game: WholeGame, last: Change | null, titles: string[], faults: string[]}} Edit
 * @typedef {{fen: string, opening: string | null, ending: string | null, check: string | null, legal: Move[], named: Move}} Choices
 * @typedef {{san: string, uci: string, class: MoveClass, eval: string, loss: string, chance: string | null}} Row
 * @typedef {{line: Move[], class: MoveClass, chance: string | null, reason: string}} Trap
 * @typedef {{line: Move[], reach: string, risk: string, trap: Trap, best: Move}} Critical
 * @typedef {{index: number, verdict: string, summary: string, critical: Critical[]}} Forecast
 * @typedef {object} Played
 * @property {string} uci
 * @property {MoveClass} class
 * @property {boolean} is_mistake
 * @property {string} remark
 * @property {string | null} headline
 * @property {string | null} cost
 * @property {number} win_loss
 * @property {string | null} warning
 * @property {Move[]} refutation
 * @property {Move[]} better
 * @typedef {object} Verdict
 * @property {string} engine
 * @property {number} depth
 * @property {string | null} eval
 * @property {number} lead
 * @property {number | null} gauge
 * @property {number | null} sharpness
 * @property {Record<MoveClass | "legal", number>} counts
 * @property {string | null} risk
 * @property {string | null} peers
 * @property {{rating: number, blunder: number}[]} by_rating
 * @property {string[]} circumstances
 * @property {Trap[]} traps
 * @property {Arrow[]} arrows
 * @property {Row[]} moves
 * @property {Played | null} played
 * @property {Played[]} others
 * @typedef {{look: string, moves: string[]}} Known
 * @typedef {{step: number, known: Known, verdict: Verdict, warnings: string[]}} Judged
 * @typedef {Judged | {step: number, forecast: Forecast | null} | {done: true} | {error: {message: string}}} News
 * @typedef {object} Job
 * @property {string} id
 * @property {"running" | "done" | "failed" | "cancelled"} state
 * @property {number} done
 * @property {number} total
 * @property {{error: {message: string}}[]} errors
 * @property {string[]} warnings
 * @typedef {{id: string, kind: string, name: string, changed: number, state: Job["state"], request: Query}} Work
 * @typedef {object} Engines
 * @property {{name: string}[]} engines
 * @property {number | null} depth
 * @property {number | null} rating
 * @property {boolean} can_install
 * @property {number} max_depth
 * @property {number} max_upload_bytes
 * @typedef {{right: number, missed: number}} Tally
 * @typedef {{id: number, kind: string, title: string, task: string, game: WholeGame}} Question
 * @typedef {{standing: string, tally: Tally, due: number, question: Question | null}} Drill
 * @typedef {{text: string, outcome: string | null, played: Move | null, tally: Tally}} Reaction
 * @typedef {{name: string, games: number, actual: number, expected: number, interval: [number, number] | null}} Errors
 * @typedef {object} Player
 * @property {string} name
 * @property {number} games
 * @property {number} reviewed
 * @property {number} cards
 * @property {number} due
 * @property {{dropped: number}} drills
 * @property {{month: string, errors: Errors, themes: Errors[]}[]} months
 * @property {string[]} sources
 * @property {number} uploads
 * @property {Record<string, {file: string | null, edits: number} | null>} repertoires
 * @typedef {{side: string, fen: string, moves: string[]}} Addition
 * @typedef {{additions: (Addition & {text: string})[]}} Additions
 */

const RETRY_MILLISECONDS = 1000;

export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {unknown} error @param {number} status */
export function isRefusal(error, status) {
  return error instanceof Refusal && error.status === status;
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Aborting closes the connection, which frees the engines. @param {string} route @param {RequestInit} request */
async function send(route, request) {
  for (;;) {
    const token = sessionStorage.getItem("token");
    const headers = new Headers(token ? { authorization: `Bearer ${ascii(token)}` } : {});
    const response = await fetch(`v1/${route}`, { ...request, headers }).catch(() => undefined);
    request.signal?.throwIfAborted();
    showConnection(Boolean(response));
    if (response?.ok) return response;
    if (!response || response.status === 429) await pause(RETRY_MILLISECONDS);
    else if (response.status !== 401) throw new Refusal(response.status, (await response.json()).error.message);
    else if (token === sessionStorage.getItem("token"))
      sessionStorage.setItem("token", await askForToken(Boolean(token)));
  }
}

/** A header holds nothing else, and nor does any token. @param {string} text */
function ascii(text) {
  return text.replace(/[^!-~]/g, "?");
}

/** @param {Query} [query] @param {AbortSignal} [signal] */
const requestOf = (query, signal) => ({ method: query ? "POST" : "GET", body: JSON.stringify(query), signal });

/** An answer that breaks off is asked for again. @param {string} route @param {RequestInit} request @returns {Promise<Blob>} */
async function whole(route, request) {
  const body = await (await send(route, request)).blob().catch(() => undefined);
  request.signal?.throwIfAborted();
  return body ?? whole(route, request);
}

/** @param {string} route @param {Query} [query] @param {AbortSignal} [signal] */
async function call(route, query, signal) {
  const text = await (await whole(route, requestOf(query, signal))).text();
  signal?.throwIfAborted();
  return JSON.parse(text);
}

/** The lines of an answer as they come. They just end if it breaks off. @param {string} route @param {Query | undefined} query @param {AbortSignal} signal */
async function* linesOf(route, query, signal) {
  const reader = (await send(route, requestOf(query, signal))).body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ;) {
    const chunk = await reader?.read().catch(() => undefined);
    signal.throwIfAborted();
    if (!chunk || chunk.done) return;
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    yield* lines;
  }
}

/** A route with the user's text in it. @param {TemplateStringsArray} parts @param {...(string | number)} names */
export const route = (parts, ...names) => String.raw({ raw: parts }, ...names.map(encodeURIComponent));

/** @type {() => Promise<Engines>} */
export const engines = () => call("engines");
/** @type {() => Promise<Engines>} */
export const installStockfish = () => call("engines/install", {});
/** @type {(query: Query) => Promise<{titles: string[], game: WholeGame}>} */
export const games = (query) => call("games", query);
/** @type {(query: Query) => Promise<Choices>} */
export const moves = (query) => call("moves", query);
/** @type {(words: string) => Promise<{openings: {eco: string, name: string}[]}>} */
export const openings = (words) => call(route`openings?words=${words}`);
/** @type {(query: Query, signal: AbortSignal) => Promise<Verdict>} */
export const verdict = (query, signal) => call("verdict", query, signal);
/** @type {(query: Query, signal: AbortSignal) => Promise<Move>} */
export const reply = (query, signal) => call("reply", query, signal);
/** @type {(query: Query) => Promise<Job>} */
export const submit = (query) => call("jobs", query);
/** @type {(id: string, signal: AbortSignal) => Promise<Job>} */
export const job = (id, signal) => call(route`jobs/${id}`, undefined, signal);
/** @type {(id: string, signal: AbortSignal) => Promise<Report>} */
export const report = (id, signal) => call(route`jobs/${id}/result?format=document`, undefined, signal);
/** @type {(id: string, format: string) => Promise<Blob>} */
export const result = (id, format) => file(route`jobs/${id}/result?format=${format}`);
/** @type {(query: Query) => Promise<{id: string, notes: string[]}>} */
export const beginDrill = (query) => call("drills", query);
/** @type {(id: string, signal: AbortSignal) => Promise<Drill>} */
export const question = (id, signal) => call(route`drills/${id}`, undefined, signal);
/** @type {(id: string, question: number, move: string) => Promise<Reaction>} */
export const answer = (id, question, move) => call(route`drills/${id}`, { question, move });
/** @type {(origin: Query) => Promise<{id: string}>} */
export const beginEdit = (origin) => call("edits", origin);
/** @type {(id: string, game: number, titles: boolean) => Promise<Edit>} */
export const edit = (id, game, titles) => call(route`edits/${id}?game=${game}&titles=${String(titles)}`);
/** @type {(id: string, query: Query) => Promise<{revision: number}>} */
export const changeEdit = (id, query) => call(route`edits/${id}`, query);
/** `owner` is the route of a player or an edit. @type {(owner: string, wish?: Query) => Promise<Additions>} */
export const additions = (owner, wish) => call(`${owner}/additions`, wish);
/** @type {() => Promise<{work: Work[]}>} */
export const allWork = () => call("work");
/** @type {(id: string, renaming?: {name: string}) => Promise<Work>} */
export const work = (id, renaming) => call(route`work/${id}`, renaming);
/** @type {() => Promise<{players: string[]}>} */
export const players = () => call("players");
/** @type {(name: string, signal?: AbortSignal) => Promise<Player>} */
export const player = (name, signal) => call(route`players/${name}`, undefined, signal);
/** @type {(name: string, signal: AbortSignal) => Promise<Report>} */
export const playersReport = (name, signal) => call(route`players/${name}?format=document`, undefined, signal);
/** @type {(query: Query) => Promise<Player & {notes?: string[]}>} */
export const addPlayer = (query) => call("players", query);
/** @type {(input: string) => Promise<{players: string[]}>} */
export const importPlayer = (input) => call("imports", { input });
/** @type {(route: string) => Promise<Blob>} */
export const file = (route) => whole(route, {});
/** It cancels a job, and deletes anything else. @type {(route: string) => Promise<unknown>} */
export const remove = (route) => send(route, { method: "DELETE" });

/** @param {Query} query @param {AbortSignal} signal @returns {AsyncGenerator<News>} */
export async function* verdicts(query, signal) {
  for await (const line of linesOf("verdicts", query, signal)) yield JSON.parse(line);
}

/** @param {string} id @param {AbortSignal} signal @returns {AsyncGenerator<[kind: string, facts: Record<string, number>]>} */
export async function* events(id, signal) {
  let kind = "";
  for await (const line of linesOf(route`jobs/${id}/events`, undefined, signal)) {
    if (line.startsWith("event:")) kind = line.slice(6).trim();
    if (line.startsWith("data:")) yield [kind, JSON.parse(line.slice(5))];
  }
}

/** Gives the id that stands for it. @param {Blob} file @returns {Promise<string>} */
export async function upload(file) {
  const most = (await engines()).max_upload_bytes;
  if (file.size > most) throw new Error(`the file is over the limit of ${most >> 20} MB. A compressed one may fit`);
  // A file that cannot be read fails here, and is not taken for a daemon that does not answer.
  const body = await file.arrayBuffer();
  return JSON.parse(await (await whole("uploads", { method: "POST", body })).text()).id;
}
