// The camera, and the values that follow it. Matrices are as in guess/space.lua and stage.lua.

const STEEPEST_TILT = 1.5;

/** @param {number[]} numbers by columns */
const matrixOf = (numbers) => new DOMMatrix(numbers);

/**
 * @param {number[]} a
 * @param {number[]} b
 */
function cross(a, b) {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

/** How far the mesh's own eye looks down on it. @param {MeshData} mesh */
function tiltOf({ eye: [x, y, z] }) {
  return Math.atan2(y, Math.hypot(x, z));
}

class Camera {
  /**
   * @param {EffectData["lens"]} lens
   * @param {MeshData} mesh
   * @param {Settings["orbit"]} orbit from where the mesh has its eye
   * @param {number} width
   * @param {number} height
   */
  constructor(lens, mesh, orbit, width, height) {
    const turn = Math.atan2(mesh.eye[0], mesh.eye[2]) + orbit.turn;
    const tilt = tiltOf(mesh) + orbit.tilt;
    const distance = Math.hypot(...mesh.eye) * orbit.zoom;
    const z = [Math.sin(turn) * Math.cos(tilt), Math.sin(tilt), Math.cos(turn) * Math.cos(tilt)];
    const x = [Math.cos(turn), 0, -Math.sin(turn)];
    const y = cross(z, x);
    const aspect = width / height;
    const zoom = 1 / Math.tan((lens.angle * Math.PI) / 360);
    const depth = lens.far / (lens.near - lens.far);
    // prettier-ignore
    this.matrices = {
      model: matrixOf(mesh.model),
      view: matrixOf([...[0, 1, 2].flatMap((i) => [x[i], y[i], z[i], 0]), 0, 0, -distance, 1]),
      projection: matrixOf([
        zoom / Math.max(aspect, 1), 0, 0, 0,
        0, zoom * Math.min(aspect, 1), 0, 0,
        0, 0, depth, -1,
        0, 0, lens.near * depth, 0,
      ]),
    };
    /** @type {Record<string, number[]>} */
    this.vectors = {
      eye: z.map((part) => part * distance),
      size: [width, height, 1 / width, 1 / height],
      texel: [1 / width, 1 / height],
      aspect: [aspect],
      base_pass: [1],
    };
  }

  /**
   * A matrix has four rows.
   * @param {OfView} of
   */
  value(of) {
    if (!of.product) return this.vectors[of.name ?? ""];
    const product = of.product.reduce(
      (sum, part) => this.matrices[part].multiply(sum),
      new DOMMatrix(),
    );
    const numbers = [...(of.inverse ? product.inverse() : product).toFloat64Array()];
    return of.transposed ? numbers.map((_, at) => numbers[(at % 4) * 4 + (at >> 2)]) : numbers;
  }
}

/**
 * Lets a pointer, two fingers, the wheel and the keyboard move the camera.
 * @param {HTMLElement} surface
 * @param {(turn: number, tilt: number, zoom: number) => void} move
 */
function listenForOrbit(surface, move) {
  /** @type {Map<number, PointerEvent>} */
  const pointers = new Map();
  /** @type {(a: PointerEvent, b: PointerEvent) => number} */
  const gap = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1;
  surface.onpointerdown = (event) => {
    if (event.button !== 0) return;
    surface.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
  };
  surface.onpointerup = surface.onpointercancel = (event) => pointers.delete(event.pointerId);
  surface.onpointermove = (event) => {
    const before = pointers.get(event.pointerId);
    if (!before) return;
    pointers.set(event.pointerId, event);
    const other = [...pointers.values()].find((each) => each !== event);
    if (other) move(0, 0, gap(before, other) / gap(event, other));
    else move((before.clientX - event.clientX) / 150, (event.clientY - before.clientY) / 150, 1);
  };
  surface.onwheel = (event) => {
    event.preventDefault();
    move(0, 0, 1.1 ** Math.min(Math.max(event.deltaY / 100, -1), 1));
  };
  /** @type {Record<string, [number, number, number]>} */
  const steps = {
    ArrowLeft: [0.15, 0, 1],
    ArrowRight: [-0.15, 0, 1],
    ArrowUp: [0, -0.15, 1],
    ArrowDown: [0, 0.15, 1],
    "+": [0, 0, 0.9],
    "-": [0, 0, 1 / 0.9],
  };
  surface.onkeydown = (event) => {
    if (!steps[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    move(...steps[event.key]);
  };
}
