--- luafx explain EFFECT_FILE [KEY] [-p PLATFORM] [--from KEY=VALUE...] [--to KEY=VALUE...] [--json]
local build = require("luafx.pipeline")
local build_command = require("luafx.commands.build")
local compare = require("luafx.explain.compare")
local effects = require("luafx.pipeline.effects")
local explain = require("luafx.explain")
local files = require("luafx.core.files")
local json = require("luafx.util.json")
local paths = require("luafx.util.paths")
local searches = require("luafx.search")
local show_command = require("luafx.commands.show")
local spelling = require("luafx.util.spelling")
local text = require("luafx.explain.text")

local command = { summary = "Show where an effect's variants come from, and what each key costs." }

local WRONG_USAGE = 2

---@param parser table
function command.declare(parser)
  local parse_key = show_command.parse_key
  parser:argument("effect_file", "One effect file.")
  parser:argument("key", "A key to show in full."):args("?")
  parser:option("-p --platform", "The platform; by default the project's first.")
  for _, option in ipairs({
    { "--from", "Show how the code changes from these values; by default from the defaults." },
    { "--to", "Show how the code changes to these values. An omitted key takes its default." },
  }) do
    parser:option(option[1], option[2]):args("+"):argname("KEY=VALUE"):convert(parse_key)
  end
  build_command.declare_include_dirs(parser)
  parser:flag("--json", "Print JSON.")
end

---@param args table
---@param log lfx.Log
---@return lfx.BuildPlan?
local function plan_of(args, log)
  if files.kind(args.effect_file) == "folder" or paths.name(args.effect_file) == "luafx.lua" then
    local help = "name one .effect file; 'luafx report' covers a whole project"
    return log:error(nil, ("'%s' is a project"):format(args.effect_file), help)
  end
  local options = { path = args.effect_file, platforms = { args.platform }, alone = true }
  options.include_dirs = args.include_dir
  local plan = build.plan(options, log)
  return not log:failed() and plan or nil
end

--- An effect past its Limit is searched all the same, since that is when artists ask why.
---@param plan lfx.BuildPlan
---@param log lfx.Log
---@return lfx.Explanation?
local function explanation_of(plan, log)
  local order = plan.orders[1]
  local search = searches.run({ order.target }, log, { past_limit = true })[1]
  if search.failed then return nil end
  local count, whole = 0, nil
  for _, shader in ipairs(search.shaders) do
    count = count + (shader.stopped_at or shader.count)
  end
  if count <= order.target.limit then
    effects.build({ order }, log, {
      slots = plan.project.slots,
      on_finished = function(_, stages)
        whole = explain.search(stages[1].search, { order = order, stages = stages })
      end,
    })
  end
  return whole or explain.search(search)
end

---@param target lfx.Target
---@param name string
---@param log lfx.Log
local function check_key(target, name, log)
  local names = {}
  for i, key in ipairs(target.keys) do
    if key.name == name then return end
    names[i] = key.name
  end
  local help = name:find("=") and "to see what a value changes, put --to before it"
    or spelling.help(name, names, "keys")
  log:error(nil, ("effect '%s' has no key '%s'"):format(target.name, name), help)
end

---@param plan lfx.BuildPlan
---@param args table
---@param log lfx.Log
local function print_difference(plan, args, log)
  local parts = compare.parts(plan, args.from or {}, args.to or {}, log)
  if parts and args.json then return io.stdout:write(json.encode(parts), "\n") end
  for _, each in ipairs(parts or {}) do
    io.stdout:write(each.diff ~= "" and each.diff or each.part .. ": no difference\n")
  end
end

---@param args table
---@param log lfx.Log
---@return integer?
function command.run(args, log)
  if args.key and (args.from or args.to) then
    log:error(nil, "give a key to explain, or values to compare, but not both")
    return WRONG_USAGE
  end
  local plan = plan_of(args, log)
  if not plan then return end
  if args.from or args.to then
    print_difference(plan, args, log)
    return
  end
  if args.key then check_key(plan.orders[1].target, args.key, log) end
  local whole = not log:failed() and explanation_of(plan, log)
  if not whole then return end
  local asked
  for _, key in ipairs(whole.keys) do
    asked = key.name == args.key and key or asked
  end
  if args.json then
    io.stdout:write(json.encode(asked or whole), "\n")
  else
    io.stdout:write(asked and text.key(whole, asked) or text.effect(whole))
  end
end

return command
