--- A small project with shared includes, and ways to build it, for the specs of the pipeline.
local assert = require("luassert")
local diagnostics = require("luafx.log.diagnostics")
local folder = require("spec.support.folder")
local luafx = require("luafx")
local tables = require("luafx.util.tables")

local studio = {}

studio.VERTEX = [[
in vec4 position;
void main() { gl_Position = position; }
]]

local FRAGMENT = [[
#include "tint.glsl"
#ifdef FOG
#include "fog.glsl"
#endif
out vec4 color;
void main() {
  color = tint() * %d.5;
#ifdef FOG
  color = fog(color);
#endif
#ifdef LIT
  color *= float(LIGHTS) * SCALE;
#endif
}
]]

local EFFECT = [[
{ VertexShader = "shared.vert", FragmentShader = "%s.frag",
  Keys = { FOG = false, LIT = false, LIGHTS = 2 } }
]]

--- The effects are "a", "b" and so on.
function studio.files(count)
  local contents = {
    ["luafx.lua"] = [[
return { include_dirs = { "first", "common" }, defines = { SCALE = "1.25" },
  domains = { LIGHTS = { 2, 4 } }, clip_space = "native" }
]],
    ["first/readme.txt"] = "",
    ["common/shared.vert"] = studio.VERTEX,
    ["common/tint.glsl"] = "vec4 tint() { return vec4(0.125); }\n",
    ["common/fog.glsl"] = "vec4 fog(vec4 c) { return c * 0.375; }\n",
  }
  for index = 1, count or 2 do
    local name = string.char(96 + index)
    contents[name .. ".effect"], contents[name .. ".frag"] =
      EFFECT:format(name), FRAGMENT:format(index)
  end
  return contents
end

function studio.new(more, count)
  return folder.new(tables.merged(studio.files(count), more))
end

--- Builds in this process. Gives the summary, or nil, and what was said, without the folder.
function studio.attempt(at, options)
  local summary, said = luafx.build(tables.merged({ path = at.root }, options))
  return summary, (diagnostics.format(said):gsub(at.root:gsub("%p", "%%%0") .. "/", ""))
end

function studio.build(at, options)
  local summary, said = studio.attempt(at, options)
  assert(summary, said)
  return summary, said
end

--- Builds with the cache and without, and compares the outputs and what was said.
function studio.assert_like_clean(at, options, note)
  local summary, said = studio.attempt(at, options)
  local clean, clean_said =
    studio.attempt(at, tables.merged(options, { cache = false, output = at:path(".clean") }))
  assert.equal(clean_said, said, note)
  assert.equal(clean ~= nil, summary ~= nil, note)
  for name, platform in pairs(clean and clean.platforms or {}) do
    assert.same(platform.effects, summary.platforms[name].effects, note)
    for _, output in ipairs(platform.outputs) do
      local path = output.path:match("%.clean/(.*)")
      assert(
        at:read(".clean/" .. path) == at:read("out/" .. path),
        ("%s differs: %s"):format(path, note)
      )
    end
  end
  return summary, said
end

function studio.replace(at, path, old, new)
  local text = at:read(path)
  local first, last = text:find(old, 1, true)
  assert(first, ("%s has no %s"):format(path, old))
  at:write(path, text:sub(1, first - 1) .. new .. text:sub(last + 1))
end

--- What tells a file that was left alone from one that was written again.
function studio.stamp(at, path)
  local result = at:shell("stat -c '%i %y' " .. folder.quote(path))
  assert(result.status == 0, result.err)
  return result.out
end

--- The executable under test, for a line of shell.
studio.LUAFX = folder.quote(os.getenv("LUAFX"))

return studio
