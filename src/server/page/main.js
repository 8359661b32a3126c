// The page's state: a line, a place in it, and the best report so far on each position.

import * as api from "./api.js";
import { Board } from "./board.js";
import { scrollLineTo, showChart, showLine } from "./chart.js";
import { byId, fill, html, onPick } from "./dom.js";
import { showMoves, showVerdict } from "./panels.js";

/** The first answer comes at once, and each later one replaces it. */
const STAGES = [4, 9, 12, 15, 18, 21];
/** The rest of the line is drawn at these depths, once the current position has this many stages. */
const CHART_DEPTHS = [6, 10];
const STAGES_BEFORE_CHART = 3;
const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

const input = byId("input", HTMLTextAreaElement);
const rating = byId("rating", HTMLInputElement);
const depth = byId("depth", HTMLSelectElement);
const engine = byId("engine", HTMLSelectElement);
const board = new Board(play);

/** @type {api.Line} */
let line = { chess960: false, positions: [] };
/** @type {(api.Report | undefined)[]} */
let reports = [];
let ply = 0;
let flipped = false;
let searching = new AbortController();
/** Changes to the line are made one after another, so that quick moves are not lost. */
let changes = Promise.resolve();

/** @param {unknown} error */
function complain(error) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  const needsToken = error instanceof api.Refusal && error.status === 401;
  byId("sign-in", HTMLElement).hidden = !needsToken;
  fill("problem", needsToken ? "" : error instanceof api.Refusal ? error.message : "The daemon does not answer. Is it still running?");
}

/** @param {() => Promise<void>} action */
function change(action) {
  changes = changes.then(() => fill("problem")).then(action).catch(complain);
}

/** The line up to a ply, as the daemon takes it. */
function upTo(end = line.positions.length) {
  const moves = line.positions.slice(0, end).flatMap(({ played }) => played?.uci ?? []);
  return { fen: line.positions[0]?.fen, moves, chess960: line.chess960 };
}

function draw() {
  const [position, report] = [line.positions[ply], reports[ply]];
  board.show({ position, lastMove: line.positions[ply - 1]?.played, report, flipped });
  showVerdict(position, report, Number(depth.value));
  showMoves(position, report);
  drawLine();
}

function drawLine() {
  showChart(line.positions, reports, ply);
  showLine(line.positions, reports, ply);
}

/** @param {AbortSignal} signal */
async function deepen(signal) {
  const full = Number(depth.value);
  /** @param {number} at @param {number} wanted */
  const ensure = async (at, wanted) => {
    const known = reports[at];
    const hasOldRating = at === ply && known?.risk && known.risk.rating !== Number(rating.value);
    if (known && known.depth >= wanted && !hasOldRating) return;
    const query = { ...upTo(at), engine: engine.value, depth: Math.max(wanted, known?.depth ?? 0), rating: Number(rating.value) };
    const report = await api.analyse(query, signal);
    signal.throwIfAborted();
    reports[at] = report;
    if (at === ply) draw();
    else drawLine();
  };
  /** @param {number} wanted */
  const chart = async (wanted) => {
    for (const at of line.positions.keys()) await ensure(at, Math.min(wanted, full));
  };
  const stages = [...STAGES.filter((stage) => stage < full), full];
  for (const stage of stages.slice(0, STAGES_BEFORE_CHART)) await ensure(ply, stage);
  await chart(CHART_DEPTHS[0]);
  for (const stage of stages.slice(STAGES_BEFORE_CHART)) await ensure(ply, stage);
  await chart(CHART_DEPTHS[1]);
}

/** Shows a ply, and cancels the search of the one before. @param {number} wanted */
function go(wanted) {
  if (line.positions.length === 0) return;
  ply = Math.max(0, Math.min(wanted, line.positions.length - 1));
  searching.abort();
  searching = new AbortController();
  draw();
  scrollLineTo(ply);
  writeAddress();
  deepen(searching.signal).catch(complain);
}

/** Takes on another line. Reports on the moves that it shares with this one stay. @param {api.Query} query */
async function load(query, at = Infinity) {
  const next = await api.parse(query);
  const parting = next.positions.findIndex(({ fen }, index) => fen !== line.positions[index]?.fen);
  reports = next.chess960 === line.chess960 ? reports.slice(0, parting < 0 ? next.positions.length : parting) : [];
  line = next;
  go(at);
}

/** @param {string} uci */
function play(uci) {
  change(async () => {
    if (line.positions[ply].played?.uci === uci) return go(ply + 1);
    const before = upTo(ply);
    await load({ ...before, moves: [...before.moves, uci] });
  });
}

