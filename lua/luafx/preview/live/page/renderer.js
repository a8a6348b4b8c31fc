// Draws passes with WebGL. WebGL 1 is typed as WebGL 2, whose additions its code cannot ask for.

const MOST_PROGRAMS = 64;
// prettier-ignore
const WEBGL_1_EXTENSIONS = [
  "OES_element_index_uint", "OES_standard_derivatives", "OES_texture_float", "EXT_blend_minmax",
  "EXT_shader_texture_lod", "EXT_frag_depth", "WEBGL_draw_buffers",
];

/** By the numbers in luafx.h. */
const GL = WebGLRenderingContext;
// prettier-ignore
const BLEND_FACTORS = [
  GL.ZERO, GL.ONE, GL.SRC_COLOR, GL.ONE_MINUS_SRC_COLOR, GL.DST_COLOR, GL.ONE_MINUS_DST_COLOR,
  GL.SRC_ALPHA, GL.ONE_MINUS_SRC_ALPHA, GL.DST_ALPHA, GL.ONE_MINUS_DST_ALPHA,
];
const [GL_MIN, GL_MAX] = [0x8007, 0x8008];
const BLEND_OPS = [GL.FUNC_ADD, GL.FUNC_SUBTRACT, GL.FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX];
// prettier-ignore
const STENCIL_OPS = [
  GL.KEEP, GL.ZERO, GL.REPLACE, GL.INCR, GL.DECR, GL.INVERT, GL.INCR_WRAP, GL.DECR_WRAP,
];

/**
 * A pass that is ready to draw.
 * @typedef {object} Draw
 * @property {WebGLProgram} program
 * @property {States} states
 * @property {Resource[]} resources
 * @property {Map<Uniform, WebGLUniformLocation | null>} uniforms those that the program has
 * @property {Sampler[]} samplers
 * @property {number} lights the most that it holds
 */

/**
 * @typedef {object} Frame
 * @property {EffectData} effect
 * @property {MeshData} mesh
 * @property {number[]} background
 * @property {(uniform: Uniform, draw: Draw) => number[]} numbersOf
 * @property {(sampler: Sampler) => Texels | undefined} imageOf
 */

class Renderer {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {EffectData} effect
   */
  constructor(canvas, { webgl, smooths }) {
    const wanted = { alpha: false, stencil: true, antialias: smooths, preserveDrawingBuffer: true };
    const context = canvas.getContext(webgl === 1 ? "webgl" : "webgl2", wanted);
    if (!context) throw new Error(`This browser has no WebGL ${webgl}, or has it turned off.`);
    const gl = (this.gl = /** @type {WebGL2RenderingContext} */ (context));
    for (const name of webgl === 1 ? WEBGL_1_EXTENSIONS : []) gl.getExtension(name);
    gl.disable(gl.DITHER);
    this.webgl = webgl;
    /** @type {Map<string, WebGLProgram>} the last used comes last */
    this.programs = new Map();
    /** @type {Map<string, WebGLBuffer>} of `this.mesh`, and of blocks */
    this.buffers = new Map();
    /** @type {Map<string, { from: unknown, texture: WebGLTexture }>} by sampler */
    this.textures = new Map();
    /** @type {string | undefined} */
    this.mesh = undefined;
  }

  /**
   * @param {ChosenPass} pass
   * @param {Resource[]} resources
   */
  link(pass, resources) {
    const { gl } = this;
    const program = gl.createProgram();
    const shaders = pass.stages.map((variant) => {
      const kind = variant.stage.name === "vertex" ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER;
      const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
      gl.shaderSource(shader, codeOf(variant));
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      return shader;
    });
    for (const { attribute } of resources)
      if (attribute) gl.bindAttribLocation(program, attribute.slot, attribute.api_name);
    gl.linkProgram(program);
    const isLinked = gl.getProgramParameter(program, gl.LINK_STATUS);
    const logs = isLinked ? [] : shaders.map((shader) => gl.getShaderInfoLog(shader));
    shaders.forEach((shader) => gl.deleteShader(shader));
    if (isLinked) return program;
    const log = logs.join("") || gl.getProgramInfoLog(program);
    gl.deleteProgram(program);
    throw new Error(`This browser refuses the code.\n${log}`);
  }

