// The page's side of package_spec.lua. Each check gives what the spec compares.
import { openBundle } from "luafx";
import { createProgram } from "luafx/webgl";
import { createPipeline } from "luafx/webgpu";

const AsyncFunction = (async () => {}).constructor;
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
const TRIANGLE = new Float32Array([-1, -1, 0, 0, 0, 3, -1, 0, 0, 0, -1, 3, 0, 0, 0]);
const TEXEL = new Uint8Array([0, 255, 255, 255]);
const UNIFORMS = { turn: [0, 1, 0, 0], "lamps[1].is_on": true, shades: [0, 0.4], "sky gain": 2 };

const open = (path) => openBundle(fetch(path));

// The manual's example, without its import, and with what it takes for granted.
function example(code, given) {
  const scope = { createProgram, createPipeline, model: IDENTITY, camera: IDENTITY, ...given };
  return new AsyncFunction(...Object.keys(scope), code.replace(/^import .*/, ""))(
    ...Object.values(scope),
  );
}

// Each effect at its defaults, and with each key changed in turn.
function programsOf(bundle) {
  const effects = bundle.effectNames
    .map((name) => bundle.effect(name))
    .filter((effect) => effect.techniques.length);
  const programs = effects.flatMap((effect) =>
    [{}, ...effect.keys.map(({ name, values }) => ({ [name]: values.at(-1) }))].flatMap((keys) => {
      try {
        return effect.find(keys);
      } catch (error) {
        if (error.request) return [];
        throw error;
      }
    }),
  );
  return [...new Set(programs)];
}

function newGL(platform) {
  const gl = new OffscreenCanvas(1, 1).getContext(platform === "gles3" ? "webgl2" : "webgl", {
    stencil: true,
  });
  const [vertices, texture] = [gl.createBuffer(), gl.createTexture()];
  gl.bindBuffer(gl.ARRAY_BUFFER, vertices);
  gl.bufferData(gl.ARRAY_BUFFER, TRIANGLE, gl.STATIC_DRAW);
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, TEXEL);
  gl.bindTexture(gl.TEXTURE_2D, null);
  return { gl, vertices, texture };
}

function pixelOf(gl) {
  const pixel = new Uint8Array(4);
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  return gl.getError() || [...pixel.slice(0, 3)];
}

async function withGPU(work) {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  device.pushErrorScope("validation");
  const result = await work(device);
  return (await device.popErrorScope())?.message ?? result;
}

async function readBack(device, encoder, copy) {
  const buffer = device.createBuffer({
    size: 4,
    usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
  });
  copy(buffer);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  return [...new Uint8Array(buffer.getMappedRange(), 0, 3)];
}

async function drawnPixel(device, depthFormat, draw) {
  const { RENDER_ATTACHMENT, COPY_SRC, COPY_DST, TEXTURE_BINDING } = GPUTextureUsage;
  const made = (format, usage) => device.createTexture({ size: [1, 1], format, usage });
  const target = made("rgba8unorm", RENDER_ATTACHMENT | COPY_SRC);
  const texture = made("rgba8unorm", TEXTURE_BINDING | COPY_DST);
  device.queue.writeTexture({ texture }, TEXEL, {}, [1, 1]);
  const vertices = device.createBuffer({
    size: TRIANGLE.byteLength,
    usage: GPUBufferUsage.VERTEX | GPUBufferUsage.COPY_DST,
  });
  device.queue.writeBuffer(vertices, 0, TRIANGLE);
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view: target.createView(), loadOp: "clear", storeOp: "store" }],
    depthStencilAttachment: depthFormat && {
      view: made(depthFormat, RENDER_ATTACHMENT).createView(),
      ...{ depthLoadOp: "clear", depthStoreOp: "store", depthClearValue: 1 },
      ...{ stencilLoadOp: "clear", stencilStoreOp: "store" },
    },
  });
  await draw({ device, pass, texture, vertices });
  pass.end();
  return readBack(device, encoder, (buffer) =>
    encoder.copyTextureToBuffer({ texture: target }, { buffer }, [1, 1]),
  );
}

// Pass 0 marks the stencil, and pass 1 is added where it is marked: so only the last two draws count.
const PASSES = [1, 0, 1, 1];

