// The slider, its buttons, and the account of the current step.

import { byId, clamp, counted, element, shape } from "./dom.js";
import { without } from "./replay.js";

/** @import { Block, Replay, Step } from "./replay.js" */

/** Milliseconds for each step when playing. */
const TEMPO = 700;

export class Player {
  #slider = /** @type {HTMLInputElement} */ (byId("slider"));
  #timer = 0;
  /** @type {Replay | undefined} */
  replay;

  /** @param {() => void} moved */
  constructor(moved) {
    this.moved = moved;
    this.#slider.oninput = () => this.seek(this.#slider.valueAsNumber);
    byId("first").onclick = () => this.seek(0);
    byId("back").onclick = () => this.move(-1, false);
    byId("play").onclick = () => this.togglePlay();
    byId("next").onclick = () => this.move(1, false);
    byId("last").onclick = () => this.seek(Infinity);
  }

  /** @param {Replay | undefined} replay */
  open(replay) {
    this.#pause();
    this.replay = replay;
    byId("player").hidden = !replay;
    if (!replay) return;
    this.#slider.max = `${replay.end}`;
    const { dropped } = replay.data;
    const kept = `This trace is cut: the page holds the first ${counted(replay.steps.length, "step")}`;
    const lost = `and leaves out ${dropped.toLocaleString("en")}. The result is complete.`;
    byId("cut").textContent = dropped ? `${kept} ${lost}` : "";
    drawTimeline(replay);
  }

  /** @param {number} position */
  seek(position) {
    this.#pause();
    this.#go(position);
  }

  /**
   * A step forward from the result starts over, as that is where a method opens.
   * @param {number} direction
   * @param {boolean} byPass
   */
  move(direction, byPass) {
    const replay = this.replay;
    if (!replay) return;
    if (direction > 0 && replay.position === replay.end) this.seek(0);
    else this.seek(byPass ? replay.passEnd(direction) : replay.position + direction);
  }

  togglePlay() {
    const replay = this.replay;
    if (!replay || this.#timer) return this.#pause();
    const advance = () => {
      this.#go((replay.position % replay.end) + 1);
      if (replay.position === replay.end) this.#pause();
    };
    byId("play").textContent = "Pause";
    this.#timer = window.setInterval(advance, TEMPO);
    advance();
  }

  /** @param {Block[]} visited */
  show(visited) {
    const replay = this.replay;
    if (!replay) return;
    const { position, step, steps } = replay;
    this.#slider.value = `${position}`;
    const [heading, account] = step
      ? [`Step ${position} of ${steps.length}`, describeStep(replay, step, visited)]
      : position === 0
        ? ["Start", "no block has been visited"]
        : [
            "Result",
            `the fixed point, after ${counted(steps.length + replay.data.dropped, "step")}`,
          ];
    byId("step").replaceChildren(element("b", "", heading), ` · ${account}`);
    this.#slider.ariaValueText = heading;
  }

  /** @param {number} position */
  #go(position) {
    this.replay?.seek(clamp(position, 0, this.replay.end));
    this.moved();
  }

  #pause() {
    clearInterval(this.#timer);
    this.#timer = 0;
    byId("play").textContent = "Play";
  }
}

/**
 * @param {Replay} replay
 * @param {Step} step
 * @param {Block[]} visited
 */
function describeStep(replay, step, visited) {
  const [now, was] = replay.output(step);
  const [gained, lost] = [
    without(replay.facts(now), replay.facts(was)),
    without(replay.facts(was), replay.facts(now)),
  ];
  const changes = [
    gained.length ? `gains ${gained.join(", ")}` : "",
    lost.length ? `loses ${lost.join(", ")}` : "",
  ];
  const change = changes.filter(Boolean).join(" and ") || "is unchanged";
  const first = now ? `is {${gained.join(", ")}}` : "is not reached";
  const pass = `pass ${step.pass}${step.narrowing ? ", narrowing" : ""}`;
  const names = visited.map((block) => block.name).join(", ");
  return `${pass} · ${names} · ${replay.data.backward ? "in" : "out"} ${was ? change : first}`;
}

/**
 * A bar for each step, coloured if it changed its output, and a line where each pass starts.
 * @param {Replay} replay
 */
function drawTimeline(replay) {
  const paths = { still: "", moved: "", pass: "" };
  const half = replay.end > 150 ? 0.5 : Math.min(0.4, replay.end / 100);
  replay.steps.forEach((step, index) => {
    const [now, was] = replay.output(step);
    paths[now === was ? "still" : "moved"] += `M${index + 1 - half} 5h${2 * half}v6h${-2 * half}z`;
    if (step.pass !== replay.steps[index - 1]?.pass) paths.pass += `M${index + 0.5} 0v12`;
  });
  const timeline = byId("timeline");
  timeline.setAttribute("viewBox", `0 0 ${replay.end} 12`);
  const drawn = Object.entries(paths).map(([name, d]) => shape("path", { class: name, d }));
  timeline.replaceChildren(...drawn);
}
