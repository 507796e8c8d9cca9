// Joins the parts. A section's data is parsed only when it is opened.

import { button, byId, clamp, counted } from "./dom.js";
import { Graph } from "./graph.js";
import { Methods } from "./methods.js";
import { Player } from "./player.js";
import { Replay, readBlocks } from "./replay.js";
import { Statements } from "./statements.js";

/** @import { AnalysisData, Block, SectionData } from "./replay.js" */

/** @type {{analyses: AnalysisData[], blocks: Block[], statements?: Statements}} */
let opened = { analyses: [], blocks: [] };
let analysisIndex = 0;
const graph = new Graph();
const player = new Player(showStep);
const methods = new Methods(openMethod);

/** @param {number} index */
function openMethod(index) {
  const { title, source } = methods.all[index];
  /** @type {SectionData} */
  const section = JSON.parse(source.textContent ?? "");
  const blocks = readBlocks(section);
  const statements = new Statements(section.units, blocks, chooseBlock);
  opened = { analyses: section.analyses, blocks, statements };
  byId("title").textContent = title;
  const tabs = section.analyses.map((it, at) => button(it.name, () => switchAnalysis(at)));
  byId("analyses").replaceChildren(...tabs);
  openAnalysis(analysisIndex);
  graph.open(section, blocks, chooseBlock);
  showStep();
}

/** @param {number} index */
function openAnalysis(index) {
  analysisIndex = clamp(index, 0, opened.analyses.length - 1);
  const data = opened.analyses.at(analysisIndex);
  for (const [at, tab] of [...byId("analyses").children].entries()) {
    tab.ariaPressed = `${at === analysisIndex}`;
  }
  const size = counted(opened.blocks.filter((it) => it.rows).length, "block");
  byId("statistics").textContent = [size, ...(data ? costs(data) : [])].join(" · ");
  player.open(data && new Replay(data));
  history.replaceState(null, "", `#${methods.current}/${analysisIndex}`);
}

/** @param {AnalysisData} data */
function costs({ backward, statistics: { passes, visits, merges, changes, widenings } }) {
  return [
    backward ? "backward" : "forward",
    counted(passes, "pass"),
    counted(visits, "statement visit"),
    counted(merges, "merge"),
    counted(changes, "change"),
    ...(widenings ? [counted(widenings, "widening")] : []),
  ];
}

/** @param {number} index */
function switchAnalysis(index) {
  openAnalysis(index);
  showStep();
}

function showStep() {
  const step = player.replay?.step;
  const [first, end] = step ? [step.start / 2, (step.start + step.now.length) / 2] : [0, 0];
  const visited = opened.blocks.filter((it) => it.rows && it.end > first && it.first < end);
  player.show(visited);
  highlight(visited, step && first);
}

/** @param {Block} block */
function chooseBlock(block) {
  highlight([block], block.first);
}

/**
 * @param {Block[]} blocks
 * @param {number | undefined} unit
 */
function highlight(blocks, unit) {
  graph.show(player.replay, blocks);
  for (const block of blocks) graph.viewport.reveal(block);
  opened.statements?.show(player.replay, blocks, unit);
}

/** Opens the method and the analysis that the address names, as `#3/0`. */
function followAddress() {
  const [method = 0, analysis = 0] = (location.hash.match(/\d+/g) ?? []).map(Number);
  analysisIndex = analysis;
  methods.select(Math.min(method, methods.all.length - 1));
}

function switchTheme() {
  const { style } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  style.colorScheme = (style.colorScheme || system) === "dark" ? "light" : "dark";
}

/** @type {Record<string, (event: KeyboardEvent) => void>} */
const KEYS = {
  arrowright: (event) => player.move(1, event.shiftKey),
  arrowleft: (event) => player.move(-1, event.shiftKey),
  home: () => player.seek(0),
  end: () => player.seek(Infinity),
  " ": () => player.togglePlay(),
  j: () => methods.move(1),
  k: () => methods.move(-1),
  a: () => switchAnalysis((analysisIndex + 1) % Math.max(opened.analyses.length, 1)),
  f: () => graph.viewport.toggleFit(),
  "+": () => graph.viewport.zoom(1.25),
  "=": () => graph.viewport.zoom(1.25),
  "-": () => graph.viewport.zoom(0.8),
  "/": () => byId("search").focus(),
};

document.onkeydown = (event) => {
  const action = KEYS[event.key.toLowerCase()];
  const pressesButton = event.key === " " && event.target instanceof HTMLButtonElement;
  const isTaken = event.ctrlKey || event.metaKey || event.altKey || pressesButton;
  if (!action || isTaken || event.target === byId("search")) return;
  event.preventDefault();
  action(event);
};
byId("theme").onclick = switchTheme;
byId("zoom-in").onclick = () => graph.viewport.zoom(1.25);
byId("zoom-out").onclick = () => graph.viewport.zoom(0.8);
byId("fit").onclick = () => graph.viewport.toggleFit();

if (methods.all.length > 0) {
  window.onhashchange = followAddress;
  followAddress();
} else {
  byId("title").textContent = "This page has no methods.";
  player.open(undefined);
}
