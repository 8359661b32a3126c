// Changes on their way to the library. Each stays in the browser until the daemon has it, so a reload loses none.

import * as api from "./api.js";
import { complain } from "./notices.js";

const PREFIX = "outbox ";
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let sent = 0;

export function newId() {
  return [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {string} key @param {string} id @param {api.Query} query */
function deliver(key, id, query) {
  const delivery = queue.then(async () => {
    try {
      const saved = await api.changeEdit(id, query);
      localStorage.removeItem(key);
      return saved;
    } catch (error) {
      // What the daemon could not write, as on a full disk, is sent again at the next visit.
      if (!api.isRefusal(error, 502)) localStorage.removeItem(key);
      throw error;
    }
  });
  queue = delivery.catch(() => {});
  return delivery;
}

/** They arrive in the order in which they were sent. @param {string} id @param {api.Query} query */
export function send(id, query) {
  const key = `${PREFIX}${Date.now()} ${String(++sent).padStart(6, "0")} ${id}`;
  localStorage.setItem(key, JSON.stringify([id, query]));
  return deliver(key, id, query);
}

export function settled() {
  return queue;
}

export function sendLeftovers() {
  for (const key of Object.keys(localStorage).sort()) {
    if (!key.startsWith(PREFIX)) continue;
    const [id, query] = JSON.parse(localStorage.getItem(key) ?? "[]");
    deliver(key, id, query).catch(complain);
  }
}
