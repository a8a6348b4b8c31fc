--- A small project for the live page, and `luafx preview --watch` in the background.
local folder = require("spec.support.folder")

local live = {}

live.FRAGMENT = [[
uniform vec3 u_tint = vec3(1, 0, 0);
uniform float u_gain = 1.0;
uniform sampler2D u_map;
in vec2 uv;
out vec4 result;
void main() {
    vec3 color = u_tint;
#if MAPPED
    color = texture(u_map, uv).rgb;
#endif
#if INVERTED
    color = 1.0 - color;
#endif
    result = vec4(color * u_gain / float(SHARES), 1);
}
]]

function live.project()
  return folder.new({
    ["a.vert"] = [[
      in vec3 a_position; in vec2 a_uv; out vec2 uv; uniform mat4 u_mvp;
      void main() { gl_Position = u_mvp * vec4(a_position, 1); uv = a_uv; }
    ]],
    ["a.frag"] = live.FRAGMENT,
    ["a.effect"] = [[
return {
  VertexShader = "a.vert", FragmentShader = "a.frag",
  Keys = { MAPPED = false, INVERTED = false, SHARES = { 1, 2, 4 } },
  Requires = { INVERTED = "MAPPED" },
  Constraints = {
    function(k)
      return not (k.MAPPED and k.SHARES == 4)
    end,
  },
}
]],
  })
end

local Watch = {}
Watch.__index = Watch

--- Until it has printed so many lines. Gives the last of them.
function Watch:line(number)
  for _ = 1, 1200 do
    local text = self.at:read("watch.out") or ""
    local line = text:match("^" .. ("[^\n]*\n"):rep(number - 1) .. "([^\n]*)\n")
    if line then return line end
    os.execute("sleep 0.05")
  end
  error("it printed only: " .. self.at:read("watch.out") .. self.at:read("watch.err"))
end

function Watch:__close()
  if self.id then self.at:shell("kill " .. self.id) end
  self.id = nil
end

--- Hold the result in a <close> variable. It has a `port` and a `url`.
function live.watch(at, arguments)
  local line =
    "timeout 600 %s preview a.effect -o a.html --watch %s >watch.out 2>watch.err & echo $!"
  local started = at:shell(line:format(folder.quote(os.getenv("LUAFX")), arguments or ""))
  local self = setmetatable({ at = at, id = started.out:match("%d+") }, Watch)
  self.url, self.port = self:line(1):match("(http://127%.0%.0%.1:(%d+)/)")
  self:line(2)
  return self
end

return live
