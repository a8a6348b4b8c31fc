--- Parses a usage list: one request a line, as `lfx_request_name` writes them.
local list = {}

---@class lfx.Setting
---@field key string
---@field value string as it is typed
---@field place lfx.Place

---@class lfx.Request
---@field effect string
---@field place lfx.Place of the effect's name
---@field settings lfx.Setting[]

--- Reads up to a space, or to one of `stops`. Double quotes hold those, and \" and \\.
---@param line string
---@param at integer
---@param stops string
---@return string? word nil if a quote is left open
---@return integer after
local function read_word(line, at, stops)
  local parts = {}
  while true do
    local bare, after = line:match('^([^%s"#' .. stops .. "]*)()", at)
    table.insert(parts, bare)
    if line:sub(after, after) ~= '"' then return table.concat(parts), after end
    at = after + 1
    repeat
      local quoted, mark, next_at = line:match('^([^"\\]*)(["\\])()', at)
      if not quoted then return nil, after end
      local escaped = mark == "\\" and line:match('^["\\]', next_at)
      table.insert(parts, quoted .. (escaped or mark == "\\" and mark or ""))
      at = next_at + (escaped and 1 or 0)
    until mark == '"'
  end
end

---@param line string
---@param at integer
---@return integer? start of the next word, if one comes before a comment or the end
local function next_word(line, at)
  return line:match("^%s*()[^%s#]", at)
end

---@param line string
---@param file string
---@param number integer
---@return lfx.Request?
---@return lfx.Diagnostic? problem
local function parse_line(line, file, number)
  local function span(first, after)
    return { file = file, line = number, column = first, length = math.max(after - first, 1) }
  end
  local function refuse(first, after, message)
    local problem = span(first, after)
    problem.message = message
    return nil, problem
  end
  local start = next_word(line, 1)
  if not start then return nil end
  local effect, after = read_word(line, start, "")
  if not effect then return refuse(after, after, "a quote is not closed") end
  local request = { effect = effect, place = span(start, after), settings = {} }
  start = next_word(line, after)
  while start do
    local key, equals = read_word(line, start, "=")
    if not key or key == "" or line:sub(equals, equals) ~= "=" then
      return refuse(start, equals, "KEY=VALUE must follow the effect's name")
    end
    local value
    value, after = read_word(line, equals + 1, "")
    if not value then return refuse(after, after, "a quote is not closed") end
    table.insert(request.settings, { key = key, value = value, place = span(start, after) })
    start = next_word(line, after)
  end
  return request
end

--- A game logs a miss many times, so a line counts once.
---@param text string
---@param file string
---@return lfx.Request[]
---@return lfx.Diagnostic[] problems one for each line that is left out
function list.parse(text, file)
  local requests, problems, seen, number = {}, {}, {}, 0
  for line in text:gmatch("[^\n]*") do
    number = number + 1
    if not seen[line] then
      local request, problem = parse_line(line, file, number)
      seen[line], requests[#requests + 1], problems[#problems + 1] = true, request, problem
    end
  end
  return requests, problems
end

return list
