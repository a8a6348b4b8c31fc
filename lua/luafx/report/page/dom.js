// Makes elements. Strings only ever become text nodes, so no name or code is taken for markup.

/** @typedef {unknown} Content a node, a string, a list of them, or what is false to leave it out */

/**
 * el("td.figure", { title: "..." }, children...); the attributes may be left out.
 * @param {string} selector
 * @param {...Content} children
 */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(/** @type {object} */ (children.shift()))) {
      if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
      else element.setAttribute(name, value);
    }
  }
  return fill(element, children);
}

/**
 * Replaces the children.
 * @param {HTMLElement} element
 * @param {...Content} children
 */
function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity))
    if (child) element.append(/** @type {Node | string} */ (child));
  return element;
}

/** @param {number} count */
function grouped(count) {
  return count > 2 ** 53 ? count.toPrecision(3) : count.toLocaleString("en-US");
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} bytes */
function size(bytes) {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 2 ** 20 ? `${(bytes / 1024).toFixed(1)} KB` : `${(bytes / 2 ** 20).toFixed(1)} MB`;
}

/**
 * @param {number} part
 * @param {number} whole
 */
function bar(part, whole) {
  return el("div.bar", { style: `width: ${whole ? (100 * part) / whole : 0}%` });
}

/**
 * @param {string} title
 * @param {Content} remark
 * @param {...Content} content
 */
function card(title, remark, ...content) {
  return el("section.card", el("h3", title), remark && el("p.muted", remark), content);
}

/**
 * @param {string[]} headings one that starts with "#" is over figures, and "" is over bars
 * @param {Content} rows
 */
function table(headings, rows) {
  const cells = headings.map((text) =>
    text[0] === "#" ? el("th.figure", text.slice(1)) : el(text ? "th" : "th.track", text),
  );
  return el("table", el("thead", el("tr", cells)), el("tbody", rows));
}
