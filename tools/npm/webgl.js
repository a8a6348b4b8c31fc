// Makes WebGL programs from the bundles of gles3, gles2 and webgl1.
import { blockWriter, countOf, isBlock, leavesOf, matched } from "./blocks.js";
import { LuafxError } from "./error.js";

/** @import { Field, Program, Resource, States, Uniforms } from "./types.js" */
/** @typedef {WebGLRenderingContext | WebGL2RenderingContext} GL */

/**
 * @typedef {object} GLProgram
 * @property {WebGLProgram} handle
 * @property {Record<string, number>} attributes locations, by the names in the source
 * @property {Record<string, number>} textures the first unit of each sampler, likewise
 * @property {() => void} use makes it current, binds its uniform buffers and sets its render states
 * @property {(uniforms: Uniforms) => void} setUniforms after `use`; the others keep their values
 * @property {() => void} destroy
 */

// prettier-ignore
const CONSTANTS = /** @type {const} */ ({
  "zero": "ZERO", "one": "ONE", "src": "SRC_COLOR", "one-minus-src": "ONE_MINUS_SRC_COLOR",
  "dst": "DST_COLOR", "one-minus-dst": "ONE_MINUS_DST_COLOR", "src-alpha": "SRC_ALPHA",
  "one-minus-src-alpha": "ONE_MINUS_SRC_ALPHA", "dst-alpha": "DST_ALPHA",
  "one-minus-dst-alpha": "ONE_MINUS_DST_ALPHA",
  "never": "NEVER", "less": "LESS", "equal": "EQUAL", "less-equal": "LEQUAL", "greater": "GREATER",
  "not-equal": "NOTEQUAL", "greater-equal": "GEQUAL", "always": "ALWAYS",
  "keep": "KEEP", "replace": "REPLACE", "increment-clamp": "INCR", "decrement-clamp": "DECR",
  "invert": "INVERT", "increment-wrap": "INCR_WRAP", "decrement-wrap": "DECR_WRAP",
});
/** WebGL 1 has the last two only on the object of an extension. */
const EQUATIONS = {
  add: 0x8006,
  subtract: 0x800a,
  "reverse-subtract": 0x800b,
  min: 0x8007,
  max: 0x8008,
};

/**
 * @param {GL} gl
 * @param {States} states
 */
export function setStates(gl, states) {
  const { blend, colorMask: mask, cull, stencil } = states;
  /** @param {keyof typeof CONSTANTS} word */
  const named = (word) => gl[CONSTANTS[word]];
  /** @type {(feature: number, on: unknown) => void} */
  const turn = (feature, on) => (on ? gl.enable(feature) : gl.disable(feature));
  turn(gl.BLEND, blend);
  if (blend) {
    const { color, alpha } = blend;
    gl.blendFuncSeparate(
      named(color.srcFactor),
      named(color.dstFactor),
      named(alpha.srcFactor),
      named(alpha.dstFactor),
    );
    gl.blendEquationSeparate(EQUATIONS[color.operation], EQUATIONS[alpha.operation]);
  }
  gl.colorMask(!!(mask & 1), !!(mask & 2), !!(mask & 4), !!(mask & 8));
  turn(gl.CULL_FACE, cull !== "none");
  gl.cullFace(cull === "front" ? gl.FRONT : gl.BACK);
  turn(gl.DEPTH_TEST, states.depthTest);
  gl.depthMask(states.depthWrite);
  gl.depthFunc(named(states.depthCompare));
  turn(gl.STENCIL_TEST, stencil);
  if (!stencil) return;
  gl.stencilMask(stencil.writeMask);
  for (const side of [gl.FRONT, gl.BACK]) {
    const face = side === gl.FRONT ? stencil.front : stencil.back;
    gl.stencilFuncSeparate(side, named(face.compare), stencil.reference, stencil.readMask);
    gl.stencilOpSeparate(side, named(face.failOp), named(face.depthFailOp), named(face.passOp));
  }
}

/**
 * The code of both stages. It turns on the extensions that WebGL 1 needs for them.
 * @param {GL} gl
 * @param {Program} program
 */
