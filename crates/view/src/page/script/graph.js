// The cards and arrows of the graph. Only cards in view are filled.

import { byId, element, shape } from "./dom.js";
import { reachability, showSet } from "./facts.js";
import { Viewport } from "./viewport.js";

/** @import { Block, Replay, SectionData } from "./replay.js" */

const CHARACTER = 7.25;
/** With more cards in view than this, their text is too small to read and is left out. */
const MAX_FILLED = 400;
/** A statement that does not fit its card keeps this many characters of its end. */
const KEPT_END = 28;

export class Graph {
  viewport = new Viewport(() => this.#fillVisible());
  /** @type {{block: Block, card: HTMLElement, fresh: boolean}[]} */
  #cards = [];
  /** @type {string[]} */
  #units = [];
  /** @type {Replay | undefined} */
  #replay;

  /**
   * @param {SectionData} section
   * @param {Block[]} blocks
   * @param {(block: Block) => void} choose
   */
  open(section, blocks, choose) {
    const [width, height] = section.size;
    const arrows = shape("svg", { width, height });
    for (const [kind, lines, heads] of section.arrows) {
      arrows.append(shape("path", { class: `${kind} line`, d: lines }));
      arrows.append(shape("path", { class: kind, d: heads }));
    }
    const drawing = byId("drawing");
    drawing.replaceChildren(arrows);
    const kinds = section.arrows.map(([kind]) => element("span", kind, kind)).reverse();
    byId("legend").replaceChildren(...(kinds.length > 1 ? kinds : []));
    this.#units = section.units;
    this.#replay = undefined;
    this.#cards = blocks.flatMap((block) => {
      const card = element("div", block.rows ? "card" : "card end", block.rows ? "" : block.name);
      const { x, y, width, height } = block;
      card.style.cssText = `left:${x}px;top:${y}px;width:${width}px;height:${height}px`;
      card.dataset.block = block.name;
      drawing.append(card);
      if (block.rows) card.onclick = () => choose(block);
      return block.rows ? [{ block, card, fresh: false }] : [];
    });
    this.viewport.open(section.size, blocks);
  }

  /**
   * @param {Replay | undefined} replay
   * @param {Block[]} chosen
   */
  show(replay, chosen) {
    this.#replay = replay;
    for (const entry of this.#cards) {
      entry.fresh = false;
      entry.card.classList.toggle("chosen", chosen.includes(entry.block));
    }
    this.#fillVisible();
  }

  #fillVisible() {
    const { x, y, width, height } = this.viewport.visible;
    const near = this.#cards.filter(
      ({ block }) =>
        Math.abs(block.x + block.width / 2 - x - width / 2) < width + block.width &&
        Math.abs(block.y + block.height / 2 - y - height / 2) < height + block.height,
    );
    for (const entry of near.filter((it) => !it.fresh)) {
      entry.fresh = near.length <= MAX_FILLED;
      if (entry.fresh) this.#fill(entry.card, entry.block);
      else if (entry.card.firstChild) entry.card.replaceChildren();
    }
  }

  /**
   * @param {HTMLElement} card
   * @param {Block} block
   */
  #fill(card, block) {
    const replay = this.#replay;
    const columns = Math.floor((block.width - 20) / CHARACTER);
    const set = (/** @type {string} */ side, /** @type {number} */ point) => {
      if (!replay) return [];
      const facts = showSet(replay, point, columns - side.length, (count) => `${count} more`);
      return [element("p", side.trim(), element("span", "side", side), facts)];
    };
    const rows = this.#units.slice(block.first, block.end).map((text) => cropped(text, columns));
    const hidden = rows.length - block.rows + 1;
    if (hidden > 1) rows.splice(block.rows - 2, hidden, element("p", "note", `… ${hidden} more`));
    const { pending, note } = reachability(block, replay);
    card.classList.toggle("pending", pending);
    card.replaceChildren(element("b", "", block.name, note), ...set("in  ", 2 * block.first));
    card.append(...rows, ...set("out ", 2 * block.end - 1));
  }
}

/**
 * @param {string} text
 * @param {number} columns
 */
function cropped(text, columns) {
  if (text.length <= columns) return element("p", "", text || " ");
  const parts = [text.slice(0, -KEPT_END), text.slice(-KEPT_END)];
  const row = element("p", "cropped", ...parts.map((part) => element("span", "", part)));
  row.title = text;
  return row;
}
