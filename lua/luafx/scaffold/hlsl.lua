--- Reads the words of HLSL, those of all branches in a row: what is not code, and the entry points.
local tables = require("luafx.util.tables")

local hlsl = {}

-- stylua: ignore
local STATE_BLOCKS = {
  technique = true, technique10 = true, technique11 = true, fxgroup = true, sampler_state = true,
  SamplerState = true, SamplerComparisonState = true, sampler = true, BlendState = true,
  DepthStencilState = true, RasterizerState = true,
}
local TEMPLATES =
  { "Texture", "Buffer$", "Stream$", "Patch$", "^vector$", "^matrix$", "^SubpassInput" }
-- stylua: ignore
local SEMANTICS = {
  "POSITION", "COLOR", "TEXCOORD", "NORMAL", "TANGENT", "BINORMAL", "BLENDWEIGHT", "BLENDINDICES",
  "DEPTH", "PSIZE", "VPOS", "VFACE",
}
local CLOSING = { ["("] = ")", ["["] = "]", ["{"] = "}", ["<"] = ">" }

-- stylua: ignore
local STAGE_OF_PROFILE = {
  vs = "vertex", ps = "fragment", cs = "compute", gs = "geometry", hs = "tess_control",
  ds = "tess_evaluation",
}
--- Of the words in a function's attributes, the last that is here counts.
-- stylua: ignore
local STAGE_OF_ATTRIBUTE = {
  ['"vertex"'] = "vertex", ['"pixel"'] = "fragment", earlydepthstencil = "fragment",
  numthreads = "compute", maxvertexcount = "geometry", patchconstantfunc = "tess_control",
}

---@param word string?
---@return boolean
local function is_name(word)
  return word ~= nil and word:find("^[%a_]") ~= nil
end

--- The position of the bracket that closes the one at `at`, or of the last word.
---@param words string[]
---@param at integer
---@return integer
local function closing(words, at)
  local open, depth = words[at], 0
  for position = at, #words do
    local word = words[position]
    depth = depth + (word == open and 1 or word == CLOSING[open] and -1 or 0)
    if open == "<" and word == ">>" then depth = depth - 2 end
    if depth <= 0 then return position end
  end
  return #words
end

--- Whether a `<` starts a template's arguments or an annotation, and is no comparison.
---@param words string[]
---@param at integer
---@return boolean
local function opens_angles(words, at)
  local before = words[at - 1] or ""
  for _, pattern in ipairs(before:find("^[%uvm]") and TEMPLATES or {}) do
    if before:find(pattern) then return true end
  end
  return is_name(words[at + 1]) and is_name(words[at + 2]) and words[at + 3] == "="
end

--- The survey gives the body of `#define OUTCOLOR SV_TARGET` as `= SV_TARGET ;`.
---@param words string[]
---@param at integer
---@return boolean
local function is_semantic_in_macro(words, at)
  return words[at]:find("^SV_") ~= nil
    or words[at - 1] == "="
      and words[at + 1] == ";"
      and tables.index_of(SEMANTICS, words[at]:match("^(%u+)%d*$")) ~= nil
end

--- The positions of the words that no macro of an engine's would be: semantics, the arguments of
--- templates, annotations, and the techniques and states of an .fx file.
---@param words string[]
---@return table<integer, true>
function hlsl.beside_code(words)
  local found, colons_due, is_state, at = {}, 0, false, 1
  while words[at] do
    local word, last = words[at], nil
    if word == "?" or word == "case" or word == "default" then
      colons_due = colons_due + 1
    elseif word == ":" and colons_due > 0 then
      colons_due = colons_due - 1
    elseif word == ":" and is_name(words[at + 1]) then
      last = words[at + 2] == "(" and closing(words, at + 2) or at + 1
    elseif word == "<" and opens_angles(words, at) or word == "{" and is_state then
      last = closing(words, at)
    elseif is_semantic_in_macro(words, at) then
      last = at
    end
    is_state = STATE_BLOCKS[word] or is_state and not word:find("^[;,(){]")
    for position = at, last or 0 do
      found[position] = true
    end
    at = (last or at) + 1
  end
  return found
end

--- A function that may start a stage.
---@class lfx.EntryPoint
---@field name string
---@field file string
---@field stage lfx.StageName? unless only names could tell
---@field inputs table<string, true> semantics, in capitals and without an index of 0
---@field outputs table<string, true>
---@field pass integer? where the first pass of a technique that names it starts
---@field guards table<string, true>[] the macros of the conditions around it

