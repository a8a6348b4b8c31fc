// The part of the page that searches an effect's variants, lists them, and opens one.

const ROWS_AT_ONCE = 200;
const VIEWS = { "": "Source", code: "Platform's code", reflection: "Reflection" };
/** @type {Record<string, number>} */
const STEPS = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, End: 1e9, Home: -1e9 };

class Browser {
  /**
   * @param {Effect} effect
   * @param {Map<string, Variants>} platforms those on which it builds
   */
  constructor(effect, platforms) {
    this.effect = effect;
    this.platforms = platforms;
    const [[platform, variants]] = platforms;
    this.platform = platform;
    this.variants = variants;
    /** @type {Variant[]} */
    this.found = [];
    this.query = parseQuery("", []);
    this.chosen = -1;
    /** What the list was last drawn for. */
    this.listed = "";
    /** The kind of the last move, if more of that kind belong to it. */
    this.lastMove = "";

    this.input = /** @type {HTMLInputElement} */ (
      el("input", {
        type: "search",
        "aria-label": "Search the variants",
        placeholder: `KEY=VALUE, code, a request's name${report.against ? ", is:new" : ""}`,
        autocapitalize: "off",
        autocomplete: "off",
        spellcheck: false,
        oninput: () => this.move({ search: this.input.value, stage: "", keys: "" }, "typing"),
      })
    );
    this.stageButtons = el("div.controls.stages");
    this.status = el("p.muted", { id: "found", role: "status" });
    this.list = el("div.list", {
      role: "listbox",
      "aria-label": "Variants",
      tabindex: 0,
      onkeydown: (/** @type {KeyboardEvent} */ event) => this.step(event),
      onscroll: () => {
        const { scrollHeight, scrollTop, clientHeight, childElementCount } = this.list;
        if (scrollHeight - scrollTop < 3 * clientHeight) this.addRows(childElementCount);
      },
    });
    this.viewButtons = Object.entries(VIEWS).map(([view, label]) =>
      el("button", { value: view, onclick: () => this.move({ view }) }, label),
    );
    this.select = /** @type {HTMLSelectElement} */ (
      el(
        "select",
        { "aria-label": "Platform", onchange: () => this.choosePlatform(this.select.value) },
        [...platforms.keys()].map((name) => el("option", { value: name }, name)),
      )
    );
    this.request = el("p.request");
    this.content = el("div.content", { tabindex: 0, role: "region", "aria-label": "The variant" });
    const back = () => this.element.scrollIntoView();
    this.pane = el(
      "div.pane",
      el(
        "div.controls",
        this.viewButtons,
        this.select,
        el("button.up", { onclick: back }, "↑ List"),
      ),
      this.request,
      this.content,
    );
    this.element = card(
      "Variants",
      "Each is named by the fewest keys that give it. Its source is what is left to compile.",
      el("div.controls", this.input),
      this.stageButtons,
      this.status,
      el("div.browser", this.list, this.pane),
    );
  }

  /**
   * @param {Partial<Place>} change
   * @param {string} kind a run of moves of one kind is one step for Back
   */
  move(change, kind = "") {
    const whole = { ...change, effect: this.effect.name };
    if (kind && kind === this.lastMove) address.amend(whole);
    else address.go(whole);
    this.lastMove = kind;
  }

  /** @param {Variant} variant */
  placeOf(variant) {
    return { stage: variant.stage.label, keys: this.variants.settings(variant) };
  }

  /** @param {string} platform */
  choosePlatform(platform) {
    const variant = this.found[this.chosen];
    this.move({
      ...(variant && this.placeOf(variant)),
      platform,
      view: address.place.view || "code",
    });
  }

  /** @param {KeyboardEvent} event */
  step(event) {
    if (event.key === "Enter") return this.content.focus();
    if (!STEPS[event.key] || event.altKey || !this.found.length) return;
    event.preventDefault();
    const index = Math.min(Math.max(this.chosen + STEPS[event.key], 0), this.found.length - 1);
    this.move(this.placeOf(this.found[index]), "stepping");
  }

