--- A log gathers the diagnostics of one run, so that it can report all the faults.
local log = {}

---@class lfx.Log
---@field items lfx.Diagnostic[] in the order found; shared with the logs made by `about`
---@field errors integer how many went through this log
---@field private seen table<string, boolean>
---@field private silences table<string, lfx.Silence[]>
---@field private heard lfx.Diagnostic[]?
---@field private parent lfx.Log?
---@field private context table<string, string>
local Log = {}
Log.__index = Log

--- With neither an effect nor a file, it holds everywhere.
---@class lfx.Silence
---@field names string[] of warnings
---@field effect string?
---@field file string? for the warnings of this file that are about no effect

---@param silences table<string, lfx.Silence[]> by the warning's name
---@param d lfx.Diagnostic
---@return boolean
local function is_silenced(silences, d)
  for _, silence in ipairs(d.severity == "warning" and silences[d.name] or {}) do
    if not (silence.effect or silence.file) then return true end
    if d.effect and d.effect == silence.effect then return true end
    if not d.effect and d.file and d.file == silence.file then return true end
  end
  return false
end

---@return lfx.Log
function log.new()
  return setmetatable({ items = {}, errors = 0, seen = {}, context = {}, silences = {} }, Log)
end

--- Drops some warnings, both those logged so far and those to come.
---@param silence lfx.Silence
function Log:silence(silence)
  if self.parent then return self.parent:silence(silence) end
  for _, name in ipairs(silence.names) do
    self.silences[name] = self.silences[name] or {}
    table.insert(self.silences[name], silence)
  end
  for index = silence.names[1] and #self.items or 0, 1, -1 do
    if is_silenced(self.silences, self.items[index]) then table.remove(self.items, index) end
  end
end

--- A log that adds to this one, and marks its diagnostics with an effect or a platform.
---@param context { effect: string?, platform: string? }
---@return lfx.Log
function Log:about(context)
  local child = { items = self.items, errors = 0, seen = self.seen, context = context }
  child.parent = self
  return setmetatable(child, Log)
end

--- A log that adds to this one, and also lists all that it is given, even what this one drops.
---@param heard lfx.Diagnostic[]
---@return lfx.Log
function Log:overheard(heard)
  local child = self:about({})
  child.heard = heard
  return child
end

--- Makes errors of the warnings so far. That of the clip space is a question, not a fault.
function Log:harden()
  for _, d in ipairs(self.items) do
    if d.severity == "warning" and d.name ~= "clip-space" then
      d.severity, self.errors = "error", self.errors + 1
    end
  end
end

--- A fault at one place is listed once, however many effects and platforms meet it.
---@param diagnostic lfx.Diagnostic
function Log:add(diagnostic)
  local d = diagnostic
  d.effect, d.platform = d.effect or self.context.effect, d.platform or self.context.platform
  if d.severity == "error" then self.errors = self.errors + 1 end
  if self.heard then table.insert(self.heard, d) end
  if self.parent then return self.parent:add(d) end
  if is_silenced(self.silences, d) then return end
  local identity = ("%s:%s:%s:%s"):format(d.file or d.effect, d.line, d.column, d.message)
  if not self.seen[identity] then table.insert(self.items, d) end
  self.seen[identity] = true
end

---@param severity "error"|"warning"
---@param place lfx.Place?
---@param message string
---@param help string?
---@return lfx.Diagnostic
local function diagnostic_at(severity, place, message, help)
  local d = { severity = severity, message = message, help = help }
  if place then
    d.file, d.line, d.column, d.length = place.file, place.line, place.column, place.length
  end
  return d
end

---@param place lfx.Place?
---@param message string
---@param help string?
function Log:error(place, message, help)
  self:add(diagnostic_at("error", place, message, help))
end

---@param name string by which users silence it
---@param place lfx.Place?
---@param message string
---@param help string?
function Log:warn(name, place, message, help)
  local d = diagnostic_at("warning", place, message, help)
  d.name = name
  self:add(d)
end

---@return boolean
function Log:failed()
  return self.errors > 0
end

return log
