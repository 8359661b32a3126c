// Home: what is due, what the latest games showed, and how the player is getting on.

import { Additions } from "../app/additions.js";
import { address, change, go } from "../app/address.js";
import * as api from "../app/api.js";
import { bringToLife, notesOf, sectionOf, withGames } from "../app/document.js";
import { Progress } from "../app/job.js";
import { attempt, complain, messageOf } from "../app/notices.js";
import * as players from "../app/players.js";
import { errorsByMonth } from "../app/plots.js";
import { Shelf } from "../app/shelf.js";
import { find, html, setText } from "../parts/dom.js";
import { Profile, welcome } from "./profile.js";

/** @import { Values } from "../app/address.js" */

/** A visit looks for new games by itself, unless one did so lately. */
const FETCH_MILLISECONDS = 30 * 60_000;
const REDRAW_MILLISECONDS = 1500;
const MOST_MONTHS = 12;

export class Home {
  #root = find(document, "#home-view", HTMLElement);
  #welcome = welcome(find(this.#root, "#welcome", HTMLElement));
  #choice = find(this.#root, "#player", HTMLSelectElement);
  #theme = find(this.#root, "#theme", HTMLSelectElement);
  #update = find(this.#root, "#update", HTMLButtonElement);
  #progress = new Progress("moves");
  #shelf = new Shelf();
  #profile = new Profile((fetches) => (fetches ? this.#fetch() : this.#draw()));
  #name = "";
  /** @type {api.Player | undefined} */
  #player;
  /** The report that is drawn, so that it is not drawn again under the pointer. */
  #drawn = "";
  #showing = new AbortController();
  #draws = 0;

