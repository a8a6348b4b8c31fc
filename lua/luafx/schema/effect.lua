--- The fields of an effect file.
local states = require("luafx.schema.states")
local types = require("luafx.schema.types")
local warnings = require("luafx.schema.warnings")

local field, either, list = types.field, types.either, types.list

local effect = {}

---@param result string
---@return lfx.Type
local function of_the_keys(result)
  return types.callback("fun(k: table<string, lfx.Value>): " .. result, "a function of the keys")
end

effect.STAGE = types.record("lfx.StageFields", {
  field("File", types.path, "The shader's source.", { mistaken = { "Path", "Source" } }),
  field("Entry", types.name, 'The function where it starts. Default "main".'),
  field("Defines", types.defines, "Macros for this stage alone."),
})

local STAGE = either(types.path, effect.STAGE, types.none)
local NAMES = list(types.name, "a list of keys' names")

local GLSL = types.matching('a GLSL version such as "330" or "300 es"', "^%d%d%d$", "^%d%d%d %l+$")
effect.VERSION = either(GLSL, types.integer(100, 460))
effect.LIMIT = types.integer(1, 1 << 24)
effect.COMPOSE = types.map(types.name, types.path)

effect.BUDGET = types.record("lfx.EffectBudgetFields", {
  field("Variants", types.amount, "The most variants, all stages together."),
  field("Bytes", types.amount, "The largest size of a bundle of this effect alone.", {
    mistaken = { "Size" },
  }),
})

effect.FIELDS = types.record("lfx.EffectFields", {
  field("Extends", types.path, "An effect file to merge first; this file's entries win.", {
    mistaken = { "Base", "Inherits", "Parent" },
  }),
  field("VertexShader", STAGE, "The vertex stage."),
  field("FragmentShader", STAGE, "The fragment stage.", { mistaken = { "PixelShader" } }),
  field("ComputeShader", STAGE, "The compute stage, which stands alone."),
  field(
    "RenderStates",
    either(states.FIELDS, of_the_keys("lfx.StateFields?")),
    "Blending, depth, culling and stencil."
  ),
  field("Keys", types.keys, "The macros that vary: flags, numbers and choices."),
  field("Defines", types.defines, "Macros for every stage.", { mistaken = { "Macros" } }),
  field(
    "Requires",
    types.map(types.name, either(types.name, NAMES)),
    "For a key, the key or keys that must be on when it is."
  ),
  field(
    "Exclusive",
    list(NAMES, "a list of lists of keys"),
    "At most one key of each list is on.",
    { appends = true }
  ),
  field(
    "Constraints",
    list(of_the_keys("any"), "a list of functions of the keys"),
    "Each returns whether a combination is allowed.",
    { appends = true }
  ),
  field("Compose", effect.COMPOSE, "The file that fills each `#include Name`."),
  field("Version", effect.VERSION, 'For sources with no `#version`. Default "450".'),
  field("Limit", effect.LIMIT, "The most variants, all stages together. Default 1024."),
  field("Budget", effect.BUDGET, "A build fails if the effect grows [past it](warnings.md#budgets)."),
  field("Silence", warnings.LIST, "The [warnings](warnings.md) not to give for this effect.", {
    appends = true,
    mistaken = { "Warnings", "Ignore", "Suppress" },
  }),
})

return effect