function codeFor(gl, { effect, language, stages }) {
  if (language !== "essl" || !stages.vertex || !stages.fragment) {
    const wanted = "a vertex and a fragment shader from gles3, gles2 or webgl1";
    throw new LuafxError("refused", `${effect}: WebGL needs ${wanted}`);
  }
  const codes = [stages.vertex.code, stages.fragment.code];
  if ("uniformBlockBinding" in gl) return codes;
  if (!codes[0].startsWith("#version 100"))
    throw new LuafxError("refused", `${effect}: this code needs WebGL 2`);
  gl.getExtension("EXT_blend_minmax");
  for (const [, name] of codes.join("\n").matchAll(/^#extension GL_(\w+)/gm))
    gl.getExtension(name === "EXT_draw_buffers" ? "WEBGL_draw_buffers" : name);
  return codes;
}

/**
 * @param {GL} gl
 * @param {Program} program
 * @param {Resource[]} inputs
 */
function link(gl, program, inputs) {
  const codes = codeFor(gl, program);
  if (gl.isContextLost()) throw new LuafxError("refused", `${program.effect}: the context is lost`);
  const handle = gl.createProgram();
  const shaders = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((kind, stage) => {
    const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
    gl.shaderSource(shader, codes[stage]);
    gl.compileShader(shader);
    gl.attachShader(handle, shader);
    return shader;
  });
  for (const { slot = 0, apiName } of inputs) gl.bindAttribLocation(handle, slot, apiName);
  gl.linkProgram(handle);
  const isLinked = gl.getProgramParameter(handle, gl.LINK_STATUS);
  const log =
    !isLinked &&
    (shaders.map((shader) => gl.getShaderInfoLog(shader)).join("") || gl.getProgramInfoLog(handle));
  shaders.forEach((shader) => gl.deleteShader(shader));
  if (isLinked) return handle;
  gl.deleteProgram(handle);
  throw new LuafxError("refused", `${program.effect}: the browser refuses the code: ${log}`);
}

/**
 * @param {any} gl
 * @param {WebGLUniformLocation | null} location
 * @param {Field} field
 * @param {readonly number[]} given
 */
function setUniform(gl, location, field, given) {
  const { scalar, rows, columns } = field;
  const numbers = Array.from({ length: countOf(field) }, (_, index) => given[index] ?? 0);
  const letters = scalar === "int" ? "i" : scalar === "uint" ? "ui" : "f";
  if (columns === 1) gl[`uniform${rows}${letters}v`](location, numbers);
  else
    gl[`uniformMatrix${rows === columns ? rows : `${columns}x${rows}`}fv`](
      location,
      false,
      numbers,
    );
}

/**
 * Each element's name in the code, and its slot.
 * @param {Resource} resource
 */
function elementsOf({ apiName, slot = 0, slotCount, field }) {
  return Array.from({ length: slotCount }, (_, index) => ({
    name: field.arrayLength ? `${apiName}[${index}]` : apiName,
    slot: slot + index,
  }));
}

/**
 * Gives a real block a buffer of its own.
 * @param {WebGL2RenderingContext} gl
 * @param {WebGLProgram} handle
 * @param {Program} program
 * @param {Resource} block
 */
function bufferFor(gl, handle, program, block) {
  const buffer = gl.createBuffer();
  const elements = elementsOf(block);
  for (const { name, slot } of elements) {
    const index = gl.getUniformBlockIndex(handle, name);
    if (index !== gl.INVALID_INDEX) gl.uniformBlockBinding(handle, index, slot);
  }
  const set = blockWriter(program, block, (bytes) => {
    gl.bindBuffer(gl.UNIFORM_BUFFER, buffer);
    gl.bufferData(gl.UNIFORM_BUFFER, bytes, gl.DYNAMIC_DRAW);
  });
  const bind = () =>
    elements.forEach(({ slot }) => gl.bindBufferBase(gl.UNIFORM_BUFFER, slot, buffer));
  return { buffer, set, bind };
}

/**
 * Compiles and links a program, and leaves it current. Its samplers and blocks have their slots,
 * and its uniforms the values of the effect's Variables and of their initialisers.
 * @param {GL} gl
 * @param {Program} program
 * @returns {GLProgram}
 */
export function createProgram(gl, program) {
  const inputs = program.stages.vertex?.resources.filter(({ kind }) => kind === "input") ?? [];
  const handle = link(gl, program, inputs);
  const resources = Object.values(program.stages).flatMap((variant) => variant.resources);
  gl.useProgram(handle);

  const samplers = resources.filter(({ kind }) => kind === "sampler" || kind === "texture");
  for (const { name, slot } of samplers.flatMap(elementsOf))
    gl.uniform1i(gl.getUniformLocation(handle, name), slot);

  const blocks = resources.filter(isBlock);
  const plain = blocks
    .flatMap((block) => (block.apiName ? [] : leavesOf(program, block)))
    .map((leaf) => ({ ...leaf, location: gl.getUniformLocation(handle, leaf.apiName) }));
  for (const { location, field, initial } of plain) setUniform(gl, location, field, initial);
  const real = new Map(blocks.filter((block) => block.apiName).map((block) => [block.slot, block]));
  const buffers = [...real.values()].map((block) =>
    bufferFor(/** @type {WebGL2RenderingContext} */ (gl), handle, program, block),
  );

  /** @param {Resource[]} list */
  const slotsOf = (list) => Object.fromEntries(list.map(({ name, slot = 0 }) => [name, slot]));
  return {
    handle,
    attributes: slotsOf(inputs),
    textures: slotsOf(samplers),
    use() {
      gl.useProgram(handle);
      buffers.forEach(({ bind }) => bind());
      setStates(gl, program.states);
    },
    setUniforms(uniforms) {
      for (const [{ location, field }, numbers] of matched(plain, uniforms))
        setUniform(gl, location, field, numbers);
      buffers.forEach(({ set }) => set(uniforms));
    },
    destroy() {
      buffers.forEach(({ buffer }) => gl.deleteBuffer(buffer));
      gl.deleteProgram(handle);
    },
  };
}
