// Makes WebGPU pipelines and bind groups from a bundle of webgpu, by its reflection alone.
import { aliasesOf, blockWriter, fold, isBlock } from "./blocks.js";
import { LuafxError } from "./error.js";

/** @import { Program, Resource, Uniforms } from "./types.js" */

/**
 * A vertex buffer, whose attributes go by the names in the source. Those that a variant does not
 * read are left out. A matrix has the format of a column, and its columns follow each other.
 * @typedef {object} VertexBuffer
 * @property {number} arrayStride
 * @property {GPUVertexStepMode} [stepMode]
 * @property {Record<string, { format: GPUVertexFormat, offset: number }>} attributes
 */

/**
 * A compute pipeline takes only `constants`.
 * @typedef {object} PipelineOptions
 * @property {GPUTextureFormat[]} [colorFormats]
 * @property {GPUTextureFormat} [depthFormat]
 * @property {VertexBuffer[]} [buffers]
 * @property {GPUPrimitiveState} [primitive] the effect gives the `cullMode`
 * @property {GPUMultisampleState} [multisample]
 * @property {Record<string, number | boolean>} [constants] specialisation constants, by name
 */

/**
 * A `sampler2D` takes a view and a sampler. A view alone gets one that repeats, and filters if it
 * may. The elements of an array go by names such as "u_maps[1]".
 * @typedef {GPUBindingResource | { view: GPUTextureView, sampler: GPUSampler }} Bound
 */

/**
 * @typedef {object} Material
 * @property {(uniforms: Uniforms) => void} setUniforms for all that is submitted from now on
 * @property {(pass: GPURenderPassEncoder | GPUComputePassEncoder) => void} use sets the pipeline,
 *   the bind groups and the stencil's reference
 * @property {() => void} destroy its uniform buffers
 */

/**
 * @typedef {object} Pipeline
 * @property {GPURenderPipeline | GPUComputePipeline} handle
 * @property {GPUBindGroupLayout[]} layouts
 * @property {(resources?: Record<string, Bound>) => Material} bind makes bind groups from resources
 *   by name, and a buffer for each uniform block that is not among them
 */

/** @typedef {{ resource: Resource, name: string, entry: GPUBindGroupLayoutEntry }} Binding */

/**
 * @param {Resource} resource
 * @param {number} visibility
 * @returns {Binding[]}
 */
function bindingsOf(resource, visibility) {
  const { kind, slot = 0, field } = resource;
  const {
    bindingType: type,
    viewDimension,
    texelFormat,
    samplerType,
  } = /** @type {any} */ (resource);
  /** @type {[number, object][]} */
  const parts = [];
  if (kind === "image")
    parts.push([slot, { storageTexture: { access: type, format: texelFormat, viewDimension } }]);
  else if (viewDimension)
    parts.push([
      slot,
      { texture: { sampleType: type, viewDimension, multisampled: field.type.includes("MS") } },
    ]);
  else if (type) parts.push([slot, { buffer: { type } }]);
  if (samplerType) parts.push([resource.samplerSlot ?? slot, { sampler: { type: samplerType } }]);
  return parts.flatMap(([first, layout]) =>
    Array.from({ length: resource.slotCount }, (_, element) => ({
      resource,
      name: field.arrayLength ? `${resource.name}[${element}]` : resource.name,
      entry: { binding: first + element, visibility, ...layout },
    })),
  );
}

/**
 * The bindings of each group, with what the stages share merged.
 * @param {Program} program
 */
function groupsOf({ stages }) {
  const { VERTEX, FRAGMENT, COMPUTE } = GPUShaderStage;
  /** @type {Map<number, Binding>[]} */
  const groups = [];
  for (const [stage, { resources }] of Object.entries(stages)) {
    const visibility = stage === "vertex" ? VERTEX : stage === "fragment" ? FRAGMENT : COMPUTE;
    for (const binding of resources.flatMap((resource) => bindingsOf(resource, visibility))) {
      const group = (groups[binding.resource.set] ??= new Map());
      binding.entry.visibility |= group.get(binding.entry.binding)?.entry.visibility ?? 0;
      group.set(binding.entry.binding, binding);
    }
  }
  return Array.from(groups, (group) => [...(group?.values() ?? [])]);
}