  /**
   * Only one platform was compared with the older bundle. The others go by the same request there.
   * @param {Variant} variant
   * @returns {Mark | undefined}
   */
  markOf(variant) {
    const compared = report.against && this.platforms.get(report.against.platform);
    const there =
      compared === this.variants
        ? variant
        : compared?.at(variant.stage.label, this.variants.values(variant));
    if (there?.stage.new.has(there.leaf)) return "new";
    return there?.stage.changed.has(there.leaf) ? "changed" : undefined;
  }

  /** @returns {Variant[]} of every stage, the simplest first */
  matches() {
    const { variants, query } = this;
    if (query.problem) return [];
    const finders = query.phrases.map(finder);
    /** @type {(a: Variant, b: Variant) => number} as their names would sort */
    const byKeys = (a, b) => {
      const number = a.positions.findIndex((position, each) => position !== b.positions[each]);
      const rank = (/** @type {number} */ position) =>
        position === variants.keys[number].default ? Number.MAX_SAFE_INTEGER : position;
      return number < 0 ? 0 : rank(a.positions[number]) - rank(b.positions[number]);
    };
    return variants.stages
      .toSorted((a, b) => b.sizes.length - a.sizes.length)
      .flatMap((stage) => variants.reachable(stage, query.fixed).sort(byKeys))
      .filter(
        (variant) =>
          (!query.marks.length || query.marks.some((mark) => mark === this.markOf(variant))) &&
          finders.every(
            (has) => has(variants.source(variant)) || has(variants.listing(variant) ?? []),
          ),
      )
      .sort((a, b) => a.cost - b.cost);
  }

  /**
   * How the search was understood, or why it finds nothing.
   * @param {string} search
   * @param {number} count
   * @returns {Content}
   */
  summary(search, count) {
    const { query, variants } = this;
    const other = report.effects.find(
      ({ name }) => name !== this.effect.name && nameLength(search.trim(), name),
    );
    if (other && !count)
      return ["That names another effect. ", link({ effect: other.name, search }, "Look there.")];
    if (query.problem) return query.problem;
    if (query.marks.length && !report.against)
      return `is:${query.marks[0]} needs a report that was made with --against.`;
    const stray = query.phrases.map((each) => each.match(/^(\w+)\s*=\s*\w+$/)).find(Boolean);
    if (stray && !count) return `There is no key ${stray[1]}, and no variant has "${stray[0]}".`;
    if (query.isRequest)
      return count
        ? `${counted(count, "variant")} for this request, with its other keys at their defaults`
        : "This request is ruled out, or was not built.";
    const terms = [
      ...[...query.fixed].map(([number, position]) => {
        const { name, values } = variants.keys[number];
        return `${name}=${quoted(values[position])}`;
      }),
      ...query.phrases.map((phrase) => `"${phrase}" in the code`),
      query.marks.map((mark) => `is:${mark}`).join(" or "),
    ].filter(Boolean);
    const total = variants.stages.reduce((sum, stage) => sum + stage.sizes.length, 0);
    const all = `${counted(total, "variant")} on ${this.platform}`;
    return terms.length ? `${grouped(count)} of ${all} match ${terms.join(", ")}` : all;
  }

  /** @param {Place} place */
  showList({ search, only }) {
    this.query = parseQuery(search, this.variants.keys, this.effect.name);
    const matches = this.matches();
    const labels = this.variants.stages.map((stage) => stage.label);
    const within = (/** @type {string} */ label) =>
      matches.filter((variant) => !label || variant.stage.label === label);
    const filter = labels.includes(only) ? only : "";
    const hadFocus = this.stageButtons.contains(document.activeElement);
    const buttons = ["", ...labels].map((label) =>
      el(
        "button",
        {
          "aria-pressed": label === filter,
          onclick: () => this.move({ only: label, stage: "", keys: "" }),
        },
        `${label || "all stages"} · ${grouped(within(label).length)}`,
      ),
    );
    fill(this.stageButtons, labels.length > 1 && buttons);
    if (hadFocus) buttons[labels.indexOf(filter) + 1].focus();
    fill(this.status, this.summary(search, matches.length));
    this.found = within(filter);
    fill(this.list).scrollTop = 0;
    this.addRows(0);
  }

