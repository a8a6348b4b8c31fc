--- Holds a spliced text to the translation of its whole variant. It shares no code with the
--- splicer, whose work it is there to judge.
local tables = require("luafx.util.tables")

local splices = {}

local ALWAYS_MATTER = { "in", "out", "attribute", "varying", "invariant", "precision", "using" }
local MARKER = "lfxMARK_%d+ = %d+;"

--- Something outside all functions, or a function.
---@class lfx.TextPart
---@field lines string[] without markers, and without the lines that only declare a local
---@field locals table<string, string> those lines, by name

---@param line string
---@return string? name
local function declared_local(line)
  local type, name = line:match("^%s+([%w_<>, ]+) ([%w_]*_%d+)[%w_%[%]]*;$")
  name = name or line:match("^%s+var ([%w_]+): [^=]*;$")
  return type ~= "return" and name or nil
end

--- SPIRV-Cross indents whatever is inside a declaration.
---@param line string
---@param previous string?
---@return boolean
local function continues(line, previous)
  if not previous then return false end
  return line:find("^[%s{}]") ~= nil
    or previous:find("^template") ~= nil
    or previous:find("^static inline __attribute__") ~= nil
    or previous:find("^%[.*%]$") ~= nil
end

--- Between a function's first two markers is a stub, of which only the declarations count.
---@param text string
---@return table<string, lfx.TextPart> by their text
local function parts_of(text)
  local list, markers, previous = {}, 0, nil
  for line in text:gmatch("[^\n]+") do
    if not continues(line, previous) then
      table.insert(list, { lines = {}, locals = {} })
      markers = 0
    end
    local part, name = list[#list], declared_local(line)
    if line:find(MARKER) then
      markers = markers + 1
    elseif name and part.lines[1] and not part.lines[1]:find("^struct") then
      part.locals[name] = line:match("%S.*")
    elseif markers ~= 1 then
      table.insert(part.lines, line)
    end
    previous = not line:find("^//") and line or nil
  end
  local parts = {}
  for _, part in ipairs(list) do
    if not part.lines[1]:find("^//") then parts[table.concat(part.lines, "\n")] = part end
  end
  return parts
end

--- The name that a part declares, unless it matters even where nothing names it.
---@param part lfx.TextPart
---@return string?
local function dispensable_name(part)
  local head = table.concat(part.lines, " "):match("[^{]*"):gsub("^layout%b()", "")
  head = " " .. head:gsub("__attribute__%b()", ""):gsub("%[%b[]%]", ""):gsub("@%a+%b()", "")
  if part.lines[#part.lines]:find("}$") then return head:match("([%w_]+)%(") end
  for _, word in ipairs(ALWAYS_MATTER) do
    if head:find("%s" .. word .. "[%s;]") then return nil end
  end
  if head:find("^ #") then return head:match("^ #%a+ (SPIRV_CROSS_CONSTANT_ID_%d+)") end
  return head:match("([%w_]+)%s*[%[:=;]") or head:match("([%w_]+)%s*$")
end

---@param text string
---@param name string
---@return boolean
local function mentions(text, name)
  return text:find("[^%w_.]" .. name .. "[^%w_]") ~= nil
end

--- HLSL's helpers have an overload for each type that the module they came from used.
---@param parts table<string, lfx.TextPart>
---@param name string?
---@return boolean
local function has_helper(parts, name)
  for _, part in pairs(name and name:find("^spv") and parts or {}) do
    if dispensable_name(part) == name then return true end
  end
  return false
end

--- How a spliced text differs from the whole translation, beyond its order, the places where it
--- declares its locals, and what nothing names.
---@param spliced string
---@param whole string with the splicer's markers
---@return string?
function splices.difference(spliced, whole)
  local ours, theirs, found = parts_of(spliced), parts_of(whole), {}
  local heads = {}
  for _, part in pairs(theirs) do
    heads[part.lines[1]] = true
  end
  for text, part in pairs(ours) do
    -- An overload that this variant does not call may bring helpers of its own.
    local is_helper = (dispensable_name(part) or ""):find("^spv") and not heads[part.lines[1]]
    if not theirs[text] and not is_helper then table.insert(found, part.lines[1]) end
    local locals = theirs[text] and tables.merged(part.locals, theirs[text].locals) or {}
    for name, line in pairs(locals) do
      local differs = part.locals[name] ~= theirs[text].locals[name]
      if differs and (part.locals[name] or mentions(text, name)) then table.insert(found, line) end
    end
  end
  for text, part in pairs(theirs) do
    local name = not ours[text] and dispensable_name(part)
    local is_lost = not name or mentions(spliced, name) and not has_helper(ours, name)
    if not ours[text] and is_lost and text ~= "#endif" then table.insert(found, part.lines[1]) end
  end
  table.sort(found)
  return found[1] and ("they differ at '%s'"):format(found[1])
end

return splices
