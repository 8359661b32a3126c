// How quickly the page answers, and what large reports weigh. `scripts/bench page` runs it, and makes the reports.

import { statSync } from "node:fs";
import { basename, resolve } from "node:path";

import { browser, closeAll, serve } from "./browser.js";
import { shows, visit } from "./user.js";

// Morphy against the Duke of Brunswick and Count Isouard, 1858.
const GAME =
  "e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 Nxb5 cxb5 Bxb5+ Nbd7 O-O-O Rd8 Rxd7 Rxd7 Rd1 Qe6 Bxd7+ Nxd7";
const THINKING = 500;

function summary(times) {
  const sorted = times.toSorted((one, other) => one - other);
  return `median ${sorted[sorted.length >> 1].toFixed(0)} ms, longest ${sorted.at(-1).toFixed(0)} ms`;
}

/** In the browser: plays a move from the table, and times its picture and its first verdict. */
async function timeMove(san) {
  const frameAfter = async (holds) => {
    do await new Promise(requestAnimationFrame);
    while (!holds());
    return performance.now() - started;
  };
  const buttons = [...document.querySelectorAll("#choices tr:not([hidden]) button")];
  const button = buttons.find(({ textContent }) => textContent.replace(/[?!]/g, "") === san);
  const started = performance.now();
  button.click();
  const drawn = await frameAfter(() => document.querySelector("#analyse-view .board").ariaLabel.includes(`${san}.`));
  return [drawn, await frameAfter(() => !document.querySelector("#remark").textContent.includes("not judged"))];
}

/** In the browser: steps through a report's first game. */
async function timeSteps() {
  const times = [];
  for (let step = 0; step < 30; step++) {
    const started = performance.now();
    document.querySelector(`[aria-label='One move ${step % 10 < 5 ? "on" : "back"}']`).click();
    await new Promise(requestAnimationFrame);
    times.push(performance.now() - started);
  }
  return [performance.getEntriesByType("navigation")[0].loadEventEnd, times];
}

try {
  await visit(`${await serve([])}/#analyse`);
  await shows("#counts", "ok");
  const times = [];
  for (const san of GAME.split(" ")) {
    await browser.sleep(THINKING);
    times.push(await browser.executeScript(timeMove, san));
  }
  console.log(`a move is drawn: ${summary(times.map(([drawn]) => drawn))}`);
  console.log(`its first verdict: ${summary(times.map(([, judged]) => judged))}`);

  for (const file of process.argv.slice(2)) {
    await visit(`file://${resolve(file)}`);
    const [opened, steps] = await browser.executeScript(timeSteps);
    const megabytes = (statSync(file).size / 1e6).toFixed(2);
    console.log(`${basename(file)}: ${megabytes} MB, opens in ${opened.toFixed(0)} ms; a step: ${summary(steps)}`);
  }
} finally {
  await closeAll();
}
