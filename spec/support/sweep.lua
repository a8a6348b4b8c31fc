--- Builds the probes of spec/fixtures/sweep for one platform, and says what is wrong with each.
local code = require("luafx.build.code")
local dxc = require("spec.support.dxc")
local effects = require("luafx.pipeline.effects")
local folder = require("spec.support.folder")
local judges = require("spec.support.judges")
local logs = require("luafx.log")
local pipeline = require("luafx.pipeline")
local probes = require("spec.fixtures.sweep.probes")
local tables = require("luafx.util.tables")
local webgpu = require("spec.support.webgpu")

local sweep = {}

--- The built-in platforms, and a recipe for the far end of each language's versions.
sweep.PLATFORMS = {
  vulkan = {},
  gl330 = {},
  gles3 = {},
  gles2 = {},
  d3d11 = {},
  metal = {},
  vita = {},
  webgpu = {},
  gl460 = { extends = "gl330", version = 460 },
  es31 = { extends = "gles3", version = 310 },
  es32 = { extends = "gles3", version = 320 },
  msl30 = { extends = "metal", version = 30000 },
}

local HEAD_LINE, BODY_LINE = 4, 6
local TEMPLATE = [[
#version 460
%s
uniform float f; uniform vec2 v2; uniform vec3 v3; uniform vec4 v; uniform int n; %s
%s
void main() { vec4 r = vec4(0.5);
%s
%s }
]]
local ENDINGS = { vertex = "vert", fragment = "frag", compute = "comp" }
local SINKS = {
  vertex = { "", "gl_Position = r;" },
  fragment = { "layout(location = 0) out vec4 color;", "color = r;" },
  compute = { "layout(local_size_x = 2) in; buffer Sink { vec4 sink; };", "sink = r;" },
}

local function shader(stage, probe, qualifier)
  local extension = probe.extension and ("#extension %s : require"):format(probe.extension) or ""
  local more = "uniform ivec2 n2; uniform ivec3 n3; " .. SINKS[stage][1]
  local text = TEMPLATE:format(extension, more, probe.head or "", probe.body or "", SINKS[stage][2])
  return (text:gsub("@", qualifier or ""))
end

local function add_effect(contents, name, probe, qualifier)
  local own = { [probe.stage] = probe }
  local shaders = ('ComputeShader = "%s.comp"'):format(name)
  if probe.stage ~= "compute" then
    own.vertex, own.fragment = own.vertex or { head = probe.feed }, own.fragment or {}
    shaders = ('VertexShader = "%s.vert", FragmentShader = "%s.frag"'):format(name, name)
  end
  for stage, part in pairs(own) do
    contents[name .. "." .. ENDINGS[stage]] = shader(stage, part, qualifier)
  end
  contents[name .. ".effect"] = ("return { %s }"):format(shaders)
end

local function project_files(platform, pattern)
  local contents, recipe = {}, sweep.PLATFORMS[platform]
  for name, probe in pairs(probes) do
    if name:find(pattern) then
      add_effect(contents, name, probe, probe.with)
      if probe.with then add_effect(contents, name .. "-without", probe, probe.without) end
    end
  end
  if recipe.extends then
    local text = 'return { extends = "%s", options = { version = %d } }'
    contents[platform .. ".lua"] = text:format(recipe.extends, recipe.version)
    contents["luafx.lua"] = ('return { platforms = { "%s.lua" } }'):format(platform)
  end
  return contents
end

local function program_of(built)
  local program = {}
  for name, stage in pairs(built.techniques[1].passes[1].stages) do
    program[name] = code.join(stage.variants[1], stage.pieces)
  end
  return program
end

--- Judges many programs at once, and halves the list to find those that fail.
local function judge(platform, names, programs, problems)
  local list, recipe = {}, sweep.PLATFORMS[platform]
  for index, name in ipairs(names) do
    list[index] = programs[name]
  end
  local is_glsl = recipe.extends and recipe.extends:find("^gl")
  local complaint = is_glsl and judges.glslang(list) or judges.of(recipe.extends or platform, list)
  if complaint == "" or not complaint then return complaint ~= nil end
  if #names == 1 then
    problems[names[1]] = "builds into invalid code: " .. complaint
  else
    local half = #names // 2
    judge(platform, { table.unpack(names, 1, half) }, programs, problems)
    judge(platform, { table.unpack(names, half + 1) }, programs, problems)
  end
  return true
