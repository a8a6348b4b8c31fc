// The page's side of webgpu.lua. It knows a program only by its code and its reflection.
/* global GPUShaderStage, GPUBufferUsage, GPUTextureUsage, GPUMapMode */
const adapter = await navigator.gpu.requestAdapter();
// No optional feature, and the default limits but for the counts that a large shader passes.
const raised = ["maxSampledTexturesPerShaderStage", "maxSamplersPerShaderStage"];
const device = await adapter.requestDevice({
  requiredLimits: Object.fromEntries(raised.map((name) => [name, adapter.limits[name]])),
});

const bytesOf = (hex) => Uint8Array.fromHex(hex);
const listOf = (list) => Object.values(list ?? {}); // Lua's empty table may come as {}

// A resource's entries in a bind group layout.
function entriesOf(resource, visibility) {
  const { kind, binding_type: type, view_dimension: viewDimension } = resource;
  const entries = [];
  for (let element = 0; element < resource.slot_count; element++) {
    const add = (slot, entry) => entries.push({ binding: slot + element, visibility, ...entry });
    if (kind === "image") {
      add(resource.slot, {
        storageTexture: { access: type, format: resource.texel_format, viewDimension },
      });
    } else if (viewDimension) {
      const multisampled = resource.field.type.includes("MS");
      add(resource.slot, { texture: { sampleType: type, viewDimension, multisampled } });
    } else if (type) {
      const isEndless = resource.field.members.at(-1).array_length < 0;
      add(resource.slot, { buffer: { type, minBindingSize: isEndless ? 0 : resource.field.size } });
    }
    if (resource.sampler_type) {
      add(resource.sampler_slot ?? resource.slot, { sampler: { type: resource.sampler_type } });
    }
  }
  return entries;
}

// By group, then by binding: the entry, with the resource and the stage that it came from.
function groupsOf(program) {
  const groups = [];
  for (const [stage, { resources }] of Object.entries(program.stages)) {
    for (const resource of listOf(resources)) {
      for (const entry of entriesOf(resource, GPUShaderStage[stage.toUpperCase()])) {
        const group = (groups[resource.set] ??= new Map());
        const known = group.get(entry.binding);
        if (known && known.resource.name !== resource.name) {
          throw new Error(`${resource.name} has the binding of ${known.resource.name}`);
        }
        entry.visibility |= known?.entry.visibility ?? 0;
        group.set(entry.binding, { entry, resource, stage });
      }
    }
  }
  return Array.from(groups, (group) => [...(group?.values() ?? [])]);
}

const SCALARS = { float: "float32", int: "sint32", uint: "uint32" };

// Four numbers for each location of each input, as the viewer has them.
function attributesOf(program) {
  const inputs = listOf(program.stages.vertex.resources).filter(({ kind }) => kind === "input");
  return inputs.flatMap((input) =>
    Array.from({ length: input.slot_count }, (_, column) => ({ input, column })),
  );
}

function targetsOf(program) {
  const { states } = program;
  const targets = [];
  for (const output of listOf(program.stages.fragment.resources)) {
    for (let i = 0; output.kind === "output" && i < output.slot_count; i++) {
      const format = { float: "rgba8unorm", int: "rgba8sint", uint: "rgba8uint" };
      targets[output.slot + i] = { format: format[output.field.scalar] };
    }
  }
  // The numbers are Vulkan's.
  const FACTORS = ["zero", "one", "src", "one-minus-src", "dst", "one-minus-dst"];
  FACTORS.push("src-alpha", "one-minus-src-alpha", "dst-alpha", "one-minus-dst-alpha");
  const blend = ({ source, destination, op }) => ({
    srcFactor: FACTORS[source],
    dstFactor: FACTORS[destination],
    operation: ["add", "subtract", "reverse-subtract", "min", "max"][op],
  });
  if (states && targets[0]) {
    targets[0].writeMask = states.color_mask;
    if (states.blend) {
      targets[0].blend = { color: blend(states.color_blend), alpha: blend(states.alpha_blend) };
    }
  }
  return Array.from(targets, (target) => target ?? null);
}

