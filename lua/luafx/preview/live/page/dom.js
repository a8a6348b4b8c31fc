// Makes elements. Strings only ever become text nodes, so no name or code is taken for markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} properties
 * @param {Content[]} content
 * @returns {NoInfer<HTMLElementTagNameMap[Tag]>}
 */
function el(tag, properties, ...content) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  return fill(element, content);
}

/**
 * Replaces the children. Lists are flattened, and what is false or absent is left out.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Content[]} content
 */
function fill(parent, ...content) {
  /** @param {Content} child */
  function add(child) {
    if (Array.isArray(child)) child.forEach(add);
    else if (child) parent.append(child);
  }
  parent.replaceChildren();
  add(content);
  return parent;
}

/**
 * Replaces a panel's controls, and gives the focus back to the one with the same name.
 * @param {HTMLElement} panel
 * @param {Content[]} content
 */
function refill(panel, ...content) {
  const focused = panel.contains(document.activeElement) && document.activeElement;
  const name = focused && focused.getAttribute("name");
  fill(panel, content);
  const again = [...panel.querySelectorAll("[name]")].find((e) => e.getAttribute("name") === name);
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}

/**
 * @param {string} label
 * @param {() => void} onclick
 * @param {Partial<HTMLButtonElement>} [more]
 */
function button(label, onclick, more) {
  return el("button", { type: "button", name: label, onclick, ...more }, label);
}

/**
 * @param {string} name
 * @param {string[]} options
 * @param {string} chosen
 * @param {(option: string) => void} choose
 */
function menu(name, options, chosen, choose) {
  const items = options.map((value) => el("option", { value, selected: value === chosen }, value));
  const select = el(
    "select",
    { name, ariaLabel: name, onchange: () => choose(select.value) },
    items,
  );
  return select;
}

/**
 * @param {string} title
 * @param {Content} action
 */
function heading(title, action) {
  return el("div", { className: "heading" }, el("h2", {}, title), action);
}

/** A record whose keys are users' names, of which "constructor" may be one.
 * @template Value
 * @param {Record<string, Value>} [from]
 * @returns {Record<string, Value>}
 */
function byName(from) {
  return Object.assign(Object.create(null), from);
}

/** @param {number[]} color each from 0 to 1 */
function toHex(color) {
  const bytes = color.slice(0, 3).map((part) => Math.round(255 * Math.min(Math.max(part, 0), 1)));
  return "#" + bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {string} hex */
function fromHex(hex) {
  return [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16) / 255);
}

/**
 * @param {string} name
 * @param {Blob} contents
 */
function download(name, contents) {
  const href = URL.createObjectURL(contents);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** @param {unknown} error */
function reasonOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * @param {string} label
 * @param {() => string} text
 */
function copyButton(label, text) {
  const made = button(label, async () => {
    try {
      await navigator.clipboard.writeText(text());
      made.textContent = "Copied";
      setTimeout(() => (made.textContent = label), 1500);
    } catch {
      download("copied.txt", new Blob([text()])); // the browser keeps the page off the clipboard
    }
  });
  return made;
}
