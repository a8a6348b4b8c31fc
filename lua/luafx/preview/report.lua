--- Words what the viewer says it drew, and what it had to guess.
local spelling = require("luafx.util.spelling")
local tables = require("luafx.util.tables")
local wording = require("luafx.log.wording")

local report = {}

local WIDEST_NAME = 40

--- The viewer's lines by their first word. Each is a map from the second word to the third.
---@alias lfx.ViewerReport table<string, table<string, string>>

---@param output string
---@return lfx.ViewerReport
function report.parse(output)
  local said = { driver = {}, guess = {}, unknown = {}, name = {}, technique = {}, targets = {} }
  for kind, name, rest in output:gmatch("(%a+)\t([^\t\n]*)\t?([^\n]*)") do
    if said[kind] then said[kind][name] = rest end
  end
  return said
end

--- As the runtime compares names, and with no index.
---@param name string
---@return string
local function folded(name)
  return (name:gsub("%[%d*%]%.", "[]."):gsub("[ .]", "_"))
end

--- A misspelt name would otherwise pass for a uniform that makes no difference.
---@param said lfx.ViewerReport
---@param given table<string, any>
---@param target lfx.Target
---@param log lfx.Log
function report.warn_of_unused(said, given, target, log)
  local names, known = tables.sorted_keys(said.name), {}
  for _, variable in ipairs(target.variables or {}) do
    names[#names + 1] = variable.alias
  end
  for _, variable in tables.sorted(target.ties or {}) do
    table.insert(names, variable)
  end
  for _, name in ipairs(names) do
    known[folded(name)] = true
  end
  for name in tables.sorted(given) do
    if not known[folded(name)] then
      local message = ("nothing that was drawn is named '%s'"):format(name)
      log:warn("unused-variable", nil, message, spelling.help(name, names, "uniforms"))
    end
  end
end

---@param heading string
---@param notes table<string, string>
---@param lines string[]
local function add_notes(heading, notes, lines)
  local width = 0
  for name in pairs(notes) do
    width = math.min(math.max(width, #name), WIDEST_NAME)
  end
  lines[#lines + 1] = next(notes) and heading or nil
  for name, what in tables.sorted(notes) do
    table.insert(lines, ("  %-" .. width .. "s  %s"):format(name, what))
  end
end

---@param said lfx.ViewerReport
---@param subject lfx.Subject
---@param output string
---@param count string? what a sheet shows
---@return string
function report.text(said, subject, output, count)
  local name, maps = subject.setup or subject.target.name, tonumber((next(said.targets))) or 0
  local lines = {
    ("%s: %s for %s, drawn by %s"):format(output, name, subject.recipe.name, (next(said.driver))),
  }
  lines[#lines + 1] = count
  lines[#lines + 1] = maps > 0 and wording.counted(maps, "shadow map") or nil
  for effect, technique in tables.sorted(said.technique) do
    local is_named = technique ~= "" and not tonumber(technique)
    if is_named or subject.setup or effect ~= name then
      local which = is_named and (", technique '%s'"):format(technique) or ""
      table.insert(lines, ("used: %s%s"):format(effect, which))
    end
  end
  add_notes("guessed:", said.guess, lines)
  add_notes("could not guess:", said.unknown, lines)
  return table.concat(lines, "\n") .. "\n"
end

return report
