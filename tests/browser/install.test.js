import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, test } from "node:test";

import { closeAll, scratch, serve, writeFile } from "./browser.js";
import { assertUsable, click, count, seen, shows, until, visit } from "./user.js";

const build = `stockfish-linux-${process.arch === "arm64" ? "arm64" : "x86-64"}-universal`;
writeFile(build, "#!/bin/sh\nexec /usr/games/stockfish\n");
const archive = execFileSync("tar", ["-czf", "-", "-C", scratch, build]);
const downloads = [Buffer.from("tampered"), archive];

const github = createServer((request, response) => {
  const asset = {
    name: `${build}.tar.gz`,
    size: archive.length,
    digest: `sha256:${createHash("sha256").update(archive).digest("hex")}`,
    browser_download_url: `http://${request.headers.host}/download`,
  };
  response.end(
    request.url === "/download" ? downloads.shift() : JSON.stringify({ tag_name: "sf_19", assets: [asset] }),
  );
});
await once(github.listen(0, "127.0.0.1").unref(), "listening");
after(closeAll);

test("a user without Stockfish installs it with a button, and is told if that fails", async () => {
  const config = writeFile("github.toml", `sites.github = "http://127.0.0.1:${github.address().port}"`);
  const address = await serve(["-d", "4", "--config", config], { PATH: "", LINE_SHARPNESS_ENGINE_PATH: "" });
  await visit(address);
  await seen("#install");
  await assertUsable("install");
  assert.equal(downloads.length, 2);
  await click("#install .primary");
  await shows("#problem", "does not have the digest");
  await click("#install .primary");
  await until(async () => (await count("#install[hidden]")) === 1, "the offer is gone");
  const answer = await fetch(`${address}/v1/position`, { method: "POST", body: "{}" });
  assert.match((await answer.json()).engine.name, /Stockfish/);
});
