--- The quick way through a large project, for an edit to a shader that changes only code.
---
--- A full build runs every effect file, loads every effect from the cache, and encodes all of the
--- bundle's tables again. Here only the effects that read the edited files are built. If all else
--- about them is as it was, such as their reflection, lookup tables and warnings, then so is all
--- that the later steps would make of them, and the bundle needs only its new code. Anything else,
--- an error too, is left to the full build.
local bundle = require("luafx.bundle")
local cached_orders = require("luafx.cache.orders")
local declared = require("luafx.engine.declared")
local effects = require("luafx.pipeline.effects")
local files = require("luafx.core.files")
local journal = require("luafx.files.journal")
local logs = require("luafx.log")
local plain = require("luafx.core.plain")
local recode = require("luafx.bundle.recode")
local tables = require("luafx.util.tables")

local patch = {}

--- With fewer, a full build is quick, and a second copy of the code in the cache is not worth it.
patch.LEAST_EFFECTS = 16
local ORDERS_A_GROUP = 32

--- What no patch changes.
---@class lfx.PatchIndex
---@field fixed table<string, true> files that decide more than their readers' code
---@field readers table<string, integer[]> for each source, the orders whose search read it
---@field digests table<string, string> as luafx.engine.declared gives them
---@field asked table<string, true>
---@field places lfx.StagePlaces[] for each recipe

--- Orders are stored in groups, so that a patch writes few of them again.
---@class lfx.KeptOrder
---@field name string
---@field recipe integer
---@field target string encoded
---@field code lfx.PackedStage[]

---@class lfx.PatchKeys
---@field index string
---@field groups string[]

--- Each key stands for the content, so that an entry never changes under a record that names it.
---@param setting lfx.CacheSetting
---@param value table
---@return string key
local function put(setting, value)
  local key = setting.cache:key("patch", setting.checkout, value)
  setting.cache:put(key, value, setting.anchor)
  return key
end

