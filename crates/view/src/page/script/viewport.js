// Panning and zooming the graph, and its map.

import { byId, clamp, shape } from "./dom.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/** A graph that would have to be smaller than this to fit is not shrunk when it opens. */
const READABLE = 0.7;

export class Viewport {
  #element = byId("viewport");
  #window = shape("rect", {});
  #size = [1, 1];
  #scale = 1;

  /** @param {() => void} moved */
  constructor(moved) {
    const view = this.#element;
    this.moved = () => {
      this.#updateMap();
      moved();
    };
    view.onscroll = this.moved;
    new ResizeObserver(this.moved).observe(view);
    view.onpointermove = (event) => {
      const isDrag = event.buttons === 1 && event.pointerType === "mouse";
      if (isDrag) view.scrollBy(-event.movementX, -event.movementY);
    };
    view.onwheel = (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoom(Math.exp(-clamp(event.deltaY, -40, 40) / 200), [event.clientX, event.clientY]);
    };
    const map = byId("map");
    map.onpointerdown = map.onpointermove = (event) => {
      if (event.buttons !== 1) return;
      const { x, y, width, height } = map.getBoundingClientRect();
      const [across, down] = this.#size;
      this.#centre(((event.clientX - x) / width) * across, ((event.clientY - y) / height) * down);
    };
  }

  /**
   * @param {number[]} size
   * @param {Box[]} boxes
   */
  open(size, boxes) {
    this.#size = size;
    const [across, down] = size;
    const map = byId("map");
    const scale = Math.min(120 / across, 300 / down);
    map.style.width = `${Math.max(across * scale, 48)}px`;
    map.style.height = `${Math.max(down * scale, 48)}px`;
    map.setAttribute("viewBox", `0 0 ${across} ${down}`);
    map.setAttribute("preserveAspectRatio", "none");
    const outlines = boxes.map((it) => `M${it.x} ${it.y}h${it.width}v${it.height}h${-it.width}z`);
    map.replaceChildren(shape("path", { d: outlines.join("") }), this.#window);
    this.#setScale(this.#fitting >= READABLE ? this.#fitting : 0.9);
    this.#centre(boxes[0].x + boxes[0].width / 2, 0);
  }

  /** The part of the graph that shows. */
  get visible() {
    const { x, y } = this.#element.getBoundingClientRect();
    const [left, top] = this.#inGraph([x, y]);
    const { clientWidth, clientHeight } = this.#element;
    return {
      x: left,
      y: top,
      width: clientWidth / this.#scale,
      height: clientHeight / this.#scale,
    };
  }

  /**
   * @param {number} factor
   * @param {number[]} anchor The place on the screen that stays put.
   */
  zoom(factor, anchor = this.#middle) {
    const before = this.#inGraph(anchor);
    this.#setScale(clamp(this.#scale * factor, Math.min(this.#fitting, 0.5), 2));
    const after = this.#inGraph(anchor);
    const [across, down] = before.map((it, axis) => (it - after[axis]) * this.#scale);
    this.#element.scrollBy(across, down);
    this.moved();
  }

  toggleFit() {
    const isFitted = Math.abs(this.#scale - this.#fitting) < 1e-9;
    this.zoom((isFitted ? 1 : this.#fitting) / this.#scale);
  }

  /** @param {Box} box */
  reveal(box) {
    const { x, y, width, height } = this.visible;
    const isAcross = box.x >= x && box.x + box.width <= x + width;
    if (isAcross && box.y >= y && box.y + box.height <= y + height) return;
    this.#centre(isAcross ? x + width / 2 : box.x + box.width / 2, box.y + box.height / 2);
  }

  get #fitting() {
    const { offsetWidth, offsetHeight } = this.#element;
    return Math.min(1, (offsetWidth - 2) / this.#size[0], (offsetHeight - 2) / this.#size[1]);
  }

  get #middle() {
    const { x, y, width, height } = this.#element.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  }

  /** @param {number[]} onScreen */
  #inGraph([across, down]) {
    const { x, y } = byId("extent").getBoundingClientRect();
    return [(across - x) / this.#scale, (down - y) / this.#scale];
  }

  /** @param {number} scale */
  #setScale(scale) {
    this.#scale = scale;
    byId("drawing").style.transform = `scale(${scale})`;
    byId("extent").style.width = `${this.#size[0] * scale}px`;
    byId("extent").style.height = `${this.#size[1] * scale}px`;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #centre(x, y) {
    const { clientWidth, clientHeight } = this.#element;
    this.#element.scrollTo(x * this.#scale - clientWidth / 2, y * this.#scale - clientHeight / 2);
    this.moved();
  }

  #updateMap() {
    const visible = this.visible;
    for (const [name, value] of Object.entries(visible))
      this.#window.setAttribute(name, `${value}`);
    const showsAll = visible.width + 2 >= this.#size[0] && visible.height + 2 >= this.#size[1];
    byId("map").toggleAttribute("hidden", showsAll);
  }
}
