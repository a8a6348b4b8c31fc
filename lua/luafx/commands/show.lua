--- luafx show BUNDLE EFFECT STAGE [KEY=VALUE]... [--technique N] [--pass N] [--json]
local bundle_files = require("luafx.bundle.file")
local json = require("luafx.util.json")
local spelling = require("luafx.util.spelling")
local stage_list = require("luafx.util.stages")
local system = require("luafx.core.system")
local tables = require("luafx.util.tables")

local value_text = require("luafx.bundle").value_text

local show = { summary = "Print the code that the runtime picks, or its reflection and states." }

local WRONG_USAGE, MISS = 2, 3

---@class lfx.ShowArguments
---@field bundle string
---@field effect string
---@field stage lfx.StageName
---@field keys { name: string, value: string }[]
---@field technique integer
---@field pass integer
---@field json boolean?

---@param word string
---@return { name: string, value: string }?
---@return string? problem
function show.parse_key(word)
  local name, value = word:match("^([^=]+)=(.*)$")
  if not name then
    return nil, ("'%s' is not KEY=VALUE; a flag is typed as FOG=true"):format(word)
  end
  -- A miss's name can be pasted as it is, whether or not a shell takes its quotes.
  local quoted = value:match('^"(.*)"$')
  return { name = name, value = quoted and quoted:gsub('\\(["\\])', "%1") or value }
end

---@param word string
---@return integer?
---@return string? problem
local function parse_position(word)
  local position = word:find("^%d+$") and math.tointeger(tonumber(word))
  if position and position >= 1 then return position end
  return nil, ("techniques and passes count from 1, so '%s' is not one"):format(word)
end

---@param command table
function show.declare(command)
  command:argument("bundle", "A .fxb file.")
  command:argument("effect", "The effect's name, such as materials/lit.")
  command:argument("stage", "The stage."):choices(stage_list.NAMES)
  command
    :argument("keys", "An omitted key takes its default. Flags are true or false.")
    :argname("KEY=VALUE")
    :args("*")
    :convert(show.parse_key)
  command:option("--technique", "Counted from 1.", "1", parse_position):argname("<n>")
  command:option("--pass", "Counted from 1.", "1", parse_position):argname("<n>")
  command:flag("--json", "Print reflection and render states, not the code.")
end

---@param key lfx.Key
---@return string
local function built_values(key)
  local texts = {}
  for position = 1, key.built do
    texts[position] = value_text(key.values[position])
  end
  return ("%s was built as %s"):format(key.name, spelling.list(texts, "and"))
end

---@param bundle lfx.Bundle
---@param effect string
---@return table<string, lfx.Key>
local function keys_by_name(bundle, effect)
  local keys = {}
  for _, key in ipairs(bundle:keys(effect) or {}) do
    keys[key.name] = key
  end
  return keys
end

--- Logs every key that the effect lacks, or that cannot take its value.
---@param bundle lfx.Bundle
---@param args lfx.ShowArguments
---@param log lfx.Log
local function check_keys(bundle, args, log)
  local keys = keys_by_name(bundle, args.effect)
  for _, given in ipairs(args.keys) do
    local key = keys[given.name]
    local _, _, result = bundle:states(args.effect, { [given.name] = given.value })
    if not key then
      local message = ("effect '%s' has no key '%s'"):format(args.effect, given.name)
      log:error(nil, message, spelling.help(given.name, tables.sorted_keys(keys), "keys"))
    elseif result == "bad_value" then
      local message = ("%s is a %s, and cannot be '%s'"):format(key.name, key.kind, given.value)
      log:error(nil, message, key.kind == "flag" and "use true or false" or built_values(key))
    end
  end
end

