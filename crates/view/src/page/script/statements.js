// The list of statements, with the facts between them.

import { button, byId, clamp, element } from "./dom.js";
import { reachability, showEffect, showSet } from "./facts.js";

/** @import { Block, Replay } from "./replay.js" */

/** The list holds this many statements at a time, and this many characters of a set. */
const WINDOW = 200;
const SET_ROOM = 110;

export class Statements {
  #list = byId("statements");
  #first = 0;
  /** The points whose sets are shown whole. */
  #expanded = new Set();
  /** @type {Replay | undefined} */
  #replay;
  /** @type {Block[]} */
  #chosen = [];
  /**
   * The element of each block, and all that it depends on. A step redraws only what it changes.
   * @type {Map<Block, {state: string, section: HTMLElement}>}
   */
  #drawn = new Map();

  /**
   * @param {string[]} units
   * @param {Block[]} blocks
   * @param {(block: Block) => void} choose
   */
  constructor(units, blocks, choose) {
    this.units = units;
    this.blocks = blocks;
    this.choose = choose;
    this.#list.scrollTop = 0;
  }

  /**
   * @param {Replay | undefined} replay
   * @param {Block[]} chosen
   * @param {number} [unit] A statement to bring into view.
   */
  show(replay, chosen, unit) {
    if (replay !== this.#replay) this.#drawn.clear();
    this.#replay = replay;
    this.#chosen = chosen;
    if (unit !== undefined && (unit < this.#first || unit >= this.#first + WINDOW - 20)) {
      this.#first = clamp(unit - WINDOW / 2, 0, this.units.length - WINDOW);
      this.#drawn.clear();
    }
    this.#render();
    if (unit === undefined) return;
    const row = this.#list.querySelector(`[data-unit="${unit}"]`);
    const block = row?.parentElement;
    const fits = block && block.offsetHeight < this.#list.clientHeight;
    if (fits) block.scrollIntoView({ block: "nearest" });
    else row?.scrollIntoView({ block: "center" });
  }

  #render() {
    const [first, end] = [this.#first, Math.min(this.#first + WINDOW, this.units.length)];
    const shown = this.blocks.filter((it) => it.rows && it.end > first && it.first < end);
    const isWhole = this.#drawn.size === 0;
    const sections = shown.map((it) =>
      this.#update(it, Math.max(it.first, first), Math.min(it.end, end)),
    );
    if (!isWhole) return;
    const turn = (/** @type {string} */ text, /** @type {number} */ unit) =>
      button(text, () => this.show(this.#replay, this.#chosen, unit));
    if (first > 0) sections.unshift(turn("Earlier statements", first - 1));
    if (end < this.units.length) sections.push(turn("Later statements", end));
    this.#list.replaceChildren(...sections);
  }

  /**
   * @param {Block} block
   * @param {number} first
   * @param {number} end
   */
  #update(block, first, end) {
    const replay = this.#replay;
    const points = Array.from({ length: 2 * (end - first) }, (_, offset) => 2 * first + offset);
    const flows = points.map((it) => [
      replay?.flow(it) || replay?.position === replay?.end,
      replay?.earlier(it),
      this.#expanded.has(it),
    ]);
    const state = `${this.#chosen.includes(block)} ${flows}`;
    const drawn = this.#drawn.get(block);
    if (drawn?.state === state) return drawn.section;
    const section = this.#section(block, first, end);
    drawn?.section.replaceWith(section);
    this.#drawn.set(block, { state, section });
    return section;
  }

  /**
   * @param {Block} block
   * @param {number} first
   * @param {number} end
   */
  #section(block, first, end) {
    const replay = this.#replay;
    const heading = element("h2", "", block.name, reachability(block, replay).note);
    heading.onclick = () => this.choose(block);
    const section = element("section", this.#chosen.includes(block) ? "chosen" : "", heading);
    for (let unit = first; unit < end; unit++) {
      const isNew = unit === first || replay?.flow(2 * unit) !== replay?.flow(2 * unit - 1);
      if (replay && isNew) section.append(this.#set(replay, block, 2 * unit));
      const row = element("p", "", element("span", "margin", `${unit}`), this.units[unit]);
      row.dataset.unit = `${unit}`;
      section.append(row);
      if (!replay) continue;
      row.append(element("span", "effect", ...showEffect(replay, unit)));
      const isKnown = replay.flow(2 * unit + 1) !== 0;
      if (isKnown || unit + 1 === end) section.append(this.#set(replay, block, 2 * unit + 1));
    }
    return section;
  }

  /**
   * @param {Replay} replay
   * @param {Block} block
   * @param {number} point
   */
  #set(replay, block, point) {
    const side = point === 2 * block.first ? "in" : point === 2 * block.end - 1 ? "out" : "";
    const room = this.#expanded.has(point) ? Infinity : SET_ROOM;
    const facts = showSet(replay, point, room, (count) =>
      button(`${count} more`, () => {
        this.#expanded.add(point);
        this.#render();
      }),
    );
    const row = element("p", "", element("span", "margin", side), facts);
    row.dataset.point = `${point}`;
    return row;
  }
}
