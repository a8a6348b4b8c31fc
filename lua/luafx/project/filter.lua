--- Calls the project's `source_filter`, once for each text, and checks what it gives.
local faults = require("luafx.script.faults")
local journal = require("luafx.files.journal")
local paths = require("luafx.util.paths")

local filter = {}

--- Gives the text to use for a file, or nil and why there is none.
---@alias lfx.SourceFilter fun(text: string, file: string): string?, string?

---@param own function
---@param text string
---@param path string
---@return string?
---@return string? problem
local function call(own, text, path)
  local finished, result, why = xpcall(own, faults.locate, text, path)
  if not finished then
    local fault = type(result) == "table" and result or { message = result }
    local place = fault.file and (" at %s:%s"):format(fault.file, fault.line or 1) or ""
    return nil, ("source_filter failed%s: %s"):format(place, fault.message)
  end
  if result == nil and type(why) == "string" then return nil, "source_filter says: " .. why end
  if result == nil then return text end
  if type(result) ~= "string" then
    return nil, ("source_filter gave a %s, not text"):format(type(result))
  end
  if result:find("\0", 1, true) then return nil, "source_filter gave text with a zero byte" end
  -- It may have pasted in a file that it read as bytes.
  return (result:gsub("\r\n?", "\n"):gsub("\239\187\191", ""))
end

---@param own function the project's
---@param root string
---@return lfx.SourceFilter
function filter.new(own, root)
  local known = {}
  return function(text, file)
    local path = paths.join(paths.way(root, paths.folder(file)), paths.name(file))
    local entry = known[path]
    if entry and entry.text == text then
      journal.note(entry.inputs)
    else
      entry = { text = text, inputs = {} }
      local _ <close> = journal.keep_too(entry.inputs)
      entry.result, entry.problem = call(own, text, path)
      known[path] = entry
    end
    return entry.result, entry.problem
  end
end

return filter
