--- Reads shaders that have no effect yet, every branch of them, and notes how each name is used.
local core = require("luafx.core.search")
local tables = require("luafx.util.tables")

local survey = {}

---@class lfx.NameUse
---@field name string
---@field is_declared boolean? by the source: as a macro, a variable, a type or a parameter
---@field is_present boolean? tested with #ifdef, #ifndef or defined
---@field is_truth boolean? the whole of an operand of #if, &&, || or !
---@field is_counted boolean? in arithmetic, or compared by order
---@field numbers integer[] values that its conditions tell apart
---@field equals string[] the names that it is compared with
---@field left_sides integer how often it is on the left of those
---@field in_code boolean?
---@field is_unguarded boolean? in code that no condition of its own surrounds
---@field is_integer boolean? in code, as an index, a size or a loop's bound
---@field is_no_value boolean? in code, as a function, a type or a qualifier

---@class lfx.Survey
---@field uses lfx.NameUse[] in the order met
---@field by_name table<string, lfx.NameUse>
---@field files string[] the shaders, and all that they include
---@field includes { name: string, from: string }[]
---@field has_version boolean?
local Survey = {}
Survey.__index = Survey

local function set_of(words)
  local set = {}
  for word in words:gmatch("%S+") do
    set[word] = true
  end
  return set
end

local LOGICAL, BEFORE_VALUE = set_of("( ) ! && || ? :"), set_of("return else case do")
local MIRRORED = { ["<"] = ">", [">"] = "<", ["<="] = ">=", [">="] = "<=" }
--- How far from the number compared with is the value on the other side of the comparison.
local NEIGHBOUR = { ["<"] = -1, [">="] = -1, [">"] = 1, ["<="] = 1, ["=="] = 0, ["!="] = 0 }

---@param token string?
---@return boolean
local function is_name(token)
  return token ~= nil and token:find("^[%a_]") ~= nil
end

---@param list any[]
---@param item any
local function add_once(list, item)
  if not tables.index_of(list, item) then table.insert(list, item) end
end

---@param name string
---@return lfx.NameUse
function Survey:use(name)
  if not self.by_name[name] then
    self.by_name[name] = { name = name, numbers = {}, equals = {}, left_sides = 0 }
    table.insert(self.uses, self.by_name[name])
  end
  return self.by_name[name]
end

---@param use lfx.NameUse
---@param operator string as if the name were on its left
---@param other string?
local function note_comparison(use, operator, other)
  local number = other and math.tointeger(tonumber((other:gsub("[uU]$", ""))))
  use.is_counted = use.is_counted or NEIGHBOUR[operator] ~= 0
  if number then
    add_once(use.numbers, number)
    add_once(use.numbers, number + NEIGHBOUR[operator])
  elseif
    is_name(other)
    and NEIGHBOUR[operator] == 0
    and other ~= "defined"
    and other ~= use.name
  then
    add_once(use.equals, other)
  end
end