/** @param {GPUVertexFormat} format such as "float32x3" */
function sizeOf(format) {
  const [, bits, count = 1] = format.match(/(\d+)(?:x(\d))?/) ?? [];
  return (Number(bits) / 8) * Number(count);
}

/**
 * @param {Program} program
 * @param {VertexBuffer[]} buffers
 * @returns {GPUVertexBufferLayout[]}
 */
function vertexLayouts({ effect, stages }, buffers) {
  const layouts = buffers.map((buffer) => ({
    ...buffer,
    attributes: /** @type {GPUVertexAttribute[]} */ ([]),
  }));
  for (const { kind, name, slot = 0, slotCount } of stages.vertex?.resources ?? []) {
    if (kind !== "input") continue;
    const index = buffers.findIndex(({ attributes }) => Object.hasOwn(attributes, name));
    if (index < 0)
      throw new LuafxError("bad_binding", `${effect}: no buffer has the attribute ${name}`);
    const { format, offset } = buffers[index].attributes[name];
    for (let column = 0; column < slotCount; column++)
      layouts[index].attributes.push({
        format,
        offset: offset + column * sizeOf(format),
        shaderLocation: slot + column,
      });
  }
  return layouts;
}

/**
 * @param {Program} program
 * @param {GPUTextureFormat[]} formats
 * @returns {GPUColorTargetState[]}
 */
function targetsOf({ stages, states }, formats) {
  const outputs = stages.fragment?.resources.filter(({ kind }) => kind === "output") ?? [];
  return formats.map((format, location) => {
    const output = outputs.find(
      ({ slot = 0, slotCount }) => location >= slot && location < slot + slotCount,
    );
    const blend = output?.field.scalar === "float" ? states.blend : undefined;
    return { format, blend, writeMask: output ? states.colorMask : 0 };
  });
}

/**
 * @param {Program} program
 * @param {GPUTextureFormat} format
 * @returns {GPUDepthStencilState}
 */
function depthStencilOf({ states }, format) {
  const hasDepth = states.depthTest && format.includes("depth");
  const stencil = format.includes("stencil") ? states.stencil : undefined;
  return {
    format,
    depthWriteEnabled: hasDepth && states.depthWrite,
    depthCompare: hasDepth ? states.depthCompare : "always",
    stencilFront: stencil?.front,
    stencilBack: stencil?.back,
    stencilReadMask: stencil?.readMask,
    stencilWriteMask: stencil?.writeMask,
  };
}

/**
 * @param {GPUDevice} device
 * @param {Program} program
 * @param {GPUPipelineLayout} layout
 * @param {PipelineOptions} options
 */
function handleOf(device, program, layout, options) {
  const { effect: label, stages, states } = program;
  const { colorFormats = [], depthFormat, buffers = [], constants = {} } = options;
  /** @param {import("./types.js").Variant} variant */
  const stageOf = (variant) => ({
    module: device.createShaderModule({ label, code: variant.code }),
    constants: Object.fromEntries(
      variant.constants
        .filter(({ name }) => Object.hasOwn(constants, name))
        .map(({ name, slot }) => [slot, Number(constants[name])]),
    ),
  });
  if (stages.compute)
    return device.createComputePipelineAsync({ label, layout, compute: stageOf(stages.compute) });
  if (!stages.vertex) throw new LuafxError("refused", `${label}: the pass has no vertex shader`);
  return device.createRenderPipelineAsync({
    label,
    layout,
    vertex: { ...stageOf(stages.vertex), buffers: vertexLayouts(program, buffers) },
    fragment: stages.fragment && {
      ...stageOf(stages.fragment),
      targets: targetsOf(program, colorFormats),
    },
    primitive: { cullMode: states.cull, ...options.primitive },
    depthStencil: depthFormat && depthStencilOf(program, depthFormat),
    multisample: options.multisample,
  });
}

