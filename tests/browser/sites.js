// Lichess and chess.com, on loopback, with the replies that their APIs publish. Each has one user, Smith, who has Black.

import { once } from "node:events";
import { createServer } from "node:http";

import { writeFile } from "./browser.js";

const MOVES = "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#";
const NEW_YEAR = Date.UTC(2024, 0, 1);
const DAY = 86_400_000;

export const pgn = (white) =>
  `[White "${white}"]\n[Black "Smith"]\n[BlackElo "800"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n\n`;

function onLichess(day) {
  const player = (name) => ({ user: { name, id: name.toLowerCase() }, rating: 900 });
  return {
    id: `game${String(day).padStart(4, "0")}`,
    rated: true,
    variant: "standard",
    speed: "blitz",
    perf: "blitz",
    createdAt: NEW_YEAR + day * DAY,
    status: "mate",
    winner: "white",
    players: { white: player(`Rival${day}`), black: player("Smith") },
    moves: MOVES,
    clock: { initial: 300, increment: 3, totalTime: 420 },
  };
}

function onChesscom(day) {
  return {
    url: `https://example.org/game/live/${day}`,
    pgn: `[Date "2024.01.${String(day).padStart(2, "0")}"]\n${pgn(`Rival${day}`)}`,
    end_time: (NEW_YEAR + day * DAY) / 1000,
    time_class: "blitz",
    time_control: "300",
    rules: "chess",
    white: { username: `Rival${day}` },
    black: { username: "Smith" },
  };
}

function answer({ origin, pathname, searchParams }, days) {
  const number = (name, usual) => Number(searchParams.get(name) ?? usual);
  switch (pathname.toLowerCase()) {
    case "/api/user/smith":
      return [{ id: "smith" }];
    case "/api/games/user/smith":
      return days
        .map(onLichess)
        .reverse()
        .filter(({ createdAt }) => createdAt >= number("since", 0) && createdAt < number("until", Infinity))
        .slice(0, number("max", Infinity));
    case "/pub/player/smith/games/archives":
      return [{ archives: [`${origin}/pub/player/smith/games/2024/01`] }];
    case "/pub/player/smith/games/2024/01":
      return [{ games: days.map(onChesscom) }];
  }
}

/** `days` are those of January 2024 on which Smith played. It gives the flags that point a daemon at the sites. */
export async function mockSites(days) {
  const server = createServer(({ url, headers }, response) => {
    const lines = answer(new URL(url, `http://${headers.host}`), days);
    response.writeHead(lines ? 200 : 404).end(lines?.map((line) => `${JSON.stringify(line)}\n`).join(""));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const address = `http://127.0.0.1:${server.address().port}`;
  return ["--config", writeFile("sites.toml", `[sites]\nlichess = "${address}"\nchesscom = "${address}"\n`)];
}
