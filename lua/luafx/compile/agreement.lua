--- Checks that a pass's vertex stage supplies what its fragment stage reads. It works on the sets
--- of assignments that have each input and output, and never on pairs of variants.
local tables = require("luafx.util.tables")

local agreement = {}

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

--- Locations decide where both have one. Otherwise names do.
---@param output lfx.SourceResource
---@param input lfx.SourceResource
---@return boolean
function agreement.feeds(output, input)
  if output.kind ~= "output" then return false end
  if output.slot and input.slot then return output.slot == input.slot end
  return output.name == input.name
end

---@param vertex lfx.CompiledStage
---@param input lfx.SourceResource
---@return table<lfx.Interface, string> supplied the wrong type, or "" for none, where it is amiss
local function shortfalls(vertex, input)
  local types, wanted = {}, type_of(input.field)
  for number, output in ipairs(vertex.described.resources) do
    types[number] = agreement.feeds(output, input) and type_of(output.field) or nil
  end
  local found = {}
  for _, interface in ipairs(vertex.described.interfaces) do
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
---@return string message
---@return string help
local function wording(input, supplied)
  if supplied ~= "" then
    local message = "'%s' is %s here, but %s in the vertex shader"
    return message:format(input.name, type_of(input.field), supplied),
      "give it one type in both stages"
  end
  local where = input.slot and (" at location %d"):format(input.slot) or ""
  return ("the fragment shader reads '%s'%s, which the vertex shader does not supply"):format(
    input.name,
    where
  ),
    "declare it as an output of the vertex shader, under the same keys"
end

---@param vertex lfx.CompiledStage
---@param fragment lfx.CompiledStage
---@param log lfx.Log
function agreement.check(vertex, fragment, log)
  local job = vertex.search.job
  for number, input in ipairs(fragment.described.resources) do
    local found, kinds = input.kind == "input" and shortfalls(vertex, input) or {}, {}
    for _, supplied in pairs(found) do
      kinds[supplied] = true
    end
    for supplied in tables.sorted(kinds) do
      local amiss = vertex:where(function(interface)
        return found[interface] == supplied
      end)
      local when = job:both(amiss, fragment:having(number))
      if when ~= 0 then
        local message, help = wording(input, supplied)
        fragment:report(log, { name = input.name, when = when, message = message, help = help })
      end
    end
  end
end

return agreement