--- Stores what a patch will need of a full build. Nil if there can be none.
---@param setting lfx.CacheSetting
---@param plan lfx.BuildPlan
---@param fixed lfx.Answers what was read for other ends than the orders' searches and names
---@return lfx.PatchKeys?
function patch.prepare(setting, plan, fixed)
  if #plan.orders < patch.LEAST_EFFECTS * #plan.recipes then return nil end
  local asked, groups = plan.names_read.asked, {}
  local index = { fixed = {}, readers = {}, digests = {}, asked = asked, places = {} }
  for number, recipe in ipairs(plan.recipes) do
    index.places[number] = plan.extras[recipe.name].stage_places
    if not index.places[number] then return nil end
  end
  for path in journal.files_read(fixed) do
    index.fixed[path] = true
  end
  for path, found in pairs(plan.names_read.scanned) do
    index.digests[path] = declared.digest(found, asked)
  end
  local group = {}
  for number, order in ipairs(plan.orders) do
    if order.has_skipped then return nil end -- an edit could mend what its requests ran into
    for path in journal.files_read(order.inputs) do
      index.readers[path] = index.readers[path] or {}
      table.insert(index.readers[path], number)
    end
    table.insert(group, {
      name = order.target.name,
      recipe = tables.index_of(plan.recipes, order.recipe),
      target = plain.encode(order.target, setting.anchor),
      code = bundle.pack_code(order.built),
    })
    if #group == ORDERS_A_GROUP or number == #plan.orders then
      groups[#groups + 1], group = put(setting, group), {}
    end
  end
  return { index = put(setting, index), groups = groups }
end

--- The orders to build again. Nil if the changes reach further than those.
---@param index lfx.PatchIndex
---@param before lfx.Answers
---@param changes lfx.Answers
---@return integer[]?
local function readers_of(index, before, changes)
  local numbers = {}
  for question, answer in pairs(changes) do
    local path = journal.path_of(question)
    local digest = index.digests[path]
    local is_edit = journal.is_of_text(question, answer)
      and journal.is_of_text(question, before[question])
    if not is_edit or index.fixed[path] or not (digest or index.readers[path]) then return nil end
    if digest and digest ~= declared.digest(path, index.asked) then return nil end
    for _, number in ipairs(index.readers[path] or {}) do
      numbers[number] = true
    end
  end
  return tables.sorted_keys(numbers)
end

local IS_CODE = { pieces = true, size = true, hash = true }

--- Whether two parts of an order's record differ in nothing but the code of stages and variants.
---@param a any
---@param b any
---@param known table<table, table> variants share their reflections
---@return boolean
local function are_alike(a, b, known)
  if type(a) ~= "table" or type(b) ~= "table" then
    return a == b and math.type(a) == math.type(b)
  end
  if known[a] == b then return true end
  local skipped = type(a.pieces) == "string" and IS_CODE or a.pieces and { pieces = true } or {}
  for field, value in pairs(a) do
    if not (skipped[field] or are_alike(value, b[field], known)) then return false end
  end
  for field in pairs(b) do
    if a[field] == nil then return false end
  end
  known[a] = b
  return true
end

---@param inputs lfx.Answers an order's
---@param answers lfx.Answers the whole build's
---@return boolean
local function agree(inputs, answers)
  for question, answer in pairs(inputs) do
    if answers[question] ~= answer then return false end
  end
  return true
end

--- Builds the orders, and tells whether only their code has changed.
---@param run lfx.Run
---@param orders lfx.Order[]
---@param before lfx.Answers
---@param after lfx.Answers
---@return boolean
local function rebuild(run, orders, before, after)
  local cached, records, log = cached_orders.new(run.setting), {}, logs.new()
  for position, order in ipairs(orders) do
    records[position] = cached:record(order)
    local has_budget = order.target.budget and order.target.budget.bytes
    if has_budget or not (records[position] and agree(records[position].inputs, before)) then
      return false
    end
  end
  local options = tables.merged(run.options, { slots = run.plan.project.slots, cached = cached })
  run.compilations = run.compilations + effects.build(orders, log, options)
  if log:failed() or not agree(cached.finish_inputs, after) then return false end
  for position, order in ipairs(orders) do
    local old, new = records[position], cached:record(order)
    if not (new and agree(order.inputs, after) and agree(new.inputs, order.inputs)) then
      return false
    end
    for _, record in ipairs({ old, new }) do
      record.inputs, record.code_key, record.numbering = tables.sorted_keys(record.inputs), nil, nil
    end
    if not are_alike(old, new, {}) then return false end
  end
  return true
end

---@param run lfx.Run
---@param record lfx.BuildRecord
---@param index lfx.PatchIndex
---@param kept lfx.KeptOrder[]
---@return lfx.File[][]?
local function bundles_of(run, record, index, kept)
  local fields, wanted = run.plan.project.fields, {}
  local most = fields and fields.value.budget and fields.value.budget.bytes or math.huge
  for number, platform in ipairs(record.platforms) do
    local path, code_of = ("%s/%s.fxb"):format(run.plan.output, run.plan.recipes[number].name), {}
    for _, effect in ipairs(index.places[number]) do
      code_of[effect.name] = {} -- one that only leads to a fallback has no order
    end
    for _, order in ipairs(kept) do
      if order.recipe == number then code_of[order.name] = order.code end
    end
    local old, read = files.read_bytes(path), {}
    journal.expect(read, path, old or "")
    local bytes = old
      and agree(read, record.outputs)
      and recode(old, index.places[number], code_of, run.options.jobs)
    if not bytes or #bytes > most then return nil end
    wanted[number] = { { path = path, bytes = bytes, role = "an output of " .. platform.name } }
  end
  return wanted
end

--- On success, also brings the record's `inputs` and `patch` up to date.
---@param run lfx.Run
---@param record lfx.BuildRecord
---@param changes lfx.Answers
---@return lfx.File[][]? wanted for each recipe
function patch.apply(run, record, changes)
  local setting, keys = assert(run.setting), assert(record.patch)
  local index = setting.cache:get(keys.index, setting.anchor)
  local numbers = index and readers_of(index, record.inputs, changes)
  if not numbers then return nil end
  local groups, kept, orders, after = {}, {}, {}, tables.merged(record.inputs, changes)
  for position, key in ipairs(keys.groups) do
    groups[position] = setting.cache:get(key, setting.anchor)
    if not groups[position] then return nil end
    table.move(groups[position], 1, #groups[position], #kept + 1, kept)
  end
  for position, number in ipairs(numbers) do
    local target = plain.decode(kept[number].target, setting.anchor)
    orders[position] = { target = target, recipe = run.plan.recipes[kept[number].recipe] }
  end
  if not rebuild(run, orders, record.inputs, after) then return nil end
  local changed_groups = {}
  for position, number in ipairs(numbers) do
    kept[number].code = bundle.pack_code(orders[position].built)
    changed_groups[(number - 1) // ORDERS_A_GROUP + 1] = true
  end
  local wanted = journal.holds(changes) and bundles_of(run, record, index, kept)
  if not wanted then return nil end
  for position in pairs(changed_groups) do
    keys.groups[position] = put(setting, groups[position])
  end
  record.inputs = after
  return wanted
end

return patch
