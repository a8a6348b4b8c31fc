--- Lists the macros of a stage: the project's, the effect's, the stage's, the recipe's and ours.
local effect = require("luafx.effect")
local faults = require("luafx.script.faults")
local logs = require("luafx.log")
local schema = require("luafx.schema")
local tables = require("luafx.util.tables")
local types = require("luafx.schema.types")
local values = require("luafx.util.values")

local defines = {}

---@param value lfx.Value
---@return lfx.Case[]
local function constant(value)
  return { { where = {}, value = values.macro_text(value) } }
end

---@param entry lfx.Entry a function
---@param define lfx.Define
---@return lfx.Job
local function job_for(entry, define)
  local job = { spot = entry.spot }
  function job.ask(k)
    local value, log = entry.value(k) or false, logs.new()
    if not schema.check(types.value, value, entry.spot, log) then faults.raise(log.items[1]) end
    if type(value) == "string" then define.gives_text = true end
    return values.macro_text(value)
  end
  function job.done(cases)
    define.cases = cases
  end
  return job
end

--- A function that lists one stage's defines. Those that are functions of the keys get their cases
--- from a job, which it adds to `jobs` once however many stages share the define.
---@param recipe lfx.Recipe
---@param jobs lfx.Job[]
---@return fun(stage: lfx.StageName, layers: table<string, lfx.Entry>[]): lfx.Define[]
function defines.lister(recipe, jobs)
  local made = {}
  local function define_of(entry)
    if not made[entry] then
      local is_function = type(entry.value) == "function"
      made[entry] = { name = entry.spot.key, cases = is_function and {} or constant(entry.value) }
      if is_function then table.insert(jobs, job_for(entry, made[entry])) end
    end
    return made[entry]
  end

  return function(stage, layers)
    local ours = { ["LUAFX_" .. stage:upper()] = true }
    for _, platform in ipairs(recipe.lineage) do
      ours["LUAFX_PLATFORM_" .. platform:upper():gsub("%W", "_")] = true
    end
    -- Only a macro's last definition counts, and an earlier one must not make a key read.
    local ordered, last, list = {}, {}, {}
    for _, layer in ipairs(tables.joined(layers, { schema.parts(recipe.fields, "defines") })) do
      for name, entry in tables.sorted(layer) do
        table.insert(ordered, entry)
        last[effect.macro_name(name)] = entry
      end
    end
    for _, entry in ipairs(ordered) do
      local name = effect.macro_name(entry.spot.key)
      if last[name] == entry and not ours[name] then table.insert(list, define_of(entry)) end
    end
    for name in tables.sorted(ours) do
      table.insert(list, { name = name, cases = constant(true) })
    end
    return list
  end
end

return defines
