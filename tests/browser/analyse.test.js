import assert from "node:assert/strict";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";

import { Key } from "selenium-webdriver";

import { browser, closeAll, emulate, isFirefox, restart, serve, stop, writeFile } from "./browser.js";
import {
  assertUsable,
  click,
  count,
  doubleClick,
  download,
  drag,
  enter,
  find,
  isOnScreen,
  press,
  reload,
  seen,
  shows,
  stands,
  text,
  unmarked,
  until,
  visit,
} from "./user.js";

const VIEW = "#analyse-view";
const MOVES = `${VIEW} .moves`;
const CURRENT = `${MOVES} [aria-current]`;
const TYPING = `${VIEW} .typing input`;
const MATED =
  '[White "Ann"]\n[Black "<img src=x>"]\n\n1. e4 e5 2. Bc4 {Aiming} Nc6 (2... Nf6) 3. Qh5 Nf6 4. Qxf7# 1-0\n\n';
const FLAGS = ["-d", "6", "--rating", "1200"];

const address = await serve(FLAGS);
after(closeAll);

const settled = (depth = 6) => until(async () => (await text("#reached")) === `depth ${depth}`, "a final verdict");

const lists = (moves) => until(async () => (await unmarked(MOVES)) === moves, moves);

async function open(rest = "#analyse", daemon = address) {
  await visit(`${daemon}/${rest}`);
  await settled();
}

test("a file's game keeps its comments and variations, and its worst move is explained", async () => {
  await open();
  assert.equal(await text("#rating-shown"), "1200");
  await find("#opener [type=file]").sendKeys(writeFile("games.pgn.gz", gzipSync(`${MATED}[Event "Two"]\n\n1. d4 *`)));
  await shows("#worst", "3... Nf6?");
  assert.equal(await count("#games option"), 2);
  assert.equal(await count("img"), 0);
  await click("#worst button");
  await shows("#remark", "allows Qxf7#");
  await settled();
  assert.equal(await count("#by-rating polyline"), 1);
  assert.equal(await text(`${VIEW} .mark`), "?");
  await assertUsable("analyse");
  for (const part of [".stage", "#figures", "#remark", "#choices tbody tr"])
    assert.ok(await isOnScreen(`${VIEW} ${part}`), part);
  await click("#better button");
  await until(async () => (await count(`${MOVES} .variation`)) === 2);
  await click("[data-tab=save]");
  const saved = await download("[data-action=annotate]", "game.pgn");
  for (const part of ['[White "Ann"]', "Aiming", "( 2... Nf6", "Nf6 $2", "1-0"])
    assert.ok(saved.replaceAll("\n", " ").includes(part), saved);
});

test("the table, the move list and the verdict say the same of a move", async () => {
  const fen = "r4k2/4pp2/q2p2p1/1rpPn2p/2N1P3/1P2Q2P/P2B1PP1/R4K2 w - - 1 25";
  await visit(`${address}/#analyse?fen=${encodeURIComponent(fen)}&depth=10`);
  await settled(10);
  await enter(TYPING, "Bc3");
  await shows(CURRENT, "Bc3");
  await shows("#remark:not(.faint)", "25. Bc3");
  const remark = (await text("#verdict")).trim();
  await click(`${VIEW} [aria-label="One move back"]`);
  await until(async () => (await count(CURRENT)) === 0);
  await settled(10);
  const cell = (place) => text(`#choices [data-uci=d2c3] td:nth-child(${place})`);
  const [name, loss] = [await cell(1), await cell(3)];
  assert.ok((await text(MOVES)).endsWith(name), name);
  assert.ok(remark.startsWith(`25. ${name} `) && remark.includes(`oses ${loss}`), `${name} ${loss}: ${remark}`);
});

