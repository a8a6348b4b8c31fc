--- Words diagnostics for an artist: the place, the line as it was written, the keys, and help.
local files = require("luafx.core.files")
local json = require("luafx.util.json")
local system = require("luafx.core.system")

local diagnostics = {}

local STYLES = { place = "1", error = "1;31", warning = "1;35", caret = "1;32", label = "1;36" }
local TAB = "    "
local WIDTH = 120 -- of a quoted line; generated and minified lines are far longer

---@alias lfx.Paint fun(style: string, text: string): string

---@type lfx.Paint
local function coloured(style, text)
  return ("\27[%sm%s\27[0m"):format(STYLES[style], text)
end

---@type lfx.Paint
local function plain(_, text)
  return text
end

--- Files must not be able to send commands to the terminal.
---@param text string
---@return string
local function printable(text)
  return (text:gsub("[\0-\8\11-\31\127]", "?"))
end

---@param place lfx.Place
---@return string
local function place_text(place)
  if not place.file then return "luafx" end
  local line = place.line and ":" .. place.line or ""
  local column = place.line and place.column and ":" .. place.column or ""
  return printable(place.file) .. line .. column
end

---@param place lfx.Place
---@param sources table<string, string[]> the lines of the files read so far
---@return string?
function diagnostics.source_line(place, sources)
  if not (place.file and place.line) then return nil end
  if not sources[place.file] then
    local lines = {}
    for line in ((files.read_text(place.file) or "") .. "\n"):gmatch("([^\n]*)\n") do
      lines[#lines + 1] = line
    end
    sources[place.file] = lines
  end
  return sources[place.file][place.line]
end

---@param text string
---@return integer
local function width_of(text)
  text = text:gsub("\t", TAB)
  return utf8.len(text) or #text
end

--- The part of a long line that is around the column.
---@param line string
---@param column integer
---@return string, integer
local function window(line, column)
  local function character_start(at)
    local earliest = math.max(at - 3, 1)
    while at > earliest and line:find("^[\128-\191]", at) do
      at = at - 1
    end
    return at
  end
  if #line <= WIDTH then return line, column end
  local first = character_start(math.max(1, math.min(column - WIDTH // 2, #line - WIDTH + 1)))
  local last = character_start(first + WIDTH) - 1
  local before, after = first > 1 and "..." or "", last < #line and "..." or ""
  return before .. line:sub(first, last) .. after, column - first + 1 + #before
end

---@param d lfx.Diagnostic
---@param text string
---@param paint lfx.Paint
---@return string
local function quotation(d, text, paint)
  local line, column = window(printable(text), d.column or 1)
  local number = ("%5d"):format(d.line)
  local quoted = ("%s | %s"):format(number, (line:gsub("\t", TAB)))
  if not d.column then return quoted end
  local marked = line:sub(column, column + (d.length or 1) - 1)
  local indent = (" "):rep(width_of(line:sub(1, column - 1)))
  local caret = paint("caret", "^" .. ("~"):rep(width_of(marked) - 1))
  return ("%s\n%s | %s%s"):format(quoted, (" "):rep(#number), indent, caret)
end

---@param d lfx.Diagnostic
---@return string?
local function circumstances(d)
  local parts = {}
  if d.effect then table.insert(parts, ('in effect "%s"'):format(d.effect)) end
  if d.platform then table.insert(parts, "for " .. d.platform) end
  if d.when and d.when ~= "" then table.insert(parts, "when " .. d.when) end
  if #parts == 0 then return nil end
  local counted = d.variants and d.of and d.of > 1
  local share = counted and (" (%d of %d variants)"):format(d.variants, d.of) or ""
  return table.concat(parts, ", ") .. share
end

---@param d lfx.Diagnostic
---@param paint lfx.Paint
---@param sources table<string, string[]>
---@return string
local function describe(d, paint, sources)
  local severity = d.severity or "error"
  local heading = paint("place", place_text(d) .. ":") .. " " .. paint(severity, severity .. ":")
  local lines =
    { heading .. " " .. printable(d.message) .. (d.name and " [" .. d.name .. "]" or "") }
  local function remark(label, text)
    if text then table.insert(lines, "  " .. paint("label", label) .. " " .. printable(text)) end
  end
  local source = diagnostics.source_line(d, sources)
  if source and source:find("%S") then table.insert(lines, quotation(d, source, paint)) end
  for _, place in ipairs(d.included_from or {}) do
    remark("note:", "included from " .. place_text(place))
  end
  remark("note:", circumstances(d))
  remark("help:", d.help)
  return table.concat(lines, "\n") .. "\n"
end

--- One line, as Visual Studio and MSBuild read it. They list only that, so the notes join it.
---@param d lfx.Diagnostic
---@return string
local function describe_for_msvc(d)
  local function origin(place)
    local column = place.column and "," .. place.column or ""
    return (place.file or "luafx")
      .. (place.file and place.line and ("(%d%s)"):format(place.line, column) or "")
  end
  local parts = { d.message .. (d.name and " [" .. d.name .. "]" or "") }
  for _, place in ipairs(d.included_from or {}) do
    table.insert(parts, "included from " .. origin(place))
  end
  parts[#parts + 1] = circumstances(d)
  parts[#parts + 1] = d.help and "help: " .. d.help
  local line = ("%s: %s: %s"):format(origin(d), d.severity or "error", table.concat(parts, "; "))
  return printable((line:gsub("%s*\n%s*", " "))) .. "\n"
end

-- stylua: ignore
local JSON_FIELDS = {
  "file", "line", "column", "length", "message", "name", "included_from", "effect", "platform",
  "when", "variants", "of", "help",
}

---@param d lfx.Diagnostic
---@return string
local function describe_as_json(d)
  local object = { severity = d.severity or "error" }
  for _, field in ipairs(JSON_FIELDS) do
    object[field] = d[field]
  end
  return json.encode(object, { one_line = true }) .. "\n"
end

local FORMS = { text = describe, json = describe_as_json, msvc = describe_for_msvc }

---@class lfx.DiagnosticStyle
---@field colour boolean?
---@field form ("text"|"json"|"msvc")?

---@param items lfx.Diagnostic[]
---@param options lfx.DiagnosticStyle?
---@return string
function diagnostics.format(items, options)
  local paint = options and options.colour and coloured or plain
  local texts, sources = {}, {}
  for index, d in ipairs(items) do
    texts[index] = FORMS[options and options.form or "text"](d, paint, sources)
  end
  return table.concat(texts)
end

--- Writes to standard error, by default in colour on a terminal unless NO_COLOR is set.
---@param log lfx.Log
---@param options lfx.DiagnosticStyle?
function diagnostics.print(log, options)
  local colour = options and options.colour
  if colour == nil then
    local refused = (os.getenv("NO_COLOR") or "") ~= "" or os.getenv("TERM") == "dumb"
    colour = system.is_terminal("stderr") and not refused
  end
  io.stderr:write(
    diagnostics.format(log.items, { colour = colour, form = options and options.form })
  )
end

return diagnostics
