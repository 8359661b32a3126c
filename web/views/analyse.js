// Analyse: a game with its variations, and a verdict on every move.

import { address, change, flush, go } from "../app/address.js";
import * as api from "../app/api.js";
import { Draft } from "../app/draft.js";
import { download } from "../app/files.js";
import { onSubmit } from "../app/forms.js";
import { Game } from "../app/game.js";
import { Progress } from "../app/job.js";
import { Judge } from "../app/judge.js";
import { ask, attempt, complain } from "../app/notices.js";
import { Opener } from "../app/opener.js";
import { showChoices, showForecast, showMove, showPosition, showWorst } from "../app/panels.js";
import { Ranking } from "../app/ranking.js";
import { Settings } from "../app/settings.js";
import { Table } from "../app/table.js";
import { Chart } from "../parts/chart.js";
import { find, ignoreSecondClicks, onPick, setText } from "../parts/dom.js";
import { MoveList } from "../parts/movelist.js";
import { Stepper } from "../parts/stepper.js";
import { lineThrough, reach, wordsTo } from "../parts/tree.js";

/** @import { Cause, Changes, Values } from "../app/address.js" */
/** @import { Follow } from "../app/panels.js" */
/** @import { Step } from "../parts/tree.js" */

const TABS = ["moves", "forecast", "sharpest", "rating", "save"];
const WORST_MOVES = 4;
const TYPING_MILLISECONDS = 800;

/** @param {Game} game @param {Values} values */
function placeIn({ start }, { at, ply, pgn, moves }) {
  if (at) return reach(start, at.split("."));
  const plies = ply === undefined ? Infinity : Math.max(0, Math.floor(Number(ply)) || 0);
  if (pgn && moves) return reach(start, moves.split(" ").slice(0, plies), ({ san }) => san);
  const line = lineThrough(start);
  return line[Math.min(plies, line.length - 1)];
}

