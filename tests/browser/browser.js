// A headless browser, and daemons for it to visit. BROWSER=firefox chooses Firefox over Chromium.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { Builder } from "selenium-webdriver";
import chrome from "selenium-webdriver/chrome.js";
import firefox from "selenium-webdriver/firefox.js";

export const isFirefox = process.env.BROWSER === "firefox";
export const scratch = mkdtempSync(join(tmpdir(), "page-"));
const program = process.env.LINE_SHARPNESS ?? "target/debug/line_sharpness";
const env = { ...process.env, XDG_CACHE_HOME: scratch, XDG_CONFIG_HOME: scratch, XDG_DATA_HOME: scratch };
const daemons = new Map();

const onPath = (name) => execFileSync("which", [name], { encoding: "utf8" }).trim();

export function run(...words) {
  return execFileSync(program, words, { env, encoding: "utf8" });
}

/** Gives its path. */
export function writeFile(name, contents) {
  writeFileSync(join(scratch, name), contents);
  return join(scratch, name);
}

/** Gives the address of a daemon with an empty library. */
export function serve(flags, variables = {}) {
  const library = join(mkdtempSync(join(scratch, "library-")), "library");
  return start([...flags, "--library", library], "127.0.0.1:0", variables);
}

async function start(flags, listen, variables = {}) {
  const daemon = spawn(program, ["serve", "--listen", listen, ...flags], {
    env: { ...env, ...variables },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [greeting] = await once(daemon.stdout, "data");
  const address = String(greeting).match(/http:\S+/)[0];
  daemons.set(address, [daemon, flags]);
  return address;
}

/** Kills a daemon, and gives a function that starts it again. */
export async function stop(address) {
  const [daemon, flags] = daemons.get(address);
  daemons.delete(address);
  daemon.kill("SIGKILL");
  await once(daemon, "exit");
  return () => start(flags, new URL(address).host);
}

export async function restart(address) {
  const startAgain = await stop(address);
  await startAgain();
}

function openChromium() {
  const options = new chrome.Options().setBinaryPath(onPath("chromium")).setLoggingPrefs({ browser: "ALL" });
  options.addArguments("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync");
  options.addArguments("--hide-scrollbars");
  options.addArguments("--disable-background-networking", "--disable-component-update", "--window-size=1280,900");
  options.addArguments("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
  options.addArguments(`--user-data-dir=${join(scratch, "profile")}`);
  options.setUserPreferences({ "download.default_directory": scratch });
  // Chromium does not start as root with its sandbox.
  if (process.getuid?.() === 0) options.addArguments("--no-sandbox");
  const service = new chrome.ServiceBuilder(onPath("chromedriver"));
  return new Builder().forBrowser("chrome").setChromeOptions(options).setChromeService(service).build();
}

function openFirefox() {
  const options = new firefox.Options().setBinary(onPath("firefox-esr"));
  options.addArguments("--headless", "--width=1280", "--height=900");
  options.setPreference("network.dns.disabled", true);
  options.setPreference("browser.download.folderList", 2).setPreference("browser.download.dir", scratch);
  options.setPreference("browser.download.alwaysOpenPanel", false);
  const service = new firefox.ServiceBuilder(onPath("geckodriver"));
  return new Builder().forBrowser("firefox").setFirefoxOptions(options).setFirefoxService(service).build();
}

export const browser = await (isFirefox ? openFirefox() : openChromium());

/** Only Chromium can. */
export async function emulate(width, height, scheme) {
  const metrics = { width, height, deviceScaleFactor: 1, mobile: false };
  await browser.sendDevToolsCommand("Emulation.setDeviceMetricsOverride", metrics);
  const features = [{ name: "prefers-color-scheme", value: scheme }];
  await browser.sendDevToolsCommand("Emulation.setEmulatedMedia", { features });
}

export async function closeAll() {
  await browser.quit();
  await Promise.all([...daemons.keys()].map(stop));
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
