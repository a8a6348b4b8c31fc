--- Builds small projects in this process, and looks at the results as a game would.
local diagnostics = require("luafx.log.diagnostics")
local folder = require("spec.support.folder")
local logs = require("luafx.log")
local runtime = require("luafx.core.runtime")

local building = {}

building.VERTEX = "void main() { gl_Position = vec4(0.0); }\n"
building.FRAGMENT = "out vec4 color;\nvoid main() { color = vec4(1.0); }\n"

--- Copies of a template, with "@" standing for each number from 1.
function building.series(template, count)
  local parts = {}
  for i = 1, count do
    parts[i] = template:gsub("@", i)
  end
  return table.concat(parts)
end

--- The files of an effect "e". `parts` has vertex, fragment or compute, and `fields` as Lua text.
--- Or it has `hlsl`, whose stages are those of VS, PS and CS that it has.
function building.files(parts)
  local shaders = 'VertexShader = "e.vert", FragmentShader = "e.frag"'
  local files = {
    ["e.vert"] = parts.vertex or building.VERTEX,
    ["e.frag"] = parts.fragment or building.FRAGMENT,
    ["luafx.lua"] = ("return { %s }"):format(parts.project or ""),
  }
  if parts.compute then
    shaders, files["e.comp"] = 'ComputeShader = "e.comp"', parts.compute
  end
  if parts.hlsl then
    shaders, files["e.hlsl"] = "Language = 'hlsl'", parts.hlsl
    for field, entry in pairs({ Vertex = "VS", Fragment = "PS", Compute = "CS" }) do
      if parts.hlsl:find(" " .. entry .. "%(") then
        shaders = ("%s, %sShader = { File = 'e.hlsl', Entry = '%s' }"):format(shaders, field, entry)
      end
    end
  end
  files["e.effect"] = ("return { %s, %s }"):format(shaders, parts.fields or "")
  for path, text in pairs(parts.files or {}) do
    files[path] = text
  end
  return files
end

local Outcome = {}
Outcome.__index = Outcome

function Outcome:hit(stage, keys)
  return assert(self.bundle, self.messages):lookup("e", stage, keys)
end

function Outcome:resource(stage, kind, name, keys)
  for _, resource in ipairs(assert(self:hit(stage, keys)).reflection.resources) do
    if resource.kind == kind and resource.name == name then return resource end
  end
end

function Outcome:member(stage, block, name, keys)
  for _, member in ipairs(self:resource(stage, "uniform_block", block, keys).field.members) do
    if member.name == name then return member end
  end
end

function Outcome:direct_reasons(stage)
  return self.summary.platforms[self.platform].effects.e.stages[stage].direct_reasons
end

local function messages_of(items, root)
  return (diagnostics.format(items):gsub(root:gsub("%p", "%%%0") .. "/", ""))
end

--- Builds, and verifies whatever builds. The outcome has summary, bundle, bytes, items and messages.
function building.run(parts, options)
  local project <close> = folder.new(building.files(parts))
  options = options or {}
  local platform = options.platform or "vulkan"
  local call = { path = project.root, platforms = { platform }, share = options.share }
  call.jobs, call.optimize, call.cache = options.jobs, options.optimize, false
  local log = logs.new()
  local result = require("luafx.pipeline").run(call, log)
  local outcome = { items = log.items, messages = messages_of(log.items, project.root) }
  if result then
    outcome.summary, outcome.platform = require("luafx.pipeline.summary").data(result), platform
    outcome.bytes = project:read(("out/%s.fxb"):format(platform))
    outcome.bundle = assert(runtime.open(outcome.bytes))
    local checks = logs.new()
    if options.verify ~= false then require("luafx.verify").run(call, checks) end
    assert(not checks:failed(), messages_of(checks.items, project.root))
  end
  return setmetatable(outcome, Outcome)
end

--- As `run`, but it must succeed without a warning.
function building.ok(parts, options)
  local outcome = building.run(parts, options)
  assert(outcome.bundle and outcome.messages == "", outcome.messages)
  return outcome
end

--- What a program prints when it is given a file that holds these bytes.
function building.through(command, bytes)
  local scratch <close> = folder.new({ input = bytes })
  local result = scratch:shell(command .. " input")
  assert(result.status == 0, result.out .. result.err)
  return result.out
end

function building.disassembly(hit)
  return building.through("spirv-dis", hit.code)
end

return building
