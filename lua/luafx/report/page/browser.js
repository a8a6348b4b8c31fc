// The part of the page that searches an effect's variants and opens one.

const ROWS_AT_ONCE = 200;
const KEYWORDS = new RegExp(
  "^(?:[biud]?vec\\d|d?mat\\d(?:x\\d)?|[iu]?(?:sampler|image)\\d?[A-Z]\\w*|void|bool|u?int|float|double|" +
    "struct|const|uniform|buffer|in|out|inout|attribute|varying|layout|precision|highp|mediump|lowp|" +
    "flat|if|else|for|while|do|switch|case|break|continue|return|discard|true|false)$",
);

function highlighted(code, words) {
  const escaped = words.map((word) => word.replace(/[^\w\s]/g, "\\$&"));
  const parts = words.length ? code.split(new RegExp(`(${escaped.join("|")})`, "i")) : [code];
  return parts.map((part, index) => {
    if (index % 2) return el("mark", part);
    return part.split(/(\b\d[\w.]*|\w+)/).map((token) => {
      if (KEYWORDS.test(token)) return el("span.keyword", token);
      return /^\d/.test(token) ? el("span.numeral", token) : token;
    });
  });
}

function typeOf(field) {
  return (
    field.type + (field.array_length ? `[${field.array_length > 0 ? field.array_length : ""}]` : "")
  );
}

function memberRows(field, depth) {
  return (field.members ?? []).map((member) => [
    el(
      "tr",
      el("td.name", { style: `padding-left: ${8 + 16 * depth}px` }, member.name),
      el("td.name", typeOf(member)),
      el("td"),
      el("td.figure.muted", `offset ${member.offset}`),
    ),
    memberRows(member, depth + 1),
  ]);
}

function reflectionView({ resources, workgroup }) {
  const rows = resources.map(({ name, kind, field, set, slot }) => [
    el(
      "tr",
      el("td.name", name),
      el("td.name", field.members ? counted(field.size, "byte") : typeOf(field)),
      el("td", kind.replaceAll("_", " ")),
      el("td.figure", slot !== undefined && (set ? `set ${set}, ${slot}` : `${slot}`)),
    ),
    memberRows(field, 1),
  ]);
  return [
    workgroup && el("p", `Workgroup: ${workgroup.join(" × ")}`),
    table(["Name", "Type", "Kind", "#Slot"], rows),
  ];
}

function variantBrowser(effect) {
  const variants = new Variants(effect.code, effect.change);
  const [count, list, pane] = [el("p.muted"), el("div.list"), el("div.pane")];
  const input = el("input", {
    type: "search",
    "aria-label": "Search the variants",
    placeholder: "KEY=VALUE, or words in the code" + (effect.change?.added ? ", or is:new" : ""),
    oninput: search,
  });
  count.id = "found";
  let stage, query;
  let shownTab = 0;

  function open(variant, button) {
    list.querySelector("[aria-pressed]")?.removeAttribute("aria-pressed");
    button.setAttribute("aria-pressed", true);
    const request = [effect.name, ...variants.settings(variant.positions)].join(" ");
    const content = el("div");
    function show(tab) {
      shownTab = tab;
      if (tab === 1) return fill(content, reflectionView(variants.reflection(stage, variant.leaf)));
      fill(content, el("pre", highlighted(variants.code(stage, variant.positions), query.words)));
    }
    fill(
      pane,
      el("div.controls", tabs(["Code", "Reflection"], show, shownTab)),
      el("p.name.muted", request),
      content,
    );
    const mark = pane.querySelector("mark");
    pane.scrollTop = 0;
    if (mark)
      pane.scrollTop = mark.getBoundingClientRect().top - pane.getBoundingClientRect().top - 120;
  }

  function row(variant) {
    const button = el(
      "button",
      { onclick: () => open(variant, button) },
      el("span.name", variants.settings(variant.positions).join(" ") || "the defaults"),
      stage.added.has(variant.leaf) && el("span.more", "new"),
      el("span.figure.muted", size(stage.sizes[variant.leaf - 1])),
    );
    return button;
  }

  function addRows(found, first) {
    list.append(...found.slice(first, first + ROWS_AT_ONCE).map(row));
    if (first + ROWS_AT_ONCE >= found.length) return;
    const more = el(
      "button.muted",
      `Show more of the other ${grouped(found.length - first - ROWS_AT_ONCE)}`,
    );
    more.addEventListener("click", () => {
      more.remove();
      addRows(found, first + ROWS_AT_ONCE);
    });
    list.append(more);
  }

  function search() {
    query = variants.parse(input.value);
    const found = variants.search(stage, query);
    const all = counted(stage.sizes.length, "variant");
    count.textContent = query.problem ?? `${grouped(found.length)} of ${all} of ${stage.file}`;
    fill(list).scrollTop = 0;
    fill(pane);
    addRows(found, 0);
    list.firstChild?.click();
  }

  function choose(index) {
    stage = variants.stages[index];
    search();
  }
  const counts = variants.stages.map((each) => each.sizes.length);
  const labels = variants.stages.map((each, index) => `${each.label} · ${grouped(counts[index])}`);
  return card(
    "Variants",
    "Each is named by the fewest keys that give it. The code is what is left of the source to compile.",
    el("div.controls", tabs(labels, choose, counts.lastIndexOf(Math.max(...counts))), input),
    count,
    el("div.browser", list, pane),
  );
}
