--- The command line. Each command lives in luafx.commands.NAME.
local attempt = require("luafx.log.attempt")
local diagnostics = require("luafx.log.diagnostics")
local logs = require("luafx.log")
local luafx = require("luafx")

local cli = {}

---@class lfx.Command
---@field summary string
---@field declare fun(command: table) adds its arguments to an argparse command
---@field run fun(args: table, log: lfx.Log): integer? the status; by default the log decides

--- In the order that --help lists them.
local COMMANDS = {
  "init",
  "build",
  "watch",
  "variants",
  "explain",
  "report",
  "show",
  "export",
  "verify",
  "preview",
  "cache",
  "run",
}

local FORMS = { "text", "json", "msvc" }

local DONE, FAULT, WRONG_USAGE, INTERNAL_ERROR = 0, 1, 2, 70

---@param name string
---@return string
local function module_of(name)
  return "luafx.commands." .. (name == "init" and "start" or name)
end

---@param name string
---@return lfx.Command
local function command_named(name)
  return (require(module_of(name)))
end

--- Start-up is a large part of a small build, so a named command is the only one loaded.
---@param word string?
---@return string[]
local function commands_needed(word)
  local present = {}
  for _, name in ipairs(COMMANDS) do
    if package.preload[module_of(name)] then
      if name == word then return { name } end
      table.insert(present, name)
    end
  end
  return present
end

---@param names string[]
---@return table parser
local function new_parser(names)
  local parser = require("argparse")("luafx", "Builds shader effects into bundles for games.")
  parser:command_target("command"):help_max_width(100):usage_max_width(100)
  parser:epilog("'luafx COMMAND --help' describes a command.")
  parser:flag("--version", "Show the version and exit."):action(function()
    io.stdout:write("luafx ", luafx.version, "\n")
    os.exit(DONE)
  end)
  parser
    :option("--completion", "Write a shell's completion script and exit.")
    :choices({ "bash", "zsh", "fish" })
    :action(function(_, _, shell)
      local whole = new_parser(commands_needed(nil))
      io.stdout:write(whole["get_" .. shell .. "_complete"](whole))
      os.exit(DONE)
    end)
  for _, name in ipairs(names) do
    local command = command_named(name)
    local declared = parser:command(name, command.summary)
    command.declare(declared)
    if name ~= "run" then
      declared:option("--diagnostics", "How to write warnings and errors."):choices(FORMS)
    end
  end
  -- argparse calls this with the command that was being parsed.
  function parser.error(culprit, message)
    if culprit == parser and message:find("command") then
      message = message .. "\n  help: 'luafx --help' lists the commands"
    end
    io.stderr:write(culprit:get_usage(), "\n\nluafx: error: ", message, "\n")
    os.exit(WRONG_USAGE)
  end
  return parser
end

---@param arguments string[]
---@return table args
local function parse(arguments)
  local words = table.move(arguments, 1, #arguments, 1, {})
  -- What follows a script's name is the script's, however much it looks like an option.
  if words[1] == "run" and words[2] and not words[2]:find("^%-") then
    return { command = "run", script = words[2], arguments = table.move(words, 3, #words, 1, {}) }
  end
  if words[1] == "help" then words = words[2] and { words[2], "--help" } or { "--help" } end
  return new_parser(commands_needed(words[1])):parse(words)
end

---@param arguments string[] with the program's name at 0
---@return integer status
function cli.main(arguments)
  local args = parse(arguments)
  local log = logs.new()
  local result, bug = attempt(log, command_named(args.command).run, args, log)
  local flushed, problem = io.stdout:flush()
  if not flushed then log:error(nil, "cannot write to standard output: " .. problem) end
  if #log.items > 0 then diagnostics.print(log, { form = args.diagnostics }) end
  if bug then
    io.stderr:write("luafx: internal error: ", bug.traceback, "\n")
    return INTERNAL_ERROR
  end
  if type(result) == "number" and result ~= DONE then return result end
  return log:failed() and FAULT or DONE
end

return cli
