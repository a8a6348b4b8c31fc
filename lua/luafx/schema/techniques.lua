--- The fields of techniques, passes and render layers.
local stage_list = require("luafx.util.stages")
local states = require("luafx.schema.states")
local tables = require("luafx.util.tables")
local types = require("luafx.schema.types")

local field, either, list = types.field, types.either, types.list

local techniques = {}

---@param result string
---@return lfx.Type
function techniques.of_the_keys(result)
  return types.callback("fun(k: table<string, lfx.Value>): " .. result, "a function of the keys")
end

techniques.LANGUAGE = types.enum({ "glsl", "hlsl" })

techniques.STAGE = types.record("lfx.StageFields", {
  field("File", types.path, "The shader's source.", { mistaken = { "Path", "Source" } }),
  field("Entry", types.name, 'The function where it starts. Default "main".'),
  field("Language", techniques.LANGUAGE, "Replaces the effect's."),
  field("Defines", types.defines, "Macros for this stage alone."),
})

local STAGE = either(types.path, techniques.STAGE, types.none)
local NAMES = either(types.text, list(types.text, "a list of names"))
local KEY_VALUES = types.map(types.name, types.value)
local PASS_COUNT = types.integer(1, 0xFFFF)

techniques.LIGHTS = types.integer(0, 0xFFFF)
techniques.VARIABLE = types.matching("a variable's name", "^[%a_][%w_ .%[%]]*$")
--- A table is a list of numbers or a texture, which no union can tell apart.
techniques.VARIABLES = types.map(techniques.VARIABLE, types.any)
techniques.NUMBERS_OR_NAME =
  either(types.number, list(types.number, "a list of numbers"), techniques.VARIABLE)
techniques.TEXTURE = types.record("lfx.TextureFields", {
  field("Texture", types.text, "A name that the game resolves."),
})

local DRAWING = {
  field(
    "RenderStates",
    either(states.FIELDS, techniques.of_the_keys("lfx.StateFields?")),
    "Merged over those above."
  ),
  field("Defines", types.defines, "Merged over those above, and over the keys."),
}
for position, stage in ipairs(stage_list.ROWS) do
  local more = stage.name == "fragment" and { mistaken = { "PixelShader" } } or nil
  table.insert(DRAWING, position, field(stage.field, STAGE, "Replaces the one above.", more))
end

techniques.PASS = types.record(
  "lfx.PassFields",
  tables.joined(DRAWING, {
    field("Lights", techniques.LIGHTS, "The most lights at once, if fewer than its variants hold."),
  })
)
techniques.PASSES = list(techniques.PASS, "a list of passes")

techniques.NEEDS = types.record("lfx.NeedFields", {
  field("Platform", NAMES, "The platform is one of these, or extends one.", {
    mistaken = { "Platforms" },
  }),
  field("NotPlatform", NAMES, "It is none of these, and extends none."),
  field("Capability", NAMES, "The platform or the device has them all.", {
    mistaken = { "Capabilities" },
  }),
  field(
    "Keys",
    either(KEY_VALUES, techniques.of_the_keys("any")),
    "The keys have these values, or the function returns true."
  ),
})

techniques.TECHNIQUE = types.record(
  "lfx.TechniqueFields",
  tables.joined({
    field("Name", types.text, "For messages and tools. Default: its position."),
    field("Priority", types.integer(-1000000, 1000000), "The highest is tried first. Default 0."),
    field("Needs", techniques.NEEDS, "What it cannot run without.", { mistaken = { "Requires" } }),
    field("Passes", techniques.PASSES, "Drawn in order. Default: one pass."),
    field("MaxPasses", PASS_COUNT, "The most draws, with those added for lights. Default 64."),
  }, DRAWING)
)

techniques.LAYER = types.record("lfx.LayerFields", {
  field("Name", types.text, "For the game to know it by. Default: its position."),
  field("Effect", types.path, "The effect file for every mesh. Default: each mesh's own."),
  field("Lights", techniques.LIGHTS, "The most lights to handle. Default: the effect's promise."),
  field("MaxPasses", PASS_COUNT, "The most draws for one mesh."),
  field("Additive", types.boolean, "Even the first pass is an added one, with `base pass` 0."),
  field("Keys", KEY_VALUES, "Values for the keys of these names, in any effect that has them."),
  field("RenderStates", states.FIELDS, "Replaces the effect's, by group."),
  field("Variables", techniques.VARIABLES, "Just above the effect's in the stack."),
})
techniques.LAYERS = list(techniques.LAYER, "a list of layers")

return techniques
