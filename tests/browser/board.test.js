import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { By, Key } from "selenium-webdriver";

import { closeAll, emulate, openBrowser, run, scratch, serve } from "./browser.js";

let browser;
let address;

before(async () => {
  [browser, address] = await Promise.all([openBrowser(), serve("-d", "6")]);
  await emulate(browser, 1280, 800, "light");
});
after(() => closeAll(browser));

const find = (selector) => browser.findElement(By.css(selector));
const text = (selector) => browser.executeScript("return document.querySelector(arguments[0])?.textContent ?? ''", selector);
const count = (selector) => browser.executeScript("return document.querySelectorAll(arguments[0]).length", selector);
const shows = (selector, part) => browser.wait(async () => (await text(selector)).includes(part), 60_000, `${selector} never showed ${part}`);
const settled = () => browser.wait(async () => (await text("#depth-reached")).endsWith("depth 6"), 60_000);
const press = (key) => browser.actions().sendKeys(key).perform();
const enter = (typed) => find("#input").sendKeys(typed, Key.ENTER);

async function visit(fragment = "") {
  await browser.get("about:blank");
  await browser.get(`${address}/#${fragment}`);
  await settled();
}

async function at(square) {
  const origin = await find("#board");
  const side = (await origin.getRect()).width / 8;
  return { origin, x: Math.round((square.charCodeAt(0) - 100.5) * side), y: Math.round((4.5 - square[1]) * side) };
}

const click = async (square) => browser.actions().move(await at(square)).click().perform();

test("it shows what the command line says, with no complaint from the browser", async () => {
  await visit("moves=e4+e5+Bc4+Nc6+Qh5");
  const report = JSON.parse(run("-d", "6", "--rating", "1500", "--json", "e4 e5 Bc4 Nc6 Qh5"));
  assert.equal(await text("#sharpness"), report.sharpness.toFixed(2));
  assert.equal(await count("#moves td.bad"), report.counts.bad);
  assert.match(await text("#notes"), /Nf6\? tempts .* 4\.Qxf7#/);
  assert.ok((await count(".arrow.ok")) > 0 && (await count(".arrow.bad")) > 0);
  assert.deepEqual(await browser.manage().logs().get("browser"), []);

  const risk = Number.parseInt(await text("#risk"));
  await find("#rating").sendKeys(Key.HOME);
  await browser.wait(async () => Number.parseInt(await text("#risk")) > risk, 60_000);
});

test("moves are played by click, by drag, from the table and by typing", async () => {
  await visit();
  await click("e2");
  assert.equal(await count(".target.ok"), 2);
  await click("e4");
  await shows("#line", "1.e4");
  await browser.actions().move(await at("c7")).press().move(await at("c5")).release().perform();
  await shows("#line", "c5");
  await settled();
  await find('#moves [data-key="g1f3"]').sendKeys(Key.ENTER);
  await shows("#line", "2.Nf3");
  await enter("d6");
  await shows("#fen", "rnbqkbnr/pp2pppp/3p4/2p5/4P3/5N2");
  await enter("Ke3");
  await shows("#problem", "illegal");
});

test("a pawn promotes to the piece that is chosen", async () => {
  await visit();
  await enter("7k/P7/8/8/8/8/1P6/K7 w - -");
  await shows("#fen", "7k/P7");
  await click("a7");
  await click("a8");
  await find('#promotion [aria-label="Knight"]').click();
  await shows("#fen", "N6k/8");
});

test("a pasted game is stepped through, flipped and shared, and its text stays text", async () => {
  await visit();
  await enter('[White "<img src=x>"] 1. d4 {<img src=x>} d5 2. c4 e6 *');
  await shows("#line", "e6");
  await press(Key.ARROW_LEFT);
  await shows("#line [aria-current]", "c4");
  await browser.wait(async () => (await count("#chart .sharpness")) >= 4, 60_000);
  await settled();
  await browser.actions().move({ origin: await find("#chart"), x: -Math.round((await find("#chart").getRect()).width * (0.5 - 1.5 / 24)) }).click().perform();
  await shows("#line [aria-current]", "d4");
  await find("#flip").click();
  await visit((await browser.getCurrentUrl()).split("#")[1]);
  assert.match(await text("#line [aria-current]"), /1\.d4/);
  assert.equal(await find('#board use.white[href="#piece-k"]').getAttribute("y"), "0");
  await enter("<img src=x>");
  await shows("#problem", "<img");
  assert.equal(await count("img"), 0);
});

test("it fits a phone, and follows the dark setting", async () => {
  await emulate(browser, 360, 740, "dark");
  await visit("moves=e4+e5");
  assert.ok(await browser.executeScript("return document.documentElement.scrollWidth <= innerWidth"));
  assert.equal(await find("body").getCssValue("background-color"), "rgba(22, 24, 28, 1)");
  await emulate(browser, 1280, 800, "light");
});

test("moving on cancels the old search", async () => {
  const deep = await serve("-d", "30", "-j", "1");
  const inHand = async () => Number((await (await fetch(`${deep}/metrics`)).text()).match(/^\S+requests_in_hand (\d+)/m)[1]);
  await browser.get(`${deep}/#moves=f3+e5+g4`);
  await shows("#depth-reached", "depth 9");
  await enter("Qh4");
  await shows("#counts", "Checkmate");
  await browser.get("about:blank");
  await browser.wait(async () => (await inHand()) === 0, 60_000);
});

test("a daemon with a token asks for it", async () => {
  writeFileSync(join(scratch, "token"), "sesame");
  await browser.get(await serve("-d", "6", "--token-file", join(scratch, "token")));
  await browser.wait(() => find("#token").isDisplayed(), 60_000);
  await find("#token").sendKeys("sesame", Key.ENTER);
  await settled();
});

test("a batch's page sorts its table", async () => {
  writeFileSync(join(scratch, "lines"), "e4\ne4 e5 Qh5\nd4 d5\n");
  run("batch", join(scratch, "lines"), "-d", "4", "-o", join(scratch, "report.html"));
  await browser.get(`file://${join(scratch, "report.html")}`);
  const firstRecord = () => text("#records td");
  await find("#records th:nth-child(3)").click();
  assert.equal(await firstRecord(), "2");
  await find("#records th:nth-child(3)").click();
  assert.equal(await firstRecord(), "1");
});
