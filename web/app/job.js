// Follows a job's events, and says where the button was pressed what is being waited for.

import { button, html, setText } from "../parts/dom.js";
import * as api from "./api.js";
import { attempt, inOurWords } from "./notices.js";

const RETRY_MILLISECONDS = 300;
const MOST_ERRORS_SHOWN = 5;

export class Progress {
  #status = html("p", { role: "status" });
  #bar = html("progress", { "aria-label": "Progress" });
  #stop = button("Stop", () => attempt(() => api.remove(api.route`jobs/${this.#id}`)));
  #running = html("div", { class: "buttons", hidden: "" }, this.#status, this.#bar, this.#stop);
  #alert = html("p", { class: "bad", role: "alert" });
  element = html("div", { class: "progress" }, this.#running, this.#alert);
  #id = "";
  #things;

  /** @param {string} things What the engine counts. */
  constructor(things) {
    this.#things = things;
  }

  /** @param {string} message */
  say(message) {
    this.#running.hidden = true;
    setText(this.#alert, message);
  }

  /** @param {string} words @param {number} [done] @param {number} [total] */
  #show(words, done = 0, total = 0) {
    if (total > 0) Object.assign(this.#bar, { max: total, value: done });
    else this.#bar.removeAttribute("value");
    setText(this.#status, words);
    this.#running.hidden = false;
  }

  /** @param {number} done @param {number} total */
  #showCount(done, total) {
    if (total > 0) this.#show(`The engine has looked at ${done} of ${total} ${this.#things}.`, done, total);
    else this.#show("Reading the input, and starting the engine.");
  }

  /** Gives the job once it has ended. @param {string} id @param {AbortSignal} signal @param {() => void} [onStep] */
  async follow(id, signal, onStep) {
    this.#id = id;
    this.say("");
    let job = await api.job(id, signal);
    while (job.state === "running") {
      let [positions, hasEnded] = [0, false];
      this.#showCount(job.done, job.total);
      for await (const [kind, { done, total, ply, plies, games }] of api.events(id, signal)) {
        signal.throwIfAborted();
        if (kind === "download") this.#show(`Downloading games: ${games} so far.`);
        if (kind === "position") this.#showCount(++positions, job.total);
        if (kind === "progress" && ply) this.#show(`The engine is at ply ${ply} of ${plies}.`, ply - 1, plies);
        else if (kind === "progress") this.#showCount(done, total);
        hasEnded = kind === "done";
        onStep?.();
      }
      if (!hasEnded) await api.pause(RETRY_MILLISECONDS);
      job = await api.job(id, signal);
    }
    const errors = job.state === "cancelled" ? [] : job.errors.map(({ error }) => inOurWords(error.message));
    const heading =
      errors.length > MOST_ERRORS_SHOWN ? [`The last ${MOST_ERRORS_SHOWN} of ${errors.length} faults:`] : [];
    this.say([...heading, ...errors.slice(-MOST_ERRORS_SHOWN)].join("\n"));
    return job;
  }
}
