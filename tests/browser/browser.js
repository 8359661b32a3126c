// Headless Chromium, and daemons for it to visit.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { Builder } from "selenium-webdriver";
import chrome from "selenium-webdriver/chrome.js";

export const program = process.env.LINE_SHARPNESS ?? "target/debug/line_sharpness";
export const scratch = mkdtempSync(join(tmpdir(), "board-"));
const env = { ...process.env, XDG_CACHE_HOME: scratch, XDG_CONFIG_HOME: scratch };
const daemons = [];

const onPath = (name) => execFileSync("which", [name], { encoding: "utf8" }).trim();

export function run(...words) {
  return execFileSync(program, words, { env, encoding: "utf8" });
}

export async function serve(...flags) {
  const daemon = spawn(program, ["serve", "--listen", "127.0.0.1:0", ...flags], { env, stdio: ["ignore", "pipe", "inherit"] });
  daemons.push(daemon);
  const [greeting] = await once(daemon.stdout, "data");
  return String(greeting).match(/http:\S+/)[0];
}

export function openBrowser() {
  const options = new chrome.Options().setBinaryPath(onPath("chromium")).setLoggingPrefs({ browser: "ALL" });
  options.addArguments("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking");
  options.addArguments("--disable-component-update", "--disable-sync", `--user-data-dir=${join(scratch, "profile")}`);
  options.addArguments("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
  // Chromium does not start as root with its sandbox.
  if (process.getuid?.() === 0) options.addArguments("--no-sandbox");
  return new Builder().forBrowser("chrome").setChromeOptions(options).setChromeService(new chrome.ServiceBuilder(onPath("chromedriver"))).build();
}

export async function emulate(browser, width, height, scheme) {
  await browser.sendDevToolsCommand("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: false });
  await browser.sendDevToolsCommand("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value: scheme }] });
}

export async function closeAll(browser) {
  await browser?.quit();
  await Promise.all(daemons.map((daemon) => daemon.kill() && once(daemon, "exit")));
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
