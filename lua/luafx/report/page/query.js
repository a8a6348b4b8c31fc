// Reads what is typed into the search box, and looks for text in code.
//
//   fog, LIGHT_COUNT = 16 i < 16 is:new    two keys, the phrase "i < 16", and a mark
//   lit FOG=true                           a request's name: the other keys are at their defaults

/**
 * @typedef {"new" | "changed"} Mark
 * @typedef {{ fixed: Map<number, number>, phrases: string[], marks: Mark[], isRequest: boolean,
 *   problem?: string }} Query
 */

const QUOTED = /^"((?:[^"\\]|\\.)*)"?/;
const TRUTHS = new Map(Object.entries({ on: "true", 1: "true", off: "false", 0: "false" }));

/**
 * As lfx_request_name writes a word.
 * @param {string} word
 */
function quoted(word) {
  return /^$|[\s"#]/.test(word) ? `"${word.replace(/["\\]/g, "\\$&")}"` : word;
}

/**
 * What the text's first word may be, the longest first, since a name may have commas in it.
 * @param {string} text
 * @returns {{ word: string, length: number }[]}
 */
function firstWords(text) {
  const inQuotes = text.match(QUOTED);
  if (inQuotes)
    return [{ word: inQuotes[1].replace(/\\(["\\])/g, "$1"), length: inQuotes[0].length }];
  const parts = text.split(/\s/, 1)[0].split(",");
  const words = parts.map((_, dropped) => parts.slice(0, parts.length - dropped).join(","));
  return words.map((word) => ({ word, length: word.length }));
}

/**
 * @param {string[]} names
 * @param {string} typed
 */
function positionIn(names, typed) {
  const exact = names.indexOf(typed);
  return exact >= 0 ? exact : names.findIndex((name) => name.toLowerCase() === typed.toLowerCase());
}

/**
 * @param {Key} key
 * @param {string} typed
 */
function valuePosition({ values }, typed) {
  const number = typed ? Number(typed.replace(/(?<=\d|\.)f$/i, "")) : NaN;
  const tries = [
    positionIn(values, typed),
    values.findIndex((value) => value !== "" && Number(value) === number),
    values.indexOf(TRUTHS.get(typed.toLowerCase()) ?? typed),
  ];
  return tries.find((position) => position >= 0) ?? -1;
}

/**
 * How much of the text is one phrase of code. Operators and brackets hold words together.
 * @param {string} text
 */
function phraseLength(text) {
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const isGap = /[\w)\];]/.test(text[at - 1] ?? "") && /^[\s,]+(\w|"|$)/.test(text.slice(at));
    if (depth <= 0 && isGap) return at;
    depth += Number("([".includes(text[at])) - Number(")]".includes(text[at]));
  }
  return text.length;
}

/**
 * Takes KEY or KEY=VALUE from the start of the text. A name in another letter case that does not
 * work as a key is left to be code.
 * @param {string} text
 * @param {Key[]} keys
 * @param {Query} query
 * @returns {number} how much it took
 */
function takeSetting(text, keys, query) {
  const [lead, name, sign] = text.match(/^(\w+)(\s*=(?!=)\s*)?/) ?? ["", ""];
  const names = keys.map((key) => key.name);
  const number = positionIn(names, name);
  if (number < 0 || (!sign && phraseLength(text) > name.length)) return 0;
  const key = keys[number];
  const words = sign ? firstWords(text.slice(lead.length)) : [{ word: "true", length: 0 }];
  const fitting = words.find(({ word }) => valuePosition(key, word) >= 0);
  if (fitting) {
    const position = valuePosition(key, fitting.word);
    if ((query.fixed.get(number) ?? position) !== position)
      query.problem = `${key.name} is given two different values.`;
    query.fixed.set(number, position);
  } else if (name === key.name) query.problem = `${name} is built as ${key.values.join(", ")}.`;
  else return 0;
  return lead.length + (fitting ?? words[0]).length;
}

/**
 * How much of the text is an effect's name at the start of a request.
 * @param {string} text
 * @param {string} name
 */
function nameLength(text, name) {
  const length = firstWords(text).find(({ word }) => word === name)?.length ?? 0;
  return /^([\s,]*$|[\s,]+[\w"])/.test(text.slice(length)) ? length : 0;
}

/**
 * @param {string} typed
 * @param {Key[]} keys
 * @param {string} [effect] its name
 */
function parseQuery(typed, keys, effect) {
  let text = typed.trim();
  const named = effect === undefined ? 0 : nameLength(text, effect);
  /** @type {Query} */
  const query = { fixed: new Map(), phrases: [], marks: [], isRequest: false };
  for (let taken = named; (text = text.slice(taken).replace(/^[\s,]+/, ""));) {
    const mark = text.match(/^is:(new|changed)\b/i);
    if (mark) query.marks.push(/** @type {Mark} */ (mark[1].toLowerCase()));
    taken = mark ? mark[0].length : takeSetting(text, keys, query);
    if (taken) continue;
    taken = text[0] === '"' ? firstWords(text)[0].length : phraseLength(text);
    const phrase = text[0] === '"' ? firstWords(text)[0].word : text.slice(0, taken);
    if (phrase.trim()) query.phrases.push(phrase.trim());
  }
  query.isRequest = named > 0 && !query.phrases.length && !query.marks.length;
  for (const [number, key] of query.isRequest ? keys.entries() : [])
    query.fixed.set(number, query.fixed.get(number) ?? key.default);
  return query;
}

/**
 * Lower case, with a space after each word and nowhere else. Texts can be joined after this.
 * @param {string} text
 */
function plain(text) {
  return text.toLowerCase().replace(/(\w+)|\s+/g, (_, word) => (word ? word + " " : ""));
}

/** @type {string[]} */
const plainTexts = [];

/**
 * Tells whether some of the report's texts, joined, have a phrase. The state between two texts is
 * how much of the phrase has just been met, so each text is read once for each state, however many
 * variants have it.
 * @param {string} phrase
 * @returns {(texts: number[]) => boolean}
 */
function finder(phrase) {
  const wanted = plain(phrase).trimEnd();
  /** @type {number[][]} */
  const steps = [];
  /**
   * @param {number} met
   * @param {number} number
   */
  function step(met, number) {
    const text = wanted.slice(0, met) + (plainTexts[number] ??= plain(report.texts[number]));
    if (text.includes(wanted)) return wanted.length;
    let length = wanted.length - 1;
    while (!text.endsWith(wanted.slice(0, length))) length--;
    return length;
  }
  return (texts) => {
    let met = 0;
    for (const number of texts) {
      met = (steps[met] ??= [])[number] ??= step(met, number);
      if (met === wanted.length) return true;
    }
    return false;
  };
}

/**
 * Matches on the screen what `finder` does, as its one group.
 * @param {string[]} phrases
 */
function patternOf(phrases) {
  const each = phrases.map((phrase) =>
    plain(phrase)
      .trimEnd()
      .replace(/\W/g, (part, at, all) => {
        if (part !== " ") return `\\${part}${at + 1 < all.length ? "\\s*" : ""}`;
        return /\w/.test(all[at + 1]) ? "\\s+" : "\\s*";
      }),
  );
  return new RegExp(`(${each.join("|")})`, "i");
}
