--- The fields of the project file, luafx.lua.
local types = require("luafx.schema.types")
local warnings = require("luafx.schema.warnings")

local field = types.field

local SLOT = types.integer(0, 65535)
local BINDING = types.record("lfx.BindingFields", {
  field("set", SLOT, "The descriptor set. Default 0."),
  field("binding", SLOT, "The binding in that set."),
})
local SLOTS = types.map(types.name, SLOT)
local BINDINGS = types.map(types.name, types.either(SLOT, BINDING))

local project = {}

project.CLIP_SPACE = types.enum({ "opengl", "direct3d", "vulkan", "native" })

project.SLOTS = types.record("lfx.SlotFields", {
  field("attributes", SLOTS, "The locations of vertex inputs."),
  field("varyings", SLOTS, "The locations of what passes between the stages."),
  field("outputs", SLOTS, "The locations of fragment outputs."),
  field("blocks", BINDINGS, "The bindings of uniform blocks."),
  field("storage_blocks", BINDINGS, "The bindings of storage blocks."),
  field("samplers", BINDINGS, "The bindings of samplers and textures."),
  field("images", BINDINGS, "The bindings of images."),
})

project.BUDGET = types.record("lfx.ProjectBudgetFields", {
  field("variants", types.amount, "The most variants of all effects together."),
  field("bytes", types.amount, "The largest size of a platform's output.", {
    mistaken = { "size" },
  }),
})

project.FIELDS = types.record("lfx.ProjectFields", {
  field("effects", types.paths, "The folders, files and patterns to build. Default: all."),
  field("include_dirs", types.paths, "Folders in which to look for shaders and includes."),
  field(
    "source_filter",
    types.callback("fun(text: string, path: string): string?, string?"),
    "Gives [the text to use](#an-engines-own-dialect) for each shader and include."
  ),
  field(
    "platforms",
    types.list(types.path, "a list of names and paths"),
    "Built-in platforms, and recipe files. Default: vulkan."
  ),
  field(
    "exclude",
    types.map(types.text, types.list(types.path, "a list of names")),
    "For a platform and those that extend it, the effects to leave out."
  ),
  field(
    "clip_space",
    project.CLIP_SPACE,
    "The API that the engine's matrices are made for. luafx [converts from it]"
      .. "(platforms.md#one-source-one-picture)."
  ),
  field("domains", types.domains, "The values to build, for each key of that name."),
  field("keys", types.keys, "Keys for every effect."),
  field("defines", types.defines, "Macros for every effect."),
  field("slots", project.SLOTS, "Slots that are the same in all effects."),
  field("usage", types.paths, "The files and patterns of [usage lists](usage-lists.md)."),
  field("budget", project.BUDGET, "No platform may grow [past it](warnings.md#budgets)."),
  field("silence", warnings.LIST, "The [warnings](warnings.md) not to give.", {
    mistaken = { "warnings", "ignore", "suppress" },
  }),
})

return project
