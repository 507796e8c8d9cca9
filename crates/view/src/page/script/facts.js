// Facts as text, with what the current step or a statement changed.

import { element } from "./dom.js";
import { without } from "./replay.js";

/** @import { Content } from "./dom.js" */
/** @import { Replay } from "./replay.js" */

/**
 * The set at a point. What the current step added since the last visit is marked, and what it
 * dropped is struck out. If not all facts fit, those come first.
 * @param {Replay} replay
 * @param {number} point
 * @param {number} room The characters to fill.
 * @param {(count: number) => Content} more Stands for the facts that do not fit.
 */
export function showSet(replay, point, room, more) {
  const [flow, earlier] = [replay.flow(point), replay.earlier(point) || replay.flow(point)];
  if (!flow) return element("span", "note", replay.position === replay.end ? "none" : "not yet");
  const facts = replay.facts(flow);
  const fresh = new Set(flow === earlier ? [] : without(facts, replay.facts(earlier)));
  const dropped = new Set(flow === earlier ? [] : without(replay.facts(earlier), facts));
  let all = [...facts, ...dropped];
  if (fitting(all, room) < all.length) all = [...new Set([...fresh, ...dropped, ...facts])];
  const count = fitting(all, room);
  const shown = element("span", "flow", "{");
  all.slice(0, count).forEach((fact, index) => {
    const tag = fresh.has(fact) ? "mark" : dropped.has(fact) ? "del" : "";
    shown.append(index > 0 ? ", " : "", tag ? element(tag, "", fact) : fact);
  });
  if (count < all.length) shown.append(", ", more(all.length - count));
  shown.append("}");
  shown.normalize();
  return shown;
}

/**
 * How many facts to show, which is at least one. Unless that is all, it leaves room for a count.
 * @param {string[]} facts
 * @param {number} room
 */
function fitting(facts, room) {
  let [used, count] = [0, 1];
  for (const [index, fact] of facts.entries()) {
    used += fact.length + 2;
    if (used > room) return count;
    if (used + ", 99 more".length <= room) count = index + 1;
  }
  return facts.length;
}

/**
 * What a statement adds and removes, in the direction of the analysis.
 * @param {Replay} replay
 * @param {number} unit
 */
export function showEffect(replay, unit) {
  const flows = [replay.flow(2 * unit), replay.flow(2 * unit + 1)];
  if (flows[0] === flows[1] || flows.includes(0)) return [];
  const [input, output] = (replay.data.backward ? flows.reverse() : flows).map((flow) =>
    replay.facts(flow),
  );
  const signed = (/** @type {string} */ sign, /** @type {string[]} */ facts) =>
    facts.map((fact) => ` ${sign}${fact}`).join("");
  return [
    element("span", "added", signed("+", without(output, input))),
    element("span", "removed", signed("−", without(input, output))),
  ];
}

/**
 * Whether the solver has not come to a block, and a note if control never does.
 * @param {import("./replay.js").Block} block
 * @param {Replay | undefined} replay
 */
export function reachability(block, replay) {
  const pending = replay ? !replay.flow(2 * block.first) : !block.reachable;
  const never = replay ? pending && !replay.data.result[2 * block.first] : pending;
  return { pending, note: element("span", "note", never ? " unreachable" : "") };
}
