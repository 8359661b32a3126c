import assert from "node:assert/strict";
import { after, test } from "node:test";

import { Key } from "selenium-webdriver";

import { browser, closeAll, restart, serve, writeFile } from "./browser.js";
import { mockSites, pgn } from "./sites.js";
import {
  assertUsable,
  board,
  click,
  count,
  download,
  drag,
  find,
  goTo,
  isOnScreen,
  press,
  reload,
  seen,
  shows,
  stands,
  submit,
  text,
  until,
  visit,
} from "./user.js";

const PREPARE = "[data-task=prepare]";
const GAPS = "#audit-view .lists section:nth-of-type(3)";
const games = writeFile("games.pgn", [..."ABCDEFGHIJKL"].map(pgn).join(""));

const address = await serve(["-d", "5", ...(await mockSites([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]))]);
after(closeAll);

async function startsAnotherJob(action) {
  const job = async () => (await browser.getCurrentUrl()).match(/job=\w+/)[0];
  const earlier = await job();
  await action();
  await until(async () => (await job()) !== earlier);
}

async function askAgain(view) {
  await click(`#${view}-view .asking > summary`);
}

test("a plan outlasts a reload, another view and a restart, and goes whole to the board and the drill", async () => {
  await visit(`${address}/#prepare`);
  await seen("#prepare-view");
  await assertUsable("prepare-form");
  await submit(PREPARE, { source: "files", games, opponent: "Smith", size: "6" });
  await shows("#prepare-view .report", "What they play");
  await reload();
  await goTo("train");
  await goTo("prepare");
  await shows("#prepare-view .report", "Your plan");
  await assertUsable("prepare");
  await click("#prepare-view details:has(figure) > summary");
  await click("#prepare-view details figure button");
  assert.match(await text("#prepare-view .viewer .remark"), /Nf6/);
  await restart(address);
  assert.match(await download("#prepare-view [data-format=pgn]", "preparation.pgn"), /White against Smith/);

  await click("#prepare-view .lists li .move");
  await click("#prepare-view .analyse");
  await seen("#analyse-view .variation");
  assert.equal(await text("#rating-shown"), "800");
  await goTo("prepare");
  await click("#prepare-view [data-action=practise]");
  await shows("#task", "White to move");
  assert.match(await find("#train-view .controls a").getAttribute("href"), /rating=800/);
});

test("only the source that is shown is used, and a file can be taken away", async () => {
  await visit(`${address}/#prepare`);
  await submit(PREPARE, { source: "files", games, opponent: "Smith", size: "1" });
  await shows("#prepare-view .lead", "12 games");
  for (const source of ["lichess", "chesscom"]) {
    await askAgain("prepare");
    await submit(PREPARE, { source, user: "two words" });
    await shows(PREPARE, "names no user");
    await startsAnotherJob(() => submit(PREPARE, { user: "Smith" }));
    await shows("#prepare-view .lead", "10 games");
  }
  await askAgain("prepare");
  await click(`${PREPARE} [name=source] [value=files]`);
  await click(`${PREPARE} .chip`);
  await submit(PREPARE, {});
  await shows(PREPARE, "Choose ");
});

test("long work shows its progress, goes on after a restart, and leaves no error when it is stopped", async () => {
  const progress = "[data-task=find] .progress";
  await visit(`${address}/#prepare`);
  await click("#prepare-view .other > summary");
  await submit("[data-task=find]", { plies: "40" });
  await shows(progress, "The engine is at ply");
  const before = await browser.getCurrentUrl();
  await restart(address);
  await reload();
  await shows(progress, "The engine is at ply");
  assert.equal(await browser.getCurrentUrl(), before);
  await submit("[data-task=find]", { plies: "38" });
  await shows(progress, "of 38");
  assert.equal(await text(`${progress} [role=alert]`), "");
  await click(`${progress} button`);
  await shows("#prepare-view .report", "stopped");
  await assertUsable("find");
});

test("a repertoire gains what was shown or played, and keeps it through a new audit", async () => {
  await visit(`${address}/#audit`);
  await submit("[data-task=audit]", {
    input: writeFile("lines.pgn", "1. e4 {Best by test} e5 (1... h6 2. d4) 2. Ba6 *"),
    side: "white",
  });
  await shows("#audit-view .report", "2. Ba6?");
  await assertUsable("audit");
  await click("#audit-view figure button");
  await press(Key.ARROW_RIGHT);
  await stands("#audit-view", "Ba6");

  const [, answer] = (await text(`${GAPS} .accept`)).split("Answer with ");
  await click(`${GAPS} .accept`);
  await shows(`${GAPS} .addition`, "Saved");
  await click("#audit-view .own");
  await stands("#own-move", "e5");
  await drag("#own-move", "f1", "a6");
  await shows("#question", "hangs the bishop");
  await click("#asking [value=no]");
  await click("#audit-view .own");
  await seen("#own-move");
  await drag("#own-move", "b1", "c3");
  await shows("#audit-view .addition", "Saved: 2. Nc3");
  await startsAnotherJob(() => click("#audit-view [data-action=again]"));
  const saved = await download("#audit-view [data-action=save]", "repertoire.pgn");
  assert.match(saved, new RegExp(`Best by test.*2\\. ${answer}\\s+\\)\\s+2\\.\\s+Nc3\\s+\\*`, "s"));
  assert.doesNotMatch(await text("#audit-view .report"), /Ba6/);
});

test("a review opens with its advice, and has homework only if there are mistakes", async () => {
  await visit(`${address}/#review`);
  await submit("[data-task=review]", {});
  await shows("[data-task=review]", "Give a user name");
  await submit("[data-task=review]", { source: "files", input: games });
  await shows("#review-view .report", "allows Qxf7#");
  assert.equal(await text("#review-view .lists h2"), "What to work on");
  assert.ok(await isOnScreen("#review-view .lists h2"));
  await assertUsable("review");
  assert.match(await download("#review-view [data-format=homework]", "homework.pgn"), /Qxf7#/);

  await visit(`${address}/#review`);
  await submit("[data-task=review]", {
    source: "files",
    input: writeFile("clean.pgn", pgn("A").replace(/ 3\. .*#/, " 3. Nf3 Bc5 4. c3 Nf6 5. d3 d6 6. O-O O-O")),
    player: "Smith",
  });
  await seen("#review-view .no-homework");
  assert.equal(await find("#review-view [data-format=homework]").isDisplayed(), false);
});

test("openings are picked or typed, compared with a plot, and opened on the board", async () => {
  await visit(`${address}/#lines`);
  await (await seen("#lines-view [name=lines]")).sendKeys("e4 e6 d4 d5 exd5");
  await find("#lines-view [type=search]").sendKeys("danish");
  await shows("#lines-view .found button", "Danish Gambit");
  await click("#lines-view .found button");
  await assertUsable("lines-form");
  await submit("[data-task=compare]", {});
  await shows("#lines-view .report", "Exchange");
  assert.equal(await count("#lines-view .plot .point"), 2);
  await assertUsable("lines");
  await click("#lines-view figure button");
  const critical = await board("#lines-view section:has(figure)");
  await click("#lines-view section:has(figure) .analyse");
  await stands("#analyse-view", critical);
});