const COMPARISONS = ["never", "less", "equal", "less-equal", "greater", "not-equal"];
COMPARISONS.push("greater-equal", "always");

function renderPipeline(program, layout, modules) {
  const { states, geometry } = program;
  const attributes = attributesOf(program).map(({ input, column }, index) => ({
    shaderLocation: input.slot + column,
    offset: 16 * index,
    format: `${SCALARS[input.field.scalar]}x4`,
  }));
  return device.createRenderPipelineAsync({
    layout,
    vertex: {
      module: modules.vertex,
      buffers: attributes.length ? [{ arrayStride: 16 * attributes.length, attributes }] : [],
    },
    fragment: { module: modules.fragment, targets: targetsOf(program) },
    primitive: {
      topology: geometry?.is_strip ? "triangle-strip" : "triangle-list",
      frontFace: "cw", // the pictures are OpenGL's, which are upside down here
      cullMode: ["none", "front", "back"][states?.cull ?? 0],
    },
    depthStencil: {
      format: "depth32float",
      depthWriteEnabled: Boolean(states?.depth_test && states.depth_write),
      depthCompare: states?.depth_test ? COMPARISONS[states.depth_compare] : "always",
    },
  });
}

async function build(program) {
  const modules = {};
  const messages = [];
  for (const [stage, { code }] of Object.entries(program.stages)) {
    modules[stage] = device.createShaderModule({ code });
    for (const { type, lineNum, message } of (await modules[stage].getCompilationInfo()).messages) {
      messages.push(`${stage} ${type}: ${message}: ${code.split("\n")[lineNum - 1]}`);
    }
  }
  if (messages.length) throw new Error(messages.join("\n"));
  const groups = groupsOf(program);
  const bindGroupLayouts = groups.map((group) =>
    device.createBindGroupLayout({ entries: group.map(({ entry }) => entry) }),
  );
  const layout = device.createPipelineLayout({ bindGroupLayouts });
  // A vertex or a fragment shader alone can only be compiled.
  if (!modules.compute && !(modules.vertex && modules.fragment)) return {};
  const pipeline = await (modules.compute
    ? device.createComputePipelineAsync({
        layout,
        compute: { module: modules.compute, constants: program.constants },
      })
    : renderPipeline(program, layout, modules));
  return { pipeline, groups };
}

// Gives { value }, or { complaint } with all that WebGPU has to say.
async function watched(work) {
  device.pushErrorScope("validation");
  const result = await work().then(
    (value) => ({ value }),
    (error) => ({ complaint: error.message }),
  );
  const error = await device.popErrorScope();
  return error ? { complaint: `${result.complaint ?? ""}\n${error.message}` } : result;
}

function bufferOf(bytes, usage, size = bytes.byteLength) {
  const buffer = device.createBuffer({ size: (size + 3) & ~3, usage, mappedAtCreation: true });
  new Uint8Array(buffer.getMappedRange()).set(new Uint8Array(bytes.buffer));
  buffer.unmap();
  return buffer;
}

function textureOf({ width, height, shape, texel, texels }) {
  const size = [width, height, shape === "cube" ? 6 : 1];
  const isDepth = texel === "depth";
  const texture = device.createTexture({
    size,
    dimension: shape === "3d" ? "3d" : "2d",
    format: isDepth ? "depth16unorm" : "rgba16float",
    usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
  });
  const bytes = bytesOf(texels);
  const data = isDepth ? Uint16Array.from(new Float32Array(bytes.buffer), (d) => d * 65535) : bytes;
  const layout = { bytesPerRow: width * (isDepth ? 2 : 8), rowsPerImage: height };
  device.queue.writeTexture({ texture }, data, layout, size);
  return texture;
}

