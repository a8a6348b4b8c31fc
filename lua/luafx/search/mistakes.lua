--- Warns of what builds without an error but is seldom what the artist meant.
local rules = require("luafx.effect.rules")
local space = require("luafx.search.space")
local spelling = require("luafx.util.spelling")
local tables = require("luafx.util.tables")

local mistakes = {}

local STAGE_MACROS = { "LUAFX_VERTEX", "LUAFX_FRAGMENT", "LUAFX_COMPUTE" }

--- What an effect's sources and fields have, in any branch and any stage.
---@class lfx.Vocabulary
---@field in_source table<string, true> the macros that the sources define
---@field known table<string, true> those, the keys and the defines
---@field used table<string, true> the names that the sources spell, or reach through a define
---@field value_of table<string, lfx.Key> the names that are values of choices

---@param define lfx.Define
---@param used table<string, true>
local function add_names_behind(define, used)
  for _, case in ipairs(define.cases) do
    for name in pairs(case.where) do
      used[name] = true
    end
    for name in (case.value or ""):gmatch("[%a_][%w_]*") do
      used[name] = true
    end
  end
end

---@param search lfx.Search
---@return lfx.Vocabulary
local function vocabulary_of(search)
  local in_source, used = search.job:names()
  local known, value_of = tables.merged(in_source), {}
  for _, name in ipairs(STAGE_MACROS) do
    known[name] = true
  end
  for _, key in ipairs(search.target.keys) do
    known[key.name] = true
    for _, value in ipairs(key.values) do
      if type(value) == "string" then value_of[value] = key end
    end
  end
  for _, placed in ipairs(space.stages_of(search.target)) do
    for _, define in ipairs(placed.stage.defines) do
      known[define.name:match("^[%w_]*")] = true
      add_names_behind(define, used)
    end
  end
  return { in_source = in_source, known = known, used = used, value_of = value_of }
end

---@param name string
---@param known table<string, true>
---@return string?
local function meant_by(name, known)
  local meant
  for other in pairs(known) do
    if (not meant or other < meant) and spelling.is_slip(name, other) then meant = other end
  end
  return meant
end

---@param reading lfx.Reading the first of its name
---@param words lfx.Vocabulary
---@param log lfx.Log
local function check_undefined(reading, words, log)
  local name, key = reading.name, words.value_of[reading.name]
  if words.known[name] or name:find("^GL_") or name:find("^__") then return end
  local meant = meant_by(name, words.known)
  if key and reading.use == "value" then
    local message = "%s is a value of %s, but nothing defines it, so #if takes it for 0"
    local help = "give each value a number of its own, as in Defines = { %s = %d }"
    local number = tables.index_of(key.values, name) - 1
    log:warn("undefined-value", reading, message:format(name, key.name), help:format(name, number))
  elseif meant then
    local message = ("%s is tested, but it is no key and nothing defines it"):format(name)
    local help = ("did you mean '%s'? If not, add %s = false to Defines"):format(meant, name)
    log:warn("near-miss", reading, message, help)
  end
end

--- `defined(N) && N`, on one line or two, and `#ifndef N` around a fallback are sound.
---@param reading lfx.Reading
---@param readings lfx.Reading[]
---@param key lfx.Key
---@param words lfx.Vocabulary
---@return boolean
local function mistakes_zero_for_off(reading, readings, key, words)
  if reading.use ~= "presence" or reading.name ~= key.name then return false end
  if words.in_source[key.name] or tables.index_of(key.values, false) then return false end
  local zero = tables.index_of(key.values, 0)
  if not zero or zero > key.built then return false end
  for _, other in ipairs(readings) do
    local is_close = other.file == reading.file
      and (other.line == reading.line or other.line == reading.line + 1)
    if is_close and other.name == key.name and other.use == "value" then return false end
  end
  return true
end

