// Makes elements. Strings only ever become text nodes, so no name or code is taken for markup.

// el("td.figure", { title: "..." }, children...); the attributes may be left out.
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) {
      if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
      else element.setAttribute(name, value);
    }
  }
  return fill(element, children);
}

// Replaces the children. Lists are flattened, and what is false or absent is left out.
function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

function grouped(count) {
  return count > 2 ** 53 ? count.toPrecision(3) : count.toLocaleString("en-US");
}

function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

function size(bytes) {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 2 ** 20 ? `${(bytes / 1024).toFixed(1)} KB` : `${(bytes / 2 ** 20).toFixed(1)} MB`;
}

function growth(before, after, format = grouped) {
  if (before === after) return el("span.muted", "no change");
  const [style, sign] = after > before ? ["span.more", "+"] : ["span.less", "−"];
  return el(style, sign + format(Math.abs(after - before)));
}

function bar(part, whole) {
  return el("div.bar", { style: `width: ${whole ? (100 * part) / whole : 0}%` });
}

function card(title, remark, ...content) {
  return el("section.card", el("h3", title), remark && el("p.muted", remark), content);
}

// A heading that starts with "#" is over figures.
function table(headings, rows) {
  const cells = headings.map((text) =>
    text[0] === "#" ? el("th.figure", text.slice(1)) : el("th", text),
  );
  return el("table", el("thead", el("tr", cells)), el("tbody", rows));
}

// Buttons of which one is pressed. `choose` is called at once for the first.
function tabs(labels, choose, first = 0) {
  const buttons = labels.map((label, index) =>
    el("button", { onclick: () => press(index) }, label),
  );
  function press(chosen) {
    buttons.forEach((button, index) => button.setAttribute("aria-pressed", index === chosen));
    choose(chosen);
  }
  press(first);
  return buttons;
}
