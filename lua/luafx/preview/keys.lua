--- Checks the keys given to `luafx preview`, and says which are fixed and which vary.
local rules = require("luafx.effect.rules")
local spelling = require("luafx.util.spelling")
local tables = require("luafx.util.tables")
local value_text = require("luafx.util.values").text

local keys = {}

---@param key lfx.Key
---@param text string
---@param log lfx.Log
---@return lfx.Value?
local function value_of(key, text, log)
  local texts, number = {}, tonumber(text)
  for position, value in ipairs(key.values) do
    texts[position] = value_text(value)
    if texts[position] == text or value == number then return value end
  end
  local is_whole = math.type(key.values[1]) == "integer"
  if key.kind == "number" and number and (math.tointeger(number) or not is_whole) then
    return number
  end
  local wanted = key.kind ~= "number" and spelling.list(texts, "or")
    or is_whole and "a whole number"
    or "a number"
  return log:error(nil, ("%s cannot be '%s'"):format(key.name, text), "use " .. wanted)
end

---@param target lfx.Target
---@param options lfx.PreviewOptions
---@param log lfx.Log
local function check_names(target, options, log)
  local names = {}
  for index, key in ipairs(target.keys) do
    names[index] = key.name
  end
  for _, name in ipairs(tables.joined(tables.sorted_keys(options.keys), options.vary)) do
    if not tables.index_of(names, name) then
      local message = ("effect '%s' has no key '%s'"):format(target.name, name)
      log:error(nil, message, spelling.help(name, names, "keys"))
    elseif options.keys[name] and tables.index_of(options.vary, name) then
      log:error(nil, ("%s is given a value, so it cannot vary too"):format(name))
    end
  end
end

--- Reports the first rule that the fixed keys break, whatever the others are.
---@param target lfx.Target
---@param fixed table<string, string>
---@param log lfx.Log
local function check_rules(target, fixed, log)
  local by_name, words = {}, {}
  for _, key in ipairs(target.keys) do
    by_name[key.name] = key
  end
  local names, place = rules.broken(target, function(name, positions)
    for _, position in ipairs(positions) do
      local value = by_name[name].values[position]
      if value ~= nil and value_text(value) == fixed[name] then return true end
    end
  end)
  if not names then return end
  for index, name in ipairs(names) do
    words[index] = name .. "=" .. fixed[name]
  end
  local message = "this rule forbids " .. spelling.list(words, "with")
  log:error(place, message, "a key that is not given takes its default")
end

--- A key that is tied to a variable is left to the runtime, unless the user names it.
---@param target lfx.Target
---@param options lfx.PreviewOptions
---@param log lfx.Log
---@return table<string, string> fixed values as they are typed
---@return table<string, boolean> varying
function keys.choose(target, options, log)
  local fixed, varying, all_vary = {}, {}, options.sheet and not options.vary[1]
  check_names(target, options, log)
  for _, key in ipairs(target.keys) do
    local tie = (target.ties or {})[key.name]
    local is_the_runtimes = tie == "light count" or tie == "base pass"
    if options.keys[key.name] then
      local value = value_of(key, options.keys[key.name], log)
      fixed[key.name] = value ~= nil and value_text(value) or nil
    elseif tables.index_of(options.vary, key.name) or all_vary and not is_the_runtimes then
      varying[key.name] = true
    elseif not tie then
      fixed[key.name] = value_text(key.values[key.default])
    end
  end
  if not log:failed() then check_rules(target, fixed, log) end
  return fixed, varying
end

return keys
