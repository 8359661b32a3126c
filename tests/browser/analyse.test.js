import assert from "node:assert/strict";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";

import { Key } from "selenium-webdriver";

import { browser, closeAll, emulate, isFirefox, serve, stop, writeFile } from "./browser.js";
import { assertUsable, click, count, download, drag, enter, find, press, shows, text, until, visit } from "./user.js";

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

async function open(rest = "", daemon = address) {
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
  await assertUsable("analyse");
  await click("#better");
  await until(async () => (await count(`${MOVES} .variation`)) === 2);
  const saved = await download("[data-action=annotate]", "game.pgn");
  for (const part of ['[White "Ann"]', "Aiming", "( 2... Nf6", "Nf6 $2", "1-0"]) assert.ok(saved.includes(part), saved);
});

test("the table, the move list and the verdict say the same of a move", async () => {
  const fen = "r4k2/4pp2/q2p2p1/1rpPn2p/2N1P3/1P2Q2P/P2B1PP1/R4K2 w - - 1 25";
  await visit(`${address}/#analyse?fen=${encodeURIComponent(fen)}&depth=10`);
  await settled(10);
  await enter(TYPING, "Bc3");
  await shows(CURRENT, "Bc3");
  await until(async () => (await text("#remark")).startsWith("25. Bc3"), "a final verdict on the move");
  const remark = await text("#remark");
  await click(`${VIEW} [aria-label="One move back"]`);
  await until(async () => (await count(CURRENT)) === 0);
  await settled(10);
  const cell = (place) => text(`#choices [data-uci=d2c3] td:nth-child(${place})`);
  const [name, loss] = [await cell(1), await cell(4)];
  assert.ok((await text(MOVES)).endsWith(name), name);
  assert.ok(remark.startsWith(`25. ${name} `) && remark.includes(`oses ${loss}`), `${name} ${loss}: ${remark}`);
});

test("nothing that was entered is lost", async () => {
  await open("#analyse?moves=e4+e5+Nf3+Nc6+b3+a6+b4+Bxb4");
  await enter(TYPING, "b4");
  await shows("#problem", "b4");
  await find(TYPING).clear();
  await click("#remark");
  await press(Key.HOME);
  await enter(TYPING, "d4 d5 c4");
  await shows(CURRENT, "c4");
  assert.match(await text(MOVES), /d4.*Bxb4/);
  await click("[data-action=new]");
  assert.equal(await text(MOVES), "");
  await click("[data-action=undo]");
  await shows(MOVES, "Bxb4");
  await enter("#pasted", "1. g3 g6");
  await shows(CURRENT, "g6");
  await browser.navigate().back();
  await shows(MOVES, "Bxb4");
});

test("the link keeps the place, the rating and the depth, and a released one opens", async () => {
  await open("?moves=e4+e5+Nf3&rating=1900");
  await press(Key.ARROW_LEFT);
  await click("#depth option[value='8']");
  await until(async () => /ply=2.*depth=8/.test(await browser.getCurrentUrl()));
  await visit(await browser.getCurrentUrl());
  await settled(8);
  assert.match(await text(CURRENT), /e5/);
  assert.equal(await text("#rating-shown"), "1900");
});

test("a king dropped on its rook castles, and a pawn asks what to become", async () => {
  await open(`#analyse?fen=${encodeURIComponent("4k3/8/8/8/8/8/p7/4K2R w K - 0 1")}`);
  await drag(VIEW, "e1", "h1");
  await shows(CURRENT, "O-O");
  await drag(VIEW, "a2", "a1");
  await until(() => find(`${VIEW} .promotion`).isDisplayed());
  await click(`${VIEW} .promotion [aria-label=knight]`);
  await shows(CURRENT, "a1=N");
});

test("a finger moves a piece on a phone", { skip: isFirefox }, async () => {
  await emulate(360, 740, "light");
  await open();
  await drag(VIEW, "g1", "f3", "touch");
  await shows(CURRENT, "Nf3");
  await emulate(1280, 900, "light");
});

test("a shallow mark does not look final, and leaving cancels the search", async () => {
  const deep = await serve(["-d", "30", "-j", "1"]);
  await visit(`${deep}/#moves=e4+e5+Ba6`);
  await shows("#remark", "At a glance");
  await shows(CURRENT, "Ba6(?)");
  await visit("about:blank");
  await until(async () => /requests_in_hand 0/.test(await (await fetch(`${deep}/metrics`)).text()));
});

test("it goes on after the daemon restarts", async () => {
  const first = await serve(FLAGS);
  await open("#moves=e4", first);
  await stop(first);
  await enter(TYPING, "c5");
  await shows("#connection", "does not answer");
  await serve(FLAGS, new URL(first).host);
  await shows(CURRENT, "c5");
  await settled();
  assert.equal(await text("#notices").then((words) => words.trim()), "");
});

test("a wrong token is told, and the right one lets in", async () => {
  await visit(await serve([...FLAGS, "--token-file", writeFile("token", "sesame")]));
  await until(() => find("#sign-in").isDisplayed());
  await enter("#sign-in input", "barley");
  await shows("#sign-in", "wrong");
  await enter("#sign-in input", "sesame");
  await settled();
});
