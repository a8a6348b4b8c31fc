--- Reads shaders that have no effect yet, every branch of them, and notes how each name is used.
local core = require("luafx.core.search")
local hlsl = require("luafx.scaffold.hlsl")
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
---@field is_tested boolean? by any condition
---@field guards_main boolean? one of its conditions surrounds an entry point
---@field label_of string? in code, the type of what it is a `case` of, or is tested to equal
---@field exceeds string? in code, a name that it is tested to be greater than

---@class lfx.Survey
---@field uses lfx.NameUse[] in the order met
---@field by_name table<string, lfx.NameUse>
---@field files string[] the shaders, and all that they include
---@field includes { name: string, from: string }[]
---@field has_version boolean?
---@field types table<string, string> for every name that the code declares, the word before it
---@field labels string[] the numerals and names that the code tests something to equal
---@field numerals table<string, string> the macros and constants that are one numeral
---@field entries lfx.EntryPoint[] of HLSL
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
local BETWEEN_OPERANDS = set_of("( ) && || ^^ ? : ; , = return")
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
      names[word], use.is_tested = true, true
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
---@field path string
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

--- The name in the operand that ends at `at`: `kind` in `lights[i].kind` and in `kind[i]`.
---@param words string[]
---@param at integer
---@return string?
local function operand_ending(words, at)
  local depth = 0
  while words[at] and (depth > 0 or words[at] == "]" or words[at] == ")") do
    depth = depth + (words[at]:find("^[])]$") and 1 or words[at]:find("^[[(]$") and -1 or 0)
    at = at - 1
  end
  return words[at]
end

--- If the word is all of a `case` label, or of one side of == or !=, what it is matched with.
---@param words string[]
---@param at integer
---@param switched string? what the latest `switch` is on
---@return string?
local function matched_with(words, at, switched)
  local before, after = words[at - 1], words[at + 1]
  if before == "case" and after == ":" then return switched end
  if NEIGHBOUR[before] == 0 and BETWEEN_OPERANDS[after] then
    return operand_ending(words, at - 2)
  elseif NEIGHBOUR[after] == 0 and BETWEEN_OPERANDS[before] then
    local last = at + 2
    while words[last + 1] == "." do
      last = last + 2
    end
    return words[last]
  end
end

---@param guards table<string, true>[]
function Survey:note_entry_point(guards)
  for _, names in ipairs(guards) do
    for name in pairs(names) do
      self:use(name).guards_main = true
    end
  end
end

