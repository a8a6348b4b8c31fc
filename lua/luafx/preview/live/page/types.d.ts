// What lua/luafx/preview/live/ writes into the page, and what the page's scripts pass each other.

interface Packed {
  size: number;
  lz4: string;
}

interface PackedStrings {
  bytes: Packed;
  starts: Packed;
}

interface EffectData {
  name: string;
  keys: KeyData[];
  rules: Rule[];
  platforms: PlatformData[];
  /** The position of the platform that is drawn. */
  drawn: number;
  webgl: 1 | 2;
  flips_y?: boolean;
  resources: Resource[];
  stand_ins: Record<string, StandIn>;
  images: Record<string, SavedImage>;
  meshes: MeshData[];
  mesh: string;
  vertices?: number;
  corners: Record<string, number[][]>;
  lens: { angle: number; near: number; far: number };
  time: number;
  light_count: number;
  background: number[];
  size?: number[];
  smooths: boolean;
}

interface KeyData {
  name: string;
  is_flag: boolean;
  values: string[];
  default: string;
  start: string;
}

/** It is broken when `least` of its keys have one of their values in `where`. */
interface Rule {
  where: Record<string, string[]>;
  least: number;
  place?: string;
  text?: string;
}

/** At or above 0 it is a leaf, and below 0 a node. */
type Diagram = number;

interface PlatformData {
  name: string;
  keys: { name: string; values: string[] }[];
  nodes: Packed;
  allowed: Diagram;
  techniques: { name?: string; need: Diagram; passes: PassData[] }[];
}

interface PassData {
  stages: StageData[];
  states: { root: Diagram; values: States[] };
  lights?: Diagram;
}

/** Only the platform that is drawn has the last two. */
interface StageData {
  name: string;
  file: string;
  root: Diagram;
  pieces: PackedStrings;
  lists: PackedStrings;
  reflections: number[][];
  reflection_of: Packed;
}

interface Blend {
  source: number;
  destination: number;
  op: number;
}

interface StencilFace {
  compare: number;
  fail: number;
  depth_fail: number;
  pass: number;
}

/** As lfx_states in luafx.h. */
interface States {
  blend: boolean;
  color_blend: Blend;
  alpha_blend: Blend;
  color_mask: number;
  cull: number;
  depth_test: boolean;
  depth_write: boolean;
  depth_compare: number;
  stencil: boolean;
  stencil_reference: number;
  stencil_read_mask: number;
  stencil_write_mask: number;
  stencil_front: StencilFace;
  stencil_back: StencilFace;
}

interface Resource {
  /** With no `api_name`, its members are plain uniforms. */
  block?: { api_name: string; slot: number; size: number; count: number; is_array: boolean };
  uniforms?: Uniform[];
  textures?: Sampler[];
  attribute?: Attribute;
  /** How many the shader wants, where it takes no mesh. */
  vertices?: number;
}

/** As lfx.OfView. */
interface OfView {
  product?: ("model" | "view" | "projection")[];
  inverse?: boolean;
  transposed?: boolean;
  name?: string;
}

interface Uniform {
  name: string;
  api_name: string;
  scalar: "bool" | "int" | "uint" | "float";
  rows: number;
  columns: number;
  array_length: number;
  offset: number;
  array_stride: number;
  matrix_stride: number;
  row_major?: boolean;
  numbers?: number[];
  view?: OfView;
  guess?: string;
  light_room?: number;
  is_color?: boolean;
  is_signed?: boolean;
}

interface Sampler {
  name: string;
  api_name: string;
  type: string;
  slot: number;
  shape?: "2d" | "cube" | "array" | "3d";
  stand_in: string;
  /** Its name among the effect's `images`. */
  file?: string;
}

interface Attribute {
  name: string;
  api_name: string;
  slot: number;
  slot_count: number;
  scalar: string;
  columns: number;
  source: string | number[];
  guess?: string;
}

interface StandIn {
  what: string;
  width: number;
  height: number;
  texel?: "rgba32f" | "depth";
  texels: Packed;
  nearest?: boolean;
  repeats?: boolean;
}

interface SavedImage {
  name: string;
  base64: string;
}

interface MeshData {
  name: string;
  packed: Packed;
  eye: number[];
  model: number[];
}

interface Message {
  severity: string;
  text: string;
}

/** Only a served page has it. */
interface News {
  tag: string;
  /** The effect is one variant, and the whole is on its way. */
  is_partial?: boolean;
  messages: Message[];
}

/** What the user has changed. The rest follows the effect, as it is saved again and again. */
interface Settings {
  keys: Record<string, string>;
  /** By the uniform's name, and then by the number's position in it. */
  numbers: Record<string, Record<number, number>>;
  images: Record<string, SavedImage>;
  mesh?: string;
  background?: number[];
  orbit: { turn: number; tilt: number; zoom: number };
}

type Content = Node | string | false | null | undefined | Content[];

type KeyValues = Record<string, string>;

interface ChosenPass {
  stages: { stage: StageData; leaf: number }[];
  states: States;
  lights: number;
}

interface Chosen {
  technique?: string;
  passes: ChosenPass[];
}