  /**
   * Makes sure of the rows up to some way past this one.
   * @param {number} index
   */
  addRows(index) {
    const end = Math.min(index + ROWS_AT_ONCE, this.found.length);
    for (let at = this.list.childElementCount; at < end; at++) {
      const variant = this.found[at];
      const onclick = () => {
        this.move(this.placeOf(variant));
        this.pane.scrollIntoView({ block: "nearest" });
      };
      const mark = this.markOf(variant);
      this.list.append(
        el(
          "div",
          { role: "option", id: `variant-${at}`, onclick },
          el("span.name", this.variants.settings(variant) || "the defaults"),
          mark && el("span.more", mark),
          this.variants.stages.length > 1 && el("span.muted.stage", variant.stage.label),
          el("span.figure.muted", size(variant.stage.sizes[variant.leaf - 1])),
        ),
      );
    }
  }

  /** @param {Variant | undefined} variant */
  selectRow(variant) {
    this.list.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
    this.list.removeAttribute("aria-activedescendant");
    this.chosen = this.found.findIndex(
      (each) => each.stage === variant?.stage && each.leaf === variant.leaf,
    );
    if (this.chosen < 0) return;
    if (this.chosen >= this.list.childElementCount) this.addRows(this.chosen);
    const row = /** @type {HTMLElement} */ (this.list.children[this.chosen]);
    row.setAttribute("aria-selected", "true");
    this.list.setAttribute("aria-activedescendant", row.id);
    const lowest = row.offsetTop + row.offsetHeight - this.list.clientHeight;
    this.list.scrollTop = Math.min(Math.max(this.list.scrollTop, lowest), row.offsetTop);
  }

  /** @param {Place} place */
  showVariant({ stage, keys, view }) {
    const { variants } = this;
    const asked = parseQuery(keys, variants.keys);
    const positions = variants.keys.map((key, number) => asked.fixed.get(number) ?? key.default);
    const named = variants.stages.find((each) => each.label === stage);
    const leaf =
      named && !asked.problem && !asked.phrases.length && variants.leafAt(named.root, positions);
    const variant = leaf ? { stage: named, leaf, positions } : stage ? undefined : this.found[0];
    this.selectRow(variant);
    const settings = variant ? variants.settings(variant) : keys;
    const name = el("span.name", `${quoted(this.effect.name)} ${settings}`.trim());
    if (!variant) {
      fill(this.request, stage && name);
      const absence = `Its ${stage} stage is not built for ${this.platform}. ${asked.problem ?? ""}`;
      fill(this.content, el("p", stage ? absence : "No variant matches."));
      return;
    }
    fill(this.request, name, el("span.muted", ` ${variant.stage.label}, ${variant.stage.file}`));
    fill(this.content, variantView(variants, variant, view, this.query.phrases));
    const mark = /** @type {HTMLElement | null} */ (this.content.querySelector("mark"));
    const isCut = mark && mark.offsetLeft + mark.offsetWidth > this.content.clientWidth;
    this.content.scrollTo(isCut ? mark.offsetLeft - 60 : 0, mark ? mark.offsetTop - 120 : 0);
  }

  /** @param {Place} place */
  show(place) {
    this.lastMove = "";
    const entries = [...this.platforms];
    [this.platform, this.variants] =
      entries.find(([name]) => name === place.platform) ?? entries[0];
    if (this.input.value !== place.search) this.input.value = place.search;
    this.select.value = this.platform;
    const view = Object.hasOwn(VIEWS, place.view) ? place.view : "";
    for (const button of this.viewButtons)
      button.setAttribute("aria-pressed", String(button.getAttribute("value") === view));
    const listed = JSON.stringify([this.platform, place.search, place.only]);
    if (listed !== this.listed) this.showList(place);
    this.listed = listed;
    this.showVariant(place);
  }
}