window.checks = {
  async webglExample(platform, code) {
    const made = newGL(platform);
    await example(code, { ...made, bundle: await open(`out/${platform}.fxb`) });
    return pixelOf(made.gl);
  },

  async webglLibrary(platform) {
    const { gl } = newGL(platform);
    const programs = programsOf(await open(`out/${platform}.fxb`));
    for (const program of programs) {
      const shader = createProgram(gl, program);
      shader.use();
      shader.destroy();
    }
    return [programs.length, gl.getError()];
  },

  async webglBlocks(platform) {
    const { gl, texture } = newGL(platform);
    const effect = (await open(`own/${platform}.fxb`)).effect("blocks");
    for (const pass of PASSES) {
      const shader = createProgram(gl, effect.find({}, { pass }));
      shader.use();
      shader.setUniforms(UNIFORMS);
      gl.activeTexture(gl.TEXTURE0 + shader.textures.u_maps + 1);
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.vertexAttribPointer(shader.attributes.a_position, 2, gl.FLOAT, false, 20, 0);
      gl.enableVertexAttribArray(shader.attributes.a_position);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
    }
    return pixelOf(gl);
  },

  async webglRefusal(platform) {
    const program = (await open(`out/${platform}.fxb`)).effect("unlit").find();
    try {
      return createProgram(newGL("gles2").gl, program) && "";
    } catch (error) {
      return error.message;
    }
  },

  webgpuExample: (code) =>
    withGPU(async (device) => {
      const bundle = await open("out/webgpu.fxb");
      return drawnPixel(device, undefined, (made) => example(code, { ...made, bundle }));
    }),

  webgpuLibrary: () =>
    withGPU(async (device) => {
      const programs = programsOf(await open("out/webgpu.fxb"));
      for (const program of programs) {
        const inputs =
          program.stages.vertex?.resources.filter(({ kind }) => kind === "input") ?? [];
        const attributes = inputs.map(({ name, field }) => [
          name,
          {
            format: `${{ float: "float", int: "sint", uint: "uint" }[field.scalar]}32x4`,
            offset: 0,
          },
        ]);
        const buffers = [{ arrayStride: 64, attributes: Object.fromEntries(attributes) }];
        await createPipeline(device, program, {
          colorFormats: ["rgba8unorm"],
          depthFormat: "depth24plus-stencil8",
          buffers,
        });
      }
      return programs.length;
    }),

  webgpuBlocks: () =>
    withGPU(async (device) => {
      const effect = (await open("own/webgpu.fxb")).effect("blocks");
      const depthFormat = "depth24plus-stencil8";
      const buffers = [
        { arrayStride: 20, attributes: { a_position: { format: "float32x2", offset: 0 } } },
      ];
      return drawnPixel(device, depthFormat, async ({ pass, texture, vertices }) => {
        for (const number of PASSES) {
          const options = { colorFormats: ["rgba8unorm"], depthFormat, buffers };
          const pipeline = await createPipeline(device, effect.find({}, { pass: number }), options);
          const view = texture.createView();
          const material = pipeline.bind({
            "u_maps[0]": view,
            "u_maps[1]": { view, sampler: device.createSampler() },
          });
          material.setUniforms(UNIFORMS);
          material.use(pass);
          pass.setVertexBuffer(0, vertices);
          pass.draw(3);
        }
      });
    }),

  webgpuCompute: () =>
    withGPU(async (device) => {
      const program = (await open("own/webgpu.fxb")).effect("sum").find();
      const Totals = device.createBuffer({
        size: 16,
        usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC,
      });
      const material = (await createPipeline(device, program, { constants: { FACTOR: 10 } })).bind({
        Totals,
      });
      material.setUniforms({ u_step: 3 });
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      material.use(pass);
      pass.dispatchWorkgroups(1);
      pass.end();
      return readBack(device, encoder, (buffer) =>
        encoder.copyBufferToBuffer(Totals, 0, buffer, 0, 4),
      );
    }),

  webgpuRefusals: () =>
    withGPU(async (device) => {
      const unlit = (await open("out/webgpu.fxb")).effect("unlit").find();
      const at = (format) => [
        {
          arrayStride: 16,
          attributes: { a_position: { format, offset: 0 }, a_texcoord: { format, offset: 0 } },
        },
      ];
      const tries = [
        createPipeline(device, (await open("out/gles3.fxb")).effect("unlit").find()),
        createPipeline(device, unlit),
        createPipeline(device, unlit, { colorFormats: ["rgba8unorm"], buffers: at("uint32x3") }),
        createPipeline(device, unlit, {
          colorFormats: ["rgba8unorm"],
          buffers: at("float32x3"),
        }).then((made) => made.bind()),
      ];
      return (await Promise.allSettled(tries)).map(
        ({ reason }) => `${reason?.code} ${reason?.message}`,
      );
    }),
};
