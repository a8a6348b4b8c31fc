--- The fields of an effect file.
local search = require("luafx.core.search")
local states = require("luafx.schema.states")
local techniques = require("luafx.schema.techniques")
local types = require("luafx.schema.types")
local warnings = require("luafx.schema.warnings")

local field, either, list = types.field, types.either, types.list

local effect = {}

local of_the_keys = techniques.of_the_keys

effect.STAGE = techniques.STAGE
effect.LANGUAGE = techniques.LANGUAGE

local STAGE = either(types.path, effect.STAGE, types.none)
local NAMES = list(types.name, "a list of keys' names")

local GLSL = types.matching('a GLSL version such as "330" or "300 es"', "^%d%d%d$", "^%d%d%d %l+$")
effect.VERSION = either(GLSL, types.integer(100, 460))
effect.LIMIT = types.integer(1, search.MAX_VARIANTS)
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
    "TessControlShader",
    STAGE,
    "The stage that says how finely to divide a patch.",
    { mistaken = { "HullShader" } }
  ),
  field(
    "TessEvaluationShader",
    STAGE,
    "The stage that places the new vertices.",
    { mistaken = { "DomainShader" } }
  ),
  field("GeometryShader", STAGE, "The geometry stage."),
  field(
    "TaskShader",
    STAGE,
    "The stage that starts mesh shaders.",
    { mistaken = { "AmplificationShader" } }
  ),
  field("MeshShader", STAGE, "The mesh stage, in place of a vertex shader."),
  field("RayGenerationShader", STAGE, "The stage that casts rays. Each ray stage stands alone."),
  field("IntersectionShader", STAGE, "The ray stage that finds hits on a shape of your own."),
  field("AnyHitShader", STAGE, "The ray stage that accepts or ignores a hit."),
  field("ClosestHitShader", STAGE, "The ray stage that shades a hit."),
  field("MissShader", STAGE, "The ray stage that runs when nothing is hit."),
  field("CallableShader", STAGE, "A ray stage that others call."),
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
  field(
    "OnDemand",
    either(NAMES, types.boolean),
    "Keys built only at their defaults and as [usage lists](usage-lists.md) ask; `true` for all."
  ),
  field("Variables", techniques.VARIABLES, "[Values](techniques.md#variables) for uniforms.", {
    mistaken = { "Uniforms", "Parameters" },
  }),
  field(
    "Ties",
    types.map(types.name, either(techniques.VARIABLE, types.none)),
    "For a key, the variable that [sets it](techniques.md#ties)."
  ),
  field(
    "Techniques",
    list(techniques.TECHNIQUE, "a list of techniques"),
    "The [ways to draw it](techniques.md#techniques-and-passes)."
  ),
  field("Passes", techniques.PASSES, "For techniques that have none of their own."),
  field(
    "Fallback",
    either(types.path, types.none),
    "The effect file for when no technique can run."
  ),
  field(
    "Lights",
    techniques.LIGHTS,
    "The [lights](techniques.md#lights) promised on all hardware."
  ),
  field("Compose", effect.COMPOSE, "The file that fills each `#include Name`."),
  field(
    "Language",
    techniques.LANGUAGE,
    "Of its shaders, where [their endings](hlsl.md) do not tell."
  ),
  field("Version", effect.VERSION, 'For sources with no `#version`. Default "450".'),
  field("Limit", effect.LIMIT, "The most variants, all stages together. Default 1024."),
  field(
    "Budget",
    effect.BUDGET,
    "A build fails if the effect grows [past it](warnings.md#budgets)."
  ),
  field(
    "Guesses",
    list(types.name, "a list of macros' names"),
    "Macros whose values `luafx init` made up. Each build warns of them.",
    { appends = true }
  ),
  field("Silence", warnings.LIST, "The [warnings](warnings.md) not to give for this effect.", {
    appends = true,
    mistaken = { "Warnings", "Ignore", "Suppress" },
  }),
})

return effect