---@param bundle lfx.Bundle
---@param args lfx.ShowArguments
---@return string message
---@return string help
local function describe_absent_part(bundle, args)
  local techniques = assert(bundle:tables(args.effect)).techniques
  local technique = techniques[args.technique]
  local subject = ("effect '%s' has no "):format(args.effect)
  if not technique then
    local help = techniques[1] and "it has " .. #techniques
      or "none can run on this platform, so its Fallback draws in its place"
    return subject .. "technique " .. args.technique, help
  end
  local pass = technique.passes[args.pass]
  if not pass then
    local help = ("technique %d has %d"):format(args.technique, #technique.passes)
    return subject .. "pass " .. args.pass, help
  end
  local stages = spelling.list(tables.sorted_keys(pass.stages), "and")
  return subject .. args.stage .. " stage", "it has " .. stages
end

---@param bundle lfx.Bundle
---@param args lfx.ShowArguments
---@param log lfx.Log
---@param message string?
---@param result lfx.ResultName?
---@param key_name string?
---@return integer? status
local function report(bundle, args, log, message, result, key_name)
  if result == "no_such_pass" or result == "no_such_stage" then
    log:error(nil, describe_absent_part(bundle, args))
  elseif result and result:find("^miss") then
    local key = keys_by_name(bundle, args.effect)[key_name]
    log:error(nil, "miss: " .. message, key and built_values(key))
    return MISS
  else
    log:error({ file = args.bundle }, tostring(message))
  end
end

--- Those of all the pass's stages that these keys find, since one root signature serves them all.
---@param bundle lfx.Bundle
---@param args lfx.ShowArguments
---@param values table<string, string>
---@return lfx.RegisterRange[]
local function registers_of(bundle, args, values)
  local variants = {}
  for _, stage in ipairs(stage_list.NAMES) do
    local hit = bundle:lookup(args.effect, stage, values, args.technique, args.pass)
    variants[stage] = hit and hit.index
  end
  return bundle:registers(variants)
end

---@param bundle lfx.Bundle
---@param hit lfx.Hit
---@param args lfx.ShowArguments
---@param values table<string, string>
---@return string
local function as_json(bundle, hit, args, values)
  return json.encode({
    effect = args.effect,
    stage = args.stage,
    platform = bundle:platform(),
    language = bundle:language(),
    hash = ("%016x"):format(hit.hash),
    size = #hit.code,
    reflection = hit.reflection,
    registers = bundle:language() == "hlsl" and registers_of(bundle, args, values) or nil,
    states = hit.states,
  }) .. "\n"
end

---@param bundle lfx.Bundle
---@param code string
---@return string? hint
local function hint_for_terminal(bundle, code)
  if not (code:find("\0", 1, true) and system.is_terminal("stdout")) then return nil end
  local spirv = bundle:language() == "spirv"
  return ("luafx: the code is %d bytes of %s; %s, or add --json\n"):format(
    #code,
    spirv and "SPIR-V" or "binary data",
    spirv and "pipe it to spirv-dis or into a file" or "pipe it into a file"
  )
end

---@param args lfx.ShowArguments
---@param log lfx.Log
---@return integer? status
function show.run(args, log)
  local values = {}
  for _, given in ipairs(args.keys) do
    if values[given.name] and values[given.name] ~= given.value then
      log:error(nil, given.name .. " is given two different values")
      return WRONG_USAGE
    end
    values[given.name] = given.value
  end
  local bundle = bundle_files.open(args.bundle, log)
  if not bundle then return end
  if not bundle:keys(args.effect) then
    local help = spelling.help(args.effect, bundle:effects(), "effects")
    return log:error({ file = args.bundle }, ("there is no effect '%s'"):format(args.effect), help)
  end
  check_keys(bundle, args, log)
  if log:failed() then return end

  local hit, message, result, key =
    bundle:lookup(args.effect, args.stage, values, args.technique, args.pass)
  if not hit then return report(bundle, args, log, message, result, key) end
  if args.json and not hit.states then
    local _, why, states_result, culprit =
      bundle:states(args.effect, values, args.technique, args.pass)
    return report(bundle, args, log, why, states_result, culprit)
  end
  local hint = not args.json and hint_for_terminal(bundle, hit.code)
  if hint then
    io.stderr:write(hint)
    return
  end
  local written, problem =
    io.stdout:write(args.json and as_json(bundle, hit, args, values) or hit.code)
  if not written then log:error(nil, "cannot write to standard output: " .. problem) end
end

return show
