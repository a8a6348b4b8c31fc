--- Builds effects for the text platforms, and reads them back through the runtime.
local files = require("luafx.core.files")
local folder = require("spec.support.folder")
local judges = require("spec.support.judges")
local runtime = require("luafx.core.runtime")

local platforms = {}

platforms.ALL = { "gl330", "gles3", "gles2", "d3d11", "metal", "vita" }

function platforms.fixture(name)
  return assert(files.read_text("spec/fixtures/platforms/" .. name))
end

--- A project's files for effects given as { NAME = { vertex =, fragment =, compute =, more = } }.
--- The vertex shader defaults to one that covers the picture; `more` is more of the effect's table.
function platforms.files(effects)
  local contents = {}
  for name, effect in pairs(effects) do
    local shaders = ('ComputeShader = "%s.comp"'):format(name)
    contents[name .. ".comp"] = effect.compute
    if not effect.compute then
      shaders = ('VertexShader = "%s.vert", FragmentShader = "%s.frag"'):format(name, name)
      contents[name .. ".vert"] = effect.vertex or platforms.fixture("cover.vert")
      contents[name .. ".frag"] = effect.fragment
    end
    contents[name .. ".effect"] = ("return { %s, %s }"):format(shaders, effect.more or "")
  end
  return contents
end

--- Runs `luafx build`. Returns its result, with `bundles` by platform.
function platforms.run(contents, names, ...)
  local project <close> = folder.new(contents)
  local words = { "build", "-o", project:path("out"), ... }
  for _, name in ipairs(names) do
    table.insert(words, "--platform=" .. name)
  end
  local result = project:luafx(table.unpack(words))
  result.bundles = {}
  for _, name in ipairs(names) do
    local bytes = project:read(("out/%s.fxb"):format(name:match("([^/]*)%.lua$") or name))
    result.bundles[name] = bytes and assert(runtime.open(bytes))
  end
  return result
end

--- The bundles of a build that must succeed.
function platforms.build(effects, names, ...)
  local result = platforms.run(platforms.files(effects), names, ...)
  assert(result.status == 0, result.err)
  return result.bundles
end

--- An effect's texts by stage, and `reflection`, by stage and then by name. For the judges,
--- the first also has `resources`, each stage's list, which `pairs` does not show.
function platforms.program(bundle, effect, keys)
  local resources, reflection = {}, {}
  local program = setmetatable({}, { __index = { resources = resources } })
  for _, stage in ipairs({ "vertex", "fragment", "compute" }) do
    local hit = bundle:lookup(effect, stage, keys or {})
    if hit then
      program[stage], resources[stage], reflection[stage] = hit.code, hit.reflection.resources, {}
      for _, resource in ipairs(hit.reflection.resources) do
        reflection[stage][resource.name] = resource
      end
    end
  end
  assert(next(program), effect .. " is not in the bundle")
  return program, reflection
end

--- Passes on a judge's "", and skips the spec on its nil.
function platforms.expect_valid(complaint, pending)
  if not complaint then return pending(judges.absence) end
  assert(complaint == "", complaint)
end

return platforms
