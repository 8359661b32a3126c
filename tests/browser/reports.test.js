import assert from "node:assert/strict";
import { after, test } from "node:test";

import { Key } from "selenium-webdriver";

import { browser, closeAll, run, writeFile } from "./browser.js";
import { assertUsable, board, click, press, shows, stands, text, visit } from "./user.js";

after(closeAll);

async function open(name, ...command) {
  const file = writeFile(`${name}.html`, "");
  run(...command, "-d", "4", "-o", file);
  await visit(`file://${file}`);
}

const column = (table, place) =>
  browser.executeScript(
    (cells) => [...document.querySelectorAll(cells)].map((cell) => cell.textContent.trim()),
    `${table} td:nth-child(${place})`,
  );

test("a batch's page can be played through from its worst move", async () => {
  await open("game", "batch", writeFile("game.pgn", "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0"), "--rating", "1500");
  await shows("#record-1 figure:has(button .bad)", "Nf6?");
  await click("#record-1 figure button:has(.bad)");
  await shows("#record-1 [aria-current]", "Qh5");
  await press(Key.ARROW_RIGHT);
  await shows("#record-1 .remark", "Qxf7#");
  await assertUsable("batch");
});

test("its overview sorts by number", async () => {
  await open("many", "batch", writeFile("lines", "e4\n".repeat(11)));
  const first = async () => (await column("#records", 1)).slice(0, 3).join();
  await click("#records th");
  assert.equal(await first(), "11,10,9");
  await click("#records th");
  assert.equal(await first(), "1,2,3");
});

test("an audit's page opens each finding on its board", async () => {
  await open("audit", "audit", writeFile("lines.pgn", "1. e4 e5 2. Ba6 *"), "--side", "white");
  const first = await board(".viewer");
  await press(Key.ARROW_RIGHT);
  assert.notEqual(await board(".viewer"), first);
  await click("figure button");
  assert.match(await text(".viewer .remark"), /Ba6/);
  await press(Key.ARROW_RIGHT);
  await stands(".viewer", "Ba6");
  await assertUsable("audit-file");
});
