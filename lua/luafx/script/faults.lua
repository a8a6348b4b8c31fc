--- Turns Lua's errors into diagnostics: a place, a cause, and no traceback.
local faults = {}

faults.NO_MEMORY = "not enough memory" -- raised with no call to a handler
faults.BACKSLASH_HELP = 'Lua reads a backslash in quotes as an escape; write paths with "/"'

local OUR_SOURCE = "^@?lua/luafx/"
local MAX_FRAMES = 100

--- Patterns in Lua's messages, and what they usually come from.
local HINTS = {
  { "^invalid escape sequence", faults.BACKSLASH_HELP },
  { "^hexadecimal digit expected", faults.BACKSLASH_HELP },
  { "^decimal escape too large", faults.BACKSLASH_HELP },
  { "^missing '{'", faults.BACKSLASH_HELP },
  { "^'}' expected.* near <eof>", "a '}' is missing" },
  { "^'}' expected.* near '%('", 'write a name with parameters as ["NAME(x)"]' },
  { "^'}' expected.* near '='", 'a name has no quotes; write one with parameters as ["NAME(x)"]' },
  { "^'}' expected", "is a comma missing before this?" },
  { "^unexpected symbol near <eof>", "a '}' may be missing" },
  { "^<name> expected near", "write a field as Name = value" },
  { "^function arguments expected", "write a field as Name = value" },
  { "near '!'", "Lua writes 'not' and '~=' for '!' and '!='" },
  { "near '[&|]'", "Lua writes 'and' and 'or' for '&&' and '||'" },
  { "near '//?'", "a comment starts with '--' in Lua" },
  { "near '<\\%d+>'", "outside of quotes and comments, use only ASCII; are the quotes curly?" },
}

---@param message string
---@return string?
local function hint_for(message)
  for _, hint in ipairs(HINTS) do
    if message:find(hint[1]) then return hint[2] end
  end
end

---@param file string
---@param problem string|lfx.Diagnostic from `load`; the parser's stack overflow passes `locate`
---@return lfx.Diagnostic
function faults.of_syntax(file, problem)
  if type(problem) ~= "string" then
    return { file = file, message = "it nests deeper than Lua's limit of 200 levels" }
  end
  local line, message = problem:match(":(%d+): (.*)$")
  message = message or problem:match("^[^\n]*")
  return { file = file, line = tonumber(line), message = message, help = hint_for(message) }
end

--- Raised tables that are ours. Any other is a user's, and nothing in it is to be trusted.
local ours = setmetatable({}, { __mode = "k" })

--- Raises a fault. Unless it has a file, `faults.locate` gives it the user's current line.
---@param fault lfx.Diagnostic
function faults.raise(fault)
  local token = {}
  ours[token] = fault
  error(token)
end

--- The message of a fault from `raise`; any other value as it is.
---@param problem any
---@return any
function faults.plain(problem)
  return ours[problem] and ours[problem].message or problem
end

---@param problem any
---@return lfx.Diagnostic
local function fault_of(problem)
  if ours[problem] then return ours[problem] end
  if type(problem) == "string" then return { message = problem } end
  -- `assert` on a call of the API raises its diagnostics.
  local first = type(problem) == "table" and rawget(problem, 1)
  local message = type(first) == "table" and rawget(first, "message")
  if type(message) == "string" then return { message = message } end
  return { message = ("it raised an error that is a %s, not a message"):format(type(problem)) }
end

--- A message handler for xpcall. The place is the innermost line of a user's file, or the one
--- that the message starts with.
---@param problem any
---@return lfx.Diagnostic
function faults.locate(problem)
  local fault = fault_of(problem)
  if fault.file then return fault end
  for level = 2, MAX_FRAMES do
    local frame = debug.getinfo(level, "Sl")
    if not frame then break end
    local prefix = ("%s:%d: "):format(frame.short_src, frame.currentline)
    local is_named = fault.message:sub(1, #prefix) == prefix
    local is_users = frame.source:find("^@") and not frame.source:find(OUR_SOURCE)
    if is_named then fault.message = fault.message:sub(#prefix + 1) end
    if is_users and (is_named or not fault.file) then
      fault.file, fault.line = frame.source:sub(2), frame.currentline
    end
    -- What lies further out is whoever called luafx.
    if frame.source == "@lua/luafx/script/sandbox.lua" then break end
  end
  return fault
end

--- Logs a fault as an error, at `fallback` if it has no place of its own.
---@param log lfx.Log
---@param fault lfx.Diagnostic
---@param fallback lfx.Place
function faults.report(log, fault, fallback)
  local place = fault.file and fault or fallback
  log:add({
    severity = "error",
    file = place.file,
    line = place.line,
    column = place.column,
    length = place.length,
    message = fault.message,
    help = fault.help,
    when = fault.when,
  })
end

return faults
