// Lays out the report: the project first, and below it the effect that the address names.

const report = JSON.parse(document.getElementById("data").textContent);
const variantsOf = (effect) => effect.explanation?.variants ?? 0;
const effects = report.effects.toSorted((a, b) => variantsOf(b) - variantsOf(a));

function variantCount({ explanation }) {
  return explanation
    ? (explanation.is_lower_bound ? "over " : "") + grouped(explanation.variants)
    : "";
}

function tile(label, figure, remark) {
  return el(
    "div.card",
    el("span.muted", label),
    el("b", figure),
    remark && el("span.muted", remark),
  );
}

function sizesCard(remark, sizes) {
  const largest = Math.max(...sizes.map((each) => each.bytes));
  const rows = sizes.map((each) =>
    el(
      "tr",
      el(
        "td",
        each.name ?? each.platform,
        each.has_own_format && el("span.muted", " if it were a bundle"),
      ),
      el("td.track", bar(each.bytes, largest)),
      el("td.figure", size(each.bytes)),
      el("td.figure", grouped(each.variants)),
    ),
  );
  return card("Sizes by platform", remark, table(["Platform", "", "#Size", "#Variants"], rows));
}

function effectRow(effect) {
  const { change, explanation, sizes } = effect;
  const picture = effect.preview && el("img.thumbnail", { src: effect.preview, alt: "" });
  return el(
    "tr",
    el("td", picture, el("a", { href: "#" + encodeURIComponent(effect.name) }, effect.name)),
    el("td.track", bar(variantsOf(effect), variantsOf(effects[0]))),
    el("td.figure", variantCount(effect)),
    el("td.figure", explanation?.bytes ? size(explanation.bytes) : el("span.more", "not built")),
    report.against && el("td.figure", change && growth(change.variants_before, sizes[0].variants)),
  );
}

function changesCard() {
  const [old, now] = [report.against, report.platforms[0]];
  const changed = effects.filter((effect) => effect.change?.is_new || effect.change?.notes.length);
  return card(
    `Since ${old.name}`,
    `On ${old.platform}.`,
    el(
      "p",
      "Variants: ",
      growth(old.variants, now.variants),
      ". Size: ",
      growth(old.bytes, now.bytes, size),
      ".",
    ),
    changed.map(({ name, change }) =>
      el("p", el("b", name), " ", change.is_new ? "is new" : change.notes.join(", ")),
    ),
    old.removed.map((gone) =>
      el("p", el("b", gone.name), ` is gone, with ${counted(gone.variants, "variant")}`),
    ),
  );
}

function keyDetails(key) {
  const left = key.values.map(
    (each) => `${each.value}: ${each.variants ? grouped(each.variants) : "never built"}`,
  );
  return el(
    "div",
    !key.factor && el("p", "Variants left if it is fixed at ", el("code", left.join(", "))),
    key.alike.map((group) => el("p", "No difference between ", el("code", group.join(", ")))),
    key.sets_states && el("p", "RenderStates reads it."),
    key.readings.map(({ file, line, through, when }) =>
      el(
        "div.name",
        line ? `${file}:${line}` : file,
        el("span.muted", through && ` through ${through}`, when && ` when ${when}`),
      ),
    ),
  );
}

function keyChart({ keys, variants, unread, is_lower_bound }) {
  const read = keys.filter((key) => key.is_read);
  const rows = read.map((key) => {
    const summary = el(
      "summary",
      el("span.name", { title: key.name }, key.name),
      el(
        "div",
        key.factor ? bar(key.factor - 1, read[0].factor - 1) : bar(key.variants_saved, variants),
      ),
      el("span.figure", key.factor ? `×${key.factor}` : grouped(key.variants_saved)),
      el("span.figure.muted", key.bytes_saved !== undefined && size(key.bytes_saved)),
    );
    return el("details.key", summary, keyDetails(key));
  });
  return card(
    "What each key costs",
    is_lower_bound
      ? "An estimate of how much each key multiplies the variants. Open one to see where it is read."
      : "The variants and bytes that would go if it were fixed at its default. Open one for more.",
    rows,
    !keys.length && el("p", "This effect has no keys."),
    unread.length && el("p", el("span.more", "Never read: "), el("code", unread.join(", "))),
  );
}

function guardTree(keys) {
  const read = keys.filter((key) => key.is_read).sort((a, b) => (a.name < b.name ? -1 : 1));
  const under = (guard) =>
    read
      .filter((key) => key.guard === guard)
      .map((key) => {
        const inner = under(key.name);
        const when =
          key.when !== `${guard}=true` && key.when && el("span.muted", ` when ${key.when}`);
        return el("li", el("span.name", key.name), when, inner.length && el("ul", inner));
      });
  const remark = "A key matters only while the one above it is on, or as it says.";
  return read.length && card("Which key guards which", remark, el("ul.tree", under(undefined)));
}

function effectTiles(effect) {
  const { budget, explanation } = effect;
  const against = (most, amount, format) =>
    most !== undefined && el(amount > most ? "span.more" : "span", `budget ${format(most)}`);
  const limit = `limit ${grouped(explanation.limit)}`;
  return el(
    "div.tiles",
    tile(
      "Combinations",
      grouped(explanation.combinations),
      counted(explanation.keys.length, "key"),
    ),
    tile(
      "Variants",
      variantCount(effect),
      against(budget.variants, explanation.variants, grouped) || limit,
    ),
    explanation.bytes &&
      tile("Size", size(explanation.bytes), against(budget.bytes, explanation.bytes, size)),
  );
}

function effectView(effect) {
  const { explanation, preview, sizes } = effect;
  if (!explanation)
    return [el("h2", effect.name), el("p", "It does not build. See the messages above.")];
  const picture =
    preview && el("img.preview", { src: preview, alt: `${effect.name} at its defaults` });
  return [
    el("h2", effect.name),
    el("span.muted", `${explanation.file}, for ${explanation.platform}`),
    effectTiles(effect),
    el(
      "div.columns",
      el("div", keyChart(explanation), sizes.length && sizesCard("In a bundle of its own.", sizes)),
      el(
        "div",
        picture && card("Preview", "With the keys at their defaults.", picture),
        guardTree(explanation.keys),
      ),
    ),
    effect.code && variantBrowser(effect),
  ];
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

const effectRows = effects.map(effectRow);
const main = el("main");

function showEffect() {
  const named = effects.findIndex(
    (effect) => "#" + encodeURIComponent(effect.name) === location.hash,
  );
  const shown = Math.max(named, 0);
  effectRows.forEach((row, index) => row.setAttribute("aria-current", index === shown));
  fill(main, effectView(effects[shown]));
}

document.title = `${report.title} · luafx report`;
const headings = ["Effect", "", "#Variants", "#Size", ...(report.against ? ["#Change"] : [])];
document.body.append(
  el(
    "div",
    el(
      "header",
      el("h1", report.title),
      el("span.muted", `luafx report · ${counted(effects.length, "effect")}`),
      el("button", { onclick: switchTheme }, "Light / dark"),
    ),
    report.messages && card("Messages", null, el("pre.scrolls", report.messages)),
    el(
      "div.columns",
      card("Effects by cost", null, el("div.scrolls", table(headings, effectRows))),
      el(
        "div",
        report.against && changesCard(),
        sizesCard("Of each whole bundle.", report.platforms),
      ),
    ),
    main,
  ),
);
addEventListener("hashchange", showEffect);
showEffect();