/**
 * @param {GPUDevice} device
 * @param {GPUSamplerBindingLayout} layout
 */
function usualSampler(device, { type }) {
  const filter = type === "non-filtering" ? "nearest" : "linear";
  const mode = type === "comparison" ? "clamp-to-edge" : "repeat";
  return device.createSampler({
    ...{ magFilter: filter, minFilter: filter, mipmapFilter: filter },
    ...{ addressModeU: mode, addressModeV: mode, addressModeW: mode },
    compare: type === "comparison" ? "less-equal" : undefined,
  });
}

/**
 * @param {GPUDevice} device
 * @param {Program} program
 * @param {Omit<Pipeline, "bind">} pipeline
 * @param {Binding[][]} groups
 * @param {Record<string, Bound>} resources
 * @returns {Material}
 */
function materialOf(device, program, { handle, layouts }, groups, resources) {
  const given = new Map(Object.entries(resources).map(([name, value]) => [fold(name), value]));
  /** @type {{ buffer: GPUBuffer, set: (uniforms: Uniforms) => void }[]} */
  const owned = [];
  /** @type {(binding: Binding) => GPUBindingResource} */
  function resourceFor({ resource, name, entry }) {
    const found = aliasesOf(program, name)
      .names.map((each) => given.get(fold(each)))
      .find(Boolean);
    if (found && "view" in found) return entry.sampler ? found.sampler : found.view;
    if (entry.sampler && !(found instanceof GPUSampler)) return usualSampler(device, entry.sampler);
    if (found) return found instanceof GPUBuffer ? { buffer: found } : found;
    if (!isBlock(resource))
      throw new LuafxError("bad_binding", `${program.effect}: nothing is given for ${name}`);
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
    const buffer = device.createBuffer({
      label: name,
      size: Math.ceil(resource.field.size / 16) * 16,
      usage,
    });
    const set = blockWriter(program, resource, (bytes) =>
      device.queue.writeBuffer(buffer, 0, bytes),
    );
    owned.push({ buffer, set });
    return { buffer };
  }
  const bindGroups = groups.map((group, number) => {
    const entries = group.map((each) => ({
      binding: each.entry.binding,
      resource: resourceFor(each),
    }));
    return device.createBindGroup({ layout: layouts[number], entries });
  });
  return {
    setUniforms: (uniforms) => owned.forEach(({ set }) => set(uniforms)),
    use(pass) {
      pass.setPipeline(/** @type {any} */ (handle));
      bindGroups.forEach((group, number) => pass.setBindGroup(number, group));
      const { stencil } = program.states;
      if (stencil && "setStencilReference" in pass) pass.setStencilReference(stencil.reference);
    },
    destroy: () => owned.forEach(({ buffer }) => buffer.destroy()),
  };
}

/**
 * Makes a render or a compute pipeline, with the effect's render states. It rejects with a LuafxError.
 * @param {GPUDevice} device
 * @param {Program} program
 * @param {PipelineOptions} [options]
 * @returns {Promise<Pipeline>}
 */
export async function createPipeline(device, program, options = {}) {
  const { effect, language } = program;
  if (language !== "wgsl")
    throw new LuafxError(
      "refused",
      `${effect}: WebGPU needs a bundle of webgpu, and this one has ${language}`,
    );
  const groups = groupsOf(program);
  // A pipeline says only that its layout is invalid, and the scope says why.
  device.pushErrorScope("validation");
  const layouts = groups.map((group) =>
    device.createBindGroupLayout({ entries: group.map(({ entry }) => entry) }),
  );
  const layout = device.createPipelineLayout({ bindGroupLayouts: layouts });
  const making = (async () => handleOf(device, program, layout, options))();
  const earlier = device.popErrorScope();
  const handle = await making.catch(async (error) => {
    if (!(error instanceof GPUPipelineError)) throw error;
    throw new LuafxError("refused", `${effect}: ${((await earlier) ?? error).message}`);
  });
  const bind = (resources = {}) =>
    materialOf(device, program, { handle, layouts }, groups, resources);
  return { handle, layouts, bind };
}