--- Without the parentheses around single words, and with each sign joined to its number.
---@param line string[]
---@return string[]
local function condition_of(line)
  local words = {}
  for at = 3, #line do
    if line[at] == ")" and words[#words - 1] == "(" then
      table.remove(words, #words - 1)
    elseif line[at]:find("^%d") and words[#words] == "-" and NEIGHBOUR[words[#words - 1]] then
      words[#words] = "-" .. line[at]
    else
      table.insert(words, line[at])
    end
  end
  return words
end

---@param line string[] an #if, #ifdef, #ifndef or #elif
---@param names table<string, true> gains those that it tests
function Survey:read_condition(line, names)
  local words = condition_of(line)
  for at, word in ipairs(words) do
    if is_name(word) and word ~= "defined" then
      local use, before, after = self:use(word), words[at - 1] or "(", words[at + 1] or ")"
      names[word] = true
      if before == "defined" or line[2]:find("def$") then
        use.is_present = true
      elseif after == "(" then
        use.is_no_value = true
      elseif NEIGHBOUR[after] and LOGICAL[before] then
        use.left_sides = use.left_sides + 1
        note_comparison(use, after, words[at + 2])
      elseif NEIGHBOUR[before] and LOGICAL[after] then
        note_comparison(use, MIRRORED[before] or before, words[at - 2])
      elseif LOGICAL[before] and LOGICAL[after] then
        use.is_truth = true
      else
        use.is_counted = true
      end
    end
  end
end

--- Where reading has got to in one file's code.
---@class lfx.CodePlace
---@field words string[]
---@field guards table<integer, table<string, true>[]> for each word, the conditions around it

---@param words string[]
---@param at integer
---@param bracket string? the innermost open one
---@return boolean
local function is_declarator(words, at, bracket)
  local before, after = words[at - 1], words[at + 1]
  if is_name(after) then return false end
  if before == "," then return bracket == nil or bracket == "{" end
  return before == "]"
    or before == "}" and after ~= "("
    or is_name(before) and not BEFORE_VALUE[before]
end

--- By custom a macro is in capitals, so only those names, and tested ones, are taken for macros.
---@param code lfx.CodePlace
function Survey:read_code(code)
  local words, open = code.words, {}
  for at, word in ipairs(words) do
    local before, after, bracket = words[at - 1], words[at + 1], open[#open]
    if word:find("^[[({]$") then
      table.insert(open, (before == "for" or before == "layout") and "[" or word)
    elseif word:find("^[])}]$") then
      table.remove(open)
    elseif
      before ~= "." and (word:find("^%u[%u%d_]+$") or self.by_name[word] or word:find("^%u$"))
    then
      local use, is_guarded = self:use(word), false
      for _, names in ipairs(code.guards[at]) do
        is_guarded = is_guarded or names[word]
      end
      use.is_declared = use.is_declared or is_declarator(words, at, bracket)
      use.in_code, use.is_unguarded = true, use.is_unguarded or not is_guarded
      use.is_integer = use.is_integer or bracket == "[" or before == "case"
      use.is_no_value = use.is_no_value or after == "(" or is_name(after)
    end
  end
end

---@param line string[]
---@param add fun(words: string[])
function Survey:read_define(line, add)
  self:use(line[3]).is_declared = true
  local body = table.move(line, 4, #line, 1, {})
  local parameters = table.concat(body, " "):match("^%(([%w_, ]*)%) %S")
  local is_parameter = set_of((parameters or ""):gsub(",", " "))
  for at, word in ipairs(body) do
    body[at] = (is_parameter[word] or body[at - 1] == "##" or body[at + 1] == "##") and "0" or word
  end
  add(tables.joined(tables.joined({ "=" }, body), { ";" }))
end

--- Reads the directives, and gives the rest.
---@param file { path: string, lines: string[][] }
---@return lfx.CodePlace
function Survey:read_directives(file)
  local code, guards = { words = {}, guards = {} }, {}
  local function add(words)
    for _, word in ipairs(words) do
      table.insert(code.words, word)
      code.guards[#code.words] = guards
    end
  end
  for _, line in ipairs(file.lines) do
    local directive = line[1] == "#" and (line[2] or "")
    if not directive then
      add(line)
    elseif directive:find("^if") or directive == "elif" then
      if directive ~= "elif" then guards = tables.joined(guards, { {} }) end
      self:read_condition(line, guards[#guards] or {})
    elseif directive == "endif" then
      guards = table.move(guards, 1, #guards - 1, 1, {})
    elseif directive == "define" and line[3] then
      self:read_define(line, add)
    elseif directive == "include" then
      local name = table.concat(line, "", 3):match('^["<](.+)[">]$')
      self.includes[#self.includes + 1] = name and { name = name, from = file.path }
    end
    self.has_version = self.has_version or directive == "version"
  end
  return code
end

---@param shaders string[] paths
---@param folders string[] where includes are looked for
---@return lfx.Survey
function survey.of(shaders, folders)
  local desc = { keys = {}, names = {}, groups = {}, readable = {}, compositions = {} }
  desc.files, desc.search_folders = shaders, folders
  local job <close> = core.new_job(desc)
  core.open({ job }, { jobs = 1 })
  local self, codes = setmetatable({ uses = {}, by_name = {}, includes = {} }, Survey), {}
  self.files = {}
  for i, file in ipairs(job:files()) do
    self.files[i] = file.path
    codes[i] = self:read_directives(file)
  end
  for _, code in ipairs(codes) do
    self:read_code(code)
  end
  return self
end

return survey
