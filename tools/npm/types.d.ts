// What a bundle holds. The names follow luafx.h, and the words of the states are WebGPU's.

export type Stage =
  | "vertex"
  | "fragment"
  | "compute"
  | "tess_control"
  | "tess_evaluation"
  | "geometry"
  | "task"
  | "mesh"
  | "ray_generation"
  | "intersection"
  | "any_hit"
  | "closest_hit"
  | "ray_miss"
  | "callable";

export type ErrorCode =
  | "not_a_bundle"
  | "newer_format"
  | "truncated"
  | "bad_checksum"
  | "malformed"
  | "no_such_effect"
  | "no_such_key"
  | "no_such_pass"
  | "no_such_stage"
  | "bad_value"
  | "miss_forbidden"
  | "miss_value"
  | "miss_variant"
  /** The server did not send the bundle. */
  | "http"
  /** A uniform, an attribute or a resource is missing, or does not fit the shader. */
  | "bad_binding"
  /** The code is for another API, or the browser does not take it. */
  | "refused";

/** A key that is left out has its default. A string is a value as it is typed, such as "true". */
export type Keys = Readonly<Record<string, boolean | number | string | undefined>>;

/** Both count from 0, which is the default. Technique 0 has the highest priority. */
export interface Where {
  technique?: number;
  pass?: number;
}

/**
 * Uniforms, by names such as "u_tint", "fog.color" and "lights[1].position". Matrices go by columns
 * and arrays by elements, with no padding. Spaces, dots and underscores count as the same.
 */
export type Uniforms = Readonly<
  Record<string, number | boolean | ArrayLike<number | boolean> | undefined>
>;

export interface Key {
  readonly name: string;
  readonly kind: "flag" | "number" | "choice";
  /** Those that were built, as they are typed. */
  readonly values: readonly string[];
  readonly default: string;
}

export interface Technique {
  readonly name: string;
  readonly passCount: number;
  /** What the device must have for it. */
  readonly capabilities: readonly string[];
}

/** An entry of the effect's Variables. It has one of `numbers`, `texture` and `alias`. */
export interface Variable {
  readonly name: string;
  readonly numbers?: readonly number[];
  readonly texture?: string;
  readonly alias?: string;
}

export interface Field {
  readonly name: string;
  readonly apiName: string;
  /** Of one element, in GLSL: "vec3", "sampler2D", "Light". */
  readonly type: string;
  readonly scalar: "opaque" | "struct" | "bool" | "int" | "uint" | "float";
  readonly bits: number;
  readonly rows: number;
  readonly columns: number;
  /** 0 if it is no array, and -1 if the buffer sizes it. */
  readonly arrayLength: number;
  /** In bytes, from the start of its parent. */
  readonly offset: number;
  readonly size: number;
  readonly arrayStride: number;
  readonly matrixStride: number;
  readonly rowMajor: boolean;
  /** An array of arrays has one nameless member: its element. */
  readonly members: readonly Field[];
  /** The numbers of its initialiser. */
  readonly default: readonly number[];
}

export interface Resource {
  readonly kind:
    | "input"
    | "output"
    | "uniform_block"
    | "storage_block"
    | "push_constants"
    | "sampler"
    | "texture"
    | "sampler_state"
    | "image"
    | "subpass_input"
    | "acceleration_structure"
    | "specialization_constant";
  /** As the source has it. The loose uniforms are the block "Globals". */
  readonly name: string;
  /** As the code has it. It is "" for a block whose members became plain uniforms. */
  readonly apiName: string;
  readonly set: number;
  /** A location or a binding. Vulkan's push constants have none. */
  readonly slot?: number;
  readonly slotCount: number;
  readonly field: Field;
  /** The members of "Globals" that only other variants read. */
  readonly unread?: readonly string[];
  /** The corners that an attribute wants: "quad_strip" or "quad_batch". */
  readonly note?: string;
  readonly imageFormat?: string;
  /** This and the rest are for WebGPU's bind group layouts. */
  readonly bindingType?: string;
  readonly viewDimension?: string;
  readonly texelFormat?: string;
  readonly samplerType?: string;
  readonly samplerSlot?: number;
}

export interface Variant {
  /** Of the code, as 16 hexadecimal digits. */
  readonly hash: string;
  /** The code as text, joined anew at each reading. */
  readonly code: string;
  /** The same as bytes, which is the form for SPIR-V. */
  readonly bytes: Uint8Array;
  /** What it uses, and all its outputs. */
  readonly resources: readonly Resource[];
  readonly constants: readonly Resource[];
  /** Three sizes for a compute shader, and none for others. */
  readonly workgroup: readonly number[];
}

export type Compare =
  "never" | "less" | "equal" | "less-equal" | "greater" | "not-equal" | "greater-equal" | "always";

export type BlendFactor =
  | "zero"
  | "one"
  | "src"
  | "one-minus-src"
  | "dst"
  | "one-minus-dst"
  | "src-alpha"
  | "one-minus-src-alpha"
  | "dst-alpha"
  | "one-minus-dst-alpha";

export interface Blend {
  readonly srcFactor: BlendFactor;
  readonly dstFactor: BlendFactor;
  readonly operation: "add" | "subtract" | "reverse-subtract" | "min" | "max";
}

export type StencilOp =
  | "keep"
  | "zero"
  | "replace"
  | "increment-clamp"
  | "decrement-clamp"
  | "invert"
  | "increment-wrap"
  | "decrement-wrap";

export interface StencilFace {
  readonly compare: Compare;
  readonly failOp: StencilOp;
  readonly depthFailOp: StencilOp;
  readonly passOp: StencilOp;
}

export interface States {
  readonly blend?: { readonly color: Blend; readonly alpha: Blend };
  /** Red 1, green 2, blue 4, alpha 8. */
  readonly colorMask: number;
  readonly cull: "none" | "front" | "back";
  readonly depthTest: boolean;
  readonly depthWrite: boolean;
  readonly depthCompare: Compare;
  readonly stencil?: {
    readonly reference: number;
    readonly readMask: number;
    readonly writeMask: number;
    readonly front: StencilFace;
    readonly back: StencilFace;
  };
}

/** What one pass draws with. Keys that pick the same give the same object, which can key a Map. */
export interface Program {
  /** The effect's name. */
  readonly effect: string;
  /** The bundle's language, such as "essl" or "wgsl". */
  readonly language: string;
  readonly stages: Readonly<Partial<Record<Stage, Variant>>>;
  readonly states: States;
  readonly variables: readonly Variable[];
}
