// Analyse: a game with its variations, and a verdict on every move.

import { lineValues, readAddress, writeAddress } from "../app/address.js";
import * as api from "../app/api.js";
import { download } from "../app/files.js";
import { onSubmit } from "../app/forms.js";
import { braced, Game, ownNotes } from "../app/game.js";
import { Judge } from "../app/judge.js";
import { attempt, complain } from "../app/notices.js";
import { Opener } from "../app/opener.js";
import { showChoices, showMove, showPosition, showWorst } from "../app/panels.js";
import { Settings } from "../app/settings.js";
import { Table } from "../app/table.js";
import { Chart } from "../parts/chart.js";
import { find, onPick, setText } from "../parts/dom.js";
import { MoveList } from "../parts/movelist.js";
import { Stepper } from "../parts/stepper.js";
import { lineThrough } from "../parts/tree.js";

/** @import { Snapshot } from "../app/game.js" */
/** @import { Move, Step } from "../parts/tree.js" */

/** A longer game's link has only the current line. */
const LONGEST_LINKED_GAME = 2000;
/** Browsers limit how often the address may change. */
const ADDRESS_DELAY = 250;
const GLYPH_OF = { ok: [], inaccurate: ["$6"], bad: ["$2"] };

export class Analyse {
  #root = find(document, "#analyse-view", HTMLElement);
  #game = Game.usual();
  #flipped = false;
  /** @type {Snapshot[]} */
  #undoable = [];
  /** @type {Step[]} */
  #worst = [];
  /** @type {api.Choices | undefined} */
  #choices;
  #isPressed = false;
  #addressTimer = 0;
  #lastValues = "";
  #settings;
  #judge = new Judge((step) => this.#hear(step));
  #table = new Table((move) => this.#play(this.#game.current, [move]));
  #list = new MoveList((step) => this.#go(step));
  #chart = new Chart("risk", (step) => this.#go(step));
  #comment = find(this.#root, "#comment", HTMLInputElement);
  #stepper = new Stepper({
    current: () => this.#game.current,
    go: (step) => this.#go(step),
    flip: () => {
      this.#flipped = !this.#flipped;
      this.#go(this.#game.current);
    },
  });

  /** @param {api.Engines} daemon */
  constructor(daemon) {
    this.#settings = new Settings(daemon, () => this.#refresh());
    new Opener(this.#root, (game) => this.#change(() => (this.#game = game)));
    find(this.#root, ".seat", HTMLElement).append(this.#table.element);
    find(this.#root, ".controls", HTMLElement).prepend(this.#stepper.element, this.#table.form);
    find(this.#root, "#along", HTMLElement).prepend(this.#chart.element, this.#list.element);

    /** @type {Record<string, (button: HTMLElement) => unknown>} */
    const actions = {
      undo: () => this.#undo(),
      new: () => this.#change(() => (this.#game = Game.usual())),
      cut: () => this.#change(() => this.#game.cut()),
      promote: () => this.#change(() => this.#game.promote()),
      refutation: () => this.#showLine("refutation"),
      better: () => this.#showLine("better"),
      worst: (button) => this.#go(this.#worst[Number(button.dataset.rank)]),
      save: () => this.#save(ownNotes),
      annotate: () => this.#save((step) => this.#withVerdict(step)),
      share: (button) => this.#share(button),
    };
    onPick(this.#root, "[data-action]", (button) => attempt(() => actions[button.dataset.action ?? ""](button)));
    onSubmit(find(this.#root, "#commenting", HTMLFormElement), () => this.#comment.blur());
    this.#comment.addEventListener("change", () => this.#keepComment());

    // The rows hold still while one is pressed, so that the move that is played is the one that was seen.
    const choices = find(this.#root, "#choices", HTMLElement);
    choices.addEventListener("pointerdown", () => (this.#isPressed = true));
    for (const kind of ["click", "pointercancel"]) addEventListener(kind, () => (this.#isPressed = false));
    onPick(choices, "[data-uci]", (row) => this.#table.playUci(row.dataset.uci ?? ""));
  }

  /** @param {URLSearchParams} values @param {unknown} kept */
  async enter(values, kept) {
    // A link to this view that the page made itself leads back to the game as it was left.
    if (kept || (values.size > 0 && String(values) !== this.#lastValues)) {
      this.#settings.restore(values);
      this.#flipped = values.has("flip");
      try {
        const game = kept ? new Game(/** @type {Snapshot} */ (kept)) : await linkedGame(values);
        this.#remember();
        this.#game = game;
      } catch (error) {
        complain(error);
      }
    }
    this.#refresh();
    this.#writeAddress(false);
  }

  leave() {
    this.#judge.stop();
    this.#writeAddress(false);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const isInField = event.target instanceof Element && event.target.closest("input, textarea");
    if (event.key === "z" && (event.ctrlKey || event.metaKey) && !isInField) this.#undo();
    else this.#stepper.press(event);
  }

  #remember() {
    this.#undoable.push(this.#game.snapshot());
  }

  /** Both Undo and the browser's Back bring back what a change replaces. @param {() => unknown} change */
  #change(change) {
    if (this.#addressTimer) this.#writeAddress(false);
    this.#remember();
    change();
    this.#refresh();
    this.#writeAddress(true);
  }

  #undo() {
    const snapshot = this.#undoable.pop();
    if (!snapshot) return;
    this.#game = new Game(snapshot);
    this.#refresh();
    this.#writeAddress(true);
  }

  /** The board goes to the first of the moves. @param {Step} from @param {Move[]} moves */
  #play(from, [first, ...later]) {
    const known = from.children.find(({ uci }) => uci === first.uci);
    if (known && later.length === 0) return this.#go(known);
    this.#change(() => {
      this.#game.current = Game.follow(from, first);
      later.reduce(Game.follow, this.#game.current);
    });
  }

  /** @param {"refutation" | "better"} kind */
  #showLine(kind) {
    const step = this.#game.current;
    const line = this.#judge.onMove(step)?.[kind];
    if (!step.parent || !line?.length) return;
    if (kind === "better") this.#play(step.parent, line);
    else if (line.length > 1) this.#play(step, line.slice(1));
  }

  #keepComment() {
    const comment = this.#comment.value.trim();
    if (comment !== (this.#game.current.marks.comment ?? "")) this.#change(() => this.#game.setComment(comment));
  }

  /** After any change to the game or the settings. */
  #refresh() {
    const game = this.#game;
    const tags = new Map(game.tags.filter(([, value]) => !/^[?*]/.test(value)));
    const players =
      tags.has("White") || tags.has("Black") ? `${tags.get("White") ?? "?"} – ${tags.get("Black") ?? "?"}` : "";
    const title = [players, tags.get("Result"), tags.get("Event"), tags.get("Date")].filter(Boolean).join(", ");
    setText(find(this.#root, "#title", HTMLElement), title);
    find(this.#root, "[data-action=undo]", HTMLButtonElement).disabled = this.#undoable.length === 0;
    this.#judge.setTerms(game, this.#settings.values);
    this.#list.build(game.start);
    this.#go(game.current);
    this.#judge.lookFar(game);
  }

  /** @param {Step} step */
  #go(step) {
    const game = this.#game;
    game.current = step;
    this.#choices = undefined;
    this.#isPressed = false;
    this.#comment.value = step.marks.comment ?? "";
    this.#list.point(step);
    this.#drawPosition();
    this.#drawLine();
    this.#table.choices(game, step).then((choices) => {
      if (step !== this.#game.current) return;
      this.#choices = choices;
      this.#drawPosition();
    }, complain);
    this.#judge.lookNear(game);
    clearTimeout(this.#addressTimer);
    this.#addressTimer = setTimeout(() => this.#writeAddress(false), ADDRESS_DELAY);
  }

  /** @param {Step} step */
  #hear(step) {
    this.#list.mark(step);
    this.#drawLine();
    if (step === this.#game.current) this.#drawPosition();
  }

  #drawPosition() {
    const game = this.#game;
    const verdict = this.#judge.onPosition(game.current);
    this.#table.show({ game, flipped: this.#flipped, arrows: verdict?.arrows, rows: verdict?.moves });
    showPosition(verdict, this.#choices, this.#settings.values.rating);
    showMove(game.current, this.#judge.onMove(game.current));
    if (!this.#isPressed) showChoices(this.#choices, verdict?.moves ?? []);
  }

  #drawLine() {
    /** @param {Step} step */
    const loss = (step) => (step.marks.doubt ? 0 : (this.#judge.onMove(step)?.win_loss ?? 0));
    this.#worst = lineThrough(this.#game.start).filter(loss);
    this.#worst.sort((one, other) => loss(other) - loss(one));
    showWorst(this.#worst);
    this.#chart.show(lineThrough(this.#game.current), this.#game.current);
  }

  /** @param {boolean} isNew */
  #writeAddress(isNew) {
    clearTimeout(this.#addressTimer);
    this.#addressTimer = 0;
    const game = this.#game;
    const isPlain = game.steps().every(({ children, marks }) => children.length < 2 && !marks.comment);
    const pgn = isPlain ? "" : game.movetext(ownNotes);
    const values = {
      ...lineValues(game.current),
      pgn: pgn.length <= LONGEST_LINKED_GAME ? pgn : "",
      ...this.#settings.values,
      flip: this.#flipped,
      chess960: game.chess960,
    };
    const address = writeAddress("analyse", values, { isNew, kept: game.snapshot() });
    this.#lastValues = String(readAddress(address).values);
  }

  /** @param {Step} step */
  #withVerdict(step) {
    const played = this.#judge.onMove(step);
    if (!played?.isFinal || !played.is_mistake) return ownNotes(step);
    const glyphs = step.marks.written?.glyphs.length ? [] : GLYPH_OF[played.class];
    return [...glyphs, ...ownNotes(step), braced(played.remark)];
  }

  /** @param {(step: Step) => string[]} notes */
  async #save(notes) {
    const input = await api.upload(new Blob([this.#game.pgn(notes)]));
    download("game.pgn", await api.pgn({ input }));
  }

  /** @param {HTMLElement} button */
  async #share(button) {
    this.#writeAddress(false);
    try {
      await navigator.clipboard.writeText(location.href);
    } catch {
      throw new Error("the browser did not allow the copy. The link is in its address bar");
    }
    setText(button, "Copied");
    setTimeout(() => setText(button, "Copy link"), 1500);
  }
}

/** @param {URLSearchParams} values */
async function linkedGame(values) {
  const start = { fen: values.get("fen") ?? undefined, chess960: values.has("chess960") };
  const line = new Game((await api.games({ ...start, moves: values.get("moves") ?? "" })).game);
  const game = values.has("pgn") ? new Game((await api.games({ ...start, moves: values.get("pgn") })).game) : line;
  const plies = values.has("ply") ? Math.max(0, Number(values.get("ply")) || 0) : Infinity;
  game.current = lineThrough(line.start)
    .slice(1, plies + 1)
    .reduce(Game.follow, game.start);
  return game;
}
