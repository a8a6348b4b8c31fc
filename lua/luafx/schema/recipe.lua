--- The fields of a recipe.
local types = require("luafx.schema.types")

local field, either = types.field, types.either

local recipe = {}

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
    types.enum({ "spirv", "glsl", "essl", "hlsl", "msl", "cg" }),
    "What the code is written in."
  ),
  field("options", types.map(types.text, types.any), "The options of that language."),
  field(
    "rewrites",
    types.list(types.any, "a list"),
    "Changes to the source, for what the platform lacks.",
    { appends = true }
  ),
  field("limits", types.map(types.name, types.integer(0, 1 << 31)), "What a variant may use."),
  field(
    "binding_spaces",
    types.map(types.name, types.text),
    "For each kind of resource, the series of slots that it counts in."
  ),
  field("bindings_by_stage", types.boolean, "Whether each stage has bindings of its own."),
  field("flip_y", types.boolean, "Whether to negate gl_Position.y."),
  field(
    "depth_range",
    types.enum({ "zero_to_one", "minus_one_to_one" }),
    "The range to convert clip-space depth to."
  ),
  field("optimize", types.boolean, "Whether to run the optimiser."),
  field(
    "finish",
    either(types.callback("function"), types.none),
    "Gets each distinct piece of finished code."
  ),
  field(
    "write",
    either(types.callback("function"), types.none),
    "Writes the outputs. Default: the bundle."
  ),
})

return recipe