---@param search lfx.Search
---@param words lfx.Vocabulary
---@param log lfx.Log
local function check_readings(search, words, log)
  local seen = {}
  for _, shader in ipairs(search.shaders) do
    local readings = search.job:readings(shader.index)
    for _, reading in ipairs(readings) do
      local key = search.target.keys[reading.key]
      if not key and not seen[reading.name] then
        seen[reading.name] = true
        check_undefined(reading, words, log)
      elseif key and mistakes_zero_for_off(reading, readings, key, words) then
        local message = "%s is defined even when it is 0, so this test never changes"
        local help = ("write '#if %s', or give the key false in place of 0"):format(key.name)
        log:warn("always-defined", reading, message:format(key.name), help)
      end
    end
  end
end

--- A key that this platform's branches or domains hide is not a mistake, nor is one that a base or
--- the project gives to many effects.
---@param search lfx.Search
---@param words lfx.Vocabulary
---@param log lfx.Log
local function check_unread(search, words, log)
  local target, in_rules = search.target, {}
  local function note(where)
    for name in pairs(where) do
      in_rules[name] = true
    end
  end
  for _, where in ipairs(target.forbidden) do
    note(where)
  end
  for _, rule in ipairs(target.exclusive) do
    note(rule.where)
  end
  for _, technique in ipairs(target.techniques) do
    for _, case in ipairs(technique.need or {}) do
      note(case.where)
    end
  end
  -- A technique that is not built here, or a fallback, may read any key.
  for _, key in ipairs(not (target.is_partial or target.fallback) and target.keys or {}) do
    local is_idle = not (words.used[key.name] or in_rules[key.name])
    if is_idle and key.place.file == target.file and tables.index_of(search.unread, key.name) then
      local spelled = meant_by(key.name, words.used)
      local help = spelled and ("the shaders have '%s'; did you mean that?"):format(spelled)
        or "test it in a shader, or remove it"
      log:warn("unread-key", key.place, ("nothing reads the key %s"):format(key.name), help)
    end
  end
end

---@param target lfx.Target
---@param log lfx.Log
local function check_defaults(target, log)
  local by_name, words = {}, {}
  for _, key in ipairs(target.keys) do
    by_name[key.name] = key
  end
  local names, place = rules.broken(target, function(name, positions)
    return tables.index_of(positions, by_name[name].default)
  end)
  if not names then return end
  for index, name in ipairs(names) do
    words[index] = space.setting(by_name[name], by_name[name].default)
  end
  local message = "this rule forbids the defaults, " .. table.concat(words, " ")
  local help = "a request that leaves these keys out will miss; change a default, or the rule"
  log:warn("forbidden-defaults", place, message, help)
end

---@param search lfx.Search
---@param log lfx.Log
function mistakes.warn(search, log)
  local words = vocabulary_of(search)
  check_defaults(search.target, log)
  check_readings(search, words, log)
  -- A shader that was not read to its end may have more names.
  if not search.failed and not log:failed() then check_unread(search, words, log) end
end

--- Logs an error at the rule that takes the last combinations away.
---@param search lfx.Search
---@param keys lfx.Space
---@param log lfx.Log
function mistakes.report_nothing_allowed(search, keys, log)
  local target, left, place = search.target, keys:built(), nil
  if search.possible ~= 0 then
    check_defaults(target, log)
    local message = "nothing is built: OnDemand leaves only the defaults, which a rule forbids"
    local help = "change a default, or list some combinations in a usage list"
    return log:error({ file = target.file }, message, help)
  end
  for index, where in ipairs(target.forbidden) do
    left = search.job:both(left, keys:permitted({ where }, {}))
    place = place or left == 0 and target.rule_places and target.rule_places[index]
  end
  for _, rule in ipairs(target.exclusive) do
    left = search.job:both(left, keys:permitted({}, { rule }))
    place = place or left == 0 and rule.place
  end
  log:error(
    place or { file = target.file },
    "the constraints forbid every combination of the keys' values",
    "check this rule against the others and the keys' domains; a function must return true to allow"
  )
end

return mistakes
