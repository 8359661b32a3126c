// What a person does with a page, and sees on it.

import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import axe from "axe-core";
import { By, Key } from "selenium-webdriver";
import { Pointer } from "selenium-webdriver/lib/input.js";

import { browser, emulate, isFirefox, scratch } from "./browser.js";

const PATIENCE = Number(process.env.PATIENCE ?? 120_000);
const SCREENS = [
  ["landscape", 740, 360, "light"],
  ["phone", 360, 740, "dark"],
  ["tablet", 768, 1024, "light"],
  ["dark", 1280, 800, "dark"],
  ["desktop", 1280, 800, "light"],
];

export const find = (selector) => browser.findElement(By.css(selector));
export const count = (selector) => browser.executeScript((all) => document.querySelectorAll(all).length, selector);
export const text = (selector) =>
  browser.executeScript((one) => document.querySelector(one)?.textContent ?? "", selector);
/** A view's moves and comments, without their marks. */
export const unmarked = async (selector) => (await text(selector)).replace(/\(?\?!?\)?/g, "");
export const until = (holds, what) => browser.wait(holds, PATIENCE, what, 50);
export const press = (key) => browser.actions().sendKeys(key).perform();
export const enter = (selector, typed) => find(selector).sendKeys(typed, Key.ENTER);
export const reload = () => browser.navigate().refresh();
export const goTo = (view) => click(`nav [data-view=${view}]`);
export const doubleClick = (selector) => browser.actions().doubleClick(find(selector)).perform();

/** The first of them that can be seen, as soon as there is one. */
export function seen(selector) {
  const first = (all) =>
    [...document.querySelectorAll(all)].find(
      (one) => (one.closest("select") ?? one).checkVisibility() && !one.disabled,
    );
  return until(() => browser.executeScript(first, selector), `${selector} is not there`);
}

/** What was drawn again or hidden under the pointer is looked for once more. */
export async function click(selector) {
  await until(async () => {
    try {
      await (await seen(selector)).click();
      return true;
    } catch (error) {
      if (!["StaleElementReferenceError", "ElementNotInteractableError"].includes(error.name)) throw error;
    }
  });
}

export function isOnScreen(selector) {
  return browser.executeScript((one) => {
    const { top, bottom } = document.querySelector(one).getBoundingClientRect();
    return top >= 0 && bottom > top && bottom <= innerHeight;
  }, selector);
}

/** The last move and the pieces, as a view's board tells them. */
export const board = (view) =>
  browser.executeScript((one) => document.querySelector(`${one} .stage .board`)?.ariaLabel ?? "", view);
export const stands = (view, part) => until(async () => (await board(view)).includes(part), `${part} on the board`);

export async function shows(selector, part) {
  try {
    await until(async () => (await text(selector)).includes(part));
  } catch {
    assert.fail(
      `${selector} shows "${(await text(selector)).replace(/\s+/g, " ").slice(-500)}", not "${part}". ${await text("#problem p")}`,
    );
  }
}

export async function visit(address) {
  await browser.get("about:blank");
  await browser.get(address);
}

/** Fills a form's fields by their names, and submits it. */
export async function submit(form, values) {
  await seen(form);
  if (Object.keys(values).length > 1)
    await browser.executeScript((more) => document.querySelector(more)?.setAttribute("open", ""), `${form} > details`);
  for (const [name, value] of Object.entries(values)) {
    const field = await find(`${form} [name=${name}]`);
    if ((await field.getTagName()) === "select") await click(`${form} [name=${name}] [value="${value}"]`);
    else if ((await field.getAttribute("type")) === "hidden")
      await find(`${form} [type=file][data-files=${name}]`).sendKeys(value);
    else await field.clear().then(() => field.sendKeys(value));
  }
  await click(`${form} button.primary`);
}

/** Moves a piece, with White at the bottom. */
export async function drag(view, from, to, kind = Pointer.Type.MOUSE) {
  const origin = await find(`${view} .playable .board`);
  await browser.executeScript((board) => board.scrollIntoView({ block: "center" }), origin);
  const side = (await origin.getRect()).width / 8;
  const at = ([file, rank]) => ({
    origin,
    x: Math.round((file.charCodeAt(0) - 100.5) * side),
    y: Math.round((4.5 - rank) * side),
  });
  const hand = new Pointer(kind, kind);
  await browser
    .actions({ async: true })
    .insert(hand, hand.move(at(from)), hand.press(), hand.move(at(to)), hand.release())
    .perform();
}

export async function download(button, name) {
  const file = join(scratch, name);
  rmSync(file, { force: true });
  await click(button);
  await until(() => existsSync(file) && statSync(file).size > 0, name);
  return readFileSync(file, "utf8");
}

/** On each screen, the page fits and passes axe. SCREENSHOTS names a folder to keep pictures in. */
export async function assertUsable(name) {
  if (isFirefox) return;
  await browser.executeScript(axe.source);
  const found = [];
  for (const [screen, width, height, scheme] of SCREENS) {
    await emulate(width, height, scheme);
    const { SCREENSHOTS } = process.env;
    if (SCREENSHOTS)
      writeFileSync(join(SCREENSHOTS, `${name}-${screen}.png`), await browser.takeScreenshot(), "base64");
    const faults = await browser.executeScript(async () => {
      const { violations } = await window.axe.run();
      const faults = violations.map(
        ({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`,
      );
      if (document.documentElement.scrollWidth > innerWidth) {
        const beyond = [...document.querySelectorAll("main *")].findLast(
          (one) => one.getBoundingClientRect().right > innerWidth,
        );
        faults.push(`it is wider than the screen: ${beyond?.outerHTML.slice(0, 200)}`);
      }
      const plumbing = document.body.innerText.match(/(^|\s)--[a-z]+|\{"|(\w{1,8}\/){7}\w+/);
      if (plumbing && location.protocol !== "file:") faults.push(`it shows ${plumbing[0]}`);
      const boards = [...document.querySelectorAll(".board")];
      if (boards.some((board) => board.clientHeight > innerHeight)) faults.push("a board is taller than the screen");
      return faults;
    });
    found.push(...faults.map((fault) => `${name} on a ${screen} screen: ${fault}`));
  }
  assert.ok(found.length === 0, found.join("\n"));
}
