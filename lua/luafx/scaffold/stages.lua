--- Tells which stage each shader on the command line is.
local entries = require("luafx.scaffold.entries")
local files = require("luafx.core.files")
local paths = require("luafx.util.paths")
local shaders = require("luafx.effect.shaders")
local stage_list = require("luafx.util.stages")
local survey = require("luafx.scaffold.survey")
local tables = require("luafx.util.tables")

local stages = {}

-- stylua: ignore
local WORDS = {
  vert = "vertex", vertex = "vertex", vs = "vertex", vsh = "vertex", vp = "vertex",
  frag = "fragment", fragment = "fragment", fs = "fragment", fsh = "fragment", fp = "fragment",
  pixel = "fragment", ps = "fragment", psh = "fragment",
  comp = "compute", compute = "compute", cs = "compute", csh = "compute",
  geom = "geometry", geometry = "geometry", gs = "geometry", gsh = "geometry", gp = "geometry",
  tesc = "tess_control", tcs = "tess_control", tese = "tess_evaluation", tes = "tess_evaluation",
}

--- Words such as "mesh" and "task" name a stage only as a file's extension.
local EXTENSIONS = {}
for _, row in ipairs(stage_list.ROWS) do
  EXTENSIONS[row.extension] = row.name
end

local SIGNS = {
  { "EmitVertex", "geometry" },
  { "gl_TessCoord", "tess_evaluation" },
  { "gl_TessLevel", "tess_control" },
  { "SetMeshOutputs", "mesh" },
  { "EmitMeshTasks", "task" },
  { "local_size_x", "compute" },
  { "gl_Position", "vertex" },
  { "gl_Frag", "fragment" },
  { "discard", "fragment" },
}

--- The last word of a path that names a stage.
---@param path string
---@return lfx.StageName?
local function named_in(path)
  local stage
  for word in path:gsub("(%l)(%u)", "%1 %2"):lower():gmatch("%a+") do
    stage = WORDS[word] or stage
  end
  return stage
end

---@param path string
---@param source string
---@return lfx.StageName?
local function stage_of(path, source)
  local stage = EXTENSIONS[path:match("%.(%a+)$")] or named_in(paths.name(path))
  for _, sign in ipairs(SIGNS) do
    stage = stage or source:find(sign[1], 1, true) and sign[2]
  end
  return stage or named_in(paths.name(paths.folder(path)))
end

--- The stages that a macro may select, and that no one word names.
local OTHERS = { "tess", "tessellation", "hull", "domain" }
--- What else the name of a macro that selects a stage may hold.
-- stylua: ignore
local FILLERS = {
  "shader", "stage", "program", "compile", "compiling", "build", "is", "in", "type", "luafx",
  "control", "evaluation", "eval",
}

