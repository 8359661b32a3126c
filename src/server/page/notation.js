// How positions, moves and numbers are written.

/** Classes are told by these as well as by colour. */
export const MARKS = { ok: "", inaccurate: "?!", bad: "?" };

/** @param {string} fen */
export function whiteToMove(fen) {
  return fen.split(" ")[1] === "w";
}

/** "12." or "12...", for the move so many plies after this position's. @param {string} fen */
export function moveNumber(fen, plies = 0) {
  const ply = plies + (whiteToMove(fen) ? 0 : 1);
  return `${Number(fen.split(" ")[5]) + Math.floor(ply / 2)}${ply % 2 ? "..." : "."}`;
}

/** @param {string} fen @param {number} plies @param {string[]} sans */
export function numbered(fen, plies, sans) {
  const words = sans.map((san, index) => {
    const number = moveNumber(fen, plies + index);
    return index > 0 && number.endsWith("...") ? san : number + san;
  });
  return words.join(" ");
}

/** Each occupied square's letter. @param {string} fen */
export function pieces(fen) {
  const letters = fen.split(" ")[0].replace(/\d/g, (count) => " ".repeat(Number(count))).replaceAll("/", "");
  const squares = [...letters].map((letter, index) => /** @type {[string, string]} */ (["abcdefgh"[index % 8] + (8 - (index >> 3)), letter]));
  return new Map(squares.filter(([, letter]) => letter !== " "));
}

/** @param {import("./api.js").Eval} score */
export function evalText({ cp = 0, mate }) {
  return mate ? `#${mate}` : `${cp > 0 ? "+" : ""}${(cp / 100).toFixed(2)}`;
}

/** @param {number} chance */
export function percent(chance) {
  return chance > 0 && chance < 0.005 ? "<1%" : `${Math.round(chance * 100)}%`;
}
