--- Parses a usage list: one request a line, as `lfx_request_name` writes them or people type them.
local files = require("luafx.core.files")

local list = {}

local MAX_BYTES = 16 << 20
local BYTE_ORDER_MARK, NO_BREAK_SPACE = "\239\187\191", "\194\160"

---@class lfx.Setting
---@field key string
---@field value string as it is typed
---@field column integer
---@field length integer

--- Its place is that of the effect's name.
---@class lfx.Request: lfx.Place
---@field effect string
---@field settings lfx.Setting[]

--- Reads a word, whose unquoted parts match `bare`. Double quotes hold the rest, and \" and \\.
---@param line string
---@param at integer
---@param bare string
---@return string? word nil if a quote is left open
---@return integer after
local function read_word(line, at, bare)
  local word, after = line:match(bare, at)
  while line:byte(after) == 34 do
    at = after + 1
    repeat
      local quoted, mark, next_at = line:match('^([^"\\]*)(["\\])()', at)
      if not quoted then return nil, after end
      local escaped = mark == "\\" and line:match('^["\\]', next_at)
      word = word .. quoted .. (escaped or mark == "\\" and mark or "")
      at = next_at + (escaped and 1 or 0)
    until mark == '"'
    local more
    more, after = line:match(bare, at)
    word = word .. more
  end
  return word, after
end

local WORD, KEY = '^([^%s"#]*)()', '^([^%s"#=]*)()'

--- Where the next word starts, if one comes before a comment or the end.
local NEXT_WORD = "^%s*()[^%s#]"

---@param line string
---@param file string
---@param number integer
---@return lfx.Request?
---@return lfx.Diagnostic? problem
local function parse_line(line, file, number)
  local function refuse(first, after, message)
    local length = math.max(after - first, 1)
    return nil, { file = file, line = number, column = first, length = length, message = message }
  end
  local start = line:match(NEXT_WORD)
  if not start then return nil end
  local effect, after = read_word(line, start, WORD)
  if not effect then return refuse(after, after, "a quote is not closed") end
  local settings = {}
  local request = { effect = effect, settings = settings, file = file, line = number }
  request.column, request.length = start, after - start
  start = line:match(NEXT_WORD, after)
  while start do
    local key, key_end = read_word(line, start, KEY)
    -- "A= B=1" has an empty value, so spaces may follow "=" only where they also come before it.
    local value_at = key ~= ""
      and (line:match("^=()", key_end) or line:match("^%s+=%s*()", key_end))
    if not (key and value_at) then
      return refuse(start, key_end, "KEY=VALUE must follow the effect's name")
    end
    local value
    value, after = read_word(line, value_at, WORD)
    if not value then return refuse(after, after, "a quote is not closed") end
    settings[#settings + 1] = { key = key, value = value, column = start, length = after - start }
    start = line:match(NEXT_WORD, after)
  end
  return request
end

--- A game logs a miss many times, so a line counts once. A crash pads a log with NULs, and joining
--- files leaves byte-order marks and Ctrl-Z inside; each of those ends a request.
---@param text string
---@param file string
---@return lfx.Request[]
---@return lfx.Diagnostic[] problems one for each line that is left out
function list.parse(text, file)
  local requests, problems, seen, number = {}, {}, {}, 0
  text = text:gsub("\r\n?", "\n"):gsub(BYTE_ORDER_MARK, "\0")
  for line in text:gmatch("[^\n]*") do
    number = number + 1
    for part in not seen[line] and line:gmatch("[^\0\26]+") or function() end do
      if not part:find('"', 1, true) then part = part:gsub(NO_BREAK_SPACE, "  ") end
      local request, problem = parse_line(part, file, number)
      requests[#requests + 1], problems[#problems + 1] = request, problem
    end
    seen[line] = true
  end
  return requests, problems
end

--- The text of a list, with what a crash may have left in it.
---@param file string
---@return string?
---@return string? problem
function list.read(file)
  local size = files.details(files.real_path(file) or file)
  local bytes = (size or 0) <= MAX_BYTES and files.read_bytes(file)
  local is_utf16 = bytes
    and (bytes:find("^\255\254") or bytes:find("^\254\255") or bytes:find("^\0?[^\0]\0[^\0]\0"))
  if bytes and not is_utf16 then return bytes end
  return files.read_text(file)
end

return list
