// One effect's figures, and what its keys cost.

/** @param {Explanation} whole */
function variantCount(whole) {
  return (whole.is_lower_bound ? "over " : "") + grouped(whole.variants);
}

/**
 * @param {string} label
 * @param {string} figure
 * @param {Content} remark
 */
function tile(label, figure, remark) {
  return el("div.card", el("span.muted", label), el("b", figure), el("span.muted", remark));
}

/**
 * @param {string} remark
 * @param {{ name: string, note?: Content, variants?: number, bytes?: number }[]} sizes
 */
function sizesCard(remark, sizes) {
  const largest = Math.max(...sizes.map((each) => each.bytes ?? 0));
  const rows = sizes.map(({ name, note, bytes, variants }) =>
    el(
      "tr",
      el("td", name, note),
      el("td.track", bar(bytes ?? 0, largest)),
      el("td.figure", bytes === undefined ? el("span.more", "does not build") : size(bytes)),
      el("td.figure", variants !== undefined && grouped(variants)),
    ),
  );
  return card("Sizes by platform", remark, table(["Platform", "", "#Size", "#Variants"], rows));
}

/** @param {Reading} reading */
function readingView({ file, line, text, through, when }) {
  return el(
    "div.reading",
    el("span.name", line ? `${file}:${line}` : file),
    el("span.muted", through && ` through ${through}`, when && ` when ${when}`),
    text && el("pre", text),
  );
}

/**
 * @param {Effect} effect
 * @param {KeyCost} key
 */
function keyDetails(effect, key) {
  const canSearch = effect.explanation?.bytes !== undefined;
  const left = key.values.map(({ value, variants }, index) => {
    const search = `${key.name}=${quoted(value)}`;
    const name = el("code", value);
    return [
      index && ", ",
      variants ? `${grouped(variants)} at ` : "never built at ",
      variants && canSearch ? link({ effect: effect.name, search }, name) : name,
    ];
  });
  return el(
    "div",
    !key.factor && el("p", "Variants left if it is fixed: ", left),
    key.fixed_at !== key.default &&
      el("p", "Its default is ruled out, so its cost is counted at ", el("code", key.fixed_at)),
    key.alike.map((group) => el("p", "No difference between ", el("code", group.join(", ")))),
    key.sets_states && el("p", "RenderStates reads it."),
    key.readings.map(readingView),
  );
}

/**
 * @param {Effect} effect
 * @param {Explanation} whole
 */
function keyChart(effect, { keys, variants, is_lower_bound }) {
  const read = keys.filter((key) => key.is_read);
  const unread = keys.filter((key) => !key.is_read).map((key) => `${key.name}=${key.default}`);
  const rows = read.map((key) => {
    const { factor, variants_saved = 0, bytes_saved } = key;
    const summary = el(
      "summary",
      el("span.key-name", el("span.name", key.name), el("span.default", `=${key.default}`)),
      el(
        "div",
        factor ? bar(factor - 1, (read[0].factor ?? 1) - 1) : bar(variants_saved, variants),
      ),
      el("span.figure", factor ? `×${factor}` : grouped(variants_saved)),
      el("span.figure.muted", bytes_saved !== undefined && size(bytes_saved)),
    );
    return el("details.key", summary, keyDetails(effect, key));
  });
  const headings = el(
    "div.key-headings.muted",
    el("span.key-name", "Key and default"),
    el("span"),
    el("span.figure", "Variants"),
    el("span.figure", read[0]?.bytes_saved !== undefined && "Size"),
  );
  const measure = is_lower_bound
    ? "An estimate of how much each key multiplies the variants."
    : "What would go if a key were built only at its default.";
  return card(
    "What each key costs",
    rows.length && `${measure} Open one to see the lines that read it.`,
    rows.length && [headings, rows],
    !keys.length && el("p", "This effect has no keys."),
    unread.length && el("p.unread", el("span.more", "Never read: "), el("code", unread.join(", "))),
  );
}

/** @param {KeyCost[]} keys */
function guardTree(keys) {
  const read = keys.filter((key) => key.is_read).sort((a, b) => (a.name < b.name ? -1 : 1));
  /**
   * @param {KeyCost} key
   * @param {string[]} said the conditions that its place in the tree has given
   * @returns {HTMLElement}
   */
  function branch(key, said) {
    const when = key.when ?? "";
    const terms = when.includes(" or ") ? [when] : when.split(" and ");
    const own = terms.filter((term) => term && !said.includes(term)).join(" and ");
    const inner = read
      .filter((each) => each.guard === key.name)
      .map((each) => branch(each, [...said, ...terms]));
    const remark = own && el("span.muted", ` when ${own}`);
    return el("li", el("span.name", key.name), remark, inner.length && el("ul", inner));
  }
  const roots = read.filter(
    (key) => !key.guard && (key.when || read.some((each) => each.guard === key.name)),
  );
  const tree = el(
    "ul.tree",
    roots.map((key) => branch(key, [])),
  );
  const remark = "A key matters only when its own condition holds, and those above it.";
  return roots.length && card("Which key guards which", remark, tree);
}

/**
 * @param {Effect} effect
 * @param {Explanation} whole
 */
function effectTiles({ budget }, whole) {
  /**
   * @param {string} name
   * @param {number | undefined} most
   * @param {number} amount
   */
  function bound(name, most, amount, format = grouped) {
    if (most === undefined) return false;
    if (amount <= most) return el("div", `${name} ${format(most)}`);
    return el("div.more", `past its ${name} of ${format(most)}`);
  }
  return el(
    "div.tiles",
    tile("Combinations", grouped(whole.combinations), counted(whole.keys.length, "key")),
    tile("Variants", variantCount(whole), [
      bound("limit", whole.limit, whole.variants),
      bound("budget", budget?.variants, whole.variants),
    ]),
    whole.bytes &&
      tile("Size", size(whole.bytes), bound("budget", budget?.bytes, whole.bytes, size)),
  );
}

/**
 * All but its heading and its variants.
 * @param {Effect} effect
 */
function effectView(effect) {
  const { explanation: whole, preview, builds } = effect;
  const broken = builds.filter((build) => !build.code).map((build) => build.platform);
  const where = broken.length < builds.length ? ` for ${broken.join(", ")}` : "";
  const notice =
    broken.length && el("p.more", `It does not build${where}. The messages at the top say why.`);
  if (!whole) return notice;
  const picture = preview && el("img.preview", { src: preview, alt: effect.name });
  const sizes = builds.map((build) => ({ ...build, name: build.platform }));
  return [
    el("p.muted", `${whole.file}, for ${whole.platform}`),
    notice,
    effectTiles(effect, whole),
    el(
      "div.columns",
      keyChart(effect, whole),
      el(
        "div",
        picture && card("Preview", "With the keys at their defaults.", picture),
        broken.length < builds.length && sizesCard("In a bundle of its own.", sizes),
        guardTree(whole.keys),
      ),
    ),
  ];
}