end

local function judge_by_dxc(names, programs, problems)
  local list = {}
  for index, name in ipairs(names) do
    list[index] = programs[name]
  end
  for index, complaint in ipairs(dxc.complaints(list)) do
    if complaint ~= "" then problems[names[index]] = "is refused by DXC: " .. complaint end
  end
end

local function judge_by_chromium(orders, problems)
  local chromium <close> = webgpu.start()
  for _, order in ipairs(orders) do
    local stages = {}
    for name, stage in pairs(order.built and order.built.techniques[1].passes[1].stages or {}) do
      local variant = stage.variants[1]
      stages[name] =
        webgpu.stage({ code = code.join(variant, stage.pieces), reflection = variant.reflection })
    end
    local complaint = order.built and chromium:complaint({ stages = stages }) or ""
    if complaint ~= "" then
      problems[order.target.name] = "is refused by Chromium: " .. complaint
    end
  end
  return true
end

local function refusal_problem(error)
  if
    error.message:find("lfx")
    or error.message:find("%f[%w]ID %d")
    or error.message:find("%%%d")
  then
    return "is refused with luafx's inner names: " .. error.message
  elseif
    error.line ~= HEAD_LINE
    and error.line ~= BODY_LINE
    and not error.message:find("compute")
  then
    return ("is refused at line %s: %s"):format(error.line, error.message)
  end
end

local function vanishes(platform, probe, with, without)
  local is_dropped = (" " .. (probe.drops or "") .. " "):find(" " .. platform .. " ", 1, true)
  for stage, text in pairs(with) do
    if without[stage] ~= text then return false end
  end
  return not is_dropped
end

---@param platform string
---@param pattern string? of the probes' names
---@return { problems: table<string, string>, refused: table<string, string>, built: string[], is_judged: boolean }
function sweep.run(platform, pattern)
  local project <close> = folder.new(project_files(platform, pattern or ""))
  local log, programs = logs.new(), {}
  local plan = assert(pipeline.plan({ path = project.root, platforms = { platform } }, log))
  effects.build(plan.orders, log, {})
  local result = { problems = {}, refused = {} }
  for _, order in ipairs(plan.orders) do
    programs[order.target.name] = order.built and program_of(order.built)
  end
  for _, item in ipairs(log.items) do
    if item.severity == "error" and probes[item.effect] then
      result.refused[item.effect] = item.message
      result.problems[item.effect] = result.problems[item.effect] or refusal_problem(item)
    end
  end
  for name, probe in pairs(probes) do
    local with, without = programs[name], programs[name .. "-without"]
    if with and without and vanishes(platform, probe, with, without) then
      result.problems[name] = "has the same code without its qualifier"
    end
  end
  result.built = tables.sorted_keys(programs)
  result.is_judged = platform == "webgpu" and judge_by_chromium(plan.orders, result.problems)
    or judge(platform, result.built, programs, result.problems)
  if platform == "d3d11" then judge_by_dxc(result.built, programs, result.problems) end
  return result
end

--- Puts each probe's body under a key, so that its text is spliced, and has luafx verify those that
--- build. Gives the result of that command, and how many it checked.
---@param platform string
function sweep.verify_under_keys(platform)
  local contents = project_files(platform, "^$")
  for name, probe in pairs(probes) do
    local body = ("r += 1.0;\n#ifdef OWN\n{ %s }\n#endif\n"):format(probe.body or "r *= 2.0;")
    local keyed = tables.merged(probe, { body = body .. "#ifdef OTHER\nr *= v;\n#endif" })
    add_effect(contents, name, keyed, probe.with)
    contents[name .. ".effect"] =
      contents[name .. ".effect"]:gsub(" }$", ", Keys = { OWN = false, OTHER = false } }")
  end
  local project <close> = folder.new(contents)
  local log, count = logs.new(), 0
  local plan = assert(pipeline.plan({ path = project.root, platforms = { platform } }, log))
  effects.build(plan.orders, log, {})
  for _, order in ipairs(plan.orders) do
    count = count + (order.built and 1 or 0)
    if not order.built then os.remove(project:path(order.target.name .. ".effect")) end
  end
  local built = project:luafx("build", "--no-cache", "-p", platform)
  return built.status == 0 and project:luafx("verify", "-p", platform) or built, count
end

return sweep
