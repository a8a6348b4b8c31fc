--- Searches of small projects, and ways to compare the texts that they give.
local folder = require("spec.support.folder")
local logs = require("luafx.log")

local searching = {}

--- Searches one effect file. Returns the search, or nil if the effect is faulty, and the log.
function searching.file(path, options)
  local log = logs.new()
  local project = assert(require("luafx.project").open(path, log))
  local recipe = assert(require("luafx.project.recipe").load(project, "vulkan", log))
  local targets = require("luafx.project.targets").load(project, { recipe }, log, options).vulkan
  return require("luafx.search").run(targets, log, options)[1], log
end

--- Writes some files, and a.effect with these fields and a.comp as its only shader.
function searching.project(files, fields)
  local project = folder.new(files)
  project:write("a.effect", ('return { ComputeShader = "a.comp", %s }'):format(fields or ""))
  if not files["luafx.lua"] then project:write("luafx.lua", "return {}") end
  return project
end

--- Searches such a project; a string stands for a.comp. Returns the search and the diagnostics,
--- whose paths are from the project's root.
function searching.run(files, fields, options)
  files = type(files) == "string" and { ["a.comp"] = files } or files
  local project <close> = searching.project(files, fields)
  local search, log = searching.file(project:path("a.effect"), options)
  local root = project.root:gsub("%p", "%%%0") .. "/"
  for _, item in ipairs(log.items) do
    item.message = item.message:gsub(root, "")
    for _, place in ipairs({ item, table.unpack(item.included_from or {}) }) do
      place.file = place.file and place.file:gsub(root, "")
    end
  end
  return assert(search, log.items[1] and log.items[1].message), log.items
end

--- The positions of some values. Keys that are left out have their defaults.
function searching.positions(search, values)
  local positions = {}
  for number, key in ipairs(search.target.keys) do
    positions[number] = key.default
    if values[key.name] ~= nil then
      positions[number] =
        assert(require("luafx.util.tables").index_of(key.values, values[key.name]))
    end
  end
  return positions
end

--- The code of the variant that a shader's diagram picks.
function searching.source(search, values, shader)
  shader = shader or search.shaders[1]
  local variant = search.job:at(shader.diagram, searching.positions(search, values or {}))
  assert(variant > 0, "no variant has these keys")
  return search:source(shader, variant)
end

--- A bundle, opened by the C runtime, in which each variant's code is its text.
function searching.bundle(search)
  local built = search:tables(function(shader)
    local variants, pieces = {}, {}
    for i = 1, shader.count do
      pieces[i] = search:source(shader, i)
      variants[i] = { pieces = ("=I4"):pack(i), size = #pieces[i], hash = i }
      variants[i].reflection = { resources = {} }
    end
    return variants, pieces
  end)
  local about = { platform = "test", language = "glsl", optimized = false }
  return assert(
    require("luafx.core.runtime").open(require("luafx.bundle").encode({ built }, about))
  )
end

--- Every assignment of a list of { name, values }.
function searching.assignments(keys)
  local all = { {} }
  for _, key in ipairs(keys) do
    local longer = {}
    for _, shorter in ipairs(all) do
      for _, value in ipairs(key.values) do
        table.insert(longer, require("luafx.util.tables").merged(shorter, { [key.name] = value }))
      end
    end
    all = longer
  end
  return all
end

local OPERATORS = {}
for operator in ("++ -- << >> <= >= == != && || ^^ += -= *= /= %= &= |= ^="):gmatch("%S+") do
  OPERATORS[operator] = true
end

local spaced = {}

--- GLSL as its tokens with a space between them. Directives and stray semicolons are left out.
function searching.tokens(text)
  if spaced[text] then return spaced[text] end
  local tokens, depth = {}, 0
  local code = ("\n" .. text):gsub("\n%s*#[^\n]*", "")
  for gap, word, mark in code:gmatch("(%s*)([%w_]*)([^%s%w_]?)") do
    local last = tokens[#tokens]
    if word ~= "" then table.insert(tokens, word) end
    depth = depth + (mark == "{" and 1 or mark == "}" and -1 or 0)
    if gap .. word == "" and last and OPERATORS[last .. mark] then
      tokens[#tokens] = last .. mark
    elseif
      mark ~= "" and not (mark == ";" and depth == 0 and word == "" and (last or ";"):find("[;}]"))
    then
      table.insert(tokens, mark)
    end
  end
  spaced[text] = table.concat(tokens, " ")
  return spaced[text]
end

--- Whether `part` can be made from `whole` by leaving tokens out.
function searching.is_subsequence(part, whole)
  local next_token = searching.tokens(whole):gmatch("%S+")
  for wanted in searching.tokens(part):gmatch("%S+") do
    repeat
      local token = next_token()
      if not token then return false end
    until token == wanted
  end
  return true
end

return searching
