// The line: its chart of sharpness and eval, and its moves.

import { byId, html, refill, svg } from "./dom.js";
import { evalText, MARKS, moveNumber, whiteToMove } from "./notation.js";

/** @import { Position, Report } from "./api.js" */

/** A short line does not get fat bars. */
const LEAST_COLUMNS = 24;
/** The eval reaches three quarters of the height at this many centipawns. */
const CHART_CENTIPAWNS = 300;

/** @param {Position} position @param {Report} report */
function evalHeight({ status, fen }, report) {
  const mated = status === "checkmate" ? (whiteToMove(fen) ? -1 : 1) : 0;
  const { cp = 0, mate = mated } = report.eval ?? {};
  return 50 - 48 * (mate ? Math.sign(mate) : Math.tanh(cp / CHART_CENTIPAWNS));
}

/** @param {Position[]} positions @param {(Report | undefined)[]} reports @param {number} current */
export function showChart(positions, reports, current) {
  const width = Math.max(LEAST_COLUMNS, positions.length) * 10;
  const bars = reports.flatMap((report, ply) => {
    if (!report?.sharpness) return [];
    const saysLittle = report.flags.some((flag) => flag !== "only_move");
    const kind = saysLittle ? "plain" : whiteToMove(positions[ply].fen) ? "white" : "black";
    return svg("rect", { class: `sharpness ${kind}`, x: ply * 10 + 1, y: 100 - report.sharpness * 100, width: 8, height: report.sharpness * 100 });
  });
  const points = reports.flatMap((report, ply) => (report ? `${ply * 10 + 5},${evalHeight(positions[ply], report)}` : []));
  const columns = positions.map(({ fen, played }, ply) => {
    const report = reports[ply];
    const figures = report?.eval ? `: sharpness ${report.sharpness?.toFixed(2)}, eval ${evalText(report.eval)}` : "";
    const label = svg("title", {}, moveNumber(fen) + (played?.san ?? "") + figures);
    return svg("rect", { class: `column ${ply === current ? "current" : ""}`, "data-ply": ply, x: ply * 10, width: 10, height: 100 }, label);
  });
  const chart = byId("chart", SVGSVGElement);
  chart.setAttribute("viewBox", `0 0 ${width} 100`);
  chart.replaceChildren(svg("path", { class: "rule", d: `M0 50H${width}` }), ...bars, svg("polyline", { class: "eval", points: points.join(" ") }), ...columns);
}

/** @param {Position[]} positions @param {(Report | undefined)[]} reports @param {number} current */
export function showLine(positions, reports, current) {
  const buttons = positions.flatMap(({ fen, played }, ply) => {
    if (!played) return [];
    const kind = reports[ply]?.moves.find(({ uci }) => uci === played.uci)?.class ?? "ok";
    const number = ply === 0 || whiteToMove(fen) ? moveNumber(fen) : "";
    const button = html("button", { class: kind === "ok" ? "" : kind, "data-ply": ply + 1, "data-key": ply + 1 }, number + played.san + MARKS[kind]);
    if (ply + 1 === current) button.ariaCurrent = "step";
    return button;
  });
  refill("line", buttons);
}

/** @param {number} current */
export function scrollLineTo(current) {
  const line = byId("line", HTMLElement);
  line.scrollTop = (line.querySelectorAll("button")[current - 1]?.offsetTop ?? 0) - line.clientHeight / 3;
}
