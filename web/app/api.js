// The daemon's routes, and the shapes of their answers. A call outlasts a restart, a full queue and a missing token.

import { askForToken, showConnection } from "./notices.js";

/** @import { Arrow } from "../parts/board.js" */
/** @import { Move, MoveClass, Playthrough } from "../parts/tree.js" */
/**
 * @typedef {Record<string, unknown>} Query
 * @typedef {Playthrough & {tags: [string, string][], result: string | null, chess960: boolean}} WholeGame
 * @typedef {{titles: string[], faults: string[], game: WholeGame}} Games
 * @typedef {{fen: string, turn: string, ending: string | null, check: string | null, legal: Move[], named: Move}} Choices
 * @typedef {{san: string, uci: string, class: MoveClass, eval: string, loss: string, chance: string | null}} Row
 * @typedef {object} Played
 * @property {string} uci
 * @property {MoveClass} class
 * @property {boolean} is_mistake
 * @property {string} remark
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
 * @property {string[]} notes
 * @property {string[]} warnings
 * @property {Arrow[]} arrows
 * @property {Row[]} moves
 * @property {Played | null} played
 * @property {Played[]} others
 * @typedef {object} Job
 * @property {string} id
 * @property {"running" | "done" | "failed" | "cancelled"} state
 * @property {number} done
 * @property {number} total
 * @property {{error: {message: string}}[]} errors
 * @typedef {object} Engines
 * @property {{name: string}[]} engines
 * @property {number | null} depth
 * @property {number | null} rating
 * @property {number} max_depth
 * @property {number} max_upload_bytes
 * @typedef {{id: number, title: string, task: string, game: WholeGame}} Question
 * @typedef {{text: string, outcome: string | null, played: Move | null}} Reaction
 */

const RETRY_MILLISECONDS = 1000;

export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** Whether the daemon has forgotten a job, an upload or a drill. @param {unknown} error */
export function isGone(error) {
  return error instanceof Refusal && error.status === 410;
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

/** @param {string} route @param {Query} [query] @param {AbortSignal} [signal] */
async function call(route, query, signal) {
  const response = await send(route, { method: query ? "POST" : "GET", body: JSON.stringify(query), signal });
  return response.json();
}

/** @type {() => Promise<Engines>} */
export const engines = () => call("engines");
/** @type {(query: Query) => Promise<Games>} */
export const games = (query) => call("games", query);
/** @type {(query: Query) => Promise<Choices>} */
export const moves = (query) => call("moves", query);
/** @type {(query: Query, signal: AbortSignal) => Promise<Verdict>} */
export const verdict = (query, signal) => call("verdict", query, signal);
/** @type {(query: Query, signal: AbortSignal) => Promise<Move>} */
export const reply = (query, signal) => call("reply", query, signal);
/** @type {(query: Query) => Promise<Job>} */
export const submit = (query) => call("jobs", query);
/** @type {(id: string, signal: AbortSignal) => Promise<Job>} */
export const job = (id, signal) => call(`jobs/${encodeURIComponent(id)}`, undefined, signal);
/** @type {(query: Query) => Promise<{id: string, notes: string[]}>} */
export const beginDrill = (query) => call("drills", query);
/** @type {(id: string) => Promise<{standing: string, question: Question | null}>} */
export const question = (id) => call(`drills/${encodeURIComponent(id)}`);
/** @type {(id: string, question: number, move: string) => Promise<Reaction>} */
export const answer = (id, question, move) => call(`drills/${encodeURIComponent(id)}`, { question, move });

/** @param {string} id */
export async function cancel(id) {
  await send(`jobs/${encodeURIComponent(id)}`, { method: "DELETE" });
}

/** @param {string} id @param {string} format */
export async function result(id, format) {
  return (await send(`jobs/${encodeURIComponent(id)}/result?format=${format}`, {})).text();
}

/** @param {Query} query */
export async function pgn(query) {
  return (await send("pgn", { method: "POST", body: JSON.stringify(query) })).text();
}

/** Gives the id that stands for it. @param {Blob} file @returns {Promise<string>} */
export async function upload(file) {
  const most = (await engines()).max_upload_bytes;
  if (file.size > most) throw new Error(`the file is over the limit of ${most >> 20} MB. A compressed one may fit`);
  // A file that cannot be read fails here, and is not taken for a daemon that does not answer.
  const body = await file.arrayBuffer();
  return (await (await send("uploads", { method: "POST", body })).json()).id;
}
