--- Generated projects of many effects that share includes, to measure the cache and growth.
local json = require("dkjson")
local shell = require("tools.benchmark.shell")
local timing = require("tools.benchmark.timing")

local projects = {}

local INCLUDES, FUNCTIONS, EFFECTS_A_FOLDER = 8, 12, 20

local FUNCTION = [[
vec4 shade_%d_%d(vec4 color, vec3 normal) {
  float facing = max(dot(normal, normalize(vec3(%d.0, 1.0, 0.5))), 0.0);
#ifdef SOFT
  facing = smoothstep(0.0, 1.0, facing);
#endif
  return vec4(color.rgb * facing, color.a);
}
]]

local VERTEX = [[
uniform mat4 model_view_projection;
in vec4 position;
in vec3 normal;
in vec2 uv;
out vec3 v_normal;
out vec2 v_uv;
void main() {
  vec4 moved = position;
#ifdef WIND
  moved.x += sin(position.y);
#endif
  v_normal = normal;
  v_uv = uv;
  gl_Position = model_view_projection * moved;
}
]]

local FRAGMENT = [[
#include "library{a}.glsl"
#include "library{b}.glsl"
uniform sampler2D albedo;
uniform vec4 fog_color;
in vec3 v_normal;
in vec2 v_uv;
out vec4 color;
void main() {
  color = vec4({n}.0 / 1024.0);
#ifdef TEXTURED
  color *= texture(albedo, v_uv);
#endif
#ifdef LIT
  color = shade_{a}_{f}(color, v_normal) + shade_{b}_{f}(color, -v_normal);
#endif
#ifdef FOG
  color = mix(color, fog_color, gl_FragCoord.z);
#endif
}
]]

local EFFECT = [[
return {
  VertexShader = "mesh.vert",
  FragmentShader = "e%d.frag",
  Keys = { WIND = false, TEXTURED = true, LIT = true, SOFT = false, FOG = false },
}
]]

---@param folder string
---@param count integer of effects
function projects.write(folder, count)
  shell.empty_folder(folder)
  shell.empty_folder(folder .. "/shaders")
  shell.write(folder .. "/luafx.lua", 'return { include_dirs = { "shaders" } }\n')
  shell.write(folder .. "/shaders/mesh.vert", VERTEX)
  for include = 1, INCLUDES do
    local texts = { "#pragma once\n" }
    for index = 1, FUNCTIONS do
      table.insert(texts, FUNCTION:format(include, index, index))
    end
    shell.write(("%s/shaders/library%d.glsl"):format(folder, include), table.concat(texts))
  end
  for n = 0, count - 1 do
    local group = ("%s/group%d"):format(folder, n // EFFECTS_A_FOLDER)
    if n % EFFECTS_A_FOLDER == 0 then shell.empty_folder(group) end
    local values =
      { n = n, a = n % INCLUDES + 1, b = (n + 3) % INCLUDES + 1, f = n % FUNCTIONS + 1 }
    shell.write(("%s/e%d.frag"):format(group, n), (FRAGMENT:gsub("{(%a)}", values)))
    shell.write(("%s/e%d.effect"):format(group, n), EFFECT:format(n))
  end
end

--- Each kind of build: what comes before every run, and whether it compiles.
local BUILDS = {
  cold = { reset = "rm -rf fx/out fx/.luafx-cache", compiles = true },
  uncached = { reset = "rm -rf fx/out", options = "--no-cache", compiles = true },
  idle = { reset = "true" },
  edit = { reset = "sed -i 's|/ 1024|&1|' fx/group0/e1.frag", compiles = true },
}

---@param kind string
---@param count integer
---@param setting bench.Setting
---@return bench.Timing
local function time_build(kind, count, setting)
  local build, folder = BUILDS[kind], setting.scratch
  local command = ("exec %s build fx --json %s"):format(
    shell.quote(setting.luafx),
    build.options or ""
  )
  local result = timing.measure({ folder = folder, command = command, reset = build.reset })
  local said = json.decode(shell.read(folder .. "/stdout")) or error("luafx printed no JSON")
  assert(said.variants == count * 14, "the wrong count of variants")
  assert((said.compilations > 0) == (build.compiles or false), "the wrong count of compilations")
  return result
end

--- The peer is a cold build; for that, one with no cache; and for growth, a tenth of the project,
--- ten times over.
---@param row bench.Row
---@param setting bench.Setting
---@return bench.Result
function projects.measure(row, setting)
  local count, folder = assert(row.effects), setting.scratch .. "/fx"
  if row.build == "growth" then
    projects.write(folder, count // 10)
    local tenth = time_build("cold", count // 10, setting)
    projects.write(folder, count)
    row.max_megabytes = math.ceil(tenth.megabytes * 10)
    local peer = { seconds = tenth.seconds * 10 }
    return { row = row, luafx = time_build("cold", count, setting), peer = peer }
  end
  projects.write(folder, count)
  local peer = time_build(row.build == "cold" and "uncached" or "cold", count, setting)
  return { row = row, luafx = time_build(row.build, count, setting), peer = peer }
end

return projects