--- Notes the declarations of all names, whatever their letters' case.
---@param code lfx.CodePlace
function Survey:read_declarations(code)
  local words, open, type_name = code.words, {}, ""
  for at, word in ipairs(words) do
    if word:find("^[[({]$") then
      table.insert(open, word)
    elseif word:find("^[])}]$") then
      table.remove(open)
    elseif is_name(word) and is_declarator(words, at, open[#open]) then
      type_name = is_name(words[at - 1]) and words[at - 1] or type_name
      self.types[word] = type_name
      if words[at + 1] == "=" and words[at + 3] == ";" then self.numerals[word] = words[at + 2] end
      if word == "main" then self:note_entry_point(code.guards[at]) end
    end
  end
end

--- By custom a macro is in capitals, so only those names are taken for macros, with tested ones,
--- and the size of an array where nothing declares it.
---@param words string[]
---@param at integer
---@return boolean
function Survey:is_macro(words, at)
  local word = words[at]
  if words[at - 1] == "." or not is_name(word) then return false end
  if self.by_name[word] or word:find("^%u[%u%d_]*$") then return true end
  local is_size = words[at - 1] == "[" and words[at + 1] == "]" and words[at - 3] ~= nil
  return is_size
    and words[at - 3] == self.types[words[at - 2]]
    and not (self.types[word] or word:find("^gl_"))
end

---@param use lfx.NameUse
---@param words string[]
---@param at integer
---@param other string? what it is matched with
function Survey:note_code_comparison(use, words, at, other)
  local before, after = words[at - 1], words[at + 1]
  if other and other:find("^%u[%u%d_]+$") and not self.types[other] then
    use.left_sides = use.left_sides + (NEIGHBOUR[after] and 1 or 0)
    if other ~= use.name then add_once(use.equals, self:use(other).name) end
    if before == "case" and other ~= use.name then add_once(self:use(other).equals, use.name) end
  elseif other and is_name(other) then
    use.label_of = self.types[other] or other
  elseif before == "<" or before == "<=" then
    use.exceeds = words[at - 2]
  elseif after == ">" or after == ">=" then
    use.exceeds = words[at + 2]
  end
end

---@param code lfx.CodePlace
function Survey:read_code(code)
  local words, open, switched = code.words, {}, nil
  for at, word in ipairs(words) do
    local before, after, bracket = words[at - 1], words[at + 1], open[#open]
    if word == "switch" then switched = false end
    if switched == false and word == "{" then switched = operand_ending(words, at - 2) end
    local other = matched_with(words, at, switched or nil)
    if other then table.insert(self.labels, word) end
    if word:find("^[[({]$") then
      table.insert(open, (before == "for" or before == "layout") and "[" or word)
    elseif word:find("^[])}]$") then
      table.remove(open)
    elseif self:is_macro(words, at) then
      local use, is_guarded = self:use(word), false
      for _, names in ipairs(code.guards[at]) do
        is_guarded = is_guarded or names[word]
      end
      use.is_declared = use.is_declared or is_declarator(words, at, bracket)
      use.in_code, use.is_unguarded = true, use.is_unguarded or not is_guarded
      use.is_integer = use.is_integer or bracket == "["
      self:note_code_comparison(use, words, at, other)
      use.is_no_value = use.is_no_value or after == "(" or is_name(after)
    end
  end
end

---@param line string[]
---@param add fun(words: string[])
function Survey:read_define(line, add)
  self:use(line[3]).is_declared = true
  if not line[5] then self.numerals[line[3]] = line[4] end
  local body = table.move(line, 4, #line, 1, {})
  local parameters = table.concat(body, " "):match("^%(([%w_,. ]*)%) %S")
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
  local code, guards = { path = file.path, words = {}, guards = {} }, {}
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

--- Notes the entry points, and leaves of the code only what reads as GLSL does.
---@param codes lfx.CodePlace[]
function Survey:read_hlsl(codes)
  self.entries = hlsl.entry_points(codes)
  for _, entry in ipairs(self.entries) do
    self:note_entry_point(entry.guards)
  end
  for index, code in ipairs(codes) do
    local is_beside, plain = hlsl.beside_code(code.words), { path = code.path }
    plain.words, plain.guards = {}, {}
    for at, word in ipairs(code.words) do
      if not is_beside[at] then
        table.insert(plain.words, word)
        table.insert(plain.guards, code.guards[at])
      end
    end
    codes[index] = plain
  end
end

---@param shaders string[] paths
---@param folders string[] where includes are looked for
---@param filter lfx.SourceFilter?
---@param language lfx.SourceLanguage?
---@return lfx.Survey
function survey.of(shaders, folders, filter, language)
  local desc = { keys = {}, names = {}, groups = {}, readable = {}, compositions = {} }
  desc.files, desc.search_folders = shaders, folders
  local job <close> = core.new_job(desc)
  core.open({ job }, { jobs = 1, filters = { filter } })
  local self, codes = setmetatable({ uses = {}, by_name = {}, includes = {} }, Survey), {}
  self.files, self.types, self.labels, self.numerals, self.entries = {}, {}, {}, {}, {}
  for i, file in ipairs(job:files()) do
    self.files[i] = file.path
    codes[i] = self:read_directives(file)
  end
  if language == "hlsl" then self:read_hlsl(codes) end
  for _, code in ipairs(codes) do
    self:read_declarations(code)
  end
  for _, code in ipairs(codes) do
    self:read_code(code)
  end
  return self
end

return survey
