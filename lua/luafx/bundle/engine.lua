--- The bundle's tables for variables, techniques, lights and layers.
--- core/runtime/engine_format.h has the same layout for the reader.
local diagrams = require("luafx.core.diagrams")
local layout = require("luafx.bundle.layout")
local promise = require("luafx.engine.promise")
local sorted = require("luafx.util.tables").sorted
local tables = require("luafx.bundle.tables")
local values = require("luafx.util.values")
local variables = require("luafx.effect.variables")

local engine = {}

local words, NONE = tables.words, tables.NONE

local NUMBERS, TEXTURE, ALIAS = 0, 1, 2
local USE_KINDS = tables.enumeration({ "lights", "key", "uniform", "initialised", "struct" })
local BITS_A_CHARACTER = 7

--- What the records of one bundle refer to.
---@class lfx.BundleContext
---@field all lfx.BundleTables
---@field fields table<lfx.Field, string> gives a field's index as a word
---@field effects table<string, integer> indices by name
---@field add_states fun(states: lfx.States): integer

--- FNV-1a, as in core/runtime/variables.c.
---@param name string
---@return integer
local function hash_of(name)
  local hash = 2166136261
  for _, byte in ipairs({ variables.fold(name):byte(1, -1) }) do
    hash = (hash ~ byte) * 16777619 & 0xFFFFFFFF
  end
  return hash
end

---@param all lfx.BundleTables
---@param list lfx.Variable[]
---@return string range
local function add_variables(all, list)
  local by_hash, ordered = {}, {}
  for position, variable in ipairs(list) do
    by_hash[hash_of(variable.name) << 24 | position] = variable
  end
  for _, variable in sorted(by_hash) do
    table.insert(ordered, variable)
  end
  return all.variables:range(ordered, function(variable)
    local kind = variable.alias and ALIAS or variable.texture and TEXTURE or NUMBERS
    local text = all:string(variable.alias or variable.texture or "")
    return words(all:string(variable.name), hash_of(variable.name), kind, text)
      .. all.numbers:range(variable.numbers or {}, function(number)
        return ("<d"):pack(number)
      end)
  end)
end

---@param all lfx.BundleTables
---@param list string[]
---@return string range
local function add_strings(all, list)
  return all.string_lists:range(list, function(text)
    return words(all:string(text))
  end)
end

---@param reflection lfx.Reflection
---@return lfx.Field[]
local function loose_members(reflection)
  for _, resource in ipairs(reflection.resources) do
    if resource.name == "Globals" and resource.kind == "uniform_block" then
      return resource.field.members or {}
    end
  end
  return {}
end

