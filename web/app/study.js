// A view of long work: its forms, the job's progress, and the report. The address has the fields and the job's id.

import { find, html, onPick, setText } from "../parts/dom.js";
import { press } from "../parts/report.js";
import { address, change, go } from "./address.js";
import * as api from "./api.js";
import { bringToLife, reportOf } from "./document.js";
import { download } from "./files.js";
import { Form } from "./forms.js";
import { Progress } from "./job.js";
import { attempt, messageOf } from "./notices.js";

/** @import { Cause, Values } from "./address.js" */
/** @import { Offer, Report } from "./document.js" */
/** @typedef {{id: string, report: Report, request: api.Query}} Shown */

export class Study {
  /** @type {Shown | undefined} */
  shown;
  /** Makes a form's request complete. @type {(query: api.Query, form: Form) => api.Query | Promise<api.Query>} */
  complete = (query) => query;
  /** Called before a report is drawn. @type {(shown: Shown) => Promise<Offer | undefined>} */
  prepare = async () => undefined;
  #view;
  /** @type {Map<string, Form>} */
  #forms = new Map();
  #progress;
  #asking;
  #result;
  #report = html("div");
  /** The job that is followed or shown. */
  #job = "";
  #following = new AbortController();

  /** Each form names its task in `data-task`. @param {string} view @param {string} things What its progress counts. */
  constructor(view, things) {
    this.#view = view;
    this.#progress = new Progress(things);
    this.root = find(document, `#${view}-view`, HTMLElement);
    this.#asking = find(this.root, ".asking", HTMLDetailsElement);
    this.#result = find(this.root, ".result", HTMLElement);
    this.#result.append(this.#report);
    for (const element of this.root.querySelectorAll("form[data-task]")) {
      const task = element.getAttribute("data-task") ?? "";
      /** @type {Form} */
      const form = new Form(
        /** @type {HTMLFormElement} */ (element),
        (values) => change(view, values),
        () => this.#start(task, form),
      );
      this.#forms.set(task, form);
    }
    onPick(this.root, "[data-format]", ({ dataset: { format = "", file = "" } }) =>
      attempt(async () => download(file, await api.result(this.#job, format))),
    );
  }

  /** @param {string} [task] */
  form(task = "") {
    return this.#forms.get(task) ?? [...this.#forms.values()][0];
  }

  /** @param {string} task @param {Form} form */
  async #start(task, form) {
    const query = await this.complete({ task, ...form.query() }, form);
    const [{ id }, earlier] = [await api.submit(query), this.#job];
    // A job that nobody will read should not keep the engines.
    if (earlier && !this.shown) api.remove(api.route`jobs/${earlier}`).catch(() => {});
    const values = { ...form.values, task, job: id };
    if (address.view === this.#view) go(this.#view, values);
    else change(this.#view, values);
  }

  /** @param {Values} values @param {Cause} cause */
  show(values, cause) {
    if (cause !== "own") for (const form of this.#forms.values()) form.show(values);
    const id = values.job ?? "";
    if (id === this.#job && (this.shown || !this.#following.signal.aborted)) return;
    this.leave();
    const { signal } = (this.#following = new AbortController());
    [this.#job, this.shown] = [id, undefined];
    this.#result.hidden = true;
    this.#asking.open = true;
    this.#asking.classList.remove("answered");
    this.#report.replaceChildren();
    this.#progress.say("");
    const { element } = this.form(values.task);
    element.append(this.#progress.element);
    if (id) element.closest("details")?.setAttribute("open", "");
    if (id) this.#follow(id, values, signal).catch((error) => signal.aborted || this.#progress.say(messageOf(error)));
  }

  leave() {
    this.#following.abort();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    press(this.#report, event);
  }

  /** @param {string} id @param {Values} values @param {AbortSignal} signal */
  async #follow(id, values, signal) {
    const { request } = await api.work(id);
    signal.throwIfAborted();
    // An address with only the job, as from the list of earlier work, gets its form back.
    if (!values.task) {
      const form = this.form(String(request.task));
      change(this.#view, { ...form.valuesFor(request, "the earlier file"), task: String(request.task) });
      form.show(address.values);
    }
    const job = await this.#progress.follow(id, signal);
    if (job.state === "failed") return this.form(values.task).complain("");
    const report = await api.report(id, signal).catch((error) => {
      throw job.state === "cancelled" && !signal.aborted
        ? new Error("it was stopped before it had anything to show")
        : error;
    });
    const shown = { id, report, request };
    const [offer, { name }] = await Promise.all([this.prepare(shown), api.work(id)]);
    signal.throwIfAborted();
    this.shown = shown;
    setText(find(this.#result, "h2", HTMLElement), name === request.task ? "" : name);
    this.#result.classList.toggle("empty", report.sections.length === 0);
    this.#report.replaceChildren(reportOf(report, offer));
    this.#asking.open = this.#result.hidden = false;
    this.#asking.classList.add("answered");
    bringToLife(/** @type {Element} */ (this.#report.firstElementChild), report);
    scrollTo(0, 0);
  }

  /** Begins a drill of one of the result's formats, against the people that it is about. @param {string} format @param {string} ifEmpty */
  async practise(format, ifEmpty) {
    if (!this.shown) return;
    const { id, report, request } = this.shown;
    const file = await api.result(id, format);
    if (file.size === 0) throw new Error(ifEmpty);
    const { games, opponent, last, speed } = request;
    const against = request.task === "prepare" ? { games, opponent, last, speed } : {};
    // A review of the library's games is that player's, and so is the progress with its homework.
    const player = request.input ? undefined : request.player;
    const drill = await api.beginDrill({
      input: await api.upload(file),
      side: report.side,
      rating: report.rating,
      player,
      ...against,
    });
    go("train", { drill: drill.id, rating: report.rating });
  }
}
