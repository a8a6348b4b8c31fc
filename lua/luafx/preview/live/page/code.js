// The code of the chosen variants, on each platform that the page has.

const CODE_TOKENS = new RegExp(
  [
    String.raw`(?<comment>//.*|^\s*#.*)`,
    String.raw`(?<number>\b\d[\w.]*(?:(?<=e)[-+]\d+f?)?)`,
    String.raw`(?<keyword>\b(?:if|else|for|while|do|loop|switch|case|default|break|continue|return|discard|struct|const|static|uniform|in|out|inout|attribute|varying|layout|precision|highp|mediump|flat|cbuffer|register|constant|thread|using|namespace|fn|let|var|true|false)\b)`,
    String.raw`(?<type>\b(?:void|(?:bool|u?int|float|half)(?:\d(?:x\d)?)?|[iub]?vec\d\w?|mat\d(?:x\d)?\w?|[fiu]32|[iu]?sampler(?:\d|Cube)\w*)\b)`,
  ].join("|"),
  "g",
);

/** @param {string} line */
function highlighted(line) {
  const parts = [];
  let done = 0;
  for (const match of line.matchAll(CODE_TOKENS)) {
    const className = Object.entries(match.groups ?? {}).find(([, text]) => text)?.[0];
    parts.push(line.slice(done, match.index), el("span", { className }, match[0]));
    done = match.index + match[0].length;
  }
  return [parts, line.slice(done)];
}

/** Locals end in a number, which any edit may change. @param {string} line */
const essenceOf = (line) => line.trim().replace(/_\d+/g, "_");

class CodePanel {
  constructor() {
    this.bar = el("div", { className: "bar" });
    this.listing = el("pre", { tabIndex: 0, ariaLabel: "Code" });
    this.element = el("section", { className: "code" }, this.bar, this.listing);
    this.platform = "";
    this.stage = "fragment";
    this.last = { label: "", code: "" };
  }

  /**
   * Marks the lines that the last listing of the same stage did not have.
   * @param {string} label
   * @param {string} code
   */
  list(label, code) {
    if (label === this.last.label && code === this.last.code) return;
    const before = label === this.last.label && new Set(this.last.code.split("\n").map(essenceOf));
    const lines = code.match(/.*\n|.+/g) ?? [];
    fill(
      this.listing,
      lines.map((line) =>
        el(
          "span",
          { className: before && !before.has(essenceOf(line)) ? "line new" : "line" },
          highlighted(line),
        ),
      ),
    );
    if (!before) this.listing.scrollTop = 0;
    this.last = { label, code };
  }

  /**
   * @param {EffectData} effect
   * @param {Platform[]} platforms
   * @param {KeyValues} values
   */
  show(effect, platforms, values) {
    const names = platforms.map((each) => each.data.name);
    const platform = platforms[Math.max(names.indexOf(this.platform), 0)];
    /** @type {(choice: { platform?: string, stage?: string }) => void} */
    const choose = (choice) => Object.assign(this, choice).show(effect, platforms, values);
    const passes = platform.choose(values)?.passes ?? [];
    const variants = passes.flatMap((pass, index) =>
      pass.stages.map((variant) => ({
        ...variant,
        label: variant.stage.name + (passes[1] ? ` ${index + 1}` : ""),
      })),
    );
    const variant = variants.find(({ label }) => label === this.stage) ?? variants.at(-1);
    const tabs = variants.map(({ label }) =>
      button(label, () => choose({ stage: label }), {
        ariaPressed: String(label === variant?.label),
      }),
    );
    const code = variant ? codeOf(variant) : "";
    refill(
      this.bar,
      names[1]
        ? menu("platform", names, platform.data.name, (name) => choose({ platform: name }))
        : el("h2", {}, names[0]),
      el("span", { className: "segments" }, tabs),
      el("small", {}, variant?.stage.file),
      variant && copyButton("Copy", () => code),
    );
    if (variant) return this.list(`${platform.data.name} ${variant.label}`, code);
    fill(this.listing, el("p", { className: "muted" }, whyNot(effect, platform, values).title));
    this.last.label = "";
  }
}
