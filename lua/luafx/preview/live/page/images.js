// A place for each texture, which takes an image that is dropped on it or chosen.

const THUMBNAIL_SIDE = 96;
const LARGEST_IMAGE_BYTES = 64 << 20;

/** @param {Blob} file */
function toBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^.*,/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/**
 * @param {HTMLElement} target
 * @param {(file: File) => void} take
 */
function listenForDrop(target, take) {
  target.ondragover = (event) => {
    event.preventDefault();
    target.classList.add("dropping");
  };
  target.ondragleave = () => target.classList.remove("dropping");
  target.ondrop = (event) => {
    event.preventDefault();
    target.classList.remove("dropping");
    const file = event.dataTransfer?.files[0];
    if (file) take(file);
  };
}

class ImagesPanel {
  /**
   * @param {Settings} settings
   * @param {() => void} changed
   * @param {(problem: string) => void} complain
   */
  constructor(settings, changed, complain) {
    this.settings = settings;
    this.changed = changed;
    this.complain = complain;
    this.element = el("section", { className: "images" });
    /** @type {Map<string, { base64: string, texels?: Texels }>} by sampler */
    this.decoded = new Map();
    /** @type {{ effect: EffectData, renderer: Renderer, samplers: Sampler[] } | undefined} */
    this.shown = undefined;
  }

  /** @param {Sampler} sampler */
  imageOf({ name, file, type }) {
    if (type.endsWith("Shadow")) return undefined;
    return this.settings.images[name] ?? (file ? this.shown?.effect.images[file] : undefined);
  }

  /**
   * @param {Sampler} sampler
   * @param {SavedImage} image
   */
  async decode(sampler, image) {
    if (!this.shown) return undefined;
    const { gl, webgl } = this.shown.renderer;
    const isCube = sampler.shape === "cube";
    const limit = isCube
      ? gl.MAX_CUBE_MAP_TEXTURE_SIZE
      : sampler.shape === "3d"
        ? gl.MAX_3D_TEXTURE_SIZE
        : gl.MAX_TEXTURE_SIZE;
    return texelsOfImage(image, isCube, gl.getParameter(limit), webgl === 1).catch(() => {
      this.complain(`This browser cannot read ${image.name} as an image. Use PNG or JPEG.`);
      return undefined;
    });
  }

  /**
   * Nothing until the image has been decoded.
   * @param {Sampler} sampler
   */
  texelsOf(sampler) {
    const image = this.imageOf(sampler);
    const key = `${sampler.type} ${sampler.name}`;
    if (image && this.decoded.get(key)?.base64 !== image.base64) {
      /** @type {{ base64: string, texels?: Texels }} */
      const entry = { base64: image.base64, texels: this.decoded.get(key)?.texels };
      this.decoded.set(key, entry);
      this.decode(sampler, image).then((texels) => {
        entry.texels = texels;
        this.refresh();
      });
    }
    return image && this.decoded.get(key)?.texels;
  }

  /**
   * @param {Sampler} sampler
   * @param {File} file
   */
  async take(sampler, file) {
    if (file.size > LARGEST_IMAGE_BYTES) return this.complain(`${file.name} is larger than 64 MB.`);
    const image = { name: file.name, base64: await toBase64(file).catch(() => "") };
    const texels = await this.decode(sampler, image);
    if (!texels) return;
    this.settings.images[sampler.name] = image;
    this.decoded.set(`${sampler.type} ${sampler.name}`, { base64: image.base64, texels });
    this.complain("");
    this.refresh();
  }

  /**
   * What is dropped on the picture goes to the likeliest colour map.
   * @param {File} file
   */
  takeAnywhere(file) {
    const samplers = this.shown?.samplers ?? [];
    const sampler = samplers.find((each) => each.stand_in === "a checker") ?? samplers[0];
    if (sampler) this.take(sampler, file);
    else this.complain("With these keys, the effect reads no texture.");
  }

  /**
   * @param {Sampler} sampler
   * @param {StandIn} standIn
   */
  async paint(sampler, standIn, /** @type {HTMLCanvasElement} */ canvas) {
    const { width, height, faceAt } = texelsOfStandIn(standIn);
    const texels = () => new ImageData(new Uint8ClampedArray(faceAt(0)), width, height);
    const image =
      this.texelsOf(sampler)?.faceAt(0) ?? (!standIn.texel && (await createImageBitmap(texels())));
    if (image) canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  }

  /**
   * @param {Sampler} sampler
   * @param {StandIn} standIn
   */
  slot(sampler, standIn) {
    const { name, shape } = sampler;
    const canvas = el("canvas", {
      width: THUMBNAIL_SIDE,
      height: THUMBNAIL_SIDE,
      className: shape === "cube" ? "" : "flipped",
    });
    this.paint(sampler, standIn, canvas);
    const chooser = el("input", { type: "file", accept: "image/*", name, ariaLabel: name });
    chooser.onchange = () => chooser.files?.[0] && this.take(sampler, chooser.files[0]);
    const remove = () => {
      delete this.settings.images[name];
      this.refresh();
    };
    const about = el(
      "span",
      {},
      el("span", { className: "name" }, name),
      el("small", {}, this.imageOf(sampler)?.name ?? standIn.what),
    );
    const slot = el(
      "div",
      { className: "image" },
      el("label", {}, chooser, canvas, about),
      name in this.settings.images && button("Reset", remove, { name: `reset ${name}` }),
    );
    listenForDrop(slot, (file) => this.take(sampler, file));
    return slot;
  }

  refresh() {
    const { effect, samplers = [] } = this.shown ?? {};
    this.element.hidden = samplers.length === 0;
    refill(
      this.element,
      heading("Textures", el("small", {}, "Drop an image, or click")),
      effect && samplers.map((sampler) => this.slot(sampler, effect.stand_ins[sampler.stand_in])),
    );
    this.changed();
  }

  /**
   * @param {EffectData} effect
   * @param {Renderer} renderer
   * @param {Draw[]} draws
   */
  show(effect, renderer, draws) {
    const all = draws
      .flatMap((draw) => draw.samplers)
      .filter(({ type }) => !type.endsWith("Shadow"));
    const samplers = [...new Map(all.map((sampler) => [sampler.name, sampler])).values()];
    this.shown = { effect, renderer, samplers };
    this.refresh();
  }
}
