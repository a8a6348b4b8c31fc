--- Shows how the code of two assignments differs. Neither has to be among those that are built.
local diff = require("luafx.explain.diff")
local explain = require("luafx.explain")
local json = require("luafx.util.json")
local logs = require("luafx.log")
local searches = require("luafx.search")
local spelling = require("luafx.util.spelling")
local tables = require("luafx.util.tables")
local targets = require("luafx.project.targets")
local typed_keys = require("luafx.usage.keys")

local compare = {}

---@alias lfx.TypedKey { name: string, value: string }

---@param key lfx.Key
---@param typed string
---@param log lfx.Log
---@return lfx.Value?
local function value_of(key, typed, log)
  local value = typed_keys.value_of(key, typed)
  if value ~= nil then return value end
  log:error(nil, ("%s cannot be '%s'"):format(key.name, typed), typed_keys.help(key))
end

--- Domains that fix every key: at its setting, or else at its default.
---@param target lfx.Target
---@param settings lfx.TypedKey[]
---@param log lfx.Log
---@return table<string, lfx.Value[]>
local function domains_of(target, settings, log)
  local domains, keys = {}, {}
  for _, key in ipairs(target.keys) do
    keys[key.name], domains[key.name] = key, { key.values[key.default] }
  end
  for _, setting in ipairs(settings) do
    if keys[setting.name] then
      domains[setting.name] = { value_of(keys[setting.name], setting.value, log) }
    else
      local help = spelling.help(setting.name, tables.sorted_keys(keys), "keys")
      log:error(nil, ("effect '%s' has no key '%s'"):format(target.name, setting.name), help)
    end
  end
  return domains
end

---@param settings lfx.TypedKey[]
---@return string
local function label_of(settings)
  local words = {}
  for i, setting in ipairs(settings) do
    words[i] = setting.name .. "=" .. setting.value
  end
  return words[1] and table.concat(words, " ") or "the defaults"
end

---@param plan lfx.BuildPlan of one effect on one platform
---@param settings lfx.TypedKey[]
---@param parent_log lfx.Log
---@return lfx.Search?
local function search_at(plan, settings, parent_log)
  local order, log = plan.orders[1], parent_log:about({})
  local domains = domains_of(order.target, settings, log)
  if log:failed() then return nil end
  -- Warnings about an effect with every key fixed would mislead.
  local own_log = logs.new()
  local loaded = targets.load(plan.project, { order.recipe }, own_log, { domains = domains })
  local search = searches.run(loaded[order.recipe.name], own_log)[1]
  for _, d in ipairs(own_log.items) do
    if search and search.allowed == 0 then
      d.message, d.help =
        "this rule forbids " .. label_of(settings), "also set the rule's other keys"
    end
    if d.severity == "error" then log:add(d) end
  end
  return not log:failed() and search or nil
end

---@param search lfx.Search
---@return string
local function states_of(search)
  local all, positions = {}, search:example_positions(search.allowed)
  for _, passes in ipairs(search.states) do
    for _, choice in ipairs(passes) do
      table.insert(all, choice.values[search.job:at(choice.diagram, positions)])
    end
  end
  return json.encode(all) .. "\n"
end

---@param plan lfx.BuildPlan of one effect on one platform
---@param from lfx.TypedKey[]
---@param to lfx.TypedKey[]
---@param log lfx.Log
---@return { part: string, diff: string }[]? for each stage, and then for the render states
function compare.parts(plan, from, to, log)
  local old, new = search_at(plan, from, log), search_at(plan, to, log)
  if not (old and new) then return nil end
  local parts = {}
  local function add(part, before, after)
    local hunks, names = diff.unified(before, after), "--- %s, %s\n+++ %s, %s\n"
    names = names:format(part, label_of(from), part, label_of(to))
    table.insert(parts, { part = part, diff = hunks ~= "" and names .. hunks or "" })
  end
  for i, shader in ipairs(old.shaders) do
    add(explain.label(old, shader), old:source(shader, 1), new:source(new.shaders[i], 1))
  end
  add("render states", states_of(old), states_of(new))
  return parts
end

return compare
