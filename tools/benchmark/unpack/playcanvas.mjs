// node playcanvas.mjs PACKAGE: prints, as JSON, the lit shader's two stages, its chunks and its
// defines, as PlayCanvas assembles them to draw one textured box on a null device.
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { argv, exit, stdout } from "node:process";
import { pathToFileURL } from "node:url";

/**
 * @typedef {object} LitShader
 * @property {string} vert
 * @property {string} frag
 * @property {Record<string, string>} chunks
 * @property {Record<string, string>} defines
 */

/** @returns {Promise<any>} the engine, with one more of its classes exported */
function loadEngine() {
  const engine = readFileSync(resolve(argv[2], "build/playcanvas.mjs"), "utf8");
  const opened = resolve(argv[2], "opened.mjs");
  writeFileSync(opened, engine + "\nexport { ShaderDefinitionUtils };");
  return import(pathToFileURL(opened).href);
}

/** @param {any} pc the engine */
function drawBox(pc) {
  const size = { width: 1, height: 1 };
  const canvas = { id: "c", ...size, getBoundingClientRect: () => size, addEventListener() {} };
  const options = new pc.AppOptions();
  options.graphicsDevice = new pc.NullGraphicsDevice(canvas);
  options.componentSystems = [
    pc.RenderComponentSystem,
    pc.CameraComponentSystem,
    pc.LightComponentSystem,
  ];
  options.resourceHandlers = [];
  const app = new pc.AppBase(canvas);
  app.init(options);

  /** @type {(component: string, settings: object) => any} */
  const add = (component, settings) => {
    const entity = new pc.Entity();
    entity.addComponent(component, settings);
    app.root.addChild(entity);
    return entity;
  };
  add("camera", {}).setPosition(0, 0, 5);
  add("light", { type: "directional" });
  const material = new pc.StandardMaterial();
  material.useMetalness = true;
  for (const map of ["diffuse", "normal", "emissive", "ao", "gloss", "metalness"])
    material[map + "Map"] = new pc.Texture(options.graphicsDevice, { width: 4, height: 4 });
  material.update();
  add("render", { type: "box", material });
  app.update(0.01);
  app.render();
}

const pc = await loadEngine();
const definitions = pc.ShaderDefinitionUtils;
const create = definitions.createDefinition.bind(definitions);
/** @type {LitShader | undefined} */
let lit;
definitions.createDefinition = (/** @type {object} */ device, /** @type {any} */ options) => {
  if (options.fragmentDefines?.has("FORWARD_PASS")) {
    const bare = create(device, {
      ...options,
      vertexDefines: new Map(),
      fragmentDefines: new Map(),
    });
    lit = {
      vert: bare.vshader,
      frag: bare.fshader,
      chunks: Object.fromEntries([...bare.vincludes, ...bare.fincludes]),
      defines: Object.fromEntries(options.fragmentDefines),
    };
  }
  return create(device, options);
};
drawBox(pc);
// The engine's timers would keep the process alive.
stdout.write(JSON.stringify(lit), () => exit(0));
