--- Encodes built effects as a bundle. docs/bundle-format.md describes the result.
local diagrams = require("luafx.core.diagrams")
local engine = require("luafx.bundle.engine")
local reflection = require("luafx.bundle.reflection")
local space = require("luafx.search.space")
local stage_list = require("luafx.util.stages")
local store = require("luafx.core.store")
local tables = require("luafx.bundle.tables")

local bundle = {}

---@class lfx.BundleOptions
---@field platform string
---@field language string
---@field optimized boolean?
---@field shared boolean? false after --no-share
---@field setups lfx.Setup[]?
---@field jobs integer? threads for compressing; one for each core by default

--- For each effect in the bundle's order: its name, and the first variant of each of its stages.
---@alias lfx.StagePlaces { name: string, [integer]: integer }[]

local words = tables.words

local MAX_KEYS, MAX_VALUES = 512, 0xFFFE
local KEY_KINDS = tables.enumeration({ "flag", "number", "choice" })
local VALUE_TYPES = tables.enumeration({ "string", "boolean", "integer", "float" })
local TAG_BITS = 2

--- A value as it is typed. A float has the fewest digits that give it back.
---@param value lfx.Value
---@return string
function bundle.value_text(value)
  if math.type(value) ~= "float" then return tostring(value) end
  local text
  for digits = 15, 17 do
    text = ("%." .. digits .. "g"):format(value):gsub("[^%de+-]+", ".")
    if tonumber(text) == value then break end
  end
  return text:find("[.e]") and text or text .. ".0"
end

--- The order of strcmp, which the runtime searches in; "<" follows the locale.
---@param a string
---@param b string
---@return boolean
local function precedes(a, b)
  local at = 1
  while at <= #a and a:byte(at) == b:byte(at) do
    at = at + 1
  end
  return (a:byte(at) or -1) < (b:byte(at) or -1)
end

