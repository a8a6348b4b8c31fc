--- Small table helpers. Output must not depend on the order of `pairs`, so walk with `sorted`.
local tables = {}

---@param a any
---@param b any
---@return boolean
local function before(a, b)
  local kind = type(a)
  if kind ~= type(b) then return kind < type(b) end
  if kind == "number" or kind == "string" then return a < b end
  return tostring(a) < tostring(b)
end

--- Booleans, then numbers, then strings.
---@param map table
---@return any[]
function tables.sorted_keys(map)
  local keys, only_strings = {}, true
  for key in next, map do
    keys[#keys + 1] = key
    only_strings = only_strings and type(key) == "string"
  end
  table.sort(keys, not only_strings and before or nil)
  return keys
end

--- `pairs`, in the order of the keys.
---@generic K, V
---@param map table<K, V>
---@return fun(): K, V
function tables.sorted(map)
  local keys, index = tables.sorted_keys(map), 0
  return function()
    index = index + 1
    return keys[index], map[keys[index]]
  end
end

--- A new table with the entries of both; those of `over` win.
---@param under table?
---@param over table?
---@return table
function tables.merged(under, over)
  local result = {}
  for _, source in ipairs({ under or {}, over or {} }) do
    for key, value in pairs(source) do
      result[key] = value
    end
  end
  return result
end

--- A new list with the items of both.
---@param first any[]?
---@param second any[]?
---@return any[]
function tables.joined(first, second)
  first, second = first or {}, second or {}
  return table.move(second, 1, #second, #first + 1, table.move(first, 1, #first, 1, {}))
end

---@param list any[]
---@param item any
---@return integer?
function tables.index_of(list, item)
  for index = 1, #list do
    if list[index] == item then return index end
  end
end

--- Whether it is a table whose keys are just 1 to its length.
---@param value any
---@return boolean
function tables.is_list(value)
  if type(value) ~= "table" then return false end
  local count = 0
  for _ in next, value do
    count = count + 1
    if rawget(value, count) == nil then return false end
  end
  return true
end

return tables