--- Adds the semantics among some words, and those of the structs that they name.
---@param into table<string, true>
---@param words string[]
---@param structs table<string, table<string, true>>
local function add_semantics(into, words, structs)
  for at, word in ipairs(words) do
    if words[at - 1] == ":" and words[at + 1] ~= "(" then
      into[word:upper():gsub("%f[%d]0$", "")] = true
    end
    for semantic in pairs(structs[word] ~= into and structs[word] or {}) do
      into[semantic] = true
    end
  end
end

---@param words string[]
---@param first integer
---@param last integer
---@return string[]
local function part(words, first, last)
  return table.move(words, first, last, 1, {})
end

--- Engines hide semantics in macros such as OUTPOSITION, so a part of the name is enough.
---@param outputs table<string, true>
---@return lfx.StageName?
local function stage_writing(outputs)
  local all = table.concat(tables.sorted_keys(outputs), " ")
  if all:find("POSITION") and not all:find("TARGET") then return "vertex" end
  return (all:find("TARGET") or all:find("COLOR") or all:find("DEPTH")) and "fragment" or nil
end

--- The stage that the attributes before a function's type name.
---@param words string[]
---@param at integer of the type
---@return lfx.StageName?
local function stage_in_attributes(words, at)
  local stage
  while words[at - 1] and not words[at - 1]:find("^[;{}]") do
    at = at - 1
    stage = stage or STAGE_OF_ATTRIBUTE[words[at]:lower()]
    if words[at] == "domain" and words[at + 1] == "(" then stage = stage or "tess_evaluation" end
  end
  return stage
end

--- Nil unless a function with a body is named at `at`.
---@param code lfx.CodePlace
---@param at integer
---@param structs table<string, table<string, true>>
---@return lfx.EntryPoint?
local function function_at(code, at, structs)
  local words = code.words
  local close = closing(words, at + 1)
  local last = words[close + 1] == ":" and close + 2 or close
  if words[last + 1] ~= "{" then return nil end
  local entry = { name = words[at], file = code.path, inputs = {}, outputs = {} }
  local returned = tables.joined({ words[at - 1] }, part(words, close + 1, last))
  add_semantics(entry.outputs, returned, structs)
  local first = at + 2
  for position = first, close do
    if words[position] == "," or position == close then
      local parameter = part(words, first, position - 1)
      local is_out = tables.index_of(parameter, "out")
      if is_out or tables.index_of(parameter, "inout") then
        add_semantics(entry.outputs, parameter, structs)
      end
      if not is_out then add_semantics(entry.inputs, parameter, structs) end
      first = position + 1
    end
  end
  entry.stage = stage_in_attributes(words, at - 1) or stage_writing(entry.outputs)
  entry.guards = code.guards[at]
  return entry
end

---@param codes lfx.CodePlace[]
---@return table<string, table<string, true>>
local function semantics_of_structs(codes)
  local structs = {}
  for index = #codes, 1, -1 do -- a file comes before those that it includes
    local words = codes[index].words
    for at, word in ipairs(words) do
      if word == "struct" and words[at + 2] == "{" then
        local name = words[at + 1]
        structs[name] = structs[name] or {}
        add_semantics(structs[name], part(words, at + 3, closing(words, at + 2)), structs)
      end
    end
  end
  return structs
end

--- The functions that a technique names, and those that nothing calls and that have semantics or
--- a stage's attribute. They come in the order of the files.
---@param codes lfx.CodePlace[]
---@return lfx.EntryPoint[]
function hlsl.entry_points(codes)
  local structs, defined, named, is_called = semantics_of_structs(codes), {}, {}, {}
  for _, code in ipairs(codes) do
    local words, pass = code.words, nil
    for at, word in ipairs(words) do
      if word == "pass" then pass = at end
      local before = words[at - 1] == "," and words[at - 2] or words[at - 1] or ""
      if is_name(word) and words[at + 1] == "(" then
        local stage = STAGE_OF_PROFILE[before:match("^(%l%l)_%d_%w+") or ""]
        if stage then
          named[word] = named[word] or { stage = stage, pass = pass }
        elseif is_name(words[at - 1]) and before ~= "return" and before ~= "else" then
          defined[#defined + 1] = function_at(code, at, structs)
        else
          is_called[word] = true
        end
      end
    end
  end
  local entries = {}
  for _, entry in ipairs(defined) do
    local is_marked = entry.stage or next(entry.inputs) or next(entry.outputs)
    if named[entry.name] or is_marked and not is_called[entry.name] then
      table.insert(entries, tables.merged(entry, named[entry.name]))
    end
  end
  return entries
end

return hlsl
