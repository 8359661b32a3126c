// Random actions, with reloads, Back, second tabs and restarts among them. SEED and STEPS choose others.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { Key } from "selenium-webdriver";

import { browser, closeAll, restart, serve, writeFile } from "./browser.js";
import { board, click, count, enter, find, goTo, reload, seen, shows, submit, text, until, visit } from "./user.js";

const VIEW = "#analyse-view";
const STEPS = Number(process.env.STEPS ?? 70);
let seed = Number(process.env.SEED ?? 1);

const address = await serve(["-d", "3"]);
after(closeAll);

function pick(choices) {
  seed = (seed * 48271) % 2147483647;
  return choices[seed % choices.length];
}

/** What the user has made. */
const made = { moves: 2, comments: [], question: "" };

/** In the browser: all that the analysis board says. */
function readBoard() {
  const all = (selector) => [...document.querySelectorAll(`#analyse-view ${selector}`)];
  const [current, remark, mark] = ["[aria-current]", "#remark", ".stage .mark"].map(
    (one) => all(one)[0]?.textContent ?? "",
  );
  return {
    current,
    remark,
    mark,
    board: all(".stage .board")[0].ariaLabel,
    rows: all("#choices tr[data-uci]:not([hidden])").map((row) => [row.dataset.uci, row.cells[0].textContent]),
    moves: all(".moves button").length,
    comments: all(".moves .comment").map(({ textContent }) => textContent),
    isFinal:
      all("#reached")[0].textContent === "depth 3" &&
      all("#remark.faint").length === (current ? 0 : 1) &&
      all(".moves :is(.provisional, .unjudged)").length === 0,
  };
}

function assertAgreement({ current, remark, mark, board, rows, moves, comments, isFinal }) {
  assert.ok(isFinal, `it waits: ${remark}`);
  assert.equal(moves, made.moves);
  assert.deepEqual(comments.sort(), made.comments.toSorted());
  const [, san, sign] = current.match(/^[\d. ]*(.*?)([?!]*)$/);
  if (current)
    assert.ok(
      board.split("White:")[0].includes(san) && remark.includes(`${san}${sign}`),
      `${current}; ${remark}; ${board}`,
    );
  assert.equal(mark, sign);
  const movers = board.split("Black:")[current && !board.includes("...") ? 1 : 0].replace(/.*White:/, "");
  for (const [uci] of rows) assert.ok(movers.includes(` ${uci.slice(0, 2)}`), `${uci} after ${board}`);
}

/** Gives what the board says, once that is settled and right. */
async function check() {
  let fault;
  const agreed = async () => {
    const state = await browser.executeScript(readBoard);
    assertAgreement(state);
    return state;
  };
  const state = await until(() => agreed().catch((error) => void (fault = error))).catch(() => Promise.reject(fault));
  assert.equal(await text("#problem p"), "");
  return state;
}

async function play(_, step) {
  const [uci, name] = pick((await check()).rows.filter(([, name]) => !name.includes("#")));
  const before = await board(VIEW);
  if (step % 2) await enter(`${VIEW} .typing input`, uci);
  else await click(`#choices [data-uci=${uci}] button`);
  await until(async () => (await board(VIEW)) !== before);
  const moves = await count(`${VIEW} .moves button`);
  assert.ok([made.moves, made.moves + 1].includes(moves));
  assert.ok((await board(VIEW)).split("White:")[0].includes(name.replace(/[?!]/g, "")), name);
  made.moves = moves;
}

/** An action after which the board is where it was. */
const harmless = (action) => async (before) => {
  await action();
  await seen(`${VIEW} .stage .board[aria-label]`);
  assert.equal((await check()).board, before.board);
};

const actions = {
  play,
  playOn: play,
  playMore: play,
  step: () =>
    click(`${VIEW} [aria-label="${pick(["One move back", "One move back", "One move on", "To the start"])}"]`),
  async comment(_, step) {
    const earlier = await find("#comment").getAttribute("value");
    await find("#comment").sendKeys(Key.END, `n${step}`);
    made.comments = [...made.comments.filter((one) => one !== earlier), `${earlier}n${step}`];
    await pick([reload, () => click("#remark")])();
    await seen(VIEW);
  },
  reload: harmless(reload),
  restart: harmless(() => restart(address)),
  otherGame: harmless(async () => {
    await click("#games option:last-child");
    await shows(`${VIEW} .moves`, "Kept");
    await browser.navigate().back();
  }),
  plan: harmless(async () => {
    await goTo("prepare");
    await pick([reload, () => {}])();
    await shows("#prepare-view .report", "Your plan");
    await pick([() => browser.navigate().back(), () => goTo("analyse")])();
  }),
  drill: harmless(async () => {
    await goTo("train");
    await seen("#train-view [data-answer=hint]");
    assert.equal(await board("#train-view"), made.question);
    await browser.navigate().back();
  }),
  async secondTab(state, step) {
    const [first, link] = [await browser.getWindowHandle(), await browser.getCurrentUrl()];
    await browser.switchTo().newWindow("tab");
    await browser.get(link);
    await seen(VIEW);
    await play(state, step);
    await check();
    await browser.close();
    await browser.switchTo().window(first);
    // A headless browser does not say that a tab has the focus again.
    await browser.executeScript(() => dispatchEvent(new Event("focus")));
  },
};

test("nothing that the user made is gone, and the board, the moves and the verdicts agree", async () => {
  await visit(`${address}/#prepare`);
  await submit("[data-task=prepare]", { source: "anyone", size: "2" });
  await click("#prepare-view [data-action=practise]");
  await seen("#train-view [data-answer=hint]");
  made.question = await board("#train-view");
  await goTo("analyse");
  await find("#opener [type=file]").sendKeys(writeFile("two.pgn", '1. e4 e5 *\n\n[Event "Two"]\n\n1. d4 {Kept} *'));
  const done = [];
  for (let step = 0; step < STEPS; step++) {
    try {
      const state = await check();
      done.push(pick(Object.keys(actions)));
      await actions[done.at(-1)](state, step);
    } catch (error) {
      throw new Error(`After ${done.join(", ")}`, { cause: error });
    }
  }
  await check();
});