  /**
   * Throws if it cannot be drawn.
   * @param {EffectData} effect
   * @param {ChosenPass} pass
   * @returns {Draw}
   */
  prepare(effect, pass) {
    const { gl, programs } = this;
    const resources = resourcesOf(effect, pass);
    const samplers = resources.flatMap((resource) => resource.textures ?? []);
    for (const { name, type, shape } of samplers)
      if (!shape) throw new Error(`There is no stand-in for '${name}', which is a ${type}.`);
    const slots = resources.map(({ attribute }) => attribute?.slot);
    const key = [...pass.stages.map(codeOf), ...slots].join("\0");
    const program = programs.get(key) ?? this.link(pass, resources);
    programs.delete(key);
    programs.set(key, program);
    for (const old of [...programs.keys()].slice(0, -MOST_PROGRAMS)) {
      gl.deleteProgram(programs.get(old) ?? null);
      programs.delete(old);
    }
    const uniforms = new Map();
    for (const { block, uniforms: members = [] } of resources)
      for (const uniform of members) {
        const location = block?.api_name ? null : gl.getUniformLocation(program, uniform.api_name);
        if (location || block?.api_name) uniforms.set(uniform, location);
      }
    const rooms = [...uniforms.keys()].map((uniform) => uniform.light_room ?? Infinity);
    const lights = rooms.reduce((a, b) => Math.min(a, b), pass.lights || Infinity);
    return { program, states: pass.states, resources, uniforms, samplers, lights };
  }

  /** @param {States} states */
  setStates(states) {
    const { gl } = this;
    const { color_blend: color, alpha_blend: alpha, color_mask: mask } = states;
    /** @type {(feature: number, on: boolean) => void} */
    const turn = (feature, on) => (on ? gl.enable(feature) : gl.disable(feature));
    const [source, destination, sourceAlpha, destinationAlpha] = [color, alpha].flatMap((blend) => [
      BLEND_FACTORS[blend.source],
      BLEND_FACTORS[blend.destination],
    ]);
    turn(gl.BLEND, states.blend);
    gl.blendFuncSeparate(source, destination, sourceAlpha, destinationAlpha);
    gl.blendEquationSeparate(BLEND_OPS[color.op], BLEND_OPS[alpha.op]);
    gl.colorMask(!!(mask & 1), !!(mask & 2), !!(mask & 4), !!(mask & 8));
    turn(gl.CULL_FACE, states.cull !== 0);
    gl.cullFace(states.cull === 1 ? gl.FRONT : gl.BACK);
    turn(gl.DEPTH_TEST, states.depth_test);
    gl.depthMask(states.depth_write);
    gl.depthFunc(gl.NEVER + states.depth_compare);
    turn(gl.STENCIL_TEST, states.stencil);
    gl.stencilMask(states.stencil_write_mask);
    for (const side of [gl.FRONT, gl.BACK]) {
      const face = side === gl.FRONT ? states.stencil_front : states.stencil_back;
      const { stencil_reference: reference, stencil_read_mask: readMask } = states;
      gl.stencilFuncSeparate(side, gl.NEVER + face.compare, reference, readMask);
      gl.stencilOpSeparate(
        side,
        STENCIL_OPS[face.fail],
        STENCIL_OPS[face.depth_fail],
        STENCIL_OPS[face.pass],
      );
    }
  }

  /**
   * Binds a buffer, which is filled when it is new.
   * @param {number} target
   * @param {string} key
   * @param {() => AllowSharedBufferSource} contents
   */
  bindBuffer(target, key, contents) {
    const { gl, buffers } = this;
    const buffer = buffers.get(key) ?? gl.createBuffer();
    gl.bindBuffer(target, buffer);
    if (!buffers.has(key)) gl.bufferData(target, contents(), gl.STATIC_DRAW);
    buffers.set(key, buffer);
    return buffer;
  }

  /**
   * @param {Uniform} uniform
   * @param {WebGLUniformLocation} location
   * @param {number[]} numbers
   */
  setUniform({ scalar, rows, columns }, location, numbers) {
    const gl = /** @type {any} */ (this.gl);
    const shape = rows === columns ? rows : `${columns}x${rows}`;
    const letters = { float: "f", uint: "ui", int: "i", bool: "f" }[scalar];
    if (columns > 1) gl[`uniformMatrix${shape}fv`](location, false, numbers);
    else gl[`uniform${rows}${letters}v`](location, numbers);
  }

