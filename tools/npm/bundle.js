// Opens a bundle and looks variants up. The C runtime does all the reading.
import { LuafxError } from "./error.js";
import { Runtime, toText } from "./runtime.js";

/** @import { ErrorCode, Key, Keys, Program, Stage, Technique, Variable, Variant, Where } from "./types.js" */

/**
 * By the numbers of lfx_result, from 1.
 * @type {ErrorCode[]}
 */
// prettier-ignore
const CODES = [
  "not_a_bundle", "newer_format", "truncated", "bad_checksum", "malformed", "no_such_effect",
  "no_such_key", "no_such_pass", "no_such_stage", "bad_value", "malformed", "miss_forbidden",
  "miss_value", "miss_variant",
];

/** @param {ErrorCode} code */
const resultOf = (code) => CODES.indexOf(code) + 1;

/**
 * @param {Runtime} runtime
 * @param {number} result
 * @param {string} subject the request's name, if it is a miss
 * @param {string} [key]
 */
function failure(runtime, result, subject, key) {
  const [{ text, isMiss }] = runtime.ask("describe_result", result);
  const message = (subject && `${subject}: `) + text + (isMiss && key ? ` (${key})` : "");
  return new LuafxError(CODES[result - 1], message, { request: isMiss ? subject : undefined, key });
}

/** WebAssembly would make 0 of a number that is no position. @param {number} number */
const position = (number) =>
  Number.isInteger(number) && number < 2 ** 31 && number >= 0 ? number : -1;

export class Effect {
  #runtime;
  #index;
  #language;
  /** @type {Stage[]} */
  #stages;
  /** @type {Map<string, number>} */
  #keyNumbers;
  /** @type {Map<number, Variant>} */
  #variants = new Map();
  /** @type {Map<string, Program>} */
  #programs = new Map();

  /**
   * Use `Bundle.effect`.
   * @param {any} runtime
   * @param {Bundle} bundle
   * @param {number} index
   */
  constructor(runtime, bundle, index) {
    this.#runtime = /** @type {Runtime} */ (runtime);
    this.#index = index;
    this.#language = bundle.language;
    this.#stages = this.#runtime.ask("describe_stages")[0].names;
    const [about] = this.#runtime.ask("describe_effect", index);
    /** @readonly */
    this.name = bundle.effectNames[index];
    /** @readonly @type {readonly Key[]} */
    this.keys = about.keys;
    /** @readonly @type {readonly Technique[]} */
    this.techniques = about.techniques;
    /** @readonly @type {readonly Variable[]} */
    this.variables = about.variables;
    /**
     * The effect to draw when none of the techniques can run.
     * @readonly
     * @type {string | undefined}
     */
    this.fallback = about.fallback;
    this.#keyNumbers = new Map(this.keys.map((key, number) => [key.name, number]));
  }

  /** @param {string} name */
  #numberOf(name) {
    const number = this.#keyNumbers.get(name);
    if (number !== undefined) return number;
    throw failure(this.#runtime, resultOf("no_such_key"), `${this.name} ${name}`, name);
  }

  /**
   * @param {Keys} keys
   * @param {Where} [where]
   */
  #request(keys, { technique = 0, pass = 0 } = {}) {
    const runtime = this.#runtime;
    runtime.release();
    runtime.call.start_request(this.#index, position(technique), position(pass));
    for (const [name, value] of Object.entries(keys)) {
      const key = this.#numberOf(name);
      let result = value === undefined ? 0 : resultOf("bad_value");
      if (typeof value === "boolean") result = runtime.call.set_flag(key, Number(value));
      if (typeof value === "number") result = runtime.call.set_number(key, value);
      if (typeof value === "string") result = runtime.call.set_text(key, runtime.lend(value));
      if (result) throw failure(runtime, result, `${this.name} ${name}=${value}`, name);
    }
  }

