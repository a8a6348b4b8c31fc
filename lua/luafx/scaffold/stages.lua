--- Tells which stage each shader on the command line is.
local files = require("luafx.core.files")
local paths = require("luafx.util.paths")

local stages = {}

local ORDER = { "vertex", "fragment", "compute" }

-- stylua: ignore
local WORDS = {
  vert = "vertex", vertex = "vertex", vs = "vertex", vsh = "vertex", vp = "vertex",
  frag = "fragment", fragment = "fragment", fs = "fragment", fsh = "fragment", fp = "fragment",
  pixel = "fragment", ps = "fragment", psh = "fragment",
  comp = "compute", compute = "compute", cs = "compute", csh = "compute",
}

local SIGNS = {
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
  local stage = named_in(path:match("[^/]*$"))
  for _, sign in ipairs(SIGNS) do
    stage = stage or source:find(sign[1], 1, true) and sign[2]
  end
  return stage or named_in(paths.folder(path):match("[^/]*$"))
end

--- Of two shaders, one that shows no stage is the one that is missing, the vertex shader first.
---@param given string[]
---@param log lfx.Log
---@return { stage: lfx.StageName, file: string }[]?
function stages.of(given, log)
  local by_stage, unknown, list = {}, {}, {}
  for _, typed in ipairs(given) do
    local path, help = paths.find(paths.with_slashes(typed), { "." })
    local source, problem = files.read_text(path or typed)
    local stage = source and stage_of(path or typed, source)
    if not path then
      log:error(nil, ("cannot find the shader '%s'"):format(typed), help)
    elseif not source then
      log:error({ file = path }, "cannot read this shader: " .. problem)
    elseif not stage then
      table.insert(unknown, path)
    elseif by_stage[stage] then
      local message = ("'%s' and '%s' are both %s shaders"):format(by_stage[stage], path, stage)
      log:error(nil, message, "an effect has one of each stage; run 'luafx init' for each effect")
    else
      by_stage[stage] = path
    end
  end
  for _, path in ipairs(log:failed() and {} or unknown) do
    if #given == 2 then
      by_stage[by_stage.vertex and "fragment" or "vertex"] = path
    else
      local help = "end its name in .vert, .frag or .comp; includes are found without being named"
      log:error({ file = path }, "cannot tell which stage this shader is", help)
    end
  end
  for _, stage in ipairs(ORDER) do
    list[#list + 1] = by_stage[stage] and { stage = stage, file = by_stage[stage] }
  end
  if by_stage.compute and list[2] then
    log:error(
      { file = by_stage.compute },
      "a compute shader stands alone",
      "give it its own effect"
    )
  end
  return not log:failed() and list or nil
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
