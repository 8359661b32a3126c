// The daemon's routes, and the shapes of their answers.

/**
 * @typedef {{cp?: number, mate?: number}} Eval
 * @typedef {"ok" | "inaccurate" | "bad"} MoveClass
 * @typedef {{san: string, uci: string}} Move
 * @typedef {Move & {eval: Eval, loss: number, class: MoveClass, depth: number, probability?: number}} ScoredMove
 * @typedef {Move & {probability: number, loss: number, class: MoveClass, refutation: string[]}} Trap
 * @typedef {{fen: string, status: string, check: boolean, played: Move | null, legal: Move[]}} Position
 * @typedef {{chess960: boolean, positions: Position[]}} Line
 * @typedef {object} Report
 * @property {{name: string}} engine
 * @property {number} depth
 * @property {Eval | null} eval
 * @property {Record<MoveClass | "legal", number>} counts
 * @property {number | null} sharpness
 * @property {[number, number] | null} sharpness_range
 * @property {string[]} flags
 * @property {ScoredMove[]} moves
 * @property {{rating: number, blunder: number, expected_loss: number, traps: Trap[]}} [risk]
 * @typedef {{fen?: string, moves?: string | string[], chess960?: boolean, engine?: string, depth?: number, rating?: number}} Query
 */

export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {string} token */
export function signIn(token) {
  sessionStorage.setItem("token", token.trim());
}

/** @param {string} route @param {Query} [query] @param {AbortSignal} [signal] */
async function call(route, query, signal) {
  const token = sessionStorage.getItem("token");
  const headers = new Headers(token ? { authorization: `Bearer ${token}` } : {});
  const response = await fetch(`v1/${route}`, { method: query ? "POST" : "GET", body: query && JSON.stringify(query), headers, signal });
  const answer = await response.json();
  if (!response.ok) throw new Refusal(response.status, answer.error.message);
  return answer;
}

/** @returns {Promise<{engines: {name: string}[], depth: number | null, max_depth: number}>} */
export function engines() {
  return call("engines");
}

/** @param {Query} query @returns {Promise<Line>} */
export function parse(query) {
  return call("parse", query);
}

/**
 * Aborting closes the connection, which frees the engines. A busy daemon is asked again.
 * @param {Query} query @param {AbortSignal} signal @returns {Promise<Report>}
 */
export async function analyse(query, signal) {
  for (;;) {
    try {
      return await call("position", query, signal);
    } catch (error) {
      if (!(error instanceof Refusal && error.status === 429)) throw error;
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
  }
}