test("nothing that was entered is lost", async () => {
  await open("#analyse?moves=e4+e5+Nf3+Nc6+b3+a6+b4+Bxb4");
  await enter(TYPING, "b4");
  await shows("#problem", "b4");
  await click("#problem button");
  assert.equal(await find("#problem").isDisplayed(), false);
  await find(TYPING).clear();
  await click("#remark");
  await press(Key.HOME);
  await enter(TYPING, "d4 d5 c4");
  await shows(CURRENT, "c4");
  assert.match(await text(MOVES), /d4.*Bxb4/);
  await click("[data-action=new]");
  await until(async () => (await text(MOVES)) === "");
  await click("[data-action=undo]");
  await shows(MOVES, "Bxb4");
  await enter("#pasted", "1. g3 g6");
  await shows(CURRENT, "g6");
  await press(Key.ARROW_LEFT);
  await shows(CURRENT, "g3");
  await browser.navigate().back();
  await shows(MOVES, "Bxb4");
  await reload();
  await shows(MOVES, "c4");
  await click("[data-action=undo]");
  await until(async () => !(await text(MOVES)).includes("c4"));
  assert.match(await text(MOVES), /d5.*Bxb4/);
});

test("the link keeps the place, the rating and the depth, and a released one opens", async () => {
  await open("?moves=e4+e5+Nf3&rating=1900");
  await press(Key.ARROW_LEFT);
  await click("[data-tab=rating]");
  await click("#depth option[value='8']");
  await until(async () => /(?=.*ply=2).*depth=8/.test(await browser.getCurrentUrl()));
  await visit(await browser.getCurrentUrl());
  await settled(8);
  assert.match(await text(CURRENT), /e5/);
  assert.equal(await text("#rating-shown"), "1900");
  await enter("#pasted", "d4");
  await shows(CURRENT, "d4");
  await click("#depth option[value='6']");
  await browser.navigate().back();
  await shows(CURRENT, "e5");
  await settled(6);
});

test("a king dropped on its rook castles, and a pawn asks what to become", async () => {
  await open(`#analyse?fen=${encodeURIComponent("4k3/8/8/8/8/8/p7/4K2R w K - 0 1")}`);
  await drag(VIEW, "e1", "h1");
  await shows(CURRENT, "O-O");
  await drag(VIEW, "a2", "a1");
  await until(() => find(`${VIEW} .promotion`).isDisplayed());
  await press(Key.ESCAPE);
  assert.equal(await find(`${VIEW} .promotion`).isDisplayed(), false);
  await drag(VIEW, "a2", "a1");
  await click(`${VIEW} .promotion [aria-label=knight]`);
  await shows(CURRENT, "a1=N");
});

test("a finger moves a piece on a phone, and the comment that was being typed stays", { skip: isFirefox }, async () => {
  await emulate(360, 740, "light");
  await open("#analyse?moves=e4+e5");
  for (const part of [".stage", "#figures", "#remark"]) assert.ok(await isOnScreen(`${VIEW} ${part}`), part);
  await find("#comment").sendKeys("Solid");
  await drag(VIEW, "g1", "f3", "touch");
  await lists("1.e4e5Solid2.Nf3");
  await emulate(1280, 800, "light");
});

test("a shallow mark does not look final, and leaving cancels the search", async () => {
  const deep = await serve(["-d", "30", "-j", "1"]);
  await visit(`${deep}/#moves=e4+e5+Ba6`);
  await shows("#remark", "At a glance");
  await shows(CURRENT, "Ba6(?)");
  await visit("about:blank");
  await until(async () => /requests_in_hand 0/.test(await (await fetch(`${deep}/metrics`)).text()));
});

test("a move that is typed while the daemon is down is played where it was typed", async () => {
  await open("#moves=e4+e5");
  const startAgain = await stop(address);
  await enter(TYPING, "Nf3");
  await shows("#connection", "does not answer");
  await click(`${VIEW} [aria-label="To the start"]`);
  await startAgain();
  await lists("1.e4e52.Nf3");
  await settled();
  assert.equal(await count(`${MOVES} .variation`), 0);
  assert.equal(await text("#connection"), "");
});