/** Bare moves lead on from here if they can. Anything else is a new line. @param {string} text */
async function enter(text) {
  const [before, fresh] = [upTo(ply), { moves: text }];
  if (/^(1\.(?!\s*\.)|\[|\{|\S+\/|position|startpos)/.test(text)) await load(fresh);
  else await load({ ...before, moves: [...before.moves, text] }).catch((error) => load(fresh).catch(() => Promise.reject(error)));
  input.value = "";
}

function writeAddress() {
  const { fen, moves, chess960 } = upTo();
  const parts = { fen: fen === START ? "" : fen, moves: moves.join(" "), ply: ply < moves.length ? String(ply) : "", rating: rating.value, flip: flipped ? "1" : "", chess960: chess960 ? "1" : "" };
  history.replaceState(null, "", `#${new URLSearchParams(Object.entries(parts).filter(([, value]) => value))}`);
}

async function readAddress() {
  const parts = new URLSearchParams(location.hash.slice(1) || location.search);
  flipped = parts.has("flip");
  rating.value = parts.get("rating") ?? rating.value;
  fill("rating-shown", rating.value);
  const at = Number.parseInt(parts.get("ply") ?? "");
  const query = { fen: parts.get("fen") ?? undefined, moves: parts.get("moves") ?? "", chess960: parts.has("chess960") };
  await load(query, Number.isNaN(at) ? Infinity : at).catch(async (error) => {
    await load({});
    throw error;
  });
}

async function start() {
  const offered = await api.engines();
  byId("sign-in", HTMLElement).hidden = true;
  const usual = Math.min(offered.depth ?? 15, offered.max_depth);
  const depths = [...new Set([usual, ...STAGES.slice(1), 24])].filter((one) => one <= offered.max_depth).sort((a, b) => a - b);
  fill("depth", ...depths.map((one) => html("option", {}, String(one))));
  depth.value = String(usual);
  fill("engine", ...offered.engines.map(({ name }) => html("option", { value: name }, name)));
  engine.closest("label")?.toggleAttribute("hidden", offered.engines.length < 2);
  await readAddress();
}

function flip() {
  flipped = !flipped;
  draw();
  writeAddress();
}

async function share() {
  await navigator.clipboard?.writeText(location.href).catch(() => {});
  fill("share", navigator.clipboard ? "Copied" : "Use the address bar");
  setTimeout(() => fill("share", "Copy link"), 1500);
}

/** @type {Record<string, () => void>} */
const BUTTONS = { first: () => go(0), back: () => go(ply - 1), forward: () => go(ply + 1), last: () => go(Infinity), flip, share, reset: () => change(() => load({})) };
/** @type {Record<string, () => void>} */
const KEYS = { ArrowLeft: BUTTONS.back, ArrowRight: BUTTONS.forward, Home: BUTTONS.first, End: BUTTONS.last, f: flip, Escape: () => board.deselect(), "/": () => input.focus() };

/** The arrow keys still step while the input is empty. @param {Event} event */
function isTyping(event) {
  const steps = event instanceof KeyboardEvent && event.key.length > 1 && event.target === input && !input.value;
  return event.target instanceof Element && event.target.matches("input, select, textarea") && !steps;
}

for (const [id, action] of Object.entries(BUTTONS)) byId(id, Element).addEventListener("click", action);
onPick("moves", "uci", play);
onPick("along", "ply", (picked) => go(Number(picked)));
document.addEventListener("keydown", (event) => {
  if (event.target === input && event.key === "Enter" && !event.shiftKey) input.form?.requestSubmit();
  else if (event.key in KEYS && !isTyping(event) && !(event.ctrlKey || event.metaKey || event.altKey)) KEYS[event.key]();
  else return;
  event.preventDefault();
});
document.addEventListener("paste", (event) => {
  const text = event.clipboardData?.getData("text").trim();
  if (text && !isTyping(event)) change(() => enter(text));
});
byId("load", Element).addEventListener("submit", (event) => {
  event.preventDefault();
  const text = input.value.trim();
  if (text) change(() => enter(text));
});
byId("sign-in", Element).addEventListener("submit", (event) => {
  event.preventDefault();
  api.signIn(byId("token", HTMLInputElement).value);
  change(start);
});
rating.addEventListener("input", () => fill("rating-shown", rating.value));
rating.addEventListener("change", () => go(ply));
for (const setting of [depth, engine]) {
  setting.addEventListener("change", () => {
    reports = [];
    go(ply);
  });
}
window.addEventListener("hashchange", () => change(readAddress));
change(start);