  /**
   * @param {Draw} draw
   * @param {Resource} resource
   * @param {Frame} frame
   */
  setBlock(draw, { block, uniforms = [] }, frame) {
    if (!block?.api_name) return;
    const { gl } = this;
    const bytes = new DataView(new ArrayBuffer(Math.ceil(block.size / 16) * 16));
    for (const uniform of uniforms) {
      const { rows, columns, matrix_stride: stride } = uniform;
      const [columnStep, rowStep] = uniform.row_major && columns > 1 ? [4, stride] : [stride, 4];
      frame.numbersOf(uniform, draw).forEach((number, i) => {
        const [element, column] = [Math.floor(i / rows / columns), Math.floor(i / rows) % columns];
        const at =
          uniform.offset +
          element * uniform.array_stride +
          column * columnStep +
          (i % rows) * rowStep;
        if (uniform.scalar === "float") bytes.setFloat32(at, number, true);
        else bytes.setInt32(at, number, true);
      });
    }
    const buffer = this.bindBuffer(gl.UNIFORM_BUFFER, `block ${block.slot}`, () => bytes);
    gl.bufferData(gl.UNIFORM_BUFFER, bytes, gl.DYNAMIC_DRAW);
    for (let element = 0; element < block.count; element++) {
      const name = block.is_array ? `${block.api_name}[${element}]` : block.api_name;
      const index = gl.getUniformBlockIndex(draw.program, name);
      if (index !== gl.INVALID_INDEX)
        gl.uniformBlockBinding(draw.program, index, block.slot + element);
      gl.bindBufferBase(gl.UNIFORM_BUFFER, block.slot + element, buffer);
    }
  }

  /**
   * @param {Draw} draw
   * @param {Sampler} sampler
   * @param {Frame} frame
   */
  setTexture(draw, sampler, frame) {
    const { gl, textures } = this;
    const key = `${sampler.type} ${sampler.name}`;
    const image = frame.imageOf(sampler);
    const from = image ?? sampler.stand_in;
    gl.activeTexture(gl.TEXTURE0 + sampler.slot);
    if (textures.get(key)?.from !== from) {
      gl.deleteTexture(textures.get(key)?.texture ?? null);
      const texels = image ?? texelsOfStandIn(frame.effect.stand_ins[sampler.stand_in]);
      textures.set(key, { from, texture: newTexture(gl, sampler, texels) });
    }
    gl.bindTexture(targetOf(gl, sampler), textures.get(key)?.texture ?? null);
    gl.uniform1i(gl.getUniformLocation(draw.program, sampler.api_name), sampler.slot);
  }

  /**
   * @param {Draw} draw
   * @param {Frame} frame
   */
  drawMesh(draw, { effect, mesh: data }) {
    const { gl } = this;
    const bare = effect.vertices ?? draw.resources.find((resource) => resource.vertices)?.vertices;
    const mesh = bare ? bareVertices(bare) : meshOf(data);
    const enabled = [];
    for (const { attribute } of draw.resources)
      for (let part = 0; attribute && part < attribute.slot_count; part++) {
        const [source, slot, { scalar }] = [
          sourceAt(attribute, part),
          attribute.slot + part,
          attribute,
        ];
        const contents = () => streamOf(effect, mesh, source, scalar);
        this.bindBuffer(gl.ARRAY_BUFFER, `${bare} ${scalar} ${source}`, contents);
        if (scalar === "float") gl.vertexAttribPointer(slot, 4, gl.FLOAT, false, 0, 0);
        else gl.vertexAttribIPointer(slot, 4, scalar === "int" ? gl.INT : gl.UNSIGNED_INT, 0, 0);
        gl.enableVertexAttribArray(slot);
        enabled.push(slot);
      }
    const { indices } = mesh;
    if (indices) {
      this.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, "indices", () => indices);
      gl.drawElements(gl.TRIANGLES, indices.length, gl.UNSIGNED_INT, 0);
    } else gl.drawArrays(mesh.count === 4 ? gl.TRIANGLE_STRIP : gl.TRIANGLES, 0, mesh.count);
    for (const slot of enabled) gl.disableVertexAttribArray(slot);
  }

  /**
   * @param {Draw[]} draws
   * @param {Frame} frame
   */
  draw(draws, frame) {
    const { gl } = this;
    if (this.mesh !== frame.mesh.packed.lz4) {
      this.buffers.forEach((buffer) => gl.deleteBuffer(buffer));
      this.buffers.clear();
    }
    this.mesh = frame.mesh.packed.lz4;
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.frontFace(frame.effect.flips_y ? gl.CW : gl.CCW);
    gl.colorMask(true, true, true, true);
    gl.depthMask(true);
    gl.stencilMask(0xff);
    gl.clearColor(frame.background[0], frame.background[1], frame.background[2], 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
    for (const draw of draws) {
      gl.useProgram(draw.program);
      this.setStates(draw.states);
      for (const [uniform, location] of draw.uniforms)
        if (location) this.setUniform(uniform, location, frame.numbersOf(uniform, draw));
      for (const resource of draw.resources) this.setBlock(draw, resource, frame);
      for (const sampler of draw.samplers) this.setTexture(draw, sampler, frame);
      this.drawMesh(draw, frame);
    }
  }
}
