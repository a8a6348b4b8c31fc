--- Chooses the entry points that a draft for HLSL starts at.
local spelling = require("luafx.util.spelling")
local tables = require("luafx.util.tables")

local entries = {}

--- How many of a fragment shader's inputs a vertex shader does not write.
---@param vertex lfx.EntryPoint
---@param fragment lfx.EntryPoint
---@return integer
local function missing_inputs(vertex, fragment)
  local count = 0
  for semantic in pairs(fragment.inputs) do
    count = count + ((vertex.outputs[semantic] or semantic:find("^SV_")) and 0 or 1)
  end
  return count
end

--- The pair of a technique's first pass, or else the first of those that fit best.
---@param vertices lfx.EntryPoint[]
---@param fragments lfx.EntryPoint[]
---@return lfx.EntryPoint[]
local function best_pair(vertices, fragments)
  local best, lowest = nil, math.huge
  for _, vertex in ipairs(vertices) do
    for _, fragment in ipairs(fragments) do
      local pass = vertex.pass and fragment.pass and math.max(vertex.pass, fragment.pass)
      local cost = pass and -1 / pass or missing_inputs(vertex, fragment)
      if cost < lowest then
        best, lowest = { vertex, fragment }, cost
      end
    end
  end
  return best or { vertices[1] or fragments[1] }
end

---@param all lfx.EntryPoint[]
---@return string[]
local function names_of(all)
  local names = {}
  for _, entry in ipairs(all) do
    names[#names + 1] = not tables.index_of(names, entry.name) and entry.name or nil
  end
  return names
end

--- A stage that `wanted` leaves open is still filled, if it can go with the others.
---@param all lfx.EntryPoint[] each with its stage
---@param wanted string[] names from the command line
---@param log lfx.Log
---@return lfx.EntryPoint[] chosen
---@return string[] others the names of the rest
function entries.choose(all, wanted, log)
  local of, asked, names = { vertex = {}, fragment = {}, compute = {} }, {}, names_of(all)
  for _, name in ipairs(wanted) do
    if not tables.index_of(names, name) then
      local help = spelling.help(name, names, "entry points")
      log:error(nil, ("there is no entry point '%s'"):format(name), help)
    end
    for _, entry in ipairs(all) do
      local rival = entry.name == name and asked[entry.stage]
      if rival and rival ~= name then
        local message = ("'%s' and '%s' are both %s shaders"):format(rival, name, entry.stage)
        log:error(nil, message, "an effect has one of each stage; run 'luafx init' for each effect")
      end
      asked[entry.stage] = entry.name == name and name or asked[entry.stage]
    end
  end
  for _, entry in ipairs(all) do
    if (asked[entry.stage] or entry.name) == entry.name then
      table.insert(of[entry.stage], entry)
    end
  end
  local draws = asked.vertex or asked.fragment or not asked.compute and of.fragment[1]
  local chosen = (draws or not of.compute[1]) and best_pair(of.vertex, of.fragment) or {}
  if asked.compute or not chosen[1] then table.insert(chosen, of.compute[1]) end
  for _, name in ipairs(names_of(chosen)) do
    table.remove(names, tables.index_of(names, name))
  end
  return chosen, names
end

return entries
