// Making elements. Strings only ever become text nodes.

/** @typedef {Node | string} Content */

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {Content[]} content
 */
export function element(tag, className, ...content) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...content);
  return made;
}

/**
 * @param {string} text
 * @param {(event: MouseEvent) => void} action
 */
export function button(text, action) {
  const made = element("button", "", text);
  made.onclick = action;
  return made;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
export function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, `${value}`);
  return made;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  const ending = noun.endsWith("s") ? "es" : "s";
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : ending}`;
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(value, high));
}