  #nameOfRequest() {
    const runtime = this.#runtime;
    const size = runtime.call.name_request(0, 0) + 1;
    const address = runtime.reserve(size);
    runtime.call.name_request(address, size);
    return runtime.textAt(address);
  }

  /** @param {number} stage or their count, for all of them and the states */
  #pick(stage) {
    const { call } = this.#runtime;
    const result = call.pick(stage);
    if (!result) return;
    const asked = stage < this.#stages.length ? [stage] : [...this.#stages.keys(), stage];
    const key = asked.map((each) => this.keys[call.missed_key(each)]).find(Boolean);
    throw failure(this.#runtime, result, this.#nameOfRequest(), key?.name);
  }

  /**
   * @param {number} index
   * @returns {Variant}
   */
  #variant(index) {
    const known = this.#variants.get(index);
    if (known) return known;
    const runtime = this.#runtime;
    const [{ size, hash, ...reflection }] = runtime.ask("describe_variant", index);
    const view = () => {
      runtime.release();
      const address = runtime.reserve(size);
      const result = runtime.call.copy_code(index, address, size);
      if (result) throw failure(runtime, result, this.name);
      return runtime.bytesAt(address, size);
    };
    const variant = Object.freeze({
      ...reflection,
      hash: hash.map((/** @type {number} */ half) => half.toString(16).padStart(8, "0")).join(""),
      get code() {
        return toText(view());
      },
      get bytes() {
        return view().slice();
      },
    });
    this.#variants.set(index, variant);
    return variant;
  }

  /**
   * Every stage of a pass, and its states. It throws a LuafxError for a miss.
   * @param {Keys} [keys]
   * @param {Where} [where]
   * @returns {Program}
   */
  find(keys = {}, where) {
    const runtime = this.#runtime;
    this.#request(keys, where);
    this.#pick(this.#stages.length);
    const picked = this.#stages.map((_, stage) => runtime.call.picked(stage));
    const identity = `${picked} ${runtime.call.picked(picked.length)}`;
    const known = this.#programs.get(identity);
    if (known) return known;
    const stages = picked.flatMap((index, stage) =>
      index < 0 ? [] : [[this.#stages[stage], this.#variant(index)]],
    );
    const program = Object.freeze({
      effect: this.name,
      language: this.#language,
      stages: Object.freeze(Object.fromEntries(stages)),
      states: Object.freeze(runtime.ask("describe_states")[0]),
      variables: this.variables,
    });
    this.#programs.set(identity, program);
    return program;
  }

  /**
   * One stage, as `luafx show` prints it. It throws a LuafxError for a miss.
   * @param {Stage} stage
   * @param {Keys} [keys]
   * @param {Where} [where]
   * @returns {Variant}
   */
  lookup(stage, keys = {}, where) {
    const number = this.#stages.indexOf(stage);
    if (number < 0)
      throw failure(this.#runtime, resultOf("no_such_stage"), `${this.name} ${stage}`);
    this.#request(keys, where);
    this.#pick(number);
    return this.#variant(this.#runtime.call.picked(number));
  }

  /**
   * The request as a line of a usage list, such as `lit LIGHT_COUNT=7 NORMAL_MAP=true`.
   * @param {Keys} keys
   */
  nameOf(keys) {
    this.#request(keys);
    return this.#nameOfRequest();
  }

  /**
   * The smallest built number that is at least `wanted`, if there is one: 13 lights give 16.
   * @param {string} key
   * @param {number} wanted
   * @returns {number | undefined}
   */
  roundUp(key, wanted) {
    this.#request({});
    const [{ bucket }, result] = this.#runtime.ask("round_up", this.#numberOf(key), wanted);
    if (result === resultOf("miss_value")) return undefined;
    if (result) throw failure(this.#runtime, result, `${this.name} ${key}=${wanted}`, key);
    return bucket;
  }
}

/** It needs no closing: its memory goes when the last of its effects and variants does. */
export class Bundle {
  #runtime;
  /** @type {Map<string, Effect>} */
  #effects = new Map();

  /**
   * Use `openBundle`.
   * @param {any} runtime
   * @param {{ platform: string, language: string, effectNames: readonly string[] }} about
   */
  constructor(runtime, about) {
    this.#runtime = /** @type {Runtime} */ (runtime);
    /** @readonly */
    this.platform = about.platform;
    /** @readonly */
    this.language = about.language;
    /** @readonly */
    this.effectNames = about.effectNames;
  }

  /**
   * @param {string} name such as "materials/lit"
   * @returns {Effect}
   */
  effect(name) {
    const known = this.#effects.get(name);
    if (known) return known;
    const index = this.effectNames.indexOf(name);
    if (index < 0) throw failure(this.#runtime, resultOf("no_such_effect"), name);
    const effect = new Effect(this.#runtime, this, index);
    this.#effects.set(name, effect);
    return effect;
  }
}

/** @typedef {Response | ArrayBuffer | ArrayBufferView} BundleSource */

/**
 * Copies the bytes of an .fxb file, and checks all of them. It rejects with a LuafxError.
 * @param {BundleSource | PromiseLike<BundleSource>} source
 * @returns {Promise<Bundle>}
 */
export async function openBundle(source) {
  let given = await source;
  let subject = "";
  if (typeof given !== "object" || !given)
    throw new TypeError("openBundle takes a file's bytes, or what fetch() gives");
  if ("arrayBuffer" in given) {
    subject = given.url ?? "";
    if (given.ok === false)
      throw new LuafxError("http", `${subject}: the server answers ${given.status}`);
    given = await given.arrayBuffer();
  }
  const bytes = ArrayBuffer.isView(given)
    ? new Uint8Array(given.buffer, given.byteOffset, given.byteLength)
    : new Uint8Array(given);
  const runtime = await Runtime.start();
  const [about, result] = runtime.ask("open_bundle", runtime.keep(bytes), bytes.length);
  if (result) throw failure(runtime, result, subject);
  return new Bundle(runtime, about);
}