  constructor() {
    this.#update.after(this.#progress.element);
    this.#choice.addEventListener("change", () => go("home", { player: this.#choice.value }));
    this.#theme.addEventListener("change", () => this.#drawChart());
    this.#update.addEventListener("click", () => attempt(() => this.#fetch()));
    find(this.#root, "#begin", HTMLElement).addEventListener("click", () =>
      attempt(async () => {
        const [player, all] = [this.#name, this.#player?.due === 0];
        go("train", { source: "player", player, all, drill: (await api.beginDrill({ player, all })).id });
      }),
    );
  }

  /** @param {Values} values */
  async show(values) {
    this.leave();
    const { signal } = (this.#showing = new AbortController());
    await players.load();
    signal.throwIfAborted();
    const name = values.add ? "" : players.current(values.player);
    const dashboard = find(this.#root, "#dashboard", HTMLElement);
    find(this.#root, "#welcome", HTMLElement).hidden = Boolean(name);
    setText(
      find(this.#root, "#welcome h2", HTMLElement),
      players.names.length > 0 ? "Add a player" : "Where do you go wrong?",
    );
    find(this.#root, "#cancel", HTMLElement).hidden = players.names.length === 0;
    if (name !== this.#name) dashboard.hidden = true;
    this.#name = name;
    (name ? find(this.#root, "#side-column", HTMLElement) : this.#root).append(this.#shelf.element);
    this.#progress.say("");
    this.#update.hidden = false;
    if (name && name !== players.current()) change("train", { drill: "", source: "player", player: name });
    if (name) players.choose(name);
    this.#choice.value = name;
    const [work] = await Promise.all([this.#shelf.show(), name && this.#draw()]);
    signal.throwIfAborted();
    if (!name) return;
    dashboard.hidden = false;
    if (values.job) return this.#follow(values, signal);
    for (const { id } of work.filter(({ kind, state }) => kind === "update" && state === "running")) {
      const { request } = await api.work(id).catch(() => ({ request: { player: "" } }));
      if ((request.player ?? name) === name && !signal.aborted) return change("home", { player: name, job: id });
    }
    if (Date.now() - Number(localStorage.getItem(`fetched ${name}`)) > FETCH_MILLISECONDS) await this.#fetch();
  }

  leave() {
    this.#showing.abort();
  }

  async refresh() {
    await Promise.all([this.#shelf.show(), this.#name && this.#draw()]);
  }

  async #fetch() {
    const player = this.#name;
    this.#update.hidden = true;
    localStorage.setItem(`fetched ${player}`, String(Date.now()));
    const { id } = await api.submit({ task: "update", player }).finally(() => (this.#update.hidden = false));
    if (player === this.#name) change("home", { player, job: id });
  }

  /** @param {Values} values @param {AbortSignal} signal */
  async #follow({ job, fresh }, signal) {
    const [name, news] = [this.#name, find(this.#root, "#news", HTMLElement)];
    let timer = 0;
    const redrawSoon = () => {
      timer ||= setTimeout(
        () =>
          signal.aborted
            ? undefined
            : this.#draw()
                .catch(complain)
                .finally(() => (timer = 0)),
        REDRAW_MILLISECONDS,
      );
    };
    localStorage.setItem(`fetched ${name}`, String(Date.now()));
    news.replaceChildren();
    this.#update.hidden = true;
    // An update that ended before a restart is not kept.
    const ended = await this.#progress.follow(job, signal, redrawSoon).catch((error) => {
      if (!api.isRefusal(error, 410)) throw error;
    });
    clearTimeout(timer);
    if (ended?.state === "failed" && fresh && (await api.player(name, signal)).games === 0) {
      // A name that was mistyped leaves no player behind.
      await api.remove(api.route`players/${name}`);
      this.#welcome.complain(messageOf(ended.errors.at(-1)?.error.message));
      return change("home", { player: "", job: "", fresh: "", add: true });
    }
    if (ended?.state === "done") {
      /** @type {{players: {name: string, new_games: number}[]}} */
      const updated = JSON.parse(await (await api.result(job, "json")).text());
      const count = updated.players.find((one) => one.name === name)?.new_games ?? 0;
      news.replaceChildren(
        html("p", {}, count === 0 ? "No new games." : `${count} new ${count === 1 ? "game" : "games"}.`),
        notesOf(ended.warnings),
      );
    } else if (ended?.state === "failed") {
      news.replaceChildren(html("p", { class: "bad" }, messageOf(ended.errors.at(-1)?.error.message)));
    }
    news.dataset.player = name;
    if (!signal.aborted && address.values.job === job) change("home", { job: "", fresh: "" });
  }

  async #draw() {
    const [name, { signal }, draw] = [this.#name, this.#showing, ++this.#draws];
    const additions = new Additions(api.route`players/${name}`);
    const [player, report] = await Promise.all([
      api.player(name, signal),
      api.playersReport(name, signal),
      additions.exchange(),
    ]);
    if (name !== this.#name || (draw !== this.#draws && this.#player?.name === name)) return;
    this.#player = player;
    const news = find(this.#root, "#news", HTMLElement);
    news.hidden = news.dataset.player !== name;
    const { due, cards, games } = player;
    setText(
      find(this.#root, "#due", HTMLElement),
      cards === 0 ? "Nothing to drill yet" : due === 0 ? "All done for today" : `${due} to drill today`,
    );
    setText(
      find(this.#root, "#standing", HTMLElement),
      (games > 0 ? report.lead.slice(0, -1) : ["There are no games yet."])
        .map((words) => words.replace(/^The next update has (.*) to review/, "Still to review: $1"))
        .join(" "),
    );
    const begin = find(this.#root, "#begin", HTMLButtonElement);
    setText(begin, due > 0 ? "Begin" : "Practise anyway");
    begin.hidden = cards === 0;
    this.#profile.show(player);
    this.#drawChart();
    if (JSON.stringify(report) === this.#drawn) return;
    this.#drawn = JSON.stringify(report);
    /** @param {string[]} ids */
    const cardsOf = (...ids) =>
      report.sections
        .filter(({ id }) => ids.includes(id))
        .map((section) => sectionOf(section, (place) => additions.offer(place)));
    const findings = withGames(
      html("div", { class: "lists" }, ...cardsOf("worst", "repertoire", "drills", "openings")),
      report.viewer,
    );
    const holder = html("div", { class: "report" }, findings, notesOf(report.notes));
    find(this.#root, "#findings", HTMLElement).replaceChildren(holder);
    find(this.#root, "#added", HTMLElement).replaceChildren(additions.element);
    find(this.#root, "#by-theme", HTMLElement).replaceChildren(
      ...cardsOf("progress").flatMap((card) => [...card.children].slice(1)),
    );
    bringToLife(holder, report);
  }

  #drawChart() {
    const months = this.#player?.months.slice(-MOST_MONTHS) ?? [];
    const theme = this.#theme.selectedIndex - 1;
    find(this.#root, "#getting-on", HTMLElement).hidden = !this.#player?.reviewed;
    find(this.#root, "#by-month", HTMLElement).hidden = months.every(({ errors }) => errors.expected < 1);
    find(this.#root, "#chart", HTMLElement).replaceChildren(
      errorsByMonth(months.map(({ month, errors, themes }) => [month, themes[theme] ?? errors])),
    );
  }
}
