--- A domain may be a function, but it takes two names and gives a list. So a build's record holds
--- its calls, and the next build makes them again and compares, without running any effect file.
local schema = require("luafx.schema")
local scripts = require("luafx.cache.scripts")
local tables = require("luafx.util.tables")

local domains = {}

---@class lfx.DomainCall
---@field domain integer
---@field effect string
---@field platform string
---@field result string|false its identity

---@class lfx.DomainCalls
---@field made lfx.DomainCall[] by this build's planning, in order
---@field package functions function[]
---@field private early any[][] results that `repeat_all` got, so that no call is made twice
local Calls = {}
Calls.__index = Calls

--- From now on, the plan's functions note their calls.
---@param plan lfx.BuildPlan
---@return lfx.DomainCalls
function domains.listen(plan)
  local self = setmetatable({ made = {}, functions = {}, early = {} }, Calls)
  for _, owner in ipairs(tables.joined({ plan.project }, plan.recipes)) do
    for _, entry in tables.sorted(schema.parts(owner.fields, "domains")) do
      local number = #self.functions + 1
      if type(entry.value) == "function" then
        self.functions[number] = entry.value
        entry.value = function(effect, platform)
          return self:make(number, effect, platform)
        end
      end
    end
  end
  return self
end

---@package
---@param number integer
---@param effect string
---@param platform string
---@return any
function Calls:make(number, effect, platform)
  local early = self.early[#self.made + 1]
  local result = (early or { self.functions[number](effect, platform) })[1]
  local call = { domain = number, effect = effect, platform = platform }
  self.made[#self.made + 1], call.result = call, scripts.identify(result)
  return result
end

---@return boolean
function Calls:has_functions()
  return self.functions[1] ~= nil
end

--- Whether the functions still give the same. Call it only if planning would make these very calls,
--- up to the first whose result differs.
---@param calls lfx.DomainCall[]
---@return boolean
function Calls:repeat_all(calls)
  for position, call in ipairs(calls) do
    local finished, result = pcall(self.functions[call.domain], call.effect, call.platform)
    if not finished then return false end
    -- A function may hand out one table again and again, with other contents.
    local identity = scripts.identify(result)
    self.early[position] =
      { identity and type(result) == "table" and tables.merged(result) or result }
    if not identity or identity ~= call.result then return false end
  end
  return true
end

return domains
