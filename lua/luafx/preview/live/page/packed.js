// Unpacks what packing.lua has put into the page, when it is first needed.

/** @param {string} base64 */
function fromBase64(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/**
 * An lz4 block is a series of literals, each but the last followed by a copy of earlier bytes.
 * @param {Uint8Array} block
 * @param {number} size
 */
function fromLz4(block, size) {
  const out = new Uint8Array(size);
  let from = 0;
  /** @param {number} nibble */
  function count(nibble) {
    for (let more = nibble === 15; more; more = block[from++] === 255) nibble += block[from];
    return nibble;
  }
  for (let to = 0; to < size;) {
    const token = block[from++];
    for (let left = count(token >> 4); left > 0; left--) out[to++] = block[from++];
    if (to >= size) break;
    const distance = block[from++] | (block[from++] << 8);
    for (let left = count(token & 15) + 4; left > 0; left--, to++) out[to] = out[to - distance];
  }
  return out;
}

/** @type {WeakMap<Packed, Uint8Array<ArrayBuffer>>} */
const unpacked = new WeakMap();

/** @param {Packed} packed */
function bytesOf(packed) {
  const bytes = unpacked.get(packed) ?? fromLz4(fromBase64(packed.lz4), packed.size);
  unpacked.set(packed, bytes);
  return bytes;
}

/** @param {Packed} packed */
function integersOf(packed) {
  return new Int32Array(bytesOf(packed).buffer);
}

/**
 * @param {PackedStrings} strings
 * @param {number} position from 1
 */
function stringAt(strings, position) {
  const starts = integersOf(strings.starts);
  return bytesOf(strings.bytes).subarray(starts[position - 1], starts[position]);
}
