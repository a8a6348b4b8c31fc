--- An effect's keys, rules and code, in the form in which page/variants.js picks from them.
local diagrams = require("luafx.core.diagrams")
local files = require("luafx.core.files")
local json = require("luafx.util.json")
local packing = require("luafx.preview.live.packing")
local paths = require("luafx.util.paths")
local stage_list = require("luafx.util.stages")
local tables = require("luafx.util.tables")
local value_text = require("luafx.util.values").text

local variants = {}

local MOST_QUOTED_LINES = 8

---@param key lfx.Key
---@return string[]
local function built_values(key)
  local texts = {}
  for position = 1, key.built do
    texts[position] = value_text(key.values[position])
  end
  return texts
end

---@param made lfx.LiveBuild
---@return table[]
function variants.keys(made)
  local list = {}
  for number, key in ipairs(made.drawn.target.keys) do
    local written = made.written[number]
    list[number] = {
      name = key.name,
      is_flag = key.kind == "flag",
      values = built_values(key),
      default = value_text(written.values[written.default]),
      start = made.start[key.name],
    }
  end
  return list
end

--- A rule's line, and those after it that are further in, such as a function's body.
---@param place lfx.Place
---@return string
local function quotation(place)
  local lines, number, margin = {}, 0, ""
  for line in ((files.read_text(place.file) or "") .. "\n"):gmatch("([^\n]*)\n") do
    number = number + 1
    margin = number == place.line and line:match("^%s*") or margin
    local is_inside = line:find("^" .. margin .. "%s")
      or lines[2] and line:find("^" .. margin .. "end")
    if lines[1] and not is_inside or #lines == MOST_QUOTED_LINES then break end
    if lines[1] or number == place.line then table.insert(lines, line:sub(#margin + 1)) end
  end
  return table.concat(lines, "\n")
end

--- A rule is broken when `least` of its keys have one of their values in `where`.
---@param made lfx.LiveBuild
---@return table[]
function variants.rules(made)
  local target, rules, by_name, quoted = made.drawn.target, {}, {}, {}
  for _, key in ipairs(target.keys) do
    by_name[key.name] = key
  end
  local function add(where, least, place)
    local rule = { where = json.object(), least = least }
    for name, positions in pairs(where) do
      rule.where[name] = {}
      for _, position in ipairs(positions) do
        local value = by_name[name].values[position]
        if value ~= nil then table.insert(rule.where[name], value_text(value)) end
      end
    end
    if place and place.file and place.line then
      local file = paths.below(made.root, place.file) or paths.name(place.file)
      rule.place = ("%s:%d"):format(file, place.line)
      quoted[rule.place] = quoted[rule.place] or quotation(place)
      rule.text = quoted[rule.place]
    end
    table.insert(rules, rule)
  end
  for index, where in ipairs(target.forbidden) do
    add(where, #tables.sorted_keys(where), (target.rule_places or {})[index])
  end
  for _, rule in ipairs(target.exclusive) do
    add(rule.where, 2, rule.place)
  end
  return rules
end

--- For each node: its key, how many children it has, and those.
---@param built lfx.Built
---@return lfx.Packed
local function nodes_of(built)
  local numbers = {}
  for _, node in
    ipairs(diagrams.unpack(built.nodes --[[@as lfx.PackedNodes]]))
  do
    local at = #numbers
    numbers[at + 1], numbers[at + 2] = node.key - 1, #node.children
    table.move(node.children, 1, #node.children, at + 3, numbers)
  end
  return packing.integers(numbers)
end

---@param pass lfx.BuiltPass
---@return table
local function pass_of(pass)
  local stages = {}
  for i, name in ipairs(stage_list.chain(pass.stages)) do
    local stage, lists = pass.stages[name], {}
    for position, variant in ipairs(stage.variants) do
      lists[position] = variant.pieces
    end
    stages[i] = { name = name, file = stage.spelled, root = stage.selector.root }
    stages[i].pieces, stages[i].lists = packing.strings(stage.pieces), packing.strings(lists)
  end
  local states = { root = pass.states.selector.root, values = pass.states.values }
  return { stages = stages, states = states, lights = pass.lights }
end

--- The techniques that need what the device `lacks` are left out.
---@param order lfx.Order
---@param lacks string[]
---@param add_to_pass (fun(shown: table, pass: lfx.BuiltPass))?
---@return table
function variants.platform(order, lacks, add_to_pass)
  local built, keys, techniques = assert(order.built), {}, {}
  for number, key in ipairs(built.keys) do
    keys[number] = { name = key.name, values = built_values(key) }
  end
  for _, technique in ipairs(built.techniques) do
    local shown, can_run = { name = technique.name, need = technique.need, passes = {} }, true
    for _, name in ipairs(technique.capabilities or {}) do
      can_run = can_run and not tables.index_of(lacks, name)
    end
    for p, pass in ipairs(can_run and technique.passes or {}) do
      shown.passes[p] = pass_of(pass)
      if add_to_pass then add_to_pass(shown.passes[p], pass) end
    end
    techniques[#techniques + 1] = can_run and shown or nil
  end
  return {
    name = order.recipe.name,
    keys = keys,
    nodes = nodes_of(built),
    allowed = built.allowed,
    techniques = techniques,
  }
end

return variants
