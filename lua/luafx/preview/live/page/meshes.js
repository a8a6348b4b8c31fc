// Gives each attribute its numbers, from a mesh in the form that tools/mesh/main.c describes.

const VERTEX_FLOATS = 12;

/** @typedef {{ count: number, vertices: Float32Array, indices?: Uint32Array<ArrayBuffer> }} Mesh */

/**
 * By the names in guess/attributes.lua.
 * @type {Record<string, (vertex: number[], index: number) => number[]>}
 */
const SOURCES = {
  position: (v) => v.slice(0, 3),
  normal: (v) => v.slice(3, 6),
  tangent: (v) => v.slice(6, 10),
  uv: (v) => v.slice(10),
  bitangent: (v) => cross(v.slice(3), v.slice(6)).map((part) => part * v[9]),
  rainbow: (v) => v.slice(0, 3).map((part) => 0.6 + 0.4 * part),
  from_above: (v) => Array(3).fill(0.55 + 0.45 * v[4]),
  two_weights: (v) => [0.5 - 0.5 * v[1], 0.5 + 0.5 * v[1], 0, 0],
  squash: (v) => [0.15 * v[0], -0.6 * v[1], 0.15 * v[2], 0],
  sprite_index: (_, index) => [Math.floor(index / 6)],
};

/**
 * @param {MeshData} data
 * @returns {Mesh}
 */
function meshOf(data) {
  const { buffer } = bytesOf(data.packed);
  const [count] = new Uint32Array(buffer, 0, 1);
  const vertices = new Float32Array(buffer, 8, count * VERTEX_FLOATS);
  return { count, vertices, indices: new Uint32Array(buffer, 8 + vertices.byteLength) };
}

/**
 * The corners of a quad, again and again, for a shader that places its own vertices.
 * @param {number} count
 * @returns {Mesh}
 */
function bareVertices(count) {
  const vertices = new Float32Array(count * VERTEX_FLOATS);
  for (let index = 0; index < count; index++) {
    const [u, v] = [index & 1, (index >> 1) & 1];
    vertices.set([2 * u - 1, 2 * v - 1, 0, 0, 0, 1, 1, 0, 0, 1, u, v], index * VERTEX_FLOATS);
  }
  return { count, vertices };
}

/**
 * Four numbers for each vertex; what is left out is filled in from (0, 0, 0, 1).
 * @param {EffectData} effect
 * @param {Mesh} mesh
 * @param {string | number[]} source
 * @param {string} scalar
 */
function streamOf(effect, mesh, source, scalar) {
  const stream = new (scalar === "float" ? Float32Array : Int32Array)(4 * mesh.count);
  const corners = typeof source === "string" ? effect.corners[source] : [source];
  for (let index = 0; index < mesh.count; index++) {
    const vertex = mesh.vertices.subarray(index * VERTEX_FLOATS, (index + 1) * VERTEX_FLOATS);
    stream[4 * index + 3] = 1;
    const numbers = corners?.[index % corners.length] ?? SOURCES[`${source}`]([...vertex], index);
    stream.set(numbers, 4 * index);
  }
  return stream;
}

/**
 * What one of an attribute's slots takes.
 * @param {Attribute} attribute
 * @param {number} slot from 0
 */
function sourceAt({ source, columns }, slot) {
  if (source !== "identity") return source;
  return [0, 1, 2, 3].map((row) => Number(row === (columns > 1 ? slot % columns : 3)));
}
