// One instance of the C runtime, with its memory. glue.c has the other side.
import { WASM } from "./wasm.js";

const PAGE_BYTES = 65536;
const NONE = -1;

/** snprintf brings libc's streams along, though nothing uses one. 8 is WASI's "bad descriptor". */
const NO_FILES = { fd_close: () => 8, fd_seek: () => 8, fd_write: () => 8 };

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = new TextEncoder();

/** @param {Uint8Array} bytes */
export const toText = (bytes) => decoder.decode(bytes);

export class Runtime {
  /** @type {Record<string, (...numbers: number[]) => number>} */
  call = {};
  #memory = new WebAssembly.Memory({ initial: 0 });
  /** Where the bytes that stay end, and where those of this request do. */
  #kept = 0;
  #used = 0;
  /** @type {any[]} the objects and lists that are open */
  #open = [];
  /** @type {Map<number, object>} */
  #fields = new Map();

  static async start() {
    compiled ??= WebAssembly.compile(Uint8Array.from(atob(WASM), (char) => char.charCodeAt(0)));
    const runtime = new Runtime();
    const imports = { env: runtime.#imports(), wasi_snapshot_preview1: NO_FILES };
    const { exports } = await WebAssembly.instantiate(await compiled, imports);
    runtime.call = /** @type {any} */ (exports);
    runtime.call._initialize();
    runtime.#memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    runtime.#kept = runtime.#used = runtime.#memory.buffer.byteLength;
    return runtime;
  }

  /** @returns {Record<string, (...numbers: number[]) => unknown>} */
  #imports() {
    return {
      put_text: (name, text) => this.#put(name, this.textAt(text)),
      put_number: (name, number) => this.#put(name, number),
      put_flag: (name, on) => this.#put(name, on !== 0),
      put_open: (name, isList, field) => {
        const known = this.#fields.get(field);
        const value = known ?? (isList ? [] : {});
        this.#put(name, value);
        if (field !== NONE) this.#fields.set(field, value);
        return !known && this.#open.push(value) > 0;
      },
      put_close: () => Object.freeze(this.#open.pop()),
    };
  }

  /**
   * @param {number} name
   * @param {unknown} value
   */
  #put(name, value) {
    const owner = this.#open[this.#open.length - 1];
    owner[name ? this.textAt(name) : owner.length] = value;
  }

  /**
   * Makes a call that puts records out.
   * @param {string} name
   * @param {number[]} numbers
   * @returns {[record: any, result: number]}
   */
  ask(name, ...numbers) {
    const record = {};
    this.#open = [record];
    return [record, this.call[name](...numbers)];
  }

  /**
   * A view, which the next `reserve` may empty.
   * @param {number} address
   * @param {number} [size]
   */
  bytesAt(address, size) {
    return new Uint8Array(this.#memory.buffer, address >>> 0, size);
  }

  /** @param {number} address */
  textAt(address) {
    const bytes = this.bytesAt(address);
    return toText(bytes.subarray(0, bytes.indexOf(0)));
  }

  /**
   * The address of room that lasts until `release`.
   * @param {number} size
   */
  reserve(size) {
    const lacking = this.#used + size - this.#memory.buffer.byteLength;
    if (lacking > 0) this.#memory.grow(Math.ceil(lacking / PAGE_BYTES));
    this.#used += size;
    return this.#used - size;
  }

  release() {
    this.#used = this.#kept;
  }

  /**
   * Copies bytes in for good.
   * @param {Uint8Array} bytes
   */
  keep(bytes) {
    const address = this.reserve(bytes.length);
    this.bytesAt(address).set(bytes);
    this.#kept = this.#used;
    return address;
  }

  /**
   * Copies a text in, until `release`. A NUL must not cut it down to another text.
   * @param {string} text
   */
  lend(text) {
    const bytes = encoder.encode(`${text.replaceAll("\0", "\ufffd")}\0`);
    const address = this.reserve(bytes.length);
    this.bytesAt(address).set(bytes);
    return address;
  }
}
