// node babylon.mjs PACKAGE: prints, as JSON, Babylon's two materials as its own include expander
// and WebGL 2 post-processor leave them, for 4 lights and 2 morph targets.
import { resolve } from "node:path";
import { argv, stdout } from "node:process";
import { pathToFileURL } from "node:url";

/**
 * @param {string} path inside the package
 * @returns {Promise<any>}
 */
function load(path) {
  return import(pathToFileURL(resolve(argv[2], path)).href);
}

const STAGES = [
  { module: "vertex", store: "VertexShader", extension: "vert" },
  { module: "fragment", store: "PixelShader", extension: "frag" },
];

const { ShaderStore } = await load("Engines/shaderStore.js");
const { ProcessIncludes } = await load("Engines/Processors/shaderProcessor.js");
const { WebGL2ShaderProcessor } = await load("Engines/WebGL/webGL2ShaderProcessors.js");
const options = {
  supportsUniformBuffers: true,
  includesShadersStore: ShaderStore.IncludesShadersStore,
  indexParameters: { maxSimultaneousLights: 4, maxSimultaneousMorphTargets: 2 },
};

/** @type {Record<string, string>} */
const texts = {};
for (const material of ["default", "pbr"]) {
  for (const { module, store, extension } of STAGES) {
    await load(`Shaders/${material}.${module}.js`);
    const expanded = await new Promise((done) =>
      ProcessIncludes(ShaderStore.ShadersStore[material + store], options, done),
    );
    const processor = new WebGL2ShaderProcessor();
    texts[`${material}.${extension}`] = processor.postProcessor(
      expanded,
      [],
      module === "fragment",
    );
  }
}
stdout.write(JSON.stringify(texts));
