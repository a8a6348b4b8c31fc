--- The fields of a recipe.
local project = require("luafx.schema.project")
local stage_list = require("luafx.util.stages")
local types = require("luafx.schema.types")

local field, either = types.field, types.either

local ROW = types.record("lfx.RewriteRowFields", {
  field("pattern", types.text, "An expression."),
  field("text", types.text, "What replaces it."),
  field("family", types.text, "Rows of two families may not meet in one variant."),
  field("input", types.name, "A name that `text` uses."),
  field("declaration", types.text, "Of that name. It is added unless the source has its own."),
  field("note", types.text, "For that name's reflection."),
})

local REWRITE = types.record("lfx.RewriteFields", {
  field("word", types.name, "Every use of it must be inside a match."),
  field("rows", types.list(ROW, "a list of rows"), "The replacements."),
  field("unmatched", types.text, "The error for any other use. `%s` is the platform."),
  field("mixed", types.text, "The error for rows of two families."),
  field("help", types.text, "Advice to go with either error."),
})

local AMOUNT = types.integer(0, 1 << 31)

local LIMITS = types.record("lfx.LimitFields", {
  field("attributes", AMOUNT, "Slots for the vertex shader's inputs."),
  field("varyings", AMOUNT, "Slots between the stages."),
  field("outputs", AMOUNT, "Slots for the fragment shader's outputs."),
  field("blocks", AMOUNT, "Uniform blocks."),
  field("samplers", AMOUNT, "Samplers and textures."),
  field("textures", AMOUNT, "Textures, where they have more registers than samplers."),
  field("all_blocks", AMOUNT, "The stages' uniform blocks together; `blocks` is then for each."),
  field("all_samplers", AMOUNT, "The stages' samplers together; `samplers` is then for each."),
  field("images", AMOUNT, "Images."),
  field("storage_blocks", AMOUNT, "Storage blocks."),
  field("uniform_bytes", AMOUNT, "A stage's loose uniforms."),
  field("vertex_uniform_bytes", AMOUNT, "The same, for the vertex stage."),
  field("fragment_uniform_bytes", AMOUNT, "The same, for the fragment stage."),
  field("compute_uniform_bytes", AMOUNT, "The same, for the compute stage."),
  field("block_bytes", AMOUNT, "One of the source's own blocks."),
  field("largest_block", AMOUNT, "The bytes of any one uniform block."),
  field("push_constant_bytes", AMOUNT, "The bytes of the push constants."),
  field("sets", AMOUNT, "Descriptor sets."),
  field("subpass_inputs", AMOUNT, "Subpass inputs."),
  field("vertex_samplers", AMOUNT, "Textures in a vertex shader."),
  field("workgroup_x", AMOUNT, "A work group's threads along x."),
  field("workgroup_y", AMOUNT, "The same, along y."),
  field("workgroup_z", AMOUNT, "The same, along z."),
  field("workgroup_threads", AMOUNT, "A work group's threads in all."),
  field("shared_bytes", AMOUNT, "A work group's shared memory."),
  field("struct_depth", AMOUNT, "Structs inside each other."),
  field("name_length", AMOUNT, "The characters of a name."),
})

-- stylua: ignore
local KIND = types.enum({
  "uniform_block", "storage_block", "readonly_storage_block", "sampler", "texture", "sampler_state",
  "image", "readonly_image", "subpass_input", "acceleration_structure", "paired_sampler_state",
})

local SET_ROW = types.record("lfx.SetRowFields", {
  field("stage", types.enum(stage_list.NAMES), "Default: every stage."),
  field("kinds", types.list(KIND, "a list of kinds"), "The resources that the row takes."),
  field("set", types.integer(0, 65535), "Their set, or register space."),
})

local recipe = {}

local FINISH = types.callback("fun(code: string, info: lfx.FinishInfo): string?, string?")
local WRITE = types.callback("fun(effects: lfx.Built[], info: lfx.WriteInfo): nil, string?")

recipe.FIELDS = types.record("lfx.RecipeFields", {
  field("extends", types.path, "A platform's name, or a recipe file, to merge first."),
  field("defines", types.defines, "Macros for every effect. They apply last."),
  field("domains", types.domains, "Domains that win over the project's."),
  field(
    "exclude",
    types.list(types.path, "a list of names"),
    "The effects, folders and patterns to leave out.",
    { appends = true }
  ),
  field(
    "language",
    types.enum({ "spirv", "glsl", "essl", "hlsl", "msl", "cg", "wgsl" }),
    "What the code is written in."
  ),
  field("options", types.map(types.text, types.any), "The options of that language."),
  field(
    "rewrites",
    types.list(either(types.enum({ "vertex_id" }), REWRITE), "a list"),
    "Changes to the source, for what the platform lacks.",
    { appends = true }
  ),
  field(
    "capabilities",
    types.map(types.text, types.boolean),
    "What all of its devices have, or none has, for a technique's Needs."
  ),
  field("limits", LIMITS, "What a variant may use."),
  field("guarantees", LIMITS, "What every device has. A variant that uses more gets a warning."),
  field(
    "binding_spaces",
    types.map(types.name, types.text),
    "For each kind of resource, the series of slots that it counts in."
  ),
  field("bindings_by_stage", types.boolean, "Whether each stage has bindings of its own."),
  field("slots", project.SLOTS, "Slots that win over the project's."),
  field("sets", types.list(SET_ROW, "a list of rows"), "The set of each kind of resource."),
  field(
    "register_spaces",
    types.boolean,
    "Whether a set becomes a register space in HLSL, or a group in WGSL."
  ),
  field("dense_slots", types.boolean, "Whether each variant numbers each row of `sets` from 0."),
  field("defaults_only", types.boolean, "Whether to build only each key's default."),
  field("separate_stages", types.boolean, "Whether each stage is made without the other."),
  field("self_contained", types.boolean, "Whether GLSL must do without reflection."),
  field("clip_space", project.CLIP_SPACE, "Replaces the project's."),
  field(
    "api_clip_space",
    types.enum({ "opengl", "direct3d", "vulkan" }),
    "That of the platform's API, where its language does not tell."
  ),
  field("flip_y", types.boolean, "Whether to negate gl_Position.y."),
  field(
    "depth_range",
    types.enum({ "zero_to_one", "minus_one_to_one" }),
    "The range to convert clip-space depth to."
  ),
  field("optimize", types.boolean, "Whether to run the optimiser."),
  field(
    "front_end",
    either(FINISH, types.none),
    "The [compiler of HLSL](hlsl.md#another-compiler)."
  ),
  field("finish", either(FINISH, types.none), "Gets each distinct piece of finished code."),
  field(
    "finish_version",
    types.text,
    "Names the tools that `finish` runs, "
      .. "so that [its results are cached](build-systems.md#scripts)."
  ),
  field("write", either(WRITE, types.none), "Writes the outputs. Default: the bundle."),
})

return recipe