---@param all lfx.BundleTables
---@param keys lfx.Key[]
---@return string range
local function add_keys(all, keys)
  local function value_record(value)
    local kind = math.type(value) or type(value)
    local number = math.type(value) and value or value == true and 1 or 0
    return ("<I4I4d"):pack(all:string(bundle.value_text(value)), VALUE_TYPES[kind], number)
  end
  assert(#keys <= MAX_KEYS, "an effect has more keys than a bundle can hold")
  return all.keys:range(keys, function(key, position)
    assert(#key.values <= MAX_VALUES, "a key has more values than a bundle can hold")
    assert(position == 1 or precedes(keys[position - 1].name, key.name), "keys must be sorted")
    return words(all:string(key.name), KEY_KINDS[key.kind], key.built, key.default - 1)
      .. all.values:range(key.values, value_record)
  end)
end

---@param all lfx.BundleTables
---@param builts lfx.Built[]
---@return table<lfx.Built, fun(diagram: lfx.Diagram): integer> words
local function add_nodes(all, builts)
  local packed, words_of = {}, {}
  for position, built in ipairs(builts) do
    local nodes = built.nodes
    packed[position] = type(nodes) == "table" and diagrams.pack(nodes) or nodes
  end
  local bytes, links = diagrams.store(packed)
  all.nodes:append(bytes)
  for position, built in ipairs(builts) do
    words_of[built] = function(diagram)
      return diagram >= 0 and diagram << TAG_BITS
        or (("=I4"):unpack(links[position], -4 * diagram - 3))
    end
  end
  return words_of
end

---@param s lfx.States
---@return string
local function states_record(s)
  local function bit(on)
    return on and 1 or 0
  end
  local function blend(b)
    return words(b.source, b.destination, b.op)
  end
  local function face(f)
    return words(f.compare, f.fail, f.depth_fail, f.pass)
  end
  return table.concat({
    words(bit(s.blend)),
    blend(s.color_blend),
    blend(s.alpha_blend),
    words(s.color_mask, s.cull, bit(s.depth_test), bit(s.depth_write), s.depth_compare),
    words(bit(s.stencil), s.stencil_reference, s.stencil_read_mask, s.stencil_write_mask),
    face(s.stencil_front),
    face(s.stencil_back),
  })
end

---@param builts lfx.Built[]
---@return lfx.BuiltStage[]
local function all_stages(builts)
  local stages = {}
  for _, built in ipairs(builts) do
    for _, technique in ipairs(built.techniques) do
      for _, pass in ipairs(technique.passes) do
        for _, name in ipairs(stage_list.NAMES) do
          stages[#stages + 1] = pass.stages[name]
        end
      end
    end
  end
  return stages
end

---@param all lfx.BundleTables
---@param stages lfx.BuiltStage[]
---@param jobs integer?
---@param reflections table<lfx.Reflection, string>
---@return table<lfx.BuiltStage, string> ranges of variants
local function add_variants(all, stages, jobs, reflections)
  local code_tables, codes = store.code(stages, { jobs = jobs })
  for name, bytes in pairs(code_tables) do
    all[name]:add(bytes)
  end
  -- The two tables run side by side, so a run of variants is shared only if it is equal in both.
  local ranges, known = {}, {}
  for index, stage in ipairs(stages) do
    local records, unread = {}, {}
    for position, variant in ipairs(stage.variants) do
      records[position] = words(codes[index][position]) .. reflections[variant.reflection]
      unread[position] = words(all:string(engine.unread_bits(variant)))
    end
    local run, bits = table.concat(records), table.concat(unread)
    if not known[run .. bits] then
      known[run .. bits] = words(all.variants:append(run))
      all.unread_loose:append(bits)
    end
    ranges[stage] = known[run .. bits]
  end
  return ranges
end

---@param context lfx.BundleContext
---@param built lfx.Built
---@param variants table<lfx.BuiltStage, string>
---@param word_of fun(diagram: lfx.Diagram): integer
---@return string record
local function effect_record(context, built, variants, word_of)
  local all = context.all
  all.effect_infos:append(engine.effect_info(context, built, word_of, variants))
  local function read_record(read)
    return words(read.key - 1, word_of(read.where))
  end
  local function selector_record(selector, choices)
    return words(word_of(selector.root)) .. all.reads:range(selector.reads, read_record) .. choices
  end
  local function pass_record(pass)
    local states = all.states:range(pass.states.values, states_record)
    local record = selector_record(pass.states.selector, states)
    for _, name in ipairs(all.stage_names) do
      local stage = pass.stages[name]
      local index = stage and all.stages:add(selector_record(stage.selector, variants[stage]))
      record = record .. words(index or tables.NONE)
    end
    return record
  end
  return words(all:string(built.name), word_of(built.allowed))
    .. add_keys(all, built.keys)
    .. all.techniques:range(built.techniques, function(technique)
      return all.passes:range(technique.passes, pass_record)
    end)
end

---@generic T
---@param list T[]
---@return T[]
local function by_name(list)
  local sorted = table.move(list, 1, #list, 1, {})
  table.sort(sorted, function(a, b)
    return precedes(a.name, b.name)
  end)
  return sorted
end

--- A runtime that knows only three stages must refuse a bundle that has more, and no other.
---@param builts lfx.Built[]
---@return integer
local function format_for(builts)
  for _, built in ipairs(builts) do
    for _, placed in ipairs(space.stages_of(built)) do
      if stage_list.BY_NAME[placed.name].capability then return 2 end
    end
  end
  return 1
end

--- The bytes depend on the effects' content, not on their order or the tables that they share.
---@param builts lfx.Built[]
---@param options lfx.BundleOptions
---@return string bytes
---@return lfx.StagePlaces
function bundle.encode(builts, options)
  local sorted, all = by_name(builts), tables.new(format_for(builts))
  local reflections, fields = reflection.indices(all)
  local context = { all = all, fields = fields, effects = {} }
  local index_of = {}
  function context.add_states(states)
    index_of[states] = index_of[states] or all.states:add(states_record(states))
    return index_of[states]
  end
  for position, built in ipairs(sorted) do
    assert(not context.effects[built.name], "two effects have one name")
    context.effects[built.name] = position - 1
  end
  local variants = add_variants(all, all_stages(sorted), options.jobs, reflections)
  local words_of = add_nodes(all, sorted)
  all.effects:range(sorted, function(built)
    return effect_record(context, built, variants, words_of[built])
  end)
  engine.add_setups(context, by_name(options.setups or {}))
  local places = {}
  for position, built in ipairs(sorted) do
    places[position] = { name = built.name }
    for index, stage in ipairs(all_stages({ built })) do
      places[position][index] = ("<I4"):unpack(variants[stage])
    end
  end
  return all:file(options), places
end

---@param built lfx.Built
---@return lfx.PackedStage[] in the order of its lfx.StagePlaces
function bundle.pack_code(built)
  local packed = {}
  for index, stage in ipairs(all_stages({ built })) do
    packed[index] = store.pack(stage)
  end
  return packed
end

return bundle
