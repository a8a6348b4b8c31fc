// The picture: the last draws that were good, the camera and the clock.

class Stage {
  /**
   * @param {Settings} settings
   * @param {ValuesPanel} values
   * @param {ImagesPanel} images
   * @param {() => void} restored called when WebGL is back after a loss
   */
  constructor(settings, values, images, restored) {
    this.settings = settings;
    this.values = values;
    this.images = images;
    this.restored = restored;
    this.surface = el("div", { className: "surface", tabIndex: 0, role: "img" });
    this.surface.ariaLabel = "The effect. Drag, or use the arrow keys, to orbit.";
    this.bar = el("div", { className: "bar" });
    this.messages = el("div", { className: "messages", role: "status" });
    this.element = el("section", { className: "stage" }, this.surface, this.bar, this.messages);
    /** @type {Renderer | undefined} */
    this.renderer = undefined;
    /** @type {{ effect: EffectData, draws: Draw[] } | undefined} */
    this.scene = undefined;
    this.isPlaying = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.seconds = 0;
    this.lastFrame = 0;
    this.isAsked = false;
    listenForOrbit(this.surface, (...by) => this.move(...by));
    listenForDrop(this.surface, (file) => images.takeAnywhere(file));
    new ResizeObserver(() => this.redraw()).observe(this.surface);
  }

  /** @param {EffectData} effect */
  meshOf({ meshes, mesh }) {
    const named = (/** @type {string | undefined} */ name) =>
      meshes.find((each) => each.name === name);
    return named(this.settings.mesh) ?? named(mesh) ?? meshes[0];
  }

  /**
   * @param {number} turn
   * @param {number} tilt
   * @param {number} zoom
   */
  move(turn, tilt, zoom) {
    if (!this.scene) return;
    const { orbit } = this.settings;
    const own = tiltOf(this.meshOf(this.scene.effect));
    orbit.turn += turn;
    orbit.tilt = Math.min(Math.max(own + orbit.tilt + tilt, -STEEPEST_TILT), STEEPEST_TILT) - own;
    orbit.zoom = Math.min(Math.max(orbit.zoom * zoom, 0.1), 10);
    this.redraw();
  }

  /** @param {EffectData} effect */
  rendererFor(effect) {
    if (this.renderer?.webgl === effect.webgl) return this.renderer;
    const canvas = el("canvas", {});
    const renderer = new Renderer(canvas, effect);
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => {
      this.renderer = this.scene = undefined;
      this.restored();
    });
    fill(this.surface, canvas);
    this.scene = undefined;
    return (this.renderer = renderer);
  }

  /**
   * Throws, and keeps the picture that it has, if the passes cannot be drawn.
   * @param {EffectData} effect
   * @param {Chosen} chosen
   */
  show(effect, chosen) {
    const renderer = this.rendererFor(effect);
    const draws = chosen.passes.map((pass) => renderer.prepare(effect, pass));
    this.scene = { effect, draws };
    this.values.show(draws);
    this.images.show(effect, renderer, draws);
    this.showBar();
    this.redraw();
  }

  usesTime() {
    return this.values.uniforms().some((uniform) => uniform.view?.name === "time");
  }

  showBar() {
    if (!this.scene) return;
    const { effect, draws } = this.scene;
    const { settings } = this;
    /** @param {() => void} change */
    const changing = (change) => () => {
      change();
      this.showBar();
      this.redraw();
    };
    const names = effect.meshes.map((mesh) => mesh.name);
    const hasMesh =
      !effect.vertices && draws.some((draw) => !draw.resources.some((each) => each.vertices));
    const background = el("input", {
      type: "color",
      name: "background",
      title: "Background",
      ariaLabel: "Background",
    });
    background.value = toHex(settings.background ?? effect.background);
    background.oninput = () => {
      settings.background = fromHex(background.value);
      this.redraw();
    };
    const resetView = () => {
      settings.orbit = { turn: 0, tilt: 0, zoom: 1 };
      this.seconds = 0;
    };
    const togglePlaying = changing(() => (this.isPlaying = !this.isPlaying));
    refill(
      this.bar,
      hasMesh &&
        menu("mesh", names, this.meshOf(effect).name, (name) =>
          changing(() => (settings.mesh = name))(),
        ),
      background,
      this.usesTime() && button(this.isPlaying ? "Pause" : "Play", togglePlaying, { name: "play" }),
      button("Reset view", changing(resetView)),
    );
  }

  redraw() {
    if (!this.isAsked) requestAnimationFrame((now) => this.drawFrame(now));
    this.isAsked = true;
  }

  /** @param {number} now in milliseconds */
  drawFrame(now) {
    this.isAsked = false;
    const { renderer, scene, settings, surface } = this;
    if (!renderer || !scene) return;
    const { effect, draws } = scene;
    const isMoving = this.isPlaying && this.usesTime();
    if (isMoving && this.lastFrame) this.seconds += Math.min(now - this.lastFrame, 250) / 1000;
    this.lastFrame = isMoving ? now : 0;

    const canvas = /** @type {HTMLCanvasElement} */ (renderer.gl.canvas);
    const density = Math.min(devicePixelRatio, 2);
    const room = [surface.clientWidth, surface.clientHeight];
    const [width, height] = effect.size ?? room.map((side) => Math.round(side * density) || 1);
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    canvas.classList.toggle("flipped", !!effect.flips_y);

    const mesh = this.meshOf(effect);
    const camera = new Camera(effect.lens, mesh, settings.orbit, width, height);
    camera.vectors.time = [effect.time + this.seconds];
    /** @type {Frame["numbersOf"]} */
    const numbersOf = (uniform, draw) => {
      const { view, rows, columns } = uniform;
      if (!view) return this.values.numbersOf(uniform);
      camera.vectors.light_count = [Math.min(effect.light_count, draw.lights)];
      const value = camera.value(view);
      return Array.from({ length: rows * columns * (uniform.array_length || 1) }, (_, at) => {
        const column = Math.floor(at / rows) % columns;
        return value[value.length === 1 ? 0 : 4 * column + (at % rows)] ?? 1;
      });
    };
    const background = settings.background ?? effect.background;
    renderer.draw(draws, {
      effect,
      mesh,
      background,
      numbersOf,
      imageOf: (sampler) => this.images.texelsOf(sampler),
    });
    if (isMoving) this.redraw();
  }
}
