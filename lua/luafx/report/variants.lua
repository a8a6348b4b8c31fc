--- An effect's variants, in the form in which the page searches them.
---
--- Thousands of variants would be hundreds of megabytes of text. So the page gets what the search
--- has: each stage's code once, as runs with their key sets, and the diagram that picks a variant.
local explain = require("luafx.explain")
local value_text = require("luafx.util.values").text

local variants = {}

--- The page splits these; the JSON encoder is slow on long lists.
---@param numbers integer[]
---@return string
local function packed(numbers)
  return table.concat(numbers, ",")
end

--- Gives each distinct item a position from 0, and adds it to a list.
---@param list any[]
---@param convert fun(item: table): any
---@return fun(item: table): integer
local function numberer(list, convert)
  local numbers = {}
  return function(item)
    if not numbers[item] then
      table.insert(list, convert(item))
      numbers[item] = #list - 1
    end
    return numbers[item]
  end
end

---@param code lfx.BuiltStage
---@param into table
local function add_reflection(code, into)
  into.resources, into.reflections = {}, {}
  local resource_number = numberer(into.resources, function(resource)
    local shown = { kind = resource.kind, name = resource.name, field = resource.field }
    shown.set, shown.slot = resource.set, resource.slot
    return shown
  end)
  local reflection_number = numberer(into.reflections, function(reflection)
    local numbers = {}
    for i, resource in ipairs(reflection.resources) do
      numbers[i] = resource_number(resource)
    end
    return { resources = packed(numbers), workgroup = reflection.workgroup }
  end)
  local sizes, reflection_of = {}, {}
  for i, variant in ipairs(code.variants) do
    sizes[i], reflection_of[i] = variant.size, reflection_number(variant.reflection)
  end
  into.sizes, into.reflection_of = packed(sizes), packed(reflection_of)
end

---@param search lfx.Search
---@return { name: string, values: string[], default: integer }[] with positions from 0
local function keys_of(search)
  local keys = {}
  for number, key in ipairs(search.target.keys) do
    keys[number] = { name = key.name, values = {}, default = key.default - 1 }
    for position = 1, key.built do
      keys[number].values[position] = value_text(key.values[position])
    end
  end
  return keys
end

---@param order lfx.Order
---@param stages lfx.CompiledStage[]
---@return { keys: table[], nodes: string, stages: table[] }
function variants.of(order, stages)
  local search, shown, diagrams = stages[1].search, {}, {}
  local job = search.job
  for i, stage in ipairs(stages) do
    local code = explain.built_stage(order, stage.shader)
    shown[i] = { label = explain.label(search, stage.shader), file = code.spelled, texts = {} }
    add_reflection(code, shown[i])
    table.insert(diagrams, job:both(stage.diagram, search.allowed))
    for position, run in ipairs(job:runs(stage.shader.index)) do
      shown[i].texts[position], diagrams[#diagrams + 1] = run.text, run.set
    end
  end
  local nodes, roots = job:nodes(diagrams)
  local rows, at = {}, 1
  for i, node in ipairs(nodes) do
    rows[i] = node.key - 1 .. "," .. packed(node.children)
  end
  for _, stage in ipairs(shown) do
    stage.root, stage.sets = roots[at], table.concat(roots, ",", at + 1, at + #stage.texts)
    at = at + #stage.texts + 1
  end
  return { keys = keys_of(search), nodes = table.concat(rows, ";"), stages = shown }
end

return variants