test("each game of a file keeps its changes, and what is tried after its end is not its own", async () => {
  await open();
  await find("#opener [type=file]").sendKeys(writeFile("two.pgn", `1. e4 e5 2. Ba6!! 1-0\n\n[Event "Two"]\n\n1. d4 *`));
  await shows(MOVES, "Ba6!! [?]");
  await press(Key.END);
  await enter("#comment", "Why?");
  await enter(TYPING, "bxa6");
  await shows(CURRENT, "bxa6");
  await click("#games option:last-child");
  await shows(MOVES, "d4");
  await restart(address);
  await reload();
  await click("#games option:first-child");
  await shows(MOVES, "Why?");
  await click("[data-tab=save]");
  const saved = await download("[data-action=all]", "games.pgn");
  assert.match(saved, /\{ Why\? \} \( 2\. Ba6 bxa6 \) 1-0.*1\. d4 \*/s);
});

test("a link has all of a long game", async () => {
  await open();
  const comment = "Long. ".repeat(600);
  await browser.executeScript(
    (pgn) => (document.querySelector("#pasted").value = pgn),
    `1. e4 {${comment}} e5 (1... c5) *`,
  );
  await enter("#pasted", "");
  await shows(MOVES, "c5");
  await browser.executeScript(() => (navigator.clipboard.writeText = async (link) => (window.copied = link)));
  await click("[data-tab=save]");
  await click("[data-action=share]");
  await shows("[data-action=share]", "Copied");
  await visit(await browser.executeScript(() => window.copied));
  await lists(`1.e4${comment.trim()}1...e51...c5`);
});

test("verdicts are saved whole, however early they are asked for", async () => {
  await visit(`${address}/#analyse?moves=d4+d5+Bh6+a6+Bxg7&depth=9&tab=save`);
  await shows(MOVES, "Bxg7");
  assert.match(await download("[data-action=annotate]", "game.pgn"), /Bh6 \$2.*a6 \$2/s);
});

test("a comment outlasts a reload at once, and another window's change is not undone unasked", async () => {
  await open("#analyse?moves=e4+c5");
  await find("#comment").sendKeys("Sharp");
  await reload();
  await lists("1.e4c5Sharp");
  await browser.executeScript(() =>
    Object.keys(sessionStorage).forEach((key) => key.startsWith("made") && sessionStorage.removeItem(key)),
  );
  await click("[data-action=undo]");
  await shows("#question", "another window");
  await click("#asking [value=no]");
  await lists("1.e4c5Sharp");
});

test("a double click on a row plays one move", async () => {
  await open();
  await doubleClick("#choices tbody tr");
  await seen(CURRENT);
  await settled();
  assert.equal(await count(`${MOVES} button`), 1);
});

test("an opening has its name and forecast, its critical positions open, and its moves are ranked", async () => {
  await open();
  await enter("#pasted", "King's Gambit Accepted");
  await shows("#opening-name", "King's Gambit Accepted");
  await click("[data-tab=forecast]");
  await shows("#ahead", "×");
  await assertUsable("forecast");
  const last = await text("#forecast li:has(.open) .line .move:last-of-type");
  await click("#forecast .open");
  await stands(VIEW, last.replace(/^[\d.]+/, ""));
  assert.ok((await count(`${MOVES} button`)) > 4);

  // With few moves to rank, it is quick.
  await enter("#pasted", "e4 d5 Bb5+");
  await shows(CURRENT, "Bb5+");
  await click("[data-tab=sharpest]");
  await click("#sharpest .primary");
  await seen("#sharpest td button");
  await assertUsable("sharpest");
});

test("a wrong token is told, and the right one lets in", async () => {
  await visit(`${await serve([...FLAGS, "--token-file", writeFile("token", "sesame")])}/#analyse`);
  await until(() => find("#sign-in").isDisplayed());
  await enter("#sign-in input", "barley");
  await shows("#sign-in", "wrong");
  await enter("#sign-in input", "sesame");
  await settled();
});
