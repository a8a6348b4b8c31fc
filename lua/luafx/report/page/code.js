// Shows one variant: its source, a platform's code, or its reflection.

const KEYWORDS = new RegExp(
  "^(?:[biud]?vec\\d[fiu]?|d?mat\\d(?:x\\d)?f?|[iu]?(?:sampler|image|[Tt]exture)\\d[A-Z]\\w*|void|" +
    "(?:bool|u?int|float|half|double)(?:\\d(?:x\\d)?)?|[fiu]32|Op[A-Z]\\w+|struct|const|uniform|" +
    "buffer|cbuffer|static|in|out|inout|attribute|varying|layout|precision|highp|mediump|lowp|flat|" +
    "fn|let|var|if|else|for|while|do|switch|case|break|continue|return|discard|true|false)$",
);

/**
 * Joins runs of source. A run may start and end in the middle of a statement, and knows nothing of
 * the brackets around it.
 * @param {string[]} runs
 */
function laidOut(runs) {
  /** @type {string[]} */
  const lines = [];
  let [braces, brackets, isOpen] = [0, 0, false];
  for (const part of runs.flatMap((run) => run.split("\n")).map((each) => each.trim())) {
    if (!part) continue;
    const isDirective = part[0] === "#";
    const count = (/** @type {string} */ sign) => (isDirective ? 0 : part.split(sign).length - 1);
    const last = lines.length - 1;
    if (isOpen && !isDirective) {
      const isTight = /[[(.]$/.test(lines[last]) || /^([\]),;]|\.\D)/.test(part);
      lines[last] += (isTight ? "" : " ") + part;
    } else {
      const depth = Math.min(Math.max(braces - Number(part[0] === "}"), 0), 16);
      lines.push("    ".repeat(depth) + part);
    }
    braces += count("{") - count("}");
    brackets += count("(") - count(")");
    isOpen = !isDirective && (brackets > 0 || !/[;{}]$/.test(part));
  }
  return lines.join("\n");
}

/**
 * @param {string} code
 * @param {string[]} phrases
 */
function highlighted(code, phrases) {
  const parts = phrases.length ? code.split(patternOf(phrases)) : [code];
  return parts.map((part, index) => {
    if (index % 2) return el("mark", part);
    return part.split(/(\b\d[\w.]*|\w+)/).map((token) => {
      if (KEYWORDS.test(token)) return el("span.keyword", token);
      return /^\d/.test(token) ? el("span.numeral", token) : token;
    });
  });
}

/** @param {Field} field */
function typeOf({ type, array_length }) {
  return type + (array_length ? `[${array_length > 0 ? array_length : ""}]` : "");
}

/**
 * @param {Field} field
 * @param {number} depth
 * @returns {Content}
 */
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

/** @param {Reflection} reflection */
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

/**
 * @param {Variants} variants
 * @param {Variant} variant
 * @param {string} view as in the address
 * @param {string[]} phrases to mark
 */
function variantView(variants, variant, view, phrases) {
  if (view === "reflection") return reflectionView(variants.reflection(variant));
  const parts = view === "code" ? variants.listing(variant) : variants.source(variant);
  if (!parts?.length) {
    const reason = parts ? "is binary" : "would make the page too large";
    return el("p", `This code ${reason}. `, el("code", "luafx show"), " gives it.");
  }
  const texts = parts.map((number) => report.texts[number]);
  return el("pre", highlighted(view === "code" ? texts.join("") : laidOut(texts), phrases));
}
