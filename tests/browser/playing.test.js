import assert from "node:assert/strict";
import { after, test } from "node:test";

import { closeAll, emulate, isFirefox, restart, serve, writeFile } from "./browser.js";
import {
  assertUsable,
  click,
  drag,
  enter,
  find,
  goTo,
  isOnScreen,
  reload,
  shows,
  stands,
  submit,
  text,
  visit,
} from "./user.js";

const address = await serve(["-d", "5"]);
after(closeAll);

test("a drill outlasts a reload, another view and a restart, and its words are about the question on the board", async () => {
  const lines = '[Orientation "white"]\n\n1. e4 e5 2. Nf3 *';
  await visit(`${address}/#train`);
  await submit("[data-drill]", { input: writeFile("lines.pgn", lines) });
  await shows("#task", "White to move");
  await reload();
  await goTo("spar");
  await restart(address);
  await goTo("train");
  await shows("#task", "White to move");
  await click("#train-view [data-answer=show]");
  await shows("#feedback", "The move is 1.");
  await click("#train-view [data-action=next]");
  await stands("#train-view", "e5");
  assert.equal(await text("#feedback"), "");
  await drag("#train-view", "f1", "a6");
  await shows("#feedback", "Wrong");
  assert.match(await text("#tally"), /^0 right, 2 missed/);
  if (!isFirefox) await emulate(360, 560, "light");
  assert.ok(await isOnScreen("#feedback"));
  await assertUsable("train");
});

test("the coach names the better move, and a warning waits for its answer", async () => {
  await visit(`${address}/#spar?moves=e4+e5&coach=1`);
  await shows("#spar-status", "Your move");
  await drag("#spar-view", "f1", "a6");
  await shows("#spar-status", "Coach: 2. Ba6?");
  await goTo("train");
  await goTo("spar");
  await reload();
  await shows("#spar-better", "Better is 2.");
  await stands("#spar-view", "Ba6");
  await assertUsable("spar");
  await click("#spar-view [data-action=back]");
  await shows("#spar-status", "e5. Your move");
  await find("#spar-view [name=rating]").sendKeys("1");
  await find("#spar-view [name=rating]").clear();
  await enter("#spar-view .typing input", "Nf3");
  await shows("#spar-status", "2...");
});
