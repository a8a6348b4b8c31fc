--- Checks that a stage supplies what the next one reads. It works on the sets of assignments that
--- have each input and output, and never on pairs of variants.
local stage_list = require("luafx.util.stages")
local tables = require("luafx.util.tables")

local agreement = {}

local QUALIFIERS = { patch = "patch", per_primitive = "perprimitiveEXT" }

---@param field lfx.Field
---@return string as GLSL would write it; a struct or a block lists its members
local function type_of(field)
  local length = field.array_length ~= 0 and ("[%d]"):format(field.array_length) or ""
  if not field.members then return field.type .. length end
  if field.members[1].name == "" then return type_of(field.members[1]) .. length end
  local members = {}
  for i, member in ipairs(field.members) do
    members[i] = ("%s %s;"):format(type_of(member), member.name)
  end
  return ("{ %s }%s"):format(table.concat(members, " "), length)
end

--- With `patch` or the like in front, if it has that.
---@param resource lfx.SourceResource
---@return string
local function declared_type(resource)
  if resource.is_hlsl and resource.note then return resource.note end
  local qualifier = QUALIFIERS[resource.note]
  return (qualifier and qualifier .. " " or "") .. type_of(resource.field)
end

--- HLSL may read the first components of a vector.
---@param output lfx.SourceResource
---@param input lfx.SourceResource
---@return boolean
local function covers(output, input)
  if not (output.is_hlsl and input.is_hlsl and output.note and input.note) then return false end
  local supplied, wanted = output.note:match("%d$") or "1", input.note:match("%d$") or "1"
  return output.field.type == input.field.type and supplied >= wanted
end

--- Locations decide where both have one. Otherwise names do.
---@param output lfx.SourceResource
---@param input lfx.SourceResource
---@return boolean
function agreement.feeds(output, input)
  if output.kind ~= "output" then return false end
  if output.note == "task_payload" or input.note == "task_payload" then
    return output.note == input.note
  end
  if output.slot and input.slot then return output.slot == input.slot end
  return output.name == input.name
end

---@param earlier lfx.CompiledStage
---@param input lfx.SourceResource
---@return table<lfx.Interface, string> supplied the wrong type, or "" for none, where it is amiss
local function shortfalls(earlier, input)
  local types, wanted = {}, declared_type(input)
  for number, output in ipairs(earlier.described.resources) do
    if agreement.feeds(output, input) then
      types[number] = covers(output, input) and wanted or declared_type(output)
    end
  end
  local found = {}
  for _, interface in ipairs(earlier.described.interfaces) do
    local supplied = ""
    for _, number in ipairs(interface) do
      if supplied ~= wanted then supplied = types[number] or supplied end
    end
    found[interface] = supplied ~= wanted and supplied or nil
  end
  return found
end

---@param input lfx.SourceResource
---@param supplied string
---@param from string the stages, in words
---@param to string
---@return string message
---@return string help
local function wording(input, supplied, from, to)
  if supplied ~= "" then
    local message = "'%s' is %s here, but %s in the %s shader"
    return message:format(input.name, declared_type(input), supplied, from),
      "give it one type in both stages"
  end
  local where = input.slot and (" at location %d"):format(input.slot) or ""
  local message = "the %s shader reads '%s'%s, which the %s shader does not supply"
  return message:format(to, input.name, where, from),
    ("declare it as an output of the %s shader, under the same keys"):format(from)
end

---@param earlier lfx.CompiledStage
---@param later lfx.CompiledStage
---@param log lfx.Log
function agreement.check(earlier, later, log)
  local job = earlier.search.job
  local from, to =
    stage_list.in_words(earlier.shader.stage), stage_list.in_words(later.shader.stage)
  for number, input in ipairs(later.described.resources) do
    local found, kinds = input.kind == "input" and shortfalls(earlier, input) or {}, {}
    for _, supplied in pairs(found) do
      kinds[supplied] = true
    end
    for supplied in tables.sorted(kinds) do
      local amiss = earlier:where(function(interface)
        return found[interface] == supplied
      end)
      local when = job:both(amiss, later:having(number))
      if when ~= 0 then
        local message, help = wording(input, supplied, from, to)
        later:report(log, { name = input.name, when = when, message = message, help = help })
      end
    end
  end
end

return agreement