export class Analyse {
  #root = find(document, "#analyse-view", HTMLElement);
  #draft = new Draft(Game.usual());
  /** Which game of the address the draft is, and which is being fetched. */
  #key = "";
  #awaited = "";
  /** The game and the terms that the engine is being asked about. */
  #watched = "";
  /** @type {Step | undefined} */
  #shown;
  /** @type {api.Choices | undefined} */
  #choices;
  #isPressed = false;
  /** The comment that is being typed, with the game and the move that it is for. @type {[Draft, Step] | undefined} */
  #commented;
  #commentTimer = 0;
  #settings;
  #opener;
  #judge = new Judge((step) => this.#hear(step));
  #table = new Table();
  #list = new MoveList((step) => this.#go(step));
  #chart = new Chart("risk", (step) => this.#go(step));
  #comment = find(this.#root, "#comment", HTMLInputElement);
  #saving = new Progress("positions");
  #ranking = new Ranking(find(this.#root, "#sharpest", HTMLElement), (uci) => this.#table.playUci(uci));
  #stepper = new Stepper({
    current: () => this.#draft.game.current,
    go: (step) => this.#go(step),
    flip: () => change("analyse", { flip: !address.values.flip }),
  });

  /** @param {api.Engines} daemon */
  constructor(daemon) {
    this.#settings = new Settings(daemon, () => change("analyse", this.#settings.values));
    this.#opener = new Opener(this.#root, (game) => this.#open(game));
    find(this.#root, ".seat", HTMLElement).append(this.#table.element);
    find(this.#root, ".controls", HTMLElement).prepend(this.#stepper.element, this.#table.form);
    find(this.#root, "#worst", HTMLElement).before(this.#chart.element, this.#list.element);
    find(this.#root, "#saving", HTMLElement).after(this.#saving.element);

    /** @type {Record<string, (button: HTMLElement) => unknown>} */
    const actions = {
      undo: () => this.#undo(),
      new: () => this.#open({}),
      cut: () => this.#draft.cut(),
      promote: () => this.#draft.promote(),
      save: async () => download("game.pgn", await this.#pgn(false)),
      all: async () => download("games.pgn", await this.#pgn(true)),
      annotate: () => this.#annotate(),
      share: (button) => this.#copy(button, () => (flush(), location.href)),
      fen: (button) => this.#copy(button, () => this.#choices?.fen ?? ""),
    };
    onPick(this.#root, "[data-action]", (button) => attempt(() => actions[button.dataset.action ?? ""](button)));
    onPick(this.#root, "[data-tab]", ({ dataset: { tab } }) => change("analyse", { tab: tab === TABS[0] ? "" : tab }));
    onSubmit(find(this.#root, "#commenting", HTMLFormElement), () => this.#comment.blur());
    this.#comment.addEventListener("blur", () => this.#keepComment());
    this.#comment.addEventListener("input", () => {
      this.#commented ??= [this.#draft, this.#draft.game.current];
      // The address must name the game in the library before a reload can come.
      if (!this.#draft.id) this.#keepComment();
      clearTimeout(this.#commentTimer);
      this.#commentTimer = setTimeout(() => this.#keepComment(), TYPING_MILLISECONDS);
    });

    // The rows hold still while one is pressed, so that the move that is played is the one that was seen.
    const choices = find(this.#root, "#choices", HTMLElement);
    for (const part of this.#root.querySelectorAll(".summary, .pane"))
      ignoreSecondClicks(/** @type {HTMLElement} */ (part));
    choices.addEventListener("pointerdown", () => (this.#isPressed = true));
    for (const kind of ["click", "pointercancel"])
      addEventListener(kind, () => setTimeout(() => (this.#isPressed = false)), { capture: true });
    onPick(choices, "[data-uci]", (row) => this.#table.playUci(row.dataset.uci ?? ""));
  }

  /** @param {Values} values @param {Cause} cause */
  async show(values, cause) {
    // The rating and the depth are the user's, and do not go back with the games.
    if (cause === "link") this.#settings.restore(values);
    if (cause !== "own") {
      change("analyse", this.#settings.values);
      return Draft.keyOf(values) === this.#key && this.refresh();
    }
    const key = Draft.keyOf(values);
    if (key === this.#key) {
      this.#awaited = "";
      return this.#draw(values);
    }
    if (key === this.#awaited) return;
    this.leave();
    this.#awaited = key;
    this.#table.show({ game: this.#draft.game, flipped: Boolean(values.flip), hasBar: true });
    const draft = await Draft.load(values).catch((error) => {
      if (key === this.#awaited) complain(error);
    });
    if (key !== this.#awaited) return;
    this.#awaited = "";
    // An address that cannot be opened gives way to an empty board.
    if (!draft) return change("analyse", { edit: "", game: "", fen: "", moves: "", pgn: "", at: "", ply: "" });
    [this.#draft, this.#key] = [draft, key];
    draft.onChange = () => this.#changed(draft);
    if (address.view === "analyse") this.#draw(address.values);
  }

  leave() {
    this.#keepComment();
    this.#judge.stop();
    this.#ranking.leave();
    [this.#watched, this.#shown] = ["", undefined];
  }

  refresh() {
    return this.#draft.refresh();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const isInText = event.target instanceof Element && event.target.closest("#comment, textarea");
    if (event.key === "z" && (event.ctrlKey || event.metaKey) && !isInText) attempt(() => this.#undo());
    else this.#stepper.press(event);
  }

  /** @param {Changes} game */
  #open(game) {
    this.#keepComment();
    go("analyse", { ...game, ...this.#settings.values, tab: address.values.tab });
  }

  /** The game has other moves or comments, and may have gone into the library with that. @param {Draft} draft */
  #changed(draft) {
    if (draft !== this.#draft || this.#awaited) return;
    const kept = { edit: draft.id, game: String(draft.place) };
    [this.#key, this.#watched] = [Draft.keyOf(kept), ""];
    change("analyse", {
      ...kept,
      game: draft.place || "",
      fen: "",
      moves: "",
      pgn: "",
      chess960: "",
      ...this.#placeOf(draft.game.current),
    });
  }

  /** @param {Step} step */
  #placeOf(step) {
    const ply = lineThrough(this.#draft.game.start).indexOf(step);
    const isPlain = !this.#draft.id && !address.values.pgn;
    return ply === 0 || (ply > 0 && isPlain) ? { ply, at: "" } : { ply: "", at: wordsTo(step).join(".") };
  }

  /** @param {Step} step */
  #go(step) {
    this.#keepComment();
    if (!this.#awaited) change("analyse", this.#placeOf(step));
  }

  /** The board follows only if it has not been moved since. @param {Draft} draft @returns {Follow} */
  #follower(draft) {
    return (from, moves, index) => {
      this.#keepComment();
      const isHere = [draft.game.current, draft.game.current.parent].some(
        (step) => step && String(wordsTo(step)) === String(wordsTo(from)),
      );
      const step = draft.play(from, moves)[index];
      if (step && isHere && draft === this.#draft) this.#go(step);
      return step;
    };
  }

  /** With no change left to take back, it goes back to the game that was on the board before. */
  async #undo() {
    this.#keepComment();
    const draft = this.#draft;
    if (!draft.last) return history.state?.follows && history.back();
    if (draft.isLastOurs || (await ask("The last change was made in another window. Take it back?", "Undo")))
      await draft.undo();
  }

  #keepComment() {
    const [draft, step] = this.#commented ?? [];
    this.#commented = undefined;
    if (draft && step) draft.comment(step, this.#comment.value.trim());
  }

  /** @param {Values} values */
  #draw(values) {
    const [draft, terms] = [this.#draft, this.#settings.values];
    const { game } = draft;
    const step = (game.current = placeIn(game, values));
    const watched = JSON.stringify([this.#key, terms]);
    const isNew = watched !== this.#watched;
    this.#watched = watched;
    if (isNew) {
      const [white, black, result, event, date] = ["White", "Black", "Result", "Event", "Date"].map((tag) =>
        game.tags.get(tag),
      );
      const players = (white || black) && `${white ?? "?"} – ${black ?? "?"}`;
      setText(
        find(this.#root, "#title", HTMLElement),
        [players, result, event, date].filter(Boolean).join(", ") || draft.name,
      );
      find(this.#root, "[data-action=undo]", HTMLButtonElement).disabled = !draft.last && !history.state?.follows;
      find(this.#root, "[data-action=all]", HTMLElement).hidden = draft.titles.length < 2;
      this.#opener.show(draft);
      this.#judge.setTerms(game, terms);
      this.#list.build(game.start);
    }
    if (isNew || step !== this.#shown) {
      const isTyping =
        document.activeElement === this.#comment && this.#comment.value.trim() === (step.marks.comment ?? "");
      if (!this.#commented && !isTyping) this.#comment.value = step.marks.comment ?? "";
      [this.#shown, this.#choices, this.#isPressed] = [step, undefined, false];
      this.#list.point(step);
      this.#table.choices(game, step).then((choices) => {
        if (step !== this.#shown) return;
        this.#choices = choices;
        this.#drawPosition();
      }, complain);
      // A move that has just been added is gone to at once, so only the last of these looks is asked for.
      queueMicrotask(() => {
        if (step === this.#shown) this.#judge.lookNear(game);
        if (isNew && this.#shown) this.#judge.lookFar(game);
      });
    }
    const tab = TABS.includes(values.tab) ? values.tab : TABS[0];
    for (const button of this.#root.querySelectorAll("[data-tab]"))
      button.setAttribute("aria-pressed", String(button.getAttribute("data-tab") === tab));
    for (const pane of this.#root.querySelectorAll("[data-pane]"))
      pane.toggleAttribute("hidden", pane.getAttribute("data-pane") !== tab);
    this.#ranking.show(game, terms);
    this.#drawPosition();
    this.#drawLine();
  }

  /** @param {Step} step */
  #hear(step) {
    this.#list.mark(step);
    this.#drawLine();
    if (step === this.#shown) this.#drawPosition();
  }

  #drawPosition() {
    const { game } = this.#draft;
    const [step, follow] = [game.current, this.#follower(this.#draft)];
    const verdict = this.#judge.onPosition(step);
    /** @type {import("../app/table.js").Play} */
    const play = (from, move) => /** @type {Step} */ (follow(from, [move], 0));
    this.#table.show({
      game,
      flipped: Boolean(address.values.flip),
      play,
      arrows: verdict?.arrows,
      rows: verdict?.moves,
      hasBar: true,
    });
    showPosition(step, verdict, this.#choices, this.#settings.values.rating, follow);
    showForecast(step, this.#judge.forecast(step), follow);
    showMove(step, this.#judge.onMove(step), follow);
    if (!this.#isPressed) showChoices(this.#choices, verdict?.moves ?? []);
  }

  #drawLine() {
    const { start, current } = this.#draft.game;
    /** @param {Step} step */
    const loss = (step) => (step.marks.doubt ? 0 : (this.#judge.onMove(step)?.win_loss ?? 0));
    const worst = lineThrough(start)
      .filter(loss)
      .sort((one, other) => loss(other) - loss(one));
    showWorst(start, worst.slice(0, WORST_MOVES), (step) => this.#go(step));
    this.#chart.show(lineThrough(current), current);
  }

  /** @param {boolean} isWholeFile */
  async #pgn(isWholeFile) {
    const draft = this.#draft;
    this.#keepComment();
    const saving = draft.save();
    this.#changed(draft);
    await saving;
    return api.file(api.route`edits/${draft.id}/pgn` + (isWholeFile ? "" : `?game=${draft.place}`));
  }

  /** Every move is judged at the full depth first. */
  async #annotate() {
    const input = await api.upload(await this.#pgn(false));
    const { id } = await api.submit({ input, likely: true, ...this.#settings.values });
    const { state } = await this.#saving.follow(id, new AbortController().signal);
    if (state === "done") download("game.pgn", await api.result(id, "pgn"));
  }

  /** @param {HTMLElement} button @param {() => string} text */
  async #copy(button, text) {
    this.#keepComment();
    try {
      await navigator.clipboard.writeText(text());
    } catch {
      throw new Error("the browser did not allow the copy. A link is in its address bar");
    }
    const label = (button.dataset.label ??= button.textContent ?? "");
    setText(button, "Copied");
    setTimeout(() => setText(button, label), 1500);
  }
}
