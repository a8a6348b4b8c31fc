--- The part of Lua's library that effect files get: nothing that reaches outside, escapes the
--- limits, or differs from run to run. Orders and addresses differ, so what shows them is replaced.
local faults = require("luafx.script.faults")
local patience = require("luafx.script.patience")
local tables = require("luafx.util.tables")

local library = {}

local HAS_ADDRESS = { table = true, ["function"] = true }

---@param map table
---@return any[]
local function ordered_keys(map)
  if type(map) ~= "table" then error("pairs and next take a table, not " .. type(map), 0) end
  for key in next, map do
    if HAS_ADDRESS[type(key)] then error("a table whose keys are tables has no order", 0) end
  end
  return tables.sorted_keys(map)
end

--- For each table being walked, its keys and their positions.
local walks = setmetatable({}, { __mode = "k" })

---@param map table
---@param key any
---@return any key
---@return any value
local function sorted_next(map, key)
  local walk = key ~= nil and walks[map] or nil
  if not (walk and walk.positions[key]) then
    walk = { keys = ordered_keys(map), positions = {} }
    for position, each in ipairs(walk.keys) do
      walk.positions[each] = position
    end
    walks[map] = walk
  end
  local from = key == nil and 0 or walk.positions[key] or error("invalid key to 'next'", 0)
  for position = from + 1, #walk.keys do
    local value = rawget(map, walk.keys[position])
    if value ~= nil then return walk.keys[position], value end
  end
  return nil
end

---@param value any
---@param event string
---@return any
local function metamethod(value, event)
  local meta = type(value) == "table" and debug.getmetatable(value)
  return meta and rawget(meta, event)
end

local function sorted_pairs(map)
  if metamethod(map, "__pairs") then return pairs(map) end
  if type(map) ~= "table" then error("pairs takes a table, not " .. type(map), 0) end
  return sorted_next, map, nil
end

local function without_address(value)
  if HAS_ADDRESS[type(value)] and not metamethod(value, "__tostring") then return type(value) end
  return value
end

local function plain_tostring(value)
  return tostring(without_address(value))
end

local function plain_format(pattern, ...)
  local arguments = table.pack(...)
  for index = 1, arguments.n do
    arguments[index] = without_address(arguments[index])
  end
  for letter in string.gmatch(pattern, "%%[-+ #%d.]*(.)") do
    if letter == "p" then error("an effect file cannot format an address", 0) end
  end
  return string.format(pattern, table.unpack(arguments, 1, arguments.n))
end

--- Lua's own sort picks some pivots by the clock, which reorders items that compare equal.
local function stable_sort(list, less)
  less = less or function(a, b)
    return a < b
  end
  local function sort(first, last)
    if first >= last then return end
    local middle = (first + last) // 2
    sort(first, middle)
    sort(middle + 1, last)
    local left, taken, right = table.move(list, first, middle, 1, {}), 0, middle + 1
    while first + taken <= middle do
      local to = first + taken + right - middle - 1
      if right <= last and less(list[right], left[taken + 1]) then
        list[to], right = list[right], right + 1
      else
        list[to], taken = left[taken + 1], taken + 1
      end
    end
  end
  sort(1, #list)
end

--- Finalizers would run outside the limits, and weak tables show when the collector ran.
local function plain_setmetatable(value, meta)
  for _, event in ipairs({ "__gc", "__close", "__mode" }) do
    if type(meta) == "table" and rawget(meta, event) ~= nil then
      error("an effect file cannot use " .. event, 0)
    end
  end
  return setmetatable(value, meta)
end

--- The metatable of strings is shared with luafx itself.
local function table_metatable(value)
  return type(value) == "table" and getmetatable(value) or nil
end

local function pass_on_no_memory(finished, ...)
  if finished then return true, ... end
  if ... == faults.NO_MEMORY then error(faults.NO_MEMORY, 0) end
  return false, faults.plain((...))
end

local function limited_pcall(...)
  return pass_on_no_memory(pcall(...))
end

--- A real handler would run with the time limit's hook turned off.
local function limited_xpcall(body, handler, ...)
  local results = table.pack(limited_pcall(body, ...))
  if results[1] then return table.unpack(results, 1, results.n) end
  return false, (select(2, limited_pcall(handler, results[2])))
end

--- Standard output is for results.
local function print_to_stderr(...)
  local words = table.pack(...)
  for index = 1, words.n do
    words[index] = plain_tostring(words[index])
  end
  io.stderr:write(table.concat(words, "\t"), "\n")
end

local MODULES = {
  math = tables.merged(math),
  string = tables.merged(tables.merged(string, patience.string), { format = plain_format }),
  table = tables.merged(tables.merged(table, patience.table), { sort = stable_sort }),
  utf8 = tables.merged(utf8),
}
MODULES.math.random, MODULES.math.randomseed, MODULES.string.dump = nil, nil, nil

local FUNCTIONS = {
  _VERSION = _VERSION,
  assert = assert,
  error = error,
  getmetatable = table_metatable,
  ipairs = ipairs,
  next = sorted_next,
  pairs = sorted_pairs,
  pcall = limited_pcall,
  print = print_to_stderr,
  rawequal = rawequal,
  rawget = rawget,
  rawlen = rawlen,
  rawset = rawset,
  select = select,
  setmetatable = plain_setmetatable,
  tonumber = tonumber,
  tostring = plain_tostring,
  type = type,
  xpcall = limited_xpcall,
}

--- What `("").name` finds while an effect runs.
library.string_methods = MODULES.string

--- A fresh set of globals, which its file may change as it likes.
---@return table
function library.globals()
  local globals = tables.merged(FUNCTIONS)
  for name, module in pairs(MODULES) do
    globals[name] = tables.merged(module)
  end
  globals._G = globals
  return globals
end

return library
