--- Decides what each macro that the shaders never define should be: a flag, a number or a choice.
---
---   #ifdef A, defined(A)        a flag
---   #if A                       { 0, 1 }
---   #if A == 1, #if A == 2      those numbers, and one other
---   #if A > 0                   a number, with a domain on both sides of each comparison
---   #if A == B, #if A == C      a choice, with a define for each name, and A_OTHER for the rest
---   A in code                   1 as a size, a bound or a count, else 1.0; also false if it is
---                               used only under its own #ifdef
---   A after case, == or !=      a define with a number that no other such name has
---   A as a function or a type   a define for the user to fill in
local KNOWN = require("luafx.scaffold.constants")
local tables = require("luafx.util.tables")

local guess = {}

---@class lfx.Guess
---@field keys { name: string, value: lfx.Value|lfx.Value[], note: string? }[] sorted
---@field defines { name: string, value: lfx.Value }[]
---@field domains { name: string, value: integer[] }[]
---@field unknown string[] macros for which there is no guess
---@field guesses string[] macros whose values reach the code, and which only the engine can know

local COUNTING = { "COUNT", "NUM", "MAX", "SIZE", "OFFSET", "INDEX", "SAMPLES", "STEPS" }
local NEUTRAL = { "NONE", "OFF", "DEFAULT", "OPAQUE", "BASIC", "DISABLED" }

---@param name string
---@return boolean
local function counts_something(name)
  for word in name:upper():gmatch("%u+") do
    if tables.index_of(COUNTING, word) then return true end
  end
  return false
end

---@param use lfx.NameUse
---@return boolean
local function is_open(use)
  local name = use.name
  return not (use.is_declared or name:find("^GL_") or name:find("^LUAFX_") or name:find("^__"))
end

--- Of two undefined names that are compared, the key is the one that meets more others.
---@param use lfx.NameUse
---@param other lfx.NameUse
---@return boolean
local function is_key_beside(use, other)
  if not is_open(other) then return true end
  local more = #use.equals + #use.numbers - #other.equals - #other.numbers
  if more == 0 then more = use.left_sides - other.left_sides end
  return more > 0 or more == 0 and use.name < other.name
end