// Gives a bind group's resource, and notes in `made` those that can be read back.
function bound({ entry, resource, stage }, draw, made) {
  if (entry.sampler) {
    const filter = entry.sampler.type === "filtering" ? "linear" : "nearest";
    return device.createSampler({
      magFilter: filter,
      minFilter: filter,
      compare: entry.sampler.type === "comparison" ? "less-equal" : undefined,
    });
  }
  if (entry.storageTexture) {
    const usage = GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.COPY_SRC;
    const size = [draw.geometry.width, draw.geometry.height];
    made.image = device.createTexture({ size, format: resource.texel_format, usage });
    return made.image.createView();
  }
  if (entry.texture) {
    const texture = textureOf(draw.textures[resource.name]);
    return texture.createView({ dimension: resource.view_dimension });
  }
  const bytes = bytesOf(draw.blocks[`${stage} ${resource.name}`] ?? "");
  const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC;
  const buffer = bufferOf(bytes, usage, Math.max(bytes.length, resource.field.size));
  made.buffers[resource.name] = buffer;
  return { buffer };
}

function drawGeometry(pass, draw) {
  const { count, streams, indices } = draw.geometry;
  const attributes = attributesOf(draw);
  const floats = new Float32Array(4 * count * attributes.length);
  const integers = new Int32Array(floats.buffer);
  attributes.forEach(({ input, column }, index) => {
    const stream = new Float32Array(bytesOf(streams[input.name]).buffer, 16 * count * column);
    const target = input.field.scalar === "float" ? floats : integers;
    for (let vertex = 0; vertex < count; vertex++) {
      const numbers = stream.subarray(4 * vertex, 4 * vertex + 4);
      target.set(numbers, 4 * (vertex * attributes.length + index));
    }
  });
  if (attributes.length) pass.setVertexBuffer(0, bufferOf(floats, GPUBufferUsage.VERTEX));
  if (!indices) return pass.draw(count);
  pass.setIndexBuffer(bufferOf(bytesOf(indices), GPUBufferUsage.INDEX), "uint16");
  pass.drawIndexed(indices.length / 4);
}

async function read(size, copy) {
  const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
  const buffer = device.createBuffer({ size, usage });
  const encoder = device.createCommandEncoder();
  copy(encoder, buffer);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  return new Uint8Array(buffer.getMappedRange()).toHex();
}

const SIZE = 64; // its rows need no padding in a buffer

// Gives the target's texels, or those of a compute shader's image, and each buffer's bytes.
async function run(draws) {
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const [color, depth] = ["rgba8unorm", "depth32float"].map((format) =>
    device.createTexture({ size: [SIZE, SIZE], format, usage }),
  );
  const made = { image: color, buffers: {} };
  for (const [index, draw] of draws.entries()) {
    const { pipeline, groups } = await build(draw);
    const encoder = device.createCommandEncoder();
    const load = index ? "load" : "clear";
    const pass = draw.stages.compute
      ? encoder.beginComputePass()
      : encoder.beginRenderPass({
          colorAttachments: [
            { view: color.createView(), loadOp: load, storeOp: "store", clearValue: [0, 0, 0, 1] },
          ],
          depthStencilAttachment: {
            view: depth.createView(),
            depthLoadOp: load,
            depthStoreOp: "store",
            depthClearValue: 1,
          },
        });
    pass.setPipeline(pipeline);
    groups.forEach((group, number) => {
      const entries = group.map((it) => ({
        binding: it.entry.binding,
        resource: bound(it, draw, made),
      }));
      const layout = pipeline.getBindGroupLayout(number);
      pass.setBindGroup(number, device.createBindGroup({ layout, entries }));
    });
    if (draw.stages.compute) {
      const [x, y] = draw.stages.compute.workgroup;
      const { width, height } = draw.geometry;
      pass.dispatchWorkgroups(Math.ceil(width / x), Math.ceil(height / y));
    } else {
      drawGeometry(pass, draw);
    }
    pass.end();
    device.queue.submit([encoder.finish()]);
  }
  const result = { buffers: {} };
  result.texels = await read(4 * SIZE * SIZE, (encoder, buffer) =>
    encoder.copyTextureToBuffer({ texture: made.image }, { buffer, bytesPerRow: 4 * SIZE }, [
      SIZE,
      SIZE,
    ]),
  );
  for (const [name, source] of Object.entries(made.buffers)) {
    result.buffers[name] = await read(source.size, (encoder, buffer) =>
      encoder.copyBufferToBuffer(source, 0, buffer, 0, source.size),
    );
  }
  return result;
}

window.judge = async (program) => (await watched(() => build(program))).complaint ?? "";
window.run = (draws) => watched(() => run(draws));
