--- Finished effects for the specs of bundles, and a plain reading of their lookup tables.
local bundle = require("luafx.bundle")
local runtime = require("luafx.core.runtime")
local system = require("luafx.core.system")

local builts = {}

local function with(defaults, changes)
  for name, value in pairs(changes or {}) do
    defaults[name] = value
  end
  return defaults
end

function builts.states(changes)
  return with({
    blend = false,
    color_blend = { source = 1, destination = 0, op = 0 },
    alpha_blend = { source = 1, destination = 0, op = 0 },
    color_mask = 15,
    cull = 2,
    depth_test = true,
    depth_write = true,
    depth_compare = 1,
    stencil = false,
    stencil_reference = 0,
    stencil_read_mask = 255,
    stencil_write_mask = 255,
    stencil_front = { compare = 7, fail = 0, depth_fail = 0, pass = 0 },
    stencil_back = { compare = 7, fail = 0, depth_fail = 0, pass = 0 },
  }, changes)
end

function builts.field(name, changes)
  local vec4 = { name = name, type = "vec4", scalar = "float", bits = 32, rows = 4, columns = 1 }
  with(vec4, { array_length = 0, offset = 0, size = 16, array_stride = 0, matrix_stride = 0 })
  return with(with(vec4, { row_major = false }), changes)
end

function builts.resource(kind, field, changes)
  local named = { kind = kind, name = field.name, api_name = "_" .. field.name, field = field }
  return with(with(named, { set = 0, slot = 0, slot_count = 1 }), changes)
end

function builts.code(stage, variant)
  local parts = {}
  for at = 1, #variant.pieces, 4 do
    table.insert(parts, stage.pieces[("=I4"):unpack(variant.pieces, at)])
  end
  return table.concat(parts)
end

--- `lists` has each variant's positions in `pieces`.
function builts.stage(selector, pieces, lists, reflection_of)
  local stage = { spelled = "shader.glsl", selector = selector, pieces = pieces, variants = {} }
  for index, list in ipairs(lists) do
    local variant = { pieces = ("=" .. ("I4"):rep(#list)):pack(table.unpack(list)) }
    local code = builts.code(stage, variant)
    variant.size, variant.hash = #code, ("<i8"):unpack(system.hash(code))
    variant.reflection = reflection_of and reflection_of(index) or { resources = {} }
    stage.variants[index] = variant
  end
  return stage
end

builts.ONLY = { root = 1, reads = {} }

--- An effect with no keys.
function builts.plain(name, stages)
  local states = { selector = builts.ONLY, values = { builts.states() } }
  local techniques = { { passes = { { stages = stages, states = states } } } }
  return { name = name, keys = {}, nodes = {}, allowed = 1, techniques = techniques }
end

--- The fragment stage reads COUNT only where LIT. MODE=MASK with LIT=false is forbidden, and
--- MODE=MASK with COUNT=64 is not built. The states read MODE; nothing reads GAMMA or FOG.
function builts.lit(name)
  local tint = builts.field("tint", { default = { 1, 0.5, 0.25, 1 } })
  local globals = { type = "Globals", scalar = "struct", members = { tint } }
  local corner = builts.field("aQuadCorner", { type = "vec2", rows = 2, size = 0 })
  local reflection = {
    resources = {
      builts.resource("input", corner, { slot = 3, note = "quad_strip" }),
      builts.resource("uniform_block", builts.field("Globals", globals)),
    },
  }
  local fragment = builts.stage(
    { root = -4, reads = { { key = 1, where = -5 } } },
    { "unlit\n", ("light();\n"):rep(20), "4\n", "16\n", "64\n" },
    { { 1 }, { 2, 3 }, { 2, 4 }, { 2, 5 } },
    function()
      return reflection
    end
  )
  local first = {
    stages = { vertex = builts.stage(builts.ONLY, { "vertex\n" }, { { 1 } }), fragment = fragment },
    states = {
      selector = { root = -6, reads = { { key = 5, where = 1 } } },
      values = { builts.states(), builts.states({ blend = true }) },
    },
  }
  local compute = builts.stage(builts.ONLY, { "compute\n" }, { { 1 } }, function()
    return { resources = {}, workgroup = { 8, 4, 1 } }
  end)
  local second = builts.plain("", { compute = compute }).techniques[1].passes[1]
  return {
    name = name or "materials/lit",
    keys = {
      { name = "COUNT", kind = "number", values = { 16, 4, 64 }, built = 3, default = 2 },
      { name = "FOG", kind = "flag", values = { false, true }, built = 1, default = 1 },
      { name = "GAMMA", kind = "number", values = { 0.1, 1.0 }, built = 2, default = 2 },
      { name = "LIT", kind = "flag", values = { false, true }, built = 2, default = 2 },
      { name = "MODE", kind = "choice", values = { "OPAQUE", "MASK" }, built = 2, default = 1 },
    },
    nodes = {
      { key = 5, children = { 1, 0, 1 } },
      { key = 5, children = { 4, 0, 4 } },
      { key = 1, children = { 3, 2, -2, 0 } },
      { key = 4, children = { 1, -3 } },
      { key = 4, children = { 0, 1 } },
      { key = 5, children = { 1, 2, 0 } },
      { key = 4, children = { -1, 1 } },
    },
    allowed = -7,
    techniques = { { passes = { first } }, { passes = { first, second } } },
  }
end

function builts.encode(list, options)
  return bundle.encode(list, with({ platform = "test", language = "glsl" }, options))
end

function builts.open(list)
  return assert(runtime.open(builts.encode(list)))
end

function builts.leaf(built, diagram, positions)
  while diagram < 0 do
    local node = built.nodes[-diagram]
    diagram = node.children[positions[node.key]]
  end
  return diagram
end

--- What model.lua says that a selector gives: a position, or nil and the miss.
function builts.select(built, selector, positions)
  if builts.leaf(built, built.allowed, positions) == 0 then return nil, "miss_forbidden" end
  for _, read in ipairs(selector.reads) do
    local unbuilt = positions[read.key] > built.keys[read.key].built
    if unbuilt and builts.leaf(built, read.where, positions) == 1 then return nil, "miss_value" end
  end
  local leaf = builts.leaf(built, selector.root, positions)
  if leaf == 0 then return nil, "miss_variant" end
  return leaf
end

return builts