--- Gives the bits of these members for a variant's `loose_read`. Many variants read the same.
---@param members lfx.Field[]
---@return table<string, string>
local function bits_by_read(members)
  local position_of, all_unread = {}, {}
  for position, member in ipairs(members) do
    local at = (position - 1) // BITS_A_CHARACTER + 1
    position_of[member.name] = position - 1
    all_unread[at] = (all_unread[at] or 0x80) | 1 << (position - 1) % BITS_A_CHARACTER
  end
  return setmetatable({}, {
    __index = function(known, read)
      local bytes = table.move(all_unread, 1, #all_unread, 1, {})
      for name in read:gmatch("[^ ]+") do
        local position = position_of[name]
        local at = position and position // BITS_A_CHARACTER + 1
        if at then bytes[at] = bytes[at] & ~(1 << position % BITS_A_CHARACTER) end
      end
      while bytes[#bytes] == 0x80 do
        bytes[#bytes] = nil
      end
      known[read] = string.char(table.unpack(bytes))
      return known[read]
    end,
  })
end

---@type table<lfx.Field[]|lfx.Reflection, table<string, string>>
local known_bits = setmetatable({}, { __mode = "k" })

--- A bit for each member of the variant's Globals that it does not read, seven to a character.
---@param variant lfx.Variant
---@return string
function engine.unread_bits(variant)
  local read, reflection = variant.loose_read, variant.reflection
  if not read then return "" end
  if not known_bits[reflection] then
    local members = loose_members(reflection)
    known_bits[members] = known_bits[members] or bits_by_read(members)
    known_bits[reflection] = known_bits[members]
  end
  return known_bits[reflection][read]
end

--- The range of the loose uniforms' fields, then that of the names which only unbuilt code has.
---@param context lfx.BundleContext
---@param built lfx.Built
---@param resources lfx.PlacedResource[]
---@return string
local function add_loose(context, built, resources)
  local by_type, is_built, fields, unbuilt = {}, {}, {}, {}
  for _, placed in ipairs(resources) do
    if placed.resource.field.scalar == "opaque" then is_built[placed.resource.name] = true end
    for _, member in ipairs(loose_members({ resources = { placed.resource } })) do
      local key = ("%s %s %d"):format(member.name, member.type, member.size)
      by_type[key], is_built[member.name] = by_type[key] or member, true
    end
  end
  for _, member in sorted(by_type) do
    table.insert(fields, context.fields[member])
  end
  for _, name in ipairs(built.declared_uniforms or {}) do
    unbuilt[#unbuilt + 1] = not is_built[name] and name or nil
  end
  return words(context.all.member_lists:add(table.concat(fields)))
    .. add_strings(context.all, unbuilt)
end

---@param all lfx.BundleTables
---@param built lfx.Built
---@return string range
local function add_ties(all, built)
  local records = {}
  for number, key in ipairs(built.keys) do
    local variable = (built.ties or {})[key.name]
    records[#records + 1] = variable and words(number - 1, all:string(variable))
  end
  return words(all.ties:add(table.concat(records)))
end

---@param built lfx.Built
---@param selector lfx.Selector
---@param positions lfx.Positions all built
---@return integer? choice
local function pick(built, selector, positions)
  local leaf = diagrams.leaf(built.nodes --[[@as string]], selector.root, positions)
  return leaf > 0 and leaf or nil
end

--- What the usage lists' requests draw, in each technique whose need they meet.
---@param context lfx.BundleContext
---@param built lfx.Built
---@param variants table<lfx.BuiltStage, string> ranges
---@return string range
local function add_programs(context, built, variants)
  local records, seen = {}, {}
  local function add(head, pass, positions)
    local states = pick(built, pass.states.selector, positions)
    if not states then return end
    local record = head .. words(context.add_states(pass.states.values[states]))
    for _, name in ipairs(context.all.stage_names) do
      local stage = pass.stages[name]
      local choice = stage and pick(built, stage.selector, positions)
      if stage and not choice then return end
      record = record .. words(stage and ("<I4"):unpack(variants[stage]) + choice - 1 or NONE)
    end
    records[#records + 1], seen[record] = not seen[record] and record or nil, true
  end
  for t, technique in ipairs(built.techniques) do
    for p, pass in ipairs(technique.passes) do
      for _, positions in ipairs(built.requests or {}) do
        add(words(t - 1, p - 1), pass, positions)
      end
    end
  end
  return words(context.all.programs:add(table.concat(records)))
end

---@param all lfx.BundleTables
---@param technique lfx.BuiltTechnique
---@param word_of fun(diagram: lfx.Diagram): integer
---@return string range
local function add_light_uses(all, technique, word_of)
  local records = {}
  for p, pass in ipairs(technique.passes) do
    for _, use in ipairs(pass.light_uses or {}) do
      local record = words(p - 1, USE_KINDS[use.kind], all:string(use.name), word_of(use.room))
      table.insert(records, record)
    end
  end
  return words(all.light_uses:add(table.concat(records)))
end

---@param context lfx.BundleContext
---@param built lfx.Built
---@param word_of fun(diagram: lfx.Diagram): integer
---@param variants table<lfx.BuiltStage, string> ranges
---@return string record
function engine.effect_info(context, built, word_of, variants)
  local all = context.all
  local resources, texts = layout.resources(built)
  local function technique_record(technique, position)
    return words(all:string(technique.name or tostring(position)), (technique.priority or 0) & NONE)
      .. words(word_of(technique.need or 1))
      .. add_strings(all, technique.capabilities or {})
      .. words(technique.max_passes or NONE, promise.at_once(technique))
      .. all.diagram_lists:range(technique.passes, function(pass)
        return words(word_of(pass.lights or 0))
      end)
      .. add_light_uses(all, technique, word_of)
  end
  return words(built.lights or 0, context.effects[built.fallback] or NONE)
    .. add_variables(all, built.variables or {})
    .. add_ties(all, built)
    .. all.technique_infos:range(built.techniques, technique_record)
    .. add_loose(context, built, resources)
    .. add_programs(context, built, variants)
    .. ("<i8"):pack(layout.hash(built, texts))
end

---@param context lfx.BundleContext
---@param setups lfx.Setup[] in the order of strcmp
function engine.add_setups(context, setups)
  local all = context.all
  local function layer_record(layer)
    local keys = {}
    for name, value in sorted(layer.keys) do
      keys[#keys + 1] = name
      keys[#keys + 1] = values.text(value)
    end
    return words(all:string(layer.name), context.effects[layer.effect] or NONE)
      .. words(layer.lights or NONE, layer.max_passes or NONE, layer.additive and 1 or 0)
      .. add_variables(all, layer.variables)
      .. add_strings(all, keys)
      .. words(layer.replaces, context.add_states(layer.states))
  end
  all.setups:range(setups, function(setup)
    return words(all:string(setup.name)) .. all.layers:range(setup.layers, layer_record)
  end)
end

return engine
