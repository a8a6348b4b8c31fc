--- An effect's variants on one platform, in the form in which the page searches them.
---
--- Thousands of variants would be hundreds of megabytes of text. So the page gets what the search
--- has: each stage's source once, as runs with their key sets, and a diagram that picks a variant.
local explain = require("luafx.explain")
local json = require("luafx.util.json")
local listing = require("luafx.report.listing")
local value_text = require("luafx.util.values").text

local variants = {}

--- The page splits these; the JSON encoder is slow on long lists.
---@param numbers integer[]
---@return string
local function packed(numbers)
  return table.concat(numbers, ",")
end

---@param field lfx.Field
---@return table what the page shows of it
local function shown_field(field)
  local shown = { name = field.name, type = field.type, offset = field.offset, size = field.size }
  shown.array_length = field.array_length
  for i, member in ipairs(field.members or {}) do
    shown.members = shown.members or {}
    shown.members[i] = shown_field(member)
  end
  return shown
end

--- A reflection is a text of JSON, whose resources are the numbers of other such texts.
---@param code lfx.BuiltStage
---@param texts lfx.Texts
---@return integer[] for each variant
local function reflections_of(code, texts)
  local known, numbers = {}, {}
  local function add(value)
    return texts:add(json.encode(value, { one_line = true }))
  end
  for i, variant in ipairs(code.variants) do
    local reflection, resources = variant.reflection, {}
    for position, each in ipairs(known[reflection] and {} or reflection.resources) do
      local shown = { kind = each.kind, name = each.name, set = each.set, slot = each.slot }
      shown.field = not known[each] and shown_field(each.field)
      known[each] = known[each] or add(shown)
      resources[position] = known[each]
    end
    known[reflection] = known[reflection]
      or add({ resources = resources, workgroup = reflection.workgroup })
    numbers[i] = known[reflection]
  end
  return numbers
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
---@param texts lfx.Texts
---@return table as Code in page/data.js
function variants.of(order, stages, texts)
  local search, shown, diagrams, run_counts = stages[1].search, {}, {}, {}
  local job = search.job
  for i, stage in ipairs(stages) do
    local shader, runs, sizes = stage.shader, {}, {}
    local code = explain.built_stage(order, shader)
    table.insert(diagrams, job:both(stage.diagram, search.allowed))
    for position, run in ipairs(job:runs(shader.index)) do
      runs[position], diagrams[#diagrams + 1] = texts:add(run.text), run.set
    end
    for position, variant in ipairs(code.variants) do
      sizes[position] = variant.size
    end
    run_counts[i] = #runs
    shown[i] = {
      label = explain.label(search, shader),
      file = code.spelled,
      runs = packed(runs),
      sizes = packed(sizes),
      reflections = packed(reflections_of(code, texts)),
      listings = listing.of(code, texts),
    }
  end
  local nodes, roots = job:nodes(diagrams)
  local rows, at = {}, 1
  for i, node in ipairs(nodes) do
    rows[i] = node.key - 1 .. "," .. packed(node.children)
  end
  for i, stage in ipairs(shown) do
    stage.root, stage.sets = roots[at], table.concat(roots, ",", at + 1, at + run_counts[i])
    at = at + run_counts[i] + 1
  end
  return { keys = keys_of(search), nodes = texts:add(table.concat(rows, ";")), stages = shown }
end

return variants
