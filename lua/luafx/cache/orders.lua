--- Fills in orders from the cache. There are three kinds of entry:
---
---   an order's record   the files that its search read, and its lookup tables: saves the search
---   its code            see luafx.cache.code: saves compiling
---   its finished code   saves running a `finish` that has a `finish_version`
local code = require("luafx.cache.code")
local finish = require("luafx.compile.finish")
local journal = require("luafx.files.journal")
local space = require("luafx.search.space")

local orders = {}

---@class lfx.OrderRecord
---@field inputs lfx.Answers
---@field code_key string
---@field numbering string? as the code's entry must have it
---@field built lfx.Built without its variants and pieces
---@field counts lfx.EffectCounts
---@field warnings lfx.Diagnostic[]

---@class lfx.OrderCache
---@field private setting lfx.CacheSetting
---@field cache lfx.Cache
---@field finish_inputs lfx.Answers what the recipes' `finish` have read
---@field private today lfx.Answers
---@field private code_keys table<lfx.Order, string>
local OrderCache = {}
OrderCache.__index = OrderCache

---@param setting lfx.CacheSetting
---@return lfx.OrderCache
function orders.new(setting)
  local self = { setting = setting, cache = setting.cache, today = {}, code_keys = {} }
  self.finish_inputs = {}
  return setmetatable(self, OrderCache)
end

--- Gives an effect's stages other code, and returns what they had.
---@param built lfx.Built
---@param codes { variants: lfx.Variant[]?, pieces: string[]? }[]
---@return { variants: lfx.Variant[], pieces: string[] }[]
local function exchange_code(built, codes)
  local before = {}
  for index, placed in ipairs(space.stages_of(built)) do
    local given = codes[index] or {}
    local stage = placed.stage --[[@as table]]
    before[index] = { variants = stage.variants, pieces = stage.pieces }
    stage.variants, stage.pieces = given.variants, given.pieces
  end
  return before
end

--- Whether the order's recipe allows any caching.
---@param order lfx.Order
---@return boolean
function OrderCache:serves(order)
  return self.setting.recipes[order.recipe].compiling ~= false
end

---@private
---@param order lfx.Order
---@return string
function OrderCache:record_key(order)
  local setting = self.setting
  local compiling = setting.recipes[order.recipe].compiling
  return self.cache:key("order", setting.checkout, setting.options, compiling, order.target)
end

--- The first key is for a `finish` that read no file, and serves every checkout.
---@private
---@param order lfx.Order
---@return string[]
function OrderCache:finished_keys(order)
  local version, code_key = order.recipe.finish_version, self.code_keys[order]
  if not (version and code_key) then return {} end
  local anywhere = self.cache:key("finished", code_key, version, self.setting.scripts)
  return { anywhere, self.cache:key(anywhere, self.setting.checkout) }
end

--- Brings a built order's code to the state in which the recipe's own `finish` leaves it.
---@param order lfx.Order
---@return lfx.Refusal?
function OrderCache:finish(order)
  local read = {}
  local _ <close> = journal.keep_too(read, self.finish_inputs)
  local keys, anchors = self:finished_keys(order), { "", self.setting.anchor }
  for index, key in ipairs(keys) do
    local entry = self.cache:get(key, anchors[index])
    if entry and journal.holds(entry.inputs, self.today) then
      exchange_code(order.built, entry.codes)
      journal.note(entry.inputs)
      return nil
    end
  end
  local entry, refusal = { inputs = read }, finish.by_function(order)
  if refusal then return refusal end
  entry.codes = exchange_code(order.built, {})
  exchange_code(order.built, entry.codes)
  local index = journal.names_files(entry.inputs) and 2 or 1
  if keys[index] then self.cache:put(keys[index], entry, anchors[index]) end
end

--- As luafx.compile.finish has it. The runner keeps an entry for each variant.
---@param list lfx.Order[]
---@param threads lfx.Threads
---@return table<lfx.Order, lfx.Refusal>
function OrderCache:finish_by_compilers(list, threads)
  local _ <close> = journal.keep_too({}, self.finish_inputs)
  local options = { jobs = threads.jobs, progress = threads.progress, cache = self.cache }
  return finish.by_compilers(list, options)
end

--- The order's last record, with its code before any `finish`. Only running a `source_filter` tells
--- what it gives, so such an order has none: it is searched in every build, and finds its code.
---@param order lfx.Order
---@param must_hold boolean?
---@return lfx.OrderRecord?
function OrderCache:record(order, must_hold)
  if order.target.source_filter then return nil end
  ---@type lfx.OrderRecord?
  local record = self.cache:get(self:record_key(order), self.setting.anchor)
  local entry = record
    and (not must_hold or journal.holds(record.inputs, self.today))
    and self.cache:get(record.code_key)
  if not (record and entry) or entry.numbering ~= record.numbering then return nil end
  exchange_code(record.built, entry.stages)
  return record
end

--- Fills in an order without a search, if none of the files that it read has changed.
---@param order lfx.Order
---@param log lfx.Log
---@return boolean
function OrderCache:recall(order, log)
  local record = self:record(order, true)
  if not record then return false end
  order.built, order.counts, order.inputs = record.built, record.counts, record.inputs
  self.code_keys[order] = record.code_key
  journal.note(record.inputs)
  for _, warning in ipairs(record.warnings) do
    log:add(warning)
  end
  return true
end

--- The code that compiling the search would give, and the warnings.
---@param order lfx.Order
---@param search lfx.Search
---@return lfx.StageCode[]?
---@return lfx.Diagnostic[]?
function OrderCache:find_code(order, search)
  self.code_keys[order] = code.key(self.setting, order.recipe, search)
  local entry = self.cache:get(self.code_keys[order])
  if entry then return code.unpack(search, entry) end
end

--- Call it after `find_code`.
---@param order lfx.Order
---@param search lfx.Search
---@param codes lfx.StageCode[]
---@param warnings lfx.Diagnostic[] those since the search
function OrderCache:keep_code(order, search, codes, warnings)
  self.cache:put(self.code_keys[order], code.pack(search, codes, warnings))
end

--- Call it after `find_code`, once the order is built.
---@param order lfx.Order
---@param search lfx.Search
---@param stages lfx.StageCode[]
---@param warnings lfx.Diagnostic[] all of the order's
function OrderCache:keep_record(order, search, stages, warnings)
  order.inputs = search.job:inputs()
  if order.target.source_filter then return end
  local codes = exchange_code(order.built, {})
  self.cache:put(self:record_key(order), {
    inputs = order.inputs,
    code_key = self.code_keys[order],
    numbering = code.numbering(search, stages),
    built = order.built,
    counts = order.counts,
    warnings = warnings,
  }, self.setting.anchor)
  exchange_code(order.built, codes)
end

return orders
