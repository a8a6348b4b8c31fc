--- The compiled code of one target, under a key of its live code. An entry names no file, so it
--- serves every checkout, and edits to comments and dead code leave its key as it was.
local initialisers = require("luafx.compile.initialisers")
local places = require("luafx.cache.places")
local plain = require("luafx.core.plain")

local code = {}

--- A stage's finished code, as lfx.CompiledStage has it.
---@class lfx.StageCode
---@field variants lfx.Variant[]
---@field pieces string[]
---@field direct table<string, integer>
---@field translated_whole integer?
---@field translations integer? is not kept
---@field blame lfx.Blame? is not kept
---@field diagram lfx.Labelled

---@class lfx.CodeEntry
---@field stages table[] as lfx.StageCode, with a `root` in `nodes` if it has its own diagram
---@field nodes lfx.Node[] of the own diagrams of stages whose slots differ by variant
---@field numbering string? what the leaves of those diagrams depend on
---@field warnings lfx.KeptWarning[]|false false if one could not be placed again

--- The fields of a target that say where things are, or that only the search and the lookup tables
--- use. Any other field counts, so a new one can cost a miss but never give stale code.
-- stylua: ignore
local NOT_FOR_COMPILING = {
  budget = true, compose = true, defines = true, file = true, forbidden = true, limit = true,
  line = true, column = true, length = true,
  place = true, requests = true, rule_places = true, search_folders = true, spelled = true,
  states = true, shared = true, exclusive = true, usual = true, readable = true,
  fallback = true, fallback_place = true, lights = true, lights_place = true, shader_files = true,
  ties = true, tie_places = true, variables = true, source_filter = true,
}

---@param value any
---@return any
local function essentials(value)
  if type(value) ~= "table" then return value end
  local kept = {}
  for field, item in pairs(value) do
    if not NOT_FOR_COMPILING[field] then kept[field] = essentials(item) end
  end
  return kept
end

--- Slots depend on which variants of the stages meet, so the diagrams count beside the code.
---@param setting lfx.CacheSetting
---@param recipe lfx.Recipe
---@param search lfx.Search
---@return string
function code.key(setting, recipe, search)
  local job, shaders = search.job, { allowed = search.job:fingerprint(search.allowed) }
  for index, shader in ipairs(search.shaders) do
    shaders[index] = { shader.digest, job:fingerprint(job:both(shader.diagram, search.possible)) }
    -- One stage's dead code may give another's uniform its initial value.
    local borrowed = initialisers.borrow(search, shader)
    shaders[index].borrowed = borrowed and { borrowed.texts, #borrowed.unclear }
  end
  local compiling = setting.recipes[recipe].compiling
  return setting.cache:key("code", compiling, setting.options, essentials(search.target), shaders)
end

--- `job:pair` numbers its leaves in the order of the keys, which dead code can change.
---@param search lfx.Search
---@return string
local function numbering_of(search)
  local diagrams = { search.allowed }
  for index, shader in ipairs(search.shaders) do
    diagrams[index + 1] = shader.diagram
  end
  return plain.hash({ search.job:packed_nodes(diagrams) })
end

--- Nil if every stage has its shader's diagram, whose leaves depend on the live code alone.
---@param search lfx.Search
---@param codes lfx.StageCode[]
---@return string?
function code.numbering(search, codes)
  for index, stage in ipairs(codes) do
    if stage.diagram ~= search.shaders[index].diagram then return numbering_of(search) end
  end
end

---@param search lfx.Search
---@param codes lfx.StageCode[]
---@param warnings lfx.Diagnostic[] those since the search
---@return lfx.CodeEntry
function code.pack(search, codes, warnings)
  local entry, own, diagrams = { stages = {}, warnings = {} }, {}, {}
  for index, stage in ipairs(codes) do
    entry.stages[index] = {
      variants = stage.variants,
      pieces = stage.pieces,
      direct = stage.direct,
      translated_whole = stage.translated_whole,
    }
    if stage.diagram ~= search.shaders[index].diagram then
      table.insert(own, entry.stages[index])
      table.insert(diagrams, stage.diagram)
    end
  end
  local nodes, roots = search.job:nodes(diagrams)
  for index, stage in ipairs(own) do
    stage.root = roots[index]
  end
  entry.nodes, entry.numbering = nodes, code.numbering(search, codes)
  for index, warning in ipairs(warnings) do
    entry.warnings[index] = places.detach(search, warning)
    if not entry.warnings[index] then
      entry.warnings = false
      break
    end
  end
  return entry
end

---@param job lfx.Job
---@param nodes lfx.Node[]
---@return fun(diagram: lfx.Diagram): lfx.Labelled
local function imported(job, nodes)
  local made = {}
  local function labelled(diagram)
    return diagram >= 0 and diagram or made[-diagram]
  end
  for index, node in ipairs(nodes) do
    made[index] = 0
    for position, child in ipairs(node.children) do
      local branch = job:both(labelled(child), job:key_in(node.key, { position }))
      made[index] = job:either(made[index], branch)
    end
  end
  return labelled
end

--- Nothing if only compiling can give what a clean build would.
---@param search lfx.Search
---@param entry lfx.CodeEntry
---@return lfx.StageCode[]?
---@return lfx.Diagnostic[]? warnings
function code.unpack(search, entry)
  if not entry.warnings or entry.numbering and entry.numbering ~= numbering_of(search) then
    return
  end
  local warnings, labelled = {}, imported(search.job, entry.nodes)
  for index, kept in ipairs(entry.warnings) do
    warnings[index] = places.attach(search, kept)
    if not warnings[index] then return end
  end
  local codes = {}
  for index, stage in ipairs(entry.stages) do
    codes[index] = {
      variants = stage.variants,
      pieces = stage.pieces,
      direct = stage.direct,
      translated_whole = stage.translated_whole,
    }
    codes[index].diagram = stage.root and labelled(stage.root) or search.shaders[index].diagram
  end
  return codes, warnings
end

return code