--- The value that means "nothing special" comes first, as the default.
---@param use lfx.NameUse
---@param found lfx.Survey
---@param constants table<string, integer>
---@param result lfx.Guess
---@return lfx.Value[]
---@return string? note
local function choice_of(use, found, constants, result)
  local values, neutral, undefined = tables.joined(use.equals, use.numbers), nil, {}
  for at, name in ipairs(use.equals) do
    local rest = name:sub(1, #use.name) == use.name and name:sub(#use.name + 1) or name:match("_.*")
    neutral = neutral or tables.index_of(NEUTRAL, (rest or name):upper():match("^_?(.*)")) and at
    if is_open(found.by_name[name]) and not constants[name] then table.insert(undefined, name) end
  end
  if neutral then table.insert(values, 1, table.remove(values, neutral)) end
  local other = (undefined[1] or not values[2]) and use.name .. "_OTHER"
  if other then table.insert(values, neutral and #values + 1 or 1, other) end
  -- Numbers that the source gives to its own constants are unknown here, but are seldom negative.
  local has_own = #undefined < #use.equals
  local number, taken = has_own and -1 or 0, tables.joined(use.numbers)
  for _, value in ipairs(values) do
    taken[#taken + 1] = constants[value]
  end
  for _, value in ipairs(values) do
    if value == other or tables.index_of(undefined, value) then
      while tables.index_of(taken, number) do
        number = number + (has_own and -1 or 1)
      end
      constants[value], taken[#taken + 1] = number, number
      table.insert(result.defines, { name = value, value = number })
    end
  end
  return values, other and other .. " stands for any value that no condition names" or nil
end

--- One value for each outcome of the name's conditions, rising.
---@param use lfx.NameUse
---@return integer[]
local function numbers_of(use)
  local numbers = tables.joined(use.numbers)
  local function add(number)
    if not tables.index_of(numbers, number) then table.insert(numbers, number) end
  end
  if use.is_truth then
    add(0)
    add(1)
  end
  if numbers[1] and not use.is_counted then add(numbers[2] and 0 or numbers[1] == 0 and 1 or 0) end
  table.sort(numbers)
  if use.is_counted and numbers[1] == -1 and numbers[2] then table.remove(numbers, 1) end
  return numbers
end

---@param use lfx.NameUse
---@param found lfx.Survey
---@param result lfx.Guess
---@return lfx.Value|lfx.Value[]
---@return string? note
local function plain_key(use, found, result)
  local numbers = numbers_of(use)
  local has_value = use.in_code or use.is_counted or use.numbers[1]
  if not has_value then return use.is_truth and not use.is_present and { 0, 1 } or false end
  local is_optional = use.is_present and not use.is_unguarded
  if not numbers[1] then
    local is_whole = use.is_integer or use.is_counted or counts_something(use.name)
    local value = is_whole and 1 or 1.0
    local lesser = found.by_name[use.exceeds]
    if lesser and is_open(lesser) and not lesser.is_tested then value = value + 1 end
    if use.in_code then table.insert(result.guesses, use.name) end
    return is_optional and { false, value } or value, "a guess"
  end
  if is_optional then return tables.joined({ false }, numbers) end
  if not use.is_counted then return numbers end
  table.insert(result.domains, { name = use.name, value = numbers })
  return numbers[#numbers], "its conditions tell apart " .. table.concat(numbers, ", ")
end

--- Gives each label a number that no other label has, so that no branch hides another.
---@param found lfx.Survey
---@param constants table<string, integer>
---@param labels lfx.NameUse[]
---@param result lfx.Guess
local function number_labels(found, constants, labels, result)
  local taken, number = {}, 0
  for _, word in ipairs(found.labels) do
    local numeral = (found.numerals[word] or word):gsub("[uU]$", "")
    taken[constants[word] or tonumber(numeral) or 0] = true
  end
  for _, use in ipairs(labels) do
    repeat
      number = number + 1
    until not taken[number]
    local is_float, is_unsigned = use.label_of:find("^[fvd]"), use.label_of:find("^u[iv]")
    local value = is_unsigned and number .. "u" or is_float and number + 0.0 or number
    table.insert(result.defines, { name = use.name, value = value, note = "a guess" })
    table.insert(result.guesses, use.name)
  end
end

--- Moves each count that conditions compare to its lowest value, which turns the least code on.
---@param result lfx.Guess
---@param found lfx.Survey
function guess.lower_counts(result, found)
  local domains = {}
  for _, domain in ipairs(result.domains) do
    -- The size of an array cannot be 0.
    domains[domain.name] = not found.by_name[domain.name].is_unguarded and domain.value or nil
  end
  for _, key in ipairs(result.keys) do
    local values = domains[key.name]
    if values then key.value = values[1] end
  end
end

--- Adds a name that the compiler misses, though its letters' case is not a macro's.
---@param result lfx.Guess
---@param name string
function guess.add_undeclared(result, name)
  local value = counts_something((name:gsub("(%l)(%u)", "%1_%2"))) and 1 or 1.0
  table.insert(result.defines, { name = name, value = value, note = "a guess" })
  table.insert(result.guesses, name)
end

---@param found lfx.Survey
---@param given table<string, any> the names that the project has as keys or defines
---@return lfx.Guess
function guess.from(found, given)
  local result = { keys = {}, defines = {}, domains = {}, unknown = {}, guesses = {} }
  local is_value, constants, labels = {}, {}, {}
  for _, use in ipairs(found.uses) do
    use.is_declared = use.is_declared or given[use.name] ~= nil
  end
  for _, use in ipairs(found.uses) do
    for _, name in ipairs(is_open(use) and use.equals or {}) do
      is_value[name] = is_value[name] or is_key_beside(use, found.by_name[name])
    end
  end
  for name, use in tables.sorted(found.by_name) do
    local precision = name:lower():match("^(%a+p)$")
    if is_open(use) and not is_value[name] then
      local key = { name = name }
      if precision and tables.index_of({ "lowp", "mediump", "highp" }, precision) then
        table.insert(result.defines, { name = name, value = precision })
      elseif KNOWN[name] and use.in_code then
        table.insert(result.defines, { name = name, value = KNOWN[name] })
      elseif use.is_no_value then
        table.insert(result.unknown, name)
      elseif use.equals[1] then
        key.value, key.note = choice_of(use, found, constants, result)
      elseif use.label_of and not (use.is_tested or use.is_integer) then
        table.insert(labels, use)
      else
        key.value, key.note = plain_key(use, found, result)
      end
      if key.value ~= nil then table.insert(result.keys, key) end
    end
  end
  number_labels(found, constants, labels, result)
  for name in pairs(constants) do
    local use = found.by_name[name]
    if use and (use.label_of or use.is_integer) then table.insert(result.guesses, name) end
  end
  table.sort(result.guesses)
  return result
end

return guess
