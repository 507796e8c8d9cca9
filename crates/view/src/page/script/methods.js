// The list of methods and its search. Only the rows in view exist.

import { button, byId, clamp, counted, element } from "./dom.js";

const ROW = 46;

export class Methods {
  #scroller = byId("methods");
  #search = /** @type {HTMLInputElement} */ (byId("search"));
  current = 0;

  /** @param {(index: number) => void} open */
  constructor(open) {
    this.open = open;
    this.all = [...byId("data").children].map((source, index) => {
      const title = source.getAttribute("data-title") || `Graph ${index + 1}`;
      return { index, source, title, key: title.toLowerCase() };
    });
    this.matches = this.all;
    byId("sidebar").hidden = this.all.length < 2;
    this.#scroller.onscroll = () => this.#render();
    new ResizeObserver(() => this.#render()).observe(this.#scroller);
    this.#search.oninput = () => this.#filter();
    this.#search.onkeydown = (event) => this.#press(event);
    this.#filter();
  }

  /** @param {number} index */
  select(index) {
    this.current = index;
    this.open(index);
    const top = this.#place * ROW;
    const { scrollTop, clientHeight } = this.#scroller;
    if (top >= 0) this.#scroller.scrollTop = clamp(scrollTop, top + ROW - clientHeight, top);
    this.#render();
  }

  /** @param {number} rows */
  move(rows) {
    const match = this.matches[clamp(this.#place + rows, 0, this.matches.length - 1)];
    if (match && match.index !== this.current) this.select(match.index);
  }

  /** The row of the current method, or -1 if the search hides it. */
  get #place() {
    return this.matches.findIndex((it) => it.index === this.current);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const rows = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (rows !== undefined) {
      event.preventDefault();
      this.move(rows);
    }
    if (event.key === "Enter" || event.key === "Escape") this.#search.blur();
  }

  #filter() {
    const words = this.#search.value.toLowerCase().split(/\s+/);
    this.matches = this.all.filter((it) => words.every((word) => it.key.includes(word)));
    const some = this.matches.length < this.all.length;
    const prefix = some ? `${this.matches.length.toLocaleString("en")} of ` : "";
    byId("matches").textContent = prefix + counted(this.all.length, "method");
    byId("rows").style.height = `${this.matches.length * ROW}px`;
    this.#scroller.scrollTop = 0;
    this.#render();
  }

  #render() {
    const first = Math.floor(this.#scroller.scrollTop / ROW);
    const shown = this.matches.slice(first, first + this.#scroller.clientHeight / ROW + 2);
    const rows = shown.map(({ index, source, title }, offset) => {
      // The word before the parameters tells methods apart, so it leads.
      const name = title.lastIndexOf(" ", title.indexOf("(")) + 1;
      const row = button("", () => this.select(index));
      row.append(
        element("b", "", title.slice(name).replace(/\)>$/, ")")),
        element("small", "", counted(Number(source.getAttribute("data-blocks")), "block")),
        element("small", "", title.slice(0, name).replace(/^</, "")),
      );
      row.className = "method";
      row.title = title;
      row.ariaCurrent = `${index === this.current}`;
      row.style.top = `${(first + offset) * ROW}px`;
      return row;
    });
    byId("rows").replaceChildren(...rows);
  }
}
