// Lays out the report: the project first, and below it the effect that the address names.

const variantsOf = (/** @type {Effect} */ effect) => effect.explanation?.variants ?? 0;
const isBroken = (/** @type {Effect} */ effect) => effect.builds.some((build) => !build.code);
const effects = report.effects.toSorted(
  (a, b) => Number(isBroken(b)) - Number(isBroken(a)) || variantsOf(b) - variantsOf(a),
);

/**
 * @param {number} before
 * @param {number} after
 */
function growth(before, after, format = grouped) {
  const style = after === before ? "span" : after > before ? "span.more" : "span.less";
  return el(style, (after < before ? "−" : "+") + format(Math.abs(after - before)));
}

/**
 * A count that has fallen is no saving while the effect does not build.
 * @param {Change} change
 */
function changeFigure({ status, variants, variants_before, is_lower_bound }) {
  if (status === "same") return el("span.muted", "no change");
  if (status === "broken" && (variants ?? 0) <= variants_before) return el("span.more", "broken");
  if (variants === variants_before) return "changed";
  return [is_lower_bound && "over ", growth(variants_before, variants ?? 0)];
}

/** @param {Effect} effect */
function effectRow(effect) {
  const { name, explanation: whole, preview } = effect;
  const change = report.against?.effects.find((each) => each.name === name);
  const picture = preview && el("img.thumbnail", { src: preview, alt: "" });
  const fault = isBroken(effect) && el("div.more", "does not build");
  return el(
    "tr",
    el("td.effect", link({ effect: name }, picture, name), fault),
    el("td.track", bar(variantsOf(effect), Math.max(...effects.map(variantsOf)))),
    el("td.figure", whole && variantCount(whole)),
    el("td.figure", whole?.bytes && size(whole.bytes)),
    report.against && el("td.figure", change && changeFigure(change)),
  );
}

/** @param {Change} change */
function changeLine(change) {
  const { name, status, variants, variants_before, notes } = change;
  if (status === "removed")
    return el("p", el("b", name), ` is gone, with ${counted(variants_before, "variant")}`);
  const counts = Object.entries({ new: change.new_variants, changed: change.changed_variants });
  const parts = [
    status === "new" && "is new",
    status === "broken" && el("span.more", "does not build"),
    variants !== undefined &&
      `${change.is_lower_bound ? "over " : ""}${counted(variants, "variant")}` +
        (variants_before === variants || status === "new"
          ? ""
          : `, from ${grouped(variants_before)}`),
    ...counts.map(
      ([mark, count]) =>
        count && link({ effect: name, search: `is:${mark}` }, `${grouped(count)} ${mark}`),
    ),
    notes.join(", "),
  ];
  const joined = parts.filter(Boolean).map((part, index) => [index ? "; " : " ", part]);
  return el("p", link({ effect: name }, el("b", name)), joined);
}

/** @param {Comparison} comparison */
function changesCard({ name, platform, before, after, effects }) {
  const lines = effects.filter((change) => change.status !== "same").map(changeLine);
  const totals = after && [
    ["Variants: ", growth(before.variants, after.variants), "."],
    after.bytes && [" Size: ", growth(before.bytes ?? 0, after.bytes, size), "."],
  ];
  return card(
    `Since ${name}`,
    `On ${platform}.`,
    el(
      "div.changes",
      totals ? el("p", totals) : el("p.more", "There are no totals until every effect builds."),
      lines.length ? lines : el("p", "No effect has changed."),
    ),
  );
}

/** @param {Platform} platform */
function platformSize(platform) {
  const note = [
    platform.has_own_format && el("div.muted", "if it were a bundle"),
    platform.broken && el("div.more", `without ${counted(platform.broken, "broken effect")}`),
  ];
  return { ...platform, note };
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

const effectRows = effects.map(effectRow);
const main = el("main", { tabindex: -1 });
/** @type {{ effect?: Effect, browser?: Browser }} */
let shown = {};

/** @param {Effect} effect */
function openEffect(effect) {
  const platforms = new Map(
    effect.builds.flatMap(({ platform, code }) => (code ? [[platform, new Variants(code)]] : [])),
  );
  const browser = platforms.size ? new Browser(effect, platforms) : undefined;
  const toSearch = () => {
    browser?.element.scrollIntoView();
    browser?.input.focus({ preventScroll: true });
  };
  fill(
    main,
    el(
      "header",
      el("h2", effect.name),
      browser && el("button", { onclick: toSearch }, "Search its variants"),
    ),
    effectView(effect),
    browser?.element,
  );
  effectRows.forEach((row, index) =>
    row.setAttribute("aria-current", String(effects[index] === effect)),
  );
  document.title = `${effect.name} · ${report.title} · luafx report`;
  return { effect, browser };
}

const stray = el("p.card.more", { hidden: "" });

address.show = (/** @type {boolean} */ isArrival) => {
  const named = effects.find((each) => each.name === address.place.effect);
  const isStray = !named && address.place.effect !== "";
  fill(stray, `This report has no effect "${address.place.effect}".`).hidden = !isStray;
  if (isStray) address.place = NOWHERE;
  const { place } = address;
  if ((named ?? effects[0]) !== shown.effect) shown = openEffect(named ?? effects[0]);
  const { browser } = shown;
  browser?.show(place);
  if (!isArrival || !named) return;
  const isInBrowser = browser && hashOf(place) !== hashOf({ effect: place.effect });
  (isInBrowser ? browser.element : main).scrollIntoView();
  if (place.stage) browser?.pane.scrollIntoView({ block: "nearest" });
  (isInBrowser ? browser.list : main).focus({ preventScroll: true });
};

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
    stray,
    report.messages && card("Messages", null, el("pre.scrolls.messages", report.messages)),
    el(
      "div.columns.project",
      card("Effects by cost", null, el("div.scrolls", table(headings, effectRows))),
      el(
        "div",
        report.against && changesCard(report.against),
        sizesCard("Of each whole bundle.", report.platforms.map(platformSize)),
      ),
    ),
    main,
  ),
);
addEventListener("popstate", address.read);
address.read();