--- The stage that a macro's name speaks of, as in VERTEX_SHADER or COMPILEPS, or "other".
---@param name string
---@return string?
---@return boolean? is_plain whether the name says only that, and says it in more than one word
local function stage_in_macro(name)
  local words, stage, others = {}, nil, 0
  name = name:lower():gsub("compiling", " %0 "):gsub("compile", " %0 "):gsub("shader", " %0 ")
  for word in name:gmatch("%a+") do
    local own = WORDS[word] or tables.index_of(OTHERS, word) and "other"
    stage, words[#words + 1] = own or stage, word
    others = others + ((own or tables.index_of(FILLERS, word)) and 0 or 1)
  end
  return others <= 1 and stage or nil, others == 0 and #words > 1
end

--- The macros by which the sources tell the stage that they are compiled as.
---@param found lfx.Survey
---@return table<string, table<string, lfx.Value>> defines for each stage that they name
---@return table<string, true> names of all those macros
---@return string[] values those of the names that a macro is compared with, and that need a number
function stages.selectors(found)
  local defines, names, values = {}, {}, {}
  local function add(stage, name, value)
    defines[stage], names[name] = defines[stage] or {}, true
    if not name:find("^LUAFX_") then defines[stage][name] = value end
  end
  local function is_selector(use)
    local stage, is_plain = stage_in_macro(use.name)
    local is_used_so = use.guards_main or is_plain and not use.in_code
    return use.is_tested and is_used_so and stage
  end
  for _, use in ipairs(found.uses) do
    local stage = not use.is_declared and is_selector(use)
    if stage and not use.equals[1] then add(stage, use.name, 1) end
    -- As in `#if STAGE == STAGE_VERTEX`.
    for _, name in ipairs(not (stage or use.is_declared) and use.equals or {}) do
      local value = found.by_name[name]
      local own = value.guards_main and is_selector(value)
      if own then add(own, use.name, name) end
      if own and not (value.is_declared or names[name]) then
        names[name], values[#values + 1] = true, name
      end
    end
  end
  return defines, names, values
end

--- Whether a file has a `main` for the vertex and for the fragment stage, each under a macro.
---@param path string
---@return boolean
local function holds_both(path)
  local found, held = survey.of({ path }, {}), {}
  for _, use in ipairs(found.uses) do
    held[use.guards_main and stage_in_macro(use.name) or ""] = true
  end
  -- One of the two may be the other's #else.
  local source = files.read_text(path) or ""
  local has_two = select(2, source:gsub("%f[%w_]void%s+main%s*%(", "")) > 1
  return held.vertex and held.fragment
    or (held.vertex or held.fragment) and has_two and not named_in(path:match("%.%a+$") or "")
end

--- A shader from the command line.
---@class lfx.GivenStage
---@field stage lfx.StageName
---@field file string
---@field entry string? if it is HLSL

---@class lfx.GivenFile
---@field path string
---@field source string
---@field entries lfx.EntryPoint[]?

--- HLSL under another ending shows by the types and semantics that GLSL lacks.
---@param file lfx.GivenFile
---@return boolean
local function is_hlsl(file)
  local source = file.source:gsub("//[^\n]*", "")
  return shaders.language_of(file.path) == "hlsl"
    or not (source:find("%f[%w_]gl_%u") or source:find("%f[%w_]vec[234]%f[^%w_]"))
      and (source:find(":%s*SV_%a") or source:find("float4%s+[%w_]+%s*:%s*%u")) ~= nil
end

---@param given string[]
---@param log lfx.Log
---@return lfx.GivenFile[]? list
---@return boolean? are_hlsl
function stages.read(given, log)
  local list = {}
  for _, typed in ipairs(given) do
    local path, help = paths.find(paths.with_slashes(typed), { "." })
    local source, problem = files.read_text(path or typed)
    if not path then
      log:error(nil, ("cannot find the shader '%s'"):format(typed), help)
    elseif not source then
      log:error({ file = path }, "cannot read this shader: " .. problem)
    else
      table.insert(list, { path = path, source = source })
    end
  end
  if log:failed() then return nil end
  local are_hlsl = false
  for _, file in ipairs(list) do
    are_hlsl = are_hlsl or is_hlsl(file)
  end
  return list, are_hlsl
end

--- In the order in which they run.
---@param by_stage table<lfx.StageName, lfx.GivenStage>
---@param log lfx.Log
---@return lfx.GivenStage[]?
local function chained(by_stage, log)
  local list = {}
  for position, stage in ipairs(stage_list.chain(by_stage)) do
    list[position] = by_stage[stage]
    if position > 1 and not stage_list.BY_NAME[stage].place then
      local message = ("a %s shader stands alone"):format(stage_list.in_words(stage))
      log:error({ file = by_stage[stage].file }, message, "give it its own effect")
    end
  end
  return not log:failed() and list or nil
end

---@param stage lfx.StageName
---@param first string
---@param second string
---@param log lfx.Log
local function refuse_second(stage, first, second, log)
  local message = ("'%s' and '%s' are both %s shaders"):format(first, second, stage)
  log:error(nil, message, "an effect has one of each stage; run 'luafx init' for each effect")
end

--- Of two shaders, one that shows no stage is the one that is missing, the vertex shader first.
---@param given lfx.GivenFile[]
---@param log lfx.Log
---@return lfx.GivenStage[]?
function stages.of_glsl(given, log)
  local by_stage, unknown = {}, {}
  local function place(stage, path)
    by_stage[stage] = { stage = stage, file = path }
  end
  for _, file in ipairs(given) do
    local path, stage = file.path, stage_of(file.path, file.source)
    if #given == 2 and given[1].path == given[2].path or #given == 1 and holds_both(path) then
      place("vertex", path)
      place("fragment", path)
    elseif not stage then
      table.insert(unknown, path)
    elseif by_stage[stage] then
      refuse_second(stage, by_stage[stage].file, path, log)
    else
      place(stage, path)
    end
  end
  for _, path in ipairs(log:failed() and {} or unknown) do
    if #given == 2 then
      place(by_stage.vertex and "fragment" or "vertex", path)
    else
      local help = "end its name in .vert, .frag or .comp; includes are found without being named"
      log:error({ file = path }, "cannot tell which stage this shader is", help)
    end
  end
  return chained(by_stage, log)
end

--- The entry points of the stages that luafx takes: a file's own, or else those that it includes.
--- If its name speaks of the stage of some, and it is not given alone, only those count.
---@param path string
---@param found lfx.Survey
---@param is_alone boolean
---@param log lfx.Log
---@return lfx.EntryPoint[]
local function entry_points_in(path, found, is_alone, log)
  local all, own, named, of_file, refused = {}, {}, {}, named_in(paths.name(path)), nil
  for _, entry in ipairs(found.entries) do
    local stage = entry.stage or named_in((entry.name:gsub("^(%u%u)(%u)", "%1 %2"))) or of_file
    local placed = tables.merged(entry, { stage = stage, file = path })
    if tables.index_of(shaders.HLSL_STAGES, stage) then
      table.insert(all, placed)
      own[#own + 1] = entry.file == found.files[1] and placed or nil
      named[#named + 1] = stage == of_file and not is_alone and placed or nil
    else
      refused = refused or stage
    end
  end
  if refused and not all[1] then
    shaders.check_language({ language = "hlsl", name = refused }, { file = path }, log)
  elseif not all[1] then
    local help = "an entry point has semantics, such as SV_Position or SV_Target, or [numthreads]"
    log:error({ file = path }, "cannot find an entry point in this shader", help)
  end
  return named[1] and named or own[1] and own or all
end

---@param given lfx.GivenFile[]
---@param wanted string[] the names of entry points
---@param read fun(path: string): lfx.Survey
---@param log lfx.Log
---@return lfx.GivenStage[]?
---@return string[]? others the entry points that were not chosen
function stages.of_hlsl(given, wanted, read, log)
  local all, by_stage, is_used = {}, {}, {}
  for _, file in ipairs(given) do
    file.entries = entry_points_in(file.path, read(file.path), #given == 1, log)
    all = tables.joined(all, file.entries)
  end
  if log:failed() then return nil end
  local chosen, others = entries.choose(all, wanted, log)
  for _, entry in ipairs(chosen) do
    by_stage[entry.stage] = { stage = entry.stage, file = entry.file, entry = entry.name }
    is_used[entry.file] = true
  end
  for _, file in ipairs(log:failed() and {} or given) do
    local first = file.entries[1]
    if not is_used[file.path] and by_stage[first.stage] then
      refuse_second(first.stage, by_stage[first.stage].file, file.path, log)
    elseif not is_used[file.path] then
      by_stage[first.stage] = { stage = first.stage, file = file.path, entry = first.name }
    end
  end
  return chained(by_stage, log), others
end

--- "water" for water.vert and water.frag, or for water_vs.glsl and water_fs.glsl. Where the names
--- differ, the last stage's counts.
---@param list { file: string }[]
---@return string
function stages.effect_name(list)
  local stem = paths.stem(list[#list].file)
  local start, last = stem:match("^(.+)[_.-](%a+)$")
  return last and WORDS[last:lower()] and start or stem
end

return stages
