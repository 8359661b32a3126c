import assert from "node:assert/strict";
import { after, test } from "node:test";

import { closeAll, restart, scratch, serve, writeFile } from "./browser.js";
import { mockSites, pgn } from "./sites.js";
import {
  assertUsable,
  click,
  count,
  download,
  enter,
  find,
  goTo,
  reload,
  seen,
  shows,
  stands,
  submit,
  text,
  until,
  visit,
} from "./user.js";

const days = Array.from({ length: 25 }, (_, day) => day + 1);
const flags = ["-d", "5", ...(await mockSites(days))];
after(closeAll);

for (const source of ["lichess", "chesscom"]) {
  test(`a user of ${source} gives one name, and comes back to new games and to what is due`, async () => {
    const address = await serve(flags);
    await visit(address);
    await submit("#welcome form", { source, user: "nobody" });
    await shows("#welcome [role=alert]", "nobody");
    await assertUsable("welcome");
    await submit("#welcome form", { source, user: "Smith" });
    await shows("#news", `${days.length} new games.`);
    await shows("#findings", "allows Qxf7#");
    assert.equal(await count("#player option"), 1);

    days.push(days.length + 1);
    await restart(address);
    await visit(address);
    await click("#update");
    await shows("#news", "1 new game.");
    assert.equal(await count("#chart .point"), 1);
    await shows("#due", "1 to drill today");
    await click("#begin");
    await shows("#task", "Black to move");
    await enter("#train-view .typing input", "g6");
    await shows("#tally", "1 right");
    await goTo("home");
    await shows("#due", "All done");
  });
}

test("a coach's pupils each have their games, their repertoire and a file that restores them", async () => {
  await visit(await serve(flags));
  await seen("#welcome");
  await find("#welcome [data-files]").sendKeys(
    writeFile("games.pgn", (pgn("A") + pgn("B")).replaceAll("Smith", "Jones")),
  );
  await shows("#news", "2 new games.");
  await find("[data-repertoire=black]").sendKeys(writeFile("black.pgn", "1. e4 e5 2. Nf3 Nc6 *"));
  await click("#findings .accept");
  await shows("#added", "Bc4");
  await assertUsable("home");
  assert.match(await download("[data-profile=download][data-side=black]", "black.pgn"), /\( 2\. Bc4 \w+ \)/);

  await click("#begin");
  await shows("#tally", "Jones: 0 right");
  await goTo("home");
  await click("#today a");
  await goTo("home");
  await click("#today a");
  await submit("#welcome form", { source: "lichess", user: "Smith" });
  await shows("#sources", "smith on Lichess");
  assert.equal(await text("#added"), "");
  await goTo("train");
  await shows("#task", "Choose what");
  await goTo("home");
  await click("#player [value=Jones]");
  await shows("#added", "Bc4");
  await click("#profile > summary");
  await click("[data-profile=rename]");
  await find("#asking input").clear();
  await enter("#asking input", "Me");
  await shows("#player", "Me");
  await until(async () => (await text("#findings")) !== "");
  await download("[data-profile=export]", "Me.player");
  await click("[data-profile=remove]");
  await click("#asking [value=yes]");
  await until(async () => (await count("#player option")) === 1);
  await click("#today a");
  await find("[data-import]").sendKeys(`${scratch}/Me.player`);
  await shows("#added", "Bc4");
  await click("[data-profile=clear][data-side=black]");
  await click("#asking [value=yes]");
  await until(async () => (await text("#added")) === "");
  await click("#findings figure button");
  await stands("#analyse-view", "Qh5");
});

test("earlier work is listed, renamed, opened and deleted", async () => {
  await visit(`${await serve(flags)}/#audit`);
  await submit("[data-task=audit]", { input: writeFile("lines.pgn", "1. e4 e5 2. Ba6 *"), side: "white" });
  await shows("#audit-view .report", "Ba6");
  await goTo("home");
  const row = ".shelf li:has([href^='#audit'])";
  await click(`${row} [aria-label^=Rename]`);
  await find("#asking input").clear();
  await enter("#asking input", "<b>Mine</b>");
  await shows(row, "<b>Mine</b>");
  await reload();
  await click(`${row} a`);
  await shows("#audit-view .result", "<b>Mine</b>");
  await goTo("home");
  await click(`${row} [aria-label^=Delete]`);
  await click("#asking [value=yes]");
  await until(async () => (await count(row)) === 0);
});
