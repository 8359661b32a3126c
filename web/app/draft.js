// The game on the analysis board. Until it is changed, the address holds it. From then on the library does.

import { addStep, lineThrough, pathTo, reach, wordsTo } from "../parts/tree.js";
import { go } from "./address.js";
import * as api from "./api.js";
import { allSteps, Game } from "./game.js";
import { complain } from "./notices.js";
import * as outbox from "./outbox.js";

/** @import { Move, Playthrough, Step } from "../parts/tree.js" */
/** @import { Values } from "./address.js" */

const MOST_STEPS = 10_000;
/** The games of each file, which do not change. @type {Map<string, string[]>} */
const titles = new Map();

export class Draft {
  id = "";
  /** Among its file's games. */
  place = 0;
  name = "";
  /** @type {api.Change | null} */
  last = null;
  /** Called when the game has other moves or comments. */
  onChange = () => {};
  /** @type {api.Query} */
  #origin = {};
  #revision = 0;
  #changes = 0;

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
  }

  /** What tells one game of an address from another. @param {Values} values */
  static keyOf({ edit, game = "0", fen, moves, pgn, chess960 }) {
    return edit ? `${edit} ${game}` : JSON.stringify([fen, moves, pgn, chess960]);
  }

  /** @param {Values} values */
  static async load({ edit = "", game, fen, moves, pgn, chess960 }) {
    const draft = Object.assign(new Draft(Game.usual()), { id: edit, place: Number(game) || 0 });
    draft.#origin = { fen, moves: pgn ?? moves, chess960: Boolean(chess960) };
    if (edit) await draft.refresh();
    else if (fen || moves || pgn) draft.game = new Game((await api.games(draft.#origin)).game);
    return draft;
  }

  get isLastOurs() {
    return sessionStorage.getItem(`made ${this.last?.id}`) !== null;
  }

  get titles() {
    return titles.get(this.id) ?? [];
  }

  /** Takes the game as the library has it, and stays as near as it can to its place. @param {string[]} [place] */
  async refresh(place) {
    for (let changes = -1; this.id && changes !== this.#changes;) {
      changes = this.#changes;
      await outbox.settled();
      const edit = await api.edit(this.id, this.place, !titles.has(this.id));
      if (!titles.has(this.id)) titles.set(this.id, edit.titles);
      if (edit.faults.length > 0) complain(edit.faults.join("\n"));
      // A change that was made meanwhile is not in this answer.
      if (changes !== this.#changes || (edit.revision === this.#revision && !place)) continue;
      const words = place ?? wordsTo(this.game.current);
      this.game = new Game(edit.game);
      this.game.current = reach(this.game.start, words);
      [this.#revision, this.last, this.name] = [edit.revision, edit.last, edit.name];
      this.onChange();
    }
  }

  /** Puts it into the library, if it is not there. @param {api.Query} query */
  save(query = {}) {
    const origin = this.id ? undefined : this.#origin;
    this.id ||= outbox.newId();
    this.#changes++;
    return outbox.send(this.id, { origin, ...query });
  }

  /** @param {string} action @param {Step} step @param {string} [text] */
  #change(action, step, text) {
    this.#revision ||= 1;
    this.last = { id: outbox.newId(), game: this.place, path: wordsTo(step), action, text };
    sessionStorage.setItem(`made ${this.last.id}`, "");
    return this.save({ changes: [this.last] });
  }

  /** For a change that the board shows already. @param {string} action @param {Step} step @param {string} [text] */
  #note(action, step, text) {
    const saving = this.#change(action, step, text);
    // Any other revision has another window's changes in it.
    saving
      .then(({ revision }) => (revision === this.#revision + 1 ? void this.#revision++ : this.refresh()))
      .catch(complain);
    this.onChange();
  }

  /** The step of this game with the same moves, since the game may have been read again. @param {Step} step */
  #own(step) {
    const [start, ...moves] = pathTo(step);
    const found = reach(this.game.start, wordsTo(step));
    if (start === this.game.start) return step;
    return found.ply === step.ply ? found : moves.reduce(Game.follow, this.game.start);
  }

  /** Adds a line, and gives its steps. @param {Step} from @param {Move[]} moves */
  play(from, moves) {
    let step = this.#own(from);
    const isKnown =
      reach(
        step,
        moves.map(({ uci }) => uci),
      ).ply ===
      step.ply + moves.length;
    // What is tried after a game's end was not played in it, so it is a variation that repeats the last move.
    if (this.game.isOver && step.parent && moves.length > 0 && step === lineThrough(this.game.start).at(-1)) {
      const last = step;
      step =
        step.parent.children.find((other) => other !== last && other.uci === last.uci) ?? addStep(step.parent, last);
    }
    const steps = moves.map((move) => (step = Game.follow(step, move)));
    if (!isKnown) this.#note("play", step);
    return steps;
  }

  /** @param {Step} step @param {string} text */
  comment(step, text) {
    const own = this.#own(step);
    if (text === (own.marks.comment ?? "")) return;
    own.marks.comment = text;
    this.#note("comment", own, text);
  }

  /** Takes the current move away, with all that follows it. */
  async cut() {
    const { current } = this.game;
    if (!current.parent) return;
    await this.#change("cut", current);
    await this.refresh(wordsTo(current.parent));
  }

  /** Makes the current line the main one. */
  async promote() {
    const { current } = this.game;
    await this.#change("promote", current);
    await this.refresh(wordsTo(current).map((word) => word.replace(/~.*/, "")));
  }

  async undo() {
    const { last } = this;
    if (!last) return;
    await this.save({ undo: [last.id] });
    await this.refresh(last.path);
  }
}

/** Opens a report's game on the analysis board, with its branches. @param {Step} step @param {Playthrough} game @param {number | null} [rating] */
export async function analyse(step, { title, flipped }, rating) {
  const path = pathTo(step);
  const kept = new Set(path);
  for (const one of allSteps(path[0])) {
    if (kept.size < MOST_STEPS && one.parent && kept.has(one.parent) && !one.marks.aside) kept.add(one);
  }
  const steps = allSteps(path[0]).filter((one) => kept.has(one));
  const places = new Map(steps.map((one, place) => [one, place]));
  const packed = steps
    .slice(1)
    .map(({ parent, uci, marks }) => [parent && places.get(parent), uci || "0000", marks.comment ?? ""]);
  const { id } = await api.beginEdit({ fen: path[0].marks.fen, steps: packed, name: title || undefined });
  go("analyse", { edit: id, at: wordsTo(step).join("."), ply: step.parent ? undefined : 0, flip: flipped, rating });
}
