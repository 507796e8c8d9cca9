// The data of one section, and the facts at any step of a solve.

/**
 * A *point* is `2 * unit` before a unit and `2 * unit + 1` after it. Flows are numbered from 1,
 * and 0 is none.
 *
 * @typedef {object} AnalysisData
 * @property {string} name
 * @property {boolean} backward
 * @property {number} dropped The steps past the limit, which are left out.
 * @property {Record<string, number>} statistics
 * @property {string[]} facts
 * @property {number[][]} flows A base flow, then edits: keep, drop, insert, the inserted facts.
 * @property {number[]} result The flow at each point.
 * @property {number[][]} steps The pass, 1 if narrowing, the first unit, the flow at each point.
 *
 * @typedef {object} SectionData
 * @property {number[]} size
 * @property {number[][]} blocks Left, top, width, height, units, rows of the card, 1 if reachable.
 * @property {string[][]} arrows A kind, with the path data of its lines and of its heads.
 * @property {string[]} units
 * @property {AnalysisData[]} analyses
 *
 * @typedef {{pass: number, narrowing: boolean, start: number, now: number[], was: number[]}} Step
 * @typedef {ReturnType<typeof readBlocks>[number]} Block
 */

/** Finding a flow applies at most this many edits, once its neighbours have been found. */
const CHECKPOINT = 64;

/** @param {SectionData} section */
export function readBlocks(section) {
  let end = 0;
  return section.blocks.map(([x, y, width, height, count, rows, reachable], index) => {
    const first = end;
    end += count;
    const name = count > 0 ? `B${index}` : index === 0 ? "Entry" : "Exit";
    return { name, x, y, width, height, first, end, rows, reachable: reachable === 1 };
  });
}

/**
 * @param {string[]} list
 * @param {string[]} other
 */
export function without(list, other) {
  const excluded = new Set(other);
  return list.filter((fact) => !excluded.has(fact));
}

/** A solve at one position: 0 is the start, `n` is after step `n`, and `end` is the result. */
export class Replay {
  /** @type {Map<number, string[]>} */
  #known = new Map([[0, []]]);
  #applied = 0;
  #flows;

  /** @param {AnalysisData} data */
  constructor(data) {
    this.data = data;
    const flows = data.result.map(() => 0);
    /** @type {Step[]} */
    this.steps = data.steps.map(([pass, narrowing, first, ...now]) => {
      const was = flows.splice(2 * first, now.length, ...now);
      return { pass, narrowing: narrowing === 1, start: 2 * first, now, was };
    });
    this.#flows = flows.fill(0);
    this.end = this.steps.length + 1;
    this.position = this.end;
  }

  /** @returns {Step | undefined} */
  get step() {
    return this.steps[this.position - 1];
  }

  /** @param {number} position */
  seek(position) {
    this.position = position;
    while (this.#applied < Math.min(position, this.steps.length)) {
      const { start, now } = this.steps[this.#applied++];
      this.#flows.splice(start, now.length, ...now);
    }
    while (this.#applied > position) {
      const { start, was } = this.steps[--this.#applied];
      this.#flows.splice(start, was.length, ...was);
    }
  }

  /** @param {number} point */
  flow(point) {
    return (this.position === this.end ? this.data.result : this.#flows)[point];
  }

  /**
   * The flow at a point before the current step.
   * @param {number} point
   */
  earlier(point) {
    return this.step?.was[point - this.step.start] ?? this.flow(point);
  }

  /**
   * The flow that came out of a step, and the one that came out of the visit before it.
   * @param {Step} step
   */
  output({ now, was }) {
    const point = this.data.backward ? 0 : now.length - 1;
    return [now[point], was[point]];
  }

  /**
   * The position of the last step of the next pass, or of the previous one.
   * @param {number} direction
   */
  passEnd(direction) {
    let position = this.position + direction;
    const pass = (/** @type {number} */ index) => this.steps[index]?.pass;
    while (pass(position) && pass(position) === pass(position - 1)) position += direction;
    return position;
  }

  /** @param {number} flow */
  facts(flow) {
    const chain = [];
    let facts = this.#known.get(flow);
    for (let link = flow; !facts; facts = this.#known.get(link)) {
      chain.push(link);
      link = this.data.flows[link - 1][0];
    }
    for (const [distance, link] of [...chain.entries()].reverse()) {
      facts = this.#edit(facts, this.data.flows[link - 1]);
      if (distance % CHECKPOINT === 0) this.#known.set(link, facts);
    }
    return facts;
  }

  /**
   * @param {string[]} base
   * @param {number[]} edits
   * @returns {string[]}
   */
  #edit(base, edits) {
    const parts = [];
    let used = 0;
    for (let at = 1; at < edits.length; at += 3 + edits[at + 2]) {
      const [keep, drop, insert] = edits.slice(at, at + 3);
      parts.push(base.slice(used, used + keep));
      parts.push(edits.slice(at + 3, at + 3 + insert).map((fact) => this.data.facts[fact]));
      used += keep + drop;
    }
    return /** @type {string[]} */ ([]).concat(...parts, base.slice(used));
  }
}
